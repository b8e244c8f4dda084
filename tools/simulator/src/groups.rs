//! The one of each group that a scenario's agents share. Agents reach them by name, whatever their own schemas.

use std::collections::BTreeMap;

use aicc_compiler::lower;
use aicc_runtime::dynamic::{Group, GroupCall, GroupLayout, Schema};
use aicc_runtime::format::{EntryKind, Item, Raw};
use aicc_runtime::{LoadError, Reloaded, Time, Value};

use crate::{LoadedBehaviour, schemas};

#[derive(Default)]
pub(crate) struct Groups(BTreeMap<String, Group>);

impl Groups {
    /// Gives the groups the form that they have in a behaviour's schema, as a patched game does that loads its save.
    pub fn declare(&mut self, loaded: &LoadedBehaviour, now: Time) -> Result<Reloaded, LoadError> {
        let schema = match &loaded.model {
            Some(model) if model.schema.groups.is_empty() => return Ok(Reloaded::default()),
            Some(model) => Schema::new(lower::schema_of_groups(&model.schema))?,
            // A blob names only what it uses, so the rest stays.
            None => {
                let known = self.0.values().map(Group::schema);
                let items = [loaded.schema()].into_iter().chain(known).flat_map(|schema| schema.interface().items());
                schemas::merged(
                    items.filter(|item: &Item<'_>| item.kind() == EntryKind::Enum || item.kind().is_group_item()),
                )?
            }
        };
        let (names, mut report) = (GroupLayout::all(schema.interface()), Reloaded::default());
        for mut group in names.keys().filter_map(|name| Group::new(&schema, name)) {
            // Without a namesake, it may be what one of the others is called now. Only that one's save will open.
            let others = self.0.values().filter(|old| !names.contains_key(old.name()));
            let mut candidates = self.0.get(group.name()).into_iter().chain(others);
            let restored =
                candidates.find_map(|old| Some((old.name().to_owned(), group.restore(old.save(now), now).ok()?)));
            if let Some((old, lost)) = restored {
                self.0.remove(&old);
                report += lost;
            }
            self.0.insert(group.name().into(), group);
        }
        Ok(report)
    }

    /// Takes each group through a save, from one clock to another.
    pub fn save_and_restore(&mut self, then: Time, now: Time) -> Result<(), LoadError> {
        self.0.values_mut().try_for_each(|group| group.restore(group.save(then), now).map(drop))
    }

    pub fn serve(&mut self, call: &GroupCall<'_>) -> Raw {
        let group = self.0.get_mut(call.entry.split_name().0);
        group.and_then(|group| group.serve(call)).unwrap_or_else(|| call.without_group())
    }

    /// The variable with a name like `squad.last_seen`.
    pub fn get(&self, name: &str, now: Time) -> Option<Value<'_>> {
        let (group, variable) = name.split_once('.')?;
        self.0.get(group)?.get(variable, now)
    }

    pub fn set(&mut self, name: &str, value: Value<'_>, now: Time) -> Option<()> {
        let (group, variable) = name.split_once('.')?;
        self.0.get_mut(group)?.set(variable, value, now).ok()
    }
}
