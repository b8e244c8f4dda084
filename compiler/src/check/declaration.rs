//! Declared names and their types, in schemas and in behaviours.

use std::collections::HashMap;
use std::sync::Arc;

use super::fields::Application;
use super::form::{Filled, Spelled};
use super::scope::declared_twice;
use super::unknown::Wanted;
use super::wording::example;
use super::{Checker, Meaning, Symbol};
use crate::base::limits::{NAME_BYTES, PARAMETERS};
use crate::base::{Code, Problem, Span, a, abridged, quoted, snake_case};
use crate::model::{Constant, Declaration, Parameter, Passing, Site, Type, Variable};
use crate::syntax::{Number, Value, ValueKind, is_identifier, is_reserved};
use crate::vocabulary::{Builtin, Kind, TypeWord};

/// What a type is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    /// On the blackboard or in an action's memory.
    Stored,
    /// In `vars`.
    Own,
    Parameter,
    QueryParameter,
    Answer,
    EventData,
    /// Inside `Out(..)`.
    Lent,
}

/// A type as it is written, such as `Float(3)`.
pub struct Typed {
    pub ty: Type,
    default: Option<Constant>,
    word: Option<TypeWord>,
}

/// The entries of a map whose keys are declared names.
#[derive(Default)]
pub struct Entries<'a> {
    pub items: Vec<(Declaration, &'a Value)>,
    /// An error may have cost it some.
    pub is_partial: bool,
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
}

impl<'a> Checker<'a> {
    /// A name that is declared here as a `noun`. One that is merely ill-chosen is reported and still declared.
    pub(super) fn declaration(&mut self, name: Spelled<'_>, start: u32, noun: &str) -> Option<Declaration> {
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
        let site = Site { source: Arc::clone(self.source), span };
        Some(Declaration { name: text.into(), doc: self.doc_before(start), site })
    }

