//! Used graphs and node arguments, as the commands see them.

use crate::project::Project;

const HURT: &str = r#"Graph(
    schema: "guard",
    params: { pace: Float(1), escape: Node(flee) },
    vars: { wounds: Int },
    states: {
        Limping: (enter: [Set(wounds, "wounds + 1")], tree: chase("pace / wounds")),
        Escaping: (tree: escape),
    },
    entries: [(when: "health < 10", to: Escaping), (when: "health < 50", to: Limping)],
)"#;

/// `trees/dog.ron` uses `trees/parts/hurt.ron` with these arguments.
fn project(args: &str) -> Project {
    let project = Project::new();
    let states = format!(r#"{{ Well: (tree: patrol), Hurt: (use: "parts/hurt.ron", args: ({args})) }}"#);
    project
        .write("trees/parts/hurt.ron", HURT)
        .write("trees/dog.ron", format!(r#"Graph(schema: "guard", states: {states})"#));
    project
}

#[test]
fn a_blob_asks_the_game_only_for_what_it_runs() {
    for (args, needed, needless) in [("", "flee", "attack"), ("escape: attack", "attack", "flee")] {
        let project = project(args);
        project.aicc("build").exits(0);
        let shown = project.aicc("inspect build/dog.aib").exits(0).out;
        assert!(shown.contains(needed) && !shown.contains(needless) && !shown.contains("in_sight"), "{shown}");
    }
}

#[test]
fn a_list_is_shown_as_one() {
    let project = project("");
    let schema = "Schema(queries: { covers: (returns: List(Handle)) })";
    project.write("hider.ron", format!(r#"Tree(schema: {schema}, root: If("count(covers) > 0"))"#));
    let shown = project.aicc("inspect hider.ron").exits(0).out;
    assert!(shown.contains("covers: List(Handle)"), "{shown}");
}

#[test]
fn tuning_all_agents_passes_over_a_blob_without_the_param() {
    let project = project("");
    project.aicc("build").exits(0);
    let agents = r#"{ dog: "build/dog.aib", hurt: "build/parts/hurt.aib" }"#;
    project
        .write("pack.test.ron", format!("Scenario(agents: {agents}, steps: [Set(health, 20), Tune(pace, 4), Tick])"));
    project.aicc("run pack.test.ron").exits(0).prints("1 hurt: start chase(speed: 4.0)");
}

#[test]
fn a_scenario_reaches_the_variables_of_a_used_graph_in_a_blob() {
    let project = project("");
    project.aicc("build").exits(0);
    let steps = r#"Set(health, 20), Set(wounds, 3), Tick, Assert("Hurt.wounds == 4")"#;
    project.write("dog.test.ron", format!(r#"Scenario(behaviour: "build/dog.aib", steps: [{steps}])"#));
    project.aicc("run dog.test.ron").exits(0).prints("1 start chase(speed: 0.25) -> Running");
}

#[test]
fn coverage_counts_each_part_in_the_file_that_has_it() {
    let project = project("escape: attack");
    project.write("trees/dog.test.ron", r#"Scenario(behaviour: "dog.ron", steps: [Tick, Set(health, 20), Tick])"#);
    let ran = project.aicc("test --coverage").exits(0);
    let report = ran.out + &ran.err;
    for part in ["trees/dog.ron:1:", "not reached: attack", "trees/parts/hurt.ron:7:9", "trees/parts/hurt.ron:9:15"] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
    assert!(!report.contains("hurt.ron:6:"), "{report}");
}

#[test]
fn a_picture_shows_the_used_graph_and_the_argument_in_place() {
    let drawn = project("pace: 2, escape: attack").aicc("view trees/dog.ron --format dot").exits(0).out;
    for part in ["parts/hurt.ron (pace: 2)", "Limping", "attack", "Escaping"] {
        assert!(drawn.contains(part), "{part} is not in {drawn}");
    }
}
