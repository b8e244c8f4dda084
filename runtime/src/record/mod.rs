//! Records what one agent was told, so that `aicc view` can run its ticks again and show why it acted as it did.
//!
//! A recording is a container with the game's schema, the blob and its hash, and a list of moments. A moment is a
//! tick or a phase: its length, a [`Head`], the agent's bytes before it, its events, and each [`Reply`] of the game.
//! What ran under earlier versions of the behaviour stands inside it, as recordings of the same form.

mod capture;
mod history;
#[cfg(not(feature = "studio"))]
mod no_tap;
mod replay;
mod ring;

use alloc::vec::Vec;
use core::fmt;

pub(crate) use self::capture::{Run, RunKind, Sink};
pub use self::history::{HasVersion, History};
#[cfg(not(feature = "studio"))]
pub(crate) use self::no_tap::Tap;
pub use self::replay::{Moment, Recording, Replies};
use crate::format::{EntryKind, EventId, FunctionId, Interface, Item, PhaseId, Raw};
use crate::host::Event;
#[cfg(feature = "studio")]
pub(crate) use crate::studio::Tap;
use crate::{Agent, Behaviour, Bindings, Dispatch, Fault, Outcome, Status, Time};

records! {
    /// What opens a moment.
    Head {
        /// How many ticks the recorder had begun.
        ticks: u64,
        now: u64,
        is_tick: bool,
        phase: PhaseId,
        /// Each is its id, then a [`Raw`] for each of its fields.
        events: u32,
    }

    /// What a call of the game gave. A [`Raw`] follows for each `Out` parameter. A list's answer is its
    /// length, and a [`Raw`] follows for each item. A group's reply has no function.
    Reply {
        function: FunctionId,
        answer: Raw,
    }
}

/// An action's result is recorded as its position here.
const RESULTS: [Status; 3] = [Status::Success, Status::Failure, Status::Running];

/// Keeps the latest ticks of one agent, for `aicc view` to show in its debugger.
///
/// Call [`tick`](Recorder::tick) and [`phase`](Recorder::phase) in place of the agent's own. They do the same, and
/// allocate nothing. Any blob will do, a stripped one too, and other agents pay nothing.
///
/// The recording goes on through reloads. For a member of a crowd, see [`set_recorder`](crate::Crowd::set_recorder).
///
/// ```
/// # use aicc_runtime::{Recorder, Time};
/// # use aicc_rust_game::{examples::*, goblin};
/// # let folder = tempfile::tempdir()?;
/// let mut agent = goblin::load(GOBLIN)?.spawn(0);
/// let mut recorder = Recorder::new(1 << 20);
/// for frame in 0..60 {
///     recorder.tick(&mut agent, &mut Body, Time::from_secs_f64(f64::from(frame) / 60.0), &[]);
/// }
/// std::fs::write(folder.path().join("goblin.air"), recorder.to_bytes())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder<S> {
    history: History<Behaviour<S>>,
    ticks: u64,
}

impl<S: Bindings> Recorder<S> {
    /// A recorder that allocates `bytes` now, up to 1 GiB, and forgets the oldest ticks to stay within them.
    ///
    /// A tick takes the [agent's size](crate::Program::agent_size), 27 bytes, 14 for each call of the game or
    /// use of a group, 2 for each event, and 12 for each `Out` argument, item of a list and field of an event.
    pub fn new(bytes: usize) -> Self {
        Recorder { history: History::new(bytes), ticks: 0 }
    }

    /// [`Agent::tick`], recorded.
    pub fn tick<H: ?Sized>(&mut self, agent: &mut Agent<S>, host: &mut H, now: Time, events: &[S::Event]) -> Outcome
    where
        S: Dispatch<H>,
    {
        agent.tick_recorded(host, now, events, Some(self))
    }

    /// [`Agent::phase`], recorded.
    pub fn phase<H: ?Sized>(&mut self, agent: &mut Agent<S>, host: &mut H, now: Time, phase: S::Phase) -> Option<Fault>
    where
        S: Dispatch<H>,
    {
        agent.phase_recorded(host, now, phase, Some(self))
    }

    /// The recording so far, as the contents of a file for `aicc view`. By custom its name ends in `.air`.
    ///
    /// It holds the blob, so it still opens when the source or the compiler has changed.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.history.to_bytes()
    }
}

impl<S> fmt::Debug for Recorder<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}

/// Runs a tick or a phase for those who record it. `index` is the agent's in its crowd, or 0.
pub(crate) fn run<S: Dispatch<H>, E: Event, H: ?Sized>(
    run: Run<'_, S, E>,
    host: &mut H,
    recorder: Option<&mut Recorder<S>>,
    tap: &mut Tap,
    index: usize,
) -> Outcome {
    let Some(Recorder { history, ticks }) = recorder else { return tap.run(index, run, host, 0, &mut Discard) };
    *ticks += u64::from(run.is_tick());
    let behaviour = run.behaviour;
    history.add(behaviour.version(), || behaviour.clone(), |sink| tap.run(index, run, host, *ticks, sink))
}

struct Discard;

impl Sink for Discard {
    fn extend(&mut self, _: &[u8]) {}
}

fn event(schema: Interface<'_>, id: EventId) -> Option<Item<'_>> {
    schema.of_kind(EntryKind::Event).find(|event| event.link() == usize::from(id.0))
}

fn field_count(schema: Interface<'_>, id: EventId) -> usize {
    event(schema, id).map_or(0, |event| event.members().count())
}

/// The positions of a function's `Out` parameters.
fn outs(function: Item<'_>) -> impl Iterator<Item = usize> {
    function.parameters().filter(|parameter| parameter.kind() == EntryKind::OutParameter).map(|out| out.link())
}
