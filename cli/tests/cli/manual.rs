//! Holds the pages about the command line, scenarios, reloads and CI to what the code does.

use std::collections::BTreeSet;

use crate::project::{Project, tree};

const COMMANDS: &str = include_str!("../../../docs/commands.md");
const SCENARIOS: &str = include_str!("../../../docs/scenarios.md");
const RELOAD: &str = include_str!("../../../docs/reload.md");
const CI: &str = include_str!("../../../docs/ci.md");

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks: Vec<_> =
        page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn the_scenarios_pass_in_a_new_project() {
    for scenario in [blocks(SCENARIOS, "ron"), blocks(RELOAD, "ron")].concat() {
        Project::new().write("trees/page.ron", scenario).aicc("run trees/page.ron --deny-warnings").exits(0);
    }
}

#[test]
fn the_rust_is_that_of_a_test() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for block in blocks(RELOAD, "rust") {
        assert!(squeezed(include_str!("live_reload.rs")).contains(&squeezed(block)), "{block}");
    }
}

#[test]
fn the_workflow_passes_in_a_new_project() {
    let steps: Vec<_> = CI.lines().filter_map(|line| line.trim().strip_prefix("- run: aicc ")).collect();
    assert!(!steps.is_empty());
    let project = Project::new();
    steps.into_iter().for_each(|step| _ = project.aicc(step).exits(0));
}

#[test]
fn every_command_is_listed() {
    let help = Project::empty().aicc("--help").exits(0).out;
    let list = help.split_once("Commands:").unwrap().1.split_once("Options:").unwrap().0;
    let commands = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|command| !["", "help"].contains(command)).collect();
    assert!(commands.contains(&"check"), "{help}");
    for command in commands {
        assert!(COMMANDS.contains(&format!("| [`aicc {command}")), "{command}");
    }
}

#[test]
fn every_option_is_described() {
    for command in ["init", "check", "build", "run", "test", "fmt", "gen", "inspect", "completions"] {
        let help = Project::empty().aicc(&format!("{command} -h")).exits(0).out;
        for option in help.split([' ', '\n']).filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(COMMANDS.contains(&format!("`{option}")), "{command} {option}");
        }
    }
}

#[test]
fn the_json_has_the_fields_that_are_described() {
    let project = Project::new();
    project.edit("trees/guard.ron", "3.5", "4").write("trees/idle.ron", tree("Hold"));
    let json = project.aicc("test --coverage --output-format json").exits(1).out;
    let objects = json.lines().map(|line| serde_json::from_str::<serde_json::Map<_, _>>(line).unwrap());
    let shapes = objects.map(|it| format!("{}: {:?}", it["type"], BTreeSet::from_iter(it.keys())));
    let shapes = BTreeSet::from_iter(shapes.map(|shape| shape.replace('"', "")));
    assert_eq!(
        Vec::from_iter(&shapes),
        [
            "diagnostic: {code, column, end_column, end_line, fix, help, line, message, path, severity, type}",
            "not_reached: {column, end_column, end_line, line, part, path, type}",
        ]
    );
    for name in shapes.iter().flat_map(|shape| shape.split([':', '{', '}', ',', ' '])).filter(|it| !it.is_empty()) {
        assert!(CI.contains(&format!("`{name}`")), "{name}");
    }
}
