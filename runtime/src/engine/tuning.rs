//! The durations and counts that follow an agent's parameters.

use super::Machine;
use crate::Dispatch;
use crate::format::EntryPointKind;
use crate::memory::{AgentStorage, Layout};

impl<S: Dispatch<A::Host>, A: AgentStorage> Machine<'_, S, A> {
    /// Computes them again, after tuning or an edit may have changed what they are made of.
    pub fn follow_params(&mut self, layout: Layout<'_>) {
        for row in layout.blob.entry_points().iter().filter(|row| row.kind == EntryPointKind::TunedLimit) {
            if layout.has_limit(self.agent.own(), row.node) {
                self.run(row.code);
            }
        }
    }
}
