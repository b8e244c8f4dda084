//! A schema that is known only at run time, for the registry, the scenario runner and other languages.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub use super::dynamic_group::{Group, GroupCall};
pub use super::variable_index::VariableIndex;
use super::{Arguments, ListBuffer, Observation, States, Turn};
use crate::format::{
    Address, Container, Directory, EntryKind, EventId, FunctionId, GroupItemId, Interface, Item, Magic, PhaseId, Raw,
    Writer,
};
pub use crate::group::GroupLayout;
use crate::group::{GroupItem, GroupRequest};
use crate::{Agent, Bindings, Dispatch, LoadError, Status, Time, Value, ValueError, verify};

/// A game's schema, read from bytes. Clones share it.
#[derive(Clone)]
pub struct Schema(Arc<Shared>);

struct Shared {
    bytes: Vec<u8>,
    directory: Directory,
    /// The index of each function's entry.
    functions: Vec<usize>,
    /// For each item of a group, the index of its entry and its place.
    group_items: Vec<(usize, GroupItem)>,
}

impl Schema {
    /// From the bytes of a schema container.
    pub fn new(bytes: Vec<u8>) -> Result<Schema, LoadError> {
        let directory = Directory::read(&bytes, Magic::Schema)?;
        let interface = Container { bytes: &bytes, directory: &directory }.interface();
        let functions = interface.items().filter(|item| item.kind().is_function()).map(|item| item.index).collect();
        let group_items = GroupLayout::all(interface).into_values().flat_map(|group| group.items);
        let mut group_items: Vec<_> = group_items.map(|(entry, item)| (entry.index, item)).collect();
        group_items.sort_unstable_by_key(|&(entry, _)| entry);
        Ok(Schema(Arc::new(Shared { bytes, directory, functions, group_items })))
    }

    /// A schema with just what a blob needs.
    pub fn of_blob(bytes: &[u8]) -> Result<Schema, LoadError> {
        let blob = Container { bytes, directory: &verify::blob(bytes)? };
        let mut schema = Writer::default();
        blob.interface().items().for_each(|item| schema.redeclare(item));
        Schema::new(schema.finish(Magic::Schema))
    }

    /// Whether the two are clones of each other.
    pub fn is(&self, other: &Schema) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Its entries.
    #[inline]
    pub fn interface(&self) -> Interface<'_> {
        Container { bytes: &self.0.bytes, directory: &self.0.directory }.interface()
    }

    /// An event with its data. Fields that are left out are zero.
    pub fn event(&self, name: &str, data: &[(&str, Value<'_>)]) -> Result<Event, ValueError> {
        let interface = self.interface();
        let event = interface.find(EntryKind::Event, name).ok_or(ValueError::UnknownName)?;
        let mut fields: Box<[Raw]> = event.members().map(|_| Raw::ZERO).collect();
        for &(name, value) in data {
            let (index, field) =
                event.members().enumerate().find(|(_, f)| f.name() == name).ok_or(ValueError::UnknownName)?;
            fields[index] = field.ty().and_then(|ty| interface.encode(ty, value)).ok_or(ValueError::WrongType)?;
        }
        Ok(Event { id: EventId(event.link() as u16), fields })
    }

    /// A phase, by name.
    pub fn phase(&self, name: &str) -> Option<PhaseId> {
        self.interface().find(EntryKind::Phase, name).map(|phase| PhaseId(phase.link() as u16))
    }

    /// A variable or a token of a group, with its entry.
    pub fn group_item(&self, item: GroupItemId) -> Option<(Item<'_>, GroupItem)> {
        let &(entry, item) = self.0.group_items.get(usize::from(item.0))?;
        Some((self.interface().item(entry)?, item))
    }

    /// A request to an item of a group, for a host to serve.
    pub fn group_call(&self, item: GroupItemId, request: GroupRequest, now: Time) -> Option<GroupCall<'_>> {
        self.group_item(item).map(|(entry, item)| GroupCall { entry, request, schema: self, item, now })
    }

    /// It is `None` for a list, which a forged blob could otherwise have a host write with no buffer.
    fn invocation<'a>(&'a self, function: FunctionId, arguments: Arguments<'a>) -> Option<Invocation<'a>> {
        let function = self.function(function).filter(|function| function.kind() != EntryKind::List)?;
        Some(Invocation { function, schema: self, arguments })
    }

    fn function(&self, function: FunctionId) -> Option<Item<'_>> {
        self.interface().item(*self.0.functions.get(usize::from(function.0))?)
    }
}

/// Leaves unused bytes after an agent's own, so that the next allocation lies in another cache line.
pub fn pad<S>(agent: &mut Agent<S>, bytes: usize) {
    agent.memory.reserve_exact(bytes);
}

