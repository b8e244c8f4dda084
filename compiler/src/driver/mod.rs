//! Runs the stages on files: loads each with those that it needs, for a tool, a build script or a running game.

mod build;
mod compiler;
mod discover;
mod disk;
mod files;
mod kind;
mod out_dir;
mod overlay;
mod path;
mod search;
mod source_folder;
mod spelling;
#[cfg(feature = "watch")]
pub mod watch;

pub use build::Build;
pub use compiler::{Compiled, Compiler, Sources};
pub use discover::{discover, every_path, is_source};
pub use disk::{Disk, identity};
pub use files::is_blob;
pub use kind::{is_foreign, kind_of};
pub use overlay::Overlay;
pub use path::normalised;
pub use source_folder::SourceFolder;
pub use spelling::{Spelling, Spellings};
