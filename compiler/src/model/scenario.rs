//! A script that plays the game's part.

use std::collections::BTreeSet;
use std::sync::Arc;

use aicc_runtime::Status;

use super::{Behaviour, Constant, Declaration, Event, Expression, Function, Parameter, Place};
use crate::base::{Source, Span};
use crate::vocabulary::LineKind;

#[derive(Debug)]
pub struct Scenario {
    pub source: Arc<Source>,
    /// At least one, in the order in which they tick.
    pub agents: Vec<ScenarioAgent>,
    /// Seconds between ticks; finite and not negative.
    pub dt: f64,
    pub seed: u64,
    /// One that is for several agents stands once for each, with the same span.
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub struct ScenarioAgent {
    /// The agent of a `behaviour` has none.
    pub name: Option<String>,
    pub subject: Subject,
}

/// What a scenario runs.
#[derive(Clone, Debug)]
pub enum Subject {
    /// It [stands alone](Behaviour::stands_alone).
    Source(Arc<Behaviour>),
    /// The verifier accepts it.
    Blob(Arc<[u8]>),
}

#[derive(Debug)]
pub struct Step {
    pub span: Span,
    /// Its position among the agents.
    pub agent: usize,
    pub kind: StepKind,
}

/// Names and types are those of the subject that runs when the step is reached.
#[derive(Debug)]
pub enum StepKind {
    Tick(u32),
    /// Seconds; finite and not negative.
    TickAfter(f64),
    TickUntil {
        test: Expression,
        most: u32,
    },
    /// Seconds; finite and not negative.
    PassTime(f64),
    Phase(Arc<Declaration>),
    Stop,
    ResetClock,
    /// With a value for each field.
    Send(Arc<Event>, Vec<Constant>),
    Set(Place, Constant),
    /// Without a value, it is an `Untune`.
    Tune(Arc<Parameter>, Option<Constant>),
    Answer {
        calls: CallPattern,
        /// One value, or the items of a list.
        answer: Vec<Constant>,
        /// It is an `AnswerOnce`.
        is_once: bool,
    },
    Script {
        calls: CallPattern,
        /// The results from each start on. There is at least one list, and none is empty.
        runs: Vec<Vec<Status>>,
        /// It is a `ScriptOnce`.
        is_once: bool,
    },
    Show(BTreeSet<LineKind>),
    Reload(Subject),
    SaveAndRestore(Option<Subject>),
    /// The bytes of an agent's save.
    Restore(Vec<u8>),
    Expect {
        /// From bracket to bracket.
        list: Span,
        lines: Vec<String>,
    },
    /// The names of the losses.
    ExpectLost(BTreeSet<String>),
    Assert(Expression),
}

/// The calls that an `Answer` or a `Script` is for.
#[derive(Debug)]
pub struct CallPattern {
    /// A token counts as a condition of its name.
    pub function: Arc<Function>,
    /// For each parameter, what a call must give; for an `Out` parameter, what to write.
    pub arguments: Vec<Option<Constant>>,
}

impl StepKind {
    /// How many ticks it makes at most.
    pub fn most_ticks(&self) -> u32 {
        match self {
            StepKind::Tick(most) | StepKind::TickUntil { most, .. } => *most,
            StepKind::TickAfter(_) => 1,
            _ => 0,
        }
    }
}
