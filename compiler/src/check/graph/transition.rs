//! Transitions and interrupts.

use std::collections::HashSet;

use super::GraphChecker;
use crate::base::{Code, Span};
use crate::check::Symbol;
use crate::check::names::{Endings, Wanted};
use crate::check::read::{Fields, NameRef, Term, each, optional};
use crate::check::tree::check_hooks;
use crate::model::{Destination, Ending, History, Signal, StateId, StateKind, Transition, Trigger, Type};
use crate::syntax::{Value, ValueKind, is_identifier};
use crate::vocabulary::{Kind, Record, Target, TriggerWord, Words};

impl<'a> GraphChecker<'_, 'a> {
    pub fn transition(&mut self, value: &'a Value, source: StateId, endings: Endings) -> Option<Transition> {
        let fields = self.file.record(value, Record::Transition)?;
        let on = fields.value("on").map_or(Some(Trigger::Polled), |on| self.trigger(on, endings));
        let when = optional(fields.value("when"), |when| self.values.value(when, &Type::Bool, "when"));
        let held = optional(fields.value("held"), |held| self.values.duration(held, "held"));
        let after = optional(fields.value("after"), |after| self.values.duration(after, "after"));
        let to = optional(fields.value("to"), |to| self.destination(to, source));
        let hooks = optional(fields.value("do"), |list| check_hooks(self.values, list));
        let history = optional(fields.value("history"), |word| self.file.choice(word, "kind of history"));
        let [reenter, force] = ["reenter", "force"].map(|name| self.file.flag(fields.value(name)?));
        if fields.bound.has_unmatched {
            return None;
        } else if fields.value("to").is_none() && !self.file.has_syntax_error(value.span) {
            self.may_stay(&fields, on.as_ref()?, value.span)?;
        }
        if let (Some(held), None) = (fields.value("held"), fields.value("when"))
            && !self.file.has_syntax_error(value.span)
        {
            let message = "`held` says how long `when` must be true, but this has no `when`";
            let help = "add a `when`, or write `after` to wait until the state has been active for that long";
            return self.file.fail(Code::InvalidTransition, held.span, message, help);
        }
        Some(Transition {
            span: value.span,
            on: on?,
            when: when?,
            held: held?,
            after: after?,
            to: to?,
            hooks: hooks?.unwrap_or_default(),
            history: history?.unwrap_or(History::Default),
            reenter: reenter?,
            force: force?,
        })
    }

    /// Whether a transition can do without `to`.
    fn may_stay(&mut self, fields: &Fields<'a>, on: &Trigger, span: Span) -> Option<()> {
        let (message, help) = match (on, fields.value("history")) {
            (Trigger::Polled, _) => (
                "a transition needs `to`, unless it waits for an event",
                "add `to: State`, or `on: event`; what should happen on every tick belongs in `update` or `tree`",
            ),
            (Trigger::Immediately, _) => (
                "without `to`, an `Immediately` transition would be taken again and again",
                "add `to: State`, or move its hooks to `enter`",
            ),
            (Trigger::Signals(_), Some(_)) => {
                ("`history` says how to enter a state, but this has no `to`", "add `to: State`, or remove `history`")
            }
            (Trigger::Signals(_), None) => return Some(()),
        };
        self.file.fail(Code::InvalidTransition, span, message, help)
    }

    fn trigger(&mut self, on: &'a Value, endings: Endings) -> Option<Trigger> {
        let items = match on.kind {
            ValueKind::List(_) => self.file.nonempty_list(on, Kind::Trigger, "event")?,
            _ => std::slice::from_ref(on),
        };
        if let [only] = items
            && NameRef::of(only).and_then(|name| self.file.word(name)) == Some(TriggerWord::Immediately)
        {
            return Some(Trigger::Immediately);
        }
        self.values.size.names += items.len();
        let (mut seen, mut has_missed_tree) = (HashSet::new(), false);
        let signals = each(items, |item| {
            if self.is_expression(item) {
                let message = "`on` takes the name of an event, not an expression";
                return self.file.fail(Code::WrongForm, item.span, message, "write `when` instead of `on`");
            }
            let name = self.file.name(item, Kind::Trigger)?;
            // Both results lack the same tree.
            let is_result =
                matches!(TriggerWord::find(name.text), Some((TriggerWord::Success | TriggerWord::Failure, _)));
            if is_result && !endings.by_result && std::mem::replace(&mut has_missed_tree, true) {
                return None;
            }
            let signal = self.signal(name, endings)?;
            if !seen.insert(name.text) {
                let message = format!("`{}` is listed twice", name.text);
                return self.file.fail(Code::Duplicate, name.span, message, "remove one of the two");
            }
            Some(signal)
        });
        signals.map(Trigger::Signals)
    }

    /// Whether this is more than a name, and would do for `when`.
    fn is_expression(&self, value: &Value) -> bool {
        match &value.kind {
            ValueKind::Text(text) => !is_identifier(text),
            ValueKind::Call(call) if !call.fields.is_empty() && !call.damaged => {
                call.name.as_ref().is_some_and(|name| self.values.names.peek(&name.text, Wanted::Function).is_some())
            }
            _ => false,
        }
    }

    fn signal(&mut self, name: NameRef<'_>, endings: Endings) -> Option<Signal> {
        let Some(word) = self.file.word(name) else {
            let Symbol::Event(event) = self.values.names.resolve(name, Wanted::Trigger)? else { return None };
            return Some(Signal::Event(event));
        };
        let (message, help) = match word {
            TriggerWord::Success if endings.by_result => return Some(Signal::Ending(Ending::Success)),
            TriggerWord::Failure if endings.by_result => return Some(Signal::Ending(Ending::Failure)),
            TriggerWord::Done if endings.by_done => return Some(Signal::Ending(Ending::Done)),
            TriggerWord::Success | TriggerWord::Failure | TriggerWord::Done if self.values.names.scope.is_entry => (
                format!("an entry leads in from outside, so it cannot wait for `{}`", name.text),
                "wait for an event, or move this to `transitions`",
            ),
            TriggerWord::Success | TriggerWord::Failure => (
                format!("`{}` is the result of this state's `tree`, but it has none", name.text),
                "give the state a `tree`, or move this transition to the state that has it",
            ),
            TriggerWord::Done if endings.by_result => (
                "this state is never `Done`, since no state inside it is `final`".into(),
                "to wait for its tree, write `on: [Success, Failure]`",
            ),
            TriggerWord::Done => (
                "this state is never `Done`, since no state inside it is `final`".into(),
                "mark one of its children `final: true`, or move this transition to the parent of the one that is",
            ),
            TriggerWord::Immediately => {
                ("`Immediately` cannot be listed with events".into(), "give it a transition of its own")
            }
        };
        self.file.fail(Code::InvalidTransition, name.span, message, help)
    }

    fn destination(&mut self, to: &'a Value, source: StateId) -> Option<Destination> {
        let Some(Target::Previous) = NameRef::of(to).and_then(|name| self.file.word(name)) else {
            return self.values.names.state(Term::Ron(to), None).map(Destination::State);
        };
        let what = match source {
            StateId::ROOT => "the graph itself",
            _ if self.states[self.states[source].parent].kind == StateKind::Layers => "a layer",
            _ => return Some(Destination::Previous),
        };
        let message = format!("`Previous` is the sibling that was active before, and {what} never has one");
        let help = "move this transition into the state that should go back";
        self.file.fail(Code::InvalidTransition, to.span, message, help)
    }
}
