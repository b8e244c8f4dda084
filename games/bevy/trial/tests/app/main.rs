//! The plugin in a headless `App`.

mod characters;
mod game;
mod halting;
mod loading;
mod parity;
mod running;
