//! Puts one agent in its place in the new behaviour: which states are active, and which nodes run.
//!
//! It only writes bytes. What is left for the two programs to run is in the [`Placement`].

use alloc::vec::Vec;

use super::copy::{Copier, CopyOp, offset};
use super::plan::Migration;
use super::resume::Resumption;
use super::source::Activity;
use super::tokens::Tokens;
use super::{Actions, Loss, LossKind, Reloaded, SourceAgent, kind};
use crate::Time;
use crate::format::{Cell, EntryPointKind, Field, Nanos, NodeId, NodeKind, StateId, Tally};
use crate::memory::{Layout, cell, stamp};

/// What placing an agent has left to do.
#[derive(Default)]
pub(super) struct Placement {
    /// For the old program, in order.
    pub endings: Vec<Ending>,
    /// Active states whose `enter` has yet to run.
    pub entered: Vec<StateId>,
    /// States that the edit itself has made done, such as by removing the last layer that was not.
    pub done: Vec<StateId>,
    /// Nodes that have come to stand around a running one, and so have yet to compute their limits.
    pub started: Vec<NodeId>,
    /// Until it is taken up, each keeps its holder in its lane's cell.
    pub resumptions: Vec<Resumption>,
    pub tokens: Tokens,
}

/// Something of the old behaviour that does not go on.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Halt(NodeId),
    Finally(NodeId),
    Exit(StateId),
}

impl Migration {
    /// Fills `agent`, which has the new program's size, but for its variables.
    pub(super) fn place(
        &self,
        old: SourceAgent<'_>,
        new: Layout<'_>,
        agent: &mut [u8],
        now: Time,
    ) -> (Placement, Reloaded) {
        agent.copy_from_slice(&self.fresh);
        let copier =
            Copier { old, states: &self.matches.states, blob: new.blob, agent, now, report: Reloaded::default() };
        let mut placer = Placer { migration: self, old, new, copier, placement: Placement::default() };
        placer.run();
        (placer.placement, placer.copier.report)
    }
}

struct Placer<'a> {
    migration: &'a Migration,
    old: SourceAgent<'a>,
    new: Layout<'a>,
    copier: Copier<'a>,
    placement: Placement,
}

