//! Many agents of one behaviour, ticked together.

mod agent_ref;
mod by_name;
mod chunk;
mod columns;
mod comparison;
mod events;
mod hosts;
mod loops;
mod member;
mod partition;
mod recording;
mod results;
mod save;
mod set;
mod sleep;
mod sweep;
mod worklist;

use alloc::vec::Vec;
use core::fmt;

pub use self::chunk::Chunk;
use self::chunk::Job;
pub use self::columns::Columnar;
pub(crate) use self::columns::Columns;
pub use self::hosts::Hosts;
pub use self::member::Member;
use self::member::{CrowdId, CrowdTag};
use self::set::AgentSet;
use crate::format::Data;
use crate::host::{Event, GivenEvent};
use crate::migrate::Reload;
use crate::record::Tap;
use crate::{Agent, Behaviour, Bindings, Dispatch, Fault, Reloaded, Status, Time, Variable, View};

/// Agents in a chunk: enough that each instruction finds many, and few enough that they stay in the nearest cache.
const SIZE: usize = 1024;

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
/// Methods that take a [`Member`] do nothing if it has been removed or is of another crowd, and say so in their result.
///
/// ```
/// # use aicc_runtime::{Crowd, Status, Time};
/// # use aicc_rust_game::{examples::*, goblin};
/// let mut crowd = Crowd::new(&goblin::load(GOBLIN)?);
/// let members = [1, 2].map(|seed| crowd.spawn(seed));
/// crowd.fill(goblin::variables::HEALTH, &[100.0, 15.0]);
/// assert_eq!(crowd.tick(&mut vec![Body, Body], Time::ZERO), None);
///
/// assert_eq!(crowd.status(members[1]), Some(Status::Running));
/// assert!(crowd.remove(members[1], &mut Body, Time::ZERO));
/// assert_eq!(crowd.status(members[1]), None);
/// # Ok::<(), aicc_runtime::LoadError>(())
/// ```
pub struct Crowd<S: Bindings> {
    id: CrowdId,
    tag: CrowdTag,
    behaviour: Behaviour<S>,
    /// In the order of their indices, unless the game has swapped some.
    chunks: Vec<Chunk<S>>,
    records: Vec<Record>,
    vacant: Vec<u32>,
    /// A buffer for one agent's bytes, laid out as in an [`Agent`].
    buffer: Vec<u8>,
    /// For each chunk, those to tick of a subset.
    chosen: Vec<AgentSet>,
    pub(crate) tap: Tap,
}

