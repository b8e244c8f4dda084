//! Characters that input methods and word processors put in the place of ASCII ones.

use crate::base::{Code, Problem, Span};

/// The ASCII character that `c` is mistaken for.
pub(super) fn ascii(c: char) -> Option<char> {
    match c {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(c as u32 - 0xFF01 + '!' as u32),
        '、' => Some(','),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        '《' => Some('<'),
        '》' => Some('>'),
        '−' | '–' | '—' => Some('-'),
        '×' => Some('*'),
        '÷' => Some('/'),
        _ => None,
    }
}

/// Whether `c` opens or closes text in print, but not in RON.
pub(super) fn is_curly_quote(c: char) -> bool {
    matches!(c, '“' | '”' | '„' | '‘' | '’' | '「' | '」' | '«' | '»' | '＂' | '＇')
}

/// Whether `c` shows as a gap or as nothing.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{2060}' | '\u{FEFF}')
}

/// Explains `found`, which is a run of lookalikes and ASCII.
pub(super) fn problem(code: Code, span: Span, found: &str) -> Problem {
    let meant: String = found.chars().map(|c| ascii(c).unwrap_or(c)).collect();
    let (found, shown) = (crate::base::abridged(found), crate::base::abridged(&meant));
    let kind = if found.contains(|c| c >= '\u{3000}') { "full-width" } else { "typographic" };
    let help = format!("write `{shown}` in plain ASCII");
    Problem::new(code, span, format!("`{found}` is the {kind} form of `{shown}`"), help).with_fix(meant)
}
