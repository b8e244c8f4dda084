//! What is legal gives a model, with the right values in it.

use aicc_compiler::model::File;

use crate::{compile, reported, table_lines, whole_file};

#[test]
fn a_def_compiles_to_the_blob_of_its_expression() {
    let blob = |defs: &str, root: &str| {
        let compiled = crate::limits::line(format!("own: defs: {{ {defs} }}, root: {root}"));
        let Some(aicc_compiler::model::File::Behaviour(model)) = compiled.model else { panic!("{root}") };
        aicc_compiler::lower::behaviour(&model, aicc_compiler::lower::Detail::Stripped).unwrap().blob
    };
    for (defs, named, written) in [
        ("a: near", "If(a)", "near"),
        (
            r#"a: "near && !busy", b: "a && health < 9""#,
            r#"If("b && a || b")"#,
            r#"If("near && !busy && health < 9 && near && !busy || near && !busy && health < 9")"#,
        ),
        (r#"a: 2, b: "a * health", c: "b + a""#, r#"Wait("c / a")"#, r#"Wait("(2 * health + 2) / 2")"#),
    ] {
        assert!(blob(defs, named) == blob("", written), "{named}");
    }
}

#[test]
fn each_line_of_the_table_has_no_errors() {
    for line in table_lines(include_str!("accepted.txt")) {
        assert_eq!(reported(&compile(&whole_file(line))), [""; 0], "{line}");
    }
}

#[test]
fn constants_have_the_value_and_type_of_their_expression() {
    for (expression, expected) in [
        ("5 - 2 + 1", "4"),
        ("1 + 2 * 3 - 0.5", "6.5"),
        ("6 / 3", "2.0"),
        ("2147483647 + 1 + 0.0", "2147483600.0"),
        ("-7 % 2", "-1"),
        ("2 > 1 && 1 >= 1.0 && !(2 <= 1) && 1 != 2", "true"),
        ("clamp(7, 0, 2.5)", "2.5"),
        ("min(1, 2) + int(2.9) + abs(-3)", "6"),
        ("2 * vec2(1, 2) - -vec2(1, 1) / 2", "vec2(2.5, 4.5)"),
        ("distance(vec3(1, 2, 3), vec3(1, 5, 7)) + vec3(1, 2, 3).z", "8.0"),
        ("Order.Stand", "Stand"),
    ] {
        let compiled = compile(&whole_file(&format!(r#"own: consts: {{ it: "{expression}" }}, root: flee"#)));
        let Some(File::Behaviour(behaviour)) = &compiled.model else { panic!("{:?}", reported(&compiled)) };
        assert_eq!(behaviour.consts[0].value.to_string(), expected, "{expression}");
    }
}

#[test]
fn a_tree_that_needs_arguments_gets_no_blob() {
    let needy = compile(&whole_file("own: params: { pace: Float }, root: move_to(pace)"));
    assert!(needy.model.is_some() && needy.blob.is_none());
    assert!(compile(&whole_file("own: params: { pace: Float(1) }, root: move_to(pace)")).blob.is_some());
}

#[test]
fn doc_comments_go_with_the_name_below_them() {
    let text = "Schema(events: [\n/// One.\n///   Two.\n// Not this.\n//// Nor this.\nhit(amount: Int), died])";
    let Some(File::Schema(schema)) = compile(text).model else { panic!() };
    let docs: Vec<&str> = schema.events.iter().map(|event| &*event.declaration.doc).collect();
    assert_eq!(docs, ["One.\n  Two.", ""]);
}
