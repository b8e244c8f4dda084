//! What all the agents of a run have in common.

use std::cell::{Cell, RefCell};

use aicc_runtime::Time;

use crate::clock::Clock;
use crate::groups::Groups;
use crate::trace::Trace;

pub(crate) struct Stage<'a> {
    pub clock: Cell<Clock>,
    pub trace: RefCell<Trace<'a>>,
    pub groups: RefCell<Groups>,
}

impl<'a> Stage<'a> {
    pub fn new(dt: f64, trace: Trace<'a>) -> Self {
        Stage { clock: Cell::new(Clock::new(dt)), trace: RefCell::new(trace), groups: RefCell::default() }
    }

    pub fn now(&self) -> Time {
        self.clock.get().now()
    }

    pub fn change_clock(&self, change: impl FnOnce(&mut Clock)) {
        let mut clock = self.clock.get();
        change(&mut clock);
        self.clock.set(clock);
    }
}
