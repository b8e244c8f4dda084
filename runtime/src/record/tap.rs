//! Stands between the interpreter and the game, and writes down what the game replies.

use super::ring::Ring;
use super::{RESULTS, Reply, outs};
use crate::format::{FunctionId, Interface, Raw};
use crate::glue::{Arguments, Observation, States, Turn};
use crate::{Bindings, Dispatch, Status};

pub(super) struct Tap<'a, S> {
    pub bindings: &'a S,
    pub schema: Interface<'a>,
}

pub(super) struct Tapped<'a, H: ?Sized> {
    pub host: &'a mut H,
    pub ring: &'a mut Ring,
}

impl<S> Tap<'_, S> {
    fn note(&self, ring: &mut Ring, function: FunctionId, answer: Raw, arguments: &Arguments<'_>) {
        ring.put(Reply { function, answer });
        self.schema.function(function).into_iter().flat_map(outs).for_each(|out| ring.put(arguments.raw(out)));
    }
}

/// The same arguments, for a call after which they are still needed.
fn lend<'a>(arguments: &'a mut Arguments<'_>) -> Arguments<'a> {
    Arguments { registers: arguments.registers, strings: arguments.strings }
}

impl<S: Bindings> Bindings for Tap<'_, S> {
    type Event = S::Event;
    type Phase = S::Phase;
    type Blackboard<B> = S::Blackboard<B>;

    fn schema(&self) -> &[u8] {
        self.bindings.schema()
    }

    fn blackboard<B>(bytes: B) -> S::Blackboard<B> {
        S::blackboard(bytes)
    }
}

impl<'a, S: Dispatch<H>, H: ?Sized> Dispatch<Tapped<'a, H>> for Tap<'_, S> {
    fn ask(&self, game: &mut Tapped<'a, H>, function: FunctionId, mut arguments: Arguments<'_>) -> Raw {
        let answer = self.bindings.ask(game.host, function, lend(&mut arguments));
        self.note(game.ring, function, answer, &arguments);
        answer
    }

    fn call(&self, game: &mut Tapped<'a, H>, function: FunctionId, mut arguments: Arguments<'_>) {
        self.bindings.call(game.host, function, lend(&mut arguments));
        self.note(game.ring, function, Raw::ZERO, &arguments);
    }

    fn act(
        &self,
        game: &mut Tapped<'a, H>,
        action: FunctionId,
        turn: Turn<'_>,
        mut arguments: Arguments<'_>,
    ) -> Status {
        let status = self.bindings.act(game.host, action, turn, lend(&mut arguments));
        let position = RESULTS.iter().position(|&result| result == status).unwrap_or_default();
        self.note(game.ring, action, Raw::word(position as u32), &arguments);
        status
    }

    fn halt(&self, game: &mut Tapped<'a, H>, function: FunctionId, memory: &[u8]) {
        self.bindings.halt(game.host, function, memory);
    }

    fn observe(&self, game: &mut Tapped<'a, H>, observation: Observation, states: States<'_>) {
        self.bindings.observe(game.host, observation, states);
    }
}
