//! Turns the compiler's byte offsets into the editor's lines and columns, and back.

use aicc_compiler::base::Span;
use gen_lsp_types::{Position, PositionEncodingKind, Range};
use line_index::{LineIndex, WideEncoding};

/// To the protocol, a carriage return on its own ends a line too.
const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Encoding> {
        [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().find(|it| it.kind().as_str() == name)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
            Encoding::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width(self, character: char) -> u32 {
        match self {
            Encoding::Utf8 => character.len_utf8() as u32,
            Encoding::Utf16 => character.len_utf16() as u32,
            Encoding::Utf32 => 1,
        }
    }
}

/// The lines of a source's text, in which CRLF has become LF and a byte order mark is gone.
pub struct Lines<'a> {
    text: &'a str,
    encoding: Encoding,
    /// The columns that a byte order mark takes in the editor's copy.
    mark: u32,
    index: LineIndex,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding, has_mark: bool) -> Self {
        let mark = if has_mark { encoding.width(BYTE_ORDER_MARK) } else { 0 };
        Lines { text, encoding, mark, index: LineIndex::new(&text.replace(LINE_ENDS, "\n")) }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    fn position(&self, offset: u32) -> Position {
        let bytes = self.index.line_col((self.text.floor_char_boundary(offset as usize) as u32).into());
        let wide = match self.encoding {
            Encoding::Utf8 => None,
            Encoding::Utf16 => self.index.to_wide(WideEncoding::Utf16, bytes),
            Encoding::Utf32 => self.index.to_wide(WideEncoding::Utf32, bytes),
        };
        let mark = if bytes.line == 0 { self.mark } else { 0 };
        Position { line: bytes.line, character: mark + wide.map_or(bytes.col, |wide| wide.col) }
    }

    /// A position beyond a line or the text means its end, and one inside a character means its start.
    pub fn offset(&self, position: Position) -> u32 {
        let start = self.index.line(position.line).map_or(self.text.len() as u32, |line| line.start().into());
        let mut column = if start == 0 { self.mark } else { 0 };
        let line = &self.text[start as usize..];
        let length = line.find(|character| {
            column += self.encoding.width(character);
            column > position.character || LINE_ENDS.contains(&character)
        });
        start + length.unwrap_or(line.len()) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }
}
