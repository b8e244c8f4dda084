//! The server's life, its positions, and requests that make no sense.

use serde_json::{Value, json};

use super::editor::{Editor, FILE, SCHEMA, SCHEMA_TEXT, tree};
use crate::project::Project;

const REQUESTS: [&str; 6] = ["completion", "hover", "definition", "codeAction", "formatting", "documentSymbol"];

#[test]
fn it_ends_when_told_to_or_when_its_input_closes() {
    let mut editor = Editor::with("lsp --stdio", json!({}));
    assert_eq!(editor.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_status(false), Some(0));

    let mut editor = Editor::new();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_status(false), Some(1));

    assert_eq!(Editor::uninitialised("lsp").exit_status(true), Some(0));
    let mut editor = Editor::new();
    editor.send_bytes(b"Content-Length: 100\r\n\r\n{");
    assert_eq!(editor.exit_status(true), Some(0));
    let mut editor = Editor::new();
    editor.send_bytes(b"Content-Length: 999999999999999999\r\n\r\n{");
    assert_eq!(editor.exit_status(true), Some(0));
}

#[test]
fn wrong_messages_are_refused_and_it_goes_on() {
    assert_eq!(Editor::uninitialised("lsp").request("shutdown", Value::Null).unwrap_err().code, -32002);
    let mut editor = Editor::new();
    assert_eq!(editor.request("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "position": -1 })).unwrap_err().code, -32602);
    editor.notify("textDocument/didOpen", json!(7));
    for frame in ["Content-Length: 3\r\n\r\n{{{", "Content-Length: 1\r\n\r\n{}", "Content-Length: x\r\n\r\n{}", "{}"] {
        editor.send_bytes(frame.as_bytes());
        assert_eq!(editor.request("textDocument/rename", json!({})).unwrap_err().code, -32601, "{frame}");
    }
    for what in REQUESTS {
        assert_eq!(editor.ask_at(what, "never opened.ron", &json!({ "line": 0, "character": 0 })), Value::Null);
    }
    editor.write(FILE, &tree("chas"));
    assert_eq!(editor.problems(FILE), ["unknown_node chas"]);
}

#[test]
fn no_edit_is_offered_for_a_text_that_may_be_out_of_date() {
    let (mut editor, untidy) = (Editor::new(), tree("  chas"));
    let cursor = editor.write(FILE, &untidy);
    let change =
        json!({ "textDocument": { "uri": editor.uri(FILE), "version": 2 }, "contentChanges": [{ "text": "§" }] });
    // Half of a surrogate pair, which JavaScript's strings can hold.
    let body = json!({ "method": "textDocument/didChange", "params": change }).to_string().replace('§', r"\ud83d");
    editor.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    assert_eq!(editor.ask_at("formatting", FILE, &cursor), Value::Null);

    let edits = editor.ask("formatting", FILE, &untidy);
    assert_eq!(editor.edited(FILE, &edits), tree("chas"));
}

#[test]
fn schemas_can_be_in_another_folder() {
    let mut editor = Editor::with("lsp --schemas other", json!({}));
    editor.write(FILE, &tree("Steps([dance, chase])"));
    assert_eq!(editor.problems(FILE), ["unknown_node chase"]);
    Project::empty().aicc("lsp --schemas gone").exits(2).notes("gone");
}

#[test]
fn positions_are_right_in_every_encoding_and_with_any_line_end_or_mark() {
    let text = "/* 😀é */ Tree(schema: \"game\", root: Steps([逃跑, chas,
        /* 😀 */ 逃跑§, If(\"逃 && helth > 1\")]))\n";
    for (offered, chosen) in [("utf-8", "utf-8"), ("utf-16", "utf-16"), ("utf-32", "utf-32"), ("ebcdic", "utf-16")] {
        let mut editor = Editor::with("lsp", json!({ "general": { "positionEncodings": [offered, "utf-16"] } }));
        assert_eq!(editor.encoding(), chosen);
        for (mark, line_end) in [("", "\n"), ("\u{FEFF}", "\r\n")] {
            let dressed = |text: &str| format!("{mark}{}", text.replace('\n', line_end));
            editor.project.write(SCHEMA, dressed(&SCHEMA_TEXT.replacen('\n', "/* 😀 */", 1)));
            let text = dressed(text);
            let hover = editor.ask("hover", FILE, &text);
            assert_eq!(editor.marked(FILE, &hover["range"]), "逃跑");
            assert_eq!(editor.problems(FILE), ["unknown_node chas", "unknown_name 逃", "unknown_name helth"]);
            let location = editor.ask("definition", FILE, &text);
            assert_eq!(editor.marked(SCHEMA, &location["range"]), "逃跑");
            let location = editor.ask("definition", FILE, &dressed("Tree(schema: \"game\", root: chase(1, §Stand))"));
            assert_eq!(editor.marked(SCHEMA, &location["range"]), "Stand");
        }
    }
}

#[test]
fn a_change_may_be_a_part_of_the_text() {
    let mut editor = Editor::new();
    editor.write(FILE, &tree("/* 😀 */ chas").replace('\n', "\r\n"));
    let end = editor.diagnostics(FILE)[0]["range"]["end"].clone();
    let change = json!({ "range": { "start": end, "end": end }, "text": "e" });
    let document = json!({ "uri": editor.uri(FILE), "version": 2 });
    editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    assert_eq!(editor.diagnostics(FILE), json!([]));
}

#[test]
fn every_request_is_answered_anywhere_in_damaged_files() {
    let samples = [
        SCHEMA_TEXT,
        include_str!("../../../../trees/hunter.ron"),
        include_str!("../../../templates/trees/guard.test.ron"),
        &tree(
            r#"Steps([Use("parts/近 战.ron", (reach: 1)),
                If("find(hit.from.x, target) && stance == Stance.Stand")])"#,
        ),
    ];
    let litter = ["", "\"", "'", "(", ")", "[", "}", ",", ":", ".", "😀", "\r", "\0", "\\", "/*", "r#\"", "\u{FEFF}"];
    let capabilities = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let (mut editor, mut random) = (Editor::with("lsp", capabilities), fastrand::Rng::with_seed(8));
    editor.project.write("schemas/hunter.ron", include_str!("../../../../schemas/hunter.ron"));
    for round in 0..160 {
        let sample = samples[round % samples.len()];
        let cut = sample.floor_char_boundary(random.usize(..sample.len()));
        let gap = random.choice([0, 0, 3, 30, sample.len()]).unwrap();
        let rest = &sample[sample.floor_char_boundary(cut + gap)..];
        let cursor = editor.write(FILE, &format!("{}{}§{rest}", &sample[..cut], random.choice(litter).unwrap()));
        let mut number = || if random.u8(..8) == 0 { u32::MAX } else { random.u32(..40) };
        let position = if round % 5 == 0 { json!({ "line": number(), "character": number() }) } else { cursor };
        for what in REQUESTS {
            editor.ask_at(what, FILE, &position);
        }
    }
    editor.write(FILE, &tree("chas"));
    assert_eq!(editor.problems(FILE), ["unknown_node chas"]);
}

#[test]
fn the_deepest_files_are_served() {
    let capabilities = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut editor = Editor::with("lsp", capabilities);
    for depth in [500, 5000] {
        let cursor = editor.write(FILE, &tree(&format!("{}§chase{}", "Not(".repeat(depth), ")".repeat(depth))));
        for what in REQUESTS {
            editor.ask_at(what, FILE, &cursor);
        }
        assert_eq!(editor.diagnostics(FILE)[0]["code"], "limit_exceeded");
    }
}

#[test]
fn formatting_can_be_offered_for_just_the_files_that_are_ours() {
    let mut editor = Editor::uninitialised("lsp");
    let options = json!({ "capabilities": {}, "initializationOptions": { "formatByFile": true } });
    assert_eq!(
        editor.request("initialize", options).unwrap()["capabilities"]["documentFormattingProvider"],
        Value::Null
    );
    editor.write("trees/scene.ron", "(entities: {})");
    editor.ask("codeAction", "ai/[old].ron", "Tree(root: Hold)");
    let [offer] = &editor.requests[..] else { panic!("{:?}", editor.requests) };
    let filters = offer.params["registrations"][0]["registerOptions"]["documentSelector"].as_array().unwrap();
    assert!(matches!(&filters[..], [only] if only["pattern"].as_str().unwrap().ends_with("/ai/?old?.ron")));

    editor.ask("codeAction", "ai/[old].ron", "Level(seed: 1, steps: [])");
    let methods: Vec<_> = editor.requests.iter().map(|request| &request.method).collect();
    assert_eq!(methods, ["client/registerCapability", "client/unregisterCapability"]);
}
