//! Members that are recorded, for the game or for the studio. They run one by one, each on a copy of its bytes.

use alloc::vec::Vec;

use super::chunk::{Chunk, Job};
use super::set::AgentSet;
use super::{Crowd, Hosts, Member, SIZE};
use crate::record::{self, Run, RunKind, Tap};
use crate::{Bindings, Dispatch, Recorder, Time, dynamic};

/// Who records the agents of one chunk.
pub(super) struct Recorders<S> {
    /// Each with its agent's index in the chunk.
    list: Vec<(usize, Recorder<S>)>,
    pub tap: Tap,
    /// For the bytes of the agent that runs.
    buffer: Vec<u8>,
}

impl<S> Recorders<S> {
    pub fn new(tap: Tap) -> Self {
        Recorders { list: Vec::new(), tap, buffer: Vec::new() }
    }

    #[inline(always)]
    pub fn are_at_work(&self) -> bool {
        !self.list.is_empty() || self.tap.is_on()
    }

    /// Takes them for the chunk that replaces theirs, whose agents have this size.
    pub fn take(&mut self, agent_size: usize) -> Self {
        let mut taken = core::mem::replace(self, Recorders::new(self.tap.clone()));
        taken.make_room(agent_size);
        taken
    }

    pub fn remove(&mut self, index: usize) {
        self.list.retain(|&(other, _)| other != index);
    }

    /// So that a recorded tick does not allocate.
    fn make_room(&mut self, agent_size: usize) {
        if self.are_at_work() {
            self.buffer.resize(agent_size, 0);
        }
    }
}

impl<S: Bindings> Crowd<S> {
    /// Has a recorder keep a member's ticks and phases from now on, in place of any before it. `None` ends that, and so
    /// does removing the member.
    ///
    /// A recorded member runs by itself, ahead of the others in its chunk.
    #[must_use = "nothing happens to a member that is removed, or of another crowd"]
    pub fn set_recorder(&mut self, member: Member, recorder: Option<Recorder<S>>) -> bool {
        let Some((chunk, index)) = self.find(member) else { return false };
        let recorders = &mut self.chunks[chunk].recorders;
        recorders.remove(index);
        recorders.list.extend(recorder.map(|recorder| (index, recorder)));
        recorders.make_room(self.behaviour.agent_size());
        true
    }

    /// The recorder that a member [was given](Crowd::set_recorder).
    pub fn recorder(&self, member: Member) -> Option<&Recorder<S>> {
        let (chunk, index) = self.find(member)?;
        self.chunks[chunk].recorders.list.iter().find(|&&(other, _)| other == index).map(|(_, recorder)| recorder)
    }

    /// Goes on recording those members of the crowd that it replaces which it has too.
    pub(super) fn take_recorders(&mut self, replaced: &mut Crowd<S>) {
        for number in 0..replaced.chunks.len() {
            let Some(chunk) = replaced.chunk_of(number * SIZE) else { continue };
            for (index, recorder) in core::mem::take(&mut replaced.chunks[chunk].recorders.list) {
                _ = self.set_recorder(replaced.member(number * SIZE + index), Some(recorder));
            }
        }
    }

    /// Changes its tap, of which each chunk has a copy.
    #[cfg(feature = "studio")]
    pub(crate) fn change_tap(&mut self, change: impl FnOnce(&mut Tap)) {
        change(&mut self.tap);
        for chunk in self.chunks.iter_mut().filter(|chunk| chunk.crowd == self.id) {
            chunk.recorders.tap.clone_from(&self.tap);
        }
    }
}

impl<S: Bindings> Chunk<S> {
    /// Runs those of `agents` that are recorded, and gives them.
    #[cold]
    #[inline(never)]
    pub(super) fn run_recorded<G: Hosts + ?Sized>(
        &mut self,
        job: Job,
        agents: AgentSet,
        awake: AgentSet,
        hosts: &mut G,
        first_host: usize,
        now: Time,
    ) -> AgentSet
    where
        S: Dispatch<G::Host>,
    {
        self.recorders.make_room(self.behaviour.agent_size());
        let mut buffer = core::mem::take(&mut self.recorders.buffer);
        let Recorders { list, tap, .. } = &mut self.recorders;
        // A sleeper enters no state and starts no node, so it can hit no breakpoint.
        let mut recorded = if tap.wants_all(&self.behaviour) { awake } else { AgentSet::default() };
        let chosen =
            list.iter().map(|&(index, _)| index).chain(tap.wanted_in(self.range.clone()).map(|index| index % SIZE));
        chosen.filter(|&index| agents.contains(index)).for_each(|index| recorded.insert(index));

        for index in recorded.iter() {
            let Some(host) = hosts.host(first_host + index) else { continue };
            self.copy_out(index, &mut buffer);
            let kind = match job {
                Job::Tick => RunKind::<dynamic::Event>::Tick(self.events.of(index), &[]),
                Job::Phase(phase) => RunKind::Phase(phase),
            };
            let Recorders { list, tap, .. } = &mut self.recorders;
            let recorder = list.iter_mut().find(|(other, _)| *other == index).map(|(_, recorder)| recorder);
            let run = Run { behaviour: &self.behaviour, state: &mut buffer, now, kind };
            let outcome = record::run(run, host, recorder, tap, self.range.start + index);
            self.copy_in(index, &buffer);
            self.faults.extend(outcome.fault.map(|fault| (index as u16, fault)));
            if let Job::Tick = job {
                self.results.clear(&AgentSet::only(index));
                self.results.note(index, outcome.status);
            }
        }
        self.recorders.buffer = buffer;
        recorded
    }
}
