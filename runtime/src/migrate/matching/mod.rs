//! Tells which node and state of an edited behaviour is which of the old one.
//!
//! States go by their names. Nodes are matched across the whole behaviour, leaves first, since no label, wrapper or
//! move changes a leaf. A node with children then follows its leaves, as in GumTree. It takes O(n d log n) time for n
//! nodes that nest d deep, once for a pair of programs.

mod forest;
mod leaves;
mod pairs;
mod parents;
mod states;

use alloc::vec::Vec;

use self::forest::Forest;
use self::leaves::LeafMatcher;
pub(super) use self::pairs::{Pairing, Pairs, pair_by_key};
pub(super) use self::states::StateMatches;
use super::renames::Renames;
use crate::format::{Node, NodeId, NodeKind};
use crate::memory::Layout;

/// What each old node and state has become.
pub(super) struct Matches {
    pub nodes: Pairs<Node>,
    pub states: StateMatches,
}

impl Matches {
    pub fn new(old_layout: Layout<'_>, new_layout: Layout<'_>, renames: &Renames<'_>) -> Matches {
        let (old_blob, new_blob) = (old_layout.blob, new_layout.blob);
        let (old, new) = (&Forest::new(old_blob, |name| renames.variable(name)), &Forest::new(new_blob, |name| name));
        let states = StateMatches::new(old_blob, new_blob, renames, |a, b| old.outline(a) == new.outline(b));

        let mut trees: Vec<_> = (old_blob.states().ids().zip(old_blob.states().iter()))
            .filter_map(|(id, row)| Some((row.tree, new_blob.states().row(states.heir(id)?)?.tree)))
            .collect();
        if !old_blob.is_graph() && !new_blob.is_graph() {
            trees.push((NodeId::ROOT, NodeId::ROOT));
        }
        trees.retain(|&(before, after)| old.contains(before) && new.contains(after));

        let labelled = unique_labels(old, new);
        let leaves = LeafMatcher::new(old, new, &trees, &labelled).run();
        Matches { nodes: parents::with_parents(old, new, leaves, &labelled), states }
    }
}

/// The `Named` nodes whose label, and the `Use` nodes whose file and arguments, stand once in each behaviour.
fn unique_labels(old: &Forest<'_>, new: &Forest<'_>) -> Vec<(NodeId, NodeId)> {
    fn labels<'a>(forest: &'a Forest<'_>) -> impl Iterator<Item = ((&'a str, Option<u32>), NodeId)> {
        forest.nodes().filter_map(|(id, node)| match node.kind {
            NodeKind::Named => Some(((node.label, None), id)),
            NodeKind::Use => Some(((node.label, Some(node.exact)), id)),
            _ => None,
        })
    }
    pair_by_key(labels(old), labels(new), Pairing::Unique)
}
