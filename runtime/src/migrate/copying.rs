//! Copies what survives from an old agent's bytes into a new one's.

use alloc::vec::Vec;

use super::Reloaded;
use super::plan::{CopyOp, Migration};
use crate::format::{Cell, Container, Field, NodeId, NodeKind, State, StateId};
use crate::memory::{Layout, cell, stamp};
use crate::time::Stamp;
use crate::{Actions, Time};

/// An agent as it leaves its old program.
#[derive(Clone, Copy)]
pub(crate) struct SourceAgent<'a> {
    pub layout: Layout<'a>,
    pub agent: &'a [u8],
    pub seed: u64,
    /// The time on the clock that it ran under.
    pub then: Time,
    pub actions: Actions,
}

impl SourceAgent<'_> {
    /// Whether it has been started, and has not ended or been stopped since.
    pub fn is_running(&self) -> bool {
        if self.layout.blob.is_graph() {
            self.layout.is_active(self.agent, StateId::ROOT)
        } else {
            self.layout.running_in(self.agent, NodeId::ROOT).is_some()
        }
    }
}

impl Migration {
    /// Fills `agent`, which has the new program's size, and counts what survived.
    pub fn carry(&self, old: SourceAgent<'_>, blob: Container<'_>, agent: &mut [u8], now: Time) -> Reloaded {
        agent.copy_from_slice(&self.fresh);
        let mut carrier = Carrier { migration: self, old, blob, agent, now, report: Reloaded::default() };
        carrier.write(&self.always);
        carrier.activity()
    }

    /// The states that the edit itself has made done, such as by removing the last layer that was not.
    pub fn newly_done(&self, old: SourceAgent<'_>, new: Container<'_>, carried: &[u8]) -> Vec<StateId> {
        let (old_states, states) = (old.layout.blob.states(), new.states());
        (self.may_be_done.iter())
            .filter(|&&(before, after)| states.is_done(carried, after) && !old_states.is_done(old.agent, before))
            .map(|&(_, after)| after)
            .collect()
    }
}

struct Carrier<'a> {
    migration: &'a Migration,
    old: SourceAgent<'a>,
    blob: Container<'a>,
    agent: &'a mut [u8],
    now: Time,
    report: Reloaded,
}

impl Carrier<'_> {
    fn activity(mut self) -> Reloaded {
        if !self.old.layout.blob.is_graph() {
            self.lane(NodeId::ROOT);
        } else if let Some(root) = self.old.layout.blob.states().active_row(self.old.agent, StateId::ROOT) {
            self.state(StateId::ROOT, &root);
        }
        Reloaded { variables_reset: self.migration.variables_reset, ..self.report }
    }

    /// For a state that is active.
    fn state(&mut self, state: StateId, row: &State) {
        let (migration, states) = (self.migration, self.old.layout.blob.states());
        let counted = usize::from(state != StateId::ROOT);
        match migration.matches.state(state).and_then(|new| Some((new, self.blob.states().row(new)?))) {
            Some((new, new_row)) => {
                Cell::active(new).write_at(self.agent, new_row.cell.0 as usize);
                self.write(&migration.while_active[usize::from(state.0)]);
                self.report.states_kept += counted;
            }
            None => self.report.states_left += counted,
        }
        self.lane(row.tree);
        states.active_children(self.old.agent, state).for_each(|(child, row)| self.state(child, &row));
    }

    fn lane(&mut self, root: NodeId) {
        let (migration, nodes) = (self.migration, self.old.layout.blob.nodes());
        let Some(old_cell) = nodes.row(root).map(|row| cell(self.old.agent, row.lane)) else { return };
        let survivor = |old| migration.matches.node(old).and_then(|new| Some((new, self.blob.nodes().row(new)?)));
        if old_cell == Cell::DONE
            && let Some((_, row)) = survivor(root)
        {
            Cell::DONE.write_at(self.agent, row.lane.0 as usize);
        }
        let running = old_cell.node();
        if !nodes.subtree(root).contains(running.0) {
            return;
        }
        let Some((new, row)) = survivor(running) else { return self.report.lanes_restarted += 1 };
        let restarts =
            row.kind == NodeKind::Action && (self.old.actions == Actions::Restart || !old_cell.has_started());
        (if restarts { Cell::unstarted(new) } else { Cell::running(new) }).write_at(self.agent, row.lane.0 as usize);
        for node in nodes.lineage(running).take_while(|&node| node >= root) {
            self.write(&migration.while_running[usize::from(node.0)]);
        }
        if row.kind.is_parallel() {
            nodes.children(running).for_each(|lane| self.lane(lane));
        } else {
            self.report.nodes_kept += 1;
        }
    }

    fn write(&mut self, carries: &[CopyOp]) {
        let (old, new) = (self.old.agent, &mut *self.agent);
        for carry in carries {
            match *carry {
                CopyOp::Bytes { from, to, length } => {
                    if let (Some(from), Some(to)) = (old.get(from..from + length), new.get_mut(to..to + length)) {
                        to.copy_from_slice(from);
                    }
                }
                CopyOp::Stamp { from, to } => {
                    stamp(old, from).moved(self.old.then, self.now).to_bits().write_at(new, to)
                }
                CopyOp::Now { to } => Stamp::at(self.now).to_bits().write_at(new, to),
                CopyOp::Word { to, word } => word.write_at(new, to),
                CopyOp::Seed { to } => self.old.seed.write_at(new, to),
                CopyOp::Variant { from, to, ref numbers } => {
                    if let Some(Some(number)) = numbers.get(u32::read_at(old, from) as usize) {
                        number.write_at(new, to);
                    }
                }
                CopyOp::State { from, to } | CopyOp::Previous { from, to } => {
                    let returns = |state| self.blob.states().row(state).is_some_and(|row| row.returns);
                    let state = (self.migration.matches.state(Cell::read_at(old, from).last_state()))
                        .filter(|&state| !(matches!(carry, CopyOp::Previous { .. }) && returns(state)));
                    state.map_or(Cell::IDLE, Cell::active).write_at(new, to);
                }
            }
        }
    }
}
