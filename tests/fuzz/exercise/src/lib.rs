//! Puts sources, blobs and saves through all that a game or a tool would. The fuzz targets and the tests share it.
//!
//! Input that is refused is no failure. Everything here panics if aicc does, or if it breaks a promise.

mod examples;
mod forging;
mod game;
mod in_memory;
mod pins;
mod running;
mod sources;

pub use examples::{Example, checkout, examples, source_files};
pub use forging::{mend_checksums, mend_lengths};
pub use game::Game;
pub use in_memory::InMemory;
pub use pins::{PINNED_EXAMPLES, blob_pins, trace_pins};
pub use running::{blob, group_save, recording, save};
pub use sources::{source, syntax};
