//! Code and rows by which interrupts keep their order, whatever their triggers.
//!
//! A step looks only at the transitions with its trigger. Where an interrupt that waits for no event comes before one
//! of those, the runtime asks its [`Guard`].

use std::collections::BTreeMap;

use aicc_runtime::format::{Guard, Instruction, Routine, Target, TransitionId};

use super::value::FIRST;
use super::{Lowering, ProbeKind, RefusedBecause};
use crate::expand::{ExpandedTransition, Expansion};
use crate::model::{Signal, StateId, Trigger};

/// Where the interrupts are that wait for no event.
#[derive(Default)]
pub(super) struct Guards {
    /// The first polled one of each state.
    polled: BTreeMap<StateId, TransitionId>,
    /// The first `Immediately` one of each state.
    immediate: BTreeMap<StateId, TransitionId>,
    /// Whether any instruction needs the `Guard` rows.
    are_asked: bool,
}

impl Guards {
    pub fn of(expansion: &Expansion<'_>) -> Guards {
        let mut guards = Guards::default();
        for interrupt in expansion.transitions().filter(|transition| transition.is_interrupt) {
            let firsts = match interrupt.written.on {
                Trigger::Polled => &mut guards.polled,
                Trigger::Immediately => &mut guards.immediate,
                Trigger::Signals(_) => continue,
            };
            firsts.entry(interrupt.source).or_insert(interrupt.id);
        }
        guards
    }

    /// Whether some leaf looks at a polled interrupt before it looks at this transition.
    fn has_polled_before(&self, expansion: &Expansion<'_>, later: &ExpandedTransition<'_>) -> bool {
        let mut around = expansion.lineage(later.source).filter_map(|state| self.polled.get(&state));
        let mut inside = self.polled.range(later.source..StateId(expansion[later.source].end));
        around.any(|&first| first < later.id) || !later.is_interrupt && inside.next().is_some()
    }
}

impl<'a> Lowering<'a> {
    /// Goes to `no` if an interrupt would leave the target of an earlier one that holds.
    pub(super) fn if_unopposed(&mut self, later: &ExpandedTransition<'a>, yes: Target, no: Target) -> Target {
        let is_earlier = |firsts: &BTreeMap<_, _>| firsts.get(&later.source).is_some_and(|&first| first < later.id);
        // Those with its own trigger have just been tried.
        let by_polled = !matches!(later.written.on, Trigger::Polled) && is_earlier(&self.guards.polled);
        let by_immediate = !matches!(later.written.on, Trigger::Immediately) && is_earlier(&self.guards.immediate);
        if !later.is_interrupt || later.to.is_none() || !(by_polled || by_immediate) {
            return yes;
        }
        self.guards.are_asked = true;
        let no = self.probe_transition(ProbeKind::Refused(later.id, RefusedBecause::HeldBack), later, no);
        self.code.push(Instruction::IfUnopposed { transition: later.id, by_polled, by_immediate, yes, no })
    }

    /// Adds a transition to the picks, or a polled interrupt that comes before it.
    pub(super) fn pick(&mut self, picked: &ExpandedTransition<'a>, next: Target) -> Target {
        let ExpandedTransition { id: transition, is_interrupt, written, .. } = *picked;
        let is_event = |signal: &Signal| matches!(signal, Signal::Event(_));
        let is_on_event = matches!(&written.on, Trigger::Signals(signals) if signals.iter().any(is_event));
        if is_on_event && picked.to.is_some() && self.guards.has_polled_before(self.expansion, picked) {
            self.guards.are_asked = true;
            return self.code.push(Instruction::PickOrYield { transition, is_interrupt, next });
        }
        self.code.push(Instruction::Pick { transition, next })
    }

    /// Adds the rows, once the code for every step is written.
    pub(super) fn describe_guards(&mut self) {
        if !self.guards.are_asked {
            return;
        }
        let is_guard = |it: &&ExpandedTransition<'_>| it.is_interrupt && !matches!(it.written.on, Trigger::Signals(_));
        for interrupt in self.expansion.transitions().filter(is_guard) {
            let ExpandedTransition { id: transition, source, written, .. } = *interrupt;
            let no = Target::FAILURE;
            let mut holds = self.if_when_holds(interrupt, false, Target::SUCCESS, no);
            if let Some(&seconds) = self.afters.get(&transition) {
                let since = self.memory.since(source);
                holds = self.if_passed(since, seconds, FIRST, holds, no);
            }
            let (is_polled, reenter, force) = (matches!(written.on, Trigger::Polled), written.reenter, written.force);
            self.tables.guards.push(Guard { transition, source, is_polled, reenter, force, holds: Routine(holds) });
        }
    }
}
