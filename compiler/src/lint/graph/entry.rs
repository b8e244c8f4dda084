//! States that nothing enters.

use std::collections::{HashMap, HashSet};

use crate::base::{Code, Problem, quoted};
use crate::expand::{Expansion, ScopeId};
use crate::model::{Destination, History, StateId, StateKind};

/// Only the states from which the other lost ones would be reached, since a transition to those mends the rest.
pub(super) fn warnings(graph: &Expansion) -> Vec<Problem> {
    let mut reached = Reachable { graph, seen: HashSet::new() };
    reached.add_with_consequences(Fact::EnteredByDefault(StateId::ROOT));
    let is_outermost = |&state: &StateId| !reached.has(state) && reached.has(graph[state].parent);
    let lost: Vec<StateId> = graph.state_ids().filter(is_outermost).collect();
    // A state that is still lost after the earlier ones are entered may lead to those, so go through them backwards too.
    let mut causes = reached.causes(reached.causes(lost.into_iter()).into_iter().rev());
    causes.reverse();

    let mut sources = HashMap::new();
    for transition in graph.transitions().filter(|it| !reached.has(it.source) && it.scope == ScopeId::TOP) {
        if let Some(target) = transition.target() {
            sources.entry(target).or_insert(transition.written.span);
        }
    }
    let warning = |id: StateId| {
        let (state, is_alone) = (graph[id].declaration, graph[graph[id].parent].children.len() == 2);
        let message = format!("nothing enters the state {}", quoted(&graph.path(id)));
        let or_layers = if is_alone && !graph[id].children.is_empty() {
            "; to run both at once, write `layers` for `states`"
        } else {
            ""
        };
        let help = format!("add a transition with `to: {}`, or remove the state{or_layers}", state.name);
        let problem = Problem::new(Code::StateNeverEntered, state.site.span, message, help);
        match sources.get(&id) {
            Some(&span) => problem.with_note(span, "this leads to it, but from a state that is never entered"),
            None => problem,
        }
    };
    causes.into_iter().filter(|&state| graph[state].declared().scope == ScopeId::TOP).map(warning).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Entered(StateId),
    /// As a target, so that it picks its own children.
    EnteredByDefault(StateId),
    /// Each of its children that is ever active can be entered again by default: by history, or as `Previous`.
    Remembers(StateId),
}

/// All that can happen if every guard is true at some time.
#[derive(Clone)]
struct Reachable<'a> {
    graph: &'a Expansion<'a>,
    seen: HashSet<Fact>,
}

impl Reachable<'_> {
    fn has(&self, state: StateId) -> bool {
        self.seen.contains(&Fact::Entered(state))
    }

    /// Those of the states that entering the ones before them does not lead to.
    fn causes(&self, states: impl Iterator<Item = StateId>) -> Vec<StateId> {
        let mut supposed = self.clone();
        let is_cause = |&state: &StateId| {
            let is_lost = !supposed.has(state);
            supposed.add_with_consequences(Fact::EnteredByDefault(state));
            is_lost
        };
        states.filter(is_cause).collect()
    }

    fn add_with_consequences(&mut self, first: Fact) {
        let mut waiting = vec![first];
        while let Some(fact) = waiting.pop() {
            if self.seen.insert(fact) {
                self.follow(fact, &mut waiting);
            }
        }
    }

    fn follow(&self, fact: Fact, next: &mut Vec<Fact>) {
        let graph = self.graph;
        match fact {
            Fact::EnteredByDefault(state) => {
                next.push(Fact::Entered(state));
                match graph[state].initial {
                    Some(target) => self.enter_target(state, target, next),
                    None => next.extend(graph[state].children.iter().copied().map(Fact::EnteredByDefault)),
                }
            }
            Fact::Remembers(state) => {
                next.extend(
                    graph[state].children.iter().copied().filter(|&it| self.has(it)).map(Fact::EnteredByDefault),
                );
            }
            Fact::Entered(state) => {
                let parent = graph[state].parent;
                next.extend((parent != StateId::NONE).then_some(Fact::Entered(parent)));
                next.extend(self.seen.contains(&Fact::Remembers(parent)).then_some(Fact::EnteredByDefault(state)));
                for transition in graph[state].all_transitions() {
                    match transition.to {
                        Some(Destination::State(target)) => {
                            self.enter_target(state, target, next);
                            next.extend(
                                (transition.written.history == History::Shallow).then_some(Fact::Remembers(target)),
                            );
                        }
                        Some(Destination::Previous) => {
                            let initial = graph[parent].initial.into_iter().flat_map(|it| graph.lineage(it));
                            next.extend(initial.filter(|&it| graph[it].parent == parent).map(Fact::EnteredByDefault));
                            next.push(Fact::Remembers(parent));
                        }
                        None => {}
                    }
                }
            }
        }
    }

    /// Enters the target, and by default each layer beside the way down to it.
    fn enter_target(&self, source: StateId, target: StateId, next: &mut Vec<Fact>) {
        let graph = self.graph;
        next.push(Fact::EnteredByDefault(target));
        let is_on_the_way =
            |&state: &StateId| state != StateId::ROOT && (state == target || !graph.is_within(source, state));
        for state in graph.lineage(target).take_while(is_on_the_way) {
            let parent = &graph[graph[state].parent];
            if parent.kind == StateKind::Layers {
                next.extend(
                    parent.children.iter().copied().filter(|&layer| layer != state).map(Fact::EnteredByDefault),
                );
            }
        }
    }
}
