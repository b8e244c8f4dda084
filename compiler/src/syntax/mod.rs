//! Reads RON and expressions into trees that remember where everything was written.

pub mod expression;
mod value;

pub use value::*;
