//! Variables and parameters, in schemas and in behaviours: their types, and the expressions that are their defaults.

use std::sync::Arc;

use super::ExpressionChecker;
use crate::base::{Code, Problem, abridged};
use crate::check::Symbol;
use crate::check::names::{Space, Wanted};
use crate::check::read::{CallSite, Entries, example};
use crate::model::{Constant, Declaration, Parameter, Passing, Type, Variable};
use crate::syntax::{Number, Value, ValueKind};
use crate::vocabulary::{Builtin, Kind, TypeWord};

/// What a type is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeUse {
    /// On the blackboard or in an action's memory.
    Stored,
    /// In `vars`.
    Own,
    /// In a behaviour's `params`.
    OwnParameter,
    /// Of a condition or an action.
    Parameter,
    QueryParameter,
    Answer,
    EventData,
    /// Inside `Out(..)`.
    InsideOut,
    /// Inside `List(..)`.
    Item,
}

/// A type as it is written, such as `Float(3)`.
pub struct Typed {
    pub ty: Type,
    default: Option<Constant>,
    /// It is `Float(dt)`.
    defaults_to_dt: bool,
    word: Option<TypeWord>,
}

impl Typed {
    /// Whether it is written as `List(..)`, so that `ty` is that of an item.
    pub fn is_list(&self) -> bool {
        self.word == Some(TypeWord::List)
    }
}

