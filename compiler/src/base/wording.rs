//! Small pieces of messages.

use std::borrow::{Borrow, Cow};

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

/// The start of some text from a file, short enough to quote in a message.
pub fn abridged(text: &str) -> Cow<'_, str> {
    const LONGEST: usize = 60;
    match text.char_indices().enumerate().find(|&(count, (_, c))| count == LONGEST || c == '\n') {
        Some((_, (end, _))) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// The noun after "a" or "an".
pub fn a(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) { "an" } else { "a" })
}

/// Without brackets if there are no fields.
pub fn spell_call(name: &str, fields: impl Iterator<Item = String>) -> String {
    let fields: Vec<String> = fields.collect();
    if fields.is_empty() { name.into() } else { format!("{name}({})", fields.join(", ")) }
}
