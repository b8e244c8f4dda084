//! Checking files: what is accepted, what is refused and in which words, and how other files are found.

mod accepted;
mod blobs;
mod deepest;
mod files;
mod fixes;
mod index;
mod limits;
mod messages;
mod mutations;
mod reference;

use std::io;
use std::path::{Path, PathBuf};

use aicc_compiler::{Compiled, Compiler, Diagnostic, Format, Overlay, Severity, Sources};

/// No files, seen from the folder `/game`.
struct Nothing;

impl Sources for Nothing {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn working_directory(&self) -> Option<PathBuf> {
        Some("/game".into())
    }
}

const SCHEMA: &str = "Schema(
    enums: { Stance: [Stand, Crouch], Order: [Stand, Charge] },
    blackboard: { health: Float(100), ammo: Int(2), busy: Bool, stance: Stance, target: Handle, heading: Vec2 },
    conditions: {
        near: (),
        /// Whether the target is this close.
        in_range: (params: { range: Float(2) }),
        find_enemy: (params: { found: Out(Handle) }),
        measure: (params: { into: Out(Float) }),
    },
    queries: { clip_length: (params: { clip: Text }, returns: Float) },
    actions: {
        flee: (),
        attack: (),
        move_to: (params: { speed: Float(3) }),
        play: (params: { clip: Text }, instant: true),
    },
    events: [jump, land, hit(amount: Int)],
    phases: [physics],
)";

const HURT: &str = r#"Graph(
    schema: "game",
    params: { stagger: Float(0.6), dying: Node(Hold) },
    vars: { hits: Int },
    states: {
        Stagger: (enter: [Set(hits, "hits + 1")], transitions: [(after: stagger, to: Over)]),
        Dead: (tree: dying),
        Over: (final: true),
    },
    entries: [(when: "health <= 0", to: Dead), (on: hit, to: Stagger)],
)"#;

/// What every test can name.
const PROJECT: &[(&str, &str)] = &[
    ("schemas/game.ron", SCHEMA),
    ("schemas/other.ron", "Schema(blackboard: { health: Int })"),
    ("melee.ron", r#"Tree(schema: "game", params: { reach: Float }, root: in_range(reach))"#),
    ("gauge.ron", r#"Tree(schema: "game", params: { into: Out(Float) }, root: measure(into))"#),
    ("foreign.ron", r#"Tree(schema: "other", root: If("health > 0"))"#),
    ("inline.ron", "Tree(schema: Schema(actions: { flee: (instant: true) }), root: flee)"),
    ("spots.ron", "Tree(schema: Schema(queries: { spots: (returns: List(Vec3)) }), root: Hold)"),
    ("aim.ron", "Tree(schema: Schema(actions: { aim: (memory: { shots: Int }) }), root: aim)"),
    ("turns.ron", "Tree(schema: Schema(groups: { pack: (tokens: { bite: 1 }, lease: 9) }), root: Hold)"),
    ("hurt.ron", HURT),
    (
        "shooter.ron",
        r#"Tree(schema: "game", params: { special: Node, rest: Node(flee) }, root: Selector([special, rest]))"#,
    ),
    ("guard.ron", r#"Graph(schema: "game", states: { Idle: (transitions: [(on: jump, to: Run)]), Run: () })"#),
];

fn project() -> Overlay<Nothing> {
    PROJECT.iter().fold(Overlay::new(Nothing), |files, (path, text)| files.with(path, *text))
}

fn compile(text: &str) -> Compiled {
    Compiler::new(project().with("main.ron", text)).compile("main.ron")
}

/// It also holds the compiler to giving either errors or a model.
fn errors(compiled: &Compiled) -> Vec<&Diagnostic> {
    let errors: Vec<_> = compiled.diagnostics.iter().filter(|it| it.severity() == Severity::Error).collect();
    assert_eq!(errors.is_empty(), compiled.model.is_some(), "{errors:?}");
    errors
}

fn reported(compiled: &Compiled) -> Vec<String> {
    errors(compiled).iter().map(|error| error.render(Format::Concise).trim_end().into()).collect()
}

#[track_caller]
fn assert_clean(compiled: &Compiled) {
    assert_eq!(reported(compiled), [""; 0]);
}

/// A whole file for one line of a table: `node:`, `if:`, `own:`, `graph:`, `state:`, `schema:`, `steps:`, `list:` or `file:`.
fn whole_file(line: &str) -> String {
    let (form, text) = line.split_once(": ").unwrap();
    match form {
        "node" => format!(r#"Tree(schema: "game", root: {text})"#),
        "if" => format!(r#"Tree(schema: "game", root: If("{text}"))"#),
        "own" => format!(r#"Tree(schema: "game", {text})"#),
        "graph" => format!(r#"Graph(schema: "game", {text})"#),
        "state" => format!(r#"Graph(schema: "game", states: {{ Idle: ({text}), Run: () }})"#),
        "schema" => format!("Schema({text})"),
        "steps" => format!(r#"Scenario(behaviour: "guard.ron", steps: [{text}])"#),
        "list" => format!(
            "Tree(schema: Schema(queries: {{ covers: (returns: List(Handle)) }}), vars: {{ at: Handle, n: Int }}, root: {text})"
        ),
        "file" => text.into(),
        _ => panic!("`{form}` is no form"),
    }
}

/// Without blank lines and `#` comments.
fn table_lines(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}
