//! What counts as a name.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::prefix_length;

/// Whether `text` can be written bare, in a file or in an expression. RON's own words pass: see [`is_reserved`].
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && length(text) == text.len()
}

/// Whether `text` is one of RON's own words, which cannot be names.
pub fn is_reserved(text: &str) -> bool {
    matches!(text, "Some" | "None" | "true" | "false") || is_number_word(text)
}

pub(super) fn is_number_word(text: &str) -> bool {
    matches!(text, "inf" | "inff32" | "inff64" | "NaN" | "NaNf32" | "NaNf64")
}

/// The length of the identifier that `text` starts with, or 0.
pub(super) fn length(text: &str) -> usize {
    if text.starts_with(|c| c == '_' || is_xid_start(c)) { prefix_length(text, is_xid_continue) } else { 0 }
}

/// The length of a name after `r#`, which may start with a digit and hold `.`, `+` and `-`.
pub(super) fn raw_length(text: &str) -> usize {
    prefix_length(text, |c| matches!(c, '.' | '+' | '-') || is_xid_continue(c))
}
