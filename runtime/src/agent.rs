//! The state of one character.

use alloc::vec::Vec;
use core::fmt;

use crate::format::{Field, Role};
use crate::host::{Event, GivenEvent, Sent, WaitingEvent};
use crate::migrate::{self, Reload};
use crate::record::{self, Run, RunKind, Tap};
use crate::{Actions, Behaviour, Bindings, Dispatch, Fault, LoadError, Outcome, Recorder, Reloaded, Save};
use crate::{Time, Value, ValueError, View};

/// A behaviour, and where one character is in it.
///
/// Dropping an agent halts nothing: [`stop`](Agent::stop) it first if its actions must be told.
///
/// ```
/// # use aicc_runtime::Time;
/// # use aicc_rust_game::{examples::*, goblin};
/// let mut agent = goblin::load(GOBLIN)?.spawn(42);
/// let before = agent.snapshot();
/// agent.blackboard_mut().set_health(15.0);
/// agent.tick(&mut Body, Time::ZERO, &[]);
///
/// agent.roll_back(&before)?;
/// assert_eq!(agent.blackboard().health(), 100.0);
/// # Ok::<(), aicc_runtime::LoadError>(())
/// ```
pub struct Agent<S> {
    pub(crate) behaviour: Behaviour<S>,
    /// Its state, of the behaviour's `agent_size`, and then the events that wait. A tick checks the size anyway, so it
    /// costs nothing to look for them.
    pub(crate) memory: Vec<u8>,
    pub(crate) seed: u64,
    pub(crate) tap: Tap,
}

impl<S> Agent<S> {
    pub(crate) fn new(behaviour: &Behaviour<S>, memory: Vec<u8>, seed: u64) -> Self {
        Agent { behaviour: behaviour.clone(), memory, seed, tap: Tap::new(behaviour) }
    }
}

/// A copy of an agent's bytes and its waiting events, for rollback. It fits only the program that it was taken under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    fingerprint: u64,
    memory: Vec<u8>,
}

impl<S: Bindings> Agent<S> {
    /// The behaviour that it runs.
    pub fn behaviour(&self) -> &Behaviour<S> {
        &self.behaviour
    }

    /// The seed that it was first spawned with.
    #[doc(hidden)]
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Has the studio take it for another agent, which it replaces.
    #[doc(hidden)]
    pub fn take_place_of(&mut self, other: &Self) {
        self.tap.clone_from(&other.tap);
    }

    /// The seed of a new agent that would draw the same random numbers as this one does from now on.
    #[doc(hidden)]
    pub fn present_seed(&self) -> Option<u64> {
        let generator = self.behaviour.layout().variables().find(|variable| variable.role == Role::Generator)?;
        Some(u64::read_at(&self.memory, generator.offset))
    }

    /// A copy under another build of the same source and schema, such as one with probes. Nothing runs.
    #[doc(hidden)]
    pub fn in_build(&self, build: &Behaviour<S>, now: Time) -> Agent<S> {
        let (state, waiting) = self.memory.split_at(self.behaviour.agent_size());
        let mut memory = migrate::copy_to_build(&self.behaviour, state, build, now);
        memory.extend(waiting);
        Agent::new(build, memory, self.seed)
    }

    /// Keeps an event for its next tick. It allocates only when more wait than ever before.
    pub fn send(&mut self, event: S::Event) {
        GivenEvent::new(&event, self.behaviour.bindings().event_signatures()).inspect(|event| self.send_any(event));
    }

    pub(crate) fn send_any(&mut self, event: &impl Event) {
        let end = self.memory.len();
        self.memory.resize(end + self.behaviour.event_size(), 0);
        WaitingEvent::write(event, &mut self.memory[end..]);
    }

