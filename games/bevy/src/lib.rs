//! Runs aicc's behaviour trees and state graphs in Bevy.
//!
//! A game implements [`Character`] for the `Schema` of a generated module and that module's `Host` for [`Actor`], and
//! adds an [`AgentPlugin`]. It can then load [`Behaviour`] assets and give entities an [`Agent`].
//!
//! Behaviours load from `.aib` blobs, and with the feature `compile` also from `.ron` sources.

mod actor;
mod agent;
mod asset;
mod change;
#[cfg(feature = "compile")]
mod compile;
mod draft;
mod events;
mod interval;
mod lifecycle;
mod plugin;
mod ticking;

pub use actor::{Actor, Character};
pub use agent::Agent;
pub use asset::Behaviour;
pub use events::{Raised, Tell};
pub use interval::TickInterval;
pub use plugin::{AgentPlugin, AgentSystems};
