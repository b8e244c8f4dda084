//! What is over at once: instant actions, `Set` and `Raise`.

use std::sync::Arc;

use super::expression::Term;
use super::fields::Application;
use super::symbol::type_of;
use super::unknown::Wanted;
use super::{Checker, Symbol};
use crate::base::{Code, Problem, abridged};
use crate::model::{Event, Function, Hook, HookKind};
use crate::syntax::{Value, ValueKind, as_set};
use crate::vocabulary::{Kind, NodeKind, Words};

/// The problem with a string like `"ammo -= 1"`, where a `Set` was meant.
pub fn assignment(value: &Value) -> Option<Problem> {
    let ValueKind::Text(text) = &value.kind else { return None };
    let set = as_set(text)?;
    let help = format!("write `{}`", abridged(&set));
    Some(Problem::new(Code::WrongForm, value.span, "an expression cannot change a variable", help).with_fix(set))
}

impl<'a> Checker<'a> {
    pub(super) fn hooks(&mut self, list: &'a Value) -> Option<Vec<Hook>> {
        let items = self.list(list, Kind::Hooks)?;
        self.each(items, Self::hook)
    }

    fn hook(&mut self, value: &'a Value) -> Option<Hook> {
        self.count_operations(1, value.span)?;
        let Some(call) = Application::named(value) else {
            if let Some(problem) = assignment(value) {
                return self.refuse(problem);
            }
            return self.expected(value, "a hook", "write an instant action, `Set(variable, value)` or `Raise(event)`");
        };
        if let Some(kind @ (NodeKind::Set | NodeKind::Raise)) = self.word(call.name) {
            return self.built_in_hook(kind, &call);
        }
        let Symbol::Function(function) = self.resolve(call.name, Wanted::Hook)? else { return None };
        self.instant(function, &call)
    }

    pub(super) fn instant(&mut self, function: Arc<Function>, call: &Application<'a>) -> Option<Hook> {
        let checked = self.call(function, call)?;
        self.count_values(&checked.arguments)?;
        Some(Hook { span: call.span, kind: HookKind::Call(checked) })
    }

    pub(super) fn built_in_hook(&mut self, kind: NodeKind, call: &Application<'a>) -> Option<Hook> {
        let fields = self.fields(call, kind.word());
        let kind = match kind {
            NodeKind::Set => self.set(fields.value("variable"), fields.value("value"))?,
            _ => self.raise(fields.value("event")?)?,
        };
        Some(Hook { span: call.span, kind })
    }

    fn set(&mut self, variable: Option<&'a Value>, value: Option<&'a Value>) -> Option<HookKind> {
        let Some(place) = variable.and_then(|variable| self.place(Term::Ron(variable))) else {
            return self.untyped(Term::Ron(value?)).and(None);
        };
        let value = self.value(value?, type_of(&place), place.name())?;
        Some(HookKind::Set(place, value))
    }

    fn raise(&mut self, value: &'a Value) -> Option<HookKind> {
        // Data is explained below, so it should not stop the name from being read.
        let name = match Application::named(value) {
            Some(call) if matches!(self.peek(call.name.text, Wanted::Event), Some(Symbol::Event(it)) if !it.fields.is_empty()) => {
                call.name
            }
            _ => return self.event(value).map(HookKind::Raise),
        };
        self.find(name, Wanted::Event);
        let message = format!("`{}` has data, so only the game can send it", name.text);
        self.fail(Code::OutOfPlace, value.span, message, "raise an event without data, and `Set` a variable before it")
    }

    pub(super) fn event(&mut self, value: &'a Value) -> Option<Arc<Event>> {
        let name = self.name(value, Kind::Event)?;
        let Symbol::Event(event) = self.resolve(name, Wanted::Event)? else { return None };
        Some(event)
    }
}
