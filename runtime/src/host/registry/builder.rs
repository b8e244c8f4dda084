//! Collects what a game registers, and writes it down as a schema.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::closures::Parameters;
use super::types::{Declaration, Remembered, memory_fields};
use super::{
    Acts, Asks, Closures, Does, Error, Event, EventWith, Function, Group, Keys, Lender, Lists, Memory, Payload, Phase,
    Registry, Typed,
};
use crate::format::{EntryKind, EventId, Magic, PhaseId, Raw, Section, TypeKind, Writer};
use crate::host::ActionMemory;
use crate::memory::Signature;
use crate::{StatePath, Type, Variable, dynamic, limits};

/// A [`Registry`] in the making. Mistakes are kept for [`finish`](Builder::finish) to report.
///
/// Each closure takes the host, then up to eight parameters, whose names stand in the array before it. Write their
/// types out: any [`Typed`] one, [`Text`](crate::Text), or `&mut T` for an `Out` parameter.
pub struct Builder<H: ?Sized> {
    closures: Closures<H>,
    writer: Writer,
    /// Each name, after the noun for those among which it must be unique.
    names: BTreeSet<(&'static str, String)>,
    enums: BTreeMap<&'static str, Vec<&'static str>>,
    entries: usize,
    variables: u32,
    events: Vec<Signature>,
    phases: Vec<Signature>,
    mistakes: Vec<String>,
}

impl<H: ?Sized> Builder<H> {
    /// Registers a variable of the blackboard, and gives the key to read and write it by.
    pub fn variable<T: Typed>(&mut self, name: &str, default: T) -> Variable<T> {
        let key = crate::memory::variable(self.variables, self.writer.length(Section::Blackboard) as u32);
        self.variables += 1;
        self.declare(Declaration::typed(EntryKind::Variable, name, default), []);
        key.with_id(Signature::new(name, TypeKind::of(T::TYPE), T::variants()).0)
    }

    /// Registers a condition: a closure like `|host: &H, range: f32| -> bool`.
    pub fn condition<P: Parameters, F: Asks<H, P, Answer = bool>>(
        &mut self,
        name: &str,
        parameters: P::Names<'_>,
        closure: F,
    ) {
        self.question(EntryKind::Condition, name, parameters, closure);
    }

    /// Registers a query: a closure like `|host: &H, clip: Text| -> f32`.
    pub fn query<P: Parameters, F: Asks<H, P>>(&mut self, name: &str, parameters: P::Names<'_>, closure: F) {
        self.question(EntryKind::Query, name, parameters, closure);
    }

    /// Registers a query that returns a list: a closure like `|host: &H, items: &mut List<Handle>, radius: f32|`.
    pub fn list<T: Typed, P: Parameters, F: Lists<H, T, P>>(
        &mut self,
        name: &str,
        parameters: P::Names<'_>,
        closure: F,
    ) {
        self.declare(Declaration::of::<T>(EntryKind::List, name), P::declare(parameters));
        let fill: super::Fill<H> = Box::new(move |host, arguments, items| closure.run(host, arguments, items));
        self.closures.functions.push(Function::List(fill));
    }

    /// Registers an instant action: a closure like `|host: &mut H, clip: Text|`.
    pub fn instant<P: Parameters, F: Does<H, P>>(&mut self, name: &str, parameters: P::Names<'_>, closure: F) {
        self.declare(Declaration::plain(EntryKind::Instant, name), P::declare(parameters));
        self.closures.functions.push(Function::Instant(Box::new(move |host, arguments| closure.run(host, arguments))));
    }

    /// Registers a lasting action: a closure like `|host: &mut H, call: Call<M>, speed: f32| -> Status`, where `M` is
    /// its [`Memory`].
    pub fn action<M: Memory, P: Parameters, F: Acts<H, M, P>>(
        &mut self,
        name: &str,
        parameters: P::Names<'_>,
        closure: F,
    ) -> Action<'_, H, M> {
        let members = P::declare(parameters).into_iter().chain(memory_fields::<M>());
        self.declare(Declaration::plain(EntryKind::Action, name), members);
        let act: super::Act<H> = Box::new(move |host, turn, arguments| closure.run(host, turn, arguments));
        self.closures.functions.push(Function::Lasting(act, None));
        Action { builder: self, memory: PhantomData }
    }

