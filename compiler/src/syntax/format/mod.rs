//! The one layout of a file.

mod layout;
mod printer;

use crate::base::limits::FILE_BYTES;
use crate::base::{Code, Problem, Span};

/// How wide a line may be.
pub const COLUMNS: usize = 120;

/// Lays a file out afresh, keeping its comments and its literals as they are written.
///
/// A file with syntax errors is refused, and so is one that would grow too large to be read again.
pub fn format(text: &str) -> Result<String, Vec<Problem>> {
    let problems = super::parse(text).problems;
    if !problems.is_empty() {
        return Err(problems);
    }
    printer::print(&layout::read(text)).ok_or_else(|| {
        let message = format!("once formatted, this file would be larger than the limit of {} MiB", FILE_BYTES >> 20);
        vec![Problem::new(Code::LimitExceeded, Span::default(), message, "split it into files that `Use` each other")]
    })
}
