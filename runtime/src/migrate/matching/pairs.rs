//! One-to-one matches between an old and a new table, and making them by a key.

use alloc::vec;
use alloc::vec::Vec;

use crate::format::{Nested, Node, NodeId, Table};

/// Pairs of an old and a new node, or state. Each is in at most one.
#[derive(Clone)]
pub(in crate::migrate) struct Pairs<R: Nested> {
    new_of: Vec<Option<R::Id>>,
    old_of: Vec<Option<R::Id>>,
}

impl<R: Nested> Pairs<R> {
    pub fn none(old_count: usize, new_count: usize) -> Self {
        Pairs { new_of: vec![None; old_count + 1], old_of: vec![None; new_count + 1] }
    }

    #[inline]
    pub fn new_of(&self, old: R::Id) -> Option<R::Id> {
        *self.new_of.get(usize::from(R::number(old)))?
    }

    #[inline]
    pub fn old_of(&self, new: R::Id) -> Option<R::Id> {
        *self.old_of.get(usize::from(R::number(new)))?
    }

    /// Pairs the two and returns true, unless either is paired already.
    pub fn insert(&mut self, old: R::Id, new: R::Id) -> bool {
        let slots =
            (self.new_of.get_mut(usize::from(R::number(old))), self.old_of.get_mut(usize::from(R::number(new))));
        let (Some(new_of @ None), Some(old_of @ None)) = slots else { return false };
        (*new_of, *old_of) = (Some(new), Some(old));
        true
    }

    /// Returns whether any of them was new.
    pub fn insert_all(&mut self, pairs: impl IntoIterator<Item = (R::Id, R::Id)>) -> bool {
        pairs.into_iter().fold(false, |any, (old, new)| self.insert(old, new) | any)
    }
}

impl Pairs<Node> {
    /// The child of a new node that is an old one, or else holds the first of what that held.
    pub fn child_holding(
        &self,
        old: Table<'_, Node>,
        node: NodeId,
        new: Table<'_, Node>,
        parent: NodeId,
    ) -> Option<NodeId> {
        let mut inside = (node.0..=u16::MAX).take_while(|&id| old.subtree(node).contains(id));
        inside.find_map(|id| new.child_towards(parent, self.new_of(NodeId(id))?))
    }
}

/// When things that share a key are paired. They are paired in their order.
#[derive(Clone, Copy)]
pub(in crate::migrate) enum Pairing {
    /// If there is one on each side.
    Unique,
    /// If there are as many as before.
    SameCount,
    /// As far as both sides go.
    Any,
}

/// Pairs old things with new ones that have the same key. The pairs come in the order of their keys.
pub(in crate::migrate) fn pair_by_key<K: Ord, T: Copy>(
    old: impl Iterator<Item = (K, T)>,
    new: impl Iterator<Item = (K, T)>,
    pairing: Pairing,
) -> Vec<(T, T)> {
    let mut all: Vec<_> = old.map(|(key, it)| (key, false, it)).chain(new.map(|(key, it)| (key, true, it))).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    let mut pairs = Vec::new();
    for group in all.chunk_by(|a, b| a.0 == b.0) {
        let (old, new) = group.split_at(group.partition_point(|&(_, is_new, _)| !is_new));
        let is_paired = match pairing {
            Pairing::Unique => old.len() == 1 && new.len() == 1,
            Pairing::SameCount => old.len() == new.len(),
            Pairing::Any => true,
        };
        if is_paired {
            pairs.extend(old.iter().zip(new).map(|(old, new)| (old.2, new.2)));
        }
    }
    pairs
}
