//! Runs one tick or phase, and writes down what the game replies.

use core::marker::PhantomData;

use super::{Head, RESULTS, Reply, field_count, outs};
use crate::format::{Field, FunctionId, GroupItemId, Interface, PhaseId, Raw};
use crate::group::GroupRequest;
use crate::host::{Arguments, Event, ListBuffer, Observation, Sent, States, Turn, Waiting};
use crate::{Behaviour, Bindings, Dispatch, Outcome, Status, Time};

/// Takes the bytes of a moment as they are written.
pub(crate) trait Sink {
    fn extend(&mut self, bytes: &[u8]);

    fn observe(&mut self, _observation: Observation) {}
}

impl dyn Sink + '_ {
    fn put<F: Field>(&mut self, field: F) {
        let mut buffer = [0; 32];
        const { assert!(F::SIZE <= 32) };
        field.write(&mut buffer);
        self.extend(&buffer[..F::SIZE]);
    }
}

/// A tick or a phase of one agent that has yet to run.
pub(crate) struct Run<'a, S, E> {
    pub behaviour: &'a Behaviour<S>,
    pub state: &'a mut [u8],
    pub now: Time,
    pub kind: RunKind<'a, E>,
}

pub(crate) enum RunKind<'a, E> {
    /// With the events that waited for it, and those that are handed to it.
    Tick(Waiting<'a>, &'a [E]),
    Phase(PhaseId),
}

impl<S, E> Run<'_, S, E> {
    pub fn is_tick(&self) -> bool {
        matches!(self.kind, RunKind::Tick(..))
    }
}

impl<S: Bindings, E: Event> Run<'_, S, E> {
    /// Runs it, and writes it to `sink` as the moment after so many ticks had begun.
    pub fn capture<H: ?Sized>(self, host: &mut H, ticks: u64, sink: &mut dyn Sink) -> Outcome
    where
        S: Dispatch<H>,
    {
        let Run { behaviour, state, now, kind } = self;
        let (code, phase, sent) = match kind {
            RunKind::Tick(waiting, given) => {
                (behaviour.summary.tick, None, Sent::new(waiting, given, behaviour.bindings().event_signatures()))
            }
            RunKind::Phase(phase) => (behaviour.phase_code(phase), Some(phase), None),
        };
        let schema = behaviour.layout().schema;
        let events = || sent.iter().flat_map(|sent| sent.starting_at(0));
        sink.put(Head {
            ticks,
            now: now.as_nanos(),
            is_tick: phase.is_none(),
            phase: phase.unwrap_or(PhaseId(0)),
            events: events().count() as u32,
        });
        sink.extend(state);
        for (_, event) in events() {
            sink.put(event.id());
            (0..field_count(schema, event.id())).for_each(|index| sink.put(event.field(index)));
        }
        let mut host = CapturingHost { game: &mut (behaviour.bindings(), host), sink, schema };
        behaviour.run_from(code, &CapturingBindings(PhantomData), state, &mut host, now, sent.as_ref())
    }
}

