//! The reference against the acceptance cases of the same names, and against rules that those do not reach.

mod graphs;
mod trees;

use crate::ast::{Behaviour, Body, Call, Declarations, Expr, Hook, Node, Scenario, Step, Style};
use crate::value::{Name, Value};

const TICK: Step = Step::Tick(1);

/// `trace` is the lines without their ticks' numbers, with `; ` between lines and a line break between ticks.
#[track_caller]
fn assert_trace(declarations: Declarations, body: Body, dt: f64, steps: Vec<Step>, trace: &str) {
    let scenario = Scenario { behaviour: Behaviour { declarations, body }, style: Style::Plain, dt, seed: 0, steps };
    let ticks = trace.trim().lines().zip(1..);
    let expected = ticks.flat_map(|(lines, tick)| lines.trim().split("; ").map(move |line| format!("{tick} {line}")));
    let run = super::run(&scenario);
    assert_eq!(run.trace, expected.collect::<Vec<_>>());
    assert!(!run.unspecified);
}

fn call(name: Name) -> Call {
    Call { name, args: Vec::new() }
}

fn call_with(name: Name, param: Name, arg: Expr) -> Call {
    Call { name, args: vec![(param, arg)] }
}

fn action(name: Name) -> Node {
    Node::Action(call(name))
}

fn ping() -> Hook {
    Hook::Instant(call("ping"))
}

fn answer(condition: Name, truth: bool) -> Step {
    Step::Answer(call(condition), Value::Bool(truth))
}