    /// Registers an event that carries no data, and gives it, to send or to compare with.
    pub fn event(&mut self, name: &str) -> Event {
        let (id, signature) = self.declare_event(name, Vec::new());
        Event::plain(id, signature)
    }

    /// Registers an event that carries one value of type `T`, or a tuple of them, with a name for each.
    pub fn event_with<T: Payload>(&mut self, name: &str, fields: T::Names<'_>) -> EventWith<T> {
        let (id, signature) = self.declare_event(name, T::fields(fields));
        EventWith { id, signature, data: PhantomData }
    }

    /// Registers a phase, and gives the key to run it by.
    pub fn phase(&mut self, name: &str) -> Phase {
        self.declare(Declaration::plain(EntryKind::Phase, name), []);
        let phase = Phase(PhaseId(self.phases.len() as u16), Declaration::signature(name, &[]));
        self.phases.push(phase.1);
        phase
    }

    /// Registers a group, with a closure that lends the one which an agent belongs to, if any.
    pub fn group(
        &mut self,
        name: &str,
        lend: impl Fn(&mut H) -> Option<&mut Group> + Send + Sync + 'static,
    ) -> GroupBuilder<'_, H> {
        if !self.names.insert(("group", name.into())) {
            self.mistakes.push(format!("the group `{name}` is registered twice"));
        }
        GroupBuilder { builder: self, name: name.into(), lend: Arc::new(lend) }
    }

    /// Registers an enum that only the behaviours' own `vars` use. Any other is registered with what mentions it.
    pub fn enumeration<E: super::Enum>(&mut self) {
        self.mention(&Declaration::of::<E>(EntryKind::Variable, ""));
    }

    /// Hears each event that a behaviour raises.
    pub fn event_raised(&mut self, listener: impl Fn(&mut H, Event) + Send + Sync + 'static) {
        self.closures.event_raised = Some(Box::new(listener));
    }

    /// Hears of each state, just before its `enter` hooks.
    pub fn state_entered(&mut self, listener: impl Fn(&mut H, StatePath<'_>) + Send + Sync + 'static) {
        self.closures.state_entered = Some(Box::new(listener));
    }

    /// Hears of each state, just before its `exit` hooks.
    pub fn state_left(&mut self, listener: impl Fn(&mut H, StatePath<'_>) + Send + Sync + 'static) {
        self.closures.state_left = Some(Box::new(listener));
    }

    /// The registry, ready to load blobs.
    ///
    /// # Errors
    ///
    /// If a name was registered twice, two different enums share one, or there is more than a schema can hold.
    pub fn finish(mut self) -> Result<Registry<H>, Error> {
        for (count, limit, what) in
            [(self.entries, limits::ENTRIES, "names"), (self.events.len(), limits::EVENTS, "events")]
        {
            if count > limit {
                self.mistakes.push(format!("{count} {what} are registered, and the limit is {limit}"));
            }
        }
        if !self.mistakes.is_empty() {
            return Err(Error::new(None, self.mistakes));
        }
        let schema = dynamic::Schema::new(self.writer.finish(Magic::Schema))?;
        Ok(Registry {
            keys: Keys::new(schema.interface(), self.events, self.phases),
            schema,
            closures: Arc::new(self.closures),
        })
    }

    fn question<P: Parameters, F: Asks<H, P>>(
        &mut self,
        kind: EntryKind,
        name: &str,
        parameters: P::Names<'_>,
        closure: F,
    ) {
        self.declare(Declaration::of::<F::Answer>(kind, name), P::declare(parameters));
        self.closures.functions.push(Function::Question(Box::new(move |host, arguments| closure.run(host, arguments))));
    }

    fn declare_event(&mut self, name: &str, fields: Vec<Declaration<'_>>) -> (EventId, Signature) {
        let (id, signature) = (EventId(self.events.len() as u16), Declaration::signature(name, &fields));
        self.declare(Declaration::plain(EntryKind::Event, name), fields);
        self.events.push(signature);
        (id, signature)
    }

    fn declare<'a>(&mut self, entry: Declaration<'a>, members: impl IntoIterator<Item = Declaration<'a>>) {
        let noun = match entry.kind {
            kind if kind.is_function() => "condition, query or action",
            kind if kind.is_group_item() => "variable or token",
            kind => kind.noun(),
        };
        if !self.names.insert((noun, entry.name.into())) {
            self.mistakes.push(format!("the {noun} `{}` is registered twice", entry.name));
        }
        let entries: Vec<_> = [entry].into_iter().chain(members).collect();
        entries.iter().for_each(|entry| self.mention(entry));
        for Declaration { kind, name, ty, default, .. } in entries {
            self.entries = 1 + self.writer.declare(kind, name, ty, default);
        }
    }

    /// Declares the enum that is an entry's type, if it is one and is new.
    fn mention(&mut self, entry: &Declaration<'_>) {
        let Some(Type::Enum(name)) = entry.ty else { return };
        match self.enums.insert(name, entry.variants.clone()) {
            Some(known) if known == entry.variants => {}
            Some(_) => self.mistakes.push(format!("two different enums are called `{name}`")),
            None => {
                self.writer.declare(EntryKind::Enum, name, None, Raw::ZERO);
                for variant in &entry.variants {
                    self.entries = 1 + self.writer.declare(EntryKind::Variant, variant, None, Raw::ZERO);
                }
            }
        }
    }
}

