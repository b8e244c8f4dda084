//! Something that the game did to an agent, kept by name until there is a behaviour to do it to.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::format::{Data, EntryKind, EventId, Field, Name, Raw, Strings, TypeKind, Writer};
use crate::host::WaitingEvent;
use crate::memory::Layout;
use crate::migrate::renames::Renames;
use crate::{Agent, Bindings, Dispatch, Handle, Loss, LossKind, Reloaded, Time, Type, Value};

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

    /// What the behaviour or its schema has no place for, even after `renamed`, goes into the report.
    pub fn apply<S: Dispatch<H>, H: ?Sized>(
        &self,
        agent: &mut Agent<S>,
        host: &mut H,
        now: Time,
        report: &mut Reloaded,
    ) {
        // A draft cannot tell which entries its names have been through, so a name that still fits stays.
        if let Err(loss) = self.try_apply(agent, host, now, report)
            && self.renamed(agent.behaviour.layout()).try_apply(agent, host, now, report).is_err()
        {
            report.lose(loss);
        }
    }

    fn try_apply<S: Dispatch<H>, H: ?Sized>(
        &self,
        agent: &mut Agent<S>,
        host: &mut H,
        now: Time,
        report: &mut Reloaded,
    ) -> Result<(), Loss> {
        let (is_kept, kind, name) = match self {
            Change::Set(name, value) => (agent.set(name, value.get(), now).is_ok(), LossKind::Variable, name),
            Change::Tune(name, value) => (agent.tune(name, value.get()).is_ok(), LossKind::Tuning, name),
            Change::Untune(name) => (agent.untune(name).is_ok(), LossKind::Tuning, name),
            Change::Send(name, fields) => (send(agent, name, fields, report).is_some(), LossKind::WaitingEvent, name),
            Change::Stop => {
                agent.stop(host, now);
                return Ok(());
            }
        };
        if is_kept { Ok(()) } else { Err(Loss::new(kind, name)) }
    }

    /// With the new names of the variable and the variants that the behaviour no longer has.
    fn renamed(&self, layout: Layout<'_>) -> Change {
        let renames = Renames::all_of(layout);
        let find = |name: &str| layout.variables().filter(|variable| variable.name == name).last();
        let new_name = |name: &str| String::from(if find(name).is_some() { name } else { renames.variable(name) });
        let new_value = |value: &OwnedValue, ty: Option<Type<'_>>| match (value, ty) {
            (OwnedValue::Variant(old), Some(ty @ Type::Enum(of)))
                if layout.schema.encode(ty, value.get()).is_none() =>
            {
                OwnedValue::Variant(renames.variant(of, old).unwrap_or(old).into())
            }
            _ => value.clone(),
        };
        let value_of = |name: &str, value| new_value(value, find(&new_name(name)).and_then(|variable| variable.ty));
        match self {
            Change::Set(name, value) => Change::Set(new_name(name), value_of(name, value)),
            Change::Tune(name, value) => Change::Tune(new_name(name), value_of(name, value)),
            Change::Untune(name) => Change::Untune(new_name(name)),
            Change::Send(name, fields) => {
                let ty = |field: &str| layout.schema.find(EntryKind::Event, name)?.member(field)?.ty();
                let fields = fields.iter().map(|(field, value)| (field.clone(), new_value(value, ty(field))));
                Change::Send(name.clone(), fields.collect())
            }
            Change::Stop => Change::Stop,
        }
    }
}

/// Gives `None`, and does nothing, if the schema lacks the event or one of its fields has another type.
fn send<S: Bindings>(
    agent: &mut Agent<S>,
    name: &str,
    fields: &[(String, OwnedValue)],
    report: &mut Reloaded,
) -> Option<()> {
    let schema = agent.behaviour.layout().schema;
    let declared = schema.find(EntryKind::Event, name)?;
    let (mut event, mut lost) = (vec![0; agent.behaviour.event_size()], Vec::new());
    EventId(declared.link() as u16).write(&mut event);
    for (field, value) in fields {
        match declared.members().enumerate().find(|(_, member)| member.name() == field) {
            Some((index, member)) => {
                schema.encode(member.ty()?, value.get())?.write_at(&mut event, WaitingEvent::field_offset(index));
            }
            None => lost.push(Loss::new(LossKind::Variable, format!("{name}.{field}"))),
        }
    }
    lost.into_iter().for_each(|loss| report.lose(loss));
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
