//! The enums, functions and events of a schema.

use std::sync::Arc;

use crate::base::Code;
use crate::check::Symbol;
use crate::check::expression::{ExpressionChecker, TypeUse};
use crate::check::names::Space;
use crate::check::read::{CallSite, Entries, Fields, each};
use crate::model::{Declaration, Enum, Event, Function, FunctionKind, Variable};
use crate::syntax::Value;
use crate::vocabulary::{Kind, Record};

pub fn enumeration(values: &mut ExpressionChecker, declaration: &Declaration, list: &Value) -> Option<Symbol> {
    let items = values.file.nonempty_list(list, Kind::Names, "variant");
    let variants = items.and_then(|items| each(items, |item| values.file.declared_name(item, "variant")));
    let Some(variants) = variants.filter(|variants| values.file.check_distinct(variants).is_some()) else {
        values.names.scope.own_mut().mark_partial(&[Space::Variant]);
        return None;
    };
    let enumeration = Arc::new(Enum { declaration: declaration.clone(), variants });
    for position in 0..enumeration.variants.len() {
        values.names.declare(Space::Variant, Symbol::Variant(Arc::clone(&enumeration), position));
    }
    Some(Symbol::Enum(enumeration))
}

pub fn function(
    values: &mut ExpressionChecker,
    declaration: &Declaration,
    value: &Value,
    record: Record,
) -> Option<Symbol> {
    let fields = values.file.record(value, record)?;
    let usage = if record == Record::Query { TypeUse::QueryParameter } else { TypeUse::Parameter };
    let declared = values.file.entries(fields.get("params"), "parameter");
    values.file.limit_parameters(&declared.items, "parameters")?;
    let parameters =
        members_of(values, declared, |values, declaration, value| values.parameter(declaration, value, usage));
    let kind = match record {
        Record::Query => match values.written_type(fields.value("returns")?, TypeUse::Answer)? {
            written if written.is_list() => FunctionKind::List { item: written.ty },
            written => FunctionKind::Query { returns: written.ty },
        },
        Record::Action => action(values, &fields)?,
        _ => FunctionKind::Condition,
    };
    let parameters = parameters.filter(|_| !fields.bound.has_unmatched)?;
    for (position, parameter) in parameters.iter().enumerate() {
        values.file.note_declared(&Symbol::Parameter(position, Arc::clone(parameter)));
    }
    Some(Symbol::Function(Arc::new(Function { declaration: declaration.clone(), kind, parameters })))
}

fn action(values: &mut ExpressionChecker, fields: &Fields<'_>) -> Option<FunctionKind> {
    let declared = values.file.entries(fields.get("memory"), "field of memory");
    let memory =
        members_of(values, declared, |values, declaration, value| values.variable(declaration, value, TypeUse::Stored));
    if !values.file.flag(fields.value("instant")?)? {
        return Some(FunctionKind::Action { memory: memory.unwrap_or_default() });
    }
    if let Some(written) = fields.value("memory").filter(|_| memory.is_some_and(|memory| !memory.is_empty())) {
        let message = "an instant action is over at once, so it has nothing to remember";
        values.file.error(Code::OutOfPlace, written.span, message, "remove either `memory` or `instant`");
    }
    Some(FunctionKind::Instant)
}

/// The parameters, memory or data of one declaration.
fn members_of<T>(
    values: &mut ExpressionChecker,
    Entries { items, is_partial }: Entries<'_>,
    mut define: impl FnMut(&mut ExpressionChecker, &Declaration, &Value) -> Option<T>,
) -> Option<Vec<T>> {
    let are_distinct = values.file.check_distinct(items.iter().map(|(declaration, _)| declaration)).is_some();
    let members = each(&items, |(declaration, value)| define(values, declaration, value));
    members.filter(|_| are_distinct && !is_partial)
}

pub fn declared_event(values: &mut ExpressionChecker, value: &Value) -> Option<Symbol> {
    let Some(call) = CallSite::named(value) else {
        let declaration = values.file.declared_name(value, "event")?;
        return Some(Symbol::Broken(Arc::new(declaration)));
    };
    let declaration = values.file.declaration(call.name, value.span.start, "event")?;
    let Some(fields) = event_data(values, &call) else { return Some(Symbol::Broken(Arc::new(declaration))) };
    let event = Arc::new(Event { declaration, fields });
    (0..event.fields.len())
        .for_each(|position| values.file.note_declared(&Symbol::EventField(Arc::clone(&event), position)));
    Some(Symbol::Event(event))
}

fn event_data(values: &mut ExpressionChecker, call: &CallSite<'_>) -> Option<Vec<Variable>> {
    let mut items = Vec::new();
    for &(name, term) in call.given.iter().filter(|_| !call.is_damaged) {
        let Some(name) = name else {
            let help = format!("write it like `{}(amount: Int)`", call.name.text);
            return values.file.fail(Code::WrongForm, term.span(), "each field of an event needs a name", help);
        };
        items.push((values.file.declaration(name.into(), name.span.start, "field")?, term.ron()?));
    }
    values.file.limit_parameters(&items, "fields")?;
    let entries = Entries { items, is_partial: call.is_damaged };
    members_of(values, entries, |values, declaration, value| values.variable(declaration, value, TypeUse::EventData))
}
