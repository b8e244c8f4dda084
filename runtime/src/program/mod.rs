//! A loaded blob, and the calls that run it on memory that the caller provides.

mod running;

use core::fmt;

use crate::engine::{Machine, with_registers};
use crate::format::{Container, Directory, Interface, Magic, PhaseId, Raw, Role, StateId, Summary, Target, hash_on};
use crate::host::NoGame;
use crate::link::Fit;
use crate::memory::{Layout, SingleAgent};
use crate::{Bindings, Dispatch, Fault, LoadError, Origin, Outcome, Param, StatePath, Time, Value, ValueError, View};
use crate::{limits, link, verify};

/// A verified blob, linked to the game's schema `S`. It never changes, and any number of agents and threads share it.
///
/// An agent is [`agent_size`](Program::agent_size) plain bytes at any alignment; a copy of them is a snapshot.
/// `B` is the buffer that holds the blob, such as `&mut [u8]` or an array.
///
/// ```
/// # use aicc_runtime::{Program, Status, Time};
/// # use aicc_rust_game::{examples::*, goblin};
/// let mut buffer = [0; GOBLIN.len()];
/// buffer.copy_from_slice(GOBLIN);
/// let program = Program::load(goblin::Schema, &mut buffer[..])?;
///
/// let mut room = [0; 64];
/// let agent = &mut room[..program.agent_size()];
/// program.spawn_in(agent, 42)?;
/// assert_eq!(program.tick(agent, &mut Body, Time::ZERO, &[]).status, Status::Running);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Program<S, B> {
    bindings: S,
    bytes: B,
    directory: Directory,
    schema_directory: Directory,
    pub(crate) summary: Summary,
    agent_size: usize,
    /// Of the blob as it was before linking.
    #[doc(hidden)]
    pub content_hash: u64,
    /// Its place among the behaviours that the schema has as Rust.
    native: Option<u32>,
}

/// A rewrite of a blob for a game, with how closely the result must then agree with that.
pub(crate) type Adapter<B> = (fn(Container<'_>, Interface<'_>) -> Option<B>, Fit);

impl<S: Bindings, B: AsRef<[u8]> + AsMut<[u8]>> Program<S, B> {
    /// Verifies the blob in `bytes` and links it there, so the buffer cannot be loaded a second time.
    ///
    /// # Errors
    ///
    /// If the bytes are truncated, damaged, foreign or newer, or need what the game does not register. Unlike
    /// a `Behaviour`, it has no room to rewrite calls, so each function must have just the parameters that the blob knows.
    pub fn load(bindings: S, bytes: B) -> Result<Self, LoadError> {
        Program::load_adapted(bindings, bytes, &[])
    }

    /// Each of the `adapters` may give other bytes for the verified blob, which fit the game better.
    pub(crate) fn load_adapted(bindings: S, mut bytes: B, adapters: &[Adapter<B>]) -> Result<Self, LoadError> {
        let mut directory = verify::blob(bytes.as_ref())?;
        let blob = Container { bytes: bytes.as_ref(), directory: &directory };
        let (own_bytes, content_hash, mut fit) = (blob.summary().own_bytes, blob.content_hash(), Fit::Exact);
        let schema_directory = Directory::read(bindings.schema(), Magic::Schema)?;
        let game = Container { bytes: bindings.schema(), directory: &schema_directory }.interface();
        for &(adapt, fit_after) in adapters {
            if let Some(adapted) = adapt(Container { bytes: bytes.as_ref(), directory: &directory }, game) {
                (directory, bytes, fit) = (verify::blob(adapted.as_ref())?, adapted, fit_after);
            }
        }
        let agent_size = own_bytes as usize + game.blackboard().len();
        if agent_size > limits::BYTES {
            return Err(LoadError::Damaged("its agents are too large"));
        }
        link::link::<S>(bytes.as_mut(), &mut directory, game, fit)?;
        let summary = Container { bytes: bytes.as_ref(), directory: &directory }.summary();
        let native = S::NATIVE.iter().position(|&hash| hash == content_hash).map(|index| index as u32);
        Ok(Program { bindings, bytes, directory, schema_directory, summary, agent_size, content_hash, native })
    }
}

