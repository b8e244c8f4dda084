//! Diagnostics across files, their fixes, and formatting.

use std::fs;

use serde_json::{Value, json};

use super::editor::{Editor, FILE, SCHEMA, SCHEMA_TEXT, SUBTREE, tree};

const NONE: [&str; 0] = [];

#[test]
fn they_come_and_go_as_one_types() {
    let mut editor = Editor::new();
    editor.write(FILE, &tree("chas"));
    editor.await_count(FILE, 1);
    let diagnostic = editor.diagnostics(FILE)[0].clone();
    assert_eq!(diagnostic["message"], "there is no action or condition `chas`\nhelp: did you mean `chase`?");
    assert_eq!((&diagnostic["severity"], &diagnostic["source"]), (&json!(1), &json!("aicc")));
    editor.write(FILE, &tree("chase"));
    editor.await_count(FILE, 0);

    editor.write(FILE, "Tree(vars: { a: Int }, root: Hold)");
    let warning = editor.diagnostics(FILE)[0].clone();
    assert_eq!((&warning["severity"], &warning["tags"]), (&json!(2), &json!([1])));

    editor.write(FILE, "Tree(vars: { a: Int, a: Bool }, root: Hold)");
    let note = editor.diagnostics(FILE)[0]["relatedInformation"][0].clone();
    assert_eq!(note["location"]["range"]["start"], json!({ "line": 0, "character": 13 }));
    editor.close(FILE);
    editor.await_count(FILE, 0);
}

#[test]
fn unsaved_edits_reach_the_files_that_use_them() {
    let mut editor = Editor::new();
    editor.write(FILE, &tree("Steps([chase, Use(\"parts/近 战.ron\", (reach: 2)), Use(\"new/born.ron\")])"));
    assert_eq!(editor.problems(FILE), ["missing_file new/born.ron"]);
    editor.write("trees/new/born.ron", "Tree(root: Succeed)");
    assert_eq!(editor.problems(FILE), NONE);

    editor.write(SCHEMA, &SCHEMA_TEXT.replace("chase", "pursue"));
    editor.write(SUBTREE, "Tree(params: { span: Float(1) }, root: Wait(span))");
    assert_eq!(editor.problems(FILE), ["unknown_node chase", "unknown_field reach"]);
    editor.close(SCHEMA);
    editor.close(SUBTREE);
    assert_eq!(editor.problems(FILE), NONE);
}

#[test]
fn changes_on_disk_are_noticed_unasked() {
    let mut editor = Editor::new();
    editor.write(FILE, &tree("chase"));
    editor.await_count(FILE, 0);
    fs::remove_file(editor.project.path(SCHEMA)).unwrap();
    editor.await_count(FILE, 1);
    editor.project.write(SCHEMA, SCHEMA_TEXT);
    editor.await_count(FILE, 0);
}

#[test]
fn a_closed_file_shows_its_errors_once_and_only_while_it_is_needed() {
    let mut editor = Editor::new();
    editor.project.edit(SUBTREE, "Wait", "Wiat");
    for user in [FILE, "trees/second.ron"] {
        editor.write(user, &tree("Use(\"../trees/parts/近 战.ron\")"));
    }
    assert_eq!(editor.problems(SUBTREE), ["unknown_node Wiat"]);
    editor.close(FILE);
    assert_eq!(editor.problems(SUBTREE), ["unknown_node Wiat"]);
    editor.write("trees/second.ron", &tree("chase"));
    assert_eq!(editor.problems(SUBTREE), NONE);
}

#[cfg(unix)]
#[test]
fn a_buffer_counts_by_whatever_link_it_was_opened() {
    let mut editor = Editor::new();
    std::os::unix::fs::symlink("schemas", editor.project.path("linked")).unwrap();
    editor.write(FILE, &tree("chase"));
    assert_eq!(editor.problems(FILE), NONE);
    editor.write("linked/game.ron", "Schema()");
    assert_eq!(editor.problems(FILE), ["unknown_node chase"]);
}

#[test]
fn a_buffer_without_a_file_finds_the_schemas_of_the_working_folder() {
    let mut editor = Editor::new();
    editor.write("untitled:Untitled-1", &tree("Steps([chase, chas])"));
    assert_eq!(editor.problems("untitled:Untitled-1"), ["unknown_node chas"]);
}

#[test]
fn other_ron_is_left_in_peace() {
    let mut editor = Editor::new();
    let scene = "(resources: {}, entities: { 4294967296: (components: { \"Name\": Some(§'a') }) })";
    for text in [
        scene,
        "Config(root:§ \"assets\")",
        "Tree(height:  3, §)",
        "[1,§2]",
        "TreeKind(§",
        "Level(seed:  1, steps: [§])",
    ] {
        for what in ["completion", "hover", "formatting", "documentSymbol", "codeAction"] {
            assert_eq!(editor.ask(what, "assets/level.scn.ron", text), Value::Null, "{what} in {text}");
        }
        assert_eq!(editor.diagnostics("assets/level.scn.ron"), Value::Null);
    }
    for ours in ["Tre(schema: \"game\", root: chase)", "Tree { root: Hold }", "// 😀\nGraph(", "Scenario"] {
        editor.write(FILE, ours);
        assert_ne!(editor.problems(FILE), NONE, "{ours}");
    }
}

#[test]
fn a_fix_mends_its_error() {
    let mut editor = Editor::new();
    for (broken, title, mended) in [
        ("Steps([逃跑, Cha§se])", "Change `Chase` to `chase`", "Steps([逃跑, chase])"),
        ("§If(\"helth < 2\")", "Change `helth` to `health`", "If(\"health < 2\")"),
        ("Steps([chas, §Wiat(1)])", "Change `Wiat` to `Wait`", "Steps([chas, Wait(1)])"),
        ("Steps([chase§ chase])", "Insert `,`", "Steps([chase, chase])"),
    ] {
        let action = editor.ask("codeAction", FILE, &tree(broken))[0].clone();
        assert_eq!((&action["title"], &action["kind"]), (&json!(title), &json!("quickfix")));
        assert_eq!(editor.edited(FILE, &action["edit"]["changes"][editor.uri(FILE)]), tree(mended));
    }
    assert_eq!(editor.ask("codeAction", FILE, &format!("§{}", tree("chas"))), json!([]));
}

#[test]
fn formatting_is_that_of_the_command_and_keeps_line_ends_and_the_mark() {
    let mut editor = Editor::new();
    let untidy = "Tree( // 😀\n    schema: \"game\",\n root:Steps([逃跑,chase]))";
    for text in [untidy.into(), format!("\u{FEFF}{}", untidy.replace('\n', "\r\n"))] {
        let edits = editor.ask("formatting", FILE, &text);
        editor.project.write(FILE, &text).aicc("fmt trees").exits(0);
        let tidy = editor.project.text(FILE);
        assert_ne!(tidy, text);
        assert_eq!(editor.edited(FILE, &edits), tidy);
        assert_eq!(editor.ask("formatting", FILE, &tidy), json!([]));
    }
    assert_eq!(editor.ask("formatting", FILE, "Tree(root:  Steps(["), Value::Null);
}
