//! Registration by name, for games that want no generated code.
//!
//! The game says what it has, with a closure for each condition, query and action, and each blob is checked against that
//! when it is loaded. Names and types are those of the schema that the blob was compiled with.
//!
//! ```
//! use aicc_runtime::{Call, Registry, Status, Time};
//! # use aicc_rust_game::examples::GOBLIN;
//!
//! struct Goblin {
//!     x: f32,
//! }
//!
//! let mut game = Registry::<Goblin>::builder();
//! let distance = game.variable("distance", 100.0);
//! game.condition("in_range", ["range"], |goblin: &Goblin, range: f32| goblin.x <= range);
//! game.action("chase", [], |goblin: &mut Goblin, _: Call| {
//!     goblin.x -= 1.0;
//!     Status::Running
//! });
//! // And so on, for all that the blob uses.
//! # game.variable("health", 100.0);
//! # for name in ["flee", "attack", "patrol"] {
//! #     game.action(name, [], |_: &mut Goblin, _: Call| Status::Running);
//! # }
//!
//! let (mut agent, mut goblin) = (game.finish()?.load(GOBLIN)?.spawn(0), Goblin { x: 8.0 });
//! agent.blackboard_mut().set(distance, goblin.x);
//! agent.tick(&mut goblin, Time::ZERO, &[]);
//! assert_eq!(goblin.x, 7.0);
//! # Ok::<(), aicc_runtime::registry::Error>(())
//! ```

mod blackboard;
mod builder;
mod closures;
mod error;
mod types;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub use blackboard::Blackboard;
use blackboard::Keys;
pub use builder::{Action, Builder, GroupBuilder};
pub use closures::{Acts, Asks, Does, Lists};
pub use error::Error;
#[doc(hidden)]
pub use error::load;
pub use types::{Enum, Event, EventWith, Fields, Memory, Payload, Phase, Typed};

pub use crate::dynamic::Group;
use crate::format::{FunctionId, GroupItemId, PhaseId, Raw};
use crate::group::GroupRequest;
use crate::host::{Arguments, ListBuffer, Observation, States, Turn};
use crate::memory::Signature;
use crate::{Behaviour, Bindings, Dispatch, StatePath, Status, Time, dynamic};

/// All that a game has registered, for a host of type `H`. Clones share it.
///
/// Agents hold on to it, so `H` should borrow nothing. A host that borrows from the frame needs generated code.
pub struct Registry<H: ?Sized> {
    schema: dynamic::Schema,
    closures: Arc<Closures<H>>,
    keys: Arc<Keys>,
}

