//! Each program prints what the manual says that it does.

use std::process::Command;

const PAGE: &str = include_str!("../../../docs/cookbook.md");

/// Runs a program, holds its output against the block after its link, and gives what it wrote to stderr.
#[track_caller]
fn run(program: &str, source: &str) -> String {
    let output = Command::new(program).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{errors}");
    let section = PAGE.split_once(&format!("/src/bin/{source})")).unwrap().1;
    let shown = section.split_once("```text").unwrap().1.split_once("```").unwrap().0;
    assert_eq!(Vec::from_iter(printed.lines()), Vec::from_iter(shown.trim().lines()));
    errors
}

#[test]
fn the_short_programs() {
    assert_eq!(run(env!("CARGO_BIN_EXE_pathfinding"), "pathfinding.rs"), "");
    assert_eq!(run(env!("CARGO_BIN_EXE_spawning"), "spawning.rs"), "");
    assert_eq!(run(env!("CARGO_BIN_EXE_level_of_detail"), "level_of_detail.rs"), "");
    assert_eq!(run(env!("CARGO_BIN_EXE_pooling"), "pooling.rs"), "");
    assert_eq!(run(env!("CARGO_BIN_EXE_objects"), "objects.rs"), "");
    assert!(run(env!("CARGO_BIN_EXE_mods"), "mods.rs").contains("did you mean `hover`?"));
}

#[test]
fn the_whole_game() {
    assert_eq!(run(env!("CARGO_BIN_EXE_siege"), "siege"), "");
}
