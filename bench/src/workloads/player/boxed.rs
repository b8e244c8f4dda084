//! The player as boxed states.

use aicc_runtime::Time;

use super::{Senses, State};
use crate::engines::boxed_graph::{self, Machine};
use crate::trace::Trace;

const STATES: [State; 4] = [State::Idle, State::Run, State::Jump, State::Attack];

pub fn spawn(trace: &mut Trace) -> Machine<Senses> {
    Machine::new(vec![boxed::<0>(), boxed::<1>(), boxed::<2>(), boxed::<3>()], trace)
}

fn boxed<const INDEX: usize>() -> Box<dyn boxed_graph::State<Senses>> {
    Box::new(Object::<INDEX> { ends: Time::ZERO })
}

/// A type for each state, whose methods hold that state's code alone.
struct Object<const INDEX: usize> {
    ends: Time,
}

impl<const INDEX: usize> boxed_graph::State<Senses> for Object<INDEX> {
    fn enter(&mut self, trace: &mut Trace, now: Time) {
        STATES[INDEX].enter(&mut self.ends, trace, now);
    }

    fn next(&self, senses: &Senses, now: Time) -> Option<usize> {
        STATES[INDEX].next(senses, self.ends, now).map(|state| state as usize)
    }

    fn update(&mut self, trace: &mut Trace) {
        STATES[INDEX].update(trace);
    }

    fn exit(&mut self, trace: &mut Trace) {
        STATES[INDEX].exit(trace);
    }
}
