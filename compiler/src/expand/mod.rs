//! Puts subtrees, used graphs and node arguments in place, and numbers the nodes, states and transitions as a blob does.
//!
//! The model holds each file once, as it is written. The lints, the lowering and the pictures read an [`Expansion`]
//! instead, whose entries each point to what is written and to the scope in which its names are looked up.
//!
//! Expanding cannot fail or run away, because the checker has already held the size of the result against the limits.

#![allow(missing_docs)]

mod kinds;
mod nodes;
mod scopes;
mod states;

use aicc_runtime::format::{NodeId, StateId};
pub use kinds::{Cleanup, Family, Properties};
pub use nodes::{ExpandedNode, Preemptible};
pub(crate) use scopes::unknown_arguments;
pub use scopes::{ExpandedScope, Owner, ScopeId, Scoped, default_arguments, tunable_arguments};
pub use states::{ExpandedState, ExpandedTransition, ScopedHooks, StatePart};

use crate::model::{Behaviour, Body, Expression, Hook};

/// A behaviour with all that it uses in place. Index it by [`NodeId`], [`StateId`] or [`ScopeId`].
pub struct Expansion<'a> {
    /// In pre-order, with the trees of the states in turn.
    nodes: Vec<ExpandedNode<'a>>,
    /// In pre-order. A tree has none.
    states: Vec<ExpandedState<'a>>,
    scopes: Vec<ExpandedScope<'a>>,
    /// Whether the behaviour's own node parameters get their defaults, or stay as they are written.
    takes_defaults: bool,
}

impl<'a> Expansion<'a> {
    /// The behaviour as it runs alone. `arguments` are its [`tunable_arguments`], or its [`default_arguments`].
    pub fn new(behaviour: &'a Behaviour, arguments: &'a [Expression]) -> Self {
        Self::expand(behaviour, arguments, true)
    }

    /// The behaviour whatever a user gives it. `arguments` are its [`unknown_arguments`].
    pub(crate) fn for_any_user(behaviour: &'a Behaviour, arguments: &'a [Expression]) -> Self {
        Self::expand(behaviour, arguments, false)
    }

    fn expand(behaviour: &'a Behaviour, arguments: &'a [Expression], takes_defaults: bool) -> Self {
        let top = ExpandedScope { behaviour, owner: None, caller: ScopeId::TOP, arguments };
        let mut expansion = Expansion { nodes: Vec::new(), states: Vec::new(), scopes: vec![top], takes_defaults };
        match &behaviour.body {
            Body::Tree(root) => _ = expansion.add_node(root, ScopeId::TOP, NodeId::NONE),
            Body::Graph(graph) => _ = expansion.add_state(graph, StateId::ROOT, ScopeId::TOP, StateId::NONE),
        }
        expansion.resolve_destinations();
        expansion.mark_preemptible();
        expansion
    }

    /// Those of the states and their transitions, then those of the nodes.
    pub fn hooks(&self) -> impl Iterator<Item = &'a Hook> {
        let in_trees = self.nodes.iter().flat_map(|node| node.written.hooks());
        self.states.iter().flat_map(|state| &state.parts).flat_map(|part| part.written.hooks()).chain(in_trees)
    }

    pub fn is_graph(&self) -> bool {
        !self.states.is_empty()
    }
}
