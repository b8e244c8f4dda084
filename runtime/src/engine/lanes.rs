//! The instructions that read and move a lane's cell.
//!
//! A lane is the root of a tree or a child of a parallel node. Its cell holds the one leaf, waiting loop or parallel
//! node that runs in it, so a node is running if the cell lies in its run of numbers.

use super::{Machine, MaybeScratch};
use crate::format::{
    Cell, Field, FunctionId, IdRange, Jumps, Node, NodeId, NodeKind, Register, Slot, Table, Target, rarely,
};
use crate::host::{Arguments, Turn};
use crate::memory::{AgentStorage, HostContext};
use crate::{Dispatch, Status};

impl<'a, S: Dispatch<A::Host>, A: AgentStorage, N: MaybeScratch<'a>> Machine<'a, S, A, N> {
    #[inline(always)]
    pub fn if_cell(&mut self, cell: Slot, run: IdRange, yes: Target, no: Target) -> Target {
        Self::either(run.contains(self.agent.cell(cell).position()), yes, no)
    }

    #[inline(always)]
    pub fn switch(&mut self, cell: Slot, first: u16, jumps: Jumps, otherwise: Target) -> Target {
        self.jump(jumps, case_of(self.agent.cell(cell), first).into(), otherwise)
    }

    #[inline(always)]
    pub fn set_cell(&mut self, cell: Slot, value: Cell, next: Target) -> Target {
        self.agent.put(cell, value);
        next
    }

    #[inline(always)]
    pub fn act(
        &mut self,
        lane: Slot,
        node: NodeId,
        function: FunctionId,
        success: Target,
        failure: Target,
        running: Target,
    ) -> Option<Target> {
        let memory = Node::action_memory(lane).0 as usize;
        // One check spares each use of the lane its own.
        if memory > self.agent.own().len() {
            rarely();
            return Some(failure);
        }
        let starting = self.agent.cell(lane) != Cell::running(node);
        if starting {
            rarely();
            self.interrupt(lane, node, running)?;
        }
        let Some(HostContext { host, own, registers }) = self.agent.prepare_call(self.bindings) else {
            return Some(failure);
        };
        let memory = own.get_mut(memory..).unwrap_or_default();
        let turn = Turn { starting, now: self.now, memory, blob: self.blob, function };
        let arguments = Arguments { registers, strings: self.blob.strings() };
        Some(match self.bindings.act(host, function, turn, arguments) {
            Status::Running if !starting => running,
            Status::Running => self.set_cell(lane, Cell::running(node), running),
            Status::Success => self.set_cell(lane, Cell::IDLE, success),
            Status::Failure => self.set_cell(lane, Cell::IDLE, failure),
        })
    }

    #[inline(always)]
    pub fn interrupt(&mut self, lane: Slot, node: NodeId, next: Target) -> Option<Target> {
        let cell = self.agent.cell(lane);
        if cell != Cell::IDLE && cell.node() != node {
            rarely();
            if !self.halt_simply(lane, cell) {
                self.full()?.halt_apart_from(lane, cell, node);
            }
        }
        Some(next)
    }

    #[inline(always)]
    pub fn halt(&mut self, lane: Slot, run: IdRange, next: Target) -> Option<Target> {
        let cell = self.agent.cell(lane);
        if run.contains(cell.position()) && !self.halt_simply(lane, cell) {
            self.full()?.halt_within(lane, cell, run);
        }
        Some(next)
    }

    #[inline(always)]
    pub fn park(&mut self, lane: Slot, node: NodeId, next: Target) -> Option<Target> {
        self.interrupt(lane, node, next)?;
        Some(self.set_cell(lane, Cell::running(node), next))
    }

    #[inline(always)]
    pub fn node_in(&self, register: Register) -> NodeId {
        NodeId(self.register::<i32>(register) as u16)
    }

    #[inline(always)]
    pub fn park_at(&mut self, lane: Slot, node: Register, next: Target) -> Option<Target> {
        self.park(lane, self.node_in(node), next)
    }

    #[inline(always)]
    pub fn expire(&mut self, lane: Slot, node: Register, run: IdRange, next: Target) -> Option<Target> {
        let node = self.node_in(node);
        self.full()?.halt_unparked(lane, node, run);
        Some(next)
    }

    #[inline(always)]
    pub fn if_committed(&mut self, node: NodeId, yes: Target, no: Target) -> Target {
        Self::either(is_committed(self.blob.nodes(), self.agent.own(), node), yes, no)
    }
}

/// The place in a `Switch`'s table for what its cell holds.
#[inline(always)]
pub(crate) fn case_of(cell: Cell, first: u16) -> u16 {
    cell.position().wrapping_sub(first)
}

/// Whether `top`, or a running node inside it, is a running `Commit`.
fn is_committed(nodes: Table<'_, Node>, own: &[u8], top: NodeId) -> bool {
    let Some(row) = nodes.row(top) else { return false };
    let running = Cell::read_at(own, row.lane.0 as usize).node();
    let is = |node, fits: fn(NodeKind) -> bool| nodes.row(node).is_some_and(|row| fits(row.kind));
    nodes.subtree(top).contains(running.0)
        && (nodes.lineage(running).take_while(|&node| node >= top).any(|n| is(n, |kind| kind == NodeKind::Commit))
            || is(running, NodeKind::is_parallel) && nodes.children(running).any(|lane| is_committed(nodes, own, lane)))
}
