use super::*;
use crate::ast::Composite::{self, Parallel, Selector, Sequence, Steps, TryInOrder};
use crate::ast::CooldownStart::OnAnyEnd;
use crate::ast::Decorator::{Commit, Cooldown, Finally, Retry, Timeout};
use crate::ast::{Operator, Param, Passing, Subtree};
use crate::value::Status::{Failure, Running, Success};
use crate::value::Type;

#[track_caller]
fn assert_tree(root: Node, steps: Vec<Step>, trace: &str) {
    assert_trace(Declarations::default(), Body::Tree(root), 1.0, steps, trace);
}

fn group<const N: usize>(kind: Composite, nodes: [Node; N]) -> Node {
    Node::Composite(kind, nodes.into())
}

fn when(condition: Name, node: Node) -> Node {
    group(Sequence, [Node::Condition(call(condition)), node])
}

#[test]
fn cleanup_is_seen_at_once() {
    let set_busy = Hook::Set("busy", Expr::Literal(Value::Bool(true)));
    let branches = [
        when("near", Finally(vec![set_busy]).around(action("attack"))),
        group(Sequence, [Node::If(Expr::Name("busy")), action("taunt")]),
        action("patrol"),
    ];
    assert_tree(
        group(Selector, branches),
        vec![answer("near", true), TICK, answer("near", false), TICK],
        "start attack -> Running; result Running
         halt attack; set busy = true; start taunt -> Running; result Running",
    );
}

#[test]
fn commit() {
    let script = Step::Script("attack", vec![Running, Running, Success]);
    assert_tree(
        group(Selector, [when("sees", action("flee")), when("near", Commit.around(action("attack")))]),
        vec![answer("near", true), script, TICK, answer("sees", true), answer("near", false), Step::Tick(3)],
        "start attack -> Running; result Running
         resume attack -> Running; result Running
         resume attack -> Success; result Success
         start flee -> Running; result Running",
    );
}

#[test]
fn cooldown() {
    let attack = Cooldown(Expr::int(2), OnAnyEnd).around(when("sees", action("attack")));
    assert_tree(
        group(Selector, [when("near", action("flee")), attack, action("patrol")]),
        vec![TICK, answer("sees", true), TICK, answer("near", true), TICK, answer("near", false), Step::Tick(2)],
        "start patrol -> Running; result Running
         halt patrol; start attack -> Running; result Running
         halt attack; start flee -> Running; result Running
         halt flee; start patrol -> Running; result Running
         halt patrol; start attack -> Running; result Running",
    );
}

#[test]
fn parallel_halts_losers() {
    assert_tree(
        group(TryInOrder, [group(Parallel, ["chase", "aim", "attack"].map(action)), action("flee")]),
        vec![Step::Script("aim", vec![Running, Failure]), Step::Tick(2)],
        "start chase -> Running; start aim -> Running; start attack -> Running; result Running
         resume chase -> Running; resume aim -> Failure; halt attack; halt chase; start flee -> Running; \
           result Running",
    );
}

#[test]
fn retry_forgets_after_halt() {
    let (script, sees) = (Step::Script("aim", vec![Failure]), |truth| answer("sees", truth));
    assert_tree(
        when("sees", Retry(Expr::int(3)).around(action("aim"))),
        vec![script, sees(true), Step::Tick(2), sees(false), TICK, sees(true), Step::Tick(3)],
        "start aim -> Failure; result Running
         start aim -> Failure; result Running
         result Failure
         start aim -> Failure; result Running
         start aim -> Failure; result Running
         start aim -> Failure; result Failure",
    );
}

#[test]
fn subtrees() {
    let reach = Param { name: "reach", ty: Type::Float, passing: Passing::Optional(Value::Int(1)) };
    let swing = Hook::Instant(call_with("play", "clip", Expr::Literal(Value::Text("Swing"))));
    let in_range = Node::Condition(call_with("in_range", "range", Expr::Name("reach")));
    let melee = Box::new(Subtree {
        declarations: Declarations { params: vec![reach], ..Declarations::default() },
        root: group(Sequence, [in_range, Cooldown(Expr::int(10), OnAnyEnd).around(Node::Hook(swing))]),
    });
    let within_five = Step::Answer(call_with("in_range", "range", Expr::int(5)), Value::Bool(true));
    assert_tree(
        group(TryInOrder, [Node::Use(melee.clone(), vec![]), Node::Use(melee, vec![("reach", Expr::int(5))])]),
        vec![within_five, Step::Tick(2), answer("in_range", true), Step::Tick(2)],
        r#"call play(clip: "Swing"); result Success
           result Failure
           call play(clip: "Swing"); result Success
           result Failure"#,
    );
}

#[test]
fn timeout_over_parallel() {
    let steps = group(Steps, [Node::Hook(ping()), group(Parallel, ["chase", "aim"].map(action))]);
    assert_tree(
        Timeout(Expr::int(2)).around(steps),
        vec![Step::Tick(3)],
        "call ping; start chase -> Running; start aim -> Running; result Running
         resume chase -> Running; resume aim -> Running; result Running
         resume chase -> Running; resume aim -> Running; halt aim; halt chase; result Failure",
    );
}

#[test]
fn utility_skips_closed_options() {
    let options = vec![
        (Expr::float(0.9), Cooldown(Expr::int(2), OnAnyEnd).around(action("attack"))),
        (Expr::binary(Expr::Name("health"), Operator::Divide, Expr::int(200)), action("chase")),
    ];
    assert_tree(
        Node::Utility { options, inertia: None },
        vec![Step::Script("attack", vec![Success]), Step::Tick(3)],
        "start attack -> Success; result Success
         start chase -> Running; result Running
         halt chase; start attack -> Success; result Success",
    );
}

#[test]
fn a_condition_fills_a_variable() {
    let find = Node::Condition(call_with("find_enemy", "found", Expr::Name("target")));
    let seven = call_with("find_enemy", "found", Expr::Literal(Value::Handle(Some(7))));
    assert_tree(
        group(Steps, [find, Node::Action(call_with("follow", "who", Expr::Name("target")))]),
        vec![Step::Answer(seven, Value::Bool(true)), TICK, Step::Stop],
        "start follow(who: 7) -> Running; result Running; halt follow",
    );
}

#[test]
fn a_branch_that_acts_and_fails_restarts_the_one_below() {
    assert_tree(
        group(Selector, [group(Steps, [Node::Hook(ping()), Node::Fail]), action("patrol")]),
        vec![Step::Tick(2)],
        "call ping; start patrol -> Running; result Running
         halt patrol; call ping; start patrol -> Running; result Running",
    );
}
