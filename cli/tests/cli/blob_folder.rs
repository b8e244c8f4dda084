//! `aicc build` leaves no wrong blob in its folder without saying so.

use std::fs;

use crate::project::{Project, tree};

const MANIFEST: &str = "build/.aicc-blobs.json";

fn rename(project: &Project, old: &str, new: &str) {
    fs::rename(project.path(old), project.path(new)).unwrap();
}

#[cfg(unix)]
#[test]
fn each_link_to_a_source_has_a_blob_that_keeps_up() {
    use std::os::unix::fs::symlink;
    let project = Project::new();
    project.write("shared/beast.ron", tree("flee"));
    symlink("../shared/beast.ron", project.path("trees/wolf.ron")).unwrap();
    project.aicc("build").exits(0);
    let before = project.bytes("build/wolf.aib");

    for (link, target) in [("bear.ron", "../shared/beast.ron"), ("den", "../shared"), ("circle", ".")] {
        symlink(target, project.path("trees").join(link)).unwrap();
    }
    project.write("shared/beast.ron", tree("patrol")).aicc("build").exits(0).notes("Built 4 blobs");
    assert_ne!(project.bytes("build/wolf.aib"), before);
    for blob in ["build/bear.aib", "build/den/beast.aib"] {
        assert_eq!(project.behaviour_in(blob), project.behaviour_in("build/wolf.aib"));
    }
    fs::remove_file(project.path("trees/bear.ron")).unwrap();
    project.aicc("build").exits(0).notes("bear.aib");
    assert!(!project.path("build/bear.aib").exists());
}

#[test]
fn no_source_takes_over_the_blob_of_another() {
    let project = Project::new();
    project.write("trees/cave/guard.ron", tree("flee")).aicc("build").exits(0);
    let before = project.bytes("build/guard.aib");
    for paths in ["trees/cave/guard.ron", "trees/cave"] {
        project.aicc(&format!("build {paths}")).exits(1).notes("which is the blob of `trees/guard.ron`");
    }
    fs::remove_file(project.path(MANIFEST)).unwrap();
    project.aicc("build trees/cave/guard.ron").exits(1).notes("which is the blob of `trees/guard.ron`");
    assert_eq!(project.bytes("build/guard.aib"), before);

    project.aicc("build trees/guard.ron").exits(0);
    project.aicc("build trees/cave/guard.ron --out cave").exits(0);
    project.aicc("build trees/guard.ron --out cave").exits(1).notes("guard.ron`");
    project.aicc("build trees trees/guard.ron --out cave").exits(0);
    assert_eq!(project.bytes("cave/guard.aib"), before);
}

#[test]
fn every_blob_of_a_source_is_brought_up_to_date() {
    let project = Project::new();
    project.write("trees/cave/bat.ron", tree("flee")).aicc("build").exits(0);
    project.write("trees/cave/bat.ron", tree("patrol")).aicc("build trees/cave/bat.ron").exits(0).notes("2 changed");
    assert_eq!(project.bytes("build/cave/bat.aib"), project.bytes("build/bat.aib"));
}

#[test]
fn a_blob_goes_when_its_source_gives_it_no_more() {
    let project = Project::new();
    project.write("trees/cave/bat.ron", tree("flee")).write("trees/part.ron", tree("flee"));
    project.write("more/troll.ron", tree("flee")).aicc("build more").exits(0);
    project.aicc("build --deny-warnings").exits(0);
    rename(&project, "trees/cave/bat.ron", "trees/rat.ron");
    project.write("trees/part.ron", r#"Tree(schema: "guard", params: {pace: Float}, root: chase(pace))"#);
    project.aicc("build --deny-warnings").exits(0).notes("bat.aib, which no source gives");
    assert_eq!(project.list("build"), [".aicc-blobs.json", "guard.aib", "rat.aib", "troll.aib"]);
}

#[test]
fn a_blob_of_unknown_origin_is_named_and_kept() {
    let project = Project::new();
    project.write("more/troll.ron", tree("flee")).aicc("build trees more").exits(0);
    rename(&project, "more", "elsewhere");
    project.aicc("build").exits(0).notes("troll.aib`; delete it");
    project.write(MANIFEST, "<<<<<<< HEAD").aicc("build --deny-warnings").exits(1).notes("troll.aib`; delete it");
    assert_eq!(project.list("build"), [".aicc-blobs.json", "guard.aib", "troll.aib"]);
    assert_eq!(project.text(MANIFEST), "{\n  \"guard.aib\": \"../trees/guard.ron\"\n}\n");
}

#[test]
fn the_hidden_file_that_macos_puts_beside_a_blob_is_not_taken_for_one() {
    let project = Project::new();
    project.write("build/._guard.aib", "attributes").aicc("build --deny-warnings").exits(0);
    assert_eq!(project.list("build"), ["._guard.aib", ".aicc-blobs.json", "guard.aib"]);
}

#[test]
fn the_temporary_files_of_an_interrupted_build_are_cleared_and_nothing_else() {
    let project = Project::new();
    for name in [".aicc-77-9f3c.tmp", "cave/.aicc-77-1b.tmp", "cave/.aicc-notes.tmp", "cave/mine.tmp"] {
        project.write(&format!("build/{name}"), "half");
    }
    project.aicc("build").exits(0);
    assert_eq!(project.list("build"), [".aicc-blobs.json", "cave", "guard.aib"]);
    assert_eq!(project.list("build/cave"), [".aicc-notes.tmp", "mine.tmp"]);
}