/// Bindings together with a host. Behind this trait, a game has one interpreter for recording and not one for each host.
trait Game {
    fn show_agent(&mut self, agent: &[u8]);
    fn ask(&mut self, function: FunctionId, arguments: Arguments<'_>) -> Raw;
    fn list(&mut self, function: FunctionId, arguments: Arguments<'_>, items: &mut ListBuffer);
    fn call(&mut self, function: FunctionId, arguments: Arguments<'_>);
    fn act(&mut self, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status;
    fn halt(&mut self, function: FunctionId, memory: &[u8]);
    fn group(&mut self, item: GroupItemId, request: GroupRequest, now: Time) -> Raw;
    fn observe(&mut self, observation: Observation, states: States<'_>);
}

impl<S: Dispatch<H>, H: ?Sized> Game for (&S, &mut H) {
    fn show_agent(&mut self, agent: &[u8]) {
        self.0.show_agent(self.1, agent);
    }

    fn ask(&mut self, function: FunctionId, arguments: Arguments<'_>) -> Raw {
        self.0.ask(self.1, function, arguments)
    }

    fn list(&mut self, function: FunctionId, arguments: Arguments<'_>, items: &mut ListBuffer) {
        self.0.list(self.1, function, arguments, items);
    }

    fn call(&mut self, function: FunctionId, arguments: Arguments<'_>) {
        self.0.call(self.1, function, arguments);
    }

    fn act(&mut self, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status {
        self.0.act(self.1, function, turn, arguments)
    }

    fn halt(&mut self, function: FunctionId, memory: &[u8]) {
        self.0.halt(self.1, function, memory);
    }

    fn group(&mut self, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
        self.0.group(self.1, item, request, now)
    }

    fn observe(&mut self, observation: Observation, states: States<'_>) {
        self.0.observe(self.1, observation, states);
    }
}

struct CapturingHost<'a> {
    game: &'a mut dyn Game,
    sink: &'a mut dyn Sink,
    schema: Interface<'a>,
}

impl CapturingHost<'_> {
    fn put_reply(&mut self, function: FunctionId, answer: Raw, arguments: &Arguments<'_>) {
        self.sink.put(Reply { function, answer });
        self.schema.function(function).into_iter().flat_map(outs).for_each(|out| self.sink.put(arguments.raw(out)));
    }
}

/// Borrows arguments for one call, since their `Out` values are recorded after it.
fn reborrow<'a>(arguments: &'a mut Arguments<'_>) -> Arguments<'a> {
    Arguments { registers: arguments.registers, strings: arguments.strings }
}

struct CapturingBindings<E>(PhantomData<E>);

impl<E: Event> Bindings for CapturingBindings<E> {
    type Event = E;
    type Phase = PhaseId;
    type Blackboard<B> = ();

    /// No program is loaded with these.
    fn schema(&self) -> &[u8] {
        &[]
    }

    fn blackboard<B>(_: B) {}
}

impl<'a, E: Event> Dispatch<CapturingHost<'a>> for CapturingBindings<E> {
    fn show_agent(&self, host: &mut CapturingHost<'a>, agent: &[u8]) {
        host.game.show_agent(agent);
    }

    fn ask(&self, host: &mut CapturingHost<'a>, function: FunctionId, mut arguments: Arguments<'_>) -> Raw {
        let answer = host.game.ask(function, reborrow(&mut arguments));
        host.put_reply(function, answer, &arguments);
        answer
    }

    fn list(
        &self,
        host: &mut CapturingHost<'a>,
        function: FunctionId,
        arguments: Arguments<'_>,
        list: &mut ListBuffer,
    ) {
        host.game.list(function, arguments, list);
        // One item more than fits makes the replay overflow too.
        let items = list.items().iter().copied().chain(list.has_overflowed().then_some(Raw::ZERO));
        host.sink.put(Reply { function, answer: Raw::word(items.clone().count() as u32) });
        items.for_each(|item| host.sink.put(item));
    }

    fn call(&self, host: &mut CapturingHost<'a>, function: FunctionId, mut arguments: Arguments<'_>) {
        host.game.call(function, reborrow(&mut arguments));
        host.put_reply(function, Raw::ZERO, &arguments);
    }

    fn act(
        &self,
        host: &mut CapturingHost<'a>,
        action: FunctionId,
        turn: Turn<'_>,
        mut arguments: Arguments<'_>,
    ) -> Status {
        let status = host.game.act(action, turn, reborrow(&mut arguments));
        let position = RESULTS.iter().position(|&result| result == status).unwrap_or_default();
        host.put_reply(action, Raw::word(position as u32), &arguments);
        status
    }

    fn halt(&self, host: &mut CapturingHost<'a>, function: FunctionId, memory: &[u8]) {
        host.game.halt(function, memory);
    }

    fn group(&self, host: &mut CapturingHost<'a>, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
        let answer = host.game.group(item, request, now);
        host.sink.put(Reply { function: FunctionId::NONE, answer });
        answer
    }

    fn observe(&self, host: &mut CapturingHost<'a>, observation: Observation, states: States<'_>) {
        host.sink.observe(observation);
        host.game.observe(observation, states);
    }
}