    /// Runs one tick at the time `now`, with the events that were [sent](Agent::send) to it and then `events`.
    #[inline(always)]
    pub fn tick<H: ?Sized>(&mut self, host: &mut H, now: Time, events: &[S::Event]) -> Outcome
    where
        S: Dispatch<H>,
    {
        if self.tap.is_on() {
            return self.tick_recorded(host, now, events, None);
        }
        if let Some(outcome) = self.behaviour.tick_native(&mut self.memory, host, now, events) {
            return outcome;
        }
        if self.memory.len() != self.behaviour.agent_size() {
            return self.tick_with_waiting(host, now, events);
        }
        self.behaviour.interpret(&mut self.memory, host, now, events)
    }

    #[cold]
    #[inline(never)]
    fn tick_with_waiting<H: ?Sized>(&mut self, host: &mut H, now: Time, events: &[S::Event]) -> Outcome
    where
        S: Dispatch<H>,
    {
        let (behaviour, (state, waiting)) = (&self.behaviour, self.behaviour.split(&mut self.memory));
        let sent = Sent::new(waiting, events, behaviour.bindings().event_signatures());
        let outcome = behaviour.run_from(behaviour.summary.tick, behaviour.bindings(), state, host, now, sent.as_ref());
        self.memory.truncate(behaviour.agent_size());
        outcome
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn tick_recorded<H: ?Sized>(
        &mut self,
        host: &mut H,
        now: Time,
        events: &[S::Event],
        recorder: Option<&mut Recorder<S>>,
    ) -> Outcome
    where
        S: Dispatch<H>,
    {
        let (behaviour, (state, waiting)) = (&self.behaviour, self.behaviour.split(&mut self.memory));
        let run = Run { behaviour, state, now, kind: RunKind::Tick(waiting, events) };
        let outcome = record::run(run, host, recorder, &mut self.tap, 0);
        self.memory.truncate(behaviour.agent_size());
        outcome
    }

    /// Runs the hooks that its active states have for a phase, and gives the fault, if there was one.
    pub fn phase<H: ?Sized>(&mut self, host: &mut H, now: Time, phase: S::Phase) -> Option<Fault>
    where
        S: Dispatch<H>,
    {
        if self.tap.is_on() {
            return self.phase_recorded(host, now, phase, None);
        }
        self.behaviour.phase(self.behaviour.split(&mut self.memory).0, host, now, phase)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn phase_recorded<H: ?Sized>(
        &mut self,
        host: &mut H,
        now: Time,
        phase: S::Phase,
        recorder: Option<&mut Recorder<S>>,
    ) -> Option<Fault>
    where
        S: Dispatch<H>,
    {
        let (behaviour, state) = (&self.behaviour, self.behaviour.split(&mut self.memory).0);
        let run = Run { behaviour, state, now, kind: RunKind::<S::Event>::Phase(behaviour.bindings().phase_id(phase)) };
        record::run(run, host, recorder, &mut self.tap, 0).fault
    }

    /// Halts its actions and leaves its states. Its next tick starts afresh, with its variables and its waiting
    /// events kept.
    pub fn stop<H: ?Sized>(&mut self, host: &mut H, now: Time)
    where
        S: Dispatch<H>,
    {
        self.behaviour.stop(self.behaviour.split(&mut self.memory).0, host, now);
    }

    /// Becomes a new agent of the same behaviour, without allocating. Nothing is halted, so [`stop`](Agent::stop) it first.
    pub fn respawn(&mut self, seed: u64) {
        self.memory.truncate(self.behaviour.agent_size());
        let _right_size = self.behaviour.spawn_in(&mut self.memory, seed);
        self.seed = seed;
    }

    /// Its variables, typed.
    #[inline]
    pub fn blackboard(&self) -> S::Blackboard<&[u8]> {
        self.behaviour.blackboard(&self.memory)
    }

    /// Its variables, typed and open to change.
    #[inline]
    pub fn blackboard_mut(&mut self) -> S::Blackboard<&mut [u8]> {
        self.behaviour.blackboard_mut(&mut self.memory)
    }

    /// Sets a variable of the blackboard or of the behaviour's `vars` by name. A `Timer` goes on from `now`.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or it has another type.
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>, now: Time) -> Result<(), ValueError> {
        self.behaviour.set(&mut self.memory, name, value.into(), now)
    }

    /// Overrides one of the behaviour's `params` for this agent, from now on and through edits and saves.
    ///
    /// # Errors
    ///
    /// If it is not among the [`params`](View::params), or has another type.
    pub fn tune<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), ValueError> {
        self.behaviour.tune(&mut self.memory, name, value.into())
    }

