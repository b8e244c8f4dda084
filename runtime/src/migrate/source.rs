//! An agent under its old program, and what it is in the middle of there.

use super::{Actions, kind};
use crate::Time;
use crate::format::{Cell, NodeId, State, StateId, StateKind};
use crate::memory::Layout;

/// An agent as it leaves its old program.
#[derive(Clone, Copy)]
pub(super) struct SourceAgent<'a> {
    pub layout: Layout<'a>,
    pub agent: &'a [u8],
    pub seed: u64,
    /// The time on the clock that it ran under.
    pub then: Time,
    pub actions: Actions,
}

/// One thing that an agent is in the middle of.
#[derive(Clone, Copy)]
pub(super) enum Activity {
    State(StateId),
    /// The node in a lane's cell, with the root of that lane.
    Lane {
        root: NodeId,
        cell: Cell,
    },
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

    pub fn is_running_node(&self, node: NodeId) -> bool {
        let (inside, mut is_running) = (self.layout.blob.nodes().subtree(node), false);
        self.for_each_activity(&mut |activity| {
            is_running |= matches!(activity, Activity::Lane { cell, .. } if inside.contains(cell.position()));
        });
        is_running
    }

    /// Visits the node in each running lane's cell, if that has started.
    pub fn for_each_started_node(&self, mut visit: impl FnMut(NodeId)) {
        self.for_each_activity(&mut |activity| match activity {
            Activity::Lane { cell, .. } if cell.has_started() => visit(cell.node()),
            _ => {}
        });
    }

    /// Visits the active states and the running lanes in the order in which stopping the agent would end them.
    pub fn for_each_activity(&self, visit: &mut impl FnMut(Activity)) {
        match self.layout.blob.states().active_row(self.agent, StateId::ROOT) {
            Some(row) => self.visit_state(StateId::ROOT, &row, visit),
            None if self.layout.blob.is_graph() => {}
            None => self.visit_lane(NodeId::ROOT, visit),
        }
    }

    fn visit_state(&self, state: StateId, row: &State, visit: &mut impl FnMut(Activity)) {
        let states = self.layout.blob.states();
        if row.kind == StateKind::Layers {
            let layers =
                states.children_reversed(state).filter_map(|id| Some((id, states.active_row(self.agent, id)?)));
            layers.for_each(|(layer, row)| self.visit_state(layer, &row, visit));
        } else if let Some((child, row)) = states.next_active_child(self.agent, state, StateId::NONE) {
            self.visit_state(child, &row, visit);
        }
        self.visit_lane(row.tree, visit);
        visit(Activity::State(state));
    }

    fn visit_lane(&self, root: NodeId, visit: &mut impl FnMut(Activity)) {
        let Some(cell) = self.layout.running_in(self.agent, root) else { return };
        if kind(self.layout.blob, cell.node()).is_parallel() {
            self.layout.blob.nodes().children_reversed(cell.node()).for_each(|lane| self.visit_lane(lane, visit));
        }
        visit(Activity::Lane { root, cell });
    }
}
