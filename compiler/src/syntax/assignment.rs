//! Recognises the assignments of other languages, which here are `Set` nodes.

use super::{identifier, is_identifier};

/// The `Set` that does what a text like `ammo -= 1` or `busy = true` means.
pub(crate) fn as_set(text: &str) -> Option<String> {
    let text = text.trim();
    let (variable, rest) = text.split_at(identifier::length(text));
    let (operator, operand) = match rest.trim_start() {
        "++" => ("+", "1"),
        "--" => ("-", "1"),
        rest => rest.split_once('=').map(|(operator, operand)| (operator, operand.trim_start()))?,
    };
    if !is_identifier(variable) || operand.is_empty() || operand.starts_with(['=', '<', '>']) {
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
