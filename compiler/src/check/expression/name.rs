//! Names in expressions, and the dots after them.

use std::sync::Arc;

use aicc_runtime::format::Unary;

use super::ExpressionChecker;
use crate::base::{Code, Problem, Span, abridged, listed, quoted};
use crate::check::names::{Space, Wanted};
use crate::check::read::{CallSite, NameRef, Term, described, is_capitalised};
use crate::check::{Meaning, Symbol};
use crate::model::{Constant, Enum, Event, Expression, ExpressionKind, Operation, Parameter, Passing, Type};
use crate::syntax::{Name, expression as written};
use crate::vocabulary::{Builtin, Words};

const AXES: [(&str, Unary); 3] = [("x", Unary::X), ("y", Unary::Y), ("z", Unary::Z)];

/// What other languages write before the name of a variable.
const QUALIFIERS: [&str; 9] = ["self", "this", "agent", "blackboard", "bb", "vars", "consts", "params", "defs"];

fn axes(ty: &Type) -> &'static [(&'static str, Unary)] {
    match ty {
        Type::Vec2 => &AXES[..2],
        Type::Vec3 => &AXES,
        _ => &[],
    }
}

impl ExpressionChecker<'_> {
    pub fn named_value(&mut self, name: NameRef<'_>, hint: Option<&Type>) -> Option<Expression> {
        if let Some(Symbol::Variant(..)) = self.names.peek(name.text, Wanted::Value) {
            return self.variant(name, hint);
        }
        if let Some(value) = self.used_value(name) {
            return value;
        }
        let bare = CallSite::bare(name, name.span);
        let Some(symbol) = self.names.find(name, Wanted::Value) else {
            return match (self.file.word(name), hint) {
                (Some(builtin), _) => self.builtin(builtin, &bare),
                (None, Some(Type::Enum(enumeration))) if is_capitalised(name.text) => {
                    self.variant_of(enumeration, name)
                }
                (None, _) => self.names.unknown(name, Wanted::Value).and(None),
            };
        };
        let ty = symbol.ty()?;
        let kind = match symbol {
            Symbol::Variable(place) => ExpressionKind::Variable(place),
            Symbol::Const(constant) => ExpressionKind::Const(constant),
            Symbol::Parameter(position, parameter) => match &*parameter {
                // A scenario runs a behaviour with its defaults, and cannot tune a text.
                Parameter { passing: Passing::Optional(default), ty: Type::Text, .. }
                    if self.names.scope.is_scenario =>
                {
                    ExpressionKind::Literal(default.clone())
                }
                _ => ExpressionKind::Parameter(position, parameter),
            },
            Symbol::Def(def) => return self.read_def(def, name.span),
            Symbol::Function(function) => return self.ask(function, &bare),
            _ => return None,
        };
        Some(Expression { span: name.span, ty, kind })
    }

    fn variant(&mut self, name: NameRef<'_>, hint: Option<&Type>) -> Option<Expression> {
        let owners: Vec<Type> = self.names.scope.named(Space::Variant, name.text).filter_map(Symbol::ty).collect();
        match (hint.filter(|hint| owners.contains(hint)), &owners[..]) {
            (Some(Type::Enum(owner)), _) | (None, [Type::Enum(owner)]) => self.variant_of(owner, name),
            _ if self.names.scope.is_partial(Space::Enum) => None,
            _ => {
                let choices: Vec<String> = owners.iter().map(|owner| format!("{owner}.{}", name.text)).collect();
                let message = format!("more than one enum has a variant {}", quoted(name.text));
                let help = format!("write {}, inside quotes", listed(choices.iter().map(String::as_str), "or"));
                self.file.fail(Code::AmbiguousVariant, name.span, message, help)
            }
        }
    }

    fn variant_of(&mut self, enumeration: &Arc<Enum>, name: NameRef<'_>) -> Option<Expression> {
        let position = self.names.scope.named(Space::Variant, name.text).find_map(|symbol| match symbol {
            Symbol::Variant(owner, position) if owner.declaration.name == enumeration.declaration.name => {
                Some(*position)
            }
            _ => None,
        });
        match position {
            Some(position) => {
                self.file.refer(name.span, || Meaning::Declared(Symbol::Variant(Arc::clone(enumeration), position)));
                Some(Expression::literal(Constant::Variant(Arc::clone(enumeration), position), name.span))
            }
            None if self.names.scope.is_partial(Space::Variant) => None,
            None => {
                let message = format!("`{}` has no variant {}", enumeration.declaration.name, quoted(name.text));
                let variants = enumeration.variants.iter().map(|variant| &*variant.name);
                self.file.unknown_choice(variants, name, Code::UnknownName, message).and(None)
            }
        }
    }

    /// `value.x`, `Stance.Crouch` or `hit.amount`.
    pub fn members(&mut self, base: Option<&written::Expression>, names: &[Name], span: Span) -> Option<Expression> {
        let Some(base) = base else {
            let help = format!("put a value before it, or for a state write `in({})`", self.file.text(span));
            return self.file.fail(Code::ExpressionSyntax, span, "there is no value before this dot", help);
        };
        let (value, axes) = match Term::Inner(base).name() {
            Some(owner) => self.used_member(owner, names).unwrap_or_else(|| self.owner(owner, names))?,
            None => (self.term(Term::Inner(base), None)?, names),
        };
        axes.iter().try_fold(value, |vector, axis| self.component(vector, axis.into())).map(|value| value.at(span))
    }

    /// The value that a name and perhaps its first member make, and the members that are left.
    fn owner<'n>(&mut self, owner: NameRef<'_>, names: &'n [Name]) -> Option<(Expression, &'n [Name])> {
        let (member, rest) = names.split_first()?;
        if let Some(whole) = self.group_variable_name(owner, member) {
            let name = NameRef { text: &whole, span: owner.span.to(member.span) };
            return Some((self.named_value(name, None)?, rest));
        }
        let value = self.names.peek(owner.text, Wanted::Value).cloned();
        let (is_value, span) = (value.is_some(), owner.span.to(member.span));
        let namespace = [Space::Event, Space::Enum].iter().find_map(|&space| self.names.scope.get(space, owner.text));
        let is_meant = |symbol: &&Symbol| match symbol {
            Symbol::Event(event) => !is_value || event.fields.iter().any(|it| it.declaration.name == member.text),
            Symbol::Enum(_) => !is_value || self.names.scope.get(Space::Variant, &member.text).is_some(),
            _ => true,
        };
        let Some(namespace) = namespace.filter(is_meant).cloned() else {
            if let Some(value) = self.used_value(owner) {
                return Some((value?, names));
            }
            if !is_value && self.file.word::<Builtin>(owner).is_none() {
                return self.unknown_owner(owner, member);
            }
            return Some((self.named_value(owner, None)?, names));
        };
        let has_axis = |value: &Symbol| value.ty().is_some_and(|ty| axes(&ty).iter().any(|it| it.0 == member.text));
        if let Some(vector) = value.filter(has_axis) {
            let (written, vector, other) = (quoted(self.file.text(span)), vector.noun(), namespace.noun());
            let message = format!("{written} could belong to the {vector} or to the {other} of that name");
            return self.file.fail(Code::Duplicate, span, message, "give one of the two another name");
        }
        self.file.refer(owner.span, || Meaning::Declared(namespace.clone()));
        let value = match &namespace {
            Symbol::Event(event) => self.event_field(event, member.into()),
            Symbol::Enum(enumeration) => self.variant_of(enumeration, member.into()),
            _ => None,
        };
        Some((value?.at(span), rest))
    }

    /// The two as one name, if the first is a group. Another thing of the group's name gets what the group lacks.
    pub(super) fn group_variable_name(&self, owner: NameRef<'_>, member: &Name) -> Option<String> {
        let (scope, whole) = (&self.names.scope, format!("{}.{}", owner.text, member.text));
        let has_namesake = [Space::Value, Space::Function, Space::Event, Space::Enum]
            .into_iter()
            .any(|space| scope.get(space, owner.text).is_some());
        let is_in_group = scope.get(Space::Group, owner.text).is_some() && !has_namesake;
        (is_in_group || scope.get(Space::Value, &whole).is_some()).then_some(whole)
    }

    fn unknown_owner<T>(&mut self, owner: NameRef<'_>, member: &Name) -> Option<T> {
        let is_qualifier = QUALIFIERS.contains(&owner.text) && self.names.peek(&member.text, Wanted::Value).is_some();
        if !is_qualifier || self.names.scope.is_partial(Space::Value) {
            return self.names.unknown(owner, Wanted::Owner).and(None);
        }
        let message = format!("nothing here is called `{}`", owner.text);
        let help = format!("a name needs nothing before it: write just {}", quoted(&member.text));
        self.file
            .refuse(Problem::new(Code::UnknownName, owner.span.to(member.span), message, help).with_fix(&member.text))
    }

    fn event_field(&mut self, event: &Arc<Event>, name: NameRef<'_>) -> Option<Expression> {
        let names = event.fields.iter().map(|field| &*field.declaration.name);
        let Some(position) = names.clone().position(|field| field == name.text) else {
            let message = format!("the event `{}` has no field {}", event.declaration.name, quoted(name.text));
            if event.fields.is_empty() {
                let help = format!("it has no data; declare it as `{}({}: Float)`", event.declaration.name, name.text);
                return self.file.fail(Code::UnknownField, name.span, message, help);
            }
            return self.file.unknown_choice(names, name, Code::UnknownField, message).and(None);
        };
        self.file.refer(name.span, || Meaning::Declared(Symbol::EventField(Arc::clone(event), position)));
        let ty = event.fields[position].ty.clone();
        Some(Expression { span: name.span, ty, kind: ExpressionKind::EventField(Arc::clone(event), position) })
    }

    fn component(&mut self, vector: Expression, name: NameRef<'_>) -> Option<Expression> {
        let axes = axes(&vector.ty);
        if axes.is_empty() {
            let message = format!("this is {}, so it has no part {}", described(&vector.ty), quoted(name.text));
            let help = "only vectors, events and enums have parts; ask the game for anything else with a query";
            return self.file.fail(Code::WrongType, vector.span.to(name.span), message, help);
        }
        let Some(&(_, operator)) = axes.iter().find(|(axis, _)| *axis == name.text) else {
            let message = format!("a `{}` has no part {}", vector.ty, quoted(name.text));
            if matches!(Builtin::find(name.text), Some((Builtin::Length, _))) {
                let help = format!("write `length({})`", abridged(self.file.text(vector.span)));
                return self.file.fail(Code::UnknownField, name.span, message, help);
            }
            return self
                .file
                .unknown_choice(axes.iter().map(|(axis, _)| *axis), name, Code::UnknownField, message)
                .and(None);
        };
        let span = vector.span.to(name.span);
        Some(vector.then(Operation::Unary(operator), Type::Float).at(span))
    }
}
