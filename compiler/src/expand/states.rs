//! The states and their transitions. A state's id in the model counts within its file, and here within the behaviour.

use std::ops::Index;

use aicc_runtime::format::{NodeId, StateId, StateKind, TransitionId};

use super::{Expansion, ScopeId, Scoped};
use crate::model::{Destination, Graph, State, Transition};

pub struct ExpandedState<'a> {
    /// For its name, its hooks and its lock. The ids in it are those of its file.
    pub written: &'a State,
    pub kind: StateKind,
    pub scope: ScopeId,
    pub parent: StateId,
    pub children: Vec<StateId>,
    /// The number after that of its last descendant.
    pub end: u16,
    /// The descendant that entering it by default leads to. Layers are all entered.
    pub initial: Option<StateId>,
    pub tree: Option<NodeId>,
    pub interrupts: Vec<ExpandedTransition<'a>>,
    pub transitions: Vec<ExpandedTransition<'a>>,
}

pub struct ExpandedTransition<'a> {
    pub written: &'a Transition,
    pub id: TransitionId,
    pub scope: ScopeId,
    pub source: StateId,
    pub to: Option<Destination>,
    pub is_interrupt: bool,
}

impl<'a> ExpandedState<'a> {
    /// Its interrupts, then its transitions.
    pub fn all_transitions(&self) -> impl Iterator<Item = &ExpandedTransition<'a>> {
        self.interrupts.iter().chain(&self.transitions)
    }
}

impl<'a> ExpandedTransition<'a> {
    pub fn when(&self) -> Option<Scoped<'a>> {
        self.written.when.as_ref().map(|expression| Scoped { expression, scope: self.scope })
    }

    pub fn after(&self) -> Option<Scoped<'a>> {
        self.written.after.as_ref().map(|expression| Scoped { expression, scope: self.scope })
    }

    /// The state that it names, which `Previous` does not.
    pub fn target(&self) -> Option<StateId> {
        if let Some(Destination::State(target)) = self.to { Some(target) } else { None }
    }
}

impl<'a> Index<StateId> for Expansion<'a> {
    type Output = ExpandedState<'a>;

    fn index(&self, state: StateId) -> &ExpandedState<'a> {
        &self.states[usize::from(state.0) - 1]
    }
}

impl<'a> Expansion<'a> {
    pub fn state_ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (1..=self.states.len() as u16).map(StateId)
    }

    /// In the order of their ids.
    pub fn transitions(&self) -> impl Iterator<Item = &ExpandedTransition<'a>> {
        self.states.iter().flat_map(ExpandedState::all_transitions)
    }

    /// The state that the file of `scope` knows as `in_file`.
    pub fn state_in(&self, scope: ScopeId, in_file: StateId) -> StateId {
        self[scope].states[usize::from(in_file.0) - 1]
    }

    /// The state, its parent, and so on up to the graph.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| Some(self[state].parent).filter(|&parent| parent != StateId::NONE))
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn is_within(&self, inner: StateId, outer: StateId) -> bool {
        (outer.0..self[outer].end).contains(&inner.0)
    }

    pub(super) fn add_state(&mut self, graph: &'a Graph, in_file: StateId, scope: ScopeId, parent: StateId) -> StateId {
        let (written, position) = (&graph[in_file], self.states.len());
        let id = StateId(position as u16 + 1);
        let tree = written.tree.as_ref().map(|root| self.add_node(root, scope, NodeId::NONE));
        self.scopes[scope.0].states.push(id);
        let (children, interrupts, transitions, initial, end) = Default::default();
        let kind = written.kind;
        self.states.push(ExpandedState {
            written,
            kind,
            scope,
            parent,
            children,
            end,
            initial,
            tree,
            interrupts,
            transitions,
        });
        let children = written.children.iter().map(|&child| self.add_state(graph, child, scope, id)).collect();
        (self.states[position].children, self.states[position].end) = (children, self.states.len() as u16 + 1);
        id
    }

    /// Fills in what names other states, once all of them have their numbers.
    pub(super) fn resolve_destinations(&mut self) {
        let mut count = 0;
        for source in self.state_ids() {
            let ExpandedState { written, scope, .. } = self[source];
            let mut expand = |written: &'a Transition, is_interrupt| {
                let to = written.to.map(|to| match to {
                    Destination::State(target) => Destination::State(self.state_in(scope, target)),
                    Destination::Previous => to,
                });
                count += 1;
                ExpandedTransition { written, id: TransitionId(count - 1), scope, source, to, is_interrupt }
            };
            let interrupts = written.interrupts.iter().map(|it| expand(it, true)).collect();
            let transitions = written.transitions.iter().map(|it| expand(it, false)).collect();
            let initial = written.default_target().map(|target| self.state_in(scope, target));
            let state = &mut self.states[usize::from(source.0) - 1];
            (state.interrupts, state.transitions, state.initial) = (interrupts, transitions, initial);
        }
    }
}
