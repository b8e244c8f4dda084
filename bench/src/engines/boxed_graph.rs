//! The textbook state machine: each agent owns a boxed object for each state.

use aicc_runtime::Time;

use super::Brain;
use crate::trace::Trace;

pub trait State<S> {
    fn enter(&mut self, trace: &mut Trace, now: Time);

    /// The index of the state to go to, if any.
    fn next(&self, senses: &S, now: Time) -> Option<usize>;

    fn update(&mut self, trace: &mut Trace);

    fn exit(&mut self, trace: &mut Trace);
}

pub struct Machine<S> {
    states: Vec<Box<dyn State<S>>>,
    active: usize,
}

impl<S> Machine<S> {
    /// Enters the first state.
    pub fn new(mut states: Vec<Box<dyn State<S>>>, trace: &mut Trace) -> Self {
        states[0].enter(trace, Time::ZERO);
        Machine { states, active: 0 }
    }
}

impl<S> Brain<S> for Machine<S> {
    fn tick(&mut self, senses: &S, trace: &mut Trace, now: Time) {
        if let Some(next) = self.states[self.active].next(senses, now) {
            self.states[self.active].exit(trace);
            self.states[next].enter(trace, now);
            self.active = next;
        }
        self.states[self.active].update(trace);
    }
}
