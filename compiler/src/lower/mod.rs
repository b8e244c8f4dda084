//! Turns a checked behaviour into a blob.

mod interface;
mod probe;

pub use interface::schema;
pub use probe::{Probe, ProbeKind};

use crate::diagnostic::{Code, Problem};
use crate::model::Behaviour;

/// How much a blob says beyond how to run it. Agents behave the same under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Nothing.
    Stripped,
    /// The line of each node and state.
    #[default]
    Places,
    /// Also each [`Probe`] as it runs, for coverage and the debugger.
    Probes,
}

/// A compiled behaviour.
#[derive(Debug)]
pub struct Lowered {
    /// What a game loads.
    pub blob: Vec<u8>,
    /// By their numbers.
    pub probes: Vec<Probe>,
}

/// Compiles a behaviour that [stands alone](Behaviour::stands_alone). It fails only on a limit of the runtime, with
/// a problem in the behaviour's own file.
pub fn behaviour(behaviour: &Behaviour, _detail: Detail) -> Result<Lowered, Box<Problem>> {
    Err(Box::new(Problem::new(Code::LimitExceeded, behaviour.span, "lowering is not written yet", "")))
}
