//! All that generated code names, beside the documented API. What `aicc gen` wrote in any release keeps working.

pub use super::include::{Load, Store};
pub use super::{ANY_ACTION, ActionMemory, Arguments, Event, ListBuffer, Observation, Specialised, States, Turn};
pub use crate::engine::NativeTick;
pub use crate::format::{Data, EventId, FunctionId, GroupItemId, Opcode, PhaseId, Raw, Width};
pub use crate::group::{GroupItem, GroupRequest};
#[cfg(feature = "alloc")]
pub use crate::kinds::HasSchema;
pub use crate::memory::{Signature, variable};
#[cfg(feature = "alloc")]
pub use crate::migrate::{restore_group, save_group};

/// Keeps its input only if this crate has the `alloc` feature, which generated code cannot see.
#[cfg(feature = "alloc")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_alloc {
    ($($item:item)*) => { $($item)* };
}

/// Keeps its input only if this crate has the `alloc` feature, which generated code cannot see.
#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_alloc {
    ($($item:item)*) => {};
}
