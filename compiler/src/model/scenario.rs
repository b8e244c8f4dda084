//! A script that plays the game's part.

use std::collections::BTreeSet;
use std::sync::Arc;

use aicc_runtime::Status;

use super::{Behaviour, Constant, Declaration, Event, Expression, Function, Place};
use crate::base::{Source, Span};

#[derive(Debug)]
pub struct Scenario {
    pub source: Arc<Source>,
    pub subject: Subject,
    /// Seconds between ticks; finite and not negative.
    pub dt: f64,
    pub seed: u64,
    pub steps: Vec<Step>,
}

/// What a scenario runs.
#[derive(Debug)]
pub enum Subject {
    /// It [stands alone](Behaviour::stands_alone).
    Source(Arc<Behaviour>),
    /// The verifier accepts it.
    Blob(Arc<[u8]>),
}

#[derive(Debug)]
pub struct Step {
    pub span: Span,
    pub kind: StepKind,
}

/// Names and types are those of the subject that runs when the step is reached.
#[derive(Debug)]
pub enum StepKind {
    Tick(u32),
    Phase(Arc<Declaration>),
    Stop,
    ResetClock,
    /// With a value for each field.
    Send(Arc<Event>, Vec<Constant>),
    Set(Place, Constant),
    Answer {
        function: Arc<Function>,
        /// For each parameter, what a call must give; for an `Out` parameter, what to write.
        arguments: Vec<Option<Constant>>,
        answer: Constant,
    },
    /// With at least one result.
    Script(Arc<Function>, Vec<Status>),
    Reload(Subject),
    SaveAndRestore(Option<Subject>),
    Expect {
        /// From bracket to bracket.
        list: Span,
        lines: Vec<String>,
    },
    /// The names of the losses.
    ExpectLost(BTreeSet<String>),
    Assert(Expression),
}
