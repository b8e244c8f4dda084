//! Many agents of one behaviour, ticked together.

mod agent_ref;
mod by_name;
mod chunk;
mod columns;
mod comparison;
mod loops;
mod partition;
mod results;
mod set;
mod sleep;
mod sweep;
mod worklist;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

pub use self::chunk::Chunk;
use self::chunk::Job;
pub use self::columns::Columnar;
use self::set::AgentSet;
use crate::format::Data;
use crate::migrate::Reload;
use crate::{Agent, Behaviour, Bindings, Dispatch, Fault, Reloaded, Status, Time, Variable, View};

/// Agents in a chunk: enough that each instruction finds many, and few enough that they stay in the nearest cache.
const SIZE: usize = 1024;

/// Gives each agent of a crowd its host.
///
/// A slice or a `Vec` of hosts does. So can one value that holds the whole world: it notes the index and gives itself.
pub trait Hosts {
    /// What carries out an agent's conditions, queries and actions.
    type Host: ?Sized;

    /// The host of the agent at this [index](Member::index), which [`Chunk::tick`] counts from its own first agent.
    ///
    /// It is asked for before every call. A tick checks only the highest index beforehand: an agent below that one
    /// without a host has its actions fail.
    fn host(&mut self, index: usize) -> Option<&mut Self::Host>;
}

impl<H> Hosts for [H] {
    type Host = H;

    #[inline(always)]
    fn host(&mut self, index: usize) -> Option<&mut H> {
        self.get_mut(index)
    }
}

impl<H> Hosts for Vec<H> {
    type Host = H;

    #[inline(always)]
    fn host(&mut self, index: usize) -> Option<&mut H> {
        self.get_mut(index)
    }
}

/// One agent of a [`Crowd`]. Once that is removed, it names no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    index: u32,
    generation: u32,
}

impl Member {
    /// Its place in the columns and among the hosts. That never changes, and goes to a new agent once it is removed.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// What a tick does not need to know of an agent.
#[derive(Clone, Copy)]
struct Record {
    generation: u32,
    seed: u64,
}

/// Many agents of one behaviour, with their variables in columns.
///
/// A tick carries out each instruction for all the agents that reach it, and skips those that only wait for a timer.
/// Each agent sees the calls that it would see alone, but the calls of different agents are interleaved.
///
/// Methods that take a [`Member`] do nothing if it has been removed, and say so in their result.
///
/// ```
/// # use aicc_runtime::{Crowd, Status, Time};
/// # use aicc_rust_game::{examples::*, goblin};
/// let mut crowd = Crowd::new(&goblin::load(GOBLIN)?);
/// let members = [1, 2].map(|seed| crowd.spawn(seed));
/// crowd.fill(goblin::variables::HEALTH, &[100.0, 15.0]);
/// crowd.tick(&mut vec![Body, Body], Time::ZERO);
///
/// assert_eq!(crowd.status(members[1]), Some(Status::Running));
/// assert!(crowd.remove(members[1], &mut Body, Time::ZERO));
/// assert_eq!(crowd.status(members[1]), None);
/// # Ok::<(), aicc_runtime::LoadError>(())
/// ```
pub struct Crowd<S: Bindings> {
    behaviour: Behaviour<S>,
    chunks: Vec<Chunk<S>>,
    records: Vec<Record>,
    vacant: Vec<u32>,
    /// A buffer for one agent's bytes, laid out as in an [`Agent`].
    buffer: Box<[u8]>,
    /// For each chunk, those to tick of a subset.
    chosen: Vec<AgentSet>,
}

impl<S: Bindings> Crowd<S> {
    /// A crowd with nobody in it.
    pub fn new(behaviour: &Behaviour<S>) -> Self {
        let (behaviour, buffer) = (behaviour.clone(), behaviour.zeroed_agent());
        Crowd { behaviour, chunks: Vec::new(), records: Vec::new(), vacant: Vec::new(), buffer, chosen: Vec::new() }
    }

    /// The behaviour that its agents run.
    pub fn behaviour(&self) -> &Behaviour<S> {
        &self.behaviour
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.records.len() - self.vacant.len()
    }

