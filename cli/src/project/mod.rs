//! A project's files: finding them, telling their kinds, compiling them, and reading and writing them safely.

mod blobs;
mod compiling;
mod manifest;
mod paths;
mod reading;
mod recorded;
mod replacing;
mod shipped;
mod writing;

pub use blobs::BlobFolder;
pub use compiling::Schemas;
pub use manifest::{path_from, portable};
pub use paths::{Found, Paths, SCHEMAS, TREES, spelt_path};
pub use reading::{cannot_read, is_recording, is_scenario, read, read_whole};
pub use recorded::Recorded;
pub use shipped::Shipped;
pub use writing::{Output, Staged, create, replace, rewrite};
