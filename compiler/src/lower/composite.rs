//! Code for the nodes that run their children in order, or all at once.

use aicc_runtime::Status;
use aicc_runtime::format::{Cell, IdRange, Instruction, NodeId, NodeKind, Register, Target};

use super::Lowering;
use super::tree::Exits;
use crate::model::Composite;

/// The children of a node, each with the start of its code.
pub(super) type ChildStarts = Vec<(NodeId, Target)>;

impl Lowering<'_> {
    pub(super) fn composite(&mut self, node: NodeId, composite: Composite, exits: Exits) -> Target {
        match composite {
            Composite::Sequence => self.sequence(node, exits),
            Composite::Selector => self.selector(node, exits),
            Composite::Steps => self.in_order(node, Status::Success, exits),
            Composite::Resume => self.resumable_steps(node, exits),
            Composite::Shuffle | Composite::Cycle => self.try_each_once(node, exits),
            Composite::TryInOrder => self.in_order(node, Status::Failure, exits),
            Composite::Parallel => self.parallel(node, Some(Status::Success), exits),
            Composite::Any => self.parallel(node, Some(Status::Failure), exits),
            Composite::Race => self.parallel(node, None, exits),
        }
    }

    pub(super) fn if_composite_closed(
        &mut self,
        node: NodeId,
        composite: Composite,
        free: Register,
        yes: Target,
        no: Target,
    ) -> Target {
        let children = self.expansion[node].children.iter().copied();
        match composite {
            Composite::Sequence | Composite::Steps | Composite::Resume => {
                let is_gate =
                    |&child: &NodeId| self.expansion[child].is_test || self.expansion[child].kind == NodeKind::Got;
                let gates = children.clone().take_while(is_gate).count();
                children.take(gates + 1).rfold(no, |no, child| self.if_closed(child, free, yes, no))
            }
            Composite::Selector | Composite::TryInOrder | Composite::Shuffle | Composite::Cycle => {
                children.rfold(yes, |yes, child| self.if_closed(child, free, yes, no))
            }
            Composite::Parallel | Composite::Any | Composite::Race => no,
        }
    }

    /// Tests are never passed over, so each tick checks them again on its way to the running child.
    fn sequence(&mut self, node: NodeId, exits: Exits) -> Target {
        let (expansion, halted) = (self.expansion, self.halt_inside(node, exits.failure));
        let mut starts = ChildStarts::new();
        let (mut next, mut later_can_run) = (exits.success, false);
        for group in expansion[node].children.chunk_by(|&a, &b| expansion[a].is_test == expansion[b].is_test).rev() {
            let is_test = expansion[group[0]].is_test;
            let failure = if is_test && later_can_run { halted } else { exits.failure };
            let own = self.chain(group, Some(Status::Success), exits.finishing(next, failure));
            let mut start = self.resume(node, &own[1..], own[0].1);
            if !is_test && later_can_run {
                let later = IdRange::between(expansion[group[group.len() - 1]].ids.end(), expansion[node].ids.end());
                start = self.code.dispatch(self.lane(node), &[(later, next)], start);
            }
            next = start;
            later_can_run |= group.iter().any(|&child| expansion[child].can_run);
            starts.extend(own.into_iter().rev());
        }
        starts.reverse();
        self.unless_committed(node, &starts, next)
    }

    fn selector(&mut self, node: NodeId, exits: Exits) -> Target {
        let children = &self.expansion[node].children;
        let halted = self.halt_inside(node, exits.success);
        let mut starts = ChildStarts::new();
        let (mut next, mut later_can_run) = (exits.failure, false);
        let is_sequence = |child: NodeId| self.expansion[child].kind == NodeKind::Sequence;
        if children.iter().any(|&child| is_sequence(child) && self.expansion[child].can_run) {
            // One halt here spares each branch its own, when one of its tests fails.
            next = self.halt(self.lane(node), self.expansion[node].inside(), false, next);
        }
        for &child in children.iter().rev() {
            next = self.node(child, exits.finishing(if later_can_run { halted } else { exits.success }, next));
            later_can_run |= self.expansion[child].can_run;
            starts.push((child, next));
        }
        starts.reverse();
        self.unless_committed(node, &starts, next)
    }

    /// From the running child on, for as long as the children give `go_on`.
    fn in_order(&mut self, node: NodeId, go_on: Status, exits: Exits) -> Target {
        let starts = self.chain(&self.expansion[node].children, Some(go_on), exits);
        self.resume(node, &starts[1..], starts[0].1)
    }

    /// Writes the code of siblings. Each goes on to the next when it gives `go_on`.
    pub(super) fn chain(&mut self, nodes: &[NodeId], go_on: Option<Status>, mut exits: Exits) -> ChildStarts {
        let mut starts = ChildStarts::new();
        for &node in nodes.iter().rev() {
            let entry = self.node(node, exits);
            match go_on {
                Some(Status::Success) => exits.success = entry,
                Some(Status::Failure) => exits.failure = entry,
                _ => {}
            }
            starts.push((node, entry));
        }
        starts.reverse();
        starts
    }

    /// While a `Commit` runs inside the node, goes straight to the running child instead of to `start`.
    pub(super) fn unless_committed(&mut self, node: NodeId, starts: &[(NodeId, Target)], start: Target) -> Target {
        let committed: ChildStarts =
            starts.iter().copied().filter(|&(child, _)| self.expansion[child].holds_commit).collect();
        match self.resume(node, &committed, start) {
            yes if yes == start => start,
            yes => self.code.push(Instruction::IfCommitted { node, yes, no: start }),
        }
    }

    /// A child that finishes decides the node, unless it gives `unanimous`, which takes all of them.
    fn parallel(&mut self, node: NodeId, unanimous: Option<Status>, exits: Exits) -> Target {
        let children = &self.expansion[node].children;
        let done = IdRange::only(Cell::DONE.bits);
        let [success, failure] = [exits.success, exits.failure].map(|next| self.leave(node, next));
        let mut next = self.stay(node, exits);
        if let Some(status) = unanimous {
            let all_done = if status == Status::Success { success } else { failure };
            next = children.iter().rfold(all_done, |yes, &it| self.code.dispatch(self.lane(it), &[(done, yes)], next));
        }
        // The lanes are halted from the last to the first.
        let mut halt_lane = |next, &root: &NodeId| self.halt_part(root, self.expansion[root].ids, next);
        let [success, failure] = [success, failure].map(|next| children.iter().fold(next, &mut halt_lane));
        for &child in children.iter().rev() {
            let cell = self.lane(child);
            let finished = self.set_cell(cell, Cell::DONE, next);
            let on = |status, decided| if unanimous == Some(status) { finished } else { decided };
            let entry = self.node(child, Exits::new(on(Status::Success, success), on(Status::Failure, failure), next));
            next = if unanimous.is_some() { self.code.dispatch(cell, &[(done, next)], entry) } else { entry };
        }
        // The lanes share their bytes with whatever ran here before.
        let cleared = children.iter().rfold(next, |next, &child| self.set_cell(self.lane(child), Cell::IDLE, next));
        self.if_running(node, next, cleared)
    }
}
