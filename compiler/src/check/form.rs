//! Reads the plain forms of RON: names, lists, maps, flags and words.

use super::declaration::is_capitalised;
use super::{Checker, Meaning};
use crate::base::{Code, Problem, Span, a, abridged, listed, quoted};
use crate::syntax::{Call, Name, Value, ValueKind, decimal_comma, is_identifier};
use crate::vocabulary::{Field, Kind, Word, Words};

/// A name or a path as it is written.
#[derive(Clone, Copy)]
pub struct Spelled<'a> {
    pub text: &'a str,
    /// Inside any quotes.
    pub span: Span,
}

impl<'a> From<&'a Name> for Spelled<'a> {
    fn from(name: &'a Name) -> Self {
        Spelled { text: &name.text, span: name.span }
    }
}

impl<'a> Spelled<'a> {
    /// A bare name, or the contents of a string.
    pub fn of(value: &'a Value) -> Option<Self> {
        let Span { start, end } = value.span;
        match &value.kind {
            ValueKind::Name(text) => Some(Spelled { text, span: value.span }),
            ValueKind::Text(text) if !text.is_empty() && text.len() + 2 == value.span.range().len() => {
                Some(Spelled { text, span: Span { start: start + 1, end: end - 1 } })
            }
            ValueKind::Text(text) => Some(Spelled { text, span: value.span }),
            _ => None,
        }
    }

    /// Offers another name in its place.
    pub fn suggest(self, code: Code, message: String, meant: &str) -> Problem {
        Problem::new(code, self.span, message, format!("did you mean {}?", quoted(meant))).with_fix(meant)
    }
}

/// A field of a word of the language, and what was written for it.
#[derive(Clone, Copy)]
pub struct Filled<'a> {
    pub field: &'static Field,
    pub value: &'a Value,
}

impl<'a> Checker<'a> {
    /// Says what should have stood in place of a value.
    pub(super) fn expected<T>(&mut self, value: &Value, what: &str, help: impl Into<String>) -> Option<T> {
        let found = match &value.kind {
            ValueKind::Error => return None,
            ValueKind::Call(call) if call.damaged => return None,
            _ if self.has_syntax_error(value.span) => return None,
            ValueKind::List(_) => "a list".into(),
            ValueKind::Map(_) => "a map".into(),
            _ => quoted(self.text(value.span)),
        };
        self.fail(Code::WrongForm, value.span, format!("expected {what}, but found {found}"), help)
    }

    pub(super) fn expected_kind<T>(&mut self, value: &Value, kind: Kind) -> Option<T> {
        self.expected(value, &kind.description(), format!("write it like `{}`", kind.example()))
    }

    /// The same inside an expression.
    pub(super) fn expected_at<T>(&mut self, span: Span, kind: Kind) -> Option<T> {
        let message = format!("expected {}, but found {}", kind.description(), quoted(self.text(span)));
        self.fail(Code::WrongForm, span, message, format!("write it like `{}`", kind.example()))
    }