/// An event for a game that goes by names. It can be made once and sent many times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    id: EventId,
    fields: Box<[Raw]>,
}

impl Event {
    pub(crate) fn new(id: EventId, fields: &[Raw]) -> Event {
        Event { id, fields: fields.into() }
    }
}

impl super::Event for Event {
    fn id(&self) -> EventId {
        self.id
    }

    fn field(&self, index: usize) -> Raw {
        self.fields.get(index).copied().unwrap_or_default()
    }
}

/// A call of one of the game's functions.
pub struct Invocation<'a> {
    /// What is called.
    pub function: Item<'a>,
    /// Where it is declared.
    pub schema: &'a Schema,
    arguments: Arguments<'a>,
}

impl<'a> Invocation<'a> {
    /// The argument for one of the function's parameters.
    pub fn argument(&self, parameter: Item<'_>) -> Option<Value<'a>> {
        match parameter.ty()? {
            crate::Type::Text => Some(Value::Text(self.arguments.text(parameter.link()).as_str())),
            ty => self.schema.interface().decode(ty, self.arguments.register(parameter.link()).value),
        }
    }

    /// The variable that an `Out` argument stands for.
    pub fn out_address(&self, parameter: Item<'_>) -> Address {
        self.arguments.register(parameter.link()).out_address
    }

    /// Gives an `Out` parameter its new value.
    pub fn write(&mut self, parameter: Item<'_>, value: Value<'_>) -> Result<(), ValueError> {
        let raw =
            parameter.ty().and_then(|ty| self.schema.interface().encode(ty, value)).ok_or(ValueError::WrongType)?;
        self.arguments.set_raw(parameter.link(), raw);
        Ok(())
    }

    /// The arguments as generated code reads them.
    pub fn arguments(&mut self) -> &mut Arguments<'a> {
        &mut self.arguments
    }
}

/// The game's side of a [`Schema`]. During a reload it is called under the old behaviour's schema, and then the new.
pub trait Host {
    /// A condition's or query's answer, as [`Interface::encode`] or `Data::to_raw` gives it.
    fn ask(&mut self, call: Invocation<'_>) -> Raw;

    /// Adds the items of a query that returns a list, each as [`ask`](Host::ask) would give it.
    fn list(&mut self, _call: Invocation<'_>, _items: &mut ListBuffer) {}

    /// Carries out an instant action.
    fn call(&mut self, call: Invocation<'_>);

    /// Starts or resumes a lasting action. `memory` is its fields, one after another, and reset at a start.
    fn act(&mut self, call: Invocation<'_>, starting: bool, now: Time, memory: &mut [u8]) -> Status;

    /// Halts a lasting action.
    fn halt(&mut self, action: Item<'_>, memory: &[u8]);

    /// Has the group that it lends serve a call, if it lends one.
    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        call.without_group()
    }

    /// Hears what the behaviour does by itself.
    fn observe(&mut self, _schema: &Schema, _observation: Observation) {}
}

impl Bindings for Schema {
    type Event = Event;
    type Phase = PhaseId;
    type Blackboard<B> = B;

    fn schema(&self) -> &[u8] {
        &self.0.bytes
    }

    fn blackboard<B>(bytes: B) -> B {
        bytes
    }
}

impl<H: Host + ?Sized> Dispatch<H> for Schema {
    fn ask(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>) -> Raw {
        self.invocation(function, arguments).map_or(Raw::ZERO, |call| host.ask(call))
    }

    fn list(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>, items: &mut ListBuffer) {
        if let Some(function) = self.function(function).filter(|function| function.kind() == EntryKind::List) {
            host.list(Invocation { function, schema: self, arguments }, items);
        }
    }

    fn call(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>) {
        if let Some(call) = self.invocation(function, arguments) {
            host.call(call);
        }
    }

    fn act(&self, host: &mut H, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status {
        let Some(call) = self.invocation(function, arguments) else { return Status::Failure };
        let now = turn.now;
        let (starting, memory) = turn.bytes(call.function.memory_bytes(), |memory| call.function.reset_memory(memory));
        host.act(call, starting, now, memory)
    }

    fn halt(&self, host: &mut H, function: FunctionId, memory: &[u8]) {
        if let Some(action) = self.function(function) {
            host.halt(action, memory.get(..action.memory_bytes()).unwrap_or_default());
        }
    }

    fn group(&self, host: &mut H, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
        self.group_call(item, request, now).map_or(Raw::ZERO, |call| host.group(call))
    }

    fn observe(&self, host: &mut H, observation: Observation, _: States<'_>) {
        host.observe(self, observation);
    }
}
