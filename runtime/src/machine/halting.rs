//! Halting: one walk up the table of nodes, from a lane's cell.

use super::{Machine, Meeting, Subject};
use crate::Dispatch;
use crate::format::*;

impl<S: Dispatch<A::Host>, A: Subject> Machine<'_, S, A> {
    /// Halts all that runs in the lane which starts at `root`.
    pub fn halt_lane(&mut self, root: NodeId) {
        if let Some(row) = self.blob.nodes().row(root) {
            self.halt(row.lane, Run::between(root.0, row.end), Target::SUCCESS);
        }
    }

    /// Halts from `cell` upwards, while the nodes are in `run`.
    #[inline(never)]
    pub fn halt_within(&mut self, cell: Cell, run: Run) {
        self.halt_upwards(cell, |node, _| run.contains(node.0));
    }

    /// Halts from `cell` upwards, until a node is or holds `spared`.
    #[inline(never)]
    pub fn halt_apart_from(&mut self, lane: Slot, cell: Cell, spared: NodeId) {
        self.agent.put(lane, Cell::IDLE);
        self.halt_upwards(cell, |node, row| !Run::between(node.0, row.end).contains(spared.0));
    }

    #[inline(always)]
    fn halt_upwards(&mut self, cell: Cell, halts: impl Fn(NodeId, &Node) -> bool) {
        let nodes = self.blob.nodes();
        let mut node = cell.node();
        let Some(mut row) = nodes.row(node).filter(|row| halts(node, row)) else { return };
        if row.kind == NodeKind::Action
            && cell.has_started()
            && let Some(Meeting { host, own, .. }) = self.agent.meet()
        {
            let memory = own.get(Node::action_memory(row.lane).0 as usize..).unwrap_or_default();
            self.bindings.halt(host, row.action, memory);
        } else if row.kind.is_parallel() {
            self.halt_lanes_of(node);
        }
        loop {
            self.perform(row.cleanup);
            node = row.parent;
            match nodes.row(node) {
                Some(parent) if halts(node, &parent) => row = parent,
                _ => return,
            }
        }
    }

    #[inline(never)]
    fn halt_lanes_of(&mut self, parallel: NodeId) {
        self.blob.nodes().children_reversed(parallel).for_each(|lane| self.halt_lane(lane));
    }
}
