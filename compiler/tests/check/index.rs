//! What an editor is told about the names in a file.

use aicc_compiler::Compiler;
use aicc_compiler::check::{Index, Meaning};

use crate::{project, whole_file};

fn index(text: &str) -> Index {
    Compiler::new(project().with("main.ron", text)).index("main.ron").unwrap()
}

fn references(index: &Index) -> String {
    let line = |reference: &aicc_compiler::check::Reference| {
        let meaning = match &reference.meaning {
            Meaning::Declared(symbol) => {
                let declaration = symbol.declaration();
                format!("{} in {} {}", symbol.signature(), declaration.site.source.path().display(), declaration.doc)
            }
            Meaning::Word(word) => format!("word {}", word.signature()),
            Meaning::Field(field) => format!("field with {}", field.kind.description()),
            Meaning::File(path) => format!("file {}", path.display()),
        };
        format!("{}: {}\n", &index.source.text()[reference.span.range()], meaning.trim_end().replace('\\', "/"))
    };
    index.references.iter().map(line).collect()
}

#[test]
fn names_are_resolved_in_a_file_with_errors() {
    let graph = r#"graph: consts: { pace: 2 }, vars: { combo: Flaot }, states: {
        Idle: (transitions: [(on: hit, when: "hit.amount > pace && in_range(range: combo)", to: "Run.Fast")]),
        Run: (states: { Fast: (tree: Cooldown(1, Steps([atack, Use("melee.ron", (reach: 1)), Set(stance, Crouch)]))) }),
    }"#;
    insta::assert_snapshot!(references(&index(&whole_file(graph))));
}

#[test]
fn a_file_that_is_being_typed_has_its_names_in_scope() {
    let text = r#"Graph(schema: "game", vars: { combo: Int }, states: { Run: (), Idle: (tree: Sequence([near, fl"#;
    let index = index(text);
    let names: Vec<&str> = index.symbols_at(text.len() as u32).iter().map(|symbol| symbol.name()).collect();
    assert!(["combo", "flee", "Crouch", "Run"].iter().all(|name| names.contains(name)), "{names:?}");
    let near = index.reference_at(text.find("ear").unwrap() as u32).unwrap();
    assert!(matches!(&near.meaning, Meaning::Declared(symbol) if symbol.signature() == "condition near"));
}

#[test]
fn the_names_of_a_scenario_follow_its_subject() {
    let text = whole_file(r#"steps: Tick, Reload("foreign.ron"), Stop"#);
    let index = index(&text);
    let has_flee = |step| index.symbols_at(text.find(step).unwrap() as u32).iter().any(|it| it.name() == "flee");
    assert_eq!(["Tick", "Stop"].map(has_flee), [true, false]);
}
