//! What is offered where, and what accepting it writes.

use serde_json::{Value, json};

use super::editor::{Editor, FILE, tree};

/// The labels in the order shown must start with those of `expected`, or be just those if it ends without `..`.
/// After `..`, a label must be somewhere among them, and one with `!` nowhere.
fn check(file: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    let mut editor = Editor::new();
    editor.project.write("trees/plain.ron", tree("chase")).write("trees/graph.ron", "Graph(states: { Idle: () })");
    editor
        .project
        .write("trees/level.ron", "(entities: {})")
        .write("trees/built.aib", "")
        .write("schemas/base.ron", "");
    editor.project.write("base.ron", "Graph(params: { pace: Float, work: Node }, tree: Timeout(pace, work))");
    let mut failures = String::new();
    for (text, expected) in cases {
        let mut items = editor.ask("completion", FILE, &file(text)).as_array().cloned().unwrap_or_default();
        items.sort_by_key(|item| item["sortText"].to_string());
        let labels: Vec<String> = items.iter().map(|it| it["label"].as_str().unwrap().replace(' ', "_")).collect();
        let (first, others) = expected.split_once("..").map_or((*expected, None), |(first, rest)| (first, Some(rest)));
        let first: Vec<String> = first.split_whitespace().map(String::from).collect();
        let holds = |it: &str| labels.iter().any(|label| label == it.trim_start_matches('!')) != it.starts_with('!');
        if !others.map_or(labels == first, |others| labels.starts_with(&first) && others.split_whitespace().all(holds))
        {
            failures += &format!("{text}\n  expected {expected}\n  found    {}\n", labels.join(" "));
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn defs_and_choices() {
    check(
        |fields| format!(r#"Tree(schema: "game", {fields})"#),
        &[
            (r#"defs: { is_weak: "health < 20" }, root: If(§)"#, "alert find in_range is_weak .. !lerp"),
            (r#"defs: { is_weak: "health < 20", flees: "!§" }, root: Hold"#, ".. is_weak health dt"),
            (r#"defs: { slow: 2 }, consts: { c: "§" }, root: Hold"#, ".. sqrt !slow"),
            (r#"root: Wait("if(§")"#, "alert find in_range .."),
            ("root: Wait(§)", ".. lerp sign if !normalize"),
        ],
    );
}

#[test]
fn in_a_tree() {
    check(
        tree,
        &[
            ("§", "chase find in_range play 逃跑 .. Selector Wait !ammo !health !Tick"),
            ("Steps([逃跑, Se§])", ".. Selector chase !nodes"),
            ("Sel§ector([chase])", ".. Sequence"),
            ("Random([(1, §)])", ".. chase Wait"),
            ("Random([(§, chase)])", "ammo health .. !chase"),
            ("Cooldown(1, chase, §)", "OnAnyEnd OnSuccess"),
            ("Cooldown(seconds: 1, §)", "node starts"),
            ("Cooldown(sec§: 1, node: chase)", "seconds starts"),
            ("Cooldown(§)", "ammo health .. seconds node !alert !true"),
            ("Finally(chase, [§])", "play Raise Set When"),
            ("When(alert, [], [§])", "play Raise Set When"),
            ("chase(how: §)", "Crouch Stand stance if"),
            ("chase(speed: 1, §)", "how"),
            ("find(1, §)", "target"),
            ("Set(§)", "alert health home stance target .."),
            ("Set(stance, §)", "Crouch Stand stance if"),
            ("Got(§)", "died hit event within"),
            ("Got(\"§\")", "died hit"),
            ("If(§)", "alert find in_range false if true"),
            ("Use(\"§\")", "plain.ron parts/"),
            ("Use(\"parts/§\")", "近_战.ron"),
            ("Use(\"parts/近 战.ron\", (reach: 1, §))", "pause"),
            ("Use(\"parts/近 战.ron\", (reach: §))", "ammo health .."),
            ("play(\"§\")", ""),
            ("Wait(1.§)", ""),
            ("If(\"alert\"§)", ""),
            ("chase /* § */", ""),
        ],
    );
}

#[test]
fn in_an_expression() {
    check(
        |text| tree(&format!("If(\"{text}\")")),
        &[
            ("§", "alert find in_range .. health ammo Crouch abs not hit Stance !chase !died !in !running"),
            ("alert && hea§ < 2", ".. health"),
            ("health §", "and or"),
            ("not §", "alert .."),
            ("stance == §", "Crouch Stand stance .."),
            ("Stance.§", "Crouch Stand"),
            ("hit.am§", "amount from"),
            ("hit.from.§", "x y z"),
            ("1 < home.§", "x y"),
            ("find(min(1, 2), §)", "target"),
            ("find(radius: 1, §", "found"),
            ("find(§", "ammo health .. radius found"),
            ("(ammo + §", ".. health"),
            ("health < 1.§", ""),
            ("'Id§le'", ""),
        ],
    );
}

#[test]
fn in_a_graph() {
    let graph = |fields: &str| {
        format!(
            "Graph(schema: \"game\", states: {{ Idle: (), Fight: (states: {{ Idle: (), Melee: ({fields}) }}),
             Rest: (states: {{ Idle: () }}) }})"
        )
    };
    check(
        graph,
        &[
            ("§", "args enter exit final .. tree update use !schema !chase"),
            ("enter: [], §", "args exit .. !enter"),
            ("enter: [§]", "play Raise Set When"),
            ("phases: { § }", "physics"),
            ("phases: { physics: [§] }", "play Raise Set When"),
            ("final: §", "false true"),
            ("tree: §", "chase .."),
            ("states: { § }", ""),
            ("initial: §, states: { A: (states: { B: () }) }", "A B"),
            ("transitions: [(§)]", "after do force held history on reenter to when"),
            ("transitions: [(on: §)]", "died hit Done Failure Immediately Success"),
            ("transitions: [(on: [died, §])]", "died hit"),
            ("transitions: [(history: §)]", "Deep Shallow"),
            ("transitions: [(to: §)]", "Idle Melee .Idle Fight Rest Rest.Idle Previous"),
            ("transitions: [(to: \"Fight.§\")]", "Idle Melee"),
            ("transitions: [(to: \".§\")]", "Fight Idle Rest"),
            ("locked: \"§\"", ".. in came_from time_in_state !running"),
            ("locked: \"alert && in(§)\"", "Idle Melee .. Rest !alert !Previous"),
            ("locked: \"in(Rest.§\"", "Idle"),
        ],
    );
}

#[test]
fn in_renamed() {
    let states = "Idle: (), Fight: (states: { Idle: (), Melee: () })";
    check(
        |entries| {
            format!("Graph(schema: \"game\", vars: {{ n: Int }}, states: {{ {states} }}, renamed: {{ {entries} }})")
        },
        &[
            ("§", ""),
            ("Old: §", "Fight Idle .. Melee Fight.Idle n health Stance Crouch !chase !hit !true"),
            ("Old: \"Fight.§\"", "Idle Melee"),
            ("Old: \"Stance.§\"", "Crouch Stand"),
        ],
    );
    check(
        str::to_owned,
        &[("Schema(enums: { Gait: [Run] }, blackboard: { hp: Int }, renamed: { old: § })", "Gait Run hp")],
    );
}

#[test]
fn in_a_scenario() {
    check(
        |steps| format!("Scenario(behaviour: \"plain.ron\", steps: [Tick, {steps}])"),
        &[
            ("§", "Answer AnswerOnce Assert .. Tick Set !Wait !chase"),
            ("Answer(§)", "ammo find in_range .."),
            ("Answer(in_range(2), §)", "alert .. true !health"),
            ("Script(§)", "chase 逃跑 .. !play"),
            ("Script(chase, [§])", "Failure Running Success"),
            ("Send(hit(amount: 1, §))", "from"),
            ("Phase(§)", "physics"),
            ("Assert(\"running(§)\")", "chase 逃跑"),
            ("Assert(\"§\")", ".. running health"),
            ("Reload(\"§\")", "built.aib graph.ron plain.ron parts/"),
            ("Reload(Tree(vars: { n: Int }, root: Set(§)))", "n .."),
        ],
    );
}

#[test]
fn in_declarations_and_in_files_that_do_not_parse_yet() {
    check(
        str::to_owned,
        &[
            ("§", "Graph Scenario Schema Tree"),
            ("// A guard.\nTr§", "Graph Scenario Schema Tree"),
            ("Tree(§", "consts defs params renamed root schema vars"),
            ("Tree(\n    ro§\n    schema: \"game\",\n)", "consts defs params renamed root vars"),
            ("Tree(schema: \"§", "base game"),
            ("Tree(schema: \"game\", consts: { a: 1, b: \"§\" })", ".. a abs !health !hit !dt"),
            ("Tree(\n    // allow(§\n    root: Hold)", ".. constant_condition !syntax"),
            ("Tree(schema: §)", "base game Schema"),
            ("Tree(schema: Schema(§))", "actions blackboard .."),
            ("Tree(schema: \"game\", vars: { a: § })", "Stance Bool .. Timer"),
            ("Tree(schema: \"game\", root: Selector([Sequence([§", "chase .."),
            ("Tree(schema: \"game\", consts: { near: 2 }, root: If(\"alert && §", "alert .. near"),
            ("Tree(\n  schema: \"game\",\n  root: Steps([\n    If(\"hit.§\n    play(\"a\"),\n  ]),\n)", "amount from"),
            ("Tree(\n  schema: \"game\",\n  root: Steps([\n    Not(chase,\n    §\n    chase,\n  ]),\n)", "chase .."),
            ("Tree(\n  root: Steps([\n    Got(§\n  ]),\n  schema: \"game\",\n)", "died hit event within"),
            ("Graph(states: {\n  A: (transitions: [(to: §\n  B: (),\n})", "A B Previous"),
            ("Schema(include: [\"§\"])", ".. base game"),
            ("Schema(queries: { far: (§) })", "params returns"),
            ("Schema(actions: { go: (§) })", "instant memory params"),
            ("Schema(enums: { Mood: [Calm] }, blackboard: { mood: Mood(§) })", "Calm if"),
            ("Schema(conditions: { sees: (params: { who: Out(§) }) })", ".. Handle"),
            ("Schema(events: [hit(amount: §)])", "Bool Float .."),
        ],
    );
}

#[test]
fn accepting_an_offer_writes_what_belongs_there() {
    let snippets = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
    let mut editors = [Editor::new(), Editor::with("lsp", snippets)];
    for (typed, label, results) in [
        ("Steps([/* 😀 */ 逃§])", "逃跑", ["Steps([/* 😀 */ 逃跑])"; 2]),
        ("Sel§", "Selector", ["Selector", "Selector([$1])"]),
        ("Sel§([chase])", "Selector", ["Selector([chase])"; 2]),
        ("Cool§", "Cooldown", ["Cooldown", "Cooldown($1, $2)"]),
        ("If(\"!fi§\")", "find", ["If(\"!find\")", "If(\"!find($1)\")"]),
        ("Every(seconds: 1, h§)", "hooks", ["Every(seconds: 1, hooks: )", "Every(seconds: 1, hooks: [$0])"]),
        ("Use(\"parts/近 §\")", "近 战.ron", ["Use(\"parts/近 战.ron\")"; 2]),
        ("Use(§)", "parts/", ["Use(\"parts/\")"; 2]),
    ] {
        for (editor, result) in editors.iter_mut().zip(results) {
            let items = editor.ask("completion", FILE, &tree(typed));
            let item: &Value = items.as_array().unwrap().iter().find(|item| item["label"] == label).expect(typed);
            assert_eq!(editor.edited(FILE, &json!([item["textEdit"]])), tree(result));
        }
    }
}

#[test]
fn with_used_graphs_and_node_parameters() {
    check(
        |text| format!("Graph(schema: \"game\", {text})"),
        &[
            ("states: { A: (use: \"§\") }", "graph.ron parts/"),
            ("states: { A: (use: \"graph.ron\"), B: (transitions: [(to: \"A.§\")]) }", "Idle"),
            ("states: { A: (use: \"../base.ron\", args: (pace: 1, §)) }", "work"),
            ("use: \"../base.ron\", args: (work: §)", ".. chase Wait !health"),
            ("params: { trick: Node(§) }", ".. chase Wait !health"),
            ("params: { trick: Node }, tree: §", ".. trick chase"),
            ("params: { trick: Node }, locked: §", ".. !trick"),
        ],
    );
}
