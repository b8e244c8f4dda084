//! How the engine calls a game: through generated code, a schema that is known at run time, or closures.

mod call;
#[cfg(feature = "alloc")]
pub mod dynamic;
#[cfg(feature = "alloc")]
mod dynamic_group;
pub mod glue;
mod include;
mod list;
mod no_game;
#[cfg(feature = "alloc")]
pub mod registry;
mod sent;
#[cfg(feature = "alloc")]
mod variable_index;

pub use call::{ActionMemory, Arguments, Call, Turn};
pub use include::{Included, Includes};
pub use list::{List, ListBuffer};
pub(crate) use no_game::NoGame;
#[cfg(feature = "alloc")]
pub(crate) use sent::{GivenEvent, WaitingEvent};
pub(crate) use sent::{Sent, Waiting};

use crate::engine::NativeTick;
use crate::format::{Address, Container, EventId, FunctionId, GroupItemId, PhaseId, Raw};
use crate::group::GroupRequest;
use crate::memory::Signature;
use crate::{Fault, Outcome, StateId, StatePath, Status, Time};

/// A game's schema, as a type. Generated code implements it, and so does [`Registry`](crate::Registry).
pub trait Bindings {
    /// What the game sends to a tick.
    type Event: Event;
    /// What names a phase.
    type Phase: Into<PhaseId>;
    /// Typed access to the variables in `B`.
    type Blackboard<B>;

    /// Whether a blob's defaults override those in [`schema`](Self::schema), which is then a copy of the same file.
    #[doc(hidden)]
    const TAKES_DEFAULTS_FROM_BLOB: bool = true;

    /// What the [`Origin`](crate::Origin) of its blobs calls the schema, if that is known.
    #[doc(hidden)]
    const NAME: Option<&'static str> = None;

    /// The content hashes of the behaviours that [`Dispatch::tick_native`] has as Rust.
    #[doc(hidden)]
    const NATIVE: &'static [u64] = &[];

    #[doc(hidden)]
    fn schema(&self) -> &[u8];

    #[doc(hidden)]
    fn blackboard<B>(bytes: B) -> Self::Blackboard<B>;

    /// For a schema whose type does not tell its events from those of another.
    #[doc(hidden)]
    #[inline(always)]
    fn event_signatures(&self) -> &[Signature] {
        &[]
    }

    /// The phase's number in this schema. One that the schema lacks gets a number for which no state has hooks.
    #[doc(hidden)]
    #[inline(always)]
    fn phase_id(&self, phase: Self::Phase) -> PhaseId {
        phase.into()
    }

    /// For a schema whose type does not tell where its variables lie.
    #[doc(hidden)]
    #[inline(always)]
    fn lend_blackboard<B>(&self, bytes: B) -> Self::Blackboard<B> {
        Self::blackboard(bytes)
    }
}

/// A schema whose conditions, queries and actions a host of type `H` can carry out.
pub trait Dispatch<H: ?Sized>: Bindings {
    /// Comes just before each of the calls below, for a host whose callbacks can read their own agent. In a crowd, the
    /// bytes end before the blackboard.
    #[doc(hidden)]
    #[inline(always)]
    fn show_agent(&self, _host: &mut H, _agent: &[u8]) {}

    /// Asks a condition or a query.
    #[doc(hidden)]
    fn ask(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>) -> Raw;

    /// Asks a query that returns a list.
    #[doc(hidden)]
    #[inline(always)]
    fn list(&self, _host: &mut H, _function: FunctionId, _arguments: Arguments<'_>, _items: &mut ListBuffer) {}

    /// Calls an instant action.
    #[doc(hidden)]
    fn call(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>);

    /// Starts or resumes a lasting action.
    #[doc(hidden)]
    fn act(&self, host: &mut H, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status;

    #[doc(hidden)]
    fn halt(&self, host: &mut H, function: FunctionId, memory: &[u8]);

    /// Has an item of a group serve a request. A schema without groups is never asked.
    #[doc(hidden)]
    fn group(&self, _host: &mut H, _item: GroupItemId, _request: GroupRequest, _now: Time) -> Raw {
        Raw::ZERO
    }

    /// Runs the Rust for the behaviour at this index of [`Bindings::NATIVE`].
    #[doc(hidden)]
    fn tick_native(_index: u32, _tick: NativeTick<'_, Self, H>) -> Option<Outcome>
    where
        Self: Sized,
    {
        None
    }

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

    /// Which event it is in the schema that has these [events](Bindings::event_signatures), if any.
    #[inline(always)]
    fn id_among(&self, _events: &[Signature]) -> Option<EventId> {
        Some(self.id())
    }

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
