//! Carries over how far each `Resume`, `Shuffle` and `Cycle` has got. That follows the children, wherever they now stand.

use alloc::vec::Vec;

use super::copy::{Copier, CopyOp, offset};
use super::matching::Pairs;
use super::{Loss, LossKind};
use crate::format::{Bookmark, Cell, Container, Field, Node, NodeId, NodeKind, Slot};
use crate::memory::cell;

/// What becomes of one old bookmark.
pub(super) struct BookmarkPlan {
    pub old: Bookmark,
    pub new: Option<Bookmark>,
    kind: NodeKind,
    /// For each old child, the position of the new one that holds it.
    heirs: Vec<Option<usize>>,
}

fn bookmark_of(blob: Container<'_>, node: NodeId) -> Option<Bookmark> {
    blob.bookmarks().find_sorted(|bookmark| bookmark.node.cmp(&node))
}

impl BookmarkPlan {
    pub fn new(old: Container<'_>, new: Container<'_>, pairs: &Pairs<Node>, bookmark: Bookmark) -> Option<Self> {
        let partner = pairs.new_of(bookmark.node).and_then(|node| bookmark_of(new, node));
        let children: Vec<_> = partner.iter().flat_map(|it| new.nodes().children(it.node)).collect();
        let heir = |child| {
            let holder = pairs.child_holding(old.nodes(), child, new.nodes(), partner?.node)?;
            children.binary_search(&holder).ok()
        };
        let heirs = old.nodes().children(bookmark.node).map(heir).collect();
        Some(BookmarkPlan { old: bookmark, new: partner, kind: old.nodes().row(bookmark.node)?.kind, heirs })
    }

    /// The new place for the old child at a position. If that child is gone, it is told by the nearest that is left.
    fn place(&self, position: usize) -> Option<Cell> {
        let (earlier, rest) = self.heirs.split_at_checked(position)?;
        match rest.first() {
            Some(&Some(heir)) => Some(Bookmark::child(heir)),
            _ if self.kind == NodeKind::Resume => {
                Some(Bookmark::child(earlier.iter().rev().find_map(|&heir| heir)? + 1))
            }
            // The child that would have come next still does.
            _ => Some(
                rest.iter().chain(earlier).find_map(|&heir| heir)?.checked_sub(1).map_or(Cell::IDLE, Bookmark::child),
            ),
        }
    }

    /// Whether the node would have begun with its first child anyway.
    fn is_at_the_top(&self, position: usize) -> bool {
        position == if self.kind == NodeKind::Resume { 0 } else { self.heirs.len().saturating_sub(1) }
    }

    /// Whether some agent's place could not be told in the new behaviour.
    pub fn may_lose_place(&self) -> bool {
        // A child that tells the first place that matters tells every later one.
        let first = (0..self.heirs.len()).find(|&position| !self.is_at_the_top(position));
        self.old.place != Slot::NONE && first.is_some_and(|position| self.place(position).is_none())
    }

    pub fn carry_place(&self, copier: &mut Copier<'_>) {
        let old = copier.old;
        let Some(position) = usize::from(cell(old.agent, self.old.place).bits).checked_sub(1) else { return };
        match self.new.zip(self.place(position)) {
            Some((new, place)) => copier.put(new.place, place),
            None if self.is_at_the_top(position) => {}
            // One that runs goes on with its running leaf, or is reported with that.
            None if self.kind == NodeKind::Resume && old.is_running_node(self.old.node) => {}
            None => copier.report.lose(self.loss(old.layout.blob)),
        }
    }

    /// For a node that goes on running.
    pub fn copy_tried(&self) -> impl Iterator<Item = CopyOp> {
        self.heirs.iter().enumerate().filter_map(|(position, &heir)| {
            let new = self.new.filter(|new| new.tried != Slot::NONE)?;
            let (from, to) = (Bookmark::mark(self.old.tried, position), Bookmark::mark(new.tried, heir?));
            Some(CopyOp::Bit { from, to })
        })
    }

    /// Whether a running `Shuffle` has tried a child. A `Cycle` is reported by its place.
    pub fn is_in_mid_round(&self, agent: &[u8]) -> bool {
        let mut marks = (0..Bookmark::tried_bytes(self.heirs.len())).map(|byte| offset(self.old.tried) + byte);
        self.kind == NodeKind::Shuffle && marks.any(|at| u8::read_at(agent, at) != 0)
    }

    pub fn loss(&self, old: Container<'_>) -> Loss {
        Loss::of_node(LossKind::Place, old, self.old.node)
    }
}

impl Copier<'_> {
    /// Sets the place of every `Resume` around a new node to the child that leads to it.
    pub(super) fn point_resumes_at(&mut self, node: NodeId) {
        let nodes = self.blob.nodes();
        for child in nodes.lineage(node) {
            let parent = nodes.parent(child);
            if nodes.row(parent).is_some_and(|row| row.kind == NodeKind::Resume) {
                let position = nodes.children(parent).take_while(|&it| it < child).count();
                self.set_place(parent, Bookmark::child(position));
            }
        }
    }

    pub(super) fn set_place(&mut self, node: NodeId, place: Cell) {
        if let Some(bookmark) = bookmark_of(self.blob, node) {
            self.put(bookmark.place, place);
        }
    }
}
