//! What a declared name stands for.

use std::sync::Arc;

use crate::base::spell_call;
use crate::base::text::source_text;
use crate::model::{
    Const, Declaration, Def, Enum, Event, Function, FunctionKind, Group, NodeParameter, Parameter, Passing, Place,
    Token, Type, Variable,
};

/// Something that a game or a designer declared.
#[derive(Clone, Debug)]
pub enum Symbol {
    /// A variable, or a tree's `Out` parameter.
    Variable(Place),
    /// One of the `consts`.
    Const(Arc<Const>),
    /// One of the `defs`.
    Def(Arc<Def>),
    /// A parameter, with its position.
    Parameter(usize, Arc<Parameter>),
    /// A parameter that takes a node, with its position among those.
    NodeParameter(usize, Arc<NodeParameter>),
    /// A condition, a query or an action.
    Function(Arc<Function>),
    /// An event.
    Event(Arc<Event>),
    /// A field of an event, by position.
    EventField(Arc<Event>, usize),
    /// A phase.
    Phase(Arc<Declaration>),
    /// An enum.
    Enum(Arc<Enum>),
    /// A variant of an enum, by position.
    Variant(Arc<Enum>, usize),
    /// A group.
    Group(Arc<Group>),
    /// A token of a group.
    Token(Arc<Token>),
    /// A state, with its whole path.
    State(Arc<Declaration>, Arc<str>),
    /// Its declaration has an error, so nothing but its name is known.
    Broken(Arc<Declaration>),
}

impl Symbol {
    /// Its name, its doc comment and its place.
    pub fn declaration(&self) -> &Declaration {
        match self {
            Symbol::Variable(place) => place.declaration(),
            Symbol::Parameter(_, parameter) => &parameter.declaration,
            Symbol::NodeParameter(_, parameter) => &parameter.declaration,
            Symbol::Const(constant) => &constant.declaration,
            Symbol::Def(def) => &def.declaration,
            Symbol::Function(function) => &function.declaration,
            Symbol::Event(event) => &event.declaration,
            Symbol::EventField(event, position) => &event.fields[*position].declaration,
            Symbol::Enum(enumeration) => &enumeration.declaration,
            Symbol::Group(group) => &group.declaration,
            Symbol::Token(token) => &token.declaration,
            Symbol::Variant(enumeration, position) => &enumeration.variants[*position],
            Symbol::Phase(declaration) | Symbol::State(declaration, _) | Symbol::Broken(declaration) => declaration,
        }
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        &self.declaration().name
    }

    /// What kind of thing it is, such as "instant action".
    pub fn noun(&self) -> &'static str {
        match self {
            Symbol::Variable(Place::Out(..)) | Symbol::Parameter(..) => "parameter",
            Symbol::NodeParameter(..) => "node parameter",
            Symbol::Variable(_) => "variable",
            Symbol::Const(_) => "constant",
            Symbol::Def(_) => "def",
            Symbol::Function(function) => match function.kind {
                FunctionKind::Condition => "condition",
                FunctionKind::Query { .. } => "query",
                FunctionKind::List { .. } => "list",
                FunctionKind::Action { .. } => "action",
                FunctionKind::Instant => "instant action",
            },
            Symbol::Event(_) => "event",
            Symbol::EventField(..) => "field",
            Symbol::Phase(_) => "phase",
            Symbol::Enum(_) => "enum",
            Symbol::Variant(..) => "variant",
            Symbol::State(..) => "state",
            Symbol::Group(_) => "group",
            Symbol::Token(_) => "token",
            Symbol::Broken(_) => "name",
        }
    }

    /// One line, such as `action chase(speed: Float = 3.0)`.
    pub fn signature(&self) -> String {
        let name = self.name();
        let spelled = match self {
            Symbol::Variable(
                Place::Blackboard(variable)
                | Place::Group(variable)
                | Place::Own(_, variable)
                | Place::Used { variable, .. },
            ) => match variable.is_timer {
                true => format!("{name}: Timer"),
                false => format!("{} = {}", spell_field(variable), variable.default),
            },
            Symbol::Variable(Place::Out(_, parameter)) | Symbol::Parameter(_, parameter) => spell_parameter(parameter),
            Symbol::Const(constant) => format!("{name}: {} = {}", constant.value.ty(), constant.value),
            Symbol::Def(def) => {
                format!("{name}: {} = {}", def.value.ty, source_text(&def.declaration.site.source, def.value.span))
            }
            Symbol::Function(function) => {
                let call = spell_call(name, function.parameters.iter().map(|parameter| spell_parameter(parameter)));
                match &function.kind {
                    FunctionKind::Query { returns } => format!("{call} -> {returns}"),
                    FunctionKind::List { item } => format!("{call} -> List({item})"),
                    FunctionKind::Action { memory } if !memory.is_empty() => {
                        format!("{call}, memory: {{ {} }}", Vec::from_iter(memory.iter().map(spell_field)).join(", "))
                    }
                    _ => call,
                }
            }
            Symbol::Event(event) => spell_call(name, event.fields.iter().map(spell_field)),
            Symbol::EventField(event, position) => spell_field(&event.fields[*position]),
            Symbol::Enum(enumeration) => {
                let variants: Vec<&str> = enumeration.variants.iter().map(|variant| &*variant.name).collect();
                format!("{name}: [{}]", variants.join(", "))
            }
            Symbol::Variant(enumeration, _) => format!("{}.{name}", enumeration.declaration.name),
            Symbol::State(_, path) => path.to_string(),
            Symbol::Token(token) => format!("{name}: {}, lease: {}", token.number, token.lease),
            Symbol::NodeParameter(..) | Symbol::Phase(_) | Symbol::Group(_) | Symbol::Broken(_) => name.into(),
        };
        format!("{} {spelled}", self.noun())
    }

    /// The type that it has in an expression, if it can stand in one.
    pub fn ty(&self) -> Option<Type> {
        match self {
            Symbol::Variable(place) => Some(place.ty().clone()),
            Symbol::Const(constant) => Some(constant.value.ty()),
            Symbol::Def(def) => Some(def.value.ty.clone()),
            Symbol::Parameter(_, parameter) => Some(parameter.ty.clone()),
            Symbol::Function(function) => function.answer_type(),
            Symbol::EventField(event, position) => Some(event.fields[*position].ty.clone()),
            Symbol::Variant(enumeration, _) => Some(Type::Enum(Arc::clone(enumeration))),
            _ => None,
        }
    }
}

pub(super) fn spell_field(field: &Variable) -> String {
    format!("{}: {}", field.declaration.name, field.ty)
}

pub(super) fn spell_parameter(Parameter { declaration, ty, passing }: &Parameter) -> String {
    match passing {
        Passing::Required => format!("{}: {ty}", declaration.name),
        Passing::Optional(default) => format!("{}: {ty} = {default}", declaration.name),
        Passing::DeltaTime => format!("{}: {ty} = dt", declaration.name),
        Passing::Out => format!("{}: Out({ty})", declaration.name),
    }
}
