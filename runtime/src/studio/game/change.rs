//! Sets a variable, tunes a parameter or sends an event for the page.

use alloc::vec::Vec;

use crate::dynamic::{self, Schema};
use crate::studio::protocol::{Change, Literal};
use crate::{Agent, Behaviour, Bindings, Crowd, Handle, Member, Time, Value, ValueError};

/// A [`Change`], in the runtime's own types.
pub(super) enum Edit<'a> {
    Set(&'a str, Value<'a>),
    Tune(&'a str, Value<'a>),
    Untune(&'a str),
    Send(dynamic::Event),
}

pub(super) fn edit_for<'a, S: Bindings>(change: &'a Change, behaviour: &Behaviour<S>) -> Result<Edit<'a>, ValueError> {
    Ok(match change {
        Change::Set { variable, value } => Edit::Set(variable, value.into()),
        Change::Tune { parameter, value: Some(value) } => Edit::Tune(parameter, value.into()),
        Change::Tune { parameter, value: None } => Edit::Untune(parameter),
        Change::Send { event, fields } => {
            let schema = Schema::new(behaviour.bindings().schema().into()).or(Err(ValueError::UnknownName))?;
            let fields = Vec::from_iter(fields.iter().map(|(name, value)| (name.as_str(), value.into())));
            Edit::Send(schema.event(event, &fields)?)
        }
    })
}

impl Edit<'_> {
    pub fn apply<S: Bindings>(self, agent: &mut Agent<S>, now: Time) -> Result<(), ValueError> {
        match self {
            Edit::Set(name, value) => agent.set(name, value, now)?,
            Edit::Tune(name, value) => agent.tune(name, value)?,
            Edit::Untune(name) => agent.untune(name)?,
            Edit::Send(event) => agent.send_any(&event),
        }
        Ok(())
    }

    pub fn apply_to_member<S: Bindings>(
        self,
        crowd: &mut Crowd<S>,
        member: Member,
        now: Time,
    ) -> Result<(), ValueError> {
        match self {
            Edit::Set(name, value) => crowd.set_by_name(member, name, value, now),
            Edit::Tune(name, value) => crowd.tune(member, name, value),
            Edit::Untune(name) => crowd.untune(member, name),
            Edit::Send(event) => crowd.send_any(member, &event).then_some(()).ok_or(ValueError::Removed),
        }
    }
}

impl<'a> From<&'a Literal> for Value<'a> {
    fn from(literal: &'a Literal) -> Value<'a> {
        match *literal {
            Literal::Bool(value) => Value::Bool(value),
            Literal::Int(value) => Value::Int(value),
            Literal::Float(value) => Value::Float(value),
            Literal::Vec2(value) => Value::Vec2(value.into()),
            Literal::Vec3(value) => Value::Vec3(value.into()),
            Literal::Handle(id) => Value::Handle(id.map_or(Handle::NONE, Handle::new)),
            Literal::Variant(ref name) => Value::Variant(name),
        }
    }
}
