//! A plain interpreter of the language, to be read beside its definition. It knows nothing of edits.

mod agent;
mod events;
mod expr;
mod game;
mod graph;
mod kept;
mod lists;
mod operators;
mod pace;
mod step;
#[cfg(test)]
mod tests;
mod time;
mod tree;
mod tuning;

use crate::ast::{Replacement, Scenario, Step};
use agent::{Agent, Site};

pub struct Run {
    pub trace: Vec<String>,
    /// The indices of the `Expect` and `Assert` steps that failed.
    pub failed_steps: Vec<usize>,
    /// For each step taken, whether settling just before it would do nothing.
    pub at_rest: Vec<bool>,
    /// Whether the run met something that the language leaves open, so that other traces are right too.
    pub unspecified: bool,
}

pub fn run(scenario: &Scenario) -> Run {
    run_until(scenario, usize::MAX)
}

/// Takes no further step once the trace has `most_lines`.
pub fn run_until(scenario: &Scenario, most_lines: usize) -> Run {
    let mut agent = Agent::new(&scenario.behaviour);
    let (mut failed_steps, mut at_rest) = (Vec::new(), Vec::new());
    let mut sent = Vec::new();
    let (mut lines_checked, mut clock_started) = (0, 0);
    for (index, step) in scenario.steps.iter().enumerate() {
        if agent.game.trace.len() >= most_lines {
            break;
        }
        // Asking looks at timers, which is no longer harmless once the clock has gone back.
        at_rest.push(clock_started == 0 && agent.is_at_rest());
        match step {
            Step::Tick(count) => {
                for _ in 0..*count {
                    agent.game.tick += 1;
                    agent.tick(time::of_tick(agent.game.tick, scenario.dt) - clock_started, std::mem::take(&mut sent));
                }
            }
            Step::Phase(phase) => agent.run_phase(phase),
            Step::Stop => agent.stop(),
            Step::ResetClock => (clock_started, agent.now) = (time::of_tick(agent.game.tick + 1, scenario.dt), 0),
            Step::Send(event) => sent.push(event),
            Step::Set(variable, value) => _ = agent.assign(variable, *value, Site::TOP),
            Step::Answer(pattern, value) => agent.game.set_answer(pattern, std::slice::from_ref(value)),
            Step::AnswerList(pattern, items) => agent.game.set_answer(pattern, items),
            Step::Tune(param, value) => agent.tune(scenario.behaviour.declarations.param(param), Some(*value)),
            Step::Untune(param) => agent.tune(scenario.behaviour.declarations.param(param), None),
            Step::Script(action, results) => agent.game.set_script(action, results),
            Step::SaveAndRestore(None) => {}
            Step::Reload(Replacement::Same(_)) | Step::SaveAndRestore(Some(Replacement::Same(_))) => agent.settle(),
            Step::Reload(_) | Step::SaveAndRestore(_) => agent.unspecified = true,
            Step::Expect(lines) => {
                if agent.game.trace[lines_checked..] != lines[..] {
                    failed_steps.push(index);
                }
                lines_checked = agent.game.trace.len();
            }
            Step::Assert(claim) => {
                if !agent.evaluate(claim, Site::TOP).bool() {
                    failed_steps.push(index);
                }
            }
        }
    }
    Run { trace: agent.game.trace, failed_steps, at_rest, unspecified: agent.unspecified }
}
