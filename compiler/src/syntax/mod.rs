//! Reads RON and expressions into trees that remember where everything was written.

mod assignment;
pub mod expression;
mod format;
mod identifier;
mod lexer;
mod lookalike;
mod number;
mod parser;
mod string;
mod value;

use std::borrow::Cow;

pub(crate) use assignment::as_set;
pub use format::{COLUMNS, format};
pub use identifier::{is_identifier, is_reserved};
pub(crate) use number::decimal_comma;
pub use parser::parse;
pub use value::*;

/// The start of some text from a file, short enough to quote in a message.
pub(crate) fn abridged(text: &str) -> Cow<'_, str> {
    const LONGEST: usize = 60;
    match text.char_indices().enumerate().find(|&(count, (_, c))| count == LONGEST || c == '\n') {
        Some((_, (end, _))) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// The length in bytes of the characters at the start of `text` that pass the test.
fn prefix_length(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}
