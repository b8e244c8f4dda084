//! The insides of the `aicc` command. This library exists for the command's tests, and none of it is stable.

#![doc(hidden)]
#![allow(missing_docs)]

mod commands;
mod console;
mod disassembly;
mod exit;
mod lsp;
mod project;
mod report;
pub mod scenario;
mod testing;
mod text;
mod view;
mod watching;

pub use commands::main;
