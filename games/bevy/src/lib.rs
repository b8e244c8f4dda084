//! Runs aicc's behaviour trees and state graphs in Bevy.
//!
//! A game implements [`Character`] for the `Schema` of a generated module and that module's `Host` for [`Actor`], and
//! adds an [`AgentPlugin`]. It can then load [`Behaviour`] assets and give entities an [`Agent`].
//!
//! Behaviours load from `.aib` blobs, and with the feature `compile` also from `.ron` sources. With the feature `studio`,
//! a `StudioPlugin` lets `aicc studio` attach to the game.

/// Implements `TypePath`, whose derive would ask for it on the generated schema too, which knows nothing of Bevy.
macro_rules! type_path_from_name {
    ($($name:ident),*) => {$(
        impl<C: Character> bevy_reflect::TypePath for $name<C> {
            fn type_path() -> &'static str {
                std::any::type_name::<Self>()
            }

            fn short_type_path() -> &'static str {
                std::any::type_name::<Self>()
            }
        }
    )*};
}

mod actor;
mod agent;
mod asset;
#[cfg(feature = "compile")]
mod compile;
mod events;
mod interval;
mod lifecycle;
mod plugin;
mod recorder;
#[cfg(feature = "studio")]
mod studio;
mod ticking;

pub use actor::{Actor, Character};
pub use agent::Agent;
pub use asset::Behaviour;
pub use events::{Raised, Tell};
pub use interval::TickInterval;
pub use plugin::{AgentPlugin, AgentSystems};
pub use recorder::Recorder;
#[cfg(feature = "studio")]
pub use studio::StudioPlugin;
pub use ticking::time_runs;
