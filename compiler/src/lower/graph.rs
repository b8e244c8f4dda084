//! Code for a graph's tick and its phases.

use std::collections::{BTreeMap, HashMap};

use aicc_runtime::format::{self, Cell, Ending, Instruction, NodeId, Phase, PhaseId, Pickers, Run, Target};

use super::outline::{ScopeId, Scoped};
use super::picking::Occasion;
use super::tally::Seconds;
use super::tree::Exits;
use super::{Lowering, Starts};
use crate::model::{Body, Expression, Graph, HookKind, Signal, State, StateId, StateKind, Trigger};

/// What a graph uses, so that its code can leave out the rest.
pub(super) struct Survey<'a> {
    pub graph: &'a Graph,
    pub has_locks: bool,
    has_finals: bool,
    has_immediates: bool,
    raises: bool,
    /// For each state, the number of its first transition.
    first_transitions: Vec<u16>,
    /// For each transition, its `after`.
    afters: Vec<Option<Seconds>>,
}

impl Survey<'_> {
    pub fn transition(&self, state: StateId, position: usize) -> (format::TransitionId, Option<Seconds>) {
        let number = self.first_transitions[usize::from(state.0) - 1] + position as u16;
        (format::TransitionId(number), self.afters[usize::from(number)])
    }

    /// Whether a state's tree must queue this result. With raised events it counts towards a full queue.
    fn reports(&self, state: &State, ending: Ending) -> bool {
        let hears = |signal: &Signal| matches!(signal, Signal::Ending(heard) if *heard == ending);
        self.raises || state.all_transitions().any(|t| matches!(&t.on, Trigger::Signals(all) if all.iter().any(hears)))
    }
}

pub(super) fn at_top(expression: &Expression) -> Scoped<'_> {
    Scoped { expression, scope: ScopeId::TOP }
}

/// What a state does as the active ones are visited in turn, given what follows.
type Visit<'v, 'a> = &'v dyn Fn(&mut Lowering<'a>, StateId, Target) -> Target;

impl<'a> Lowering<'a> {
    pub(super) fn graph(&mut self, graph: &'a Graph) -> Starts {
        let survey = self.survey(graph);
        graph.ids().for_each(|state| self.describe_state(&survey, state));
        let [on_signal, immediately] =
            [Occasion::Signal, Occasion::Immediately].map(|occasion| self.picker(&survey, occasion));
        self.tables.pickers.push(Pickers { on_signal, immediately });
        let other_phases = self.phases(&survey);
        let next = self.poll_and_update(&survey);
        let tick = self.code.push(Instruction::Begin { next });
        let quiet_tick = if survey.has_immediates { tick } else { self.once_entered(graph, next, tick) };
        Starts { tick, quiet_tick, other_phases }
    }

    /// Goes to `next` if the graph has been entered. Code that starts by finding an active state need not ask first.
    fn once_entered(&mut self, graph: &Graph, next: Target, no: Target) -> Target {
        match self.code.instruction(next) {
            Some(Instruction::Switch { cell, first, jumps, otherwise })
                if graph.ids().any(|state| self.memory.state(state).cell == cell) =>
            {
                let otherwise = self.if_active(StateId::ROOT, otherwise, no);
                self.code.push(Instruction::Switch { cell, first, jumps, otherwise })
            }
            _ => self.if_active(StateId::ROOT, next, no),
        }
    }

    pub(super) fn parent_taking_turns(&self, state: StateId) -> Option<StateId> {
        let Body::Graph(graph) = &self.behaviour.body else { return None };
        graph.lineage(state).nth(1).filter(|&parent| graph[parent].kind == StateKind::States)
    }

