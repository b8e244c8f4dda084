//! Code for `held`: a timer that runs while a transition's `when` is true.
//!
//! A step may never get as far as the transition, so the timers are brought up to date apart from it: as their state
//! is entered, and once a tick ahead of the polled transitions.

use aicc_runtime::format::{Cell, Data, HeldTimer, IdRange, Instruction, Target};

use super::tally::Seconds;
use super::value::FIRST;
use super::{Lowering, ProbeKind, RefusedBecause, identity};
use crate::expand::ExpandedTransition;
use crate::model::{StateId, Trigger};

impl<'a> Lowering<'a> {
    pub(super) fn place_held_timers(&mut self) {
        for transition in self.expansion.transitions() {
            let Some((when, held)) = transition.when().zip(transition.held().filter(|&it| self.may_take_time(it)))
            else {
                continue;
            };
            let constant = self.expansion.constant(held).map(f32::from_raw);
            let timer = HeldTimer {
                state: transition.source,
                identity: identity::of_guard(self.expansion, when),
                target: transition.target().unwrap_or(StateId::NONE),
                cell: self.memory.reserve(HeldTimer::bytes(constant.is_none())),
                computed: constant.is_none(),
                seconds: constant.unwrap_or_default(),
            };
            self.held_timers.insert(transition.id, timer);
            self.tables.held_timers.push(timer);
        }
    }

    /// As a state is entered.
    pub(super) fn reset_held_timers(&mut self, state: StateId, next: Target) -> Target {
        let next = self.update_held_timers(state, next);
        self.expansion[state].all_transitions().fold(next, |next, transition| {
            let timer = self.held_timers.get(&transition.id).copied();
            timer.map_or(next, |timer| self.set_cell(timer.cell, Cell::IDLE, next))
        })
    }

    pub(super) fn update_held_timers(&mut self, state: StateId, next: Target) -> Target {
        let transitions: Vec<_> = self.expansion[state].all_transitions().collect();
        transitions.into_iter().rfold(next, |next, it| self.update_held_timer(it, next).unwrap_or(next))
    }

    /// It writes only when the answer has changed, so that an agent can sleep through the rest.
    fn update_held_timer(&mut self, transition: &ExpandedTransition<'a>, next: Target) -> Option<Target> {
        let (timer, when, held) = (*self.held_timers.get(&transition.id)?, transition.when()?, transition.held()?);
        let mut start = self.code.push(Instruction::Stamp { since: timer.since(), next });
        if timer.computed {
            start = self.keep(held, timer.limit(), start);
        }
        let start = self.set_cell(timer.cell, HeldTimer::STARTED, start);
        let stop = self.set_cell(timer.cell, Cell::IDLE, next);
        let (yes, no) = (self.if_started(timer, next, start), self.if_started(timer, stop, next));
        let no = self.probe_transition(ProbeKind::Refused(transition.id, RefusedBecause::Untrue), transition, no);
        let test = self.condition(when, FIRST, yes, no);
        Some(self.probe_transition(ProbeKind::Considered(transition.id), transition, test))
    }

    /// Goes to `yes` if a transition's `when` is true, and has been for its `held`. `is_in_step` says that this is the
    /// transition's own step, which tells tools why not.
    pub(super) fn if_when_holds(
        &mut self,
        transition: &ExpandedTransition<'a>,
        is_in_step: bool,
        mut yes: Target,
        no: Target,
    ) -> Target {
        let Some(when) = transition.when() else { return yes };
        let refuse = |this: &mut Self, why| match is_in_step {
            true => this.probe_transition(ProbeKind::Refused(transition.id, why), transition, no),
            false => no,
        };
        if let Some(&timer) = self.held_timers.get(&transition.id) {
            let seconds = match transition.held().filter(|&held| self.follows_tuning(held)) {
                Some(held) => Seconds::Tunable(held),
                None if timer.computed => Seconds::Kept(timer.limit()),
                None => Seconds::Constant(timer.seconds),
            };
            let too_short = refuse(self, RefusedBecause::NotHeld);
            let started = self.if_passed(timer.since(), seconds, FIRST, yes, too_short);
            // Its `when` has just been asked.
            if is_in_step && matches!(transition.written.on, Trigger::Polled) {
                return self.if_started(timer, started, no);
            }
            yes = self.if_started(timer, started, too_short);
        }
        let untrue = refuse(self, RefusedBecause::Untrue);
        self.condition(when, FIRST, yes, untrue)
    }

    fn if_started(&mut self, timer: HeldTimer, yes: Target, no: Target) -> Target {
        self.code.dispatch(timer.cell, &[(IdRange::only(HeldTimer::STARTED.bits), yes)], no)
    }
}
