//! Turns the compiler's byte offsets into the editor's lines and columns, and back.

use aicc_compiler::base::Span;
use gen_lsp_types::{Position, PositionEncodingKind, Range};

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
    starts: Vec<u32>,
    /// The offset and column after each character that is not ASCII, so that one huge line is no slower than many.
    landmarks: Vec<(u32, u32)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding, has_mark: bool) -> Self {
        let mark = if has_mark { encoding.width(BYTE_ORDER_MARK) } else { 0 };
        let (mut starts, mut landmarks, mut column) = (vec![0], vec![(0, mark)], mark);
        for (offset, character) in text.char_indices() {
            let end = (offset + character.len_utf8()) as u32;
            column += encoding.width(character);
            if is_line_end(character) {
                starts.push(end);
                column = 0;
            } else if !character.is_ascii() {
                landmarks.push((end, column));
            }
        }
        Lines { text, encoding, mark, starts, landmarks }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize) as u32;
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let landmark = self.landmarks[self.landmarks.partition_point(|&(end, _)| end <= offset) - 1];
        let (from, column) = landmark.max((self.starts[line], 0));
        Position { line: line as u32, character: column + offset - from }
    }

    /// A position beyond a line or the text means its end, and one inside a character means its start.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() as u32 };
        let mut column = if start == 0 { self.mark } else { 0 };
        let line = &self.text[start as usize..];
        let length = line.find(|character| {
            column += self.encoding.width(character);
            column > position.character || is_line_end(character)
        });
        start + length.unwrap_or(line.len()) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }
}

/// To the protocol, a carriage return on its own ends a line too.
fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}
