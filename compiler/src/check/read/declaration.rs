//! The names that a file declares, with their doc comments.

use std::collections::HashMap;

use super::Reader;
use super::term::NameRef;
use super::value::FieldValue;
use crate::base::limits::{NAME_BYTES, PARAMETERS};
use crate::base::{Code, Problem, Span, a, quoted, snake_case};
use crate::model::Declaration;
use crate::syntax::{Value, ValueKind, is_identifier, is_reserved};

/// The entries of a map whose keys are declared names.
#[derive(Default)]
pub struct Entries<'a> {
    pub items: Vec<(Declaration, &'a Value)>,
    /// Some entries may be missing because of an error.
    pub is_partial: bool,
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
}

impl Reader<'_> {
    /// A name that is declared here as a `noun`. One that is merely ill-chosen is reported and still declared.
    pub fn declaration(&self, name: NameRef<'_>, start: u32, noun: &str) -> Option<Declaration> {
        let (text, span) = (name.text, name.span);
        if text.len() > NAME_BYTES {
            let message = format!("this name is longer than the limit of {NAME_BYTES} bytes");
            return self.fail(Code::LimitExceeded, span, message, "shorten it");
        }
        let may_be_capitalised = ["state", "enum", "variant"].contains(&noun);
        let flaw = if is_reserved(text) {
            Some(format!("{} is one of RON's own words, so it cannot be a name", quoted(text)))
        } else if !is_identifier(text) {
            Some(format!(
                "{} cannot be a name: a name has only letters, digits and `_`, and no digit first",
                quoted(text)
            ))
        } else if is_capitalised(text) && !may_be_capitalised {
            Some(format!("the name of {} cannot start with a capital, as the language's own words do", a(noun)))
        } else {
            None
        };
        if let Some(message) = flaw {
            let mended = if may_be_capitalised { text.replace([' ', '-', '.'], "_") } else { snake_case(text) };
            self.report(if is_identifier(&mended) && !is_reserved(&mended) && !is_reserved(text) {
                Problem::new(Code::InvalidName, span, message, format!("call it {}", quoted(&mended))).with_fix(mended)
            } else {
                Problem::new(Code::InvalidName, span, message, "choose another name")
            });
        }
        let site = self.site(span);
        Some(Declaration { name: text.into(), doc: self.doc_before(start), site })
    }

    /// A declaration that is a name alone.
    pub fn declared_name(&self, value: &Value, noun: &str) -> Option<Declaration> {
        let text = self.text(value.span);
        let name = match &value.kind {
            ValueKind::Bool(_) => Some(NameRef { text, span: value.span }),
            ValueKind::Number(_) if is_reserved(text) => Some(NameRef { text, span: value.span }),
            _ => NameRef::of(value),
        };
        match name {
            Some(name) => self.declaration(name, value.span.start, noun),
            None => self.expected(value, &format!("the name of {}", a(noun)), "write one word, without brackets"),
        }
    }

    fn doc_before(&self, token: u32) -> String {
        let first = self.document.comments.partition_point(|comment| comment.next_token < token);
        let comments = self.document.comments[first..].iter().take_while(|comment| comment.next_token == token);
        let lines = comments.filter_map(|comment| self.text(comment.span).strip_prefix("///"));
        let lines =
            lines.filter(|line| !line.starts_with('/')).map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end());
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn entries<'v>(&self, map: Option<FieldValue<'v>>, noun: &str) -> Entries<'v> {
        let Some(map) = map else { return Entries::default() };
        let Some(written) = self.map(map) else { return Entries { items: Vec::new(), is_partial: true } };
        let items: Vec<_> =
            written.iter().filter_map(|(key, value)| Some((self.declared_name(key, noun)?, value))).collect();
        let has_error = |(_, value): &(Value, Value)| value.kind == ValueKind::Error;
        Entries { is_partial: items.len() < written.len() || written.iter().any(has_error), items }
    }

    /// Reports repeats among names that are in no scope, such as one function's parameters.
    pub fn check_distinct<'d>(&self, declarations: impl IntoIterator<Item = &'d Declaration>) -> Option<()> {
        let (mut seen, mut verdict) = (HashMap::<&str, Span>::new(), Some(()));
        for Declaration { name, site, .. } in declarations {
            if let Some(first) = seen.insert(name, site.span) {
                verdict = self.refuse(declared_twice(name, first, site.span));
            }
        }
        verdict
    }

    pub fn limit_parameters<T>(&self, declared: &[(Declaration, T)], nouns: &str) -> Option<()> {
        let Some((surplus, _)) = declared.get(PARAMETERS) else { return Some(()) };
        let message = format!("there are more {nouns} here than the limit of {PARAMETERS}");
        self.fail(Code::LimitExceeded, surplus.site.span, message, "keep such values in variables instead")
    }
}

/// Marks the later of two places.
pub fn declared_twice(name: &str, one: Span, other: Span) -> Problem {
    let message = format!("{} is declared twice", quoted(name));
    Problem::new(Code::Duplicate, one.max(other), message, "give one of them another name, or remove it")
        .with_note(one.min(other), "first declared here")
}