impl<H: ?Sized> Default for Builder<H> {
    fn default() -> Self {
        Builder {
            closures: Closures {
                functions: Vec::new(),
                lenders: Vec::new(),
                event_raised: None,
                state_entered: None,
                state_left: None,
            },
            writer: Writer::default(),
            names: BTreeSet::new(),
            enums: BTreeMap::new(),
            entries: 0,
            variables: 0,
            events: Vec::new(),
            phases: Vec::new(),
            mistakes: Vec::new(),
        }
    }
}

impl<H: ?Sized> fmt::Debug for Builder<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names.iter().map(|(_, name)| name)).finish()
    }
}

/// The action that was just registered.
#[derive(Debug)]
pub struct Action<'a, H: ?Sized, M> {
    builder: &'a mut Builder<H>,
    memory: PhantomData<fn(M)>,
}

impl<H: ?Sized, M: Memory> Action<'_, H, M> {
    /// Has `halt` called, with the action's memory, when the action is cut short while it runs.
    pub fn on_halt(self, halt: impl Fn(&mut H, &M) + Send + Sync + 'static) {
        if let Some(Function::Lasting(_, slot)) = self.builder.closures.functions.last_mut() {
            *slot = Some(Box::new(move |host, bytes| halt(host, &Remembered::<M>::load(bytes).0)));
        }
    }
}

/// The group that was just registered, to say what it holds. [`Registry::group`] makes one.
pub struct GroupBuilder<'a, H: ?Sized> {
    builder: &'a mut Builder<H>,
    name: String,
    lend: Lender<H>,
}

impl<H: ?Sized> GroupBuilder<'_, H> {
    /// Registers a variable.
    pub fn variable<T: Typed>(self, name: &str, default: T) -> Self {
        self.with(Declaration::typed(EntryKind::GroupVariable, name, default))
    }

    /// Registers a `Timer`.
    pub fn timer(self, name: &str) -> Self {
        self.with(Declaration::of::<f32>(EntryKind::GroupTimer, name))
    }

    /// Registers a token, with room for this many holders. How many it may have is up to the behaviours' schema.
    pub fn token(self, name: &str, room: u16) -> Self {
        self.with(Declaration { default: Raw::word(room.into()), ..Declaration::plain(EntryKind::Token, name) })
    }

    fn with(self, item: Declaration<'_>) -> Self {
        self.builder.declare(Declaration { name: &format!("{}.{}", self.name, item.name), ..item }, []);
        self.builder.closures.lenders.push(Arc::clone(&self.lend));
        self
    }
}

impl<H: ?Sized> fmt::Debug for GroupBuilder<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GroupBuilder").field(&self.name).finish()
    }
}
