//! Runs the files in `cases`, each of which is about the warning that it is named after.
//!
//! Each paragraph is a case: a node, the fields of a tree or a graph, or a whole file. It must give that warning at
//! each `«mark»`, and nothing else. A paragraph that starts with `file NAME` is there for the cases after it to use.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::base::Format;
use crate::{Code, Compiler, Diagnostic, Severity, Sources};

const SCHEMA: &str = "Schema(
    enums: { Stance: [Stand, Crouch, Prone] },
    blackboard: { health: Float, ammo: Int, busy: Bool, stance: Stance, target: Handle, other: Handle },
    conditions: { near: (), sees: (), enemy: (params: { it: Out(Handle) }), food: (params: { it: Out(Handle) }) },
    actions: { flee: (), attack: (), patrol: (), aim: (), ping: (instant: true), follow: (params: { who: Handle }),
        walk: (params: { pace: Float }), shout: (params: { volume: Float }, instant: true),
        release: (params: { it: Handle }, instant: true) },
    events: [jump, hit],
)";

#[derive(Clone)]
struct Files(HashMap<PathBuf, String>);

impl Sources for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).map(|text| text.clone().into()).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Files {
    fn new() -> Files {
        Files(HashMap::from([("schemas/game.ron".into(), SCHEMA.into())]))
    }

    fn add(&mut self, name: &str, case: &str) {
        let start = case.lines().find(|line| !line.starts_with("//")).unwrap();
        let starts = |words: &[&str]| words.iter().any(|word| start.starts_with(word));
        let text = if starts(&["Tree(", "Scenario(", "Schema("]) {
            case.into()
        } else if case.contains("states:") || case.contains("layers:") {
            format!("Graph(schema: \"game\",\n{case}\n)")
        } else {
            format!("Tree(schema: \"game\", {}\n{case}\n)", if case.contains("root:") { "" } else { "root:" })
        };
        self.0.insert(name.into(), text);
    }

    /// What is said about the case itself, and any errors.
    fn check(&mut self, case: &str) -> Vec<Diagnostic> {
        self.add("case.ron", case);
        let mut found = Compiler::new(self.clone()).compile("case.ron").diagnostics;
        found.retain(|it| it.path() == Path::new("case.ron") || it.severity() == Severity::Error);
        found
    }
}

fn failures(code: Code, cases: &str) -> String {
    let (mut files, mut report) = (Files::new(), String::new());
    for case in cases.trim().split("\n\n") {
        if let Some((name, text)) = case.strip_prefix("file ").and_then(|rest| rest.split_once('\n')) {
            files.add(name, text);
            continue;
        }
        let found = files.check(&case.replace(['«', '»'], ""));
        let mut marked = files.0[Path::new("case.ron")].clone();
        for span in found.iter().rev().map(Diagnostic::span) {
            marked.insert(marked.floor_char_boundary(span.end as usize), '»');
            marked.insert(marked.floor_char_boundary(span.start as usize), '«');
        }
        let is_as_marked = marked.contains(case) && found.len() == case.matches('«').count();
        if !is_as_marked || found.iter().any(|it| it.code() != code) {
            report += &format!("\n{case}\n{}", found.iter().map(|it| it.render(Format::Concise)).collect::<String>());
        }
    }
    report
}

#[test]
fn each_warning_is_given_just_where_its_cases_say() {
    // These need a blob, and are no lints.
    let others = [Code::NotInBlob, Code::LostFromSaves];
    let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning && !others.contains(code));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lint/cases");
    let cases = |code: Code| fs::read_to_string(folder.join(code.name()).with_extension("txt")).unwrap();
    let report: String = warnings.map(|&code| failures(code, &cases(code).replace("\r\n", "\n"))).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn a_mistake_in_a_subtree_is_told_once_however_often_it_is_used() {
    let mut files = Files::new();
    files.add("part.ron", "Selector([Sequence([Chance(0.5), aim]), Sequence([near, attack])])");
    files.add("case.ron", &format!("Selector([{} patrol])", "Use(\"part.ron\"),".repeat(3000)));
    let found = Compiler::new(files).compile("case.ron").diagnostics;
    let found: Vec<_> = found.iter().map(|it| (it.path(), it.code())).collect();
    assert_eq!(found, [(Path::new("part.ron"), Code::RolledEveryTick)]);
}

#[test]
fn a_long_chain_of_lost_states_gives_one_warning() {
    let chain: String = (1..9000).map(|n| format!("S{n}: (transitions: [(on: hit, to: S{})]),", n - 1)).collect();
    let found = Files::new().check(&format!("states: {{ S0: (), {chain} }}"));
    assert_eq!(found.iter().map(Diagnostic::message).collect::<Vec<_>>(), ["nothing enters the state `S8999`"]);
}

#[test]
fn trying_to_allow_an_error_is_explained_beside_that_error() {
    let found = Files::new().check("// allow(unknown_node)\ndance");
    assert_eq!(found.iter().map(Diagnostic::code).collect::<Vec<_>>(), [Code::UnknownAllow, Code::UnknownNode]);
}
