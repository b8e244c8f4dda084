//! Scenarios whose subject is a compiled blob.

use aicc_compiler::model::{File, StepKind};
use aicc_compiler::{Code, Compiled, Compiler};

use crate::{compile, errors, project, reported, whole_file};

fn blob() -> Vec<u8> {
    let states = r#"Idle: (transitions: [(on: hit, when: "in_range && health < since && stance == Stand", to: Run)]),
        Run: (states: { Fast: (tree: flee) })"#;
    compile(&whole_file(&format!("graph: vars: {{ since: Timer }}, states: {{ {states} }}"))).blob.unwrap()
}

fn run(path: &str, bytes: &[u8], steps: &str) -> Compiled {
    let scenario = format!(r#"Scenario(behaviour: "{path}", steps: [{steps}])"#);
    Compiler::new(project().with(path, bytes).with("test.ron", scenario)).compile("test.ron")
}

/// The first word of each step's kind.
fn kinds(compiled: &Compiled) -> String {
    let Some(File::Scenario(scenario)) = &compiled.model else { panic!("{:?}", reported(compiled)) };
    let word = |kind: &StepKind| format!("{kind:?}").chars().take_while(char::is_ascii_alphabetic).collect::<String>();
    scenario.steps.iter().map(|step| word(&step.kind)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_blob_is_told_by_its_content_and_has_its_names() {
    let steps = r#"Set(since, 0), Set(stance, Crouch), Send(hit(amount: 1)), Answer(in_range(2), true),
        Script(flee, [Success]), Assert("in(Run.Fast) && came_from(Idle) && running(flee) && !running(attack)")"#;
    assert_eq!(kinds(&run("guard.bytes", &blob(), steps)), "Set Set Send Answer Script Assert");
    assert_eq!(errors(&run("guard.aib", &blob(), "Set(health, true)"))[0].code(), Code::WrongType);
}

#[test]
fn steps_about_names_that_it_lacks_wait_for_a_behaviour_that_has_them() {
    let steps =
        r#"Set(ammo, 1), Answer(near, true), Phase(physics), Send(jump), Tick, Send(land), Reload("guard.ron")"#;
    assert_eq!(kinds(&run("guard.aib", &blob(), steps)), "Tick Reload Set Answer Send");
}

#[test]
fn they_outlast_other_blobs_and_keep_their_order() {
    let steps = r#"Answer(near, true), Set(ammo, 1), Reload("guard.aib"), Send(land), Answer(near, false), Set(ammo, 2),
        Reload("guard.aib"), Reload("guard.ron"), Reload("guard.ron")"#;
    assert_eq!(kinds(&run("guard.aib", &blob(), steps)), "Reload Reload Reload Answer Set Send Answer Set Reload");
}

#[test]
fn a_likely_slip_among_those_is_a_warning() {
    let compiled = run("guard.aib", &blob(), "Set(helth, 1), Set(ammo, 1)");
    let [warning] = &compiled.diagnostics[..] else { panic!("{:?}", compiled.diagnostics) };
    assert_eq!((warning.code(), warning.fix(), &*kinds(&compiled)), (Code::NotInBlob, Some("health"), ""));
}

#[test]
fn a_blob_that_does_not_load_is_one_error_that_says_why() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    for (bytes, cause) in
        [(&pointer[..], "Git LFS"), (&blob()[..40], "truncated"), (b"Tree(root: Hold)", "source file")]
    {
        let [error] = &reported(&run("guard.aib", bytes, "Set(health, 1), Assert(busy)"))[..] else { panic!() };
        assert!(error.starts_with("test.ron:1:22: error[unreadable_file]") && error.contains(cause), "{error}");
    }
}
