//! What an action and a tick give back.

use core::fmt;

use crate::format::{FunctionId, StateId};
use crate::limits;

/// The result of an action, a node or a whole behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It finished, and did what it set out to do.
    Success,
    /// It finished without doing so.
    Failure,
    /// It goes on in the next tick.
    Running,
}

/// How a tick went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// A tree's result. A graph gives `Success` while it is done, else `Running`.
    pub status: Status,
    /// The first fault of the tick. The agent stays usable.
    pub fault: Option<Fault>,
}

/// Something that cut a tick, a phase or a reload short.
///
/// [`Program::explain`](crate::Program::explain) puts it into words, with the name of its state or query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Transitions kept following each other; the one that was not taken belongs to this state.
    EndlessTransitions(StateId),
    /// Too many raised events were waiting; the graph was in this state.
    TooManyEvents(StateId),
    /// The bytes given are not the size of this program's agents. Nothing ran.
    WrongSize,
    /// An agent of a crowd had no host, and did not run. It keeps its events.
    NoHost,
    /// A crowd was given a member or a chunk of another, which did not run.
    OtherCrowd,
    /// Before this tick or phase, the game filled a variable that the crowd's schema does not have.
    UnknownVariable,
    /// A tree made more tries than one tick may, of events or of children, and passed over the rest.
    TooManyRounds,
    /// This query gave more items than a [`List`](crate::List) holds. The tick went on without the rest.
    TooManyItems(FunctionId),
}

impl Fault {
    /// The state to look at.
    pub fn state(self) -> Option<StateId> {
        match self {
            Fault::EndlessTransitions(state) | Fault::TooManyEvents(state) => Some(state),
            _ => None,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = limits::SETTLING;
        match self {
            Fault::EndlessTransitions(_) => write!(f, "transitions were still being taken after {limit} steps"),
            Fault::TooManyEvents(_) => write!(f, "more than {limit} events were waiting at once"),
            Fault::TooManyRounds => write!(f, "a tree needed more than {} further tries in one tick", limits::ROUNDS),
            Fault::TooManyItems(_) => write!(f, "a list had more than {} items", limits::LIST_ITEMS),
            Fault::WrongSize => f.write_str("the agent's memory is not the size that its program needs"),
            Fault::NoHost => f.write_str("an agent of the crowd has no host"),
            Fault::OtherCrowd => f.write_str("the crowd was given a member or a chunk of another crowd"),
            Fault::UnknownVariable => f.write_str("the crowd was given a variable that its schema does not have"),
        }
    }
}

impl core::error::Error for Fault {}
