//! Scenarios.

use super::{Behaviour, Call, Expr};
use crate::value::{Name, Status, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub behaviour: Behaviour,
    pub style: Style,
    pub dt: f64,
    pub seed: u32,
    pub steps: Vec<Step>,
}

/// How a behaviour is written down, which must not change what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// Named or positional fields, quotes, brackets, comments and spacing, all drawn from this seed.
    Scrambled(u64),
    /// Spread over used graphs, subtrees and their arguments, in a way drawn from this seed.
    Split(u64),
}

/// The arguments of the calls in `Send` and `Answer` are literals.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Tick(u32),
    Phase(Name),
    Stop,
    ResetClock,
    Send(Call),
    Set(Name, Value),
    Tune(Name, Value),
    Untune(Name),
    Answer(Call, Value),
    AnswerList(Call, Vec<Value>),
    Script(Name, Vec<Status>),
    Reload(Replacement),
    SaveAndRestore(Option<Replacement>),
    Expect(Vec<String>),
    Assert(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Replacement {
    /// The behaviour that the scenario started with.
    Same(Style),
    Edited(Box<Behaviour>),
}

impl Step {
    pub fn replaces_agent(&self) -> bool {
        matches!(self, Step::Reload(_) | Step::SaveAndRestore(_))
    }
}
