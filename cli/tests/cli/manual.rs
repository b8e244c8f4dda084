//! Holds the manual to what the code does. No example in it can go without a test.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::project::{Project, tree};
use crate::tutorial::replay;

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const CI: &str = include_str!("../../../docs/ci.md");
const COMMANDS: &str = include_str!("../../../docs/commands.md");
const DEBUGGING: &str = include_str!("../../../docs/debugging.md");
const STUDIO: &str = include_str!("../../../docs/studio.md");

/// A page, some languages, and the file that tests every such block on that page.
const TESTED_ELSEWHERE: &[(&str, &[&str], &str)] = &[
    ("docs/bevy.md", &["rust", "rust,no_run"], "games/bevy/trial/src/lib.rs"),
    ("docs/bevy.md", &["toml"], "games/bevy/test.sh"),
    ("docs/cookbook.md", &["text"], "examples/cookbook/tests/recipes.rs"),
    ("docs/cpp.md", &["cmake"], "games/c/tests/cmake.sh"),
    ("docs/crowds.md", &["rust"], "tests/runtime/src/lib.rs"),
    ("docs/diagnostics.md", &["ron"], "cli/tests/cli/explaining.rs"),
    ("docs/games.md", &["rust", "rust,no_run"], "tests/runtime/src/lib.rs"),
    ("docs/graphs.md", &["ron"], "compiler/tests/check/reference.rs"),
    ("docs/language.md", &["ron"], "compiler/tests/check/reference.rs"),
    ("docs/library.md", &["rust,no_run"], "tests/runtime/src/lib.rs"),
    ("docs/reuse.md", &["ron"], "compiler/tests/check/reference.rs"),
    ("docs/squads.md", &["rust"], "tests/runtime/src/lib.rs"),
    ("docs/trees.md", &["ron"], "compiler/tests/check/reference.rs"),
    ("docs/tutorial.md", &["ron", "diff", "console"], "cli/tests/cli/tutorial.rs"),
];

#[test]
fn every_example_is_tested() {
    let pages = pages_under("");
    assert!(["README.md", "cli/README.md", "docs/c.md"].iter().all(|known| pages.iter().any(|page| page == known)));
    for page in pages {
        for block in read(&page).split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            println!("{page}:\n{text}");
            test(&page, language, text);
        }
    }
}

fn test(page: &str, language: &str, text: &str) {
    match (page, language) {
        ("README.md", "ron") => assert_quotes("trees/goblin.ron", text),
        ("docs/csharp.md", "csharp") => assert_quotes("games/csharp/Tests~/Example.cs", text),
        ("docs/cpp.md", "cpp") => assert_quotes("games/c/examples/goblin.cpp", text),
        ("docs/unity.md", "csharp") if text.contains("class StudioLink") => {
            assert_quotes("games/csharp/Tests~/Unity/StudioLink.cs", text);
        }
        ("docs/unity.md", "csharp") => assert_quotes("games/csharp/Tests~/Unity/Goblin.cs", text),
        ("docs/reload.md", "rust") => assert_quotes("cli/tests/cli/live_reload.rs", text),
        ("docs/debugging.md", "rust") => assert_quotes_lines("cli/tests/cli/recording.rs", text),
        ("docs/studio.md", "rust") => assert_quotes_lines("examples/arena/examples/horde.rs", text),
        ("docs/scenarios.md" | "docs/reload.md", "ron") => {
            Project::new().write("trees/page.ron", text).aicc("run trees/page.ron --deny-warnings").exits(0);
        }
        ("docs/games.md", "ron") => {
            Project::new().write("schemas/page.ron", text).aicc("check schemas/page.ron --deny-warnings").exits(0);
        }
        ("docs/squads.md", "ron") => {
            let (project, page) = (Project::new(), read(page));
            let [wolf, scenario] =
                [1, 2].map(|block| page.split("```ron").nth(block).unwrap().split("```").next().unwrap());
            assert!([scenario, wolf].iter().any(|known| known.trim() == text.trim()));
            project
                .write("trees/wolf.ron", wolf)
                .write("trees/page.ron", scenario)
                .aicc("run trees/page.ron --deny-warnings")
                .exits(0);
        }
        ("docs/scenarios.md", "text") => {
            let project = Project::new();
            project.edit("trees/guard.test.ron", "Set(health, 10),", "").aicc("test --coverage").prints(text);
        }
        ("docs/commands.md", "console") => assert_eq!(replay(&Project::new(), text), text),
        ("docs/ci.md", "yaml") => {
            let steps: Vec<_> = text.lines().filter_map(|line| line.trim().strip_prefix("- run: aicc ")).collect();
            assert!(!steps.is_empty());
            let project = Project::new();
            steps.into_iter().for_each(|step| _ = project.aicc(step).exits(0));
        }
        // A diagram.
        ("docs/architecture.md", "text") => {}
        // `.ci/manual` runs those of every page.
        (_, "sh") => {}
        _ => {
            let entry = TESTED_ELSEWHERE.iter().find(|entry| entry.0 == page && entry.1.contains(&language));
            let (.., tester) = entry.unwrap_or_else(|| panic!("nothing tests the `{language}` blocks of {page}"));
            assert!(read(tester).contains(page), "{tester} no longer reads {page}");
        }
    }
}