impl<S: Bindings> Crowd<S> {
    /// A crowd with nobody in it.
    pub fn new(behaviour: &Behaviour<S>) -> Self {
        let (id, behaviour, buffer) = (CrowdId::next(), behaviour.clone(), behaviour.zeroed_agent());
        Crowd {
            id,
            tag: CrowdTag(id.0),
            tap: Tap::new(&behaviour),
            behaviour,
            chunks: Vec::new(),
            records: Vec::new(),
            vacant: Vec::new(),
            buffer,
            chosen: Vec::new(),
        }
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
        let indices = self.own_chunks().flat_map(|chunk| chunk.alive.iter().map(|index| chunk.range.start + index));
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

    /// Adds an agent where it is in its behaviour, with the events that wait for it.
    ///
    /// # Errors
    ///
    /// Gives the agent back if it runs another blob. [`Agent::reload`] moves it onto the crowd's.
    pub fn insert(&mut self, agent: Agent<S>) -> Result<Member, Agent<S>> {
        if agent.behaviour.fingerprint() != self.behaviour.fingerprint() {
            return Err(agent);
        }
        let (state, events) = agent.memory.split_at(self.buffer.len());
        self.buffer.copy_from_slice(state);
        let member = self.add_from_buffer(agent.seed);
        if let Some((chunk, index)) = self.find(member) {
            self.chunks[chunk].events.send_all(index, events);
        }
        Ok(member)
    }

    /// A copy of an agent, with the events that wait for it.
    pub fn agent(&self, member: Member) -> Option<Agent<S>> {
        let (chunk, index) = self.find(member)?;
        let mut memory = self.behaviour.zeroed_agent();
        self.chunks[chunk].copy_out(index, &mut memory);
        memory.extend(self.chunks[chunk].events.of(index).bytes());
        Some(Agent::new(&self.behaviour, memory, self.records[member.index()].seed))
    }

    /// Stops an agent and removes it.
    #[must_use = "nothing happens to a member that is removed, or of another crowd"]
    pub fn remove<H: ?Sized>(&mut self, member: Member, host: &mut H, now: Time) -> bool
    where
        S: Dispatch<H>,
    {
        let Some((chunk, index)) = self.find(member) else { return false };
        _ = self.stop(member, host, now);
        self.chunks[chunk].events.remove(&AgentSet::only(index));
        self.chunks[chunk].faults.retain(|&(faulty, _)| usize::from(faulty) != index);
        self.chunks[chunk].alive.remove(index);
        self.chunks[chunk].recorders.remove(index);
        self.tap.forget(member.index());
        self.records[member.index()].generation = member.generation.wrapping_add(1);
        self.vacant.push(member.index);
        true
    }

    /// Halts an agent's actions and leaves its states. Its next tick starts afresh, with its variables kept.
    #[must_use = "nothing happens to a member that is removed, or of another crowd"]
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

    /// One agent's variable, if the schema has it.
    pub fn get<T: Data>(&self, member: Member, variable: Variable<T>) -> Option<T> {
        let (chunk, index) = self.find(member)?;
        Some(T::from_raw(self.chunks[chunk].columns.of(variable)?.get(index)))
    }

    /// Sets one agent's variable, if the schema has it.
    #[must_use = "nothing happens to a member that is removed, or of another crowd"]
    pub fn set<T: Data>(&mut self, member: Member, variable: Variable<T>, value: T) -> bool {
        let Some((chunk, index)) = self.find(member) else { return false };
        let column = self.chunks[chunk].columns.of_mut(variable);
        column.map(|column| column.set(index, value.to_raw())).is_some()
    }

    /// Sets a variable of each agent to the value at its index, as far as there are values.
    ///
    /// If the schema has no such variable, the next tick gives [`Fault::UnknownVariable`].
    pub fn fill<T: Data>(&mut self, variable: Variable<T>, values: &[T]) {
        for chunk in self.chunks.iter_mut().filter(|chunk| chunk.crowd == self.id) {
            let values = values.get(chunk.range.start..).unwrap_or_default();
            chunk.column_to_write(variable).into_iter().for_each(|column| column.fill(values));
        }
    }

    /// Its agents in parts, whose columns can be read as slices.
    pub fn chunks(&self) -> &[Chunk<S>] {
        &self.chunks
    }

    /// Its agents in parts, to fill their columns in place or to tick them on several threads.
    ///
    /// Each call gives them in the order of their indices. One that was swapped into another crowd does not run there,
    /// and gives [`Fault::OtherCrowd`].
    pub fn chunks_mut(&mut self) -> &mut [Chunk<S>] {
        for chunk in &mut self.chunks {
            (chunk.is_in_other_crowd, chunk.crowd_bound) = (chunk.crowd != self.id, self.records.len());
        }
        if self.chunks.iter().all(|chunk| !chunk.is_in_other_crowd) {
            self.chunks.sort_unstable_by_key(|chunk| chunk.range.start);
        }
        &mut self.chunks
    }

    /// Keeps an event for an agent's next tick. It allocates only when more wait in its chunk than ever before.
    #[must_use = "nothing happens to a member that is removed, or of another crowd"]
    pub fn send(&mut self, member: Member, event: S::Event) -> bool {
        match GivenEvent::new(&event, self.behaviour.bindings().event_signatures()) {
            Some(event) => self.send_any(member, &event),
            None => self.contains(member),
        }
    }

    pub(crate) fn send_any(&mut self, member: Member, event: &impl Event) -> bool {
        self.find(member).map(|(chunk, index)| self.chunks[chunk].events.send(index, event)).is_some()
    }

    /// [Sends](Crowd::send) an event to every agent that it has now.
    pub fn broadcast(&mut self, event: S::Event) {
        let Some(event) = GivenEvent::new(&event, self.behaviour.bindings().event_signatures()) else { return };
        for chunk in self.chunks.iter_mut().filter(|chunk| chunk.crowd == self.id) {
            chunk.events.broadcast(&chunk.alive, &event);
        }
    }

    /// Runs one tick of every agent at the time `now`, and gives the first fault.
    #[must_use = "agents may have been skipped"]
    pub fn tick<G: Hosts + ?Sized>(&mut self, hosts: &mut G, now: Time) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.run(Job::Tick, hosts, now)
    }

