//! Reads what a designer types to set a variable, tune a parameter or send an event. It is written as in a scenario.

use aicc_compiler::base::{listed, printable, spell_call};
use aicc_compiler::syntax::{self, Field, Number, ValueKind};
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{EntryKind, Interface, Item, Raw};
use aicc_runtime::studio::protocol::{Change, Literal};
use aicc_runtime::{Behaviour, Time, Value};
use serde_json::json;

/// Something that takes a value.
struct Slot<'a> {
    name: &'a str,
    /// A value of its type.
    sample: Value<'a>,
    /// If it is an enum.
    variants: Vec<&'a str>,
}

impl<'a> Slot<'a> {
    /// `declared` is the schema's entry for it. A behaviour's own variable has none, and its enum is told by a variant.
    fn new(name: &'a str, sample: Value<'a>, declared: Option<Item<'a>>, schema: Interface<'a>) -> Slot<'a> {
        let enumeration = |item: &Item<'_>| match (declared.and_then(|it| it.ty()), sample) {
            (Some(ty), _) => ty == aicc_runtime::Type::Enum(item.name()),
            (None, Value::Variant(variant)) => item.member(variant).is_some(),
            (None, _) => false,
        };
        let variants = schema.of_kind(EntryKind::Enum).filter(enumeration).flat_map(|item| item.members());
        Slot { name, sample, variants: variants.map(|variant| variant.name()).collect() }
    }

    fn read(&self, written: &ValueKind) -> Result<Literal, String> {
        let literal = match (self.sample, written) {
            (Value::Bool(_), ValueKind::Bool(value)) => Some(Literal::Bool(*value)),
            (Value::Int(_), ValueKind::Number(Number::Whole(value))) => (*value).try_into().ok().map(Literal::Int),
            (Value::Float(_), _) => float(written).map(Literal::Float),
            (Value::Vec2(_), _) => vector(written, "vec2").map(Literal::Vec2),
            (Value::Vec3(_), _) => vector(written, "vec3").map(Literal::Vec3),
            (Value::Handle(_), ValueKind::Name(name)) if name == "none" => Some(Literal::Handle(None)),
            (Value::Handle(_), ValueKind::Number(Number::Whole(id))) => {
                u64::try_from(*id).ok().filter(|&id| id < u64::MAX).map(|id| Literal::Handle(Some(id)))
            }
            (_, ValueKind::Name(name)) if self.variants.contains(&name.as_str()) => {
                Some(Literal::Variant(name.clone()))
            }
            _ => None,
        };
        literal.ok_or_else(|| format!("`{}` takes {}", self.name, self.wanted()))
    }

    fn wanted(&self) -> String {
        match self.sample {
            Value::Bool(_) => "true or false".into(),
            Value::Int(_) => "a whole number of 32 bits, such as 3".into(),
            Value::Float(_) => "a number, such as 3 or 0.5".into(),
            Value::Vec2(_) => "a vector, such as vec2(1, 0)".into(),
            Value::Vec3(_) => "a vector, such as vec3(1, 0, 0)".into(),
            Value::Handle(_) => "the game's id for a thing, or none".into(),
            _ => listed(self.variants.iter().copied(), "or"),
        }
    }
}

fn float(written: &ValueKind) -> Option<f32> {
    match *written {
        ValueKind::Number(Number::Whole(whole)) => Some(whole as f32),
        ValueKind::Number(Number::Real { single, .. }) => Some(single),
        _ => None,
    }
}