    /// A declaration that is a name alone.
    pub(super) fn declared_name(&mut self, value: &Value, noun: &str) -> Option<Declaration> {
        let name = match &value.kind {
            ValueKind::Bool(_) => Some(Spelled { text: self.text(value.span), span: value.span }),
            ValueKind::Number(_) if is_reserved(self.text(value.span)) => {
                Some(Spelled { text: self.text(value.span), span: value.span })
            }
            _ => Spelled::of(value),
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

    pub(super) fn entries(&mut self, map: Option<Filled<'a>>, noun: &str) -> Entries<'a> {
        let Some(map) = map else { return Entries::default() };
        let Some(written) = self.map(map) else { return Entries { items: Vec::new(), is_partial: true } };
        let items: Vec<_> =
            written.iter().filter_map(|(key, value)| Some((self.declared_name(key, noun)?, value))).collect();
        let is_garbled = |(_, value): &(Value, Value)| value.kind == ValueKind::Error;
        Entries { is_partial: items.len() < written.len() || written.iter().any(is_garbled), items }
    }

    /// Reports repeats among names that are in no scope, such as one function's parameters.
    pub(super) fn all_differ<'d>(&mut self, declarations: impl IntoIterator<Item = &'d Declaration>) -> Option<()> {
        let (mut seen, mut verdict) = (HashMap::<&str, Span>::new(), Some(()));
        for Declaration { name, site, .. } in declarations {
            if let Some(first) = seen.insert(name, site.span) {
                verdict = self.refuse(declared_twice(name, first, site.span));
            }
        }
        verdict
    }

    pub(super) fn few_enough<T>(&mut self, declared: &[(Declaration, T)], nouns: &str) -> Option<()> {
        let Some((surplus, _)) = declared.get(PARAMETERS) else { return Some(()) };
        let message = format!("there are more {nouns} here than the limit of {PARAMETERS}");
        self.fail(Code::LimitExceeded, surplus.site.span, message, "keep such values in variables instead")
    }

    pub(super) fn variable(&mut self, declaration: &Declaration, value: &'a Value, holder: Holder) -> Option<Variable> {
        let Typed { ty, default, word } = self.written_type(value, holder)?;
        let is_timer = word == Some(TypeWord::Timer);
        let default = default.unwrap_or_else(|| if is_timer { Constant::Float(f32::INFINITY) } else { ty.zero() });
        Some(Variable { declaration: declaration.clone(), ty, default, is_timer })
    }

    pub(super) fn parameter(
        &mut self,
        declaration: &Declaration,
        value: &'a Value,
        holder: Holder,
    ) -> Option<Arc<Parameter>> {
        let Typed { ty, default, word } = self.written_type(value, holder)?;
        let passing = if word == Some(TypeWord::Out) {
            Passing::Out
        } else {
            default.map_or(Passing::Required, Passing::Optional)
        };
        Some(Arc::new(Parameter { declaration: declaration.clone(), ty, passing }))
    }

    pub(super) fn written_type(&mut self, value: &'a Value, holder: Holder) -> Option<Typed> {
        let Some(call) = Application::named(value) else {
            return self.not_a_type(value, holder);
        };
        let (ty, word) = match self.find(call.name, Wanted::Type) {
            Some(Symbol::Enum(enumeration)) => (Type::Enum(enumeration), None),
            Some(_) => return None,
            None => {
                let word = self.word(call.name).or_else(|| self.unknown(call.name, Wanted::Type).and(None))?;
                (self.built_in_type(word, &call, holder)?, Some(word))
            }
        };
        let has_default = !call.given.is_empty() && !call.is_damaged && word != Some(TypeWord::Out);
        // A bad default leaves the type as it is, so that its uses are still checked.
        let default = has_default.then(|| self.default(&call, &ty, word, holder).unwrap_or_else(|| ty.zero()));
        (!call.is_damaged).then_some(Typed { ty, default, word })
    }

    fn built_in_type(&mut self, word: TypeWord, call: &Application<'a>, holder: Holder) -> Option<Type> {
        let (message, help) = match (word, holder) {
            (TypeWord::Bool, _) => return Some(Type::Bool),
            (TypeWord::Int, _) => return Some(Type::Int),
            (TypeWord::Float, _) | (TypeWord::Timer, Holder::Own) => return Some(Type::Float),
            (TypeWord::Vec2, _) => return Some(Type::Vec2),
            (TypeWord::Vec3, _) => return Some(Type::Vec3),
            (TypeWord::Handle, _) => return Some(Type::Handle),
            (TypeWord::Text, Holder::Parameter | Holder::QueryParameter) => return Some(Type::Text),
            (TypeWord::Out, Holder::Parameter) => match call.given[..] {
                _ if call.is_damaged => return None,
                [(None, inner)] => return self.written_type(inner.ron()?, Holder::Lent).map(|typed| typed.ty),
                _ => ("`Out` needs one type in brackets", "write it like `Out(Handle)`"),
            },
            (TypeWord::Out, Holder::QueryParameter) => {
                ("a query cannot write to a variable", "return the value, or make this a condition, which can")
            }
            (TypeWord::Out, _) => ("only a parameter can be `Out`", "write the type without `Out`"),
            (TypeWord::Text, _) => (
                "only a parameter can be a `Text`, and it is never written",
                "declare an enum with the choices, and use that",
            ),
            (TypeWord::Timer, _) => {
                ("only a behaviour's `vars` can have a `Timer`", "write `Float`, or move this to `vars`")
            }
        };
        self.fail(Code::OutOfPlace, call.name.span, message, help)
    }

    fn default(
        &mut self,
        call: &Application<'a>,
        ty: &Type,
        word: Option<TypeWord>,
        holder: Holder,
    ) -> Option<Constant> {
        let span = call.given.first()?.1.span().to(call.given.last()?.1.span());
        let reason = match holder {
            _ if word == Some(TypeWord::Timer) => Some("a `Timer` starts at infinity; use `Set` to start it elsewhere"),
            Holder::Answer => Some("the game always gives the answer"),
            Holder::EventData => Some("an event's data is zero until the game sends it"),
            Holder::Lent => Some("an `Out` parameter is always given a variable"),
            _ => None,
        };
        if let Some(reason) = reason {
            let help = format!("write just `{}`: {reason}", call.name.text);
            return self.refuse(
                Problem::new(Code::OutOfPlace, call.span, "this cannot have a default", help).with_fix(call.name.text),
            );
        }
        let constructor = match (ty, &call.given[..]) {
            (_, &[(None, term)]) => return self.constant(term, ty, "the default"),
            (Type::Vec2, _) => Builtin::Vec2,
            (Type::Vec3, _) => Builtin::Vec3,
            _ => {
                let help = format!("write it like `{ty}({})`", example(ty));
                let problem = Problem::new(Code::WrongArgument, span, "a type takes one default, without a name", help);
                return self.refuse(self.decimal_comma(span).unwrap_or(problem));
            }
        };
        let vector = self.builtin(constructor, call)?;
        self.fold(vector)
    }

    /// A value in the place of a type was probably meant as the default.
    fn not_a_type<T>(&mut self, value: &Value, holder: Holder) -> Option<T> {
        let ty = match value.kind {
            _ if !matches!(holder, Holder::Stored | Holder::Own | Holder::Parameter | Holder::QueryParameter) => None,
            ValueKind::Bool(_) => Some("Bool"),
            ValueKind::Number(Number::Whole(_)) => Some("Int"),
            ValueKind::Number(_) => Some("Float"),
            _ => None,
        };
        let Some(ty) = ty else { return self.expected_kind(value, Kind::Type) };
        let fix = format!("{ty}({})", self.text(value.span));
        let help = format!("write the type, with the default in brackets: `{}`", abridged(&fix));
        self.refuse(Problem::new(Code::WrongForm, value.span, "expected a type, but found a value", help).with_fix(fix))
    }

    /// Notes a declaration that no scope holds.
    pub(super) fn note_member(&mut self, symbol: impl FnOnce() -> Symbol) {
        if self.index.is_some() {
            let symbol = symbol();
            self.refer(symbol.declaration().site.span, || Meaning::Declared(symbol.clone()));
        }
    }
}
