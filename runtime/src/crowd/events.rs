//! The events that wait for the agents of one chunk.

use alloc::vec::Vec;

use super::SIZE;
use super::set::AgentSet;
use crate::host::{Event, Waiting, WaitingEvent};

pub(super) struct ChunkEvents {
    /// The agent that each event is for, in order.
    recipients: Vec<u16>,
    bytes: Vec<u8>,
    event_size: usize,
}

impl ChunkEvents {
    pub fn new(event_size: usize) -> Self {
        ChunkEvents { recipients: Vec::new(), bytes: Vec::new(), event_size }
    }

    /// Puts an event behind those that already wait for an agent.
    pub fn send(&mut self, index: usize, event: &impl Event) {
        self.insert([index].into_iter(), 1, event);
    }

    pub fn broadcast(&mut self, agents: &AgentSet, event: &impl Event) {
        self.insert((0..SIZE).rev().filter(|&index| agents.contains(index)), agents.len(), event);
    }

    /// Sends an event to `count` agents, which come highest first so that no other event moves twice.
    fn insert(&mut self, agents: impl Iterator<Item = usize>, count: usize, event: &impl Event) {
        let (size, mut unmoved) = (self.event_size, self.recipients.len());
        self.recipients.resize(unmoved + count, 0);
        self.bytes.resize((unmoved + count) * size, 0);
        for (index, lower) in agents.zip((0..count).rev()) {
            let first = self.recipients[..unmoved].partition_point(|&earlier| usize::from(earlier) <= index);
            let place = first + lower;
            self.recipients.copy_within(first..unmoved, place + 1);
            self.bytes.copy_within(first * size..unmoved * size, (place + 1) * size);
            self.recipients[place] = index as u16;
            WaitingEvent::write(event, &mut self.bytes[place * size..][..size]);
            unmoved = first;
        }
    }

    /// Sends an agent the events in the bytes of a [`Waiting`].
    pub fn send_all(&mut self, index: usize, bytes: &[u8]) {
        Waiting::new(bytes, self.event_size).iter().for_each(|event| self.send(index, &event));
    }

    /// Those that wait for one agent.
    pub fn of(&self, index: usize) -> Waiting<'_> {
        let offset = |index| self.recipients.partition_point(|&it| usize::from(it) < index) * self.event_size;
        Waiting::new(&self.bytes[offset(index)..offset(index + 1)], self.event_size)
    }

    /// Each agent that has any, with its events.
    pub fn by_agent(&self) -> impl Iterator<Item = (usize, Waiting<'_>)> {
        let mut later = &self.bytes[..];
        self.recipients.chunk_by(u16::eq).map(move |same_agent| {
            let bytes = later.split_off(..same_agent.len() * self.event_size).unwrap_or_default();
            (same_agent[0].into(), Waiting::new(bytes, self.event_size))
        })
    }

    /// Drops those that wait for these agents.
    pub fn remove(&mut self, agents: &AgentSet) {
        let (size, mut from, mut to) = (self.event_size, 0, 0);
        self.recipients.retain(|&index| {
            let is_kept = !agents.contains(index.into());
            if is_kept {
                self.bytes.copy_within(from..from + size, to);
                to += size;
            }
            from += size;
            is_kept
        });
        self.bytes.truncate(to);
    }
}
