//! Pins blobs and long traces by their hashes. They must be the same on every machine, in debug and in release.

use std::fs;

use aicc_exercise::{Example, Game, checkout};
use aicc_runtime::format::hash;

use crate::fixtures::{is_blessing, path};
use crate::project::{Project, Ran};

pub const EXAMPLES: [&str; 4] = ["goblin", "player", "hunter", "boss"];

fn assert_pinned(file: &str, contents: impl IntoIterator<Item = (&'static str, Vec<u8>)>) {
    let fresh: String = contents.into_iter().map(|(name, bytes)| format!("{:016x} {name}\n", hash(&bytes))).collect();
    if is_blessing() {
        fs::write(path(file), &fresh).unwrap();
    }
    let pinned = fs::read_to_string(path(file)).unwrap().replace("\r\n", "\n");
    assert_eq!(fresh, pinned, "if that is meant, run `AICC_BLESS=1 cargo test -p aicc-cli --test cli determinism`");
}

#[test]
fn the_example_blobs_are_pinned_and_the_same_from_any_folder() {
    let blobs = EXAMPLES.map(|name| (name, Example::compile(format!("trees/{name}.ron")).blob));
    assert_pinned("blobs.pin", blobs.clone());

    let project = Project::empty();
    for source in
        ["trees", "schemas"].iter().flat_map(|it| aicc_compiler::driver::discover(&checkout().join(it)).unwrap())
    {
        let name = source.strip_prefix(checkout()).unwrap().display();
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

/// The sources are frozen, and between them have every node, every operator and each use of random numbers.
#[test]
fn long_traces_are_pinned() {
    let trace = |name| {
        let mut agent = Example::compile(path(&format!("v1/{name}.ron"))).behaviour.spawn(2026);
        (name, Game::new(7).trace(&mut agent, 3000).into_bytes())
    };
    assert_pinned("traces.pin", ["tree", "graph"].map(trace));
}
