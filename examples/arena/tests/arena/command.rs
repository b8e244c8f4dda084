//! The binary, run from a folder outside the checkout.

use std::process::{Command, Output};

use crate::table::Trees;

fn arena(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_arena")).args(arguments).current_dir(std::env::temp_dir()).output().unwrap()
}

#[track_caller]
fn assert_refuses(arguments: &[&str], mention: &str) {
    let output = arena(arguments);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty() && message.contains(mention), "{message}");
}

#[test]
fn the_seed_decides_a_headless_game() {
    let play = |seed| {
        let output = arena(&["--headless", "--frames", "900", "--seed", seed]);
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(play("1").starts_with("frame 900: round "));
    assert_eq!(play("1"), play("1"));
    assert_ne!(play("1"), play("2"));
}

#[test]
fn it_says_why_it_cannot_start() {
    assert_refuses(&[], "needs a terminal");
    assert_refuses(&["--headless"], "--frames");

    let trees = Trees::copy();
    let folder = trees.path("");
    let headless = ["--headless", "--frames", "1", "--trees", folder.to_str().unwrap()];
    assert_refuses(&["--trees", trees.path("nowhere").to_str().unwrap()], "is not a folder");
    trees.replace("goblin.ron", "flee", "flea");
    assert_refuses(&headless, "flea");
    std::fs::remove_file(trees.path("player.ron")).unwrap();
    assert_refuses(&headless, "no behaviour `player`");
}