    /// Runs one tick of the agents for whose index and host `is_due` holds. The others keep their events.
    #[must_use = "agents may have been skipped"]
    pub fn tick_where<G: Hosts + ?Sized>(
        &mut self,
        hosts: &mut G,
        now: Time,
        mut is_due: impl FnMut(usize, &G::Host) -> bool,
    ) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.each_chunk(|chunk| chunk.run_where(hosts, chunk.range.start, now, &mut is_due))
    }

    /// Runs one tick of these agents, each once. The others keep their events.
    #[must_use = "agents may have been skipped"]
    pub fn tick_only<G: Hosts + ?Sized>(
        &mut self,
        members: impl IntoIterator<Item = Member>,
        hosts: &mut G,
        now: Time,
    ) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.chunks_mut();
        self.chosen.fill(AgentSet::default());
        let mut stranger = None;
        for member in members {
            stranger = stranger.or((member.crowd != self.tag).then_some(Fault::OtherCrowd));
            self.find(member).into_iter().for_each(|(chunk, index)| self.chosen[chunk].insert(index));
        }
        self.chunks.iter_mut().zip(&self.chosen).fold(stranger, |fault, (chunk, &agents)| {
            fault.or(chunk.run(Job::Tick, agents, hosts, chunk.range.start, now))
        })
    }

    /// Runs the hooks that each agent's active states have for a phase, and gives the first fault.
    #[must_use = "agents may have been skipped"]
    pub fn phase<G: Hosts + ?Sized>(&mut self, hosts: &mut G, now: Time, phase: S::Phase) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.run(Job::Phase(self.behaviour.bindings().phase_id(phase)), hosts, now)
    }

    /// The result of an agent's last tick; `Running` before its first.
    pub fn status(&self, member: Member) -> Option<Status> {
        self.find(member).map(|(chunk, index)| self.chunks[chunk].results.get(index))
    }

    /// The faults of the last tick or phase, or of a reload that was refused.
    pub fn faults(&self) -> impl Iterator<Item = (Member, Fault)> {
        self.own_chunks().flat_map(move |chunk| {
            chunk.faults.iter().map(move |&(index, fault)| (self.member(chunk.range.start + usize::from(index)), fault))
        })
    }

    /// What an agent is doing at the time `now`.
    pub fn view(&self, member: Member, now: Time) -> Option<View<'_>> {
        self.find(member).map(|(chunk, index)| self.chunks[chunk].view(index, now))
    }

    /// Moves every agent onto an edited behaviour, as [`Agent::reload`] does.
    ///
    /// They move all or none. If any lacks a host, the fault is [`Fault::NoHost`] and [`faults`](Crowd::faults) names it.
    #[must_use = "with a host missing, no agent moves"]
    pub fn reload<G: Hosts + ?Sized>(&mut self, edited: &Behaviour<S>, hosts: &mut G, now: Time) -> Reloaded
    where
        S: Dispatch<G::Host>,
    {
        let mut report = Reloaded::default();
        if let fault @ Some(_) = self.each_chunk(|chunk| chunk.check_hosts(hosts)) {
            return Reloaded { fault, ..report };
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
                for (index, waiting) in chunk.events.by_agent() {
                    let mut events = Vec::new();
                    report += reload.carry_events(waiting, &mut events);
                    reloaded.events.send_all(index, &events);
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
        self.each_chunk(|chunk| chunk.run(job, chunk.alive, hosts, chunk.range.start, now))
    }

    /// Does a job for every chunk, and gives the first fault.
    fn each_chunk(&mut self, job: impl FnMut(&mut Chunk<S>) -> Option<Fault>) -> Option<Fault> {
        self.chunks_mut().iter_mut().map(job).fold(None, Option::or)
    }

    /// Adds the agent whose bytes are in `buffer`.
    fn add_from_buffer(&mut self, seed: u64) -> Member {
        let (chunk, index) = self.take_vacancy();
        self.records[index].seed = seed;
        self.chunks[chunk].copy_in(index % SIZE, &self.buffer);
        self.chunks[chunk].results.clear(&AgentSet::only(index % SIZE));
        self.member(index)
    }

    /// A free index, after the position of its chunk. It passes over those whose chunk is in another crowd.
    fn take_vacancy(&mut self) -> (usize, usize) {
        for place in (0..self.vacant.len()).rev() {
            if let Some(chunk) = self.chunk_of(self.vacant[place] as usize) {
                return (chunk, self.vacant.remove(place) as usize);
            }
        }
        loop {
            let index = self.records.len();
            self.records.push(Record { generation: 0, seed: 0 });
            if index / SIZE == self.chunks.len() {
                self.chunks.push(Chunk::new(self.id, &self.behaviour, &self.tap, index));
                self.chosen.push(AgentSet::default());
            }
            match self.chunk_of(index) {
                Some(chunk) => return (chunk, index),
                None => self.vacant.push(index as u32),
            }
        }
    }

    /// The agent that has this index now.
    #[cfg(feature = "studio")]
    pub(crate) fn member_at(&self, index: usize) -> Option<Member> {
        (index < self.records.len()).then(|| self.member(index)).filter(|&member| self.contains(member))
    }

    fn member(&self, index: usize) -> Member {
        Member { index: index as u32, generation: self.records[index].generation, crowd: self.tag }
    }

    /// The position of its chunk, and its index there.
    fn find(&self, member: Member) -> Option<(usize, usize)> {
        let (chunk, index) = (self.chunk_of(member.index())?, member.index() % SIZE);
        let is_current = member.crowd == self.tag && self.records.get(member.index())?.generation == member.generation;
        (is_current && self.chunks[chunk].alive.contains(index)).then_some((chunk, index))
    }

    /// The position of the chunk for an index, wherever the game has put that.
    fn chunk_of(&self, index: usize) -> Option<usize> {
        let usual = index / SIZE;
        let is_it = |chunk: &Chunk<S>| chunk.crowd == self.id && chunk.range.start == usual * SIZE;
        if is_it(self.chunks.get(usual)?) { Some(usual) } else { self.chunks.iter().position(is_it) }
    }

    /// In the order of their indices, and without those of other crowds.
    fn own_chunks(&self) -> impl Iterator<Item = &Chunk<S>> {
        (0..self.chunks.len()).filter_map(|number| Some(&self.chunks[self.chunk_of(number * SIZE)?]))
    }
}

impl<S: Bindings> fmt::Debug for Crowd<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("behaviour", &self.behaviour).field("len", &self.len()).finish_non_exhaustive()
    }
}