/// The pages of `docs/` and every `README.md`, by their paths from the root of the checkout.
fn pages_under(folder: &str) -> Vec<String> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(Path::new(CHECKOUT).join(folder)).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == "README.md" || folder == "docs/" && name.ends_with(".md") {
            pages.push(format!("{folder}{name}"));
        } else if entry.file_type().unwrap().is_dir() && !is_foreign(&entry.path(), &name) {
            pages.extend(pages_under(&format!("{folder}{name}/")));
        }
    }
    pages
}

/// Whether a folder is a tool's, such as Git's, npm's or a target folder of Cargo's.
fn is_foreign(folder: &Path, name: &str) -> bool {
    name.starts_with('.') || ["node_modules", "target"].contains(&name) || folder.join("CACHEDIR.TAG").exists()
}

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(CHECKOUT).join(file)).unwrap().replace("\r\n", "\n")
}

/// The example stands in a file that other tests run, however it is laid out there.
#[track_caller]
fn assert_quotes(file: &str, example: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert!(squeezed(&read(file)).contains(&squeezed(example)), "this is not in {file}:\n{example}");
}

#[track_caller]
fn assert_quotes_lines(file: &str, example: &str) {
    example.lines().filter(|line| !line.starts_with("//")).for_each(|line| assert_quotes(file, line));
}

fn commands() -> Vec<String> {
    let help = Project::empty().aicc("--help").exits(0).out;
    let list = help.split_once("Commands:").unwrap().1.split_once("Options:").unwrap().0;
    let commands = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|command| !["", "help"].contains(command)).map(String::from).collect();
    assert!(commands.contains(&"check".into()), "{help}");
    commands
}

#[test]
fn every_command_is_listed() {
    for command in commands() {
        assert!(COMMANDS.contains(&format!("| [`aicc {command}")), "{command}");
    }
}

/// What stands under a heading of the page about commands.
fn section(heading: &str) -> &'static str {
    COMMANDS.split("\n## ").find(|section| section.lines().next() == Some(heading)).unwrap_or_default()
}

#[test]
fn every_option_is_described_for_the_commands_that_take_it() {
    let mut surface = String::new();
    for command in commands() {
        let help = Project::empty().aicc(&format!("{command} -h")).exits(0).out;
        let declared = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let declared = Vec::from_iter(declared.filter_map(|line| line.split("  ").next()));
        let is_shared =
            |row: &&str| row.split('|').nth(2).is_some_and(|users| users.contains(&command) || users == " all ");
        let own = match command.as_str() {
            "view" => DEBUGGING,
            "studio" => STUDIO,
            _ => section(&command),
        };
        let described = String::from_iter(section("Shared options").lines().filter(is_shared)) + own;
        for option in declared.iter().flat_map(|it| it.split([' ', ','])).filter(|word| word.starts_with("--")) {
            assert!(option == "--help" || described.contains(&format!("`{option}")), "{command} {option}");
        }
        let usage = help.lines().find_map(|line| line.strip_prefix("Usage: ")).unwrap().replace(".exe", "");
        surface += &format!("{usage}\n    {}\n", declared.join("\n    "));
    }
    // Users' scripts rely on these: a line may be added, but none changed or removed.
    insta::assert_snapshot!("options", surface);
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
