//! Holds the behaviours in `trees/` to what is promised of them.

use std::path::Path;

use aicc_compiler::{Compiler, Disk};
use aicc_runtime::format::{Container, Directory, Magic};

use crate::project::{Project, Ran};

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The bytes of the stripped blob, and of an agent without its blackboard.
fn sizes(file: &str) -> (usize, u32) {
    let bytes = Compiler::new(Disk).strip(true).compile(Path::new(CHECKOUT).join(file)).blob.unwrap();
    let directory = Directory::read(&bytes, Magic::Blob).unwrap();
    (bytes.len(), Container { bytes: &bytes, directory: &directory }.summary().own_bytes)
}

#[test]
fn the_goblin_and_the_player_stay_small() {
    let ((goblin_blob, goblin_state), (_, player_state)) = (sizes("trees/goblin.ron"), sizes("trees/player.ron"));
    assert!(goblin_blob <= 640, "{goblin_blob}");
    assert!(goblin_state <= 4, "{goblin_state}");
    assert!(player_state <= 16, "{player_state}");
}

#[test]
fn the_scenarios_pass_without_warnings_and_reach_everything() {
    let mut command = Project::empty().command("test --deny-warnings --coverage");
    let out = Ran::of(command.current_dir(CHECKOUT)).exits(0).out;
    assert!(!out.contains("not reached"), "{out}");
}
