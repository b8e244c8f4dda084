//! Runs behaviour trees and state graphs that `aicc` has compiled.
//!
//! Most games generate a module from their schema, implement its `Host` trait, and hold a [`Behaviour`] for each
//! blob and an [`Agent`] for each character. A game that wants no generated code fills a [`Registry`] instead.
//!
//! ```
//! use aicc_runtime::{Actions, Call, Status, Time};
//! # use aicc_rust_game::{examples::GOBLIN, goblin};
//!
//! struct Body {
//!     x: f32,
//! }
//!
//! // A build script made the module `goblin` of a schema, and the blob `GOBLIN` of a tree.
//! impl goblin::Host for Body {
//!     fn chase(&mut self, _: Call) -> Status {
//!         self.x -= 1.0;
//!         Status::Running
//!     }
//!
//!     // And so on, for each condition, query and action.
//! #   fn attack(&mut self, _: Call) -> Status { Status::Success }
//! #   fn flee(&mut self, _: Call) -> Status { Status::Running }
//! #   fn patrol(&mut self, _: Call) -> Status { Status::Running }
//! #   fn taunt(&mut self, _: Call) -> Status { Status::Running }
//! }
//!
//! let behaviour = goblin::load(GOBLIN)?;
//! let (mut agent, mut body, now) = (behaviour.spawn(42), Body { x: 8.0 }, Time::ZERO);
//! agent.blackboard_mut().set_distance(body.x);
//! assert_eq!(agent.tick(&mut body, now, &[]).status, Status::Running);
//! assert_eq!(body.x, 7.0);
//!
//! let mut restored = behaviour.spawn(0);
//! restored.restore(agent.save(now), Actions::Resume, &mut body, now)?;
//! assert_eq!(restored.blackboard().distance(), 8.0);
//! # Ok::<(), aicc_runtime::LoadError>(())
//! ```
//!
//! Under those is [`Program`], which needs neither `std` nor an allocator: it runs on a buffer that holds the blob
//! and on agent memory that the caller provides. Nothing allocates in a tick.
//!
//! What these pages do not show is for generated code and for aicc's other crates. A game should not name it.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
#[macro_use]
pub mod format;

mod engine;
mod error;
mod group;
mod host;
#[doc(hidden)]
pub mod limits;
mod link;
mod memory;
mod origin;
mod outcome;
mod program;
mod time;
mod value;
mod verify;
mod view;

pub use error::{Import, LoadError, ValueError};
pub use format::StateId;
pub use group::Group;
pub use host::{Bindings, Call, Dispatch, Included, Includes, List};
pub use memory::{Param, StatePath, Variable};
pub use origin::Origin;
pub use outcome::{Fault, Outcome, Status};
pub use program::Program;
pub use time::Time;
pub use value::{Handle, Text, Value, Vec2, Vec3};
pub use view::{ActiveState, RunningNode, View};
#[doc(hidden)]
pub use {engine::random_between, host::glue, value::Type};

#[cfg(feature = "alloc")]
mod agent;
#[cfg(feature = "alloc")]
mod behaviour;
#[cfg(feature = "alloc")]
mod crowd;
#[cfg(feature = "alloc")]
mod kinds;
#[cfg(feature = "library")]
pub mod library;
#[cfg(feature = "alloc")]
mod migrate;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod record;
#[cfg(feature = "studio-client")]
pub mod studio;
#[cfg(feature = "watch")]
pub mod watch;

#[cfg(feature = "library")]
#[doc(inline)]
pub use library::Library;
#[cfg(feature = "alloc")]
#[doc(inline)]
pub use {
    agent::{Agent, Snapshot},
    behaviour::Behaviour,
    crowd::{Chunk, Columnar, Crowd, Hosts, Member},
    host::registry::{self, Registry},
    migrate::{Actions, Loss, LossKind, Reloaded, Save},
    record::Recorder,
};
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use {host::dynamic, migrate::Draft, migrate::Tracked, migrate::forecast};
