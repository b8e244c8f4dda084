//! The plugin in a headless `App`.

mod characters;
mod folders;
mod game;
mod halting;
mod intervals;
mod loading;
mod parallel;
mod parity;
mod recording;
mod running;
mod saving;
mod squads;
mod studio;
mod tuning;
