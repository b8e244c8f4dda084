//! Saves: an agent's bytes, with the tables that say what they mean. Restoring one is a migration like any other.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::format::{Container, Directory, EntryKind, Item, Magic, Purpose, Saved, Section, Writer};
use crate::link::accents;
use crate::memory::Layout;
use crate::migrate::SourceAgent;
use crate::{Agent, Behaviour, Bindings, Dispatch, LoadError, Origin, Reloaded, Time, verify};

/// What becomes of the actions that were running when a save was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Actions {
    /// They are resumed, with their memory. For games that save whatever their actions set going.
    Resume,
    /// They are started again on the next tick. The nodes around them keep their place and their timers.
    Restart,
}

/// One agent or one group, as versioned bytes. With the `serde` feature it can stand inside a game's own save file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save(Vec<u8>);

impl Save {
    /// The behaviour and the schema that it was saved under, to tell which blob to restore it into. It is `None` if
    /// the bytes are no sound save of an agent, or come from a blob of format version 1.
    pub fn origin(&self) -> Option<Origin<'_>> {
        Origin::of(&self.0, &Directory::read(&self.0, Magic::Save).ok()?)
    }

    pub(crate) fn of<S: Bindings>(behaviour: &Behaviour<S>, agent: &[u8], seed: u64, now: Time) -> Save {
        let layout = behaviour.layout();
        let mut variables = Writer::default();
        let is_needed = |item: &Item<'_>| matches!(item.kind(), EntryKind::Enum | EntryKind::Variable);
        layout.schema.items().filter(is_needed).for_each(|item| variables.redeclare(item));

        let mut save = Writer::default();
        for section in Section::all_for(&[Purpose::Layout]) {
            save.extend(section, layout.blob.section(section));
        }
        if let Some(origin) = behaviour.origin() {
            Origin::write(origin.behaviour, origin.schema, &mut save);
        }
        save.extend(Section::Schema, &variables.finish(Magic::Schema));
        save.extend(Section::Agent, agent);
        save.push(Section::Saved, Saved { now: now.as_nanos(), seed, content_hash: behaviour.content_hash });
        Save(save.finish(Magic::Save))
    }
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

/// Reads a container, with the accents in its names encoded as they are in `others`.
fn open<'a>(bytes: &'a [u8], magic: Magic, others: &[Container<'_>]) -> Result<(Cow<'a, [u8]>, Directory), LoadError> {
    let directory = Directory::read(bytes, magic)?;
    match accents::respell(Container { bytes, directory: &directory }, magic, others) {
        Some(respelt) => Directory::read(&respelt, magic).map(|directory| (respelt.into(), directory)),
        None => Ok((bytes.into(), directory)),
    }
}

pub(crate) fn restore<S: Dispatch<H>, H: ?Sized>(
    behaviour: &Behaviour<S>,
    bytes: &[u8],
    actions: Actions,
    host: &mut H,
    now: Time,
) -> Result<(Agent<S>, Reloaded), LoadError> {
    let incomplete = LoadError::Damaged("a part of it is missing");
    let Layout { blob, schema: game } = behaviour.layout();
    let (bytes, directory) = open(bytes, Magic::Save, &[blob, game.0])?;
    let save = Container { bytes: &bytes, directory: &directory };
    verify::layout(save)?;
    let (schema, schema_directory) =
        open(save.section(Section::Schema), Magic::Schema, &[game.0]).or(Err(incomplete.clone()))?;
    let schema = Container { bytes: &schema, directory: &schema_directory }.interface();
    let Saved { now: then, seed, content_hash } = save.saved().get(0).ok_or(incomplete.clone())?;
    let agent = save.section(Section::Agent);
    if agent.len().checked_sub(schema.blackboard().len()) != Some(save.summary().own_bytes as usize) {
        return Err(incomplete);
    }

    let old = SourceAgent { layout: Layout { blob: save, schema }, agent, seed, then: Time::from_nanos(then), actions };
    let mut memory = behaviour.zeroed_agent();
    let report = behaviour.with_migration(save.layout_hash(), old.layout, |migration| {
        let (placement, report) = migration.place(old, behaviour.layout(), &mut memory, now);
        let mut report = migration.copy_variables(old, behaviour.layout(), &mut memory, now, report);
        // Under the same behaviour, the agent must go on as if it had never been saved.
        if old.is_running() && content_hash != behaviour.content_hash {
            report.fault = behaviour.with_machine(&mut memory, host, now, |new| {
                migration.arrive(new, behaviour.layout().schema, &placement)
            });
        }
        report
    });
    Ok((Agent { behaviour: behaviour.clone(), memory, seed }, report))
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
