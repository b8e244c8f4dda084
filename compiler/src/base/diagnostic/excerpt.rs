//! The part of a source line that is shown, made safe and short before miette draws it.

use std::fmt;
use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::printable::{is_unprintable, printable};
use crate::base::{Source, Span};

/// How many characters of a long line are shown before a mark, and from its start on.
const REACH: usize = 120;
const ELLIPSIS: &str = "...";

/// One line, or a window on it, with its marks.
#[derive(Debug)]
pub(super) struct Excerpt<'a> {
    file_text: &'a str,
    /// The part of the file that is shown.
    pub window: Range<usize>,
    pub line: u32,
    shown: String,
    marks: Vec<LabeledSpan>,
}

impl<'a> Excerpt<'a> {
    /// The line on which `span` starts, with no marks yet.
    pub fn around(source: &'a Source, span: Span) -> Self {
        let file_text = source.text();
        let centre = file_text.floor_char_boundary(span.start as usize);
        let start = centre - reach(file_text[..centre].chars().rev());
        let end = centre + reach(file_text[centre..].chars());
        let mut excerpt = Self {
            file_text,
            window: start..end,
            line: source.position(span.start).line,
            shown: String::new(),
            marks: Vec::new(),
        };
        // The space is for a mark at the end of the line to stand under.
        let is_cut = end < file_text.len() && !file_text[end..].starts_with('\n');
        excerpt.shown = excerpt.shown_up_to(end) + if is_cut { ELLIPSIS } else { " " };
        excerpt
    }

    /// Whether `span` starts here, clear of the other marks.
    pub fn has_room_for(&self, span: Span) -> bool {
        let overlaps =
            |new: &Range<usize>, old: &LabeledSpan| new.start < old.offset() + old.len() && old.offset() < new.end;
        (self.window.start..=self.window.end).contains(&(span.start as usize))
            && !self.marks.iter().any(|old| overlaps(&self.shown_range(span), old))
    }

    /// Marks as much of `span` as is shown.
    pub fn mark(&mut self, span: Span, note: Option<&str>) {
        self.marks.push(LabeledSpan::new_with_span(note.map(printable), self.shown_range(span)));
    }

    fn shown_range(&self, span: Span) -> Range<usize> {
        let [start, end] = [span.start, span.end].map(|offset| self.shown_up_to(offset as usize).len());
        start..end.max(self.shown.ceil_char_boundary(start + 1))
    }

    fn shown_up_to(&self, offset: usize) -> String {
        let Range { start, end } = self.window;
        let is_cut = start > 0 && !self.file_text[..start].ends_with('\n');
        let text = &self.file_text[start..self.file_text.floor_char_boundary(offset.clamp(start, end))];
        let text = text.replace(|c| c != '\t' && is_unprintable(c), "\u{FFFD}");
        if is_cut { format!("{ELLIPSIS}{text}") } else { text }
    }
}

/// How many bytes of `characters` are near enough to show.
fn reach(characters: impl Iterator<Item = char>) -> usize {
    characters.take(REACH).take_while(|&c| c != '\n').map(char::len_utf8).sum()
}

impl SourceCode for Excerpt<'_> {
    fn read_span<'s>(
        &'s self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'s> + 's>, MietteError> {
        let all = SourceSpan::from(0..self.shown.len());
        Ok(Box::new(MietteSpanContents::new(self.shown.as_bytes(), all, self.line as usize - 1, 0, 1)))
    }
}

impl miette::Diagnostic for Excerpt<'_> {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.marks.iter().cloned()))
    }
}

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)
    }
}

impl std::error::Error for Excerpt<'_> {}
