//! The rows of states and transitions, and the code that enters and leaves states.

use aicc_runtime::format::{Cell, Data, Delay, Instruction, NodeId, Routine, Slot, State, Target, Transition};

use super::tally::Seconds;
use super::value::FIRST;
use super::{Lowering, ProbeKind, identity};
use crate::expand::{ExpandedTransition, Expansion, Scoped};
use crate::model::{Destination, Hook, StateId, StateKind};

/// An inlined transition has its own copy of the `exit` hooks, so they may hold only so many values.
const MOST_COPIED: usize = 16;

fn has_short_exit<'a>(expansion: &Expansion<'a>, state: StateId) -> bool {
    let mut parts = 0;
    for (hooks, scope) in expansion[state].exit() {
        for hook in Hook::with_inner(hooks).take(MOST_COPIED + 1) {
            parts += 1;
            for expression in hook.expressions() {
                expansion.walk(Scoped { expression, scope }, &mut |_| parts += 1);
            }
        }
    }
    parts <= MOST_COPIED
}

impl<'a> Lowering<'a> {
    /// Gives each `after` that is computed a slot to be kept in.
    pub(super) fn place_delays(&mut self) {
        for (id, after) in self.expansion.transitions().filter_map(|it| Some((it.id, it.after()?))) {
            let seconds = match self.expansion.constant(after) {
                Some(raw) => Seconds::Constant(f32::from_raw(raw)),
                None if self.follows_tuning(after) => Seconds::Tunable(after),
                None => Seconds::Kept(self.memory.reserve(size_of::<f32>())),
            };
            self.afters.insert(id, seconds);
        }
    }

    /// Each `after` of a state that is computed, and where it is kept.
    fn delays(&self, state: StateId) -> Vec<(Scoped<'a>, Slot)> {
        let kept = |transition: &ExpandedTransition<'a>| match *self.afters.get(&transition.id)? {
            Seconds::Kept(slot) => Some((transition.after()?, slot)),
            Seconds::Constant(_) | Seconds::Tunable(_) => None,
        };
        self.expansion[state].all_transitions().filter_map(kept).collect()
    }

    pub(super) fn describe_state(&mut self, id: StateId) {
        let state = &self.expansion[id];
        for transition in state.all_transitions() {
            let row = Transition {
                source: id,
                target: transition.target().unwrap_or(StateId::NONE),
                to_previous: transition.to == Some(Destination::Previous),
                leaves_source: transition.written.reenter && !transition.is_interrupt && id != StateId::ROOT,
                history: transition.written.history,
                actions: Routine(self.actions(transition, Target::SUCCESS)),
            };
            self.tables.transitions.push(row);
        }
        for (after, seconds) in self.delays(id) {
            let identity = identity::of_guard(self.expansion, after);
            let compute = Routine(self.keep(after, seconds, Target::SUCCESS));
            self.tables.delays.push(Delay { state: id, identity, seconds, compute });
        }
        let unlocked = state.locks().rfold(None, |others: Option<Target>, lock| {
            Some(self.condition(lock, FIRST, Target::FAILURE, others.unwrap_or(Target::SUCCESS)))
        });
        let slots = self.memory.state(id);
        let row = State {
            name: self.entries.writer.name(&state.declaration.name),
            kind: state.kind,
            parent: state.parent,
            end: state.end,
            initial: state.initial.unwrap_or(StateId::NONE),
            is_final: state.is_final,
            returns: state.all_transitions().any(|transition| transition.to == Some(Destination::Previous)),
            cell: slots.cell,
            since: slots.since,
            history: slots.history,
            tree: state.tree.unwrap_or(NodeId::NONE),
            enter: Routine(self.enter(id, Target::SUCCESS)),
            exit: Routine(self.hook_lists(state.exit(), Target::SUCCESS)),
            unlocked: unlocked.map_or(Routine::NONE, Routine),
        };
        self.tables.states.push(row);
    }

    /// Runs a state's `enter` hooks, and then computes its delays and starts its `held` timers.
    fn enter(&mut self, state: StateId, next: Target) -> Target {
        let next = self.reset_held_timers(state, next);
        let next = self.delays(state).into_iter().rfold(next, |next, (after, slot)| self.keep(after, slot, next));
        self.hook_lists(self.expansion[state].enter(), next)
    }

    /// Runs a transition's `do`.
    fn actions(&mut self, transition: &ExpandedTransition<'a>, next: Target) -> Target {
        let next = self.hooks(&transition.written.hooks, transition.scope, next);
        self.probe_transition(ProbeKind::Taken(transition.id), transition, next)
    }

    /// Code that takes a transition by itself, if it goes between siblings that hold no states, so that what it
    /// leaves and enters is known beforehand. It must be the only one of its step.
    pub(super) fn inline_transition(&mut self, transition: &ExpandedTransition<'a>, next: Target) -> Option<Target> {
        let (source, target) = (transition.source, transition.target()?);
        let (from, to) = (&self.expansion[source], &self.expansion[target]);
        let are_leaves = from.kind == StateKind::Leaf && to.kind == StateKind::Leaf;
        let parent = self.exclusive_parent(source).filter(|&parent| parent == to.parent)?;
        if !are_leaves || to.is_final || !has_short_exit(self.expansion, source) {
            return None;
        }
        let (cell, since) = (self.memory.state(target).cell, self.memory.state(target).since);
        let mut next = self.arrival(target, next);
        let before = if source == target { StateId::NONE } else { source };
        let from_returns = self.tables.states[usize::from(source.0) - 1].returns;
        next = self.code.push(Instruction::Arrive { cell, since, state: target, from: before, from_returns, next });
        next = self.actions(transition, next);
        if !transition.written.hooks.is_empty() {
            next = self.set_cell(cell, Cell::left(source), next);
        }
        next = self.set_cell(self.memory.state(parent).history, Cell::active(source), next);
        next = self.hook_lists(from.exit(), next);
        next = self.code.push(Instruction::Depart { state: source, next });
        Some(from.tree.map_or(next, |tree| self.halt(self.lane(tree), self.expansion[tree].ids, true, next)))
    }

    /// What follows `Arrive`, which the transitions into a state share.
    fn arrival(&mut self, state: StateId, then: Target) -> Target {
        if let Some(&known) = self.arrivals.get(&(state, then)) {
            return known;
        }
        let next = self.code.thread_jumps(self.memory.state(state).cell, Cell::active(state), then);
        let mut next = self.enter(state, next);
        if let Some(tree) = self.expansion[state].tree {
            next = self.set_cell(self.lane(tree), Cell::IDLE, next);
        }
        self.arrivals.insert((state, then), next);
        next
    }

    pub(super) fn set_cell(&mut self, cell: Slot, value: Cell, next: Target) -> Target {
        if cell == Slot::NONE { next } else { self.code.push(Instruction::SetCell { cell, value, next }) }
    }
}
