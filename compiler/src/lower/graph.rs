//! Code for a graph's tick and its phases.

use std::collections::{BTreeMap, HashMap};

use aicc_runtime::format::{Cell, Ending, IdRange, Instruction, Phase, PhaseId, Pickers, Target};

use super::picking::StepKind;
use super::tree::Exits;
use super::{Lowering, Starts};
use crate::expand::Expansion;
use crate::model::{HookKind, StateId, StateKind, Trigger};

/// What a graph uses, so that its code can leave out the rest.
#[derive(Clone, Copy)]
pub(super) struct Features {
    pub locks: bool,
    finals: bool,
    immediates: bool,
    raises: bool,
}

impl Features {
    pub fn of(expansion: &Expansion<'_>) -> Features {
        let states = || expansion.state_ids().map(|state| &expansion[state]);
        Features {
            locks: states().any(|state| state.has_lock()),
            finals: states().any(|state| state.is_final),
            immediates: expansion.transitions().any(|it| matches!(it.written.on, Trigger::Immediately)),
            raises: expansion.hooks().any(|hook| matches!(hook.kind, HookKind::Raise(_))),
        }
    }
}

/// Writes what a state does as the active ones are visited in turn, given what follows.
type Visit<'v, 'a> = &'v dyn Fn(&mut Lowering<'a>, StateId, Target) -> Target;

impl<'a> Lowering<'a> {
    pub(super) fn graph(&mut self) -> Starts {
        self.place_delays();
        self.place_held_timers();
        self.expansion.state_ids().for_each(|state| self.describe_state(state));
        let [on_signal, immediately] = [StepKind::Signal, StepKind::Immediately].map(|kind| self.picker(kind));
        self.tables.pickers.push(Pickers { on_signal, immediately });
        let other_phases = self.phases();
        let next = self.poll_and_update();
        self.describe_guards();
        let tick = self.code.push(Instruction::Begin { next });
        let quiet_tick = if self.uses.immediates { tick } else { self.if_entered(next, tick) };
        Starts { tick, quiet_tick, other_phases }
    }

    /// Goes to `yes` if the graph has been entered. Code that starts by finding an active state need not ask first.
    fn if_entered(&mut self, yes: Target, no: Target) -> Target {
        match self.code.instruction(yes) {
            Some(Instruction::Switch { cell, first, jumps, otherwise })
                if self.expansion.state_ids().any(|state| self.memory.state(state).cell == cell) =>
            {
                let otherwise = self.if_active(StateId::ROOT, otherwise, no);
                self.code.push(Instruction::Switch { cell, first, jumps, otherwise })
            }
            _ => self.if_active(StateId::ROOT, yes, no),
        }
    }

    /// The state's parent, if only one of its children is active at a time.
    pub(super) fn exclusive_parent(&self, state: StateId) -> Option<StateId> {
        self.expansion.lineage(state).nth(1).filter(|&parent| self.expansion[parent].kind == StateKind::States)
    }

    /// Whether a state's tree must queue this result. With raised events it counts towards a full queue.
    fn reports(&self, state: StateId, ending: Ending) -> bool {
        self.uses.raises || self.expansion[state].all_transitions().any(|it| it.written.is_on(ending))
    }

    fn poll_and_update(&mut self) -> Target {
        let Features { immediates, raises, finals, .. } = self.uses;
        let reports = |state| self.reports(state, Ending::Success) || self.reports(state, Ending::Failure);
        let settles = immediates || self.expansion.state_ids().any(reports);
        let [done, running] = [Target::SUCCESS, Target::RUNNING].map(|exit| self.end_tick(exit));
        let next = self.if_done(StateId::ROOT, done, running);
        let next = self.settle_if(settles, next);
        let updates = self.each_active(StateId::ROOT, next, &Self::update);
        let updates = self.drop_old_events(updates);
        let after_step = self.settle_if(immediates || raises || finals, updates);
        // A guard that takes nothing may still write an `Out` variable that an `Immediately` transition reads.
        let poll = self.poll(after_step, if immediates { after_step } else { updates });
        if self.held_timers.is_empty() {
            poll
        } else {
            self.each_active(StateId::ROOT, poll, &Self::update_held_timers)
        }
    }

    /// Goes to `yes` if an active state has reached a final child, in each of its layers.
    fn if_done(&mut self, id: StateId, yes: Target, no: Target) -> Target {
        let state = &self.expansion[id];
        if state.kind == StateKind::Layers {
            return state.children.iter().rfold(yes, |yes, &layer| self.if_done(layer, yes, no));
        }
        self.active_child(id, no, |this, child, _| if this.expansion[child].is_final { yes } else { no })
    }

    fn update(&mut self, state: StateId, mut next: Target) -> Target {
        let expanded = &self.expansion[state];
        if let Some(tree) = expanded.tree {
            let [success, failure] = [Ending::Success, Ending::Failure].map(|ending| {
                let report = Instruction::Report { state, ending, next };
                if self.reports(state, ending) { self.code.push(report) } else { next }
            });
            next = self.node(tree, Exits::new(success, failure, next));
        }
        self.hook_lists(expanded.update(), next)
    }

    /// Adds a row for each phase that has hooks, and gives the code for all others.
    fn phases(&mut self) -> Target {
        let expansion = self.expansion;
        let end = self.settle_if(self.uses.immediates || self.uses.raises, Target::SUCCESS);
        let mut hooks: BTreeMap<PhaseId, HashMap<StateId, Vec<_>>> = BTreeMap::new();
        for state in expansion.state_ids() {
            for (phase, own) in expansion[state].phases() {
                hooks.entry(self.entries.phase(phase)).or_default().entry(state).or_default().push(own);
            }
        }
        for (phase, hooks) in hooks {
            let run = |this: &mut Self, state, next| {
                hooks.get(&state).map_or(next, |own| this.hook_lists(own.iter().copied(), next))
            };
            let start = self.each_active(StateId::ROOT, end, &run);
            let code = self.if_active(StateId::ROOT, start, Target::SUCCESS);
            self.tables.phases.push(Phase { phase, code });
        }
        self.if_active(StateId::ROOT, if self.uses.immediates { end } else { Target::SUCCESS }, Target::SUCCESS)
    }

    fn settle_if(&mut self, is_needed: bool, next: Target) -> Target {
        if is_needed { self.code.push(Instruction::Settle { next }) } else { next }
    }

    /// Visits the active states: parents first, and layers in order.
    fn each_active(&mut self, id: StateId, next: Target, visit: Visit<'_, 'a>) -> Target {
        let state = &self.expansion[id];
        let below = if state.kind == StateKind::Layers {
            state.children.iter().rfold(next, |next, &layer| self.each_active(layer, next, visit))
        } else {
            self.active_child(id, next, |this, child, next| this.each_active(child, next, visit))
        };
        visit(self, id, below)
    }

    /// Goes to the code that `case` writes for the child that is active.
    pub(super) fn active_child(
        &mut self,
        parent: StateId,
        next: Target,
        mut case: impl FnMut(&mut Self, StateId, Target) -> Target,
    ) -> Target {
        let children = &self.expansion[parent].children;
        let Some(cell) = children.first().map(|&child| self.memory.state(child).cell) else { return next };
        let mut cases = Vec::new();
        for &child in children.iter().rev() {
            let next = self.code.thread_jumps(cell, Cell::active(child), next);
            cases.push((IdRange::only(child.0), case(self, child, next)));
        }
        cases.reverse();
        self.code.dispatch(cell, &cases, next)
    }
}
