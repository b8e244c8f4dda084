//! Finds where a tree carries on when the node that was running is gone: at whatever now stands in its place.

use super::kind;
use super::matching::Pairs;
use crate::format::{Container, EntryPointKind, Node, NodeId, NodeKind, Table};

/// A place in the new behaviour to carry on from.
#[derive(Clone, Copy)]
pub(super) struct Resumption {
    pub node: NodeId,
    /// [`EntryPointKind::Start`], [`EntryPointKind::End`] or [`EntryPointKind::NextChild`].
    pub kind: EntryPointKind,
}

impl Resumption {
    /// Looks in each node around `gone` in turn, innermost first, until one of them is still there.
    pub fn after(old: Container<'_>, new: Container<'_>, pairs: &Pairs<Node>, gone: NodeId) -> Option<Resumption> {
        let kind = |node| kind(new, node);
        let (old, new) = (old.nodes(), new.nodes());
        let (before, after) = old.lineage(gone).skip(1).find_map(|it| Some((it, pairs.new_of(it)?)))?;
        let is_inside = |id: &u16| old.is_inside(NodeId(*id), before);
        let leaf_inside = |id: u16| {
            pairs.new_of(NodeId(id)).filter(|&it| old.subtree(NodeId(id)).count == 1 && new.is_inside(it, after))
        };
        let previous = (0..gone.0).rev().take_while(is_inside).find_map(leaf_inside);
        // A node that only had to start again, such as an action whose memory has changed, comes next itself.
        let next = (gone.0..=u16::MAX).take_while(is_inside).find_map(leaf_inside);

        // The two may have been grouped since.
        let holds_both = |&it: &NodeId| next.is_some_and(|next| new.is_inside(next, it));
        let group = previous.and_then(|previous| new.lineage(previous).find(holds_both));
        let parent = group.filter(|&it| kind(it).is_ordered()).unwrap_or(after);
        let start = |node| Some(Resumption { node, kind: EntryPointKind::Start });
        match kind(parent) {
            kind if kind.is_parallel() => None,
            NodeKind::Selector | NodeKind::Random | NodeKind::Utility => start(parent),
            NodeKind::Shuffle | NodeKind::Cycle => Some(Resumption { node: parent, kind: EntryPointKind::NextChild }),
            kind if kind.is_ordered()
                && let Some(done) = previous.and_then(|it| new.child_towards(parent, it)) =>
            {
                match NodeId(new.row(done)?.end) {
                    following if new.is_inside(following, parent) => start(following),
                    _ => Some(Resumption { node: parent, kind: EntryPointKind::End }),
                }
            }
            _ => new.children(parent).next().and_then(start),
        }
    }

    /// The innermost node that is running while the tree is here.
    pub fn holder(self, nodes: Table<'_, Node>) -> NodeId {
        if self.kind == EntryPointKind::Start { nodes.parent(self.node) } else { self.node }
    }
}
