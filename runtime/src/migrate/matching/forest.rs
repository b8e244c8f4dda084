//! The nodes of one behaviour, with what matching asks of each worked out once.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::successors;
use core::ops::{Index, Range};

use crate::format::{Container, NodeId, NodeKind, hash, hash_on};

/// Every tree of a behaviour: the one, or those of its states.
pub(super) struct Forest<'a> {
    nodes: Vec<NodeFacts<'a>>,
    /// The nodes without children, in order.
    pub leaves: Vec<NodeId>,
    /// What lies before each leaf, and after the last.
    pub gaps: Vec<Gap>,
}

pub(super) struct NodeFacts<'a> {
    pub kind: NodeKind,
    pub parent: NodeId,
    pub label: &'a str,
    /// For a leaf, a hash of all that is written in it.
    pub exact: u32,
    /// A hash of its kind and its label, which tuning leaves alone.
    pub name: u64,
    pub limit: Limit,
    pub children: usize,
    /// Its leaves, by their positions in [`Forest::leaves`].
    pub leaves: Range<usize>,
}

/// A node's duration or count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Limit {
    None,
    Computed,
    Constant(u32),
}

/// How two neighbouring leaves stand to each other. Nodes with one child do not count, so wrapping changes nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    /// The nodes that end with the first leaf.
    pub closed: usize,
    /// The nodes that begin with the second.
    pub opened: usize,
}

impl<'a> Forest<'a> {
    /// `variable` gives the name by which a variable goes now.
    pub fn new(blob: Container<'a>, variable: impl Fn(&'a str) -> &'a str) -> Self {
        let mut forest = Forest { nodes: Vec::new(), leaves: Vec::new(), gaps: Vec::new() };
        for ((id, row), identity) in blob.nodes().ids().zip(blob.nodes().iter()).zip(blob.identities().iter()) {
            let first_leaf = forest.leaves.len();
            if row.end == id.0 + 1 {
                forest.leaves.push(id);
            }
            let label = blob.strings().get(identity.label);
            let label = if row.kind == NodeKind::Set { variable(label) } else { label };
            // An action stays itself when it comes to take time, or no longer does.
            let kind = if row.kind == NodeKind::Instant { NodeKind::Action } else { row.kind };
            forest.nodes.push(NodeFacts {
                kind: row.kind,
                parent: row.parent,
                label,
                exact: identity.exact,
                name: hash_on(hash(&[kind as u8]), label.as_bytes()),
                limit: Limit::None,
                children: 0,
                leaves: first_leaf..forest.leaves.len(),
            });
        }
        for tally in blob.tallies().iter() {
            if let Some(node) = forest.get_mut(tally.node) {
                node.limit = if tally.computed { Limit::Computed } else { Limit::Constant(tally.constant) };
            }
        }
        forest.gaps = vec![Gap::default(); forest.leaves.len() + 1];
        for id in blob.nodes().ids().rev() {
            let NodeFacts { parent, children, leaves: Range { start, end }, .. } = forest[id];
            forest.gaps[start].opened += usize::from(children > 1);
            forest.gaps[end].closed += usize::from(children > 1);
            if let Some(parent) = forest.get_mut(parent) {
                parent.children += 1;
                parent.leaves.end = parent.leaves.end.max(end);
            }
        }
        forest
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn contains(&self, id: NodeId) -> bool {
        (1..=self.len()).contains(&usize::from(id.0))
    }

    /// All of them, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &NodeFacts<'a>)> {
        self.nodes.iter().zip(1..).map(|(node, number)| (NodeId(number), node))
    }

    pub fn leaves_of(&self, id: NodeId) -> &[NodeId] {
        &self.leaves[self[id].leaves.clone()]
    }

    /// The nodes around one, innermost first.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |&id| Some(self[id].parent).filter(|&parent| parent != NodeId::NONE)).skip(1)
    }

    /// A hash of all that is written in a node's leaves, however they are wrapped and grouped.
    pub fn contents(&self, id: NodeId) -> u64 {
        self.leaves_of(id).iter().fold(0, |hash, &leaf| hash_on(hash, &self[leaf].exact.to_le_bytes()))
    }

    /// A hash of the names of a tree's leaves, if there is a tree.
    pub fn outline(&self, root: NodeId) -> Option<u64> {
        let leaves = self.contains(root).then(|| self.leaves_of(root))?;
        Some(leaves.iter().fold(0, |hash, &leaf| hash_on(hash, &self[leaf].name.to_le_bytes())))
    }

    fn get_mut(&mut self, id: NodeId) -> Option<&mut NodeFacts<'a>> {
        self.nodes.get_mut(usize::from(id.0).checked_sub(1)?)
    }
}

impl<'a> Index<NodeId> for Forest<'a> {
    type Output = NodeFacts<'a>;

    fn index(&self, id: NodeId) -> &NodeFacts<'a> {
        &self.nodes[usize::from(id.0) - 1]
    }
}
