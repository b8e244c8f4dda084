//! Something that the game did to an agent, kept by name until there is a behaviour to do it to.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::format::{Data, EntryKind, EventId, Field, Name, Raw, Strings, TypeKind, Writer};
use crate::host::WaitingEvent;
use crate::{Agent, Bindings, Dispatch, Handle, Loss, LossKind, Reloaded, Time, Value};

#[derive(Clone)]
pub(super) enum Change {
    Set(String, OwnedValue),
    Tune(String, OwnedValue),
    Untune(String),
    /// An event, with its fields.
    Send(String, Vec<(String, OwnedValue)>),
    Stop,
}

impl Change {
    /// Whether it leaves nothing of an earlier change.
    pub fn overwrites(&self, earlier: &Change) -> bool {
        use Change::{Set, Stop, Tune, Untune};
        match (self, earlier) {
            (Set(one, _), Set(other, _)) | (Tune(one, _) | Untune(one), Tune(other, _) | Untune(other)) => one == other,
            (Stop, Stop) => true,
            _ => false,
        }
    }

    pub fn map_handles(&mut self, map: &mut impl FnMut(Handle) -> Handle) {
        match self {
            Change::Set(_, value) | Change::Tune(_, value) => value.map_handle(map),
            Change::Send(_, fields) => fields.iter_mut().for_each(|(_, value)| value.map_handle(map)),
            Change::Untune(_) | Change::Stop => {}
        }
    }

    /// What the behaviour or its schema has no place for goes into the report.
    pub fn apply<S: Dispatch<H>, H: ?Sized>(
        &self,
        agent: &mut Agent<S>,
        host: &mut H,
        now: Time,
        report: &mut Reloaded,
    ) {
        let (is_kept, kind, name) = match self {
            Change::Set(name, value) => (agent.set(name, value.get(), now).is_ok(), LossKind::Variable, name),
            Change::Tune(name, value) => (agent.tune(name, value.get()).is_ok(), LossKind::Tuning, name),
            Change::Untune(name) => (agent.untune(name).is_ok(), LossKind::Tuning, name),
            Change::Send(name, fields) => (send(agent, name, fields, report).is_some(), LossKind::WaitingEvent, name),
            Change::Stop => return agent.stop(host, now),
        };
        if !is_kept {
            report.lose(Loss::new(kind, name));
        }
    }
}

/// Gives `None` if the schema lacks the event, or one of its fields has another type.
fn send<S: Bindings>(
    agent: &mut Agent<S>,
    name: &str,
    fields: &[(String, OwnedValue)],
    report: &mut Reloaded,
) -> Option<()> {
    let schema = agent.behaviour.layout().schema;
    let declared = schema.find(EntryKind::Event, name)?;
    let mut event = vec![0; agent.behaviour.event_size()];
    EventId(declared.link() as u16).write(&mut event);
    for (field, value) in fields {
        match declared.members().enumerate().find(|(_, member)| member.name() == field) {
            Some((index, member)) => {
                schema.encode(member.ty()?, value.get())?.write_at(&mut event, WaitingEvent::field_offset(index));
            }
            None => report.lose(Loss::new(LossKind::Variable, format!("{name}.{field}"))),
        }
    }
    agent.memory.extend(event);
    Some(())
}

/// A [`Value`] that borrows nothing.
#[derive(Clone)]
pub(super) enum OwnedValue {
    Plain(TypeKind, Raw),
    Variant(String),
}

impl OwnedValue {
    pub const NOTHING: OwnedValue = OwnedValue::Plain(TypeKind::Nothing, Raw::ZERO);

    /// Gives `None` for a text, which no variable can hold.
    pub fn new(value: Value<'_>) -> Option<OwnedValue> {
        Some(match value {
            Value::Bool(value) => OwnedValue::Plain(TypeKind::Bool, value.to_raw()),
            Value::Int(value) => OwnedValue::Plain(TypeKind::Int, value.to_raw()),
            Value::Float(value) => OwnedValue::Plain(TypeKind::Float, value.to_raw()),
            Value::Vec2(value) => OwnedValue::Plain(TypeKind::Vec2, value.to_raw()),
            Value::Vec3(value) => OwnedValue::Plain(TypeKind::Vec3, value.to_raw()),
            Value::Handle(value) => OwnedValue::Plain(TypeKind::Handle, value.to_raw()),
            Value::Variant(name) => OwnedValue::Variant(name.into()),
            Value::Text(_) => return None,
        })
    }

    pub fn get(&self) -> Value<'_> {
        match *self {
            OwnedValue::Plain(TypeKind::Bool, raw) => Value::Bool(Data::from_raw(raw)),
            OwnedValue::Plain(TypeKind::Int, raw) => Value::Int(Data::from_raw(raw)),
            OwnedValue::Plain(TypeKind::Float, raw) => Value::Float(Data::from_raw(raw)),
            OwnedValue::Plain(TypeKind::Vec2, raw) => Value::Vec2(Data::from_raw(raw)),
            OwnedValue::Plain(TypeKind::Vec3, raw) => Value::Vec3(Data::from_raw(raw)),
            OwnedValue::Plain(TypeKind::Handle, raw) => Value::Handle(Data::from_raw(raw)),
            // Only a forged save has any other type here, and no enum has this variant.
            OwnedValue::Plain(..) => Value::Variant(""),
            OwnedValue::Variant(ref name) => Value::Variant(name),
        }
    }

    pub fn read(ty: TypeKind, raw: Raw, strings: Strings<'_>) -> OwnedValue {
        match ty {
            TypeKind::Enum => OwnedValue::Variant(strings.get(Name(raw.0[0])).into()),
            _ => OwnedValue::Plain(ty, raw),
        }
    }

    pub fn write(&self, writer: &mut Writer) -> (TypeKind, Raw) {
        match self {
            OwnedValue::Plain(ty, raw) => (*ty, *raw),
            OwnedValue::Variant(name) => (TypeKind::Enum, Raw::word(writer.name(name).0)),
        }
    }

    fn map_handle(&mut self, map: &mut impl FnMut(Handle) -> Handle) {
        if let OwnedValue::Plain(TypeKind::Handle, raw) = self
            && Handle::from_raw(*raw) != Handle::NONE
        {
            *raw = map(Handle::from_raw(*raw)).to_raw();
        }
    }
}
