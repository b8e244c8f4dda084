//! The game's schema, as the runtime's bindings.

use std::sync::Arc;

use aicc_runtime::format::{self, EntryKind, Interface, Item};
use aicc_runtime::glue::{
    self, Arguments, EventId, FunctionId, GroupItemId, GroupRequest, ListBuffer, Observation, PhaseId, Raw, States,
    Turn,
};
use aicc_runtime::{Bindings, Dispatch, Status, Time, dynamic};
use smallvec::SmallVec;

use crate::error::Result;
use crate::host::Session;
use crate::{AiccCallKind, AiccResult, AiccType, AiccValue};

#[derive(Clone)]
pub(crate) struct Game {
    schema: dynamic::Schema,
    /// The hash of its bytes, which generated code knows too.
    id: u64,
    /// The entries that C knows by their positions.
    variables: Arc<[usize]>,
    events: Arc<[usize]>,
    phases: Arc<[usize]>,
    /// The first entry of each group.
    groups: Arc<[usize]>,
}

pub(crate) struct Event {
    id: EventId,
    fields: SmallVec<[Raw; 8]>,
}

/// Those of one tick.
pub(crate) type Events = SmallVec<[Event; 16]>;

impl Game {
    pub fn new(bytes: &[u8]) -> Result<Game> {
        let schema = dynamic::Schema::new(bytes.into())?;
        let entries = |kind| schema.interface().of_kind(kind).map(|item| item.index).collect();
        let [variables, events, phases] = [EntryKind::Variable, EntryKind::Event, EntryKind::Phase].map(entries);
        let mut groups: Vec<_> = schema.interface().items().filter(|item| item.kind().is_group_item()).collect();
        groups.dedup_by_key(|item| item.split_name().0);
        let groups = groups.iter().map(|item| item.index).collect();
        Ok(Game { id: format::hash(bytes), variables, events, phases, groups, schema })
    }

    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn interface(&self) -> Interface<'_> {
        self.schema.interface()
    }

    /// Refuses what was made for another schema, whose numbers mean other things.
    pub fn expect(&self, id: u64, what: &str) -> Result {
        let refusal = || AiccResult::WrongSchema.because(format!("the {what} is for another schema than the agent"));
        if id == self.id { Ok(()) } else { Err(refusal()) }
    }

    pub fn variable(&self, position: u32) -> Result<Item<'_>> {
        self.entry(&self.variables, position, "variable")
    }

    pub fn phase(&self, position: u32) -> Result<PhaseId> {
        self.entry(&self.phases, position, "phase").map(|phase| PhaseId(phase.link() as u16))
    }

    pub fn new_group(&self, position: u32) -> Result<dynamic::Group> {
        let (name, _) = self.entry(&self.groups, position, "group")?.split_name();
        dynamic::Group::new(&self.schema, name).ok_or_else(|| AiccResult::Unknown.because("the group is empty"))
    }

    /// The position of the group that a variable or a token belongs to.
    pub fn group_of(&self, item: Item<'_>) -> u32 {
        self.groups.partition_point(|&first| first <= item.index).saturating_sub(1) as u32
    }

    /// Reads a list in which each event is followed by its fields.
    pub unsafe fn read_events(&self, values: &[AiccValue], events: &mut Events) -> Result {
        let mut values = values.iter().filter(|value| !value.is(AiccType::Nothing));
        while let Some(head) = values.next() {
            if !head.is(AiccType::Event) {
                return Err(AiccResult::WrongValue.because("a value stands where an event should begin"));
            }
            let event = self.entry(&self.events, unsafe { head.data.index }, "event")?;
            let encode =
                |field| unsafe { values.next().unwrap_or(&AiccValue::NOTHING).encode(self.interface(), field) };
            let fields = event.members().map(encode).collect::<Result<_>>()?;
            events.push(Event { id: EventId(event.link() as u16), fields });
        }
        Ok(())
    }

    fn entry(&self, entries: &[usize], position: u32, noun: &str) -> Result<Item<'_>> {
        let item = entries.get(position as usize).and_then(|&index| self.interface().item(index));
        item.ok_or_else(|| AiccResult::Unknown.because(format!("the schema has no {noun} number {position}")))
    }
}

impl glue::Event for Event {
    fn id(&self) -> EventId {
        self.id
    }

    fn field(&self, index: usize) -> Raw {
        self.fields.get(index).copied().unwrap_or_default()
    }
}

impl Bindings for Game {
    type Event = Event;
    type Phase = PhaseId;
    type Blackboard<B> = B;

    fn schema(&self) -> &[u8] {
        self.schema.schema()
    }

    fn blackboard<B>(bytes: B) -> B {
        bytes
    }
}

impl Dispatch<Session<'_>> for Game {
    fn ask(&self, session: &mut Session<'_>, function: FunctionId, arguments: Arguments<'_>) -> Raw {
        self.schema.ask(session, function, arguments)
    }

    fn list(&self, session: &mut Session<'_>, function: FunctionId, arguments: Arguments<'_>, items: &mut ListBuffer) {
        self.schema.list(session, function, arguments, items);
    }

    fn call(&self, session: &mut Session<'_>, function: FunctionId, arguments: Arguments<'_>) {
        self.schema.call(session, function, arguments);
    }

    fn act(&self, session: &mut Session<'_>, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status {
        self.schema.act(session, function, turn, arguments)
    }

    fn halt(&self, session: &mut Session<'_>, function: FunctionId, memory: &[u8]) {
        self.schema.halt(session, function, memory);
    }

    fn group(&self, session: &mut Session<'_>, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
        self.schema.group(session, item, request, now)
    }

    fn observe(&self, session: &mut Session<'_>, observation: Observation, states: States<'_>) {
        match observation {
            Observation::Raise(event) => session.raised(event),
            Observation::Enter(state) => session.crossed(AiccCallKind::Entered, states.path(state)),
            Observation::Exit(state) => session.crossed(AiccCallKind::Left, states.path(state)),
            _ => {}
        }
    }
}