impl Placer<'_> {
    fn run(&mut self) {
        let (migration, old) = (self.migration, self.old);
        self.copier.write(&migration.always);
        for tally in migration.dropped.values().filter(|tally| kind(old.layout.blob, tally.node).remembers()) {
            self.report_dropped(tally);
        }
        migration.bookmarks.values().for_each(|plan| plan.carry_place(&mut self.copier));
        // Inner states come first, so one that has moved out of its parent wins over that.
        old.for_each_activity(&mut |activity| {
            if let Activity::State(state) = activity {
                migration.matches.states.heir(state).map(|heir| self.activate(heir));
            }
        });
        migration.held.iter().for_each(|plan| plan.carry(&mut self.copier, &self.placement.entered));
        let mut gone = Vec::new();
        old.for_each_activity(&mut |activity| {
            if let Activity::Lane { cell, .. } = activity
                && !self.keep_running(cell)
            {
                gone.push(cell.node());
            }
        });
        gone.iter().for_each(|&node| self.resume_after(node));
        old.for_each_activity(&mut |activity| match activity {
            Activity::State(state) => self.finish_state(state),
            Activity::Lane { root, cell } => self.finish_lane(root, cell.node(), gone.contains(&cell.node())),
        });

        self.placement.tokens = Tokens::new(old, self.new.blob, |node| self.is_running(node));

        let (old_states, states) = (old.layout.blob.states(), self.new.blob.states());
        let was_done =
            |state| migration.matches.states.old_of(state).is_some_and(|it| old_states.is_done(old.agent, it));
        let is_newly_done = |&state: &StateId| states.is_done(self.copier.agent, state) && !was_done(state);
        self.placement.done = migration.may_be_done.iter().copied().filter(is_newly_done).collect();
    }

    /// Makes a new state active, with those around it. Returns false if a sibling of one of them is active already.
    fn activate(&mut self, state: StateId) -> bool {
        let Some(row) = self.new.blob.states().row(state) else { return true };
        if self.new.is_active(self.copier.agent, state) {
            return true;
        }
        if !self.activate(row.parent) || cell(self.copier.agent, row.cell) != Cell::IDLE {
            return false;
        }
        self.copier.put(row.cell, Cell::active(state));
        if self.migration.matches.states.old_of(state).is_some_and(|old| self.old.layout.is_active(self.old.agent, old))
        {
            self.copier.write(&self.migration.while_active[usize::from(state.0)]);
        } else {
            self.copier.write(&[CopyOp::Now { to: offset(row.since) }]);
            self.placement.entered.push(state);
        }
        true
    }

    /// Has the node in an old cell go on running. Returns false if it cannot; a parallel node goes on as far as it can.
    fn keep_running(&mut self, old_cell: Cell) -> bool {
        let (old, new, node) = (self.old.layout.blob, self.new.blob, old_cell.node());
        if kind(old, node).is_parallel() {
            if let Some(parallel) = self.migration.matches.nodes.new_of(node)
                && self.occupy(Cell::running(parallel), node)
            {
                old.nodes().children(node).for_each(|lane| self.keep_done(lane, parallel));
            }
            return true;
        }
        let restarts =
            kind(old, node) == NodeKind::Action && (self.old.actions == Actions::Restart || !old_cell.has_started());
        let cell = self.migration.survivor(old, node, new).map(if restarts { Cell::unstarted } else { Cell::running });
        cell.is_some_and(|cell| self.occupy(cell, node))
    }

    /// If a child of a parallel node had finished, so has the child of `parallel` that holds what it held.
    fn keep_done(&mut self, lane: NodeId, parallel: NodeId) {
        let (old, new) = (self.old.layout.blob.nodes(), self.new.blob.nodes());
        if old.row(lane).is_some_and(|row| cell(self.old.agent, row.lane) == Cell::DONE)
            && let Some(child) = self.migration.matches.nodes.child_holding(old, lane, new, parallel)
            && let Some(row) = new.row(child)
            && cell(self.copier.agent, row.lane) == Cell::IDLE
        {
            self.copier.put(row.lane, Cell::DONE);
        }
    }

    /// Puts a node in its lane's cell, and has the nodes around it running. Those that were around `source` in the old
    /// behaviour keep their timers and counts. Returns false if the lane is taken, or its state is not active.
    fn occupy(&mut self, wanted: Cell, source: NodeId) -> bool {
        let (nodes, node) = (self.new.blob.nodes(), wanted.node());
        let Some(row) = nodes.row(node) else { return false };
        let parallel = nodes.lineage(node).skip(1).find(|&id| kind(self.new.blob, id).is_parallel());
        let is_open = match parallel {
            Some(parallel) => self.occupy(Cell::running(parallel), source),
            None => self.is_tree_active(node),
        };
        let present = cell(self.copier.agent, row.lane);
        if !is_open || present != Cell::IDLE {
            return is_open && present == wanted && row.kind.is_parallel();
        }
        self.copier.put(row.lane, wanted);
        self.copier.point_resumes_at(node);
        for id in nodes.lineage(node).take_while(|&id| Some(id) != parallel) {
            let (plan, old) = (&self.migration.nodes[usize::from(id.0)], self.migration.matches.nodes.old_of(id));
            if old.is_some_and(|old| self.old.layout.blob.nodes().subtree(old).contains(source.0)) {
                self.copier.write(&plan.kept);
            } else if !plan.started.is_empty() {
                self.copier.write(&plan.started);
                self.placement.started.push(id);
            }
        }
        true
    }

    /// Whether the tree that holds a new node is the behaviour's, or that of an active state.
    fn is_tree_active(&self, node: NodeId) -> bool {
        let owner = self.migration.nodes[usize::from(node.0)].state;
        owner.is_none_or(|state| self.new.is_active(self.copier.agent, state))
    }

    /// Whether a new node is running, or holds a [`Resumption`].
    fn is_running(&self, node: NodeId) -> bool {
        // A lane's bytes mean something only while the nodes around it run.
        let mut lineage = self.new.blob.nodes().lineage(node);
        self.is_tree_active(node) && lineage.all(|id| self.new.running_in(self.copier.agent, id).is_some())
    }

    fn resume_after(&mut self, gone: NodeId) {
        let (old, new) = (self.old.layout.blob, self.new.blob);
        // Without an entry point nothing is lost by starting the lane afresh, or the blob is of version 1.
        if let Some(place) = Resumption::after(old, new, &self.migration.matches.nodes, gone)
            && new.entry_point(place.node, place.kind).is_some()
            && self.occupy(Cell::unstarted(place.holder(new.nodes())), gone)
        {
            self.copier.point_resumes_at(place.node);
            // The code that follows a `Resume` expects it to have forgotten its place.
            if place.kind == EntryPointKind::End {
                self.copier.set_place(place.node, Cell::IDLE);
            }
            self.placement.resumptions.push(place);
        }
    }

    fn finish_state(&mut self, state: StateId) {
        let counted = usize::from(state != StateId::ROOT);
        if self.migration.matches.states.new_of(state).is_some_and(|new| self.new.is_active(self.copier.agent, new)) {
            return self.copier.report.states_kept += counted;
        }
        self.placement.endings.push(Ending::Exit(state));
        self.copier.report.states_left += counted;
        if state != StateId::ROOT {
            self.copier.report.lose(Loss::of_state(self.old.layout.blob, state));
        }
    }

    /// Ends what does not go on of an old lane, from the node in its cell up to its root.
    fn finish_lane(&mut self, root: NodeId, running: NodeId, is_gone: bool) {
        let old = self.old.layout.blob;
        if is_gone {
            self.placement.endings.push(Ending::Halt(running));
            self.copier.report.lanes_restarted += 1;
            self.copier.report.lose(Loss::of_node(LossKind::Action, old, running));
        } else if !kind(old, running).is_parallel() {
            self.copier.report.nodes_kept += 1;
        }
        for node in old.nodes().lineage(running).take_while(|&node| node >= root) {
            let kind = kind(old, node);
            let round = self.migration.bookmarks.get(&node).filter(|plan| plan.is_in_mid_round(self.old.agent));
            let has_something_to_end =
                round.is_some() || kind == NodeKind::Finally || kind.counts() && !kind.remembers();
            if !has_something_to_end
                || self.migration.matches.nodes.new_of(node).is_some_and(|new| self.is_running(new))
            {
                continue;
            }
            match (round, old.tallies().find_sorted(|tally| tally.node.cmp(&node))) {
                (Some(round), _) => self.copier.report.lose(round.loss(old)),
                (_, Some(tally)) => self.report_dropped(&tally),
                (None, None) => self.placement.endings.push(Ending::Finally(node)),
            }
        }
    }

    /// Reports a count that is above zero, or a cooldown that has yet to run out.
    fn report_dropped(&mut self, tally: &Tally) {
        let SourceAgent { layout, agent, then, .. } = self.old;
        let node_kind = kind(layout.blob, tally.node);
        let seconds = if tally.computed { u32::read_at(agent, offset(tally.limit(node_kind))) } else { tally.constant };
        let (kind, is_nothing) = if node_kind.counts() {
            (LossKind::Count, i32::read_at(agent, offset(tally.slot)) == 0)
        } else {
            let duration = Nanos::from_seconds(f32::from_bits(seconds));
            (LossKind::Cooldown, stamp(agent, offset(tally.slot)).has_passed(duration, then))
        };
        if !is_nothing {
            self.copier.report.lose(Loss::of_node(kind, layout.blob, tally.node));
        }
    }
}
