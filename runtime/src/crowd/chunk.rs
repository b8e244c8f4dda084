//! A part of a crowd that can be ticked by itself.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::agent_ref::ChunkAgents;
use super::columns::{Column, Columnar, Columns};
use super::events::ChunkEvents;
use super::hosts::{first_host, without_host};
use super::member::CrowdId;
use super::recording::Recorders;
use super::results::Results;
use super::set::AgentSet;
use super::sleep::Sleepers;
use super::sweep::Sweep;
use super::worklist::{Heads, Worklist};
use super::{Hosts, SIZE};
use crate::engine::with_exactly;
use crate::format::{Data, PhaseId};
use crate::host::Sent;
use crate::memory::RegisterValue;
use crate::record::Tap;
use crate::{Behaviour, Bindings, Dispatch, Fault, Time, Variable, View};

/// Registers for one sweep, which take 64 KiB of stack. A program that needs more than 4 sweeps fewer agents at once.
const MOST_REGISTERS: usize = 4 * SIZE;

/// Up to [`Chunk::SIZE`] neighbours in a [`Crowd`](super::Crowd). Chunks share nothing that changes, so each can go
/// to another thread.
///
/// Its ticks and phases take the [`Hosts`] of the whole crowd, or a slice with just those of its [`range`](Chunk::range).
pub struct Chunk<S: Bindings> {
    pub(super) crowd: CrowdId,
    /// The game has swapped it there.
    pub(super) is_in_other_crowd: bool,
    /// The crowd's [`index_bound`](super::Crowd::index_bound) when it last lent its chunks.
    pub(super) crowd_bound: usize,
    /// The game has tried to write a variable of another schema since the last tick or phase.
    was_given_unknown_variable: bool,
    pub(super) behaviour: Behaviour<S>,
    /// The indices that have ever held an agent.
    pub(super) range: Range<usize>,
    pub(super) alive: AgentSet,
    pub(super) rows: Vec<u8>,
    pub(super) columns: Columns,
    pub(super) results: Results,
    pub(super) sleepers: Sleepers,
    heads: Heads,
    /// Of the last tick or phase. There is room for every agent's.
    pub(super) faults: Vec<(u16, Fault)>,
    pub(super) events: ChunkEvents,
    pub(super) recorders: Recorders<S>,
}

/// What to run for some agents.
#[derive(Clone, Copy)]
pub(super) enum Job {
    Tick,
    Phase(PhaseId),
}

impl<S: Bindings> Chunk<S> {
    /// The most agents in one chunk.
    pub const SIZE: usize = SIZE;

    pub(super) fn new(crowd: CrowdId, behaviour: &Behaviour<S>, tap: &Tap, first: usize) -> Self {
        Chunk {
            crowd,
            is_in_other_crowd: false,
            crowd_bound: 0,
            was_given_unknown_variable: false,
            behaviour: behaviour.clone(),
            range: first..first,
            alive: AgentSet::default(),
            rows: Vec::new(),
            columns: Columns::new(behaviour.layout().schema),
            results: Results::default(),
            sleepers: Sleepers::new(),
            heads: Heads::new(behaviour.blob()),
            faults: Vec::with_capacity(SIZE),
            events: ChunkEvents::new(behaviour.event_size()),
            recorders: Recorders::new(tap.clone()),
        }
    }

    /// The [indices](super::Member::index) that it covers, those of removed agents included.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// A variable of each agent in the [`range`](Chunk::range). It is empty if the schema has no such variable.
    pub fn column<T: Columnar>(&self, variable: Variable<T>) -> &[T] {
        self.columns.of(variable).and_then(T::of).map_or(&[], |values| &values[..self.range.len()])
    }

    /// A variable of each agent in the [`range`](Chunk::range), to change.
    ///
    /// If the schema has no such variable, it is empty and the next tick gives [`Fault::UnknownVariable`].
    pub fn column_mut<T: Columnar>(&mut self, variable: Variable<T>) -> &mut [T] {
        let len = self.range.len();
        self.column_to_write(variable).and_then(T::of_mut).map_or(&mut [], |values| &mut values[..len])
    }

