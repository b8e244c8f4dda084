//! Commands touch only what is aicc's.

use crate::project::Project;

const FOREIGN: [&str; 9] = [
    "(resources: {},  entities: { 4294967296: (components: { \"Name\": Some('a') }) })",
    "#![enable(unwrap_newtypes)]\n(resources: {},  entities: {})",
    "Level(seed:  7, steps: [1, 2])",
    "Animator(states:  {}, initial: Idle)",
    "Input(actions:  {}, events: [])",
    "Tree(height:  3)",
    "Config(root:  \"assets\")",
    "[1,2]",
    "{\"a\":  1}",
];

#[test]
fn other_programs_ron_in_a_folder_is_passed_over() {
    let project = Project::new();
    let huge = format!("(tiles: [{}])", "1,".repeat(5 << 20));
    let files: Vec<&[u8]> =
        FOREIGN.map(str::as_bytes).into_iter().chain([huge.as_bytes(), b"(name: \"\xE9\")"]).collect();
    for (number, bytes) in files.iter().enumerate() {
        project.write(&format!("trees/{number}.ron"), bytes);
    }
    for command in ["check", "fmt --check", "fmt", "build"] {
        project.aicc(command).exits(0).notes("Passed over 11 files");
    }
    project.aicc("test").exits(0).notes("1 passed");
    for (number, bytes) in files.iter().enumerate() {
        assert!(project.bytes(&format!("trees/{number}.ron")) == *bytes, "{number}");
    }
    project.aicc("check trees trees/2.ron").exits(1).prints("Level");
    project.write("assets/level.ron", FOREIGN[2]).aicc("check assets").exits(2).notes("there are no schemas");
}

#[test]
fn a_misspelt_or_broken_file_of_ours_is_reported() {
    let project = Project::new();
    for text in [
        "Tre(root: Hold)",
        "tree(root: Hold)",
        "Tree(shema: \"guard\", rot: flee)",
        "Tree(child: Sequence([Hold]))",
        "Tre(Sequence([Hold]))",
        "Senario(behaviour: \"guard.ron\")",
        "Test(behaviour: \"guard.ron\", steps: [])",
        "Behaviour(schema: \"guard\", root: flee)",
        "(schema: \"guard\", root: flee)",
        "Sequence([Hold])",
        "Tree { root: Hold }",
        "Graph(",
        "oops Tree(root: Hold)",
        "schema: \"guard\", root: flee)",
        "// nothing yet",
    ] {
        project.write("trees/it.ron", text);
        assert_eq!(project.aicc("check").status, Some(1), "{text}");
        let is_scenario = text.contains("(behaviour:");
        assert_eq!(project.aicc("build").status, Some((!is_scenario).into()), "{text}");
    }
}

#[test]
fn out_replaces_only_what_aicc_wrote() {
    let project = Project::new();
    let (generate, view) = ("gen rust schemas/guard.ron", "view trees/guard.ron");
    for (command, file, own) in [
        (generate, "main.rs", "fn main() {}"),
        (view, "index.html", "<!doctype html>\n<html lang=\"en\">\n"),
        (view, "logo.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>"),
        (view, "plan.dot", "digraph {\n  a -> b\n}"),
        (view, "plan.mmd", "flowchart LR\n  a --> b"),
    ] {
        let command = format!("{command} --out {file}");
        project.write(file, own).aicc(&command).exits(2).notes("was not written by aicc");
        assert_eq!(project.text(file), own);

        project.write(file, "").aicc(&command).exits(0);
        let fresh = project.text(file);
        project.write(file, format!("\u{FEFF}{}stale", fresh.replace('\n', "\r\n"))).aicc(&command).exits(0);
        assert_eq!(project.text(file), fresh);
    }
}
