//! The text of a file, and places in it.

mod encoding;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use self::encoding::Encoding;

/// How many bytes lie between the positions that a [`Source`] remembers.
const CHECKPOINT_SPACING: usize = 256;

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A place as an editor shows it. Both parts count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl Position {
    const START: Self = Self { line: 1, column: 1 };

    /// The position after some UTF-8, which may be cut inside a character.
    fn after(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |Self { line, column }, byte| match byte {
            b'\n' => Self { line: line + 1, column: 1 },
            0x80..=0xBF => Self { line, column },
            _ => Self { line, column: column + 1 },
        })
    }
}

/// One file's path and decoded text.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    encoding: Encoding,
    uses_crlf: bool,
    /// Positions at even distances. An index of lines would be slow on one huge line.
    checkpoints: OnceLock<Vec<Position>>,
}

impl Source {
    /// A source that diagnostics will call `path`. CRLF becomes LF, so that line ends never change what is compiled.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        let mut uses_crlf = false;
        if text.contains('\r') {
            uses_crlf = 2 * text.matches("\r\n").count() > text.matches('\n').count();
            text = text.replace("\r\n", "\n");
        }
        Self { path: path.into(), text, encoding: Encoding::UTF_8, uses_crlf, checkpoints: OnceLock::new() }
    }

    /// The bytes that put `new_text` in this file with its encoding, and with the line end that most of its lines had.
    pub fn encode(&self, new_text: &str) -> Vec<u8> {
        if self.uses_crlf {
            self.encoding.encode(&new_text.replace('\n', "\r\n"))
        } else {
            self.encoding.encode(new_text)
        }
    }

    /// Where the text came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole text, which is what spans refer to.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and column of a byte.
    pub fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize);
        let checkpoint = offset / CHECKPOINT_SPACING;
        self.checkpoints()[checkpoint].after(&self.text.as_bytes()[checkpoint * CHECKPOINT_SPACING..offset])
    }

    fn checkpoints(&self) -> &[Position] {
        self.checkpoints.get_or_init(|| {
            let later = self.text.as_bytes().chunks(CHECKPOINT_SPACING).scan(Position::START, |position, chunk| {
                *position = position.after(chunk);
                Some(*position)
            });
            std::iter::once(Position::START).chain(later).collect()
        })
    }
}
