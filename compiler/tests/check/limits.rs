//! Each limit from both sides, on the stack that Windows gives the main thread.

use aicc_compiler::base::limits::*;
use aicc_compiler::{Code, Compiled, Compiler};
use aicc_runtime::limits::{ACTIVE_LEAVES, DEPTH, ENTRIES, EVENTS, NODES, STATES, TRANSITIONS};

use crate::{assert_clean, compile, errors, project, reported, whole_file};

pub fn on_small_stack(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, test).unwrap().join()
    })
    .unwrap();
}

#[track_caller]
fn assert_refused(compiled: &Compiled, limit: usize) {
    let names_it = |message: &str| message.contains(&format!("limit of {limit}"));
    let is_refused = matches!(errors(compiled)[..], [it] if it.code() == Code::LimitExceeded && names_it(it.message()));
    assert!(is_refused, "{:?}", reported(compiled));
}

fn holds(limit: usize, compile: impl Fn(usize) -> Compiled + Sync) {
    on_small_stack(|| {
        assert_clean(&compile(limit));
        assert_refused(&compile(limit + 1), limit);
    });
}

pub fn line(text: String) -> Compiled {
    compile(&whole_file(&text))
}

pub fn nested(open: &str, inner: &str, close: &str, times: usize) -> String {
    [open.repeat(times), inner.into(), close.repeat(times)].concat()
}

/// `#` stands for each number.
fn numbered(item: &str, count: usize) -> String {
    (0..count).map(|number| item.replace('#', &number.to_string()) + ",").collect()
}

/// Files that each name the next as `NEXT`, from `main.ron` to a last one.
fn chain(first: &str, middle: &str, last: &str, count: usize) -> Compiled {
    let file = |number: usize| if number == 0 { "main.ron".into() } else { format!("{number}.ron") };
    let files = (0..count).fold(project(), |files, number| {
        let text = [middle, first][usize::from(number == 0)];
        files.with(
            file(number),
            whole_file(if number + 1 == count { last } else { text }).replace("NEXT", &file(number + 1)),
        )
    });
    Compiler::new(files).compile("main.ron")
}

#[test]
fn bytes_of_a_file() {
    let padded = |bytes: usize| compile(&("Schema()".to_owned() + &" ".repeat(bytes - 8)));
    assert_clean(&padded(FILE_BYTES));
    assert_refused(&padded(FILE_BYTES + 1), FILE_BYTES >> 20);
}

#[test]
fn levels_of_nodes() {
    for (open, close) in [("Not(", ")"), ("Steps([", "])"), ("Utility([(health, ", ")])"), ("Parallel([flee, ", "])")] {
        holds(DEPTH, |levels| line(format!("node: {}", nested(open, "attack", close, levels - 1))));
    }
    let link = r#"node: Use("NEXT")"#;
    holds(DEPTH, |files| chain(link, link, "node: flee", files));
}

#[test]
fn levels_of_states() {
    holds(DEPTH, |levels| line(format!("graph: {}", nested("states: { S: (", "", ") }", levels))));
}

