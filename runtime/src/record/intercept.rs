//! Stands between the interpreter and the game, and writes down what the game replies.

use super::ring::Ring;
use super::{RESULTS, Reply, outs};
use crate::format::{FunctionId, GroupItemId, Interface, Raw};
use crate::group::GroupRequest;
use crate::host::{Arguments, ListBuffer, Observation, States, Turn};
use crate::{Bindings, Dispatch, Status, Time};

pub(super) struct RecordingBindings<'a, S> {
    pub bindings: &'a S,
    pub schema: Interface<'a>,
}

pub(super) struct RecordingHost<'a, H: ?Sized> {
    pub host: &'a mut H,
    pub ring: &'a mut Ring,
}

impl<S> RecordingBindings<'_, S> {
    fn record(&self, ring: &mut Ring, function: FunctionId, answer: Raw, arguments: &Arguments<'_>) {
        ring.put(Reply { function, answer });
        self.schema.function(function).into_iter().flat_map(outs).for_each(|out| ring.put(arguments.raw(out)));
    }
}

/// Borrows arguments for one call, since their `Out` values are recorded after it.
fn reborrow<'a>(arguments: &'a mut Arguments<'_>) -> Arguments<'a> {
    Arguments { registers: arguments.registers, strings: arguments.strings }
}

impl<S: Bindings> Bindings for RecordingBindings<'_, S> {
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

impl<'a, S: Dispatch<H>, H: ?Sized> Dispatch<RecordingHost<'a, H>> for RecordingBindings<'_, S> {
    fn ask(&self, game: &mut RecordingHost<'a, H>, function: FunctionId, mut arguments: Arguments<'_>) -> Raw {
        let answer = self.bindings.ask(game.host, function, reborrow(&mut arguments));
        self.record(game.ring, function, answer, &arguments);
        answer
    }

    fn list(
        &self,
        game: &mut RecordingHost<'a, H>,
        function: FunctionId,
        arguments: Arguments<'_>,
        list: &mut ListBuffer,
    ) {
        self.bindings.list(game.host, function, arguments, list);
        // One item more than fits makes the replay overflow too.
        let items = list.items().iter().copied().chain(list.has_overflowed().then_some(Raw::ZERO));
        game.ring.put(Reply { function, answer: Raw::word(items.clone().count() as u32) });
        items.for_each(|item| game.ring.put(item));
    }

    fn call(&self, game: &mut RecordingHost<'a, H>, function: FunctionId, mut arguments: Arguments<'_>) {
        self.bindings.call(game.host, function, reborrow(&mut arguments));
        self.record(game.ring, function, Raw::ZERO, &arguments);
    }

    fn act(
        &self,
        game: &mut RecordingHost<'a, H>,
        action: FunctionId,
        turn: Turn<'_>,
        mut arguments: Arguments<'_>,
    ) -> Status {
        let status = self.bindings.act(game.host, action, turn, reborrow(&mut arguments));
        let position = RESULTS.iter().position(|&result| result == status).unwrap_or_default();
        self.record(game.ring, action, Raw::word(position as u32), &arguments);
        status
    }

    fn halt(&self, game: &mut RecordingHost<'a, H>, function: FunctionId, memory: &[u8]) {
        self.bindings.halt(game.host, function, memory);
    }

    fn group(&self, game: &mut RecordingHost<'a, H>, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
        let answer = self.bindings.group(game.host, item, request, now);
        game.ring.put(Reply { function: FunctionId::NONE, answer });
        answer
    }

    fn observe(&self, game: &mut RecordingHost<'a, H>, observation: Observation, states: States<'_>) {
        self.bindings.observe(game.host, observation, states);
    }
}