    /// The problem with two neighbouring values that are really one number, such as `0,5`.
    pub(super) fn decimal_comma(&self, span: Span) -> Option<Problem> {
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let text = self.text(span);
        let (whole, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '-')?);
        let is_number = is_digits(whole.trim_start_matches('-')) && is_digits(rest.strip_prefix(',')?);
        is_number.then(|| decimal_comma(Code::Syntax, span, text))
    }

    /// Offers a path or a state's name, which unlike a plain name may need quotes where it stands.
    pub(super) fn respell(&self, name: Spelled<'_>, code: Code, message: String, meant: &str) -> Problem {
        let is_quoted = self.source.text()[..name.span.range().start].ends_with('"');
        let problem = name.suggest(code, message, meant);
        if is_quoted || is_identifier(meant) { problem } else { problem.with_fix(format!("\"{meant}\"")) }
    }

    /// What can have arguments elsewhere may have empty brackets.
    pub(super) fn name<'v>(&mut self, value: &'v Value, kind: Kind) -> Option<Spelled<'v>> {
        let name = match &value.kind {
            ValueKind::Call(call) if call.fields.is_empty() && !call.damaged => call.name.as_ref(),
            _ => None,
        };
        let Some(name) = name else { return Spelled::of(value).or_else(|| self.expected_kind(value, kind)) };
        if matches!(kind, Kind::Action | Kind::Event | Kind::Trigger) && !is_capitalised(&name.text) {
            return Some(name.into());
        }
        let message = format!("{} is only a name, so it has no brackets", quoted(&name.text));
        self.refuse(
            Problem::new(Code::WrongForm, value.span, message, "remove the `()`").with_fix(self.text(name.span)),
        )
    }

    pub(super) fn list(&mut self, value: &'a Value, kind: Kind) -> Option<&'a [Value]> {
        match &value.kind {
            ValueKind::List(items) => Some(items),
            _ if self.has_syntax_error(value.span) => None,
            // An option is itself a tuple.
            ValueKind::Call(call) if is_tuple(call) && !matches!(kind, Kind::Options) => {
                let fix = format!("[{}]", self.text(Span { start: value.span.start + 1, end: value.span.end - 1 }));
                let message = format!("expected {}, but these brackets are round", kind.description());
                let help = format!("write `{}`", abridged(&fix));
                self.refuse(Problem::new(Code::WrongForm, value.span, message, help).with_fix(fix))
            }
            ValueKind::Name(_) | ValueKind::Text(_) | ValueKind::Call(_) => {
                let written = self.text(value.span);
                let message = format!("expected {}, but this is not in square brackets", kind.description());
                let help = format!("write `[{}]`; even a list of one has them", abridged(written));
                self.refuse(Problem::new(Code::WrongForm, value.span, message, help).with_fix(format!("[{written}]")))
            }
            _ => self.expected_kind(value, kind),
        }
    }

    /// A list with at least one `item`.
    pub(super) fn filled_list(&mut self, value: &'a Value, kind: Kind, item: &str) -> Option<&'a [Value]> {
        match self.list(value, kind)? {
            [] if self.has_syntax_error(value.span) => None,
            [] => {
                let help = format!("put at least one {item} between the brackets");
                self.fail(Code::EmptyList, value.span, "this list is empty", help)
            }
            items => Some(items),
        }
    }

    pub(super) fn map(&mut self, Filled { field, value }: Filled<'a>) -> Option<&'a [(Value, Value)]> {
        match &value.kind {
            ValueKind::Map(entries) => Some(entries),
            _ => self.expected_kind(value, field.kind),
        }
    }

    pub(super) fn flag(&mut self, filled: Option<Filled<'a>>) -> Option<bool> {
        let value = filled?.value;
        match &value.kind {
            ValueKind::Bool(flag) => Some(*flag),
            _ => self.expected(value, &Kind::Flag.description(), "write one of the two, without quotes"),
        }
    }

    /// One of a fixed set of words, each of which is a `noun`.
    pub(super) fn choice<W: Words>(&mut self, value: &'a Value, noun: &str) -> Option<W> {
        let name = self.name(value, Kind::Choice(W::WORDS))?;
        self.word(name).or_else(|| self.unknown_word(name, W::WORDS, noun).and(None))
    }

    /// What the name means, if it is one of these words.
    pub(super) fn word<W: Words>(&mut self, name: Spelled<'_>) -> Option<W> {
        let (meaning, word) = W::find(name.text)?;
        self.refer(name.span, || Meaning::Word(word));
        Some(meaning)
    }

    /// Reports a name that is none of `words`, and gives the one that was probably meant.
    pub(super) fn unknown_word(&mut self, name: Spelled<'_>, words: &[Word], noun: &str) -> Option<&'static str> {
        let message = format!("{} is not {}", quoted(name.text), a(noun));
        self.none_of(words.iter().map(|word| word.name), name, Code::UnknownName, message)
    }

    /// The same for any few `choices`.
    pub(super) fn none_of<'c>(
        &mut self,
        choices: impl Iterator<Item = &'c str> + Clone,
        name: Spelled<'_>,
        code: Code,
        message: String,
    ) -> Option<&'c str> {
        let meant = self.speller.nearest(name.text, choices.clone());
        self.report(match meant {
            Some(meant) => name.suggest(code, message, meant),
            None => Problem::new(code, name.span, message, format!("write {}", listed(choices, "or"))),
        });
        meant
    }
}

fn is_tuple(call: &Call) -> bool {
    call.name.is_none() && call.fields.iter().all(|field| field.name.is_none())
}
