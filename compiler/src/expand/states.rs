//! The states and their transitions. A state's id in the model counts within its file, and here within the behaviour.

use std::ops::Index;

use aicc_runtime::format::{NodeId, StateId, StateKind, TransitionId};

use super::{Expansion, Owner, ScopeId, Scoped};
use crate::model::{Body, Declaration, Destination, Graph, Hook, State, Transition};

pub struct ExpandedState<'a> {
    pub declaration: &'a Declaration,
    /// The state as its own file has it, then the graph that it uses, the one that this uses, and so on.
    pub parts: Vec<StatePart<'a>>,
    pub kind: StateKind,
    pub is_final: bool,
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

/// What one file says of a state. The ids in it are those of that file.
#[derive(Clone, Copy)]
pub struct StatePart<'a> {
    pub written: &'a State,
    pub scope: ScopeId,
}

/// A list of hooks, and the scope whose names they mean.
pub type ScopedHooks<'a> = (&'a [Hook], ScopeId);

pub struct ExpandedTransition<'a> {
    pub written: &'a Transition,
    pub id: TransitionId,
    pub scope: ScopeId,
    pub source: StateId,
    pub to: Option<Destination>,
    pub is_interrupt: bool,
}

impl<'a> ExpandedState<'a> {
    /// The part that gives it its name.
    pub fn declared(&self) -> StatePart<'a> {
        self.parts[0]
    }

    /// The user's hooks run before those of the graph that it uses.
    pub fn enter(&self) -> impl DoubleEndedIterator<Item = ScopedHooks<'a>> {
        self.parts.iter().map(|part| (&*part.written.enter, part.scope))
    }

    pub fn update(&self) -> impl DoubleEndedIterator<Item = ScopedHooks<'a>> {
        self.parts.iter().map(|part| (&*part.written.update, part.scope))
    }

    /// The user's hooks run last.
    pub fn exit(&self) -> impl DoubleEndedIterator<Item = ScopedHooks<'a>> {
        self.parts.iter().rev().map(|part| (&*part.written.exit, part.scope))
    }

    /// A phase comes once for each part that has hooks for it.
    pub fn phases(&self) -> impl Iterator<Item = (&'a Declaration, ScopedHooks<'a>)> {
        let of_part = |&StatePart { written, scope }: &StatePart<'a>| {
            written.phases.iter().map(move |(phase, hooks)| (&**phase, (&**hooks, scope)))
        };
        self.parts.iter().flat_map(of_part)
    }

    /// It is locked while any of these is true.
    pub fn locks(&self) -> impl DoubleEndedIterator<Item = Scoped<'a>> {
        self.parts
            .iter()
            .filter_map(|part| Some(Scoped { expression: part.written.locked.as_ref()?, scope: part.scope }))
    }

    pub(crate) fn has_lock(&self) -> bool {
        self.locks().next().is_some()
    }

    /// Its interrupts, then its transitions.
    pub fn all_transitions(&self) -> impl Iterator<Item = &ExpandedTransition<'a>> {
        self.interrupts.iter().chain(&self.transitions)
    }
}

impl<'a> ExpandedTransition<'a> {
    pub fn when(&self) -> Option<Scoped<'a>> {
        self.written.when.as_ref().map(|expression| Scoped { expression, scope: self.scope })
    }

    pub fn held(&self) -> Option<Scoped<'a>> {
        self.written.held.as_ref().map(|expression| Scoped { expression, scope: self.scope })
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
        let root = self[scope].owner.map_or(StateId::ROOT, |owner| owner.state);
        match in_file {
            StateId::NONE => self.lineage(root).nth(1).unwrap_or(root),
            _ => StateId(root.0 + in_file.0 - StateId::ROOT.0),
        }
    }

    /// Such as `Combat.Melee`. That of the graph itself is empty.
    pub fn path(&self, state: StateId) -> String {
        let inside_root = self.lineage(state).filter(|&state| state != StateId::ROOT);
        let mut names: Vec<&str> = inside_root.map(|state| &*self[state].declaration.name).collect();
        names.reverse();
        names.join(".")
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
        let (position, declared) = (self.states.len(), &graph[in_file]);
        let id = StateId(position as u16 + 1);
        // The last part has the children and the tree.
        let (mut graph, mut last) = (graph, StatePart { written: declared, scope });
        let mut parts = vec![last];
        while let Some(used) = &last.written.used
            && let Body::Graph(inner) = &used.behaviour.body
        {
            let scope = self.add_scope(Owner { used, node: NodeId::NONE, state: id }, last.scope);
            (graph, last) = (inner, StatePart { written: &inner[StateId::ROOT], scope });
            parts.push(last);
        }
        let tree = last.written.tree.as_ref().map(|root| self.add_node(root, last.scope, NodeId::NONE));
        self.states.push(ExpandedState {
            declaration: &declared.declaration,
            parts,
            kind: declared.kind,
            is_final: declared.is_final,
            parent,
            children: Vec::new(),
            end: 0,
            initial: None,
            tree,
            interrupts: Vec::new(),
            transitions: Vec::new(),
        });
        let children =
            last.written.children.iter().map(|&child| self.add_state(graph, child, last.scope, id)).collect();
        (self.states[position].children, self.states[position].end) = (children, self.states.len() as u16 + 1);
        id
    }

    /// One list of a state's transitions from all its parts: those of a used graph come before its user's.
    fn gather(
        &self,
        state: StateId,
        list: fn(&State) -> &[Transition],
    ) -> impl Iterator<Item = (&'a Transition, ScopeId)> {
        let parts = self[state].parts.iter().rev();
        parts.flat_map(move |&StatePart { written, scope }| list(written).iter().map(move |it| (it, scope)))
    }

    /// Fills in what names other states, once all of them have their numbers.
    pub(super) fn resolve_destinations(&mut self) {
        let mut count = 0;
        for source in self.state_ids() {
            let mut expand = |(written, scope): (&'a Transition, ScopeId), is_interrupt| {
                let to = written.to.map(|to| match to {
                    Destination::State(target) => Destination::State(self.state_in(scope, target)),
                    Destination::Previous => to,
                });
                count += 1;
                ExpandedTransition { written, id: TransitionId(count - 1), scope, source, to, is_interrupt }
            };
            let ExpandedState { parts, kind, children, .. } = &self[source];
            // The graph itself has no parent to give its entries to.
            let entered = (source == StateId::ROOT).then_some(&source).into_iter().chain(children);
            let entries = entered.flat_map(|&state| self.gather(state, |it| &it.entries));
            let interrupts =
                entries.chain(self.gather(source, |it| &it.interrupts)).map(|it| expand(it, true)).collect();
            let transitions = self.gather(source, |it| &it.transitions).map(|it| expand(it, false)).collect();
            let named = parts.iter().find_map(|part| Some(self.state_in(part.scope, part.written.initial?)));
            let initial = named.or(children.first().copied().filter(|_| *kind == StateKind::States));
            let state = &mut self.states[usize::from(source.0) - 1];
            (state.interrupts, state.transitions, state.initial) = (interrupts, transitions, initial);
        }
    }
}
