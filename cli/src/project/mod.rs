//! A project's files: finding them, telling their kinds, compiling them, and reading and writing them safely.

mod blobs;
mod compiling;
mod manifest;
mod output;
mod path_forms;
mod paths;
mod reading;
mod recorded;
mod replacing;
mod shipped;
mod writing;

pub use blobs::BlobFolder;
pub use compiling::Schemas;
pub use output::Output;
pub use path_forms::{path_from, portable, real, real_folder_of};
pub use paths::{Found, Paths, SCHEMAS, TREES, spelt_path};
pub use reading::{cannot_read, is_recording, is_scenario, read, read_whole, verify_blob};
pub use recorded::Recorded;
pub use shipped::Shipped;
pub use writing::{Staged, create, replace, rewrite};