fn vector<const N: usize>(written: &ValueKind, word: &str) -> Option<[f32; N]> {
    let ValueKind::Call(call) = written else { return None };
    call.name.as_ref().filter(|name| name.text.eq_ignore_ascii_case(word))?;
    let component = |field: &Field| float(&field.value.kind).filter(|_| field.name.is_none());
    call.fields.iter().map(component).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn parse(text: &str) -> ValueKind {
    let document = syntax::parse(text);
    if document.problems.is_empty() { document.root.kind } else { ValueKind::Error }
}

pub fn set(behaviour: &Behaviour<Schema>, variable: String, text: &str) -> Result<Change, String> {
    let (agent, schema) = (behaviour.spawn(0), behaviour.bindings().interface());
    let sample = agent.view(Time::ZERO).get(&variable);
    let sample = sample.ok_or_else(|| format!("the agent has no variable `{variable}` that can be set"))?;
    let value = Slot::new(&variable, sample, schema.find(EntryKind::Variable, &variable), schema).read(&parse(text))?;
    Ok(Change::Set { variable, value })
}

pub fn tune(behaviour: &Behaviour<Schema>, parameter: String, text: &str) -> Result<Change, String> {
    let agent = behaviour.spawn(0);
    let param = agent.view(Time::ZERO).params().find(|param| param.name == parameter);
    let param = param.ok_or_else(|| format!("the behaviour has no parameter `{parameter}` that can be tuned"))?;
    let slot = Slot { name: param.name, sample: param.default, variants: param.variants().collect() };
    let value = (!text.is_empty()).then(|| slot.read(&parse(text))).transpose()?;
    Ok(Change::Tune { parameter, value })
}

/// Fields that are left out are zero.
pub fn send(behaviour: &Behaviour<Schema>, text: &str) -> Result<Change, String> {
    let (event, written) = match parse(text) {
        ValueKind::Name(name) => (name, Vec::new()),
        ValueKind::Call(ref call) if let Some(name) = &call.name => (name.text.clone(), call.fields.clone()),
        _ => return Err("write an event and its fields, such as hit(damage: 3)".into()),
    };
    let schema = behaviour.bindings().interface();
    let declared = schema.find(EntryKind::Event, &event).ok_or_else(|| format!("the game has no event `{event}`"))?;
    let (slots, mut fields) = (Vec::from_iter(fields_of(declared, schema)), Vec::new());
    for (position, Field { name, value }) in written.iter().enumerate() {
        let slot = name.as_ref().map_or(slots.get(position), |name| slots.iter().find(|slot| slot.name == name.text));
        let slot = slot.ok_or_else(|| match slots.is_empty() {
            true => format!("`{event}` has no fields"),
            false => format!("`{event}` has only {}", listed(slots.iter().map(|slot| slot.name), "and")),
        })?;
        if fields.iter().any(|(name, _)| name == slot.name) {
            return Err(format!("`{}` is given twice", slot.name));
        }
        fields.push((slot.name.to_owned(), slot.read(&value.kind)?));
    }
    Ok(Change::Send { event, fields })
}

fn fields_of<'a>(event: Item<'a>, schema: Interface<'a>) -> impl Iterator<Item = Slot<'a>> {
    let slot = move |field: Item<'a>| {
        Some(Slot::new(field.name(), schema.decode(field.ty()?, Raw::ZERO)?, Some(field), schema))
    };
    event.members().filter_map(slot)
}

/// What can be changed in an agent of a behaviour, as `Controls` in page/client.js.
pub fn controls(behaviour: &Behaviour<Schema>) -> serde_json::Value {
    let (agent, schema) = (behaviour.spawn(0), behaviour.bindings().interface());
    let view = agent.view(Time::ZERO);
    let variables = view.variables().map(|(name, _)| name).filter(|name| view.get(name).is_some());
    let event = |event: Item<'_>| {
        let fields = fields_of(event, schema).map(|slot| format!("{}: {}", slot.name, slot.sample));
        (printable(event.name()), printable(&spell_call(event.name(), fields)))
    };
    json!({
        "variables": Vec::from_iter(variables.map(printable)),
        "parameters": Vec::from_iter(view.params().map(|it| (printable(it.name), printable(&it.default.to_string())))),
        "events": Vec::from_iter(schema.of_kind(EntryKind::Event).map(event)),
    })
}