impl ExpressionChecker<'_> {
    pub fn variable(&mut self, declaration: &Declaration, value: &Value, usage: TypeUse) -> Option<Variable> {
        let Typed { ty, default, word, .. } = self.written_type(value, usage)?;
        let is_timer = word == Some(TypeWord::Timer);
        let default = default.unwrap_or_else(|| if is_timer { Constant::Float(f32::INFINITY) } else { ty.zero() });
        Some(Variable { declaration: declaration.clone(), ty, default, is_timer })
    }

    pub fn parameter(&mut self, declaration: &Declaration, value: &Value, usage: TypeUse) -> Option<Arc<Parameter>> {
        let Typed { ty, default, defaults_to_dt, word } = self.written_type(value, usage)?;
        let passing = if word == Some(TypeWord::Out) {
            Passing::Out
        } else if defaults_to_dt {
            Passing::DeltaTime
        } else {
            default.map_or(Passing::Required, Passing::Optional)
        };
        Some(Arc::new(Parameter { declaration: declaration.clone(), ty, passing }))
    }

    pub fn written_type(&mut self, value: &Value, usage: TypeUse) -> Option<Typed> {
        let Some(call) = CallSite::named(value) else {
            return self.not_a_type(value, usage);
        };
        let (ty, word) = match self.names.find(call.name, Wanted::Type) {
            Some(Symbol::Enum(enumeration)) => (Type::Enum(enumeration), None),
            Some(_) => return None,
            None => {
                let word =
                    self.file.word(call.name).or_else(|| self.names.unknown(call.name, Wanted::Type).and(None))?;
                (self.built_in_type(word, &call, usage)?, Some(word))
            }
        };
        let defaults_to_dt = word == Some(TypeWord::Float)
            && matches!(usage, TypeUse::Parameter | TypeUse::QueryParameter)
            && matches!(call.given[..], [(None, term)] if term.name().and_then(|it| self.file.word(it)) == Some(Builtin::DeltaTime));
        let has_default = !defaults_to_dt
            && !call.given.is_empty()
            && !call.is_damaged
            && !matches!(word, Some(TypeWord::Out | TypeWord::List));
        // A bad default leaves the type as it is, so that its uses are still checked.
        let default = has_default.then(|| self.default(&call, &ty, word, usage).unwrap_or_else(|| ty.zero()));
        (!call.is_damaged).then_some(Typed { ty, default, defaults_to_dt, word })
    }

    fn built_in_type(&mut self, word: TypeWord, call: &CallSite<'_>, usage: TypeUse) -> Option<Type> {
        let (message, help) = match (word, usage) {
            (TypeWord::Bool, _) => return Some(Type::Bool),
            (TypeWord::Int, _) => return Some(Type::Int),
            (TypeWord::Float, _) | (TypeWord::Timer, TypeUse::Own) => return Some(Type::Float),
            (TypeWord::Vec2, _) => return Some(Type::Vec2),
            (TypeWord::Vec3, _) => return Some(Type::Vec3),
            (TypeWord::Handle, _) => return Some(Type::Handle),
            (TypeWord::Text, TypeUse::OwnParameter | TypeUse::Parameter | TypeUse::QueryParameter) => {
                return Some(Type::Text);
            }
            (TypeWord::Out, TypeUse::OwnParameter | TypeUse::Parameter) => match call.given[..] {
                _ if call.is_damaged => return None,
                [(None, inner)] => return self.written_type(inner.ron()?, TypeUse::InsideOut).map(|typed| typed.ty),
                _ => ("`Out` needs one type in brackets", "write it like `Out(Handle)`"),
            },
            (TypeWord::List, TypeUse::Answer) => match call.given[..] {
                _ if call.is_damaged => return None,
                [(None, inner)] => return self.written_type(inner.ron()?, TypeUse::Item).map(|typed| typed.ty),
                _ => ("`List` needs one type in brackets", "write it like `List(Handle)`"),
            },
            (TypeWord::List, TypeUse::Item) => {
                ("a list cannot hold lists", "give a second query a parameter for the outer item")
            }
            (TypeWord::List, _) => (
                "only a query can give a `List`, and no agent holds one",
                "let the game keep it, and declare a query like `covers: (returns: List(Handle))`",
            ),
            (TypeWord::Out, TypeUse::QueryParameter) => {
                ("a query cannot write to a variable", "return the value, or make this a condition, which can")
            }
            (TypeWord::Out, _) => ("only a parameter can be `Out`", "write the type without `Out`"),
            (TypeWord::Text, _) => (
                "only a parameter can be a `Text`, and it is never written",
                "declare an enum with the choices, and use that",
            ),
            (TypeWord::Node, TypeUse::InsideOut) => ("a node cannot be written to", "write `Node` without `Out`"),
            (TypeWord::Node, _) => (
                "only a parameter of a tree or a graph can be a `Node`",
                "write the type of a value, or move this to a behaviour's `params`",
            ),
            (TypeWord::Timer, _) => (
                "only the `vars` of a behaviour or a group can have a `Timer`",
                "write `Float`, or move this to `vars`",
            ),
        };
        self.file.fail(Code::OutOfPlace, call.name.span, message, help)
    }

    fn default(&mut self, call: &CallSite<'_>, ty: &Type, word: Option<TypeWord>, usage: TypeUse) -> Option<Constant> {
        let span = call.given.first()?.1.span().to(call.given.last()?.1.span());
        let reason = match usage {
            _ if word == Some(TypeWord::Timer) => Some("a `Timer` starts at infinity; use `Set` to start it elsewhere"),
            TypeUse::Answer | TypeUse::Item => Some("the game always gives the answer"),
            TypeUse::EventData => Some("an event's data is zero until the game sends it"),
            TypeUse::InsideOut => Some("an `Out` parameter is always given a variable"),
            _ => None,
        };
        if let Some(reason) = reason {
            let help = format!("write just `{}`: {reason}", call.name.text);
            // A timer or an event's data would begin as something other than what is written.
            let is_unread = word != Some(TypeWord::Timer) && !matches!(usage, TypeUse::EventData);
            let problem = Problem::new(Code::OutOfPlace, call.span, "this cannot have a default", help);
            return self.file.refuse(problem.with_fix_if(is_unread.then_some(call.name.text)));
        }
        let constructor = match (ty, &call.given[..]) {
            (_, &[(None, term)]) => return self.constant(term, ty, "the default"),
            (Type::Vec2, _) => Builtin::Vec2,
            (Type::Vec3, _) => Builtin::Vec3,
            _ => {
                let help = format!("write it like `{ty}({})`", example(ty));
                let problem = Problem::new(Code::WrongArgument, span, "a type takes one default, without a name", help);
                return self.file.refuse(self.file.decimal_comma(span).unwrap_or(problem));
            }
        };
        let vector = self.builtin(constructor, call)?;
        self.fold(vector)
    }

    /// A value in the place of a type was probably meant as the default.
    fn not_a_type<T>(&mut self, value: &Value, usage: TypeUse) -> Option<T> {
        let ty = match value.kind {
            _ if matches!(usage, TypeUse::Answer | TypeUse::EventData | TypeUse::InsideOut | TypeUse::Item) => None,
            ValueKind::Bool(_) => Some("Bool"),
            ValueKind::Number(Number::Whole(_)) => Some("Int"),
            ValueKind::Number(_) => Some("Float"),
            _ => None,
        };
        let Some(ty) = ty else { return self.file.expected_kind(value, Kind::Type) };
        let fix = format!("{ty}({})", self.file.text(value.span));
        let help = format!("write the type, with the default in brackets: `{}`", abridged(&fix));
        self.file
            .refuse(Problem::new(Code::WrongForm, value.span, "expected a type, but found a value", help).with_fix(fix))
    }

    /// Declares every key of a map, also those whose values have errors.
    pub fn declare_entries(
        &mut self,
        Entries { items, is_partial }: Entries<'_>,
        space: Space,
        mut define: impl FnMut(&mut Self, &Declaration, &Value) -> Option<Symbol>,
    ) {
        if is_partial {
            let spaces: &[Space] = match space {
                Space::Enum => &[Space::Enum, Space::Variant],
                Space::Group => &[Space::Group, Space::Value, Space::Token],
                _ => &[space],
            };
            self.names.scope.own_mut().mark_partial(spaces);
        }
        for (declaration, value) in items {
            let symbol = define(self, &declaration, value);
            self.names.declare(space, symbol.unwrap_or_else(|| Symbol::Broken(Arc::new(declaration))));
        }
    }
}
