//! Errors and warnings.

mod code;
mod excerpt;
mod format;
mod full;
mod printable;

use std::path::Path;
use std::sync::Arc;

pub use code::{Code, Severity};
pub use format::Format;
pub(crate) use printable::is_unprintable;
pub use printable::printable;

use crate::base::{Position, Source, Span};

/// An error or a warning without its file. A [`Diagnostic`] adds the file.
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

    /// Adds the text that should replace the span. Editors apply it unread, so what has two readings gets none.
    pub fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// Adds the fix, if there is one.
    pub(crate) fn with_fix_if(self, fix: Option<impl Into<String>>) -> Self {
        Self { fix: fix.map(Into::into), ..self }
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
    source: Arc<Source>,
    problem: Box<Problem>,
    severity: Severity,
}

impl std::error::Error for Diagnostic {}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(source: Arc<Source>, problem: Problem) -> Self {
        Self { source, severity: problem.code.severity(), problem: problem.into() }
    }

    /// Makes an error of a warning that stops the work at hand.
    #[doc(hidden)]
    pub fn into_error(self) -> Self {
        Self { severity: Severity::Error, ..self }
    }

    /// The kind of problem.
    pub fn code(&self) -> Code {
        self.problem.code
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in words that a later version may change. It may quote the file, control characters and all:
    /// [`render`](Self::render) is safe to print.
    pub fn message(&self) -> &str {
        &self.problem.message
    }

    /// What to write instead.
    pub fn help(&self) -> &str {
        &self.problem.help
    }

    /// Text that mends the problem when it replaces the [`span`](Self::span).
    #[doc(hidden)]
    pub fn fix(&self) -> Option<&str> {
        self.problem.fix.as_deref()
    }

    /// Other places in the same file that explain it.
    #[doc(hidden)]
    pub fn notes(&self) -> &[(Span, String)] {
        &self.problem.notes
    }

    /// What is marked. An empty span is the place of something missing.
    #[doc(hidden)]
    pub fn span(&self) -> Span {
        self.problem.span
    }

    /// The position of the first character marked.
    pub fn start(&self) -> Position {
        self.source.position(self.problem.span.start)
    }

    /// The position after the last character marked.
    pub fn end(&self) -> Position {
        self.source.position(self.problem.span.end)
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// The file.
    #[doc(hidden)]
    pub fn source(&self) -> &Source {
        &self.source
    }
}
