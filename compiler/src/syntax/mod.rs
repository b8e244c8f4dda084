//! Reads RON and expressions into trees that remember where everything was written.

mod assignment;
pub mod expression;
mod format;
mod identifier;
mod lexer;
mod lookalike;
mod number;
mod numeral;
mod parser;
mod string;
mod value;

pub(crate) use assignment::{as_set, assigned};
pub use format::{COLUMNS, format};
pub use identifier::{is_identifier, is_reserved};
pub(crate) use numeral::{as_duration, as_probability, comma_in_number};
pub use parser::parse;
pub(crate) use string::exact_text;
pub use value::*;

/// The length in bytes of the characters at the start of `text` that pass the test.
fn prefix_length(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}
