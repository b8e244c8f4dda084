//! `aicc test`, with `--update` and `--coverage`.

use crate::project::{Project, tree};
use crate::saved_files::utf16;

const SCENARIO: &str = "trees/guard.test.ron";

#[test]
fn every_scenario_is_counted() {
    let project = Project::new();
    project.write("trees/false.ron", r#"Scenario(behaviour: "guard.ron", steps: [Assert("health < 0")])"#);
    project.write("trees/wrong.ron", r#"Scenario(behaviour: "guard.ron", steps: [Tock])"#);
    let ran = project.aicc("test").exits(1).prints("Tock").notes("`health` is 100.0");
    ran.notes("Tested 3 scenarios: 1 passed, 2 failed, 1 error\n");
}

#[test]
fn a_failure_has_a_place_in_every_format() {
    let project = Project::new();
    project.edit("trees/guard.ron", "3.5", "4");
    project.aicc("test").exits(1).notes("- 2 start chase(speed: 3.5)").notes("+ 2 start chase(speed: 4.0)");
    project.aicc("test --output-format concise").exits(1).notes("trees/guard.test.ron:11:9: error[failed_expect]");
    project.aicc("test --output-format github").exits(1).notes("::error file=trees/guard.test.ron,line=11,");
    let json = project.aicc("test --output-format json").exits(1).out;
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["code"], "failed_expect");
}

#[test]
fn a_false_test_of_a_state_tells_the_active_ones() {
    let project = Project::new();
    let graph = r#"Graph(schema: "guard", layers: { Legs: (states: { Stand: () }), Arms: (states: { Rest: () }) })"#;
    let steps = r#"[Assert("in(Stand)"), TickUntil("!in(Rest)", 3)]"#;
    project.write(SCENARIO, format!("Scenario(behaviour: {graph}, steps: {steps})"));
    let ran = project.aicc("test").exits(1).notes("`in(Stand)` is false; no state is active");
    ran.notes("still false after 3 ticks").notes("the agent is in `Legs.Stand` and `Arms.Rest`");
}

#[test]
fn a_false_def_tells_what_it_read_in_its_own_file() {
    let project = Project::new();
    project.write("trees/wary.ron", r#"Tree(schema: "guard", defs: { is_weak: "health < 20" }, root: If(is_weak))"#);
    project.write(SCENARIO, r#"Scenario(behaviour: "wary.ron", steps: [Assert(is_weak)])"#);
    project.aicc("test").exits(1).notes("`health` is 100.0, `is_weak` is false");
}

#[test]
fn expect_lost_lists_all_that_reloads_and_restores_dropped() {
    let project = Project::new();
    let with_steps = |steps: &str| {
        let behaviour = r#"Tree(schema: "guard", vars: { gold: Int }, root: Steps([Set(gold, "gold + 1"), patrol]))"#;
        project.write(SCENARIO, format!("Scenario(behaviour: {behaviour}, steps: [Tick, {steps}])"))
    };
    for step in ["Reload", "SaveAndRestore"] {
        let edit = format!(r#"{step}(Tree(schema: "guard", root: flee)), SaveAndRestore"#);
        let steps = format!(r#"{edit}, ExpectLost(["patrol", gold]), SaveAndRestore, ExpectLost([])"#);
        with_steps(&steps).aicc("test").exits(0);
        let ran = with_steps(&format!(r#"{edit}, ExpectLost(["Idle"])"#)).aicc("test --update").exits(1);
        ran.notes("the variable `gold` was lost, the running `patrol` was lost, `Idle` was not lost")
            .notes(r#"write `ExpectLost(["gold", "patrol"])`"#);
    }
    with_steps("ExpectLost([]), SaveAndRestore").aicc("test").exits(1).prints("there is no `Reload`");
}

#[test]
fn update_keeps_the_encoding_and_the_line_ends() {
    let project = Project::new();
    let text = project.text(SCENARIO).replace('\n', "\r\n").replace("    ", "\t");
    project.write(SCENARIO, utf16(&text, u16::to_le_bytes)).edit("trees/guard.ron", "3.5", "4");
    project.aicc("test --update").exits(0).notes("Updated 1 list in trees/guard.test.ron");
    assert_eq!(project.bytes(SCENARIO), utf16(&text.replace("3.5", "4.0"), u16::to_le_bytes));
    project.aicc("test").exits(0);
}

#[test]
fn update_rewrites_only_what_is_wrong() {
    let project = Project::empty();
    let behaviour = r#"Graph(
        schema: Schema(actions: {say: (params: {it: Text}, instant: true)}, events: [echo], phases: [late]),
        enter: [say("a \\ b")],
        phases: {late: [Raise(echo)]},
        transitions: [(on: echo, do: [Raise(echo)])],
    )"#;
    project.write("trees/graph.ron", behaviour);
    let scenario = |steps: &str| format!("Scenario(behaviour:\"graph.ron\",  steps: [\n  {steps} /* end */\n])");
    let (say, result) = (r#""1 call say(it: \"a \\\\ b\")""#, r#""1 result Running""#);
    for (before, after) in [
        ("Tick, Expect([])".into(), format!("Tick, Expect([\n      {say},\n      {result},\n  ])")),
        (r#"Tick, Expect(["1 old"]), Expect(["1 old"])"#.into(), format!("Tick, Expect([{say}, {result}]), Expect([])")),
        (
            "Tick, Expect([\n   // a\n   \"1 old\", // b\n   r\"1 result Running\",\n   \"1 gone\" /* c */\n   // d\n  ])".into(),
            format!("Tick, Expect([\n   // a\n   {say}, // b\n   r{result},\n   /* c */\n   // d\n  ])"),
        ),
    ] as [(String, String); 3]
    {
        project.write("trees/it.ron", scenario(&before)).aicc("test --update").exits(0);
        assert_eq!(project.text("trees/it.ron"), scenario(&after));
        project.aicc("test").exits(0);
    }

    project.write("trees/it.ron", scenario(r#"Tick, Phase(late), Expect(["1 fault"])"#)).aicc("test --update").exits(0);
    assert!(project.text("trees/it.ron").contains("\"1 raise echo\",\n      \"1 fault\",\n"));
    project.aicc("test").exits(0);
}

#[test]
fn update_does_not_excuse_an_assert() {
    let project = Project::new();
    project.edit("trees/guard.ron", "patrol", "flee").aicc("test --update").exits(1).notes("failed_assert");
    assert!(project.text(SCENARIO).contains("2 halt flee"));
}

#[test]
fn a_long_trace_is_neither_shown_nor_written_whole() {
    let project = Project::empty();
    let action = "a".repeat(200);
    let tree = format!("Tree(schema: Schema(actions: {{{action}: ()}}), root: {action})");
    let scenario = format!("Scenario(behaviour: {tree}, steps: [Tick(50000), Expect([])])");
    let ran = project.write("trees/it.ron", &scenario).aicc("test --update").exits(1);
    ran.notes("larger than the limit of 8 MiB").notes("and 99940 more");
    assert_eq!(project.text("trees/it.ron"), scenario);
}

#[test]
fn coverage_lists_what_no_scenario_reached() {
    let project = Project::new();
    let graph = r#"Graph(
    schema: "guard",
    states: {
        Passing: (transitions: [(on: Immediately, to: Calm)]),
        Calm: (
            tree: Use("parts/roam.ron"),
            transitions: [(when: in_sight, to: Angry)],
        ),
        Angry: (tree: Forever(attack)),
    },
)"#;
    project.write("trees/boss.ron", graph).write("trees/untested.ron", tree("flee"));
    project.write("trees/parts/roam.ron", tree("Selector([Sequence([in_range(1), flee]), patrol])"));
    project.write("trees/boss.test.ron", r#"Scenario(behaviour: "boss.ron", steps: [Tick(2)])"#);
    let ran = project.aicc("test --coverage").exits(0);
    insta::assert_snapshot!(ran.out + &ran.err);

    project.write(
        "trees/parts/roam.test.ron",
        r#"Scenario(behaviour: "roam.ron", steps: [Answer(in_range, true), Tick])"#,
    );
    project.aicc("test --coverage").exits(0).prints("roam.ron: 5 of 5 nodes");
    let json = project.aicc("test trees/boss.test.ron --coverage --output-format json").exits(0).out;
    let kind = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["part"].clone();
    assert_eq!(json.lines().map(kind).collect::<Vec<_>>(), ["transition", "state", "node", "node", "node"]);
}

#[test]
fn a_fault_fails_a_scenario_unless_it_is_expected() {
    let project = Project::empty();
    let graph = "Graph(schema: Schema(events: [echo]), transitions: [(on: echo, do: [Raise(echo)])])";
    project.write("trees/graph.ron", graph);
    let scenario = |steps: &str| format!(r#"Scenario(behaviour: "graph.ron", steps: [{steps}])"#);
    for steps in ["Tick, Send(echo), Tick(3)", r#"Tick, Expect(["1 result Running"]), Send(echo), Tick"#] {
        project.write("trees/it.ron", scenario(steps));
        for command in ["test", "test --update", "run trees/it.ron"] {
            project.aicc(command).exits(1).notes("error[unexpected_fault]: tick 2 has a fault in the graph");
        }
    }
    project.write("trees/it.ron", scenario("Send(echo), Tick, Expect([])")).aicc("test --update").exits(0);
    assert!(project.text("trees/it.ron").contains("1 fault"));
    project.aicc("test").exits(0);
    project.aicc("run trees/graph.ron --send echo").exits(0).prints("1 fault");
}

#[test]
fn variables_that_the_behaviour_does_not_use_have_their_values() {
    let project = Project::empty();
    let variables = "set: Int, unset: Float(2), mood: Mood(Angry), later: Int(5)";
    project.write("schemas/it.ron", format!("Schema(enums: {{Mood: [Calm, Angry]}}, blackboard: {{{variables}}})"));
    let steps = r#"Set(set, 3), Tick, Reload(Tree(schema: "it", root: If("later == 5"))), Tick,
        Assert("set == 3 && unset == 2 && mood == Angry"), Expect(["1 result Running", "2 result Success"])"#;
    project.write("trees/it.ron", format!(r#"Scenario(behaviour: Tree(schema: "it", root: Hold), steps: [{steps}])"#));
    project.aicc("test").exits(0);
}
