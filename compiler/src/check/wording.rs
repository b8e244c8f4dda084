//! Small pieces of messages.

use std::borrow::Borrow;

use crate::model::{Enum, Type};
use crate::syntax::abridged;

/// How many names a message lists.
const MOST_LISTED: usize = 16;

/// Text from a file, in backticks.
pub fn quoted(text: &str) -> String {
    format!("`{}`", abridged(text))
}

/// Such as "`a`, `b` or `c`".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.into_iter().take(MOST_LISTED + 1).map(quoted).collect();
    if let Some(surplus) = names.get_mut(MOST_LISTED) {
        *surplus = "others".into();
    }
    joined(&names, conjunction)
}

/// Such as "a, b and c".
pub fn joined(words: &[impl Borrow<str>], conjunction: &str) -> String {
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {}", rest.join(", "), last.borrow()),
        _ => words.concat(),
    }
}

/// Such as "`Stand` or `Crouch`".
pub fn variants(enumeration: &Enum) -> String {
    listed(enumeration.variants.iter().map(|variant| &*variant.name), "or")
}

/// The noun after "a" or "an".
pub fn a(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) { "an" } else { "a" })
}

/// Such as "an `Int`".
pub fn a_type(ty: &Type) -> String {
    a(&ty.to_string()).replacen(' ', " `", 1) + "`"
}

/// A type, with what it means where its name may not say so.
pub fn described(ty: &Type) -> String {
    match ty {
        Type::Bool => "true or false (`Bool`)".into(),
        Type::Int => "a whole number (`Int`)".into(),
        Type::Float => "a number (`Float`)".into(),
        Type::Enum(_) => format!("a variant of `{ty}`"),
        _ => a_type(ty),
    }
}

/// A value of the type, as RON.
pub fn example(ty: &Type) -> &str {
    match ty {
        Type::Bool => "true",
        Type::Int => "3",
        Type::Float => "1.5",
        Type::Vec2 => "vec2(1, 0)",
        Type::Vec3 => "vec3(1, 0, 0)",
        Type::Handle => "none",
        Type::Text => "\"Idle\"",
        Type::Enum(enumeration) => enumeration.variants.first().map_or("", |variant| &variant.name),
    }
}
