//! The rows of states and transitions, and the code that enters and leaves states.

use aicc_runtime::format::{self, Cell, Delay, Instruction, NodeId, Routine, Slot, Target};

use super::graph::{Survey, at_top};
use super::outline::ScopeId;
use super::tally::Seconds;
use super::value::FIRST;
use super::{Lowering, ProbeKind, identity};
use crate::model::{Destination, Expression, Hook, State, StateId, StateKind, Transition};

/// A transition that is spelt out has its own copy of the `exit` hooks, so they may hold only so many values.
const MOST_COPIED: usize = 16;

fn is_short(hooks: &[Hook]) -> bool {
    let mut parts = hooks.len();
    hooks.iter().take(MOST_COPIED).flat_map(Hook::expressions).for_each(|value| value.walk(&mut |_| parts += 1));
    parts <= MOST_COPIED
}

fn returns(state: &State) -> bool {
    state.all_transitions().any(|transition| transition.to == Some(Destination::Previous))
}

/// Each `after` of a state that is computed, and where it is kept.
fn delays<'a>(survey: &Survey<'a>, state: StateId) -> Vec<(&'a Expression, Slot)> {
    let kept = |(position, transition): (usize, &'a Transition)| match survey.transition(state, position) {
        (_, Some(Seconds::Kept(slot))) => Some((transition.after.as_ref()?, slot)),
        _ => None,
    };
    survey.graph[state].all_transitions().enumerate().filter_map(kept).collect()
}

impl<'a> Lowering<'a> {
    pub(super) fn describe_state(&mut self, survey: &Survey<'a>, id: StateId) {
        let (graph, state) = (survey.graph, &survey.graph[id]);
        for (position, transition) in state.all_transitions().enumerate() {
            let row = format::Transition {
                source: id,
                target: if let Some(Destination::State(target)) = transition.to { target } else { StateId::NONE },
                to_previous: transition.to == Some(Destination::Previous),
                leaves_source: transition.reenter && position >= state.interrupts.len() && id != StateId::ROOT,
                history: transition.history,
                actions: Routine(self.actions(id, position, transition, Target::SUCCESS)),
            };
            self.tables.transitions.push(row);
        }
        for (after, seconds) in delays(survey, id) {
            let compute = Routine(self.keep(at_top(after), seconds, Target::SUCCESS));
            self.tables.delays.push(Delay { state: id, identity: identity::of_expression(after), seconds, compute });
        }
        let last = std::iter::successors(Some(id), |&state| graph[state].children.last().copied()).last().unwrap_or(id);
        let unlocked = |lock| self.condition(at_top(lock), FIRST, Target::FAILURE, Target::SUCCESS);
        let unlocked = state.locked.as_ref().map(unlocked).map_or(Routine::NONE, Routine);
        let slots = self.memory.state(id);
        let row = format::State {
            name: self.entries.writer.name(&state.declaration.name),
            kind: state.kind,
            parent: state.parent,
            end: last.0 + 1,
            initial: state.default_target().unwrap_or(StateId::NONE),
            is_final: state.is_final,
            returns: returns(state),
            cell: slots.cell,
            since: slots.since,
            history: slots.history,
            tree: self.outline.state_tree(id),
            enter: Routine(self.entering(survey, id, Target::SUCCESS)),
            exit: Routine(self.hooks(&state.exit, ScopeId::TOP, Target::SUCCESS)),
            unlocked,
        };
        self.tables.states.push(row);
    }

    /// The `enter` hooks, and then the delays.
    fn entering(&mut self, survey: &Survey<'a>, state: StateId, next: Target) -> Target {
        let next = delays(survey, state)
            .into_iter()
            .rev()
            .fold(next, |next, (after, slot)| self.keep(at_top(after), slot, next));
        self.hooks(&survey.graph[state].enter, ScopeId::TOP, next)
    }

    fn actions(&mut self, source: StateId, position: usize, transition: &'a Transition, next: Target) -> Target {
        let next = self.hooks(&transition.hooks, ScopeId::TOP, next);
        self.probe(ProbeKind::Taken(source, position), ScopeId::TOP, transition.span, next)
    }

    /// Code that takes a transition by itself, if it goes between siblings that hold no states, so that what it
    /// leaves and enters is known beforehand. It must be the only one of its step.
    pub(super) fn spell_out(
        &mut self,
        survey: &Survey<'a>,
        source: StateId,
        position: usize,
        transition: &'a Transition,
        next: Target,
    ) -> Option<Target> {
        let Some(Destination::State(target)) = transition.to else { return None };
        let (from, to) = (&survey.graph[source], &survey.graph[target]);
        let are_leaves = from.kind == StateKind::Leaf && to.kind == StateKind::Leaf;
        let parent = self.parent_taking_turns(source).filter(|&parent| parent == to.parent)?;
        if !are_leaves || to.is_final || !is_short(&from.exit) {
            return None;
        }
        let (cell, since) = (self.memory.state(target).cell, self.memory.state(target).since);
        let mut next = self.arrival(survey, target, next);
        let before = if source == target { StateId::NONE } else { source };
        let from_returns = self.tables.states[usize::from(source.0) - 1].returns;
        next = self.code.push(Instruction::Arrive { cell, since, state: target, from: before, from_returns, next });
        next = self.actions(source, position, transition, next);
        if !transition.hooks.is_empty() {
            next = self.set_cell(cell, Cell::left(source), next);
        }
        next = self.set_cell(self.memory.state(parent).history, Cell::active(source), next);
        next = self.hooks(&from.exit, ScopeId::TOP, next);
        next = self.code.push(Instruction::Depart { state: source, next });
        let tree = self.outline.state_tree(source);
        Some(if tree == NodeId::NONE { next } else { self.halt(self.lane(tree), self.outline[tree].run, true, next) })
    }

    /// What follows `Arrive`, which the transitions into a state share.
    fn arrival(&mut self, survey: &Survey<'a>, state: StateId, then: Target) -> Target {
        if let Some(&known) = self.arrivals.get(&(state, then)) {
            return known;
        }
        let next = self.code.knowing(self.memory.state(state).cell, Cell::active(state), then);
        let mut next = self.entering(survey, state, next);
        let tree = self.outline.state_tree(state);
        if tree != NodeId::NONE {
            next = self.set_cell(self.lane(tree), Cell::IDLE, next);
        }
        self.arrivals.insert((state, then), next);
        next
    }

    pub(super) fn set_cell(&mut self, cell: Slot, value: Cell, next: Target) -> Target {
        if cell == Slot::NONE { next } else { self.code.push(Instruction::SetCell { cell, value, next }) }
    }
}
