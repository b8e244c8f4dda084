//! Keeps text from a file from acting on the terminal or the log that shows it.

/// The most characters of a message that are printed. Only a huge name in a file makes one longer.
const LONGEST: usize = 1000;

/// Whether `c` could move the cursor, break the line, reorder the text around it, or make XML invalid.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{FFFE}' | '\u{FFFF}')
}

/// `text` on one line of bounded length, with escapes for what cannot be shown.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == LONGEST => return shown + "...",
            _ if is_unprintable(c) => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}
