//! Checks aicc's behaviour trees and state graphs, and compiles them to blobs.
//!
//! | To | Use |
//! |---|---|
//! | Generate bindings and blobs in a build script | [`Build`] |
//! | Reload sources in a running game | The module `watch`, with the feature of that name |
//! | Compile from an editor or an asset pipeline | [`Compiler`] |
//!
//! A file goes from `syntax` through `check` to a `model`, which `lower` turns into a blob. Those stages are open to
//! the `aicc` command alone: what these pages show is all that stays stable.

#[doc(hidden)]
pub mod base;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod expand;
#[doc(hidden)]
pub mod generate;
mod lint;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod shipped;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod vocabulary;

#[doc(inline)]
pub use base::{Code, Diagnostic, Format, Position, Severity};
#[doc(hidden)]
pub use driver::Overlay;
#[cfg(feature = "watch")]
#[doc(inline)]
pub use driver::watch;
#[doc(inline)]
pub use driver::{Build, Compiled, Compiler, Disk, SourceFolder, Sources};
