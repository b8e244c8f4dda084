//! What is over at once: instant actions, `Set`, `Raise` and `When`.

use std::sync::Arc;

use crate::base::{Code, Problem, abridged};
use crate::check::Symbol;
use crate::check::expression::ExpressionChecker;
use crate::check::names::Wanted;
use crate::check::read::{CallSite, Fields, Term, each};
use crate::model::{Event, Function, Hook, HookKind, Type};
use crate::syntax::{Value, ValueKind, as_set, assigned};
use crate::vocabulary::{Kind, NodeKind, Words};

/// The problem with a string like `"ammo -= 1"`, where a `Set` was meant.
pub fn assignment(value: &Value) -> Option<Problem> {
    let ValueKind::Text(text) = &value.kind else { return None };
    let set = as_set(text)?;
    let help = format!("write `{}`", abridged(&set));
    Some(Problem::new(Code::WrongForm, value.span, "an expression cannot change a variable", help).with_fix(set))
}

pub fn check_hooks(values: &mut ExpressionChecker, list: &Value) -> Option<Vec<Hook>> {
    let items = values.file.list(list, Kind::Hooks)?;
    each(items, |item| hook(values, item))
}

fn hook(values: &mut ExpressionChecker, value: &Value) -> Option<Hook> {
    values.size.count_operations(values.file, 1, value.span)?;
    let Some(call) = CallSite::named(value) else {
        if let Some(problem) = assignment(value) {
            return values.file.refuse(problem);
        }
        let help = "write an instant action, `Set(variable, value)`, `Raise(event)` or `When(test, [..])`";
        return values.file.expected(value, "a hook", help);
    };
    match values.file.word(call.name) {
        Some(NodeKind::When) => return nested_when(values, &call),
        Some(kind @ (NodeKind::Set | NodeKind::Raise)) => return built_in_hook(values, kind, &call),
        _ => {}
    }
    let Symbol::Function(function) = values.names.resolve(call.name, Wanted::Hook)? else { return None };
    instant(values, function, &call)
}

pub fn instant(values: &mut ExpressionChecker, function: Arc<Function>, call: &CallSite<'_>) -> Option<Hook> {
    let checked = values.call(function, call)?;
    values.size.count_values(values.file, &checked.arguments)?;
    Some(Hook { span: call.span, kind: HookKind::Call(checked) })
}

pub fn built_in_hook(values: &mut ExpressionChecker, kind: NodeKind, call: &CallSite<'_>) -> Option<Hook> {
    let fields = values.names.fields(call, kind.word());
    let kind = match kind {
        NodeKind::Set => set(values, fields.value("variable"), fields.value("value"))?,
        NodeKind::When => when(values, &fields)?,
        _ => raise(values, fields.value("event")?)?,
    };
    Some(Hook { span: call.span, kind })
}

/// A `When` in a list of hooks is a level, as it is among nodes.
fn nested_when(values: &mut ExpressionChecker, call: &CallSite<'_>) -> Option<Hook> {
    values.size.count_nodes(values.file, 0, 1, call.name.span)?;
    values.size.open_nodes += 1;
    let hook = built_in_hook(values, NodeKind::When, call);
    values.size.open_nodes -= 1;
    hook
}

fn when(values: &mut ExpressionChecker, fields: &Fields<'_>) -> Option<HookKind> {
    let test = fields.value("test").and_then(|test| values.value(test, &Type::Bool, "the test of `When`"));
    let [then, otherwise] = ["then", "else"].map(|name| check_hooks(values, fields.value(name)?));
    Some(HookKind::When { test: test?, then: then?, otherwise: otherwise? })
}

fn set(values: &mut ExpressionChecker, variable: Option<&Value>, value: Option<&Value>) -> Option<HookKind> {
    let Some(place) = variable.and_then(|variable| values.place(Term::Ron(variable))) else {
        return values.untyped(Term::Ron(value?)).and(None);
    };
    let value = value?;
    // Left to the expression's parser, `Set(busy, "busy = true")` would be mended into a comparison.
    if let ValueKind::Text(text) = &value.kind
        && assigned(text).is_some_and(|(variable, _)| variable == place.name())
    {
        return values.file.refuse(assignment(value)?.with_fix_if(None::<String>));
    }
    let value = values.value(value, place.ty(), place.name())?;
    Some(HookKind::Set(place, value))
}

fn raise(values: &mut ExpressionChecker, value: &Value) -> Option<HookKind> {
    // Data is explained below, so it should not stop the name from being read.
    let has_data =
        |name| matches!(values.names.peek(name, Wanted::Event), Some(Symbol::Event(it)) if !it.fields.is_empty());
    let Some(CallSite { name, .. }) = CallSite::named(value).filter(|call| has_data(call.name.text)) else {
        return named_event(values, value).map(HookKind::Raise);
    };
    values.names.find(name, Wanted::Event);
    let message = format!("`{}` has data, so only the game can send it", name.text);
    let help = "raise an event without data, and `Set` a variable before it";
    values.file.fail(Code::OutOfPlace, value.span, message, help)
}

pub fn named_event(values: &mut ExpressionChecker, value: &Value) -> Option<Arc<Event>> {
    let name = values.file.name(value, Kind::Event)?;
    let Symbol::Event(event) = values.names.resolve(name, Wanted::Event)? else { return None };
    Some(event)
}
