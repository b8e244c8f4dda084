//! The warnings about states and transitions.

mod entry;
mod hidden;
mod layers;
mod results;

use super::tree::Trees;
use crate::base::{Code, Problem};
use crate::expand::{ExpandedTransition, Expansion};
use crate::model::Trigger;

pub(super) fn warnings(graph: &Expansion, trees: &Trees) -> Vec<Problem> {
    let mut warnings = entry::warnings(graph);
    warnings.extend(hidden::warnings(graph));
    warnings.extend(layers::warnings(graph));
    for id in graph.state_ids() {
        let state = &graph[id];
        let tree = state.tree.filter(|&tree| !trees.holds_unknown(tree));
        warnings.extend(tree.and_then(|tree| results::warning(graph, id, trees.results(tree))));
        warnings.extend(state.all_transitions().filter_map(|transition| polled_roll(trees, transition)));
    }
    warnings
}

fn polled_roll(trees: &Trees, transition: &ExpandedTransition) -> Option<Problem> {
    let when =
        transition.when().filter(|&when| matches!(transition.written.on, Trigger::Polled) && !trees.is_rate(when))?;
    let message = match transition.held() {
        Some(_) => {
            "`random` gives a new number on every tick, so `held` needs the test to pass on every one of those ticks"
        }
        None => "`random` gives a new number on every tick, so this transition is soon taken however unlikely it is",
    };
    let help = "to wait for a random time, write `after: random(1, 3)`; to roll once, `Set` a variable in `enter` and test that";
    Some(Problem::new(Code::RandomRechecked, *trees.own_rolls(when).first()?, message, help))
}
