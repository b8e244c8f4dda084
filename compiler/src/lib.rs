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
pub mod bindings;
#[doc(hidden)]
pub mod check;
mod compiler;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod disk;
mod files;
#[doc(hidden)]
pub mod limits;
mod lint;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod syntax;
#[cfg(feature = "watch")]
pub mod watch;

pub use bindings::Build;
pub use compiler::{Compiled, Compiler, Sources};
#[doc(hidden)]
pub use files::Overlay;
#[doc(inline)]
pub use {
    diagnostic::{Code, Diagnostic, Format, Severity},
    disk::Disk,
    source::Position,
};
