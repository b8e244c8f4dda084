//! How the last tick of each agent in a chunk ended.

use super::set::AgentSet;
use crate::Status;

/// Those in neither set are running.
#[derive(Clone, Copy, Default)]
pub(super) struct Results {
    succeeded: AgentSet,
    failed: AgentSet,
}

impl Results {
    pub fn get(&self, index: usize) -> Status {
        match (self.succeeded.contains(index), self.failed.contains(index)) {
            (true, _) => Status::Success,
            (_, true) => Status::Failure,
            _ => Status::Running,
        }
    }

    /// Has these agents running again.
    pub fn clear(&mut self, agents: &AgentSet) {
        *self = Results { succeeded: self.succeeded.without(agents), failed: self.failed.without(agents) };
    }

    /// For an agent that counts as running.
    #[inline(always)]
    pub fn note(&mut self, index: usize, status: Status) {
        match status {
            Status::Success => self.succeeded.insert(index),
            Status::Failure => self.failed.insert(index),
            Status::Running => {}
        }
    }
}
