//! The wording of every syntax error.

use crate::base::limits::FILE_BRACKETS;
use crate::base::{CONDITIONAL, Code, Problem, Span, abridged};
use crate::syntax::lexer::{Bracket, Kind, Token};
use crate::syntax::{Call, as_probability, as_set, is_identifier, lookalike, numeral};

fn syntax(span: Span, message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::new(Code::Syntax, span, message, help)
}

fn first_bytes(span: Span, count: u32) -> Span {
    Span { start: span.start, end: span.start + count }
}

pub fn empty_file() -> Problem {
    let help = "write one `Tree(..)`, `Graph(..)`, `Schema(..)` or `Scenario(..)`";
    syntax(Span::default(), "this file is empty", help)
}

pub fn carriage_return(comment: Span) -> Problem {
    let message = "this line ends in CR alone, so its comment runs on over what follows";
    syntax(first_bytes(comment, 2), message, "save the file with LF or CRLF line ends")
}

pub fn merge_conflict(marker: Span) -> Problem {
    let help = "keep the side that you want, and delete the lines that start with `<<<<<<<`, `=======` and `>>>>>>>`";
    Problem::new(Code::MergeConflict, first_bytes(marker, 7), "this file has an unresolved merge conflict", help)
}

pub fn nested_too_deeply(opener: Span) -> Problem {
    let message = format!("brackets are nested deeper than the limit of {FILE_BRACKETS} levels");
    Problem::new(Code::LimitExceeded, opener, message, "flatten the nesting, or look for brackets that are not closed")
}

pub fn invalid_header(span: Span, cause: &ron::Error) -> Problem {
    let message = match cause {
        ron::Error::NoSuchExtension(name) => format!("RON has no extension `{}`", abridged(name)),
        _ => "this header is not valid RON".into(),
    };
    syntax(span, message, "a header looks like `#![enable(implicit_some)]`; aicc needs none, so it can be removed")
}

pub fn text_after_root(span: Span, found: &str, last: Span) -> Problem {
    let message = format!("unexpected `{}` after the end of the file's value", abridged(found));
    syntax(span, message, "a file holds one value: remove this, or move it inside the brackets")
        .with_note(last, "the value ends here")
}

pub fn unexpected(span: Span, found: &str) -> Problem {
    match found.chars().next() {
        Some(c) if lookalike::ascii(c).is_some() => lookalike::problem(Code::Syntax, span, found),
        Some(c) if c == '\'' || lookalike::is_curly_quote(c) => {
            syntax(span, format!("unexpected quote `{c}`"), "text stands between two straight double quotes: `\"..\"`")
        }
        Some(c) if c.is_control() => {
            syntax(span, format!("unexpected control character U+{:04X}", c as u32), "remove it").with_fix("")
        }
        Some('?') => syntax(span, "there is no `? :` to choose between two values", CONDITIONAL),
        Some('#') => syntax(span, "a header must come before the file's value", "move it to the top of the file"),
        _ => syntax(span, format!("unexpected `{}`", abridged(found)), "remove it, or put text in double quotes"),
    }
}

pub fn double_colon(span: Span) -> Problem {
    let help = "write the last name alone, as in `Crouch`, or a point inside quotes: `\"Stance.Crouch\"`";
    syntax(span, "names are not joined with `::`", help)
}

pub fn odd_space(span: Span, found: &str) -> Problem {
    let first = found.chars().next().unwrap_or_default();
    let name = match first {
        '\u{3000}' => "full-width space",
        '\u{A0}' => "no-break space",
        '\u{FEFF}' => "byte order mark",
        _ => "invisible character",
    };
    // What has no width does not part two words for the reader either.
    let (help, fix) =
        if found.contains(char::is_whitespace) { ("replace it with a plain space", " ") } else { ("remove it", "") };
    syntax(span, format!("unexpected {name} (U+{:04X})", first as u32), help).with_fix(fix)
}

/// After other text on its line, `#ff0000` or `#3` is more likely a value.
pub fn hash_comment(comment: Span, found: &str, before: &str) -> Problem {
    let starts_line = before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n');
    let is_comment = starts_line || !found[1..].starts_with(char::is_alphanumeric);
    let help =
        if is_comment { "start a comment with `//`" } else { "start a comment with `//`, or put text in quotes" };
    syntax(first_bytes(comment, 1), "`#` does not start a comment", help).with_fix_if(is_comment.then_some("//"))
}