type Listener<H> = Box<dyn Fn(&mut H, StatePath<'_>) + Send + Sync>;
type EventListener<H> = Box<dyn Fn(&mut H, Event) + Send + Sync>;
type Halt<H> = Box<dyn Fn(&mut H, &[u8]) + Send + Sync>;
type Ask<H> = Box<dyn Fn(&H, Arguments<'_>) -> Raw + Send + Sync>;
type Fill<H> = Box<dyn Fn(&H, Arguments<'_>, &mut ListBuffer) + Send + Sync>;
type Do<H> = Box<dyn Fn(&mut H, Arguments<'_>) + Send + Sync>;
type Act<H> = Box<dyn Fn(&mut H, Turn<'_>, Arguments<'_>) -> Status + Send + Sync>;
type Lender<H> = Arc<dyn Fn(&mut H) -> Option<&mut Group> + Send + Sync>;

struct Closures<H: ?Sized> {
    /// By their numbers in the schema.
    functions: Vec<Function<H>>,
    /// For each variable and token of a group, what lends that group.
    lenders: Vec<Lender<H>>,
    event_raised: Option<EventListener<H>>,
    state_entered: Option<Listener<H>>,
    state_left: Option<Listener<H>>,
}

enum Function<H: ?Sized> {
    Question(Ask<H>),
    List(Fill<H>),
    Instant(Do<H>),
    Lasting(Act<H>, Option<Halt<H>>),
}

impl<H: ?Sized> Registry<H> {
    /// Begins one with nothing in it.
    pub fn builder() -> Builder<H> {
        Builder::default()
    }

    /// Verifies a blob and links it to what is registered.
    ///
    /// # Errors
    ///
    /// If the bytes are no sound blob, or with everything that it needs and that is missing or different.
    pub fn load(&self, blob: &[u8]) -> Result<Behaviour<Self>, Error> {
        load(self.clone(), blob)
    }

    /// A new group with its defaults, if anything is registered in a group of this name.
    pub fn group(&self, name: &str) -> Option<Group> {
        Group::new(&self.schema, name)
    }

    #[inline]
    fn function(&self, function: FunctionId) -> Option<&Function<H>> {
        self.closures.functions.get(usize::from(function.0))
    }
}

impl<H: ?Sized> Clone for Registry<H> {
    fn clone(&self) -> Self {
        Registry { schema: self.schema.clone(), closures: Arc::clone(&self.closures), keys: Arc::clone(&self.keys) }
    }
}

impl<H: ?Sized> fmt::Debug for Registry<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.schema.interface().items().map(|item| item.name())).finish()
    }
}

impl<H: ?Sized> Bindings for Registry<H> {
    type Event = Event;
    type Phase = Phase;
    type Blackboard<B> = Blackboard<B>;

    /// The game has written its defaults out itself.
    const TAKES_DEFAULTS_FROM_BLOB: bool = false;

    fn schema(&self) -> &[u8] {
        self.schema.schema()
    }

    #[inline]
    fn blackboard<B>(bytes: B) -> Blackboard<B> {
        Blackboard(bytes, None)
    }

    #[inline]
    fn event_signatures(&self) -> &[Signature] {
        &self.keys.events
    }

    #[inline]
    fn phase_id(&self, Phase(id, signature): Phase) -> PhaseId {
        PhaseId(signature.position_among(&self.keys.phases, id.0.into()).map_or(u16::MAX, |position| position as u16))
    }

    #[inline]
    fn lend_blackboard<B>(&self, bytes: B) -> Blackboard<B> {
        Blackboard(bytes, Some(Arc::clone(&self.keys)))
    }
}

impl<H: ?Sized> Dispatch<H> for Registry<H> {
    #[inline]
    fn ask(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>) -> Raw {
        let Some(Function::Question(ask)) = self.function(function) else { return Raw::ZERO };
        ask(host, arguments)
    }

    #[inline]
    fn list(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>, items: &mut ListBuffer) {
        if let Some(Function::List(fill)) = self.function(function) {
            fill(host, arguments, items);
        }
    }

    #[inline]
    fn call(&self, host: &mut H, function: FunctionId, arguments: Arguments<'_>) {
        if let Some(Function::Instant(call)) = self.function(function) {
            call(host, arguments);
        }
    }

    #[inline]
    fn act(&self, host: &mut H, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status {
        let Some(Function::Lasting(act, _)) = self.function(function) else { return Status::Failure };
        act(host, turn, arguments)
    }

    fn halt(&self, host: &mut H, function: FunctionId, memory: &[u8]) {
        if let Some(Function::Lasting(_, Some(halt))) = self.function(function) {
            halt(host, memory);
        }
    }

    fn group(&self, host: &mut H, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
        let Some(call) = self.schema.group_call(item, request, now) else { return Raw::ZERO };
        let group = self.closures.lenders.get(usize::from(item.0)).and_then(|lend| lend(host));
        group.and_then(|group| group.serve(&call)).unwrap_or_else(|| call.without_group())
    }

    #[inline]
    fn observe(&self, host: &mut H, observation: Observation, states: States<'_>) {
        let Closures { event_raised, state_entered, state_left, .. } = &*self.closures;
        let (listener, state) = match (observation, event_raised) {
            (Observation::Raise(event), Some(listener)) => {
                let signature = self.keys.events.get(usize::from(event.0));
                return signature.into_iter().for_each(|&signature| listener(host, Event::plain(event, signature)));
            }
            (Observation::Enter(state), _) => (state_entered, state),
            (Observation::Exit(state), _) => (state_left, state),
            _ => return,
        };
        if let (Some(listener), Some(path)) = (listener, states.path(state)) {
            listener(host, path);
        }
    }
}
