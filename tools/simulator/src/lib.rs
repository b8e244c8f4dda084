//! Plays a scenario: takes the game's part for its agents, and tells an [`Observer`] all that happens.
//!
//! This crate is a part of the `aicc` command, and none of it is stable.

#![allow(missing_docs)]

mod assertion;
mod clock;
mod coverage;
mod diff;
mod failure;
mod game;
mod groups;
mod loaded;
mod pattern;
mod player;
mod replay;
mod run;
mod saving;
mod schemas;
mod script;
mod stage;
mod test_observer;
mod trace;
mod update;

use std::time::Duration;

use aicc_compiler::Diagnostic;
use aicc_compiler::lower::{Detail, Probe};
use aicc_compiler::model::{Constant, Scenario, Step};
use aicc_runtime::{Reloaded, StateId, View};

pub use clock::Tick;
pub use coverage::{Coverage, FileCoverage, PartKind};
pub use diff::Diff;
pub use failure::{Failure, FailureKind, Untrue};
pub use loaded::LoadedBehaviour;
pub use replay::{ReplayError, Replayed, Replayer, content_hash, recorded_blob, replay};
pub use saving::{ScenarioError, scenario_of, stretch_of_tick, ticks_up_to};
pub use test_observer::TestObserver;
use trace::line_matches;
pub use update::with_updated_lists;

/// Is told what happens, in the order in which it does.
#[allow(unused_variables)]
pub trait Observer {
    /// An agent is about to be spawned in this behaviour, or moved onto it. A [`Replayer`] tells of it again
    /// with each recording.
    fn loaded(&mut self, loaded: &LoadedBehaviour) {}

    /// The agent has been reloaded or restored.
    fn migrated(&mut self, report: &Reloaded) {}

    /// A tick is about to run.
    fn tick(&mut self, tick: Tick) {}

    /// A line of the trace, with its tick's number.
    fn line(&mut self, line: &str) {}

    /// The run passed `loaded.probes[number]`, with a value if that is a `Saw`. Only with [`Detail::Probes`].
    ///
    /// While a reload leaves what is gone, `loaded` is still the old behaviour.
    fn probe(&mut self, loaded: &LoadedBehaviour, number: usize, probe: &Probe, value: Option<Constant>) {}

    /// A state is being entered, if only for a moment.
    fn entered(&mut self, loaded: &LoadedBehaviour, state: StateId) {}

    /// An `Expect` or an `Assert` did not hold, or there was a fault that no `Expect` will see. The run goes on.
    fn failure(&mut self, failure: Failure) {}

    /// The [agent](Step::agent) of a step after that, and after each tick of a step that makes several.
    fn stepped(&mut self, step: &Step, agent: View<'_>) {}

    /// The agent after a tick or a phase of a recording.
    fn replayed(&mut self, moment: Replayed<'_>, agent: View<'_>) {}

    /// The agent of a recording after the game has reloaded it, at this time of the game.
    fn reloaded(&mut self, time: Duration, agent: View<'_>) {}

    /// The agent of a recording as it is between two ticks, at this time of the game.
    fn shown(&mut self, time: Duration, agent: View<'_>) {}

    /// Whether the agent must have all the variables of its schema, even those that nothing in the scenario names.
    fn shows_every_variable(&self) -> bool {
        false
    }

    /// Whether it is also told of the lines that a `Show` leaves out.
    fn shows_every_line(&self) -> bool {
        false
    }

    /// Whether to end the run early, as when nobody reads its output any more.
    fn should_stop(&self) -> bool {
        false
    }
}

/// Plays a scenario to its end. It fails only if one of its behaviours is beyond a limit of the runtime.
pub fn play(scenario: &Scenario, detail: Detail, observer: &mut dyn Observer) -> Result<(), Diagnostic> {
    run::Run::new(scenario, detail, observer)?.play()
}

/// Keeps the whole trace, and the failures.
#[derive(Default)]
pub struct Transcript {
    pub trace: Vec<String>,
    pub failures: Vec<Failure>,
}

impl Observer for Transcript {
    fn line(&mut self, line: &str) {
        self.trace.push(line.into());
    }

    fn failure(&mut self, failure: Failure) {
        self.failures.push(failure);
    }
}
