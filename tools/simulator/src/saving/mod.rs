//! Writes ticks of a game's recording as a scenario that passes.
//!
//! `moments` replays the ticks and notes all that the game did. `agent`, `replies` and `timing` find the steps that do
//! the same, `writing` lays them out, and `proof` compiles and plays the result before anyone gets it.

mod agent;
mod moments;
mod proof;
mod replies;
mod timing;
mod writing;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use aicc_compiler::base::limits::FILE_BYTES;
use aicc_compiler::base::text::ron_string;
use aicc_compiler::model;
use aicc_runtime::record::Recording;
use aicc_runtime::{LoadError, Value};

use self::moments::Stretch;
use self::proof::Project;
use self::writing::Draft;
use crate::ReplayError;

/// Five seconds at 60 ticks a second, which is still a file that a person can read.
const READABLE_TICKS: u64 = 300;

/// Why some ticks cannot be saved as a scenario.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScenarioError {
    Replay(ReplayError),
    /// The recording has none of the ticks.
    NoTicks,
    TooLong,
    /// No steps have the agent do what it did in this tick of the game.
    Unrepeatable(u64),
    /// What was seen cannot be written with the names of the source. It holds the compiler's message.
    Unwritable(String),
}

/// How closely a scenario follows the game where that seldom matters and takes many steps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fidelity {
    /// Phases run at the time of the last tick, and a group's timers may be off by their rounding.
    Readable,
    Exact,
}

/// The position of the stretch in which a tick ran. A phase after a reload has its number too, in the next stretch.
pub fn stretch_of_tick(stretches: &[Recording<'_>], tick: u64) -> Option<usize> {
    stretches.iter().position(|stretch| tick > 0 && stretch.ticks().any(|other| other == tick))
}

/// The ticks to save if the user names only the last, which ran in the stretch at `position`: a readable number of
/// them, with none missing in between.
pub fn ticks_up_to(stretches: &[Recording<'_>], position: usize, last: u64) -> RangeInclusive<u64> {
    let earlier = stretches[..position].iter().flat_map(Recording::ticks).last().unwrap_or(0);
    let (mut first, mut previous) = (earlier.saturating_add(1), earlier);
    for tick in stretches[position].ticks().take_while(|&tick| tick <= last) {
        if tick.saturating_sub(previous) > 1 {
            first = tick;
        }
        previous = tick;
    }
    first.max(last.saturating_sub(READABLE_TICKS - 1))..=last
}

/// The formatted text of a `.test.ron` for some ticks of a recording that ran `model`.
///
/// `behaviour_path` leads from the folder of the new file to that of the behaviour.
pub fn scenario_of(
    recording: &Recording<'_>,
    model: &Arc<model::Behaviour>,
    behaviour_path: &str,
    ticks: RangeInclusive<u64>,
) -> Result<String, ScenarioError> {
    let (stretch, project) = (Stretch::replay(recording, model, ticks)?, Project::of(model));
    let attempt = |fidelity| {
        let draft = Draft::new(&stretch, fidelity)?;
        project.prove(&draft, &stretch)?;
        draft.text(behaviour_path)
    };
    match attempt(Fidelity::Readable) {
        Err(ScenarioError::Unrepeatable(_)) => attempt(Fidelity::Exact),
        result => result,
    }
}

/// A value as a scenario writes it.
fn literal(value: Value<'_>) -> String {
    if let Value::Text(text) = value { ron_string(text) } else { value.to_string() }
}

impl From<ReplayError> for ScenarioError {
    fn from(error: ReplayError) -> Self {
        ScenarioError::Replay(error)
    }
}

impl From<LoadError> for ScenarioError {
    fn from(error: LoadError) -> Self {
        ScenarioError::Replay(error.into())
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ScenarioError::Replay(ReplayError::OtherBehaviour) => {
                f.write_str("the behaviour has been edited since these ticks ran")
            }
            ScenarioError::Replay(error) => error.fmt(f),
            ScenarioError::NoTicks => f.write_str("none of these ticks is in the recording"),
            ScenarioError::TooLong => {
                write!(f, "the scenario would be larger than {} MiB, so choose fewer ticks", FILE_BYTES >> 20)
            }
            ScenarioError::Unrepeatable(tick) => {
                write!(f, "a scenario cannot repeat what the game did in tick {tick}, so choose ticks without that one")
            }
            ScenarioError::Unwritable(message) => write!(f, "what the game did does not fit the source: {message}"),
        }
    }
}

impl std::error::Error for ScenarioError {}
