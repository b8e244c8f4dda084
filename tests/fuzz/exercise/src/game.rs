//! A game that fits any schema.
//!
//! All that it does follows from its seed, the frame and a name, never from an id or from how often it was asked.
//! So its trace is the same under any compiler that keeps to the language, and can be pinned.

use std::fmt::{self, Write};
use std::time::Duration;

use aicc_runtime::dynamic::{Event, Group, GroupCall, Host, Invocation, Schema, VariableIndex};
use aicc_runtime::format::{EntryKind, Interface, Item, PhaseId, Raw, hash, hash_on};
use aicc_runtime::glue::{ListBuffer, Observation};
use aicc_runtime::{Agent, Behaviour, Handle, Status, Time, Type, Value, Vec2, Vec3};

/// The host of one agent, with its clock and its inputs.
#[derive(Clone)]
pub struct Game {
    seed: u64,
    frame: u64,
    now: Time,
    /// What gives names to the ids that the game is told.
    behaviour: Option<Behaviour<Schema>>,
    /// Each is made when it is first asked for.
    groups: Vec<Group>,
    trace: Option<String>,
}

/// What the game has for an agent in one frame.
pub(crate) struct Frame {
    pub now: Time,
    pub events: Vec<Event>,
    pub phases: Vec<PhaseId>,
}

impl Game {
    /// A game before its first frame.
    pub fn new(seed: u64) -> Game {
        Game { seed, frame: 0, now: Time::ZERO, behaviour: None, groups: Vec::new(), trace: None }
    }

    /// This game with its clock at `now`.
    pub fn at(self, now: Time) -> Game {
        Game { now, ..self }
    }

    /// The time of the last frame.
    pub fn now(&self) -> Time {
        self.now
    }

    /// The groups that it has lent.
    pub fn groups(&mut self) -> &mut Vec<Group> {
        &mut self.groups
    }

    /// Tunes some of an agent's parameters, and takes the others back.
    pub(crate) fn tune(&self, agent: &mut Agent<Schema>) {
        let behaviour = agent.behaviour().clone();
        for param in behaviour.params() {
            let number = self.roll(param.name, 8) as i32 - 2;
            let value = match param.default {
                Value::Bool(truth) => Value::Bool(!truth),
                Value::Int(_) => Value::Int(number),
                Value::Float(_) => Value::Float(number as f32 / 10.0),
                other => param.variants().last().map_or(other, Value::Variant),
            };
            // A forged blob may have two of one name, so a refusal is no failure.
            _ = if number < 4 { agent.tune(param.name, value) } else { agent.untune(param.name) };
        }
    }

    /// Plays some frames: sets variables, ticks with events, and runs the phases.
    pub fn play(&mut self, agent: &mut Agent<Schema>, frames: usize) {
        for _ in 0..frames {
            let Frame { now, events, phases } = self.next_frame(agent);
            let outcome = agent.tick(self, now, &events);
            self.note(format_args!("result {:?}", outcome.status));
            phases.into_iter().for_each(|phase| _ = agent.phase(self, now, phase));
        }
    }

    /// Plays so many frames, and returns a line for each thing that the agent did.
    pub fn trace(&mut self, agent: &mut Agent<Schema>, frames: usize) -> String {
        self.trace = Some(String::new());
        self.play(agent, frames);
        self.trace.take().unwrap()
    }

    /// Advances the clock, and changes some of the agent's variables.
    pub(crate) fn next_frame(&mut self, agent: &mut Agent<Schema>) -> Frame {
        self.frame += 1;
        self.now = self.now + Duration::from_millis(self.roll("clock", 4) * 70);
        let behaviour = self.behaviour.insert(agent.behaviour().clone()).clone();
        let (schema, interface) = (behaviour.bindings(), behaviour.bindings().interface());
        let mut frame = Frame { now: self.now, events: Vec::new(), phases: Vec::new() };
        for item in interface.items() {
            match item.kind() {
                EntryKind::Variable if self.roll(item.name(), 4) == 0 => {
                    _ = agent.set(item.name(), self.value(interface, item), self.now);
                }
                EntryKind::Event if self.roll(item.name(), 7) == 0 => {
                    let data: Vec<_> = item.members().map(|it| (it.name(), self.value(interface, it))).collect();
                    frame.events.extend(schema.event(item.name(), &data));
                }
                EntryKind::Phase => frame.phases.extend(schema.phase(item.name())),
                _ => {}
            }
        }
        frame
    }

    fn bits(&self, name: &str) -> u64 {
        // The last bytes of an FNV hash hardly reach its upper bits, so the name comes first.
        hash_on(hash_on(hash(name.as_bytes()), &self.frame.to_le_bytes()), &self.seed.to_le_bytes())
    }

    fn roll(&self, name: &str, sides: u64) -> u64 {
        (self.bits(name) >> 40) % sides
    }

