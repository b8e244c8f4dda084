//! The insides of the `aicc` command. This library exists for the benchmark, and none of it is stable.

#![doc(hidden)]
#![allow(missing_docs)]

mod commands;
mod console;
mod disassembly;
mod exit;
mod project;
mod report;
mod watching;

pub use commands::main;
