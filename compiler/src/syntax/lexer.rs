//! Cuts a file into tokens. It never fails: each common mistake is a kind of token, for the parser to explain.

use super::{identifier, lookalike, number, prefix_length};
use crate::base::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    pub fn opener(self) -> &'static str {
        ["(", "[", "{"][self as usize]
    }

    pub fn closer(self) -> &'static str {
        [")", "]", "}"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Open(Bracket),
    Close(Bracket),
    Comma,
    Colon,
    Name,
    Number,
    String,
    /// The `#!` of a header such as `#![enable(implicit_some)]`.
    Header,
    Comment,
    End,

    // The rest is never valid.
    Semicolon,
    /// `=` or `=>`.
    Equals,
    /// Something that belongs in an expression.
    Operator,
    /// Text in single or curly quotes.
    Misquoted,
    UnclosedString,
    UnclosedComment,
    HashComment,
    /// A blank that RON does not know, such as the no-break space.
    OddSpace,
    /// A `<<<<<<<` line.
    ConflictStart,
    /// The other side of a merge conflict, up to the end of its `>>>>>>>` line.
    ConflictRest,
    Unknown,
}

impl Kind {
    /// Whether the grammar passes over it.
    pub fn is_trivia(self) -> bool {
        use Kind::*;
        matches!(self, Comment | UnclosedComment | HashComment | OddSpace | ConflictStart | ConflictRest)
    }

    pub fn starts_value(self) -> bool {
        use Kind::*;
        matches!(self, Open(_) | Name | Number | String | Misquoted | UnclosedString)
    }

    pub fn ends_item(self) -> bool {
        matches!(self, Kind::Comma | Kind::Semicolon | Kind::Close(_) | Kind::End)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    /// The next token, and [`Kind::End`] for ever after the last.
    pub fn token(&mut self) -> Token {
        let start = self.offset + prefix_length(&self.text[self.offset..], is_whitespace);
        let rest = &self.text[start..];
        let (kind, length) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some('<' | '=' | '|' | '>') if is_conflict_marker(&self.text[..start], rest) => conflict(rest),
            Some(first) => token(first, rest),
        };
        self.offset = start + length;
        Token { kind, span: Span::from(start..self.offset) }
    }

    /// The next token that is not trivia.
    pub fn significant_token(&mut self) -> Token {
        loop {
            let token = self.token();
            if !token.kind.is_trivia() {
                return token;
            }
        }
    }

    pub fn skip_to_end(&mut self) {
        self.offset = self.text.len();
    }
}

/// RON's whitespace, which is not Unicode's.
fn is_whitespace(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}')
}

fn token(first: char, text: &str) -> (Kind, usize) {
    if let Some(kind) = punctuation(lookalike::ascii(first).unwrap_or(first)) {
        return (kind, first.len_utf8());
    }
    match first {
        '"' => string(text),
        'r' if text[1..].starts_with(['"', '#']) => raw(text),
        '/' if text.starts_with("//") => (Kind::Comment, line_length(text)),
        '/' if text.starts_with("/*") => block_comment(text),
        '#' if text.starts_with("#![") => (Kind::Header, 2),
        '#' => (Kind::HashComment, line_length(text)),
        '=' if text.starts_with("==") => (Kind::Operator, 2),
        '=' if text.starts_with("=>") => (Kind::Equals, 2),
        '=' => (Kind::Equals, 1),
        // Were a string to start at an escaped quote, the search for its end could be repeated at each of them.
        '\\' if text[1..].starts_with(['"', '\\']) => (Kind::Unknown, 2),
        _ => match identifier::length(text) {
            0 => number_or_mistake(first, text),
            length => (Kind::Name, length),
        },
    }
}

fn punctuation(c: char) -> Option<Kind> {
    Some(match c {
        '(' => Kind::Open(Bracket::Round),
        '[' => Kind::Open(Bracket::Square),
        '{' => Kind::Open(Bracket::Curly),
        ')' => Kind::Close(Bracket::Round),
        ']' => Kind::Close(Bracket::Square),
        '}' => Kind::Close(Bracket::Curly),
        ',' => Kind::Comma,
        ':' => Kind::Colon,
        ';' => Kind::Semicolon,
        _ => return None,
    })
}