    /// Takes a [`tune`](Agent::tune) back, so that the parameter follows the file again.
    ///
    /// # Errors
    ///
    /// If it is not among the [`params`](View::params).
    pub fn untune(&mut self, name: &str) -> Result<(), ValueError> {
        self.behaviour.untune(&mut self.memory, name)
    }

    /// What it is doing at the time `now`: its states, its running nodes and its variables.
    pub fn view(&self, now: Time) -> View<'_> {
        self.behaviour.view(&self.memory, now)
    }

    /// Moves it onto an edited behaviour. It goes on wherever that allows, and what is gone is halted or left.
    pub fn reload<H: ?Sized>(&mut self, edited: &Behaviour<S>, host: &mut H, now: Time) -> Reloaded
    where
        S: Dispatch<H>,
    {
        let mut moved = edited.zeroed_agent();
        let (state, waiting) = self.behaviour.split(&mut self.memory);
        let report = Reload::between(&self.behaviour, edited, |reload| {
            let mut report = reload.apply(state, &mut moved, self.seed, host, now);
            report += reload.carry_events(waiting, &mut moved);
            report
        });
        (self.behaviour, self.memory) = (edited.clone(), moved);
        report
    }

    /// All of the agent at the time `now`, in a form that later versions of the behaviour and the game can restore.
    pub fn save(&self, now: Time) -> Save {
        Save::of(self, now)
    }

    /// Becomes the saved agent, under its present behaviour and the clock of `now`. What it was doing is not halted.
    ///
    /// `host` is called only if the behaviour was edited since, to begin what now stands in the place of what is gone.
    ///
    /// # Errors
    ///
    /// If the save is damaged, foreign or newer. The agent then stays as it was.
    pub fn restore<H: ?Sized>(
        &mut self,
        save: impl AsRef<[u8]>,
        actions: Actions,
        host: &mut H,
        now: Time,
    ) -> Result<Reloaded, LoadError>
    where
        S: Dispatch<H>,
    {
        let (restored, report) = migrate::restore(self, save.as_ref(), actions, host, now)?;
        (self.memory, self.seed) = (restored.memory, restored.seed);
        Ok(report)
    }

    /// A copy of its bytes, and of the events that wait.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { fingerprint: self.behaviour.fingerprint(), memory: self.memory.clone() }
    }

    /// Overwrites an earlier snapshot, without allocating if that has room.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.fingerprint = self.behaviour.fingerprint();
        snapshot.memory.clone_from(&self.memory);
    }

    /// Goes back to a snapshot, without a call to the game.
    ///
    /// # Errors
    ///
    /// [`LoadError::OtherProgram`] if it was taken under another blob or schema.
    pub fn roll_back(&mut self, snapshot: &Snapshot) -> Result<(), LoadError> {
        if snapshot.fingerprint != self.behaviour.fingerprint() {
            return Err(LoadError::OtherProgram);
        }
        self.memory.clone_from(&snapshot.memory);
        Ok(())
    }
}

impl<S> Clone for Agent<S> {
    fn clone(&self) -> Self {
        Agent::new(&self.behaviour, self.memory.clone(), self.seed)
    }
}

impl<S: Bindings> fmt::Debug for Agent<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("behaviour", &self.behaviour).finish_non_exhaustive()
    }
}
