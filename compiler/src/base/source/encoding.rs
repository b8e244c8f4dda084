//! Turns the bytes of a file into text and back, or says why they are not text.

use super::Span;
use crate::base::limits::FILE_BYTES;
use crate::base::{Code, Problem};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// How a file stores its text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Encoding {
    form: Form,
    has_mark: bool,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub const UTF_8: Self = Self { form: Form::Utf8, has_mark: false };

    /// Also gives the bytes after the byte order mark.
    fn detect(bytes: &[u8]) -> (Self, &[u8]) {
        let (form, mark_length) = match bytes {
            [0xEF, 0xBB, 0xBF, ..] => (Form::Utf8, 3),
            [0xFF, 0xFE, ..] => (Form::Utf16Little, 2),
            [0xFE, 0xFF, ..] => (Form::Utf16Big, 2),
            // A valid file starts with two ASCII characters: blanks, `//` or a word of the language.
            [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] => (Form::Utf16Little, 0),
            [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..] => (Form::Utf16Big, 0),
            _ => (Form::Utf8, 0),
        };
        (Self { form, has_mark: mark_length > 0 }, &bytes[mark_length..])
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = [if self.has_mark { BYTE_ORDER_MARK } else { "" }, text].concat();
        match self.form {
            Form::Utf8 => text.into_bytes(),
            Form::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Form::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Why a file cannot be read, with as much of its text as is worth showing.
pub(super) struct Refusal {
    pub text: String,
    pub problem: Box<Problem>,
}

impl Refusal {
    fn of_whole_file(code: Code, message: impl Into<String>, help: &str) -> Self {
        Self { text: String::new(), problem: Problem::new(code, Span::default(), message, help).into() }
    }

    /// Marks the first character that is not valid, between the good text and what can be made of the rest.
    fn at_character(before: &str, rest: &str, message: String, help: &str) -> Self {
        let before = before.replace("\r\n", "\n");
        let span = Span::from(before.len()..before.len() + char::REPLACEMENT_CHARACTER.len_utf8());
        Self { text: before + rest, problem: Problem::new(Code::Encoding, span, message, help).into() }
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<(String, Encoding), Refusal> {
    if bytes.len() > FILE_BYTES {
        let message = format!("this file is larger than the limit of {} MiB", FILE_BYTES >> 20);
        return Err(Refusal::of_whole_file(Code::LimitExceeded, message, "split it into files that `Use` each other"));
    }
    if bytes.starts_with(b"version https://git-lfs.") {
        let message = "this is a Git LFS pointer, not the file itself";
        return Err(Refusal::of_whole_file(Code::Encoding, message, "fetch the file with `git lfs pull`"));
    }
    if matches!(bytes, [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..]) {
        return Err(Refusal::of_whole_file(Code::Encoding, "this file is in the encoding UTF-32", "save it as UTF-8"));
    }
    let (encoding, body) = Encoding::detect(bytes);
    let text = match encoding.form {
        Form::Utf8 => decode_utf8(body),
        Form::Utf16Little => decode_utf16(body, u16::from_le_bytes),
        Form::Utf16Big => decode_utf16(body, u16::from_be_bytes),
    };
    if text.as_ref().unwrap_or_else(|refusal| &refusal.text).contains('\0') {
        let help = "give aicc the RON text; if this was text, restore it from version control";
        return Err(Refusal::of_whole_file(Code::Encoding, "this is a binary file, not text", help));
    }
    Ok((text?, encoding))
}

fn decode_utf8(bytes: &[u8]) -> Result<String, Refusal> {
    let before = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let rest = &bytes[before.len()..];
    let Some(byte) = rest.first() else { return Ok(before.into()) };
    let message = format!("this file is not UTF-8: the byte 0x{byte:02X} belongs to another encoding");
    let help = "it was probably saved as GBK, Shift JIS or Latin-1; save it again as UTF-8";
    Err(Refusal::at_character(before, &String::from_utf8_lossy(rest), message, help))
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Refusal> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    let before: String = characters.map_while(Result::ok).collect();
    if odd_byte.is_empty() && before.encode_utf16().count() == pairs.len() {
        return Ok(before);
    }
    let message = "this file is in the encoding UTF-16, but is damaged here".into();
    Err(Refusal::at_character(&before, "\u{FFFD}", message, "open it in an editor and save it as UTF-8"))
}
