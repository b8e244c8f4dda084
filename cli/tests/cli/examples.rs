//! Holds the behaviours in `trees/` to what is promised of them.

use std::fs;
use std::path::Path;

use aicc_compiler::driver::discover;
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
    assert!(goblin_blob <= 700, "{goblin_blob}");
    assert!(goblin_state <= 4, "{goblin_state}");
    assert!(player_state <= 16, "{player_state}");
}

#[test]
fn the_scenarios_pass_without_warnings_and_reach_everything() {
    let mut command = Project::empty().command("test --deny-warnings --coverage");
    let out = Ran::of(command.current_dir(CHECKOUT)).exits(0).out;
    assert!(!out.contains("not reached"), "{out}");
}

#[test]
fn the_blobs_are_the_same_from_any_folder() {
    let checkout = Path::new(CHECKOUT);
    let compile = |name| Compiler::new(Disk).compile(checkout.join(format!("trees/{name}.ron"))).blob.unwrap();
    let blobs = ["goblin", "player", "hunter", "boss"].map(|name| (name, compile(name)));

    let project = Project::empty();
    for source in ["trees", "schemas"].iter().flat_map(|it| discover(&checkout.join(it)).unwrap()) {
        let name = source.strip_prefix(checkout).unwrap().display();
        project.write(&format!("another place/{name}"), fs::read(&source).unwrap());
    }
    for (folder, trees) in
        [("", "another place/trees"), ("another place", "trees"), ("another place/trees/parts", "..")]
    {
        let mut build = project.command("build --out");
        Ran::of(build.arg(project.path("out")).arg(trees).current_dir(project.path(folder))).exits(0);
        for (name, blob) in &blobs {
            assert!(project.bytes(&format!("out/{name}.aib")) == *blob, "{name} from {folder:?}");
        }
        fs::remove_dir_all(project.path("out")).unwrap();
    }
}
