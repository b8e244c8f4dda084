//! Lets `aicc studio` look into the running game, pause it and tune it.
//!
//! A game with the `studio` feature opens a [`Link`], and updates it once a frame.

mod channel;
#[doc(hidden)]
pub mod client;
mod listing;
#[doc(hidden)]
pub mod protocol;

#[cfg(feature = "studio")]
mod game;

#[cfg(feature = "studio")]
pub use game::{Agents, Link};
#[cfg(feature = "studio")]
pub(crate) use game::{Tap, Watch};
