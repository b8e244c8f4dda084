//! What a tick keeps beside the agent's bytes, once it halts, raises or picks anything.

use super::Machine;
use super::events::{Queue, Raised, Signal};
use super::picking::Picks;
use crate::{Bindings, Fault, StateId};

pub(crate) struct Notes {
    pub fault: Option<Fault>,
    /// What the step in progress is about.
    pub(super) signal: Option<Signal>,
    /// The source of the last transition since the graph was settled.
    pub(super) busy: StateId,
    // These are large, so a tick that does not need one does not fill it in.
    pub(super) raised: Option<Raised>,
    pub(super) queue: Option<Queue>,
    pub(super) picks: Option<Picks>,
}

impl Notes {
    #[inline(always)]
    pub fn new() -> Notes {
        Notes { fault: None, signal: None, busy: StateId::NONE, raised: None, queue: None, picks: None }
    }
}

/// [`Notes`], or none.
pub(crate) trait Notebook: Sized {
    fn open<'m, 'a, S: Bindings, A>(machine: &'m mut Machine<'a, S, A, Self>) -> Option<&'m mut Machine<'a, S, A>>;
}

impl Notebook for Notes {
    #[inline(always)]
    fn open<'m, 'a, S: Bindings, A>(machine: &'m mut Machine<'a, S, A>) -> Option<&'m mut Machine<'a, S, A>> {
        Some(machine)
    }
}

/// No notes.
pub(crate) struct Blank;

impl Notebook for Blank {
    #[inline(always)]
    fn open<'m, 'a, S: Bindings, A>(_: &'m mut Machine<'a, S, A, Self>) -> Option<&'m mut Machine<'a, S, A>> {
        None
    }
}

impl<'a, S: Bindings, A, N: Notebook> Machine<'a, S, A, N> {
    /// This machine, if it takes notes.
    #[inline(always)]
    pub(super) fn full(&mut self) -> Option<&mut Machine<'a, S, A>> {
        N::open(self)
    }
}
