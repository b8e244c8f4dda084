//! Runs behaviour trees and state graphs that `aicc` has compiled.
//!
//! Most games generate a module from their schema, implement its `Host` trait, and hold a [`Behaviour`] for each
//! blob and an [`Agent`] for each character. A game that wants no generated code fills a [`Registry`] instead.
//!
//! Under those is [`Program`], which needs neither `std` nor an allocator: it runs on a buffer that holds the blob
//! and on agent memory that the caller provides. Nothing allocates in a tick.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
#[macro_use]
pub mod format;

mod call;
mod error;
#[doc(hidden)]
pub mod glue;
#[doc(hidden)]
pub mod limits;
mod link;
mod machine;
mod outcome;
mod program;
mod time;
mod value;
mod variable;
mod verify;
mod view;

pub use call::Call;
pub use error::{Import, LoadError, ValueError};
pub use format::StateId;
pub use glue::{Bindings, Dispatch};
pub use outcome::{Fault, Outcome, Status};
pub use program::Program;
pub use time::Time;
pub use value::{Handle, Text, Type, Value, Vec2, Vec3};
pub use variable::Variable;
pub use view::{ActiveState, RunningNode, StatePath, View};

#[cfg(feature = "alloc")]
mod agent;
#[cfg(feature = "alloc")]
mod behaviour;
#[cfg(feature = "alloc")]
mod crowd;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod dynamic;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod record;
#[cfg(feature = "alloc")]
pub mod registry;
#[cfg(feature = "alloc")]
mod reload;
#[cfg(feature = "alloc")]
mod save;
#[cfg(feature = "watch")]
pub mod watch;

#[cfg(feature = "alloc")]
#[doc(inline)]
pub use {
    agent::{Agent, Snapshot},
    behaviour::Behaviour,
    crowd::{Chunk, Columnar, Crowd, Hosts, Member},
    record::Recorder,
    registry::Registry,
    reload::Reloaded,
    save::{Actions, Save},
};
