//! Reads a save, and moves its agents onto the behaviour that the game has now.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{Actions, Migration, SourceAgent};
use crate::format::{Container, Directory, Magic, Saved, Section};
use crate::host::Waiting;
use crate::link::accents;
use crate::memory::Layout;
use crate::{Agent, Behaviour, Bindings, Dispatch, LoadError, Reloaded, Time, verify};

pub(crate) const INCOMPLETE: LoadError = LoadError::Damaged("a part of it is missing");

/// A save whose tables have been verified.
#[derive(Clone, Copy)]
pub(crate) struct OpenSave<'a> {
    pub layout: Layout<'a>,
    pub saved: Saved,
    /// The bytes of each agent's state.
    pub agent_size: usize,
    /// The bytes of each waiting event.
    pub event_size: usize,
}

/// One agent of a save.
#[derive(Clone, Copy)]
pub(crate) struct SavedAgent<'a> {
    pub state: &'a [u8],
    pub waiting: Waiting<'a>,
    pub seed: u64,
}

impl<'a> OpenSave<'a> {
    /// Calls `job` with the save in `bytes`. Given a `game`, the accents in its names are first encoded as there.
    pub fn read<R>(
        bytes: &[u8],
        magic: Magic,
        game: Option<Layout<'_>>,
        job: impl FnOnce(OpenSave<'_>) -> Result<R, LoadError>,
    ) -> Result<R, LoadError> {
        let spellings = game.map(|game| [game.blob, game.schema.0]);
        let (bytes, directory) = open(bytes, magic, spellings.as_ref().map(|both| &both[..]))?;
        let blob = Container { bytes: &bytes, directory: &directory };
        verify::layout(blob)?;
        let (schema, schema_directory) =
            open(blob.section(Section::Schema), Magic::Schema, spellings.as_ref().map(|both| &both[1..]))
                .or(Err(INCOMPLETE))?;
        let schema = Container { bytes: &schema, directory: &schema_directory }.interface();
        job(OpenSave {
            layout: Layout { blob, schema },
            saved: blob.saved().get(0).ok_or(INCOMPLETE)?,
            agent_size: (blob.summary().own_bytes as usize).checked_add(schema.blackboard().len()).ok_or(INCOMPLETE)?,
            event_size: Waiting::event_size(schema),
        })
    }

    /// The agent of a save that has just one.
    pub fn only_agent(self) -> Result<SavedAgent<'a>, LoadError> {
        let [state, events] = [Section::Agent, Section::Waiting].map(|it| self.layout.blob.section(it));
        if state.len() != self.agent_size || events.len() % self.event_size != 0 {
            return Err(INCOMPLETE);
        }
        Ok(SavedAgent { state, waiting: Waiting::new(events, self.event_size), seed: self.saved.seed })
    }

    pub(super) fn source(self, agent: SavedAgent<'a>, actions: Actions) -> SourceAgent<'a> {
        let then = Time::from_nanos(self.saved.now);
        SourceAgent { layout: self.layout, agent: agent.state, seed: agent.seed, then, actions }
    }
}

/// Reads a container, with the accents in its names encoded as they are in `others`.
fn open<'a>(
    bytes: &'a [u8],
    magic: Magic,
    others: Option<&[Container<'_>]>,
) -> Result<(Cow<'a, [u8]>, Directory), LoadError> {
    let directory = Directory::read(bytes, magic)?;
    match others.and_then(|others| accents::respell(Container { bytes, directory: &directory }, magic, others)) {
        Some(respelt) => Directory::read(&respelt, magic).map(|directory| (respelt.into(), directory)),
        None => Ok((bytes.into(), directory)),
    }
}

/// Moves the agents of one save onto a behaviour, all by one plan.
pub(crate) struct Restore<'a, S> {
    save: OpenSave<'a>,
    new: &'a Behaviour<S>,
    migration: &'a Migration,
    actions: Actions,
}

impl<S: Bindings> Restore<'_, S> {
    pub fn between<R>(
        save: OpenSave<'_>,
        new: &Behaviour<S>,
        actions: Actions,
        job: impl FnOnce(Restore<'_, S>) -> R,
    ) -> R {
        let key = save.layout.blob.layout_hash();
        new.with_migration(key, save.layout, |migration| job(Restore { save, new, migration, actions }))
    }

    /// Makes `memory` the agent's state under the new behaviour, followed by its waiting events.
    pub fn apply<H: ?Sized>(&self, agent: SavedAgent<'_>, memory: &mut Vec<u8>, host: &mut H, now: Time) -> Reloaded
    where
        S: Dispatch<H>,
    {
        let Restore { save, new, migration, actions } = *self;
        let (old, layout) = (save.source(agent, actions), new.layout());
        memory.resize(new.agent_size(), 0);
        let (placement, report) = migration.place(old, layout, memory, now);
        let mut report = migration.copy_variables(old, layout, memory, now, report);
        migration.follow_params(new, memory, host, now);
        // Under the same behaviour, the agent must go on as if it had never been saved.
        if old.is_running() && save.saved.content_hash != new.content_hash {
            report.fault = new.with_machine(memory, host, now, |it| migration.arrive(it, layout.schema, &placement));
        }
        report += migration.carry_events(save.layout, agent.waiting, memory);
        report
    }
}

/// Restores the save of one agent that had started.
pub(super) fn restore_started<S: Dispatch<H>, H: ?Sized>(
    behaviour: &Behaviour<S>,
    bytes: &[u8],
    actions: Actions,
    host: &mut H,
    now: Time,
) -> Result<(Agent<S>, Reloaded), LoadError> {
    OpenSave::read(bytes, Magic::Save, Some(behaviour.layout()), |save| {
        let (agent, mut memory) = (save.only_agent()?, behaviour.zeroed_agent());
        let report = Restore::between(save, behaviour, actions, |restore| restore.apply(agent, &mut memory, host, now));
        Ok((Agent::new(behaviour, memory, agent.seed), report))
    })
}
