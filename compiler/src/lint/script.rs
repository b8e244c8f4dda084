//! Results in a scenario's `Script` that come after the action has ended, and so never.

use aicc_runtime::Status;

use crate::base::{Code, Problem, quoted};
use crate::model::{Scenario, Step, StepKind};

pub(crate) fn unreachable_results(scenario: &Scenario) -> Vec<Problem> {
    scenario.steps.iter().filter_map(warning).collect()
}

fn warning(step: &Step) -> Option<Problem> {
    let StepKind::Script { calls, runs, .. } = &step.kind else { return None };
    let ending = runs.iter().find_map(|results| early_ending(results))?;
    let action = quoted(&calls.function.declaration.name);
    let message =
        format!("the results after `{ending:?}` never come: it ends {action}, and each start goes back to the first");
    let help = format!("end the list at `{ending:?}`; for a list for each start, write `[[{ending:?}], [..]]`");
    Some(Problem::new(Code::UnreachableResult, step.span, message, help))
}

/// The result that ends a run before its list does.
fn early_ending(results: &[Status]) -> Option<Status> {
    let last = results.iter().position(|&result| result != Status::Running)?;
    // A list that only repeats its first run says what does happen.
    results.iter().zip(results[..=last].iter().cycle()).any(|(written, given)| written != given).then(|| results[last])
}