pub fn unclosed_comment(comment: Span) -> Problem {
    let help = "close it with `*/`; comments nest, so each `/*` inside needs its own";
    syntax(first_bytes(comment, 2), "unclosed comment: this `/*` has no `*/`", help)
}

pub fn unclosed_string(span: Span, found: &str) -> Problem {
    if let Some(curly) = found.chars().next_back().filter(|&c| lookalike::is_curly_quote(c)) {
        let quote = Span { start: span.end - curly.len_utf8() as u32, end: span.end };
        return syntax(quote, format!("the curly quote `{curly}` does not close a string"), "write a straight `\"`")
            .with_fix("\"");
    }
    let hashes = found.split('"').next().unwrap_or_default().trim_start_matches('r');
    syntax(
        span,
        "unclosed string: the quote at its start has no partner",
        format!("end it with `\"{}`", abridged(hashes)),
    )
}

pub fn quote_in_string(quote: Span) -> Problem {
    let help = "inside a string write `\\\"`, or in an expression use single quotes: `\"clip_length('Idle')\"`";
    syntax(quote, "this quote ends the string early", help)
}

pub fn misquoted(span: Span, found: &str) -> Problem {
    let mut inside = found.chars();
    let quotes = match (inside.next(), inside.next_back()) {
        (Some('\''), _) => "single quotes",
        (Some('`'), _) => "backticks",
        _ => "curly quotes",
    };
    let meant = format!("\"{}\"", inside.as_str().replace("\\\"", "\"").replace('"', "\\\""));
    let help = format!("use straight double quotes: `{}`", abridged(&meant));
    syntax(span, format!("text cannot be written in {quotes}"), help).with_fix(meant)
}

pub fn unquoted_expression(span: Span, found: &str) -> Problem {
    if let Some(fraction) = as_probability(found) {
        let help = format!("write `{}` for a probability, or else the amount itself", abridged(&fraction));
        return syntax(span, "a number cannot be written as a percentage", help);
    }
    if let Some(problem) = numeral::range(Code::Syntax, span, &found.replace(' ', "")) {
        return problem;
    }
    if let Some((ty, default)) = found.split_once('=')
        && ty.starts_with(|c: char| c.is_ascii_uppercase())
        && is_identifier(ty.trim_end())
        && as_set(found).is_some()
    {
        let meant = format!("{}({})", ty.trim_end(), default.trim_start());
        let help = format!("put it in brackets: `{}`", abridged(&meant));
        return syntax(span, "a default is not written with `=`", help).with_fix(meant);
    }
    if let Some(set) = as_set(found) {
        let help = format!("to change the variable write `{}`; to compare it, use `==` inside quotes", abridged(&set));
        return syntax(span, "a variable cannot be assigned like this", help);
    }
    // In quotes, `"Boss_" + name` would be taken for the text itself.
    if (found.starts_with('"') || found.ends_with('"')) && !found.contains('=') {
        let help = "write a text whole, since texts cannot be joined, and an expression inside one pair of quotes";
        return syntax(span, "only a part of this is in quotes", help);
    }
    let meant = format!("\"{}\"", found.replace('"', "'"));
    let help = format!("put it in quotes: `{}`", abridged(&meant));
    let problem = syntax(span, "an expression or a path must be written as a string", help);
    let may_hold_comment = found.contains("//") || found.contains("/*");
    if may_hold_comment { problem } else { problem.with_fix(meant) }
}

pub fn reserved_word(span: Span, word: &str) -> Problem {
    let help = match word {
        "Some" => "write the value without `Some(..)`, or choose another name",
        _ => "choose another name",
    };
    syntax(span, format!("`{word}` is one of RON's own words, and cannot be a name"), help)
}

pub fn missing_comma(place: Span) -> Problem {
    syntax(place, "missing comma between two items", "add `,` here").with_fix(",")
}

/// In `spawn(, 3)` a field is skipped, and without the comma the value would go to that one.
pub fn skipped_field(comma: Span) -> Problem {
    let help = "remove it; to leave a field out, give the others by name, as in `(speed: 3)`";
    syntax(comma, "this comma has no item before it", help)
}

