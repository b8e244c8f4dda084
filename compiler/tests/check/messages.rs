//! Each line under `mistakes/` has one mistake. It gives one error, and any fix that comes with it mends the file.

use aicc_compiler::Format;

use crate::{compile, errors, reported, table_lines, whole_file};

/// Each line with its span marked, and what is said about it.
fn review(table: &str) -> String {
    let (mut page, mut faults) = (String::new(), Vec::new());
    for line in table_lines(table) {
        let text = whole_file(line);
        let compiled = compile(&text);
        let [error] = errors(&compiled)[..] else {
            faults.push(format!("{line}\n  gives {:#?}", reported(&compiled)));
            continue;
        };
        let span = error.span().range();
        let (before, marked, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let remaining = error.fix().map(|fix| reported(&compile(&[before, fix, after].concat()))).unwrap_or_default();
        faults.extend(remaining.iter().map(|left| format!("{line}\n  once fixed, gives {left}")));
        let shown = format!("{before}«{marked}»{after}").replace(r#"schema: "game", "#, "");
        page += &format!("{shown}\n  {}: {}\n  help: {}\n", error.code().name(), error.message(), error.help());
        page.extend(error.fix().map(|fix| format!("  fix: {fix}\n")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    page
}

macro_rules! topics {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            insta::assert_snapshot!(review(include_str!(concat!("mistakes/", stringify!($topic), ".txt"))));
        }
    )*};
}

topics!(declarations, expressions, graphs, lists, reuse, scenarios, trees);

#[test]
fn every_mistake_of_a_file_comes_in_order() {
    let compiled = compile(
        r#"Tree(
    schema: "game",
    root: Fallback([
        Sequence([If("helth < 20 && amo > 0") flee]),
        Cooldown(secnds: -1, node: Inverter(neer)),
        Wait(0,5),
    ]),
    vars: { combo: Flaot, combo: Int },
)"#,
    );
    let rendered: Vec<String> = errors(&compiled).iter().map(|it| it.render(Format::Full { color: false })).collect();
    insta::assert_snapshot!(rendered.concat());
}

#[test]
fn thousands_of_unknown_names_are_all_reported_and_the_first_have_guesses() {
    let actions: String = (0..5000).map(|n| format!("action_number_{n}: (),")).collect();
    let nodes: String = (0..5000).map(|n| format!("acton_number_{n},")).collect();
    let compiled = compile(&format!("Tree(schema: Schema(actions: {{ {actions} }}), root: Steps([{nodes}]))"));
    let errors = errors(&compiled);
    assert_eq!((errors.len(), errors[0].fix(), errors[4999].fix()), (5000, Some("action_number_0"), None));
}
