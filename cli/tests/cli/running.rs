//! `aicc run`, and the rules of scenarios that no single behaviour shows.

use crate::project::{Project, Ran, tree};

#[test]
fn only_the_trace_goes_to_standard_output() {
    let project = Project::new();
    let passed = project.aicc("run trees/guard.test.ron").exits(0);
    assert!(passed.out.starts_with("1 start patrol -> Running\n") && passed.out.ends_with("4 result Running\n"));
    assert_eq!(passed.err, "");

    project.edit("trees/guard.test.ron", "2 halt patrol", "2 halt flee");
    project.edit("trees/guard.test.ron", "running(patrol)", "\"running(patrol) && health < 50\"");
    let failed = project.aicc("run trees/guard.test.ron").exits(1);
    assert_eq!(failed.out, passed.out);
    insta::assert_snapshot!(failed.err);
}

#[test]
fn a_behaviour_and_its_blob_can_be_tried_with_options() {
    let project = Project::new();
    project.aicc("build").exits(0);
    for (options, trace) in [
        ("--ticks 1", "1 start patrol -> Running\n1 result Running\n"),
        ("--ticks 1 --set health=10 --dt 0.5 --seed 7", "1 start flee -> Running\n1 result Running\n"),
        ("--ticks 1 --answer in_range(3)=true", "1 start patrol -> Running\n1 result Running\n"),
        (
            "--ticks 2 --answer in_range(2)=true --script attack=Running,Failure --answer in_sight=true",
            "1 start attack -> Running\n1 result Running\n\
             2 resume attack -> Failure\n2 start chase(speed: 3.5) -> Running\n2 result Running\n",
        ),
    ] {
        for file in ["trees/guard.ron", "build/guard.aib"] {
            assert_eq!(project.aicc(&format!("run {file} {options}")).exits(0).out, trace);
        }
    }
}

#[test]
fn the_blackboard_outlives_a_blob_that_does_not_use_it() {
    let project = Project::empty();
    let schema = "Schema(enums: { Mood: [Calm, Angry] }, blackboard: { health: Float, mood: Mood })";
    project.write("trees/uses.ron", format!(r#"Tree(schema: {schema}, root: If("health == 10 && mood == Angry"))"#));
    project.write("trees/ignores.ron", format!("Tree(schema: {schema}, root: Hold)"));
    project.aicc("build").exits(0);
    let steps = r#"Set(health, 10), Set(mood, Angry), Reload("ignores.aib"), SaveAndRestore("uses.aib"), Tick"#;
    project.write("build/it.test.ron", format!(r#"Scenario(behaviour: "uses.aib", steps: [{steps}])"#));
    assert_eq!(project.aicc("run build/it.test.ron").exits(0).out, "1 result Success\n");
}

#[test]
fn a_parameter_can_be_tuned() {
    let project = Project::new();
    project.write("trees/runner.ron", r#"Tree(schema: "guard", params: { pace: Float(2) }, root: chase(pace))"#);
    project.aicc("run trees/runner.ron --ticks 1 --tune pace=4").exits(0).prints("1 start chase(speed: 4.0)");
    project.aicc("run trees/runner.ron --tune haste=4").exits(2).notes("in `--tune haste=4`");
}

#[test]
fn an_event_can_be_sent() {
    let project = Project::empty();
    project.write("hit.ron", r#"Tree(schema: Schema(events: [hit(amount: Int)]), root: If("hit.amount == 3"))"#);
    Ran::of(project.command("run hit.ron --send").arg("hit(amount: 3)")).exits(0).prints("1 result Success");
}

#[test]
fn a_mistake_in_an_option_is_told_by_the_option() {
    let project = Project::new();
    for (options, message) in [
        ("--set helth=10", "`health`"),
        ("--set health=abc", "write a value such as `10`"),
        ("--set health=true", "in `--set health=true`"),
        ("--set health=1,5", "in `--set health=1,5`"),
        ("--set health", "then `=`, then a value"),
        ("--set health=", "a value must follow"),
        ("--answer in_sigt=true", "`in_sight`"),
        ("--answer in_range(2=true", "is not a name"),
        ("--script attack=Done", "in `--script attack=Done`"),
        ("--send died", "in `--send died`"),
        ("--dt -1", "in `--dt -1`"),
        ("--ticks 0", "--ticks"),
    ] {
        let ran = project.aicc(&format!("run trees/guard.ron {options}")).exits(2).notes(message);
        assert!(ran.out.is_empty() && !ran.err.contains("command line"), "{ran:?}");
    }
    project.aicc("run trees/guard.test.ron --ticks 3").exits(2).notes("is a scenario");
}

#[test]
fn a_path_that_leads_nowhere_gets_a_guess() {
    let project = Project::new();
    for (arguments, meant) in [
        ("run guard", "trees/guard.ron"),
        ("run guard.test", "trees/guard.test.ron"),
        ("view trees/gaurd.ron", "trees/guard.ron"),
        ("inspect guard.ron", "trees/guard.ron"),
        ("check tres", "trees"),
        ("gen rust guard", "schemas/guard.ron"),
    ] {
        project.aicc(arguments).exits(2).notes(&format!("did you mean `{meant}`?"));
    }
    assert!(!project.aicc("run dragon.ron").exits(2).notes("no such file").err.contains("did you mean"));
}

#[test]
fn errors_and_warnings_go_to_standard_error() {
    let project = Project::new();
    assert_eq!(project.write("trees/it.ron", tree("flea")).aicc("run trees/it.ron").exits(1).notes("`flee`").out, "");
    let warned = project.write("trees/it.ron", tree("Selector([Succeed, flee])")).aicc("run trees/it.ron --ticks 1");
    assert_eq!(warned.exits(0).notes("warning[").out, "1 result Success\n");
}
