//! Puts a copy of its subtree in the place of each `Use`, and numbers the nodes, states and transitions as a blob does.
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
pub use scopes::{ExpandedScope, ScopeId, Scoped, default_arguments, unknown_arguments};
pub use states::{ExpandedState, ExpandedTransition};

use crate::model::{Behaviour, Body, Expression, Hook};

/// A behaviour with all that it uses in place. Index it by [`NodeId`], [`StateId`] or [`ScopeId`].
pub struct Expansion<'a> {
    /// In pre-order, with the trees of the states in turn.
    nodes: Vec<ExpandedNode<'a>>,
    /// In pre-order. A tree has none.
    states: Vec<ExpandedState<'a>>,
    scopes: Vec<ExpandedScope<'a>>,
}

impl<'a> Expansion<'a> {
    /// `arguments` are for the behaviour's own parameters: its [`default_arguments`] or its [`unknown_arguments`].
    pub fn new(behaviour: &'a Behaviour, arguments: &'a [Expression]) -> Self {
        let top = ExpandedScope { behaviour, owner: None, caller: ScopeId::TOP, arguments, states: Vec::new() };
        let mut expansion = Expansion { nodes: Vec::new(), states: Vec::new(), scopes: vec![top] };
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
        let in_trees = self.nodes.iter().flat_map(|node| node.written.contents().hooks);
        self.states.iter().flat_map(|state| state.written.hooks()).chain(in_trees)
    }

    pub fn is_graph(&self) -> bool {
        !self.states.is_empty()
    }
}
