//! Numbers, paths and pieces of source, put into words.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::{Source, Span, printable};

/// No more of a huge expression is kept than could ever be shown.
const LONGEST_SOURCE_TEXT: usize = 4000;

/// `1 file` or `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The one form, Unicode's NFC, of all the texts that differ only in how their accents are encoded.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// The one form of all the names that Windows or macOS takes for the same file.
pub fn folded_file_name(name: &str) -> String {
    composed(&name.to_lowercase())
}

/// A path with `/` between its parts, as sources write it, so that output is the same on Windows.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path, safe to print.
pub fn shown(path: &Path) -> String {
    printable(&slashed(path))
}

/// The last part of a path, safe to print.
pub fn file_name(path: &Path) -> String {
    shown(path.file_name().unwrap_or_default().as_ref())
}

/// The name of a behaviour or a schema: that of its file, without the extension.
pub(crate) fn file_stem(path: &Path) -> String {
    composed(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// A RON string that holds `text`.
pub fn ron_string(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() || matches!(c, '"' | '\\') { c.escape_default().to_string() } else { c.into() };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// As many of the characters as fit in so many columns, and an ellipsis for the rest.
pub fn shortened(characters: impl Iterator<Item = char>, columns: usize) -> String {
    let (mut text, mut used) = (String::new(), 0);
    for character in characters {
        // Even one that takes no room counts, so that the text has an end.
        used += character.width().unwrap_or(0).max(1);
        if used > columns {
            return text + "…";
        }
        text.push(character);
    }
    text
}

/// What stands at a place: on one line of at most so many columns, and safe to print.
pub fn excerpt(source: &Source, span: Span, columns: usize) -> String {
    let words = source.text().get(span.range()).unwrap_or_default().split_ascii_whitespace();
    printable(&shortened(words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1), columns))
}

/// An [`excerpt`] that is whole, within reason.
pub fn source_text(source: &Source, span: Span) -> String {
    excerpt(source, span, LONGEST_SOURCE_TEXT)
}
