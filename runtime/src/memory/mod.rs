//! The layout of an agent's bytes, and access to them.

mod activity;
mod layout;
mod param;
mod state_path;
mod storage;
mod variable;

pub(crate) use layout::{Layout, Located, cell, stamp};
pub use param::Param;
pub use state_path::StatePath;
pub(crate) use storage::{AgentStorage, HostContext, RegisterValue, SingleAgent};
pub use variable::{Signature, Variable, variable};
