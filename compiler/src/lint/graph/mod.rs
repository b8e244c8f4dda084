//! The warnings about states and transitions.

mod entry;
mod hidden;
mod layers;
mod results;

use super::tree::Trees;
use crate::base::{Code, Problem, Span};
use crate::expand::{ExpandedTransition, Expansion, Scoped};
use crate::model::{ExpressionKind, Trigger};

pub(super) fn warnings(graph: &Expansion, trees: &Trees) -> Vec<Problem> {
    let mut warnings = entry::warnings(graph);
    warnings.extend(hidden::warnings(graph));
    warnings.extend(layers::warnings(graph));
    for state in graph.state_ids().map(|state| &graph[state]) {
        warnings.extend(state.tree.and_then(|tree| results::warning(state.written, trees.results(tree))));
        warnings.extend(state.all_transitions().filter_map(|transition| polled_roll(graph, trees, transition)));
    }
    warnings
}

fn polled_roll(graph: &Expansion, trees: &Trees, transition: &ExpandedTransition) -> Option<Problem> {
    let when =
        transition.when().filter(|&when| matches!(transition.written.on, Trigger::Polled) && !trees.is_rate(when))?;
    let message = "`random` gives a new number on every tick, so this transition is soon taken however unlikely it is";
    let help = "to wait for a random time, write `after: random(1, 3)`; to roll once, `Set` a variable in `enter` and test that";
    Some(Problem::new(Code::RandomRechecked, roll(graph, when)?, message, help))
}

/// Where the value calls `random`.
fn roll(graph: &Expansion, value: Scoped) -> Option<Span> {
    graph.find(value, |kind| matches!(kind, ExpressionKind::Random(_))).map(|part| part.expression.span)
}
