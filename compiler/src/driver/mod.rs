//! Runs the stages on files: loads each with those that it needs, for a tool, a build script or a running game.

mod build;
mod compiler;
mod discover;
mod disk;
mod files;
mod kind;
mod overlay;
mod path;
mod search;
#[cfg(feature = "watch")]
pub mod watch;

pub use build::Build;
pub use compiler::{Compiled, Compiler, Sources};
pub use discover::{discover, is_source};
pub use disk::{Disk, identity};
pub use files::is_blob;
pub use kind::kind_of;
pub use overlay::Overlay;
