//! Random files, valid and otherwise.

use fastrand::Rng;

const NAMES: &[&str] =
    &["a", "r", "b", "Steps", "逃跑", "r#true", "r#1.x", "info", "a_name_that_takes_up_much_of_a_line"];
const LITERALS: &[&str] = &[
    "true",
    "None",
    "0",
    "-17",
    "0xfe",
    "1_0u8",
    "2.5",
    "-.5e-3",
    "1.",
    "3f32",
    "inf",
    "-inf",
    "NaN",
    "\"\"",
    "\"a, (b\"",
    "\"é\\n\\\"\\u{1F600}\\x41\"",
    "\"two\n lines\"",
    "r#\"raw \" // \\\"#",
];
const GAPS: &[&str] = &[" ", "\n", "\n\n\n", "\t", "// line )\n", "/* block \" */", "/* a /* b */\n c */"];
const DEBRIS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "'",
    "\\",
    "/",
    "*",
    "#",
    "r",
    "b",
    ".",
    "-",
    "+",
    "_",
    "e",
    "0",
    "x",
    "=",
    "<",
    ";",
    " ",
    "\n",
    "\r",
    "，",
    "（",
    "“",
    "\u{A0}",
    "\u{2028}",
    "Some",
    "inf",
    "f32",
    "#![",
    "\n=======",
];

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

/// A valid file, with blanks and comments between any two tokens.
pub fn valid_file(rng: &mut Rng) -> String {
    let mut tokens = Vec::new();
    if rng.u8(..10) == 0 {
        tokens.push("#![enable(implicit_some /* inside */)]");
    }
    value(rng, 4, &mut tokens);
    tokens.push("");
    let rarity = rng.u8(2..60);
    let mut text = String::new();
    for token in tokens {
        while rng.u8(..rarity) == 0 {
            text += pick(rng, GAPS);
        }
        text += token;
    }
    text
}

fn value(rng: &mut Rng, depth: u8, tokens: &mut Vec<&'static str>) {
    let (open, close) = match rng.u8(..if depth == 0 { 2 } else { 7 }) {
        0 => return tokens.push(pick(rng, NAMES)),
        1 => return tokens.push(pick(rng, LITERALS)),
        2 => ("[", "]"),
        3 => ("{", "}"),
        _ => ("(", ")"),
    };
    let has_names = open == "(" && rng.bool();
    if open == "(" && rng.bool() {
        tokens.push(pick(rng, NAMES));
    }
    tokens.push(open);
    for remaining in (0..rng.u8(..5)).rev() {
        if has_names {
            tokens.extend([pick(rng, NAMES), ":"]);
        } else if open == "{" {
            value(rng, depth / 3, tokens);
            tokens.push(":");
        }
        value(rng, depth - 1, tokens);
        if remaining > 0 || rng.bool() {
            tokens.push(",");
        }
    }
    tokens.push(close);
}

/// `text` after a few slips of the hand.
pub fn mistyped(rng: &mut Rng, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.u8(1..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.ceil_char_boundary(start + rng.usize(..3));
        text.replace_range(start..end, if rng.bool() { pick(rng, DEBRIS) } else { "" });
    }
    text
}