    fn survey(&mut self, graph: &'a Graph) -> Survey<'a> {
        let transitions = || graph.states.iter().flat_map(State::all_transitions);
        let in_states = graph.states.iter().flat_map(State::hooks);
        let in_trees = self.outline.ids().flat_map(|node| self.outline[node].node.hooks());
        let raises = in_states.chain(in_trees).any(|hook| matches!(hook.kind, HookKind::Raise(_)));
        let counts = graph.states.iter().map(|state| state.all_transitions().count() as u16);
        let mut seconds = |after| match self.outline.constant(at_top(after)) {
            Some(raw) => Seconds::Constant(format::Data::from_raw(raw)),
            None => Seconds::Kept(self.memory.reserve(size_of::<f32>())),
        };
        Survey {
            graph,
            has_locks: graph.states.iter().any(|state| state.locked.is_some()),
            has_finals: graph.states.iter().any(|state| state.is_final),
            has_immediates: transitions().any(|transition| matches!(transition.on, Trigger::Immediately)),
            raises,
            first_transitions: counts.scan(0, |total, count| Some(std::mem::replace(total, *total + count))).collect(),
            afters: transitions().map(|transition| transition.after.as_ref().map(&mut seconds)).collect(),
        }
    }

    fn poll_and_update(&mut self, survey: &Survey<'a>) -> Target {
        let graph = survey.graph;
        let mut next = self.if_done(graph, StateId::ROOT, Target::SUCCESS, Target::RUNNING);
        let reports =
            |state: &State| [Ending::Success, Ending::Failure].iter().any(|&ending| survey.reports(state, ending));
        next = self.settle_if(survey.has_immediates || graph.states.iter().any(reports), next);
        let updates =
            self.each_active(graph, StateId::ROOT, next, &|this, state, next| this.update(survey, state, next));
        let after_step = self.settle_if(survey.has_immediates || survey.raises || survey.has_finals, updates);
        // A guard that takes nothing may still write an `Out` variable that an `Immediately` transition reads.
        self.poll(survey, after_step, if survey.has_immediates { after_step } else { updates })
    }

    /// For a state that is active.
    fn if_done(&mut self, graph: &Graph, state: StateId, yes: Target, no: Target) -> Target {
        let children = &graph[state].children;
        if graph[state].kind == StateKind::Layers {
            return children.iter().rev().fold(yes, |yes, &layer| self.if_done(graph, layer, yes, no));
        }
        self.active_child(children, no, |_, child, _| if graph[child].is_final { yes } else { no })
    }

    fn update(&mut self, survey: &Survey<'a>, state: StateId, mut next: Target) -> Target {
        let (row, tree) = (&survey.graph[state], self.outline.state_tree(state));
        if tree != NodeId::NONE {
            let [success, failure] = [Ending::Success, Ending::Failure].map(|ending| {
                if survey.reports(row, ending) {
                    self.code.push(Instruction::Report { state, ending, next })
                } else {
                    next
                }
            });
            next = self.node(tree, Exits::new(success, failure, next));
        }
        self.hooks(&row.update, ScopeId::TOP, next)
    }

    fn phases(&mut self, survey: &Survey<'a>) -> Target {
        let graph = survey.graph;
        let end = self.settle_if(survey.has_immediates || survey.raises, Target::SUCCESS);
        let mut hooks: BTreeMap<PhaseId, HashMap<StateId, _>> = BTreeMap::new();
        for (state, (phase, own)) in graph.ids().flat_map(|id| graph[id].phases.iter().map(move |phase| (id, phase))) {
            hooks.entry(PhaseId(self.entries.phase(phase) as u16)).or_default().insert(state, own);
        }
        for (phase, hooks) in hooks {
            let run = |this: &mut Self, state, next| {
                hooks.get(&state).map_or(next, |own| this.hooks(own, ScopeId::TOP, next))
            };
            let start = self.each_active(graph, StateId::ROOT, end, &run);
            let code = self.if_active(StateId::ROOT, start, Target::SUCCESS);
            self.tables.phases.push(Phase { phase, code });
        }
        self.if_active(StateId::ROOT, if survey.has_immediates { end } else { Target::SUCCESS }, Target::SUCCESS)
    }

    fn settle_if(&mut self, is_needed: bool, next: Target) -> Target {
        if is_needed { self.code.push(Instruction::Settle { next }) } else { next }
    }

    /// Parents first, and layers in order.
    fn each_active(&mut self, graph: &'a Graph, state: StateId, next: Target, visit: Visit<'_, 'a>) -> Target {
        let children = &graph[state].children;
        let below = if graph[state].kind == StateKind::Layers {
            children.iter().rev().fold(next, |next, &layer| self.each_active(graph, layer, next, visit))
        } else {
            self.active_child(children, next, |this, child, next| this.each_active(graph, child, next, visit))
        };
        visit(self, state, below)
    }

    /// Goes to the code that `case` writes for the one of these siblings that is active.
    pub(super) fn active_child(
        &mut self,
        children: &[StateId],
        next: Target,
        mut case: impl FnMut(&mut Self, StateId, Target) -> Target,
    ) -> Target {
        let Some(cell) = children.first().map(|&child| self.memory.state(child).cell) else { return next };
        let mut cases = Vec::new();
        for &child in children.iter().rev() {
            cases.push((Run::only(child.0), case(self, child, self.code.knowing(cell, Cell::active(child), next))));
        }
        cases.reverse();
        self.code.dispatch(cell, &cases, next)
    }
}