    /// One more than the highest [index](Member::index) that it has given out, and so how many hosts it needs.
    pub fn index_bound(&self) -> usize {
        self.records.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its agents, in the order of their indices.
    pub fn members(&self) -> impl Iterator<Item = Member> {
        let indices = self.chunks.iter().flat_map(|chunk| chunk.alive.iter().map(|index| chunk.range.start + index));
        indices.map(|index| self.member(index))
    }

    /// Whether the agent has not been removed.
    pub fn contains(&self, member: Member) -> bool {
        self.find(member).is_some()
    }

    /// Adds a new agent, whose random numbers follow from `seed`.
    pub fn spawn(&mut self, seed: u64) -> Member {
        let _right_size = self.behaviour.spawn_in(&mut self.buffer, seed);
        self.add_from_buffer(seed)
    }

    /// Adds an agent where it is in its behaviour, such as one that was restored from a save.
    ///
    /// # Errors
    ///
    /// Gives the agent back if it runs another blob. [`Agent::reload`] moves it onto the crowd's.
    pub fn insert(&mut self, agent: Agent<S>) -> Result<Member, Agent<S>> {
        if agent.behaviour.fingerprint() != self.behaviour.fingerprint() || agent.memory.len() != self.buffer.len() {
            return Err(agent);
        }
        self.buffer = agent.memory;
        Ok(self.add_from_buffer(agent.seed))
    }

    /// A copy of an agent, to save for instance. Events that wait for it are not part of it.
    pub fn agent(&self, member: Member) -> Option<Agent<S>> {
        let (chunk, index) = self.find(member)?;
        let mut memory = self.behaviour.zeroed_agent();
        self.chunks[chunk].copy_out(index, &mut memory);
        Some(Agent { behaviour: self.behaviour.clone(), memory, seed: self.records[member.index()].seed })
    }

    /// Stops an agent and removes it.
    pub fn remove<H: ?Sized>(&mut self, member: Member, host: &mut H, now: Time) -> bool
    where
        S: Dispatch<H>,
    {
        let Some((chunk, index)) = self.find(member) else { return false };
        self.stop(member, host, now);
        self.chunks[chunk].drop_events(&AgentSet::only(index));
        self.chunks[chunk].faults.retain(|&(faulty, _)| usize::from(faulty) != index);
        self.chunks[chunk].alive.remove(index);
        self.records[member.index()].generation = member.generation.wrapping_add(1);
        self.vacant.push(member.index);
        true
    }

    /// Halts an agent's actions and leaves its states. Its next tick starts afresh, with its variables kept.
    pub fn stop<H: ?Sized>(&mut self, member: Member, host: &mut H, now: Time) -> bool
    where
        S: Dispatch<H>,
    {
        let Some((chunk, index)) = self.find(member) else { return false };
        self.chunks[chunk].copy_out(index, &mut self.buffer);
        self.behaviour.stop(&mut self.buffer, host, now);
        self.chunks[chunk].copy_in(index, &self.buffer);
        true
    }

    /// One agent's variable.
    pub fn get<T: Data>(&self, member: Member, variable: Variable<T>) -> Option<T> {
        let (chunk, index) = self.find(member)?;
        Some(T::from_raw(self.chunks[chunk].columns.all.get(variable.position())?.get(index)))
    }

    /// Sets one agent's variable.
    pub fn set<T: Data>(&mut self, member: Member, variable: Variable<T>, value: T) -> bool {
        let Some((chunk, index)) = self.find(member) else { return false };
        let column = self.chunks[chunk].columns.all.get_mut(variable.position());
        column.map(|column| column.set(index, value.to_raw())).is_some()
    }

    /// Sets a variable of each agent to the value at its index, as far as there are values.
    pub fn fill<T: Data>(&mut self, variable: Variable<T>, values: &[T]) {
        for (chunk, values) in self.chunks.iter_mut().zip(values.chunks(SIZE)) {
            chunk.columns.all.get_mut(variable.position()).into_iter().for_each(|column| column.fill(values));
        }
    }

    /// Its agents in parts, whose columns can be read as slices.
    pub fn chunks(&self) -> &[Chunk<S>] {
        &self.chunks
    }

    /// Its agents in parts, to fill their columns in place or to tick them on several threads.
    ///
    /// Swapping them, within this crowd or with another's, is a logic error: later calls may mix up agents, or panic.
    pub fn chunks_mut(&mut self) -> &mut [Chunk<S>] {
        &mut self.chunks
    }

    /// Keeps an event for an agent's next tick. It allocates only when more wait in its chunk than ever before.
    pub fn send(&mut self, member: Member, event: S::Event) -> bool {
        self.find(member).map(|(chunk, index)| self.chunks[chunk].send(index, event)).is_some()
    }

    /// Runs one tick of every agent at the time `now`, and gives the first fault.
    pub fn tick<G: Hosts + ?Sized>(&mut self, hosts: &mut G, now: Time) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.run(Job::Tick, hosts, now)
    }

