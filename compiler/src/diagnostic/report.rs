//! Lets a program that already uses miette report a [`Diagnostic`] in its own style.

use std::fmt::Display;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::printable::printable;
use super::{Diagnostic, Severity};

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.problem.code.name()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.problem.code.severity() {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(printable(&self.problem.help)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let primary = LabeledSpan::new_primary_with_span(None, self.span().range());
        let notes = self.notes().iter().map(|(span, note)| LabeledSpan::at(span.range(), printable(note)));
        Some(Box::new(std::iter::once(primary).chain(notes)))
    }
}

impl SourceCode for Diagnostic {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let found = self.source.text().read_span(span, lines_before, lines_after)?;
        // miette would count the column in bytes.
        let column = self.source.position(found.span().offset() as u32).column as usize - 1;
        let (name, span) = (self.printable_path(), *found.span());
        Ok(Box::new(MietteSpanContents::new_named(name, found.data(), span, found.line(), column, found.line_count())))
    }
}
