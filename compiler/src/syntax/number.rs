//! Number literals, in files and in expressions.

use unicode_ident::is_xid_continue;

use super::{Number, identifier, numeral};
use crate::base::{Code, Problem, Span, abridged};

/// The length of the number that `text` starts with, or 0. Letters stuck to it count, so that `2s` is one mistake.
pub(super) fn length(text: &str) -> usize {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = text.len() - unsigned.len();
    let digits = unsigned.strip_prefix('.').unwrap_or(unsigned);
    if !digits.starts_with(|c| matches!(c, '0'..='9' | '０'..='９')) {
        let word = &unsigned[..identifier::length(unsigned)];
        return if identifier::is_number_word(word) { sign + word.len() } else { 0 };
    }
    let is_exponent_sign = |at: usize, c| matches!(c, '+' | '-') && unsigned[..at].ends_with(['e', 'E']);
    let belongs = |at, c| is_xid_continue(c) || matches!(c, '.' | '．' | '。') || is_exponent_sign(at, c);
    sign + unsigned.char_indices().find(|&(at, c)| !belongs(at, c)).map_or(unsigned.len(), |(at, _)| at)
}

/// The value of a literal. A malformed one is reported under the code `malformed`.
pub(super) fn decode(literal: &str, span: Span, malformed: Code) -> Result<Number, Problem> {
    if let Ok(whole) = literal.parse() {
        return Ok(Number::Whole(whole));
    }
    let is_plain = literal.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    let number = if is_plain { real(literal) } else { decode_with_ron(literal, span)? };
    match number {
        Some(Number::Real { single, .. }) if single.is_infinite() && !literal.contains("inf") => {
            Err(out_of_range(literal, span, "a `Float` holds numbers up to about 3.4e38; write `inf` for infinity"))
        }
        Some(Number::Real { single: 0.0, .. }) if !is_zero(literal) => {
            Err(out_of_range(literal, span, "a `Float` holds nothing nearer to 0 than about 1e-45; write `0` for that"))
        }
        Some(number) => Ok(number),
        None => Err(numeral::not_a_number(literal, span, malformed)),
    }
}

/// Whether a literal has only zeros ahead of its exponent and its suffix.
fn is_zero(literal: &str) -> bool {
    !literal.chars().take_while(|c| !c.is_alphabetic()).any(|c| matches!(c, '1'..='9'))
}

fn decode_with_ron(literal: &str, span: Span) -> Result<Option<Number>, Problem> {
    use ron::Number::*;
    use ron::Value::Number as Literal;
    let whole = match ron::from_str(literal) {
        Ok(Literal(I8(whole))) => whole.into(),
        Ok(Literal(I16(whole))) => whole.into(),
        Ok(Literal(I32(whole))) => whole.into(),
        Ok(Literal(I64(whole))) => whole.into(),
        Ok(Literal(U8(whole))) => whole.into(),
        Ok(Literal(U16(whole))) => whole.into(),
        Ok(Literal(U32(whole))) => whole.into(),
        Ok(Literal(U64(whole))) => whole.into(),
        Ok(Literal(_)) => {
            let digits = literal.trim_end_matches("f32").trim_end_matches("f64");
            return Ok(real(&digits.replace('_', "")));
        }
        Err(error) if error.code == ron::Error::IntegerOutOfBounds => {
            return Err(out_of_range(literal, span, "write a smaller number, in decimal and without a suffix"));
        }
        _ => return Ok(None),
    };
    Ok(Some(Number::Whole(whole)))
}

/// Rounds once for each width, since rounding to 64 bits and then to 32 can give another number.
fn real(digits: &str) -> Option<Number> {
    Some(Number::Real { single: digits.parse().ok()?, double: digits.parse().ok()? })
}

fn out_of_range(literal: &str, span: Span, help: &str) -> Problem {
    Problem::new(Code::NumberOutOfRange, span, format!("the number `{}` is out of range", abridged(literal)), help)
}
