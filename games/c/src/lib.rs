//! The aicc runtime as a static and a shared library, with the header `include/aicc.h`.
//!
//! # Safety
//!
//! Every function asks the same of its caller: a pointer is null, or valid for what its type and length say, and a
//! callback returns normally. All else is checked and comes back as an [`AiccResult`].

#![allow(unsafe_code, clippy::missing_safety_doc)]

// The header lists the functions in the order of these modules.
mod behaviour;

mod agent;

mod variables;

mod inspect;
mod migrate;
mod tuning;

mod losses;
mod recording;

mod crowd;

mod columns;
mod group;
mod library;
mod watch;

mod studio;

mod error;
mod host;
mod value;

mod mirror;

// What lies under them.
mod access;
mod change;
mod claimed;
mod game;
mod handles;
#[cfg_attr(not(feature = "studio"), path = "no_link.rs")]
mod link;
mod lone;
mod members;
mod notes;
mod pointers;
mod reentry;
mod session;
#[cfg(feature = "studio")]
mod shared_mirror;
mod signature;
mod slots;

pub use agent::*;
pub use behaviour::*;
pub use columns::*;
pub use crowd::*;
pub use error::{AiccResult, aicc_last_error};
pub use group::*;
pub use handles::{AiccAgent, AiccBehaviour, AiccCrowd, AiccGroup, AiccLibrary, AiccWatcher};
pub use host::{AICC_LIST_CAPACITY, AiccCall, AiccCallKind, AiccHost, AiccStatus, AiccTurn};
pub use inspect::*;
pub use library::*;
pub use losses::{AiccLoss, AiccLossKind, AiccOrigin, aicc_last_losses, aicc_origin};
pub use migrate::*;
pub use mirror::*;
pub use recording::*;
pub use studio::*;
pub use tuning::*;
pub use value::*;
pub use variables::*;
pub use watch::*;

#[cfg(test)]
mod header;
