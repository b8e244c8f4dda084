//! Reads the plain forms of RON: names, lists, maps, flags and words.

use super::Reader;
use super::declaration::is_capitalised;
use super::term::{NameRef, Term};
use crate::base::{Code, Problem, Span, a, abridged, listed, quoted};
use crate::check::Meaning;
use crate::syntax::{Call, Value, ValueKind, comma_in_number, is_identifier};
use crate::vocabulary::{Field, Kind, Word, Words};

/// A field of a word of the language, and what was written for it.
#[derive(Clone, Copy)]
pub struct FieldValue<'a> {
    pub field: &'static Field,
    pub value: &'a Value,
}

impl Reader<'_> {
    /// Says what should have stood in place of a value.
    pub fn expected<T>(&self, value: &Value, what: &str, help: impl Into<String>) -> Option<T> {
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

    pub fn expected_kind<T>(&self, value: &Value, kind: Kind) -> Option<T> {
        self.expected(value, &kind.description(), format!("write it like `{}`", kind.example()))
    }

    /// The problem with two neighbouring values that are really one number, such as `0,5`.
    pub fn decimal_comma(&self, span: Span) -> Option<Problem> {
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let text = self.text(span);
        let (whole, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '-')?);
        let is_number = is_digits(whole.trim_start_matches('-')) && is_digits(rest.strip_prefix(',')?);
        is_number.then(|| comma_in_number(Code::Syntax, span, text))
    }

    /// Whether a name stands directly after an opening quote.
    pub fn is_quoted(&self, name: NameRef<'_>) -> bool {
        self.source.text()[..name.span.range().start].ends_with('"')
    }

    /// Offers a path or a state's name, which unlike a plain name may need quotes where it stands.
    pub fn suggest_path(&self, name: NameRef<'_>, code: Code, message: String, meant: &str) -> Problem {
        let problem = name.suggest(code, message, meant);
        if self.is_quoted(name) || is_identifier(meant) || problem.fix.is_none() {
            problem
        } else {
            problem.with_fix(format!("\"{meant}\""))
        }
    }

    /// What can have arguments elsewhere may have empty brackets.
    pub fn name<'v>(&self, value: &'v Value, kind: Kind) -> Option<NameRef<'v>> {
        let name = match &value.kind {
            ValueKind::Call(call) if call.fields.is_empty() && !call.damaged => call.name.as_ref(),
            _ => None,
        };
        let Some(name) = name else { return NameRef::of(value).or_else(|| self.expected_kind(value, kind)) };
        if matches!(kind, Kind::Action | Kind::Event | Kind::Trigger) && !is_capitalised(&name.text) {
            return Some(name.into());
        }
        let message = format!("{} is only a name, so it has no brackets", quoted(&name.text));
        self.refuse(
            Problem::new(Code::WrongForm, value.span, message, "remove the `()`").with_fix(self.text(name.span)),
        )
    }

    pub fn list<'v>(&self, value: &'v Value, kind: Kind) -> Option<&'v [Value]> {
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
    pub fn nonempty_list<'v>(&self, value: &'v Value, kind: Kind, item: &str) -> Option<&'v [Value]> {
        match self.list(value, kind)? {
            [] if self.has_syntax_error(value.span) => None,
            [] => {
                let help = format!("put at least one {item} between the brackets");
                self.fail(Code::EmptyList, value.span, "this list is empty", help)
            }
            items => Some(items),
        }
    }

    pub fn map<'v>(&self, FieldValue { field, value }: FieldValue<'v>) -> Option<&'v [(Value, Value)]> {
        match &value.kind {
            ValueKind::Map(entries) => Some(entries),
            _ => self.expected_kind(value, field.kind),
        }
    }

    pub fn flag(&self, value: &Value) -> Option<bool> {
        match &value.kind {
            ValueKind::Bool(flag) => Some(*flag),
            _ => self.expected(value, &Kind::Flag.description(), "write one of the two, without quotes"),
        }
    }

    /// One of a fixed set of words, each of which is a `noun`.
    pub fn choice<W: Words>(&self, value: &Value, noun: &str) -> Option<W> {
        let name = self.name(value, Kind::Choice(W::WORDS))?;
        self.word(name).or_else(|| self.unknown_word(name, W::WORDS, noun).and(None))
    }

    /// What the name means, if it is one of these words.
    pub fn word<W: Words>(&self, name: NameRef<'_>) -> Option<W> {
        let (meaning, word) = W::find(name.text)?;
        self.refer(name.span, || Meaning::Word(word));
        Some(meaning)
    }

    /// Reports a name that is none of `words`, and gives the one that was probably meant.
    pub fn unknown_word(&self, name: NameRef<'_>, words: &[Word], noun: &str) -> Option<&'static str> {
        let message = format!("{} is not {}", quoted(name.text), a(noun));
        self.unknown_choice(words.iter().map(|word| word.name), name, Code::UnknownName, message)
    }

    /// Reports a name that is none of a few `choices`, and gives the one that was probably meant.
    pub fn unknown_choice<'c>(
        &self,
        choices: impl Iterator<Item = &'c str> + Clone,
        name: NameRef<'_>,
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

    pub fn term_name<'t>(&self, term: Term<'t>, kind: Kind) -> Option<NameRef<'t>> {
        match term {
            Term::Ron(value) => self.name(value, kind),
            Term::Inner(_) => term.name().or_else(|| {
                let message = format!("expected {}, but found {}", kind.description(), quoted(self.text(term.span())));
                self.fail(Code::WrongForm, term.span(), message, format!("write it like `{}`", kind.example()))
            }),
        }
    }

    pub fn path<'v>(&self, value: &'v Value) -> Option<NameRef<'v>> {
        match &value.kind {
            ValueKind::Text(text) if !text.is_empty() => NameRef::of(value),
            _ => self.expected_kind(value, Kind::Path),
        }
    }

    /// Refuses a path like `"parts\new.ron"`, whose backslash has made a line break of the `n`.
    pub fn unescaped<'p>(&self, path: NameRef<'p>) -> Option<NameRef<'p>> {
        let written = self.text(path.span);
        if !path.text.contains(char::is_control) || !written.starts_with('"') || !written.contains('\\') {
            return Some(path);
        }
        let fix = written.replace("\\\\", "/").replace('\\', "/");
        let message = "a backslash in this path starts an escape such as `\\n`, and does not separate folders";
        self.refuse(Problem::new(Code::WrongForm, path.span, message, format!("write {}", quoted(&fix))).with_fix(fix))
    }

    /// What a blob is made from must be found on every machine, so its path cannot start at the top of one.
    pub fn portable<'p>(&self, path: NameRef<'p>) -> Option<NameRef<'p>> {
        if !matches!(path.text.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', ..]) {
            return Some(path);
        }
        let message = format!("{} is an absolute path, which other machines will not have", quoted(path.text));
        let help = "write the path from this file's folder, such as `../common/melee.ron`";
        self.fail(Code::WrongForm, path.span, message, help)
    }
}

fn is_tuple(call: &Call) -> bool {
    call.name.is_none() && call.fields.iter().all(|field| field.name.is_none())
}
