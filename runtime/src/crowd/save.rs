//! Saves of whole crowds: the behaviour's tables once, and then each agent's bytes.

use alloc::vec;
use alloc::vec::Vec;

use super::member::CrowdTag;
use super::set::AgentSet;
use super::{Chunk, Crowd, Hosts, Record, SIZE};
use crate::format::Magic;
use crate::migrate::{Occupant, OpenSave, Restore, SavedAgent, SavedIndex, begin_save};
use crate::{Actions, Bindings, Dispatch, Fault, LoadError, Reloaded, Save, Status, Time};

impl<S: Bindings> Crowd<S> {
    /// All of the crowd at the time `now`: each agent with its index and its waiting events, and the gaps between them.
    ///
    /// # Errors
    ///
    /// [`Fault::OtherCrowd`] if one of its chunks has been swapped into another crowd, since agents would be missing.
    pub fn save(&self, now: Time) -> Result<Save, Fault> {
        let has_events = self.chunks.iter().any(|chunk| chunk.events.by_agent().next().is_some());
        let mut save = begin_save(&self.behaviour, has_events, self.tag.0.into(), now);
        let (mut state, mut places) = (self.behaviour.zeroed_agent(), vec![0; self.records.len()]);
        self.vacant.iter().enumerate().for_each(|(place, &index)| places[index as usize] = place);
        for (index, (&Record { generation, seed }, place)) in self.records.iter().zip(places).enumerate() {
            let (chunk, index) = (&self.chunks[self.chunk_of(index).ok_or(Fault::OtherCrowd)?], index % SIZE);
            let occupant = if chunk.alive.contains(index) {
                chunk.copy_out(index, &mut state);
                let agent = SavedAgent { state: &state, waiting: chunk.events.of(index), seed };
                Occupant::Agent(agent, chunk.results.get(index))
            } else {
                Occupant::Vacant { place }
            };
            SavedIndex { generation, occupant }.write(&mut save);
        }
        Ok(save.finish(Magic::SavedCrowd).into())
    }

    /// Becomes the saved crowd, under its present behaviour and the clock of `now`. Each agent comes back as
    /// [`Agent::restore`](crate::Agent::restore) would have it, and each [`Member`](super::Member) of the saved crowd
    /// names the agent that it did. The agents that it had are dropped, and not halted.
    ///
    /// `hosts` are those of the saved agents. They are called only if the behaviour was edited since.
    ///
    /// # Errors
    ///
    /// If the save is damaged, foreign or newer, or one of its agents has no host. The crowd then stays as it was.
    pub fn restore<G: Hosts + ?Sized>(
        &mut self,
        save: impl AsRef<[u8]>,
        actions: Actions,
        hosts: &mut G,
        now: Time,
    ) -> Result<Reloaded, LoadError>
    where
        S: Dispatch<G::Host>,
    {
        let behaviour = self.behaviour.clone();
        OpenSave::read(save.as_ref(), Magic::SavedCrowd, Some(behaviour.layout()), |save| {
            let indices = save.indices()?;
            let no_host = LoadError::TooFewHosts { needed: indices.len() };
            if indices.iter().enumerate().any(|(index, it)| it.agent().is_some() && hosts.host(index).is_none()) {
                return Err(no_host);
            }
            let (mut crowd, mut report, mut memory) = (Crowd::new(&behaviour), Reloaded::default(), Vec::new());
            crowd.tap = self.tap.clone();
            crowd.tag = CrowdTag::adopt(save.saved.seed as u32);
            crowd.vacant = vec![0; indices.iter().filter(|it| it.agent().is_none()).count()];
            Restore::between(save, &behaviour, actions, |restore| -> Result<(), LoadError> {
                for (index, &SavedIndex { generation, ref occupant }) in indices.iter().enumerate() {
                    match *occupant {
                        Occupant::Agent(agent, status) => {
                            report += restore.apply(agent, &mut memory, hosts.host(index).ok_or(no_host.clone())?, now);
                            crowd.push_index(Record { generation, seed: agent.seed }, Some((&memory, status)));
                        }
                        Occupant::Vacant { place } => {
                            crowd.vacant[place] = index as u32;
                            crowd.push_index(Record { generation, seed: 0 }, None);
                        }
                    }
                }
                Ok(())
            })?;
            crowd.take_recorders(self);
            *self = crowd;
            Ok(report)
        })
    }

    /// Adds the next index, with an agent's memory and status or else vacant.
    fn push_index(&mut self, record: Record, agent: Option<(&[u8], Status)>) {
        let (number, index) = (self.records.len() / SIZE, self.records.len() % SIZE);
        if index == 0 {
            self.chunks.push(Chunk::new(self.id, &self.behaviour, &self.tap, self.records.len()));
            self.chosen.push(AgentSet::default());
        }
        self.records.push(record);
        let chunk = &mut self.chunks[number];
        if let Some((memory, status)) = agent {
            let (state, events) = memory.split_at(self.buffer.len());
            chunk.copy_in(index, state);
            chunk.events.send_all(index, events);
            chunk.results.note(index, status);
        } else {
            // A gap has its place in the columns too.
            chunk.copy_in(index, &self.buffer);
            chunk.alive.remove(index);
        }
    }
}
