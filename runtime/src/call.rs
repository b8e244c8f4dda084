//! What an action is told each time it is called.

use crate::Time;

/// One call of a lasting action. `M` is the action's memory.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<'a, M = ()> {
    /// Whether the action starts with this call.
    pub starting: bool,
    /// The time of the tick.
    pub now: Time,
    /// Lives in the agent from call to call, and is reset at each start.
    pub memory: &'a mut M,
}
