//! What a tick keeps beside the agent's bytes, once it halts, raises or picks anything.

use super::Machine;
use super::events::{Queue, Raised, Signal};
use super::loops::Loops;
use super::picking::Picks;
use crate::format::Raw;
use crate::{Bindings, Fault, StateId};

/// Scratch space for one tick: its fault, raised events, queue, picks and loops.
pub(crate) struct Scratch {
    pub(super) fault: Option<Fault>,
    /// What the step in progress is about.
    pub(super) signal: Option<Signal>,
    /// Whether that is one of the game's events.
    pub(super) is_sent: bool,
    /// The source of the last transition since the graph was settled.
    pub(super) last_source: StateId,
    /// The item of a list that is about to be set. A register would not outlast the hooks of what is halted first.
    pub(super) chosen: Raw,
    // These are large, so a tick that does not need one does not fill it in.
    pub(super) raised: Option<Raised>,
    pub(super) queue: Option<Queue>,
    pub(super) picks: Option<Picks>,
    pub(super) loops: Option<Loops>,
}

impl Scratch {
    #[inline(always)]
    pub fn new() -> Scratch {
        Scratch {
            fault: None,
            signal: None,
            is_sent: false,
            last_source: StateId::NONE,
            chosen: Raw::ZERO,
            raised: None,
            queue: None,
            picks: None,
            loops: None,
        }
    }
}

/// [`Scratch`] or [`NoScratch`], so that each instruction is written once for both kinds of machine.
pub(crate) trait MaybeScratch: Sized {
    fn open<'m, 'a, S: Bindings, A>(machine: &'m mut Machine<'a, S, A, Self>) -> Option<&'m mut Machine<'a, S, A>>;
}

impl MaybeScratch for Scratch {
    #[inline(always)]
    fn open<'m, 'a, S: Bindings, A>(machine: &'m mut Machine<'a, S, A>) -> Option<&'m mut Machine<'a, S, A>> {
        Some(machine)
    }
}

/// Takes the place of [`Scratch`] in a light machine.
pub(crate) struct NoScratch;

impl MaybeScratch for NoScratch {
    #[inline(always)]
    fn open<'m, 'a, S: Bindings, A>(_: &'m mut Machine<'a, S, A, Self>) -> Option<&'m mut Machine<'a, S, A>> {
        None
    }
}

impl<'a, S: Bindings, A, N: MaybeScratch> Machine<'a, S, A, N> {
    /// This machine, if it has scratch space.
    #[inline(always)]
    pub(super) fn full(&mut self) -> Option<&mut Machine<'a, S, A>> {
        N::open(self)
    }
}
