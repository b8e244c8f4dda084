//! Tests of the arena: its command line, its play, and edits while it runs.

mod command;
mod editing;
mod playing;
mod recording;
mod table;
