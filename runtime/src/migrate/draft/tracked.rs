//! Lets a draft know which variables its typed setters wrote, even if the value was already there.

use crate::format::Data;
use crate::host::glue::{Load, Store};
use crate::{Agent, Bindings, Variable};

/// The bytes of a blackboard, which note each write if they are a draft's.
#[derive(Debug)]
pub struct Tracked<'a> {
    pub(super) bytes: &'a mut [u8],
    /// By a variable's offset. It is empty for an agent that has started.
    pub(super) is_written: &'a mut [bool],
}

impl<'a> Tracked<'a> {
    /// An agent's variables, with the type that a draft's have.
    #[inline]
    pub fn blackboard_of<S: Bindings>(agent: &'a mut Agent<S>) -> S::Blackboard<Tracked<'a>> {
        let bytes = agent.memory.get_mut(agent.behaviour.own_bytes()..).unwrap_or_default();
        agent.behaviour.bindings().lend_blackboard(Tracked { bytes, is_written: &mut [] })
    }
}

impl Load for Tracked<'_> {
    #[inline(always)]
    fn load<T: Data>(&self, variable: Variable<T>) -> T {
        variable.load(self.bytes)
    }
}

impl Store for Tracked<'_> {
    #[inline(always)]
    fn store<T: Data>(&mut self, variable: Variable<T>, value: T) {
        variable.store(self.bytes, value);
        if let Some(is_written) = self.is_written.get_mut(variable.offset()) {
            *is_written = true;
        }
    }
}