fn number_or_mistake(first: char, text: &str) -> (Kind, usize) {
    match number::length(text) {
        0 if is_wrong_quote(first) => misquoted(first, text),
        0 if lookalike::is_blank(first) => {
            (Kind::OddSpace, prefix_length(text, |c| lookalike::is_blank(c) && !is_whitespace(c)))
        }
        0 if "+-*/%<>!&|.".contains(first) => (Kind::Operator, 1),
        0 => (Kind::Unknown, first.len_utf8()),
        length => (Kind::Number, length),
    }
}

fn is_wrong_quote(c: char) -> bool {
    matches!(c, '\'' | '`') || lookalike::is_curly_quote(c)
}

fn misquoted(opener: char, text: &str) -> (Kind, usize) {
    let closes = |c| if opener.is_ascii() { c == opener } else { c == '"' || lookalike::is_curly_quote(c) };
    match text.char_indices().skip(1).find(|&(_, c)| closes(c) || c == '\n') {
        Some((at, closer)) if closer != '\n' => (Kind::Misquoted, at + closer.len_utf8()),
        _ => (Kind::Unknown, opener.len_utf8()),
    }
}

fn line_length(text: &str) -> usize {
    text[..text.find('\n').unwrap_or(text.len())].trim_end_matches('\r').len()
}

fn block_comment(text: &str) -> (Kind, usize) {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [_, ..] => at += 1,
            [] => return (Kind::UnclosedComment, at),
        }
    }
    (Kind::Comment, at)
}

fn raw(text: &str) -> (Kind, usize) {
    let hashes = &text[1..1 + prefix_length(&text[1..], |c| c == '#')];
    let after = &text[1 + hashes.len()..];
    if let Some(body) = after.strip_prefix('"') {
        return match body.split_once(&format!("\"{hashes}")) {
            Some((_, rest)) => (Kind::String, text.len() - rest.len()),
            None => (Kind::UnclosedString, text.len()),
        };
    }
    match identifier::raw_length(after) {
        length if length > 0 && hashes == "#" => (Kind::Name, 2 + length),
        _ => (Kind::Unknown, 1 + hashes.len()),
    }
}

fn string(text: &str) -> (Kind, usize) {
    let mut at = 1;
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'"' if opens_another_string(&text[1..at], &text[at + 1..]) => break,
            b'"' => return (Kind::String, at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    (Kind::UnclosedString, 1 + intended_length(&text[1..at.min(text.len())]))
}

/// Whether the quote between `body` and `after` is the start of the next string rather than the end of this one.
/// Never so in a valid file, where punctuation or a comment follows every string.
fn opens_another_string(body: &str, after: &str) -> bool {
    let next = after.trim_start_matches(is_whitespace);
    let ends_well = next.chars().next().is_none_or(|c| matches!(c, ',' | ':' | ')' | ']' | '}'));
    if ends_well || next.starts_with("//") || next.starts_with("/*") {
        return false;
    }
    let is_touching = next.len() == after.len();
    is_touching && intended_length(body) < body.trim_end().len()
}

/// Where the closing quote was probably meant to be, so that the brackets after it still count.
fn intended_length(body: &str) -> usize {
    let mut depth = 0_usize;
    let end = body.find(|c| {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | '\n' => return true,
            ',' => return depth == 0,
            _ => {}
        }
        false
    });
    body[..end.unwrap_or(body.len())].trim_end().len()
}

fn is_conflict_marker(before: &str, text: &str) -> bool {
    let starts_line = before.is_empty() || before.ends_with('\n');
    starts_line && ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| text.starts_with(marker))
}

/// Keeps the first side of a conflict and passes over the other, which leaves a file that once made sense.
fn conflict(text: &str) -> (Kind, usize) {
    if text.starts_with('<') {
        return (Kind::ConflictStart, line_length(text));
    }
    let last_line = if text.starts_with('>') { 0 } else { text.find("\n>>>>>>>").map_or(text.len(), |at| at + 1) };
    (Kind::ConflictRest, last_line + line_length(&text[last_line..]))
}
