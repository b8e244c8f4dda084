//! What generated code calls. All that the code of any release uses keeps working. The other items, methods and
//! variants that can be reached from here serve aicc's own crates, and may change.

use crate::format::{Address, Container, Held, Strings, rarely};
pub use crate::format::{Data, EventId, FunctionId, PhaseId, Raw, Width};
pub use crate::variable::variable;
use crate::{Call, Fault, StateId, StatePath, Status, Text, Time};

/// A game's schema, as a type. Generated code implements it, and so does [`Registry`](crate::Registry).
pub trait Bindings {
    /// What the game sends to a tick.
    type Event: Event;
    /// What names a phase.
    type Phase: Into<PhaseId>;
    /// Typed access to the variables in `B`.
    type Blackboard<B>;

    #[doc(hidden)]
    fn schema(&self) -> &[u8];

    #[doc(hidden)]
    fn blackboard<B>(bytes: B) -> Self::Blackboard<B>;
}

/// A schema whose conditions, queries and actions a host of type `H` can carry out.
pub trait Dispatch<H: ?Sized>: Bindings {
    /// Asks a condition or a query.
    #[doc(hidden)]
    fn ask(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>) -> Raw;

    /// Calls an instant action.
    #[doc(hidden)]
    fn call(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>);

    /// Starts or resumes a lasting action.
    #[doc(hidden)]
    fn act(&self, host: &mut H, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status;

    #[doc(hidden)]
    fn halt(&self, host: &mut H, function: FunctionId, memory: &[u8]);

    /// Runs the version of `job` that is compiled for this action.
    #[doc(hidden)]
    #[inline(always)]
    fn specialise(&self, _action: FunctionId, job: impl Specialised) {
        job.run::<ANY_ACTION>();
    }

    #[doc(hidden)]
    #[inline(always)]
    fn observe(&self, _host: &mut H, _observation: Observation, _states: States<'_>) {}
}

/// A loop that is compiled once for each action, so that it need not look the action up for each agent.
pub trait Specialised {
    /// Runs it for the action of this number, or for [`ANY_ACTION`].
    fn run<const ACTION: u16>(self);
}

/// Stands for an action that is known only at run time.
pub const ANY_ACTION: u16 = u16::MAX;

/// An event with its data.
pub trait Event {
    /// Which event it is.
    fn id(&self) -> EventId;

    /// A field of its data, in the schema's order.
    fn field(&self, index: usize) -> Raw;
}

/// Something that a behaviour did by itself.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Observation {
    Set(Address, Raw),
    Raise(EventId),
    Enter(StateId),
    Exit(StateId),
    Fault(Fault),
    Probe(u32, Raw),
}

/// The states of the program that is running. During a reload that is first the old one, then the new.
#[derive(Clone, Copy)]
pub struct States<'a>(pub(crate) Container<'a>);

impl<'a> States<'a> {
    /// The path of a state. The graph itself has none.
    #[inline(always)]
    pub fn path(self, state: StateId) -> Option<StatePath<'a>> {
        (state != StateId::ROOT).then(|| StatePath::new(self.0, state))
    }
}

/// The arguments of one call, in the schema's order.
pub struct Arguments<'a> {
    pub(crate) registers: &'a mut [Held],
    pub(crate) strings: Strings<'a>,
}

impl<'a> Arguments<'a> {
    #[inline(always)]
    pub(crate) fn held(&self, index: usize) -> Held {
        self.registers.get(index).copied().unwrap_or(Held::EMPTY)
    }

    /// An argument of whatever type.
    #[inline(always)]
    pub fn raw(&self, index: usize) -> Raw {
        self.held(index).value
    }

    /// Gives an `Out` parameter of whatever type its new value.
    #[inline(always)]
    pub fn set_raw(&mut self, index: usize, value: Raw) {
        if let Some(register) = self.registers.get_mut(index) {
            register.value = value;
        }
    }

    /// An argument. For an `Out` parameter, the variable's present value.
    #[inline(always)]
    pub fn get<T: Data>(&self, index: usize) -> T {
        T::from_raw(self.raw(index))
    }

    /// An argument of type `Text`.
    #[inline(always)]
    pub fn text(&self, index: usize) -> Text<'a> {
        self.strings.text(self.raw(index))
    }

    /// Gives an `Out` parameter its new value.
    #[inline(always)]
    pub fn set<T: Data>(&mut self, index: usize, value: T) {
        self.set_raw(index, value.to_raw());
    }
}

/// An action's memory, which the agent keeps as bytes.
pub trait ActionMemory: Default {
    /// It takes at least so many. One check of that spares each field its own.
    const BYTES: usize = 0;

    /// Reads it from the start of `bytes`.
    fn load(bytes: &[u8]) -> Self;

    /// Writes it to the start of `bytes`.
    fn store(&self, bytes: &mut [u8]);
}

impl ActionMemory for () {
    #[inline(always)]
    fn load(_: &[u8]) {}

    #[inline(always)]
    fn store(&self, _: &mut [u8]) {}
}

/// A [`Call`] whose memory is still bytes.
pub struct Turn<'a> {
    pub(crate) starting: bool,
    pub(crate) now: Time,
    /// The agent's bytes, from the action's memory on.
    pub(crate) memory: &'a mut [u8],
}

impl Turn<'_> {
    /// Runs the action on its memory, and keeps what it left there.
    #[inline(always)]
    pub fn take<M: ActionMemory>(self, action: impl FnOnce(Call<'_, M>) -> Status) -> Status {
        if self.memory.len() < M::BYTES {
            rarely();
            return Status::Failure;
        }
        let mut memory = if self.starting { M::default() } else { M::load(self.memory) };
        let status = action(Call { starting: self.starting, now: self.now, memory: &mut memory });
        memory.store(self.memory);
        status
    }
}

/// Keeps its input only if this crate has the `alloc` feature, which generated code cannot see.
#[cfg(feature = "alloc")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_alloc {
    ($($item:item)*) => { $($item)* };
}

/// Keeps its input only if this crate has the `alloc` feature, which generated code cannot see.
#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_alloc {
    ($($item:item)*) => {};
}
