//! Holds an implementation of the language against a plain interpreter that shares no code with it.
//!
//! Each property generates a behaviour and a scenario for every seed, prints them as RON and hands the files to the
//! [`System`]. On a failure it shrinks the case, then panics with the seed, the files and the first wrong line.
//! `AICC_SEEDS=5000` raises the number of seeds of every property to that.
//!
//! ```no_run
//! use aicc_conformance::Files;
//!
//! fn run(files: &Files) -> Result<Vec<String>, String> {
//!     // Compile and play `files[0]`, and return its trace.
//! #   Err(files[0].0.clone())
//! }
//!
//! aicc_conformance::trees_agree(&run, 0..200);
//! ```

mod ast;
mod generate;
mod invariants;
mod print;
mod properties;
mod reference;
mod schema;
mod shrink;
mod value;

pub use properties::{
    edits_keep_the_invariants, graphs_agree, round_trips_change_nothing, saves_open_in_edits, trees_agree,
};

/// Relative paths with their texts: the scenario first, behaviours and subtrees beside it, the schema in `schemas/`.
pub type Files = Vec<(String, String)>;

/// The system under test. It runs the scenario and returns the lines of its trace, or else what went wrong: errors in
/// the files, or an `Assert` that failed. Warnings are no failure.
pub type System<'a> = &'a dyn Fn(&Files) -> Result<Vec<String>, String>;
