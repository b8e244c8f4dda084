//! Pairs the leaves of two behaviours, surest evidence first.
//!
//! What stands once on each side is paired, and each pair then spreads to equal neighbours, as in Heckel's diff. So
//! look-alikes are told apart by what is around them, and follow it when it moves.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::forest::{Forest, Limit, NodeFacts};
use super::parents::with_parents;
use super::{Pairing, Pairs, pair_by_key};
use crate::format::{Node, NodeId, NodeKind};

/// The innermost label, file or state's tree around a node that both behaviours have, by its number in the new one.
type Scope = NodeId;

pub(super) struct LeafMatcher<'a> {
    old: Side<'a>,
    new: Side<'a>,
    trees: &'a [(NodeId, NodeId)],
    labelled: &'a [(NodeId, NodeId)],
    pairs: Pairs<Node>,
}

struct Side<'a> {
    forest: &'a Forest<'a>,
    is_old: bool,
    /// By node. While they count, a leaf is paired only within its own.
    scopes: Vec<Scope>,
}

/// Two leaves that stand beside a pair. Lesser ones are surer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Neighbours {
    is_retuned: bool,
    /// How differently they are nested, compared with the pair.
    mismatch: usize,
    /// The leaves of the smallest old node that holds this leaf and the pair's.
    distance: usize,
    leaves: (NodeId, NodeId),
}

impl<'a> Side<'a> {
    fn new(forest: &'a Forest<'a>, is_old: bool, known: impl Iterator<Item = &'a (NodeId, NodeId)>) -> Self {
        let mut scopes = vec![NodeId::NONE; forest.len() + 1];
        known.for_each(|&(old, new)| scopes[usize::from(if is_old { old.0 } else { new.0 })] = new);
        Side { scopes: inherit(forest, scopes), forest, is_old }
    }

    fn scope(&self, id: NodeId) -> Scope {
        self.scopes[usize::from(id.0)]
    }

    /// The node's number in the new behaviour, if it is paired.
    fn paired(&self, pairs: &Pairs<Node>, id: NodeId) -> Option<NodeId> {
        if self.is_old { pairs.new_of(id) } else { pairs.old_of(id).and(Some(id)) }
    }

    /// For each node, the innermost paired one that is or holds it.
    fn contexts(&self, pairs: &Pairs<Node>) -> Vec<NodeId> {
        let own = (0..=self.forest.len() as u16).map(|id| self.paired(pairs, NodeId(id)).unwrap_or(NodeId::NONE));
        inherit(self.forest, own.collect())
    }
}

/// Gives each node that has no value that of its parent.
fn inherit(forest: &Forest<'_>, mut values: Vec<NodeId>) -> Vec<NodeId> {
    for (id, node) in forest.nodes() {
        if values[usize::from(id.0)] == NodeId::NONE {
            values[usize::from(id.0)] = values[usize::from(node.parent.0)];
        }
    }
    values
}

impl<'a> LeafMatcher<'a> {
    pub fn new(
        old: &'a Forest<'a>,
        new: &'a Forest<'a>,
        trees: &'a [(NodeId, NodeId)],
        labelled: &'a [(NodeId, NodeId)],
    ) -> Self {
        let side = |forest, is_old| Side::new(forest, is_old, trees.iter().chain(labelled));
        let pairs = Pairs::none(old.len(), new.len());
        LeafMatcher { old: side(old, true), new: side(new, false), trees, labelled, pairs }
    }

    pub fn run(mut self) -> Pairs<Node> {
        self.pair_within_scopes();
        // What is left may have moved out of its label, its file or its state.
        self.old.scopes.fill(NodeId::NONE);
        self.new.scopes.fill(NodeId::NONE);
        self.pair_within_scopes();
        self.pairs
    }

    fn pair_within_scopes(&mut self) {
        // A count or a cooldown tells apart leaves that are otherwise alike. A `Timeout` is too often put on or taken off.
        self.pair_unique(|node| {
            let is_telling = node.children == 1 && node.limit != Limit::None && node.kind != NodeKind::Timeout;
            is_telling.then_some((node.kind, node.limit))
        });
        // One `Wait` is often tuned to the length that another had, so those go by their neighbours.
        self.pair_unique(|node| (node.children != 1 && node.kind != NodeKind::Wait).then_some(()));
        self.spread();
        if self.old.forest.leaves.iter().all(|&leaf| self.pairs.new_of(leaf).is_some()) {
            return;
        }

        let known = with_parents(self.old.forest, self.new.forest, self.pairs.clone(), self.labelled);
        let contexts = [self.new.contexts(&known), self.old.contexts(&known)];
        let context = |side: &Side<'_>, id: NodeId| contexts[usize::from(side.is_old)][usize::from(id.0)];
        self.pair_leaves(Pairing::SameCount, |side, id, leaf| Some((context(side, id), leaf.exact)));
        self.pair_leaves(Pairing::SameCount, |_, _, leaf| Some(leaf.exact));
        self.pair_leaves(Pairing::Any, |side, id, leaf| Some((context(side, id), leaf.exact)));
        self.pair_leaves(Pairing::SameCount, |side, id, leaf| Some((context(side, id), leaf.name)));
        self.pair_leaves(Pairing::SameCount, |_, _, leaf| (!leaf.label.is_empty()).then_some(leaf.name));
    }

