//! Stands in for the game while code runs that only computes.

use super::{Arguments, Bindings, Dispatch, Event, Turn};
use crate::Status;
use crate::format::{EventId, FunctionId, PhaseId, Raw};

/// Only a forged blob calls it.
pub(crate) struct NoGame;

pub(crate) enum NoEvent {}

impl Event for NoEvent {
    fn id(&self) -> EventId {
        match *self {}
    }

    fn field(&self, _: usize) -> Raw {
        match *self {}
    }
}

impl Bindings for NoGame {
    type Event = NoEvent;
    type Phase = PhaseId;
    type Blackboard<B> = ();

    fn schema(&self) -> &[u8] {
        &[]
    }

    fn blackboard<B>(_: B) {}
}

impl Dispatch<()> for NoGame {
    fn ask(&self, _: &mut (), _: FunctionId, _: Arguments<'_>) -> Raw {
        Raw::ZERO
    }

    fn call(&self, _: &mut (), _: FunctionId, _: Arguments<'_>) {}

    fn act(&self, _: &mut (), _: FunctionId, _: Turn<'_>, _: Arguments<'_>) -> Status {
        Status::Failure
    }

    fn halt(&self, _: &mut (), _: FunctionId, _: &[u8]) {}
}