    fn value<'a>(&self, interface: Interface<'a>, item: Item<'_>) -> Value<'a> {
        let [_, kind, a, b, c, ..] = self.bits(item.name()).to_le_bytes();
        // Small, as inputs and distances are, or large, as health is.
        let [x, y, z] = [a, b, c].map(|byte| (f32::from(byte) - 40.0) / if kind < 128 { 70.0 } else { 2.1 });
        match item.ty() {
            Some(Type::Int) => Value::Int(i32::from(a % 12) - 2),
            Some(Type::Float) => Value::Float(x),
            Some(Type::Vec2) => Value::Vec2(Vec2 { x, y }),
            Some(Type::Vec3) => Value::Vec3(Vec3 { x, y, z }),
            Some(Type::Handle) => Value::Handle(if a < 64 { Handle::NONE } else { Handle::new(b.into()) }),
            Some(Type::Enum(name)) => {
                let variants = interface.find(EntryKind::Enum, name).into_iter().flat_map(|it| it.members());
                Value::Variant(variants.map(|it| it.name()).max_by_key(|name| self.bits(name)).unwrap_or_default())
            }
            _ => Value::Bool(a < 128),
        }
    }

    fn note(&mut self, line: fmt::Arguments<'_>) {
        if let Some(trace) = &mut self.trace {
            writeln!(trace, "{} {line}", self.frame).unwrap();
        }
    }

    fn note_call(&mut self, verb: &str, call: &Invocation<'_>, after: fmt::Arguments<'_>) {
        let arguments: Vec<_> = call.function.parameters().filter_map(|it| call.argument(it)).collect();
        if self.trace.is_some() {
            let arguments: Vec<_> = arguments.iter().map(Value::to_string).collect();
            self.note(format_args!("{verb} {}({}){after}", call.function.name(), arguments.join(", ")));
        }
    }

    /// Writes the `Out` arguments of a call, and gives its answer.
    fn answer(&self, call: &mut Invocation<'_>) -> Raw {
        let interface = call.schema.interface();
        for out in call.function.parameters().filter(|it| it.kind() == EntryKind::OutParameter) {
            _ = call.write(out, self.value(interface, out));
        }
        let ty = call.function.ty().unwrap_or(Type::Bool);
        interface.encode(ty, self.value(interface, call.function)).unwrap_or_default()
    }
}

impl Host for Game {
    fn ask(&mut self, mut call: Invocation<'_>) -> Raw {
        self.answer(&mut call)
    }

    fn list(&mut self, mut call: Invocation<'_>, list: &mut ListBuffer) {
        // Now and then more than fits.
        let length = match self.roll(call.function.name(), 40) {
            0 => 300,
            roll => roll % 5,
        };
        for item in 0..length {
            list.push(Game { frame: self.frame, ..Game::new(self.seed ^ item) }.answer(&mut call));
        }
    }

    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        let name = call.entry.split_name().0;
        if !self.groups.iter().any(|group| group.name() == name) {
            self.groups.extend(Group::new(call.schema, name));
        }
        self.groups.iter_mut().find_map(|group| group.serve(&call)).unwrap_or_else(|| call.without_group())
    }

    fn call(&mut self, mut call: Invocation<'_>) {
        self.note_call("call", &call, format_args!(""));
        self.answer(&mut call);
    }

    fn act(&mut self, mut call: Invocation<'_>, starting: bool, _: Time, memory: &mut [u8]) -> Status {
        let status = match self.roll(call.function.name(), 8) {
            0 => Status::Failure,
            1..3 => Status::Success,
            _ => Status::Running,
        };
        self.note_call(if starting { "start" } else { "resume" }, &call, format_args!(" {memory:?} -> {status:?}"));
        self.answer(&mut call);
        for (_, offset) in call.function.memory_layout().filter(|(field, _)| field.ty() == Some(Type::Int)) {
            memory.get_mut(offset).into_iter().for_each(|count| *count = count.wrapping_add(1));
        }
        status
    }

    fn halt(&mut self, action: Item<'_>, memory: &[u8]) {
        self.note(format_args!("halt {} {memory:?}", action.name()));
    }

    fn observe(&mut self, schema: &Schema, observation: Observation) {
        let Some(behaviour) = self.behaviour.clone().filter(|_| self.trace.is_some()) else { return };
        match observation {
            Observation::Set(address, raw) => {
                if let Some((name, value)) = VariableIndex::new(&behaviour).at(address, raw) {
                    self.note(format_args!("set {name} = {value}"));
                }
            }
            Observation::Raise(id) => {
                let event = schema.interface().of_kind(EntryKind::Event).nth(id.0.into());
                self.note(format_args!("raise {}", event.map_or("", |it| it.name())));
            }
            Observation::Enter(state) => self.note(format_args!("enter {}", behaviour.path(state))),
            Observation::Exit(state) => self.note(format_args!("exit {}", behaviour.path(state))),
            Observation::Fault(fault) => self.note(format_args!("fault {}", behaviour.explain(fault))),
            _ => {}
        }
    }
}