    /// Pairs the leaves of nodes whose key and contents stand once on each side, smaller nodes first.
    fn pair_unique<K: Ord>(&mut self, key: impl Fn(&NodeFacts<'_>) -> Option<K>) {
        let found = self.unpaired_by(Pairing::Unique, |side, id, node| {
            Some((node.leaves.len(), key(node)?, side.forest.contents(id)))
        });
        for (old, new) in found {
            let (old, new) = (self.old.forest.leaves_of(old), self.new.forest.leaves_of(new));
            self.pairs.insert_all(old.iter().copied().zip(new.iter().copied()));
        }
    }

    fn pair_leaves<K: Ord>(&mut self, pairing: Pairing, key: impl Fn(&Side<'_>, NodeId, &NodeFacts<'_>) -> Option<K>) {
        let found = self.unpaired_by(pairing, |side, id, node| key(side, id, node).filter(|_| node.children == 0));
        self.pairs.insert_all(found);
    }

    /// Pairs up, by their key and scope, the nodes whose first leaf is not paired yet.
    fn unpaired_by<K: Ord>(
        &self,
        pairing: Pairing,
        key: impl Fn(&Side<'_>, NodeId, &NodeFacts<'_>) -> Option<K>,
    ) -> Vec<(NodeId, NodeId)> {
        let key = &key;
        let [old, new] = [&self.old, &self.new].map(|side| {
            (side.forest.nodes())
                .filter(move |(_, node)| side.paired(&self.pairs, side.forest.leaves[node.leaves.start]).is_none())
                .filter_map(move |(id, node)| Some(((key(side, id, node)?, side.scope(id)), id)))
        });
        pair_by_key(old, new, pairing)
    }

    /// Pairs equal leaves that stand beside a pair, or at the same end of a scope, and goes on from those.
    fn spread(&mut self) {
        let (old, new) = (self.old.forest, self.new.forest);
        let paired = old.leaves.iter().filter_map(|&leaf| Some((leaf, self.pairs.new_of(leaf)?)));
        let mut waiting: BinaryHeap<_> = paired.flat_map(|pair| self.beside(pair)).flatten().map(Reverse).collect();
        for &(before, after) in self.trees.iter().chain(self.labelled) {
            let (before, after) = (&old[before].leaves, &new[after].leaves);
            let first = self.neighbours([before.start, after.start], [before.start, after.start], before.len());
            let last = self.neighbours([before.end - 1, after.end - 1], [before.end, after.end], before.len());
            waiting.extend([first, last].into_iter().flatten().map(Reverse));
        }
        while let Some(Reverse(Neighbours { leaves, .. })) = waiting.pop() {
            if self.pairs.insert(leaves.0, leaves.1) {
                waiting.extend(self.beside(leaves).into_iter().flatten().map(Reverse));
            }
        }
    }

    /// The leaves before a pair, and those after it, if they could be paired.
    fn beside(&self, (old, new): (NodeId, NodeId)) -> [Option<Neighbours>; 2] {
        let forest = self.old.forest;
        let positions = [forest[old].leaves.start, self.new.forest[new].leaves.start];
        let (before, after) = (positions.map(|it| it.wrapping_sub(1)), positions.map(|it| it + 1));
        [(before, positions), (after, after)].map(|(leaves, gaps)| {
            let around = forest.ancestors(old).map(|id| &forest[id].leaves).find(|around| around.contains(&leaves[0]));
            self.neighbours(leaves, gaps, around.map_or(usize::MAX, ExactSizeIterator::len))
        })
    }

    /// Weighs an old and a new leaf, given by their positions and by those of the gaps that they are reached across.
    fn neighbours(&self, leaves: [usize; 2], gaps: [usize; 2], distance: usize) -> Option<Neighbours> {
        let (old, new) = (self.old.forest, self.new.forest);
        let (before, after) = (*old.leaves.get(leaves[0])?, *new.leaves.get(leaves[1])?);
        let (old_gap, new_gap) = (old.gaps[gaps[0]], new.gaps[gaps[1]]);
        let mismatch = old_gap.closed.abs_diff(new_gap.closed) + old_gap.opened.abs_diff(new_gap.opened);
        let is_retuned = old[before].exact != new[after].exact;
        let are_waits = old[before].kind == NodeKind::Wait && new[after].kind == NodeKind::Wait;
        let is_free = self.pairs.new_of(before).is_none() && self.pairs.old_of(after).is_none();
        (is_free && self.old.scope(before) == self.new.scope(after) && (!is_retuned || are_waits && mismatch == 0))
            .then_some(Neighbours { is_retuned, mismatch, distance, leaves: (before, after) })
    }
}
