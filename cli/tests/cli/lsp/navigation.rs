//! Hover, go to definition and the outline.

use serde_json::{Value, json};

use super::editor::{Editor, FILE, SCHEMA, SCHEMA_TEXT, SUBTREE, tree};

#[test]
fn hover_gives_the_signature_and_the_doc() {
    let mut editor = Editor::with("lsp", json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } }));
    for (root, start) in [
        (
            "If(\"alert && in_§range(3)\")",
            "```aicc\ncondition in_range(range: Float = 2.0)\n```\n\nThe enemy is this close.",
        ),
        ("Steps([oops, §Cooldown(1, chase)", "```aicc\nCooldown(seconds, node, starts = OnAnyEnd)\n```\n\nFor this"),
        ("Wait(sec§onds: 1)", "```aicc\nseconds: 0.5\n```\n\nHow long."),
        ("Use(\"parts/§近 战.ron\")", "```aicc\nparameter reach: Float = 1.0\nparameter pause: Float = 2.0\n```"),
    ] {
        let hover = editor.ask("hover", FILE, &tree(root));
        assert!(hover["contents"]["value"].as_str().is_some_and(|it| it.starts_with(start)), "{root}: {hover}");
    }
    assert_eq!(editor.ask("hover", FILE, &tree("Wait(1§0)")), Value::Null);
    let def = editor.ask("hover", FILE, r#"Tree(schema: "game", defs: { weak: "health < 20" }, root: If(we§ak))"#);
    assert_eq!(def["contents"]["value"].as_str().map(str::trim), Some("```aicc\ndef weak: Bool = health < 20\n```"));
    let plain = Editor::new().ask("hover", FILE, &tree("§逃跑"));
    assert_eq!(plain["contents"], json!({ "kind": "plaintext", "value": "action 逃跑" }));
}

#[test]
fn definitions_are_found_across_files() {
    let mut editor = Editor::new();
    editor.project.write("trees/plain.ron", tree("chase"));
    editor.project.write("trees/base.ron", "Graph(params: { work: Node }, states: { Busy: (tree: work) })");
    for (text, file, name) in [
        (&*tree("If(\"hit.am§ount > 1\")"), SCHEMA, "amount"),
        (&tree("chase(§speed: 1)"), SCHEMA, "speed"),
        (&tree("Use(\"parts/近§ 战.ron\")"), SUBTREE, ""),
        (&tree("Use(\"parts/近 战.ron\", (§pause: 1))"), SUBTREE, "pause"),
        ("Tree(schema: \"ga§me\", root: Hold)", SCHEMA, ""),
        ("Graph(states: { A: (transitions: [(after: 1, to: §B)]), B: () })", FILE, "B"),
        ("Graph(use: \"base.ron\", args: (§work: Hold))", "trees/base.ron", "work"),
        ("Graph(use: \"base.ron\", args: (work: Hold), initial: §Busy)", "trees/base.ron", "Busy"),
        ("Tree(defs: { long: \"dt > 1\" }, root: If(\"!lo§ng\"))", FILE, "long"),
        ("Scenario(behaviour: \"plain.ron\", steps: [Send(§died), Tick])", SCHEMA, "died"),
    ] {
        let location = editor.ask("definition", FILE, text);
        assert_eq!(location["uri"], editor.uri(file), "{text}");
        assert_eq!(editor.marked(file, &location["range"]), name);
    }
}

fn sketch(symbols: &Value, indent: usize) -> String {
    let line = |symbol: &Value| {
        let (name, detail) = (symbol["name"].as_str().unwrap(), symbol["detail"].as_str());
        let detail = detail.map(|detail| format!(" | {detail}")).unwrap_or_default();
        format!("{:indent$}{name}{detail}\n{}", "", sketch(&symbol["children"], indent + 2))
    };
    symbols.as_array().into_iter().flatten().map(line).collect()
}

#[test]
fn the_outline_nests_as_the_file_does() {
    let capabilities = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut editor = Editor::with("lsp", capabilities);
    let graph = "Graph(vars: { combo: Int }, states: {
        Fight: (states: { Melee: (tree: Named(swing, Random([(1, Wait(2)), (2, 逃跑)]))) },
            transitions: [(to: Idle)]),
        Idle: (enter: [play(\"Idle\")]";
    let scenario = "Scenario(behaviour: Tree(root: Cooldown(seconds: 2, node: Hold)), steps: [Tick(2), Stop])";
    let outlines = [graph, scenario, SCHEMA_TEXT].map(|text| sketch(&editor.ask("documentSymbol", FILE, text), 0));
    insta::assert_snapshot!(outlines.join("\n"));

    let renamed = &editor.ask("documentSymbol", FILE, "Graph(renamed: { Down: Dead })")[0];
    let entry = &renamed["children"][0];
    assert_eq!([&renamed["name"], &entry["name"], &entry["detail"]], ["renamed", "Down", "Dead"]);

    let def = &editor.ask("documentSymbol", FILE, r#"Tree(defs: { long: "dt > 1" })"#)[0]["children"][0];
    assert_eq!(def["name"], "long");

    let flat = Editor::new().ask("documentSymbol", FILE, graph);
    assert_eq!((&flat[3]["name"], &flat[3]["containerName"]), (&json!("Melee"), &json!("Fight")));
}
