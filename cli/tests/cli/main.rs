//! Tests of the `aicc` command, of its scenario runner and of live reload.

mod building;
mod cases;
mod checking;
mod conformance;
mod crowds;
mod damage;
mod determinism;
mod examples;
mod explaining;
mod fixtures;
mod formatting;
mod generating;
mod live_reload;
mod lsp;
mod manual;
mod playing;
mod project;
mod recording;
mod running;
mod saved_files;
mod testing;
mod tutorial;
mod viewing;
mod watching;
