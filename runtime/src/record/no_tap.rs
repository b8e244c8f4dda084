//! What stands in for the studio's `Tap` in a game that is built without the `studio` feature.

use core::ops::Range;

use super::{Run, Sink};
use crate::host::Event;
use crate::{Behaviour, Dispatch, Outcome};

/// Takes no room, and is never on.
#[derive(Clone)]
pub(crate) struct Tap;

impl Tap {
    pub fn new<S>(_: &Behaviour<S>) -> Tap {
        Tap
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        false
    }

    pub fn wants_all<S>(&mut self, _: &Behaviour<S>) -> bool {
        false
    }

    pub fn wanted_in(&self, _: Range<usize>) -> impl Iterator<Item = usize> {
        core::iter::empty()
    }

    pub fn forget(&self, _: usize) {}

    pub fn run<S: Dispatch<H>, E: Event, H: ?Sized>(
        &mut self,
        _: usize,
        run: Run<'_, S, E>,
        host: &mut H,
        ticks: u64,
        sink: &mut dyn Sink,
    ) -> Outcome {
        run.capture(host, ticks, sink)
    }
}
