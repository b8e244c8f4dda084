//! One view of all that a call can give a value for: a field of the language, a parameter or an event's data.

use std::sync::Arc;

use super::wording::{described, example};
use crate::check::{Meaning, Symbol};
use crate::model::{Event, NodeParameter, Parameter, Passing, Type};
use crate::vocabulary::{Field, Kind, Presence, Word};

/// Something that a call gives a value for.
#[derive(Clone, Copy)]
pub enum Slot<'s> {
    Field(&'static Field),
    Parameter(usize, &'s Arc<Parameter>),
    NodeParameter(usize, &'s Arc<NodeParameter>),
    /// A parameter in an `Answer` or a `Script`, where any may be left out.
    Pattern(usize, &'s Arc<Parameter>),
    Data(usize, &'s Arc<Event>),
}

impl<'s> Slot<'s> {
    pub fn of_word(word: &'static Word) -> Vec<Self> {
        word.fields.iter().map(Slot::Field).collect()
    }

    pub fn of_parameters(parameters: &'s [Arc<Parameter>]) -> Vec<Self> {
        parameters.iter().enumerate().map(|(position, parameter)| Slot::Parameter(position, parameter)).collect()
    }

    pub fn name(self) -> &'s str {
        match self {
            Slot::Field(field) => field.name,
            Slot::Parameter(_, parameter) | Slot::Pattern(_, parameter) => &parameter.declaration.name,
            Slot::NodeParameter(_, parameter) => &parameter.declaration.name,
            Slot::Data(position, event) => &event.fields[position].declaration.name,
        }
    }

    pub fn ty(self) -> Option<&'s Type> {
        match self {
            Slot::Field(_) | Slot::NodeParameter(..) => None,
            Slot::Parameter(_, parameter) | Slot::Pattern(_, parameter) => Some(&parameter.ty),
            Slot::Data(position, event) => Some(&event.fields[position].ty),
        }
    }

    pub fn is_required(self) -> bool {
        match self {
            Slot::Field(field) => field.presence == Presence::Required,
            Slot::Parameter(_, parameter) => !parameter.passing.is_optional(),
            Slot::NodeParameter(_, parameter) => !parameter.has_default,
            Slot::Pattern(..) | Slot::Data(..) => false,
        }
    }

    pub fn takes_number(self) -> bool {
        match self {
            Slot::Field(field) => {
                matches!(field.kind, Kind::Seconds | Kind::Count | Kind::Number | Kind::NumberOrVector | Kind::Value)
            }
            _ => matches!(self.ty(), Some(Type::Int | Type::Float | Type::Handle)),
        }
    }

    pub fn takes_node(self) -> bool {
        matches!(self, Slot::Field(Field { kind: Kind::Node, .. }) | Slot::NodeParameter(..))
    }

    pub(super) fn description(self) -> String {
        match self {
            Slot::Field(field) => format!("{}, like `{}`", field.kind.description(), field.kind.example()),
            Slot::NodeParameter(..) => format!("{}, like `{}`", Kind::Node.description(), Kind::Node.example()),
            Slot::Parameter(_, parameter) if matches!(parameter.passing, Passing::Out) => {
                format!("the name of a variable of the type `{}`", parameter.ty)
            }
            _ => self.ty().map(|ty| format!("{}, like `{}`", described(ty), example(ty))).unwrap_or_default(),
        }
    }

    pub(super) fn meaning(self) -> Meaning {
        match self {
            Slot::Field(field) => Meaning::Field(field),
            Slot::Parameter(position, parameter) | Slot::Pattern(position, parameter) => {
                Meaning::Declared(Symbol::Parameter(position, Arc::clone(parameter)))
            }
            Slot::NodeParameter(position, parameter) => {
                Meaning::Declared(Symbol::NodeParameter(position, Arc::clone(parameter)))
            }
            Slot::Data(position, event) => Meaning::Declared(Symbol::EventField(Arc::clone(event), position)),
        }
    }
}
