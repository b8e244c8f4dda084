//! `aicc build` and `aicc inspect`.

use std::fs::{self, File};
use std::time::SystemTime;

use crate::project::{Project, tree};

#[test]
fn subfolders_are_mirrored_and_only_behaviours_get_blobs() {
    let project = Project::new();
    project.write("trees/cave/bat.v2.ron", tree("flee"));
    project.write("trees/part.ron", r#"Tree(schema: "guard", params: {pace: Float}, root: chase(pace))"#);
    project.aicc("build trees schemas --out out/ai").exits(0).notes("Built 2 blobs in out/ai: 2 changed");
    assert_eq!(project.list("out/ai"), [".aicc-blobs.json", "cave", "guard.aib"]);
    assert_eq!(project.list("out/ai/cave"), ["bat.v2.aib"]);

    project.aicc("build trees/cave/bat.v2.ron --strip").exits(0);
    assert!(project.bytes("build/bat.v2.aib").len() < project.bytes("out/ai/cave/bat.v2.aib").len());
}

#[test]
fn a_blob_that_is_the_same_is_not_touched() {
    let project = Project::new();
    project.aicc("build").exits(0);
    let blob = project.path("build/guard.aib");
    File::options().write(true).open(&blob).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    project.aicc("build").exits(0).notes("0 changed");
    assert_eq!(fs::metadata(&blob).unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
}

#[test]
fn a_failed_build_leaves_every_blob_as_it_was() {
    let project = Project::new();
    project.aicc("build").exits(0);
    let before = project.bytes("build/guard.aib");
    project.edit("trees/guard.ron", "3.5", "4").write("trees/troll.ron", tree("flea"));
    project.aicc("build").exits(1).notes("Built nothing: 1 error");

    project.write("trees/troll.ron", tree("flee")).write("build/troll.aib/in the way", "");
    project.aicc("build").exits(2).notes("troll.aib");
    assert_eq!(project.bytes("build/guard.aib"), before);
    assert_eq!(project.list("build"), [".aicc-blobs.json", "guard.aib", "troll.aib"]);
}

#[test]
fn two_sources_may_not_share_a_blob() {
    let project = Project::new();
    project.write("more/Guard.ron", tree("flee")).aicc("build trees more").exits(1).notes("would both become");
    assert!(!project.path("build").exists());
}

#[test]
fn a_scenario_may_be_about_a_blob_that_is_yet_to_be_built() {
    let project = Project::new();
    project.edit("trees/guard.test.ron", "\"guard.ron\"", "\"../build/guard.aib\"");
    project.aicc("test").exits(1);
    project.aicc("build --strip").exits(0);
    project.aicc("test").exits(0).notes("1 passed");
}

#[test]
fn inspect_shows_what_a_restore_goes_by() {
    let project = Project::new();
    let text = r#"Tree(schema: "guard", root: Steps([attack, flee]), renamed: { life: health })"#;
    let ran = project.write("trees/ogre.ron", text).aicc("inspect trees/ogre.ron").exits(0);
    let ran = ran.prints("built from `ogre`, with the schema `guard`.").prints("Renamed\n  life -> health\n");
    let (_, points) = ran.out.split_once("Entry points\n").unwrap();
    assert!(points.lines().any(|line| line.contains("flee") && line.contains("start @")), "{points}");
}

#[test]
fn inspect_shows_names_and_sizes_that_add_up() {
    let project = Project::new();
    project.aicc("build").exits(0);
    let size = project.bytes("build/guard.aib").len();
    let ran = project.aicc("inspect build/guard.aib").exits(0).prints(&format!("a tree of {size} bytes"));
    let ran = ran.prints("An agent takes").prints("chase(speed: Float)").prints("variable: health").prints("3.5");
    let sections = ran.out.lines().skip_while(|&line| line != "Sections").skip(1).take_while(|line| !line.is_empty());
    assert_eq!(sections.map(|line| line.rsplit(' ').next().unwrap().parse::<usize>().unwrap()).sum::<usize>(), size);

    let graph = r#"Graph(schema: "guard", states: {A: (states: {B: (transitions: [(after: 1, to: C)])}), C: ()})"#;
    project.write("trees/graph.ron", graph).aicc("inspect trees/graph.ron").exits(0).prints("A.B -> C");
}

#[test]
fn a_bad_blob_is_refused_with_the_cause() {
    let project = Project::new();
    project.aicc("build").exits(0);
    let blob = project.bytes("build/guard.aib");
    for (bytes, cause) in [
        (blob[..50].to_vec(), "truncated"),
        ([&blob[..50], &[!blob[50]], &blob[51..]].concat(), "damaged"),
        (project.bytes("trees/guard.ron"), "aicc build"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 512\n".to_vec(), "git lfs pull"),
    ] {
        project.write("bad.aib", bytes).write("bad.ron", r#"Scenario(behaviour: "bad.aib", steps: [Tick])"#);
        project.aicc("inspect bad.aib").exits(1).notes(cause);
        project.aicc("run bad.aib").exits(1).notes(cause);
        project.aicc("run bad.ron").exits(1).notes(cause);
    }
}
