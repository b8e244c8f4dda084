//! Transitions that do not fit what a state's tree can give.

use crate::base::{Code, Problem, quoted};
use crate::expand::{Expansion, ScopeId};
use crate::lint::tree::Results;
use crate::model::{Ending, StateId};

/// A state that takes neither result lets its tree start again, which is meant.
pub(super) fn warning(graph: &Expansion, state: StateId, given: Results) -> Option<Problem> {
    let taking = |ending| graph[state].all_transitions().find(|transition| transition.written.is_on(ending));
    let (transition, (taken, gives_taken), (other, gives_other)) = {
        let (success, failure) = (("Success", given.success), ("Failure", given.failure));
        match (taking(Ending::Success), taking(Ending::Failure)) {
            (Some(transition), None) => (transition, success, failure),
            (None, Some(transition)) => (transition, failure, success),
            (Some(transition), Some(_)) if !given.success && !given.failure => (transition, success, failure),
            _ => return None,
        }
    };
    if transition.scope != ScopeId::TOP {
        return None;
    }
    let tree = if state == StateId::ROOT {
        "the graph's tree".into()
    } else {
        format!("the tree of {}", quoted(&graph.path(state)))
    };
    let (message, help) = match (gives_taken, gives_other) {
        (true, false) => return None,
        (true, true) => (
            format!("{tree} can also give `{other}`, which no transition takes, and then it just starts again"),
            format!("write `on: [Success, Failure]`, or add a transition with `on: {other}`"),
        ),
        (false, true) => {
            (format!("{tree} never gives `{taken}`"), format!("it can only give `{other}`, so write `on: {other}`"))
        }
        (false, false) => (
            format!("{tree} never finishes, so it never gives `{taken}`"),
            "leave the state with `when` or `after`, or let its tree finish".into(),
        ),
    };
    Some(Problem::new(Code::UnhandledResult, transition.written.span, message, help))
}
