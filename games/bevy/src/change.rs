//! A change that goes by name, and so must wait until the behaviour has loaded.

use aicc_runtime::{Agent, Bindings, Time, Value, ValueError};

/// A [`Value`] that borrows nothing.
pub(crate) enum OwnedValue {
    Plain(Value<'static>),
    Variant(String),
}

/// What to do to the variable or the parameter of some name.
pub(crate) enum Change {
    Set(OwnedValue),
    Tune(OwnedValue),
    Untune,
}

impl OwnedValue {
    pub fn new(value: Value<'_>) -> Result<OwnedValue, ValueError> {
        Ok(OwnedValue::Plain(match value {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value.into(),
            Value::Float(value) => value.into(),
            Value::Vec2(value) => value.into(),
            Value::Vec3(value) => value.into(),
            Value::Handle(value) => value.into(),
            Value::Variant(name) => return Ok(OwnedValue::Variant(name.into())),
            _ => return Err(ValueError::WrongType),
        }))
    }

    fn get(&self) -> Value<'_> {
        match self {
            OwnedValue::Plain(value) => *value,
            OwnedValue::Variant(name) => Value::Variant(name),
        }
    }
}

impl Change {
    pub fn apply<S: Bindings>(&self, name: &str, agent: &mut Agent<S>, now: Time) -> Result<(), ValueError> {
        match self {
            Change::Set(value) => agent.set(name, value.get(), now),
            Change::Tune(value) => agent.tune(name, value.get()),
            Change::Untune => agent.untune(name),
        }
    }
}