pub fn extra_separator(span: Span, found: &str) -> Problem {
    let name = if found == "," { "comma".into() } else { format!("`{found}`") };
    syntax(span, format!("this {name} has no item before it"), "remove it").with_fix("")
}

pub fn semicolon(span: Span, found: &str) -> Problem {
    syntax(span, format!("items are separated by a comma, not by `{found}`"), "write `,`").with_fix(",")
}

pub fn missing_colon(place: Span) -> Problem {
    syntax(place, "missing colon between a name and its value", "add `:` here").with_fix(":")
}

pub fn equals_for_colon(span: Span, found: &str) -> Problem {
    let help = "write `name: value`; a comparison goes in quotes, as in `\"ammo == 0\"`";
    syntax(span, format!("a name is followed by `:`, not by `{found}`"), help).with_fix(":")
}

pub fn missing_value(place: Span) -> Problem {
    syntax(place, "missing value after `:`", "write a value here, or remove the name")
}

pub fn key_without_value(span: Span, key: &str) -> Problem {
    let key = abridged(key);
    syntax(span, format!("`{key}` has no value"), format!("in `{{..}}` write `{key}: value`; a list goes in `[..]`"))
}

pub fn quoted_field_name(span: Span, name: &str) -> Problem {
    syntax(span, "the name of a field is written without quotes", format!("write `{}`", abridged(name))).with_fix(name)
}

pub fn name_in_list(span: Span) -> Problem {
    syntax(span, "the items of a list have no names", "put fields in `(..)`, and named entries in `{..}`")
}

/// Marks the first field that is not of the same kind as the first of all.
pub fn mixed_fields(Call { name, fields, .. }: &Call) -> Option<Problem> {
    let first = fields.first()?;
    let odd = fields.iter().find(|field| field.name.is_some() != first.name.is_some())?;
    let note = if first.name.is_some() { "this one is named" } else { "this one is positional" };
    let help = match name {
        Some(name) if name.text == "Use" && odd.name.as_ref().is_some_and(|it| it.text != "args") => {
            "a subtree's arguments have brackets of their own: `Use(\"melee.ron\", (range: 2))`"
        }
        _ => "give every field a name, or none of them",
    };
    let problem = Problem::new(Code::MixedFields, odd.span(), "positional and named fields cannot be mixed", help);
    Some(problem.with_note(first.span(), note))
}

pub fn call_without_brackets(opener: Token, name: &str) -> Problem {
    let name = abridged(name);
    let inside = if opener.kind == Kind::Open(Bracket::Square) { "[..]" } else { ".." };
    syntax(opener.span, format!("missing `(` after `{name}`"), format!("use round brackets: `{name}({inside})`"))
}

pub fn missing_opener(place: Span) -> Problem {
    syntax(place, "missing `(` before these fields", "add `(` here").with_fix("(")
}

pub fn unclosed_bracket(place: Span, opener: Span, bracket: Bracket) -> Problem {
    let (open, close) = (bracket.opener(), bracket.closer());
    syntax(place, format!("unclosed `{open}`"), format!("add the missing `{close}`"))
        .with_fix(close)
        .with_note(opener, "opened here")
}

pub fn unfinished_file(place: Span, opener: Span, bracket: Bracket, closers: String) -> Problem {
    let message = format!("the file ends with an unclosed `{}`", bracket.opener());
    syntax(place, message, format!("add the missing `{}`", abridged(&closers)))
        .with_fix(closers)
        .with_note(opener, "opened here")
}

pub fn extra_closer(span: Span, found: Bracket) -> Problem {
    let (open, close) = (found.opener(), found.closer());
    syntax(span, format!("this `{close}` closes nothing"), format!("remove it, or add the missing `{open}`"))
}

pub fn wrong_closer(span: Span, found: Bracket, opener: Span, bracket: Bracket) -> Problem {
    let message = format!("`{}` does not close `{}`", found.closer(), bracket.opener());
    syntax(span, message, format!("write `{}`", bracket.closer()))
        .with_fix(bracket.closer())
        .with_note(opener, "opened here")
}

pub fn swapped_closers(span: Span, found: Bracket, opener: Span, bracket: Bracket) -> Problem {
    let meant = [bracket.closer(), found.closer()].concat();
    syntax(span, "these brackets close in the wrong order", format!("write `{meant}`"))
        .with_fix(meant)
        .with_note(opener, "this one must close first")
}
