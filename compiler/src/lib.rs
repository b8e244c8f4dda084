//! The compiler.

pub mod diagnostic;
pub mod disk;
pub mod limits;
pub mod source;
pub mod syntax;
