//! Recognises the assignments of other languages, which here are `Set` nodes.

use super::{identifier, is_identifier};

/// The two sides of a text like `busy = true`, which may as well be a comparison that lacks an `=`.
pub(crate) fn assigned(text: &str) -> Option<(&str, &str)> {
    let (variable, value) = as_set(text).and(text.split_once('='))?;
    is_identifier(variable.trim()).then(|| (variable.trim(), value.trim()))
}

/// The `Set` that does what a text like `ammo -= 1` or `busy = true` means.
pub(crate) fn as_set(text: &str) -> Option<String> {
    let text = text.trim();
    let (variable, rest) = match text.split_at_checked(2) {
        Some((step @ ("++" | "--"), variable)) => (variable, step),
        _ => text.split_at(identifier::length(text)),
    };
    let (operator, operand) = match rest.trim_start() {
        "++" => ("+", "1"),
        "--" => ("-", "1"),
        rest => rest.split_once('=').map(|(operator, operand)| (operator, operand.trim_start()))?,
    };
    // `ammo =- 1` may be a slip for `ammo -= 1`.
    let is_doubtful = operand.starts_with(['=', '<', '>']) || rest.contains("=- ");
    if !is_identifier(variable) || operand.is_empty() || is_doubtful {
        return None;
    }
    let operand = operand.replace('"', "'");
    let is_plain = identifier::length(&operand) == operand.len() || operand.parse::<f64>().is_ok();
    let value = match (operator, is_plain) {
        ("", true) => operand,
        ("", false) => format!("\"{operand}\""),
        ("+" | "-" | "*" | "/" | "%", true) => format!("\"{variable} {operator} {operand}\""),
        ("+" | "-" | "*" | "/" | "%", false) => format!("\"{variable} {operator} ({operand})\""),
        _ => return None,
    };
    Some(format!("Set({variable}, {value})"))
}
