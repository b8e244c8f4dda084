//! Tests of the `aicc` command, as a user runs it.

mod building;
mod checking;
mod examples;
mod explaining;
mod formatting;
mod generating;
mod live_reload;
mod lsp;
mod manual;
mod project;
mod recording;
mod running;
mod saved_files;
mod shipped;
mod testing;
mod tutorial;
mod viewing;
mod watching;
