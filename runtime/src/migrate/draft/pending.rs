//! What a draft has been given, and the form in which that is saved.

use alloc::vec::Vec;

use super::change::{Change, OwnedValue};
use crate::format::{ChangeKind, ChangeRow, Container, Directory, Magic, Saved, Section, Table, Writer};
use crate::migrate::restore::{INCOMPLETE, restore_started};
use crate::{Actions, Agent, Behaviour, Bindings, Dispatch, Handle, LoadError, Reloaded, Save, Time};

#[derive(Clone, Default)]
pub(in crate::migrate) struct Pending {
    /// The save of an agent that had started. The changes come after it.
    pub(super) base: Option<(Save, Actions)>,
    pub(super) seed: Option<u64>,
    pub(super) changes: Vec<Change>,
}

impl Pending {
    pub(super) fn after(save: Save, actions: Actions) -> Pending {
        Pending { base: Some((save, actions)), ..Pending::default() }
    }

    /// A game may tune on every frame while its behaviour never loads, so only the latest is kept.
    pub(super) fn push(&mut self, change: Change) {
        self.changes.retain(|earlier| !change.overwrites(earlier));
        self.changes.push(change);
    }

    pub fn read(bytes: impl AsRef<[u8]>, mut actions: Actions) -> Result<Pending, LoadError> {
        let bytes = bytes.as_ref();
        let save = Container { bytes, directory: &Directory::read(bytes, Magic::Draft)? };
        let mut changes = Vec::new();
        for row in Table::<ChangeRow>::new(save.section(Section::Waiting)).iter() {
            let name = save.strings().get(row.name).into();
            let value = OwnedValue::read(row.ty, row.value, save.strings());
            match (row.kind, changes.last_mut()) {
                (ChangeKind::Set, _) => changes.push(Change::Set(name, value)),
                (ChangeKind::Tune, _) => changes.push(Change::Tune(name, value)),
                (ChangeKind::Untune, _) => changes.push(Change::Untune(name)),
                (ChangeKind::Send, _) => changes.push(Change::Send(name, Vec::new())),
                (ChangeKind::Field, Some(Change::Send(_, fields))) => fields.push((name, value)),
                (ChangeKind::Field, _) => return Err(INCOMPLETE),
                (ChangeKind::Stop, _) => changes.push(Change::Stop),
                // The game that saved it had not set them going again, so there is nothing to resume.
                (ChangeKind::RestartActions, _) => actions = Actions::Restart,
            }
        }
        let base = Some(save.section(Section::Agent)).filter(|base| !base.is_empty());
        let seed = save.saved().get(0).map(|saved| saved.seed);
        Ok(Pending { base: base.map(|base| (Save::from(base.to_vec()), actions)), seed, changes })
    }

    pub fn write(&self) -> Save {
        let mut writer = Writer::default();
        let mut row = |kind, name: &str, value: &OwnedValue| {
            let (name, (ty, value)) = (writer.name(name), value.write(&mut writer));
            writer.push(Section::Waiting, ChangeRow { kind, name, ty, value });
        };
        match &self.base {
            Some((base, Actions::Resume)) if self.changes.is_empty() => return base.clone(),
            Some((_, Actions::Restart)) => row(ChangeKind::RestartActions, "", &OwnedValue::NOTHING),
            _ => {}
        }
        for change in &self.changes {
            match change {
                Change::Set(name, value) => row(ChangeKind::Set, name, value),
                Change::Tune(name, value) => row(ChangeKind::Tune, name, value),
                Change::Untune(name) => row(ChangeKind::Untune, name, &OwnedValue::NOTHING),
                Change::Send(name, fields) => {
                    row(ChangeKind::Send, name, &OwnedValue::NOTHING);
                    fields.iter().for_each(|(name, value)| row(ChangeKind::Field, name, value));
                }
                Change::Stop => row(ChangeKind::Stop, "", &OwnedValue::NOTHING),
            }
        }
        if let Some(seed) = self.seed {
            writer.push(Section::Saved, Saved { now: 0, seed, content_hash: 0 });
        }
        if let Some(base) = self.base.as_ref().map(|(save, _)| save.as_ref()) {
            writer.extend(Section::Agent, base);
            if let Ok(directory) = Directory::read(base, Magic::Save) {
                writer
                    .extend(Section::Origin, Container { bytes: base, directory: &directory }.section(Section::Origin));
            }
        }
        writer.finish(Magic::Draft).into()
    }

    pub fn map_handles(
        &mut self,
        schema: &impl Bindings,
        mut map: impl FnMut(Handle) -> Handle,
    ) -> Result<(), LoadError> {
        if let Some((base, _)) = &mut self.base {
            base.map_handles_in_place(schema, &mut map)?;
        }
        self.changes.iter_mut().for_each(|change| change.map_handles(&mut map));
        Ok(())
    }

    /// See [`Draft::start`](super::Draft::start).
    pub fn start<S: Dispatch<H>, H: ?Sized>(
        &self,
        behaviour: &Behaviour<S>,
        default_seed: u64,
        host: &mut H,
        now: Time,
    ) -> (Agent<S>, Option<Reloaded>, Option<LoadError>) {
        let restored =
            self.base.as_ref().map(|(save, actions)| restore_started(behaviour, &save.0, *actions, host, now));
        let (mut agent, mut report, refusal) = match restored.transpose() {
            Ok(Some((agent, report))) => (agent, Some(report), None),
            none => (behaviour.spawn(self.seed.unwrap_or(default_seed)), None, none.err()),
        };
        let mut losses = Reloaded::default();
        self.changes.iter().for_each(|change| change.apply(&mut agent, host, now, &mut losses));
        if !losses.lost.is_empty() {
            *report.get_or_insert_default() += losses;
        }
        (agent, report, refusal)
    }
}