    /// Runs one tick of every agent in the chunk, and gives the first fault.
    #[must_use = "agents may have been skipped"]
    pub fn tick<G: Hosts + ?Sized>(&mut self, hosts: &mut G, now: Time) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.run(Job::Tick, self.alive, hosts, first_host(hosts, self.range.start, self.crowd_bound), now)
    }

    /// Runs one tick of some of its agents, as [`Crowd::tick_where`](super::Crowd::tick_where) does.
    #[must_use = "agents may have been skipped"]
    pub fn tick_where<G: Hosts + ?Sized>(
        &mut self,
        hosts: &mut G,
        now: Time,
        is_due: impl FnMut(usize, &G::Host) -> bool,
    ) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.run_where(hosts, first_host(hosts, self.range.start, self.crowd_bound), now, is_due)
    }

    /// Runs a phase for every agent in the chunk, and gives the first fault.
    #[must_use = "agents may have been skipped"]
    pub fn phase<G: Hosts + ?Sized>(&mut self, hosts: &mut G, now: Time, phase: S::Phase) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.run(
            Job::Phase(self.behaviour.bindings().phase_id(phase)),
            self.alive,
            hosts,
            first_host(hosts, self.range.start, self.crowd_bound),
            now,
        )
    }

    pub(super) fn column_to_write<T: Data>(&mut self, variable: Variable<T>) -> Option<&mut Column> {
        let column = self.columns.of_mut(variable);
        self.was_given_unknown_variable |= column.is_none();
        column
    }

    pub(super) fn view(&self, index: usize, now: Time) -> View<'_> {
        let own_bytes = self.behaviour.own_bytes();
        self.behaviour.view(&self.rows[index * own_bytes..][..own_bytes], now).with_columns(&self.columns, index)
    }

    pub(super) fn copy_out(&self, index: usize, agent: &mut [u8]) {
        let (own, blackboard) = agent.split_at_mut(self.behaviour.own_bytes());
        own.copy_from_slice(&self.rows[index * own.len()..][..own.len()]);
        self.columns.copy_out(index, blackboard);
    }

    pub(super) fn copy_in(&mut self, index: usize, agent: &[u8]) {
        let (own, blackboard) = agent.split_at(self.behaviour.own_bytes());
        self.range.end = self.range.end.max(self.range.start + index + 1);
        self.rows.resize(self.range.len() * own.len(), 0);
        self.rows[index * own.len()..][..own.len()].copy_from_slice(own);
        self.columns.copy_in(index, blackboard);
        self.alive.insert(index);
        self.sleepers.asleep.remove(index);
    }

    /// An empty chunk for the same agents under an edited behaviour. It takes over the recorders.
    pub(super) fn reloaded(&mut self, edited: &Behaviour<S>) -> Self {
        Chunk {
            range: self.range(),
            results: self.results,
            was_given_unknown_variable: self.was_given_unknown_variable,
            recorders: self.recorders.take(edited.agent_size()),
            ..Chunk::new(self.crowd, edited, &self.recorders.tap, self.range.start)
        }
    }

    /// Whether all its agents could run, and if not why.
    pub(super) fn check_hosts<G: Hosts + ?Sized>(&mut self, hosts: &mut G) -> Option<Fault> {
        self.faults.clear();
        if self.is_in_other_crowd {
            return Some(Fault::OtherCrowd);
        }
        self.skip_without_host(self.alive, hosts, self.range.start);
        self.first_fault()
    }

    pub(super) fn run_where<G: Hosts + ?Sized>(
        &mut self,
        hosts: &mut G,
        first_host: usize,
        now: Time,
        mut is_due: impl FnMut(usize, &G::Host) -> bool,
    ) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        let alive = if self.is_in_other_crowd { AgentSet::default() } else { self.alive };
        // One without a host counts as due, so that it is reported.
        let due = alive
            .filter(|index| hosts.host(first_host + index).is_none_or(|host| is_due(self.range.start + index, host)));
        self.run(Job::Tick, due, hosts, first_host, now)
    }

    pub(super) fn run<G: Hosts + ?Sized>(
        &mut self,
        job: Job,
        agents: AgentSet,
        hosts: &mut G,
        first_host: usize,
        now: Time,
    ) -> Option<Fault>
    where
        S: Dispatch<G::Host>,
    {
        self.faults.clear();
        if self.is_in_other_crowd {
            return Some(Fault::OtherCrowd);
        }
        let earlier = core::mem::take(&mut self.was_given_unknown_variable).then_some(Fault::UnknownVariable);
        let mut awake = agents;
        if let Job::Tick = job {
            self.sleepers.wake_due(now);
            self.events.by_agent().for_each(|(index, _)| self.sleepers.asleep.remove(index));
            awake = agents.without(&self.sleepers.asleep);
        }
        let skipped = self.skip_without_host(awake, hosts, first_host);
        let (agents, mut awake) = (agents.without(&skipped), awake.without(&skipped));
        if self.recorders.are_at_work() {
            awake = awake.without(&self.run_recorded(job, agents, awake, hosts, first_host, now));
        }
        let needed = usize::from(self.behaviour.summary.registers) * self.range.len();
        let mut sweep = |registers: &mut [RegisterValue]| self.sweep(job, awake, hosts, first_host, now, registers);
        match needed {
            _ if awake.is_empty() => {}
            0 => sweep(&mut []),
            1..=SIZE => with_exactly::<SIZE, ()>(sweep),
            _ if needed <= 2 * SIZE => with_exactly::<{ 2 * SIZE }, ()>(sweep),
            _ => with_exactly::<MOST_REGISTERS, ()>(sweep),
        }
        if let Job::Tick = job {
            self.events.remove(&agents);
        }
        earlier.or(self.first_fault())
    }

    /// Gives those of `agents` that have no host, each with a fault.
    fn skip_without_host<G: Hosts + ?Sized>(&mut self, agents: AgentSet, hosts: &mut G, first_host: usize) -> AgentSet {
        let skipped = without_host(agents, hosts, first_host);
        if !skipped.is_empty() {
            self.faults.extend(skipped.iter().map(|index| (index as u16, Fault::NoHost)));
        }
        skipped
    }

    fn first_fault(&self) -> Option<Fault> {
        self.faults.iter().min_by_key(|(index, _)| index).map(|&(_, fault)| fault)
    }

    #[inline(never)]
    fn sweep<G: Hosts + ?Sized>(
        &mut self,
        job: Job,
        mut agents: AgentSet,
        hosts: &mut G,
        first_host: usize,
        now: Time,
        registers: &mut [RegisterValue],
    ) where
        S: Dispatch<G::Host>,
    {
        let summary = self.behaviour.summary;
        let at_once = registers.len().checked_div(summary.registers.into()).unwrap_or(SIZE);
        let (start, results) = match job {
            Job::Tick => {
                self.results.clear(&agents);
                (summary.quiet_tick, Some(&mut self.results))
            }
            Job::Phase(phase) => (self.behaviour.phase_code(phase), None),
        };
        let mut sweep = Sweep {
            blob: self.behaviour.blob(),
            bindings: self.behaviour.bindings(),
            now,
            storage: ChunkAgents {
                hosts,
                first_host,
                rows: &mut self.rows,
                row_bytes: summary.own_bytes,
                columns: &mut self.columns,
                registers,
                registers_each: summary.registers,
                first: 0,
            },
            results,
            sleepers: &mut self.sleepers,
            faults: &mut self.faults,
        };

        for (index, waiting) in self.events.by_agent().take_while(|_| matches!(job, Job::Tick)) {
            if agents.contains(index) {
                agents.remove(index);
                sweep.storage.first = index;
                sweep.finish_alone(index, summary.tick, Sent::new(waiting, &[], &[]).as_ref());
            }
        }
        let worklist = &mut Worklist::new(&mut self.heads);
        for first in (0..self.range.len()).step_by(at_once) {
            sweep.storage.first = first;
            sweep.run(worklist, agents.within(first..first + at_once), start);
        }
    }
}

impl<S: Bindings> fmt::Debug for Chunk<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk").field("range", &self.range).finish_non_exhaustive()
    }
}
