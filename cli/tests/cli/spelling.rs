//! Accents mean the same however they are encoded, and letter case counts on every system.

use std::io;
use std::path::Path;

use aicc_compiler::{Compiler, Disk, Format, Sources};

use crate::project::{Project, tree};

const COMPOSED: &str = "\u{e9}p\u{e9}e";
const DECOMPOSED: &str = "e\u{301}pe\u{301}e";

#[test]
fn names_and_paths_are_the_same_however_their_accents_are_encoded() {
    let mut blobs = Vec::new();
    for (a, b) in [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)] {
        let project = Project::empty();
        project.write(&format!("schemas/{a}.ron"), format!("Schema(blackboard: {{{a}: Int}}, actions: {{{a}_: ()}})"));
        project.write(&format!("parts/{a}/{b}.ron"), format!(r#"Tree(schema: "{b}", root: Named("{a}", {b}_))"#));
        let states = format!(
            r#"Start: (transitions: [(when: "{b} > 0", to: "{b}")]), {a}: (tree: Use("../parts/{b}/{b}.ron"))"#
        );
        project.write(&format!("trees/{a}.ron"), format!(r#"Graph(schema: "{b}", states: {{{states}}})"#));
        let trace = format!(r#""1 exit Start", "1 enter {b}", "1 start {b}_ -> Running", "1 result Running""#);
        let steps = format!(r#"Set({b}, 1), Tick, Expect(["1 enter Start", {trace}])"#);
        project.write("trees/it.test.ron", format!(r#"Scenario(behaviour: "{b}.ron", steps: [{steps}])"#));
        project.aicc("test").exits(0);
        project.aicc(&format!("build trees/{b}.ron")).exits(0);
        project.aicc("build").exits(0).notes("Built 1 blob in build: 0 changed");
        blobs.push(project.bytes(&format!("build/{}", project.list("build")[1])));
    }
    assert_eq!(blobs[0], blobs[1]);
}

#[test]
fn a_text_for_the_game_keeps_its_accents_as_they_are() {
    let project = Project::empty();
    let schema = "Schema(actions: {play: (params: {clip: Text}, instant: true)})";
    project.write("it.ron", format!(r#"Tree(schema: {schema}, root: play("{DECOMPOSED}"))"#));
    project.aicc("build it.ron").exits(0);
    assert!(String::from_utf8_lossy(&project.bytes("build/it.aib")).contains(DECOMPOSED));
}

/// The disk as Windows and macOS show it, for a project whose own names are in lower case.
struct IgnoringCase<'a>(&'a Path);

impl Sources for IgnoringCase<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let inside = path.strip_prefix(self.0).or(Err(io::ErrorKind::NotFound))?;
        Disk.read(&self.0.join(inside.to_string_lossy().to_lowercase()))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}

#[test]
fn a_path_in_the_wrong_case_is_the_same_error_on_every_system() {
    let project = Project::new();
    project.write("trees/parts/run.ron", tree("flee"));
    let (root, path) = (project.path(""), project.path("trees/it.ron"));
    for (text, fix) in [
        (tree(r#"Use("parts/Run.ron")"#), "parts/run.ron"),
        (tree(r#"Use("../trees/Parts/run.RON")"#), "../trees/parts/run.ron"),
        (tree("flee").replace("guard", "Guard"), "guard"),
    ] {
        project.write("trees/it.ron", text);
        let found = [Compiler::new(Disk).compile(&path), Compiler::new(IgnoringCase(&root)).compile(&path)];
        let [exact, ignoring] = found.map(|compiled| {
            assert!(matches!(&compiled.diagnostics[..], [only] if only.fix() == Some(fix)), "{compiled:?}");
            compiled.diagnostics[0].render(Format::Concise)
        });
        assert!(exact == ignoring && exact.contains("letter case"), "{exact}{ignoring}");
    }
    project.aicc("build trees/Guard.ron").exits(2).notes("wrong letter case; did you mean `trees/guard.ron`?");
}
