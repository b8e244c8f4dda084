//! Cuts an expression into tokens.

use super::Operator;
use crate::syntax::{identifier, lookalike, number, prefix_length};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    Text,
    Operator(Operator),
    Not,
    Open,
    Close,
    Comma,
    Colon,
    Dot,
    End,
    Unknown,
}

/// A token, placed by offsets in the string's contents.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

/// The first token at or after `offset`.
pub(super) fn token_at(text: &str, offset: usize) -> Token {
    let start = offset + prefix_length(&text[offset..], char::is_whitespace);
    let (kind, length) = classify(&text[start..]);
    Token { kind, start, end: start + length }
}

fn classify(text: &str) -> (Kind, usize) {
    use Operator::*;
    match text.as_bytes() {
        [] => (Kind::End, 0),
        [b'=' | b'!', b'=', b'=', ..] => (Kind::Unknown, 3),
        [b'=', b'<' | b'>', ..] | [b'<', b'>', ..] | [b'~', b'=', ..] | [b'*', b'*', ..] => (Kind::Unknown, 2),
        [b'+' | b'-' | b'*' | b'/' | b'%', b'=', ..] | [b'+', b'+', ..] => (Kind::Unknown, 2),
        [b'|', b'|', ..] => (Kind::Operator(Or), 2),
        [b'&', b'&', ..] => (Kind::Operator(And), 2),
        [b'=', b'=', ..] => (Kind::Operator(Equal), 2),
        [b'!', b'=', ..] => (Kind::Operator(NotEqual), 2),
        [b'<', b'=', ..] => (Kind::Operator(LessOrEqual), 2),
        [b'>', b'=', ..] => (Kind::Operator(GreaterOrEqual), 2),
        [b'<', ..] => (Kind::Operator(Less), 1),
        [b'>', ..] => (Kind::Operator(Greater), 1),
        [b'+', ..] => (Kind::Operator(Add), 1),
        [b'-', ..] => (Kind::Operator(Subtract), 1),
        [b'*', ..] => (Kind::Operator(Multiply), 1),
        [b'/', ..] => (Kind::Operator(Divide), 1),
        [b'%', ..] => (Kind::Operator(Remainder), 1),
        [b'!', ..] => (Kind::Not, 1),
        [b'(', ..] => (Kind::Open, 1),
        [b')', ..] => (Kind::Close, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b':', ..] => (Kind::Colon, 1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number::length(text)),
        [b'.', ..] => (Kind::Dot, 1),
        [b'\'', ..] => text[1..].find('\'').map_or((Kind::Unknown, 1), |length| (Kind::Text, length + 2)),
        _ => word(text),
    }
}

fn word(text: &str) -> (Kind, usize) {
    let length = identifier::length(text);
    let kind = match &text[..length] {
        "" => return (Kind::Unknown, unknown_length(text)),
        "or" => Kind::Operator(Operator::Or),
        "and" => Kind::Operator(Operator::And),
        "not" => Kind::Not,
        word if identifier::is_number_word(word) => Kind::Number,
        _ => Kind::Name,
    };
    (kind, length)
}

/// Lookalikes come in runs, such as `＜＝` and `２０`.
fn unknown_length(text: &str) -> usize {
    let first = text.chars().next().map_or(0, char::len_utf8);
    prefix_length(text, |c| lookalike::ascii(c).is_some()).max(first)
}
