//! What the compiler has to say about a file.

mod code;

use std::sync::Arc;

pub use code::{Code, Severity};

use crate::source::{Source, Span};

/// A finding that does not know its file yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The kind of problem.
    pub code: Code,
    /// What to mark.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to write instead.
    pub help: String,
    /// Text that mends the problem when it replaces `span`.
    pub fix: Option<String>,
    /// Other places in the same file that explain it.
    pub notes: Vec<(Span, String)>,
}

impl Problem {
    /// Every problem comes with help.
    pub fn new(code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code, span, message: message.into(), help: help.into(), fix: None, notes: Vec::new() }
    }

    /// Adds the text that should replace the span.
    pub fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// Marks a second place.
    pub fn with_note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }
}

/// An error or a warning, with the file that it is about.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) source: Arc<Source>,
    pub(crate) problem: Problem,
}