    /// Runs one tick of some of the agents, each once. The others keep their events.
    pub fn tick_only<G: Hosts + ?Sized>(
        &mut self,
        members: impl IntoIterator<Item = Member>,
        hosts: &mut G,
        now: Time,
    ) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.chosen.fill(AgentSet::default());
        for member in members {
            self.find(member).into_iter().for_each(|(chunk, index)| self.chosen[chunk].insert(index));
        }
        let chunks = self.chunks.iter_mut().zip(&self.chosen);
        chunks
            .fold(None, |fault, (chunk, &agents)| fault.or(chunk.run(Job::Tick, agents, hosts, chunk.range.start, now)))
    }

    /// Runs the hooks that each agent's active states have for a phase, and gives the first fault.
    pub fn phase<G: Hosts + ?Sized>(&mut self, hosts: &mut G, now: Time, phase: S::Phase) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.run(Job::Phase(self.behaviour.phase_code(phase.into())), hosts, now)
    }

    /// The result of an agent's last tick; `Running` before its first.
    pub fn status(&self, member: Member) -> Option<Status> {
        self.find(member).map(|(chunk, index)| self.chunks[chunk].results.get(index))
    }

    /// The faults of the last tick or phase.
    pub fn faults(&self) -> impl Iterator<Item = (Member, Fault)> {
        self.chunks.iter().flat_map(move |chunk| {
            chunk.faults.iter().map(move |&(index, fault)| (self.member(chunk.range.start + usize::from(index)), fault))
        })
    }

    /// What an agent is doing at the time `now`. It borrows the crowd mutably to gather the agent's bytes.
    pub fn view(&mut self, member: Member, now: Time) -> Option<View<'_>> {
        let (chunk, index) = self.find(member)?;
        self.chunks[chunk].copy_out(index, &mut self.buffer);
        Some(self.behaviour.view(&self.buffer, now))
    }

    /// Moves every agent onto an edited behaviour, as [`Agent::reload`] does.
    ///
    /// With too few hosts nothing changes, and the fault is [`Fault::NoHost`].
    pub fn reload<G: Hosts + ?Sized>(&mut self, edited: &Behaviour<S>, hosts: &mut G, now: Time) -> Reloaded
    where
        S: Dispatch<G::Host>,
    {
        let mut report = Reloaded::default();
        if self.members().any(|member| hosts.host(member.index()).is_none()) {
            return Reloaded { fault: Some(Fault::NoHost), ..report };
        }
        let mut moved = edited.zeroed_agent();
        Reload::between(&self.behaviour, edited, |reload| {
            for chunk in &mut self.chunks {
                let mut reloaded = chunk.reloaded(edited);
                for index in chunk.alive.iter() {
                    let Some(host) = hosts.host(chunk.range.start + index) else { continue };
                    chunk.copy_out(index, &mut self.buffer);
                    let seed = self.records[chunk.range.start + index].seed;
                    report += reload.apply(&mut self.buffer, &mut moved, seed, host, now);
                    reloaded.copy_in(index, &moved);
                }
                *chunk = reloaded;
            }
        });
        (self.behaviour, self.buffer) = (edited.clone(), moved);
        report
    }

    fn run<G: Hosts + ?Sized>(&mut self, job: Job, hosts: &mut G, now: Time) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.chunks
            .iter_mut()
            .fold(None, |fault, chunk| fault.or(chunk.run(job, chunk.alive, hosts, chunk.range.start, now)))
    }

    /// Adds the agent whose bytes are in `buffer`.
    fn add_from_buffer(&mut self, seed: u64) -> Member {
        let index = self.vacant.pop().map_or(self.records.len(), |index| index as usize);
        if index == self.records.len() {
            self.records.push(Record { generation: 0, seed });
        }
        if index / SIZE == self.chunks.len() {
            self.chunks.push(Chunk::new(&self.behaviour, index));
            self.chosen.push(AgentSet::default());
        }
        self.records[index].seed = seed;
        self.chunks[index / SIZE].copy_in(index % SIZE, &self.buffer);
        self.chunks[index / SIZE].results.clear(&AgentSet::only(index % SIZE));
        self.member(index)
    }

    fn member(&self, index: usize) -> Member {
        Member { index: index as u32, generation: self.records[index].generation }
    }

    /// The position of its chunk, and its index there.
    fn find(&self, member: Member) -> Option<(usize, usize)> {
        let (chunk, index) = (member.index() / SIZE, member.index() % SIZE);
        let is_current = self.records.get(member.index())?.generation == member.generation;
        (is_current && self.chunks[chunk].alive.contains(index)).then_some((chunk, index))
    }
}

impl<S: Bindings> fmt::Debug for Crowd<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("behaviour", &self.behaviour).field("len", &self.len()).finish_non_exhaustive()
    }
}
