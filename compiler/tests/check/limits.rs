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

/// A tree with `count` defs, of which each after the first reads the one before as `@`.
fn with_defs(each: &str, count: usize, root: &str) -> Compiled {
    let def = |number: usize| format!(r#"d{number}: "{}","#, each.replace('@', &format!("d{}", number - 1)));
    let (defs, root): (String, _) = ((1..count).map(def).collect(), root.replace('@', &format!("d{}", count - 1)));
    line(format!("own: defs: {{ d0: health, {defs} }}, root: {root}"))
}

#[test]
fn defs() {
    for each in ["@ + 1", "1 + @", "lerp(0, @, 1)", "if(near, @, 1)", "@"] {
        holds(EXPRESSION_LEVELS, |count| with_defs(each, count, "Wait(@)"));
    }
    on_small_stack(|| {
        assert_refused(&with_defs("@ + @", 40, "Wait(@)"), OPERATIONS);
        assert_refused(&with_defs("@ + 1", 10_000, "Wait(@)"), EXPRESSION_LEVELS);
        assert_refused(&with_defs("@ + @", 16, &format!(r#"Wait("{} 1")"#, "@ + ".repeat(1000))), OPERATIONS);
    });
}

#[test]
fn levels_of_hooks() {
    holds(DEPTH, |levels| line(format!("state: enter: [{}]", nested("When(near, [", "Set(ammo, 1)", "])", levels))));
}

#[test]
fn graphs_that_double() {
    let doubling = |more: &str| format!(r#"graph: states: {{ A: (use: "NEXT"), B: (use: "NEXT") }}, {more}"#);
    let refuses = |last: String, files, limit| {
        on_small_stack(|| {
            assert_refused(&chain(&doubling(""), &doubling(""), &format!("graph: {last}"), files), limit)
        });
    };
    refuses("tree: flee".into(), 41, STATES);
    refuses(format!("tree: Steps([{}])", "flee,".repeat(NODES / 2)), 2, NODES);
    refuses(format!("transitions: [{}]", "(on: jump, do: []),".repeat(TRANSITIONS / 2 + 1)), 2, TRANSITIONS);
    let layers = r#"graph: layers: { A: (use: "NEXT"), B: (use: "NEXT") }"#;
    on_small_stack(|| assert_refused(&chain(layers, layers, "graph: tree: flee", 41), ACTIVE_LEAVES));
    let many = format!("graph: states: {{ {} }}", numbered(r#"S#: (use: "NEXT")"#, 2001));
    assert_refused(&chain(&many, "", &format!("graph: vars: {{ {} }}", numbered("v#: Bool", 1000)), 2), NAMES_IN_PLACE);
}

#[test]
fn levels_of_used_graphs() {
    let (variant, nesting) = (r#"graph: use: "NEXT""#, r#"graph: states: { S: (use: "NEXT") }"#);
    holds(DEPTH, |levels| chain(variant, variant, "graph: tree: flee", levels + 1));
    holds(DEPTH, |levels| chain(nesting, nesting, "graph: states: { S: () }", levels));
    let named = |bytes: usize| format!("graph: states: {{ {}: () }}", "A".repeat(bytes - "S.".len()));
    holds(NAME_BYTES, |bytes| chain(nesting, "", &named(bytes), 2));
}

#[test]
fn node_arguments_that_double() {
    let last = "own: params: { it: Node }, root: it";
    let by_files = r#"own: params: { it: Node }, root: Use("NEXT", (it: Steps([it, it])))"#;
    let by_graphs = r#"graph: params: { it: Node }, use: "NEXT", args: (it: Steps([it, it]))"#;
    let by_nesting = format!("node: {}", nested(r#"Use("NEXT", (it: "#, "flee", "))", 39));
    let defaults: String = (1..=40).map(|n| format!("p{n}: Node(Steps([p{0}, p{0}])),", n - 1)).collect();
    on_small_stack(|| {
        assert_refused(&chain(by_files, by_files, last, 41), NODES);
        assert_refused(&chain(by_graphs, by_graphs, "graph: params: { it: Node }, tree: it", 41), NODES);
        assert_refused(&chain(&by_nesting, "", "own: params: { it: Node }, root: Steps([it, it])", 2), NODES);
        assert_refused(&line(format!("own: params: {{ p0: Node(flee), {defaults} }}, root: p40")), NODES);
    });
}

#[test]
fn a_node_argument_counts_where_it_is_mentioned() {
    let twice = "own: params: { it: Node }, root: Steps([it, it])";
    // The `Steps` and `Use` here, and the `Steps` there, are three nodes.
    holds(NODES, |count| {
        let (each, rest) = ("flee,".repeat(9_999), "flee,".repeat(count - 20_003));
        chain(&format!(r#"node: Steps([{rest} Use("NEXT", (it: Steps([{each}])))])"#), "", twice, 2)
    });
    holds(DEPTH, |levels| {
        chain(&format!(r#"node: Use("NEXT", (it: {}))"#, nested("Not(", "flee", ")", levels - 3)), "", twice, 2)
    });
    holds(DEPTH, |levels| {
        let first = format!("node: {}", nested(r#"Use("NEXT", (it: "#, "flee", "))", levels - 1));
        chain(&first, "", "own: params: { it: Node }, root: it", 2)
    });
}

#[test]
fn a_default_that_is_overridden_does_not_count() {
    let base = format!("own: params: {{ it: Node(Steps([{}])) }}, root: it", "flee,".repeat(NODES / 2));
    let user = |args: &str| chain(&format!(r#"node: Steps([Use("NEXT"), Use("NEXT", {args})])"#), "", &base, 2);
    assert_clean(&user("(it: flee)"));
    assert_refused(&user("()"), NODES);
}

#[test]
fn a_chain_of_ten_thousand_files_is_one_error() {
    let (tree, schema) = (r#"node: Use("NEXT")"#, r#"schema: include: ["NEXT"]"#);
    on_small_stack(|| {
        assert_refused(&chain(tree, tree, "node: flee", 10_000), DEPTH);
        assert_refused(&chain(schema, schema, "schema: phases: [late]", 10_000), INCLUDE_LEVELS);
        let graph = r#"graph: use: "NEXT""#;
        assert_refused(&chain(graph, graph, "graph: tree: flee", 10_000), DEPTH);
        let circle = chain(graph, graph, r#"state: use: "main.ron""#, 3);
        assert!(matches!(errors(&circle)[..], [error] if error.code() == Code::FileCycle));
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
