//! What a reload or a restore asks of the engine, outside any tick.

use super::Machine;
use super::halting::halt_action;
use crate::Dispatch;
use crate::format::{Cell, Instruction, NodeId, State, StateId, Target};
use crate::host::Observation;
use crate::memory::{AgentStorage, HostContext};

impl<S: Dispatch<A::Host>, A: AgentStorage> Machine<'_, S, A> {
    /// Halts the node in a lane's cell, and none of those around it.
    pub fn halt_alone(&mut self, node: NodeId) {
        let Some(row) = self.blob.nodes().row(node) else { return };
        let cell = self.agent.cell(row.lane);
        self.agent.put(row.lane, Cell::IDLE);
        if let Some(HostContext { host, own, .. }) = self.agent.host_context() {
            halt_action(self.bindings, host, own, &row, cell);
        }
    }

    /// Runs the `enter` hooks of a state that the agent's bytes already have as active.
    pub fn enter_alone(&mut self, state: StateId, row: &State) {
        self.observe(Observation::Enter(state));
        self.run_routine(row.enter);
    }

    /// Runs a part of a tick from `position`, until a node would be left running or the code gets to one of `stops`.
    /// An action is put in its place, and starts on the next tick.
    pub fn run_to_next_node(&mut self, mut position: Target, stops: &[Target]) {
        while let Some(encoded) = self.blob.encoded_at(position).filter(|_| !stops.contains(&position)) {
            let (lane, node, cell): (_, _, fn(NodeId) -> Cell) = match self.blob.instruction_at(position) {
                Some(Instruction::Act { lane, node, .. }) => (lane, node, Cell::unstarted),
                Some(Instruction::Park { lane, node, .. }) => (lane, node, Cell::running),
                Some(Instruction::ParkAt { lane, node, .. }) => (lane, self.node_in(node), Cell::running),
                // The tree has ended, but no tick has.
                Some(Instruction::Remind { .. }) => return,
                _ => {
                    position = self.step(encoded).unwrap_or(Target::FAILURE);
                    continue;
                }
            };
            self.interrupt(lane, node, position);
            self.agent.put(lane, cell(node));
            // A tick would get to these only after their other lanes.
            let nodes = self.blob.nodes();
            for (around, row) in nodes.lineage(node).skip(1).filter_map(|id| Some((id, nodes.row(id)?))) {
                if row.kind.is_parallel() {
                    self.park(row.lane, around, position);
                }
            }
            return;
        }
    }
}
