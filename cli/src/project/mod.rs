//! A project's files: finding them, telling their kinds, compiling them, and reading and writing them safely.

mod compiling;
mod kinds;
mod paths;
mod reading;
mod writing;

pub use compiling::Schemas;
pub use kinds::{is_recording, is_scenario, kind_of};
pub use paths::{Found, Paths, SCHEMAS, TREES, identity};
pub use reading::{cannot_read, read, read_whole};
pub use writing::{Output, Staged, rewrite};