#[test]
fn the_deepest_expression_in_the_deepest_tree_in_the_deepest_state() {
    let calls = nested("in_range(abs(", "health", "))", 1)
        .replace("health", &nested("abs(", "health", ")", EXPRESSION_BRACKETS - 2));
    let logic = nested("near || busy && busy == (", "busy", ")", EXPRESSION_BRACKETS);
    let sums = nested("ammo + ammo * min(1, ", "health", ")", EXPRESSION_BRACKETS);
    let leaves = format!(r#"Steps([{calls}, If("{logic}"), Wait("{sums}")])"#);
    let tree = format!("tree: {}", nested("Random([(1, ", &leaves, ")])", DEPTH - 2));
    on_small_stack(|| assert_clean(&line(format!("graph: {}", nested("states: { S: (", &tree, ") }", DEPTH)))));
}

#[test]
fn brackets_of_an_expression() {
    holds(EXPRESSION_BRACKETS, |levels| line(format!("if: {}", nested("(", "busy", ")", levels))));
    holds(EXPRESSION_BRACKETS, |levels| line(format!("node: Wait({})", nested("abs(", "health", ")", levels))));
    on_small_stack(|| assert_refused(&line(format!("if: {}", "(".repeat(100_000))), EXPRESSION_BRACKETS));
    on_small_stack(|| assert_refused(&line(format!("node: {}", "Not(".repeat(100_000))), FILE_BRACKETS));
}

#[test]
fn levels_of_an_expression_with_its_arguments() {
    // Each bracket is a level, and so is the name at the bottom.
    let deep = |name: &str, levels: usize| nested("1 + (", name, ")", levels - 1);
    let tree = |root: String| format!("own: params: {{ x: Float }}, root: {root}");
    let middle = tree(format!(r#"Use("NEXT", (x: "{}"))"#, deep("x", 50)));
    let last = tree(format!(r#"Wait("{}")"#, deep("x", 50)));
    holds(EXPRESSION_LEVELS, |levels| {
        chain(&format!(r#"node: Use("NEXT", (x: "{}"))"#, deep("health", levels - 150)), &middle, &last, 4)
    });
    let asks = nested("near || busy && 1 == 1 + 1 * gauge(", "busy", ")", EXPRESSION_BRACKETS);
    let schema = r#"Schema(include: ["game"], queries: { gauge: (params: { it: Bool }, returns: Float) })"#;
    let tree = nested("Random([(1, ", &format!(r#"If("{asks}")"#), ")])", DEPTH - 1);
    on_small_stack(|| assert_refused(&compile(&format!("Tree(schema: {schema}, root: {tree})")), EXPRESSION_LEVELS));
}

#[test]
fn nodes() {
    holds(NODES, |count| line(format!("node: Steps([{}])", "flee,".repeat(count - 1))));
    let doubling = r#"node: Steps([Use("NEXT"), Use("NEXT")])"#;
    on_small_stack(|| assert_refused(&chain(doubling, doubling, "node: flee", 40), NODES));
}

#[test]
fn operations() {
    // A sum of n names is 2n - 1 operands and operators, and each further `Wait` is one.
    let sum = |terms: usize| format!(r#"Wait("dt{}")"#, "+dt".repeat(terms - 1));
    holds(OPERATIONS, |count| {
        line(format!("node: Steps([{}, {}])", sum(OPERATIONS / 2), "Wait(1),".repeat(count + 1 - OPERATIONS)))
    });
    on_small_stack(|| assert_refused(&line(format!("node: {}", sum(600_000))), OPERATIONS));
    let doubling = r#"own: params: { x: Float(1) }, root: Use("NEXT", (x: "x + x"))"#;
    let last = "own: params: { x: Float }, root: Wait(x)";
    on_small_stack(|| {
        assert_refused(&chain(&doubling.replace("(1)", ""), &doubling.replace("(1)", ""), last, 40), OPERATIONS)
    });
}

#[test]
fn a_chain_of_ten_thousand_files_is_one_error() {
    let (tree, schema) = (r#"node: Use("NEXT")"#, r#"schema: include: ["NEXT"]"#);
    on_small_stack(|| {
        assert_refused(&chain(tree, tree, "node: flee", 10_000), DEPTH);
        assert_refused(&chain(schema, schema, "schema: phases: [late]", 10_000), INCLUDE_LEVELS);
        let circle = chain(tree, tree, r#"node: Use("main.ron")"#, 10_000);
        assert!(matches!(errors(&circle)[..], [error] if error.code() == Code::FileCycle));
    });
}

#[test]
fn levels_of_includes() {
    let link = r#"schema: include: ["NEXT"]"#;
    holds(INCLUDE_LEVELS, |levels| chain(link, link, "schema: phases: [late]", levels + 1));
}

#[test]
fn states_transitions_and_active_leaves() {
    holds(STATES, |count| line(format!("graph: states: {{ {} }}", numbered("S#: ()", count - 1))));
    holds(TRANSITIONS, |count| line(format!("state: transitions: [{}]", "(on: jump, to: Run),".repeat(count))));
    holds(ACTIVE_LEAVES, |count| {
        line(format!(
            "graph: layers: {{ A: (layers: {{ {} }}), B: () }}",
            numbered("S#: (states: { X: (), Y: () })", count - 1)
        ))
    });
}

#[test]
fn names_of_a_schema() {
    holds(EVENTS, |count| line(format!("schema: events: [{}]", numbered("e#", count))));
    holds(ENTRIES, |count| line(format!("schema: enums: {{ E: [{}] }}", numbered("V#", count - 1))));
    holds(PARAMETERS, |count| {
        line(format!("schema: actions: {{ a: (params: {{ {} }}) }}", numbered("p#: Int", count)))
    });
    holds(PARAMETERS, |count| line(format!("schema: events: [e({})]", numbered("p#: Int", count))));
    holds(PARAMETERS, |count| line(format!("own: params: {{ {} }}, root: flee", numbered("p#: Int", count))));
}

#[test]
fn bytes_of_a_name() {
    holds(NAME_BYTES, |bytes| line(format!("schema: phases: [{}]", "a".repeat(bytes))));
    holds(NAME_BYTES, |bytes| line(format!("state: states: {{ {}: () }}", "A".repeat(bytes - "Idle.".len()))));
}

#[test]
fn errors_of_a_file() {
    let last_code = |count: usize| {
        let compiled = line(format!("steps: {}", "3,".repeat(count)));
        (compiled.diagnostics.len(), compiled.diagnostics.last().unwrap().code())
    };
    assert_eq!(last_code(ERRORS), (ERRORS, Code::WrongForm));
    assert_eq!(last_code(ERRORS + 5), (ERRORS + 1, Code::LimitExceeded));
}

#[test]
fn what_only_lowering_can_measure_is_an_error_too() {
    let part = format!("own: vars: {{ {} }}, root: flee", numbered("v#: Vec3", 1000));
    let tree = format!("Steps([{}])", r#"Use("1.ron"),"#.repeat(1400));
    let scenario = format!(r#"file: Scenario(behaviour: Tree(schema: "game", root: {tree}), steps: [])"#);
    for first in [format!("node: {tree}"), scenario] {
        assert_refused(&chain(&first, "", &part, 2), aicc_runtime::limits::BYTES);
    }
}
