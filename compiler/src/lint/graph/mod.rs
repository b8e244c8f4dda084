//! The warnings about states and transitions.

mod entry;
mod hidden;
mod results;

use super::tree::Trees;
use crate::base::{Code, Problem, Span};
use crate::model::{Expression, ExpressionKind, Graph, StateId, Transition, Trigger};

pub(super) fn warnings(graph: &Graph, trees: &Trees, text: &str) -> Vec<Problem> {
    let mut warnings = entry::warnings(graph);
    warnings.extend(hidden::warnings(graph, text));
    for state in graph.ids() {
        warnings.extend(trees.results_in(state).and_then(|given| results::warning(&graph[state], given)));
        warnings.extend(graph[state].all_transitions().filter_map(polled_roll));
    }
    warnings
}

fn polled_roll(transition: &Transition) -> Option<Problem> {
    let when = transition.when.as_ref().filter(|_| matches!(transition.on, Trigger::Polled))?;
    // A chance that grows with `dt` is meant to be taken on every tick.
    let is_rate = find(when, |kind| matches!(kind, ExpressionKind::DeltaTime)).is_some();
    let span = roll(when).filter(|_| !is_rate)?;
    let message = "`random` gives a new number on every tick, so this transition is soon taken however unlikely it is";
    let help = "to wait for a random time, write `after: random(1, 3)`; to roll once, `Set` a variable in `enter` and test that";
    Some(Problem::new(Code::RandomRechecked, span, message, help))
}

/// Where the value calls `random`.
fn roll(value: &Expression) -> Option<Span> {
    find(value, |kind| matches!(kind, ExpressionKind::Random(_)))
}

fn find(value: &Expression, is_wanted: impl Fn(&ExpressionKind) -> bool) -> Option<Span> {
    let mut found = None;
    value.walk(&mut |part| found = found.or(is_wanted(&part.kind).then_some(part.span)));
    found
}

/// Whether `inner` is `outer` or lies inside it, without a walk up the parents.
fn is_within(graph: &Graph, inner: StateId, outer: StateId) -> bool {
    outer == StateId::ROOT || outer.0 <= inner.0 && graph[inner].span.end <= graph[outer].span.end
}
