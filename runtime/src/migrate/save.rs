//! Saves: an agent's bytes, with the tables that say what they mean.

use alloc::vec::Vec;

use crate::format::{Directory, EntryKind, Item, Magic, Purpose, Saved, Section, Writer};
use crate::{Agent, Behaviour, Bindings, Origin, Time, Type};

/// What becomes of the actions that were running when a save was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Actions {
    /// They are resumed, with their memory. For games that save whatever their actions set going.
    Resume,
    /// They are started again on the next tick. The nodes around them keep their place and their timers.
    Restart,
}

/// An agent, a crowd or a group, as versioned bytes. With the `serde` feature it can stand inside a game's own save file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save(pub(super) Vec<u8>);

impl Save {
    /// The behaviour and the schema that it was saved under, to tell which blob to restore it into. It is `None` if
    /// the bytes are no sound save of an agent or a crowd, or come from a blob of format version 1.
    pub fn origin(&self) -> Option<Origin<'_>> {
        Origin::of(&self.0, &Directory::read(&self.0, Magic::of_save(&self.0)).ok()?)
    }

    pub(crate) fn of<S: Bindings>(agent: &Agent<S>, now: Time) -> Save {
        let (state, events) = agent.memory.split_at(agent.behaviour.agent_size());
        let mut save = begin_save(&agent.behaviour, !events.is_empty(), agent.seed, now);
        save.extend(Section::Waiting, events);
        save.extend(Section::Agent, state);
        Save(save.finish(Magic::Save))
    }
}

/// All of a save but its agents and their events.
pub(crate) fn begin_save<S: Bindings>(behaviour: &Behaviour<S>, has_events: bool, seed: u64, now: Time) -> Writer {
    let layout = behaviour.layout();
    let mut schema = Writer::default();
    // All events or none, so that the saves of one behaviour share at most two migrations.
    let is_needed = |item: &Item<'_>| match item.kind() {
        EntryKind::Event => has_events,
        EntryKind::Action => item.memory().any(|field| field.ty() == Some(Type::Handle)),
        kind => matches!(kind, EntryKind::Enum | EntryKind::Variable),
    };
    layout.schema.items().filter(is_needed).for_each(|item| schema.redeclare(item));

    let mut save = Writer::default();
    for section in Section::all_for(&[Purpose::Layout]) {
        save.extend(section, layout.blob.section(section));
    }
    if let Some(origin) = behaviour.origin() {
        // The agent may be of a kind that only includes the file's schema.
        Origin::write(origin.behaviour, S::NAME.or(origin.schema), &mut save);
    }
    save.extend(Section::Schema, &schema.finish(Magic::Schema));
    save.push(Section::Saved, Saved { now: now.as_nanos(), seed, content_hash: behaviour.content_hash });
    save
}

impl AsRef<[u8]> for Save {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The bytes are checked when they are restored.
impl From<Vec<u8>> for Save {
    fn from(bytes: Vec<u8>) -> Save {
        Save(bytes)
    }
}

impl From<Save> for Vec<u8> {
    fn from(save: Save) -> Vec<u8> {
        save.0
    }
}

#[cfg(feature = "serde")]
mod with_serde {
    use alloc::vec::Vec;

    use serde::de::{Error, SeqAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Save;

    impl Serialize for Save {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_bytes(&self.0)
        }
    }

    impl<'de> Deserialize<'de> for Save {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Save, D::Error> {
            deserializer.deserialize_byte_buf(Bytes)
        }
    }

    struct Bytes;

    impl<'de> Visitor<'de> for Bytes {
        type Value = Save;

        fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
            f.write_str("the bytes of an aicc save")
        }

        fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Save, E> {
            Ok(Save(bytes.into()))
        }

        /// Formats such as JSON have no bytes, only lists of numbers.
        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Save, A::Error> {
            core::iter::from_fn(|| list.next_element().transpose()).collect::<Result<Vec<u8>, _>>().map(Save)
        }
    }
}
