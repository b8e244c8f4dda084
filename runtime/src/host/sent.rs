//! The events that the game has for one tick: those that waited for it, and those that are handed to it.

use super::Event;
use crate::format::{EventId, Field, Raw};
use crate::memory::Signature;

/// Events that wait for a tick, oldest first. Each is its id, then a [`Raw`] for each field of the schema's largest
/// event. They are bytes so that an agent can hold them whatever its schema, and a save can copy them.
#[derive(Clone, Copy)]
pub(crate) struct Waiting<'a> {
    bytes: &'a [u8],
    event_size: usize,
}

impl<'a> Waiting<'a> {
    pub const NONE: Self = Waiting { bytes: &[], event_size: EventId::SIZE };

    pub fn len(self) -> usize {
        if self.bytes.is_empty() { 0 } else { self.bytes.len() / self.event_size }
    }

    fn get(self, position: usize) -> Option<WaitingEvent<'a>> {
        self.bytes.get(position * self.event_size..)?.get(..self.event_size).map(WaitingEvent)
    }
}

#[cfg(feature = "alloc")]
impl<'a> Waiting<'a> {
    pub fn new(bytes: &'a [u8], event_size: usize) -> Self {
        Waiting { bytes, event_size }
    }

    /// The bytes that each waiting event takes under a schema.
    pub fn event_size(schema: crate::format::Interface<'_>) -> usize {
        let fields = schema.of_kind(crate::format::EntryKind::Event).map(|event| event.members().count());
        WaitingEvent::field_offset(fields.max().unwrap_or(0))
    }

    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    pub fn iter(self) -> impl Iterator<Item = WaitingEvent<'a>> {
        self.bytes.chunks_exact(self.event_size).map(WaitingEvent)
    }
}

/// The bytes of one event that waits.
#[derive(Clone, Copy)]
pub(crate) struct WaitingEvent<'a>(pub &'a [u8]);

impl WaitingEvent<'_> {
    pub fn field_offset(index: usize) -> usize {
        EventId::SIZE + index * Raw::SIZE
    }

    /// Fills `bytes`, which have the size of one waiting event.
    #[cfg(feature = "alloc")]
    pub fn write(event: &impl Event, bytes: &mut [u8]) {
        event.id().write(bytes);
        let fields = bytes[EventId::SIZE..].chunks_exact_mut(Raw::SIZE);
        fields.enumerate().for_each(|(index, field)| event.field(index).write(field));
    }
}

impl Event for WaitingEvent<'_> {
    fn id(&self) -> EventId {
        EventId::read(self.0)
    }

    fn field(&self, index: usize) -> Raw {
        Raw::read_at(self.0, Self::field_offset(index))
    }
}

/// An event from the game, under the number that the agent's schema has for it.
pub(crate) struct GivenEvent<'a, E> {
    id: EventId,
    event: &'a E,
}

impl<'a, E: Event> GivenEvent<'a, E> {
    /// Returns `None` if the schema has no such event, which no behaviour could then take.
    #[inline(always)]
    pub fn new(event: &'a E, signatures: &[Signature]) -> Option<Self> {
        Some(GivenEvent { id: event.id_among(signatures)?, event })
    }
}

impl<E: Event> Event for GivenEvent<'_, E> {
    #[inline]
    fn id(&self) -> EventId {
        self.id
    }

    #[inline]
    fn field(&self, index: usize) -> Raw {
        self.event.field(index)
    }
}

/// All the events of one tick, of which there is at least one.
pub(crate) struct Sent<'a, E> {
    waiting: Waiting<'a>,
    given: &'a [E],
    /// Those of the agent's schema.
    signatures: &'a [Signature],
}

impl<'a, E: Event> Sent<'a, E> {
    /// Returns `None` if there are no events.
    #[inline(always)]
    pub fn new(waiting: Waiting<'a>, given: &'a [E], signatures: &'a [Signature]) -> Option<Self> {
        (!(waiting.bytes.is_empty() && given.is_empty())).then_some(Sent { waiting, given, signatures })
    }

    pub fn len(&self) -> usize {
        self.waiting.len() + self.given.len()
    }

    /// The events from position `first` on, each with its position.
    pub fn starting_at(&self, first: usize) -> impl DoubleEndedIterator<Item = (usize, SentEvent<'a, E>)> + use<'a, E> {
        let (&Sent { waiting, given, signatures }, waited) = (self, self.waiting.len());
        (first..waited + given.len()).filter_map(move |position| match position.checked_sub(waited) {
            Some(index) => Some((position, SentEvent::Given(GivenEvent::new(given.get(index)?, signatures)?))),
            None => Some((position, SentEvent::Waited(waiting.get(position)?))),
        })
    }

    /// The events of one kind from position `first` on, each with its position.
    pub fn of_kind(
        &self,
        id: EventId,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, SentEvent<'a, E>)> + use<'a, E> {
        self.starting_at(first).filter(move |(_, event)| event.id() == id)
    }

    /// Whether more than `count` of them are of this kind. It is out of line, since most ticks have no events.
    #[inline(never)]
    pub fn has_more_than(&self, count: usize, id: EventId) -> bool {
        self.of_kind(id, 0).nth(count).is_some()
    }
}

/// One event of a tick.
pub(crate) enum SentEvent<'a, E> {
    Waited(WaitingEvent<'a>),
    Given(GivenEvent<'a, E>),
}

impl<E: Event> Event for SentEvent<'_, E> {
    #[inline]
    fn id(&self) -> EventId {
        match self {
            SentEvent::Waited(event) => event.id(),
            SentEvent::Given(event) => event.id(),
        }
    }

    #[inline]
    fn field(&self, index: usize) -> Raw {
        match self {
            SentEvent::Waited(event) => event.field(index),
            SentEvent::Given(event) => event.field(index),
        }
    }
}
