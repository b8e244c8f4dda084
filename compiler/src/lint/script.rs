//! Results in a scenario's `Script` that come after the action has ended, and so never.

use aicc_runtime::Status;

use crate::base::{Code, Problem, quoted};
use crate::model::{Scenario, Step, StepKind};

pub(crate) fn unreachable_results(scenario: &Scenario) -> Vec<Problem> {
    scenario.steps.iter().filter_map(warning).collect()
}

fn warning(step: &Step) -> Option<Problem> {
    let StepKind::Script(action, results) = &step.kind else { return None };
    let last = results.iter().position(|&result| result != Status::Running)?;
    // A list that only repeats its first run says what does happen.
    if results.iter().zip(results[..=last].iter().cycle()).all(|(written, given)| written == given) {
        return None;
    }
    let (action, ending) = (quoted(&action.declaration.name), results[last]);
    let message =
        format!("the results after `{ending:?}` never come: it ends {action}, and each start goes back to the first");
    let help =
        format!("end the list at `{ending:?}`, and write another `Script` after the `Tick` in which {action} ends");
    Some(Problem::new(Code::UnreachableResult, step.span, message, help))
}
