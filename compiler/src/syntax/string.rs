//! String literals, and the way back from their contents to places in the file.

use std::borrow::Cow;

use super::prefix_length;
use crate::base::{Code, Problem, Span, abridged};

/// What the string at `literal` holds, with its accents as they are written, for a text that goes to the game.
pub(crate) fn exact_text(file_text: &str, literal: Span) -> Option<Cow<'_, str>> {
    Contents::decode(file_text, literal).ok().map(|contents| contents.text)
}

/// What a string literal holds.
pub(super) struct Contents<'a> {
    pub text: Cow<'a, str>,
    /// Where the contents start in the file.
    start: usize,
    /// Where each escape ends, in `text` and in the file.
    escape_ends: Vec<(u32, u32)>,
}

impl<'a> Contents<'a> {
    /// Decodes the plain or raw string at `literal`.
    pub fn decode(file_text: &'a str, literal: Span) -> Result<Self, Problem> {
        let written = file_text.get(literal.range()).unwrap_or_default();
        let Some((opener, body)) = written.split_once('"').and_then(|(prefix, rest)| {
            let (body, _hashes) = rest.rsplit_once('"')?;
            Some((prefix.len() + 1, body))
        }) else {
            return Err(Problem::new(Code::Syntax, literal, "expected a string", "put the text in double quotes"));
        };
        let start = literal.start as usize + opener;
        if written.starts_with('r') || !body.contains('\\') {
            return Ok(Self { text: body.into(), start, escape_ends: Vec::new() });
        }
        Self::unescape(body, start)
    }

    fn unescape(body: &str, start: usize) -> Result<Self, Problem> {
        let mut text = String::with_capacity(body.len());
        let mut escape_ends = Vec::new();
        let mut rest = body;
        while let Some(backslash) = rest.find('\\') {
            text.push_str(&rest[..backslash]);
            let (escape, after) = rest[backslash..].split_at(escape_length(&rest[backslash..]));
            let end = start + body.len() - after.len();
            match escape {
                r#"\""# | r"\\" | r"\'" => text.push_str(&escape[1..]),
                r"\n" => text.push('\n'),
                r"\t" => text.push('\t'),
                _ => match ron::from_str::<String>(&format!("\"{escape}\"")) {
                    Ok(decoded) => text.push_str(&decoded),
                    Err(_) => return Err(unknown_escape(escape, Span::from(end - escape.len()..end))),
                },
            }
            escape_ends.push((text.len() as u32, end as u32));
            rest = after;
        }
        text.push_str(rest);
        Ok(Self { text: text.into(), start, escape_ends })
    }

    /// The place in the file of a range of `text`.
    pub fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span::from(self.offset_in_file(range.start)..self.offset_in_file(range.end))
    }

    fn offset_in_file(&self, offset: usize) -> usize {
        let passed = self.escape_ends.partition_point(|&(in_text, _)| in_text as usize <= offset);
        match self.escape_ends[..passed].last() {
            Some(&(in_text, in_file)) => in_file as usize + offset - in_text as usize,
            None => self.start + offset,
        }
    }
}

/// How much of `text`, which starts with a backslash, stands for one character or continues a line.
fn escape_length(text: &str) -> usize {
    let after = &text[1..];
    let hex_digits = |from: usize| text.bytes().skip(from).take_while(u8::is_ascii_hexdigit);
    if after.starts_with('\n') || after.starts_with("\r\n") {
        1 + prefix_length(after, |c| matches!(c, ' ' | '\t' | '\n' | '\r'))
    } else if after.starts_with("u{") {
        let end = 3 + hex_digits(3).count();
        end + usize::from(text[end..].starts_with('}'))
    } else if after.starts_with('x') && hex_digits(2).take(2).count() == 2 {
        // The first byte of a UTF-8 sequence says how many `\xNN` belong together.
        let bytes = u8::from_str_radix(&text[2..4], 16).map_or(1, |first| first.leading_ones().max(1));
        text.floor_char_boundary(4 * bytes as usize)
    } else {
        1 + after.chars().next().map_or(0, char::len_utf8)
    }
}

fn unknown_escape(escape: &str, span: Span) -> Problem {
    let help = r#"write `\\` for a backslash, or `/` in a path; other escapes are `\"`, `\n`, `\t` and `\u{e9}`"#;
    Problem::new(Code::Syntax, span, format!("`{}` is not a valid escape", abridged(escape)), help)
}