impl<S: Bindings, B: AsRef<[u8]>> Program<S, B> {
    /// The schema that it was loaded with.
    pub fn bindings(&self) -> &S {
        &self.bindings
    }

    /// The behaviour and the schema that it was compiled from.
    pub fn origin(&self) -> Option<Origin<'_>> {
        self.blob().origin()
    }

    /// The bytes of one agent, its variables included.
    pub fn agent_size(&self) -> usize {
        self.agent_size
    }

    /// Whether the build script turned this very blob into Rust, which its ticks then run instead of the interpreter.
    pub fn is_native(&self) -> bool {
        self.native.is_some()
    }

    /// A hash of the blob and the schema. An agent's bytes mean the same under two programs that share it.
    pub fn fingerprint(&self) -> u64 {
        hash_on(self.directory.checksum, &self.schema_directory.checksum.to_le_bytes())
    }

    /// Makes `agent` a new agent, whose random numbers follow from `seed`.
    ///
    /// # Errors
    ///
    /// [`Fault::WrongSize`], unless it has [`agent_size`](Program::agent_size) bytes.
    pub fn spawn_in(&self, agent: &mut [u8], seed: u64) -> Result<(), Fault> {
        if agent.len() != self.agent_size {
            return Err(Fault::WrongSize);
        }
        let (own, blackboard) = agent.split_at_mut(self.own_bytes());
        own.fill(0);
        blackboard.iter_mut().zip(self.layout().schema.blackboard()).for_each(|(byte, default)| *byte = *default);
        if self.directory.overrides_defaults {
            link::defaults::override_blackboard(self.blob(), blackboard);
        }
        for variable in self.blob().variables().iter() {
            let value = match variable.role {
                Role::Generator => Raw([seed as u32, (seed >> 32) as u32, 0]),
                _ => variable.first_value(),
            };
            value.store(own, variable.slot.0 as usize, variable.width());
        }
        Ok(())
    }

    /// Runs one tick at the time `now`, with the events that the game has for it.
    #[inline(always)]
    pub fn tick<H: ?Sized>(&self, agent: &mut [u8], host: &mut H, now: Time, events: &[S::Event]) -> Outcome
    where
        S: Dispatch<H>,
    {
        match self.tick_native(agent, host, now, events) {
            Some(outcome) => outcome,
            None => self.interpret(agent, host, now, events),
        }
    }

    /// Runs the hooks that a graph's active states have for a phase, and gives the fault, if there was one.
    pub fn phase<H: ?Sized>(&self, agent: &mut [u8], host: &mut H, now: Time, phase: S::Phase) -> Option<Fault>
    where
        S: Dispatch<H>,
    {
        self.run_from(self.phase_code(self.bindings.phase_id(phase)), &self.bindings, agent, host, now, None).fault
    }

    /// Halts the agent's actions and leaves its states. Its next tick starts afresh, with its variables kept.
    pub fn stop<H: ?Sized>(&self, agent: &mut [u8], host: &mut H, now: Time) -> Option<Fault>
    where
        S: Dispatch<H>,
    {
        self.with_machine(agent, host, now, |machine| machine.stop())
    }

    /// The agent's variables, typed.
    #[inline]
    pub fn blackboard<'a>(&self, agent: &'a [u8]) -> S::Blackboard<&'a [u8]> {
        self.bindings.lend_blackboard(agent.get(self.own_bytes()..).unwrap_or_default())
    }

    /// The agent's variables, typed and open to change.
    #[inline]
    pub fn blackboard_mut<'a>(&self, agent: &'a mut [u8]) -> S::Blackboard<&'a mut [u8]> {
        self.bindings.lend_blackboard(agent.get_mut(self.own_bytes()..).unwrap_or_default())
    }

    /// Sets a variable of the blackboard or of the behaviour's `vars` by name. A `Timer` goes on from `now`.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or it has another type.
    pub fn set(&self, agent: &mut [u8], name: &str, value: Value<'_>, now: Time) -> Result<(), ValueError> {
        self.layout().set(agent, name, value, now)
    }

    /// What can be [tuned](Program::tune), with the file's values. [`View::params`] has those of one agent.
    pub fn params(&self) -> impl Iterator<Item = Param<'_>> {
        self.layout().params(None)
    }

    /// Overrides one of the behaviour's `params` for this agent, from now on and through edits and saves.
    ///
    /// # Errors
    ///
    /// If it is not among the [`params`](Program::params), or has another type.
    pub fn tune(&self, agent: &mut [u8], name: &str, value: Value<'_>) -> Result<(), ValueError> {
        self.set_param(agent, name, Some(value))
    }

    /// Takes a [`tune`](Program::tune) back, so that the parameter follows the file again.
    ///
    /// # Errors
    ///
    /// If it is not among the [`params`](Program::params).
    pub fn untune(&self, agent: &mut [u8], name: &str) -> Result<(), ValueError> {
        self.set_param(agent, name, None)
    }

    fn set_param(&self, agent: &mut [u8], name: &str, value: Option<Value<'_>>) -> Result<(), ValueError> {
        self.layout().tune(agent, name, value)?;
        if agent.len() == self.agent_size {
            with_registers(self.summary.registers, |registers| {
                let agent = SingleAgent { host: &mut (), own: agent, registers };
                Machine::new(self.blob(), &NoGame, agent, Time::ZERO, None)
                    .with_scratch(|machine| machine.follow_params(self.layout()));
            });
        }
        Ok(())
    }

    /// What the agent is doing at the time `now`: its states, its running nodes and its variables.
    pub fn view<'a>(&'a self, agent: &'a [u8], now: Time) -> View<'a> {
        View::new(self.layout(), agent, now)
    }

    /// The state with this whole path, such as `Combat.Melee`.
    pub fn state(&self, path: &str) -> Option<StateId> {
        self.layout().state(path)
    }

    /// The whole path of a state.
    pub fn path(&self, state: StateId) -> StatePath<'_> {
        StatePath::new(self.blob(), state)
    }

    /// A fault in words, with the name of its state or query.
    pub fn explain(&self, fault: Fault) -> impl fmt::Display {
        fmt::from_fn(move |f| match fault.state() {
            Some(StateId::ROOT) => write!(f, "in the graph: {fault}"),
            Some(state) => write!(f, "in {}: {fault}", self.path(state)),
            None if let Fault::TooManyItems(query) = fault
                && let Some(query) = self.layout().schema.function(query) =>
            {
                write!(f, "in {}: {fault}", query.name())
            }
            None => write!(f, "{fault}"),
        })
    }

    /// The blob as it is after linking.
    #[doc(hidden)]
    #[inline(always)]
    pub fn blob(&self) -> Container<'_> {
        Container { bytes: self.bytes.as_ref(), directory: &self.directory }
    }

    #[inline(always)]
    pub(crate) fn own_bytes(&self) -> usize {
        self.summary.own_bytes as usize
    }

    pub(crate) fn layout(&self) -> Layout<'_> {
        let schema = Container { bytes: self.bindings.schema(), directory: &self.schema_directory }.interface();
        Layout { blob: self.blob(), schema }
    }

    pub(crate) fn phase_code(&self, phase: PhaseId) -> Target {
        self.blob().phases().iter().find(|row| row.phase == phase).map_or(self.summary.other_phases, |row| row.code)
    }
}

impl<S: Bindings, B: AsRef<[u8]>> fmt::Debug for Program<S, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("fingerprint", &self.fingerprint()).finish_non_exhaustive()
    }
}
