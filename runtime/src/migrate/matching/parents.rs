//! Pairs the nodes that have children, by the leaves that they have in common.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::Pairs;
use super::forest::{Forest, NodeFacts};
use crate::format::{Node, NodeId, NodeKind};

/// An old and a new node that could be paired. Lesser ones are likelier.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The Dice coefficient of their paired leaves, in 65,536ths.
    similarity: Reverse<usize>,
    has_other_kind: bool,
    has_other_limit: bool,
    leaves_added_or_removed: usize,
    has_other_contents: bool,
    nodes: (NodeId, NodeId),
}

/// Adds the nodes with children to the pairs of leaves. `labelled` are paired whatever they hold.
pub(super) fn with_parents(
    old: &Forest<'_>,
    new: &Forest<'_>,
    mut pairs: Pairs<Node>,
    labelled: &[(NodeId, NodeId)],
) -> Pairs<Node> {
    let mut paired_before = Vec::from([0]);
    paired_before.extend(new.leaves.iter().scan(0, |count, &leaf| {
        *count += usize::from(pairs.old_of(leaf).is_some());
        Some(*count)
    }));
    let mut candidates = Vec::new();
    for (id, _) in old.nodes().filter(|(_, node)| node.children > 0) {
        add_candidates(old, new, &pairs, &paired_before, id, &mut candidates);
    }
    candidates.sort_unstable();
    pairs.insert_all(labelled.iter().copied());
    pairs.insert_all(candidates.into_iter().map(|candidate| candidate.nodes));

    // A label also pairs the decorators right around it and inside it, even if all their leaves are new.
    for &(before, after) in labelled {
        let is_alike = |&(a, b): &(NodeId, NodeId)| {
            old[a].kind == new[b].kind && can_take_over(&old[a], &new[b]) && old[a].children * new[b].children == 1
        };
        pairs.insert_all(old.ancestors(before).zip(new.ancestors(after)).take_while(is_alike));
        if old[before].kind == NodeKind::Named {
            let inside = (before.0 + 1..=old.len() as u16).zip(after.0 + 1..=new.len() as u16);
            pairs.insert_all(inside.map(|(a, b)| (NodeId(a), NodeId(b))).take_while(is_alike));
        }
    }
    pairs
}

/// `paired_before` says, for each position among the new leaves, how many before it are paired.
fn add_candidates(
    old: &Forest<'_>,
    new: &Forest<'_>,
    pairs: &Pairs<Node>,
    paired_before: &[usize],
    id: NodeId,
    candidates: &mut Vec<Candidate>,
) {
    let node = &old[id];
    let (mut all, mut telling) = (Vec::new(), Vec::new());
    for (before, after) in old.leaves_of(id).iter().filter_map(|&leaf| Some((&old[leaf], &new[pairs.new_of(leaf)?]))) {
        all.push(after.leaves.start);
        telling.extend(is_telling(before, after).then_some(after.leaves.start));
    }
    all.sort_unstable();
    telling.sort_unstable();

    // A node that holds most of these leaves holds the middle one.
    let samples = if telling.is_empty() { &all } else { &telling };
    let samples = [samples.first(), samples.get(samples.len() / 2), samples.last()];
    let around = samples.into_iter().flatten().flat_map(|&position| new.ancestors(new.leaves[position]));
    let mut around: Vec<_> = around.filter(|&other| can_take_over(node, &new[other])).collect();
    around.sort_unstable();
    around.dedup();
    for other in around {
        let NodeFacts { kind, limit, exact, ref leaves, .. } = new[other];
        let common = count_within(&all, leaves);
        if common == node.leaves.len() || count_within(&telling, leaves) > 0 {
            let paired = all.len() + paired_before[leaves.end] - paired_before[leaves.start];
            candidates.push(Candidate {
                similarity: Reverse((common << 17) / paired),
                has_other_kind: kind != node.kind,
                has_other_limit: limit != node.limit,
                leaves_added_or_removed: leaves.len().abs_diff(node.leaves.len()),
                has_other_contents: exact != node.exact,
                nodes: (id, other),
            });
        }
    }
}

/// Whether a pair of leaves shows that their parents have something in common. A `Wait` or a `Hold` is found anywhere.
fn is_telling(old: &NodeFacts<'_>, new: &NodeFacts<'_>) -> bool {
    !old.label.is_empty() || matches!(old.kind, NodeKind::If | NodeKind::WaitUntil) && old.exact == new.exact
}

/// Whether the new node can go on from the old one's place. An index into one list means nothing in another.
fn can_take_over(old: &NodeFacts<'_>, new: &NodeFacts<'_>) -> bool {
    family(old.kind) == family(new.kind) && (old.kind != NodeKind::ForEach || old.label == new.label)
}

/// Kinds that keep their place in the same way, so that one can take over from another.
fn family(kind: NodeKind) -> NodeKind {
    match kind {
        NodeKind::Steps => NodeKind::Sequence,
        NodeKind::TryInOrder => NodeKind::Selector,
        NodeKind::Any => NodeKind::Parallel,
        other => other,
    }
}

fn count_within(sorted: &[usize], range: &Range<usize>) -> usize {
    sorted.partition_point(|&it| it < range.end) - sorted.partition_point(|&it| it < range.start)
}
