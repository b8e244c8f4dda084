//! A small terminal game whose characters run from `trees/`, and change as those files are saved.
//!
//! To see how a game uses aicc, read `roles/goblin.rs`, then `troop.rs`, then `game.rs`. The rest is an ordinary
//! game: `world` has the bodies and the rules, and `ui` the keyboard and the screen.

pub mod game;
pub mod headless;
mod recording;
mod roles;
mod troop;
pub mod ui;
pub mod world;
