//! Saves of groups: the bytes, with the entries that say what they mean. They are restored by name.

use alloc::vec;
use alloc::vec::Vec;

use super::copy::Copier;
use super::matching::StateMatches;
use super::renames::Renames;
use super::restore::INCOMPLETE;
use super::variables::VariablePlan;
use super::{Actions, Loss, LossKind, Reloaded, Save, SourceAgent};
use crate::format::{Container, Directory, Item, Magic, NodeId, Rename, Role, Saved, Section, StateId, Writer};
use crate::group::{GroupItem, GroupLayout};
use crate::memory::{Layout, Located};
use crate::{LoadError, Time};

/// Saves the bytes of the group that a schema calls `name`.
pub fn save_group(schema: &[u8], name: &str, group: &[u8], now: Time) -> Save {
    let mut save = Writer::default();
    if let Ok(directory) = &Directory::read(schema, Magic::Schema) {
        let schema = Container { bytes: schema, directory };
        let layout = GroupLayout::of(schema.interface(), name);
        let entries = layout.enums(schema.interface()).chain(layout.items.iter().map(|&(entry, _)| entry));
        entries.for_each(|entry| save.redeclare(entry));
        for row in schema.renames().iter() {
            let [old, new] = [row.old, row.new].map(|name| save.name(schema.strings().get(name)));
            save.push(Section::Renames, Rename { old, new, ..row });
        }
    }
    save.extend(Section::Agent, group);
    save.push(Section::Saved, Saved { now: now.as_nanos(), seed: 0, content_hash: 0 });
    save.finish(Magic::SavedGroup).into()
}

/// Overwrites the bytes of the group that a schema calls `name` with a saved one, unless that is refused.
pub fn restore_group(
    schema: &[u8],
    name: &str,
    group: &mut [u8],
    save: &[u8],
    now: Time,
) -> Result<Reloaded, LoadError> {
    let save = Container { bytes: save, directory: &Directory::read(save, Magic::SavedGroup)? };
    let schema = Container { bytes: schema, directory: &Directory::read(schema, Magic::Schema)? };
    let [old, new] = [save, schema].map(|blob| Layout { blob, schema: blob.interface() });
    let (old_name, before) = GroupLayout::all(old.schema).pop_first().unwrap_or((name, GroupLayout::default()));
    let (after, renames, saved) =
        (GroupLayout::of(new.schema, name), Renames::new(old, new), save.section(Section::Agent));
    let row = save.saved().get(0).filter(|_| saved.len() == before.size);
    let then = Time::from_nanos(row.ok_or(INCOMPLETE)?.now);
    if !renames.is_group(old_name, name) {
        return Err(LoadError::Foreign("this is the save of another group"));
    }

    group.iter_mut().zip(after.fresh()).for_each(|(byte, fresh)| *byte = fresh);
    let (plan, mut report) = (GroupPlan::new(&before, &after, &renames), Reloaded::default());
    report.variables_reset = after.items.iter().copied().filter_map(located).count() - plan.kept.len();
    plan.lost.iter().for_each(|(old, _)| report.lose(Loss::new(LossKind::Variable, old.name)));
    plan.tokens.iter().for_each(|&(old, new)| new.restore_leases(group, old, saved, then, now));
    let old = SourceAgent { layout: old, agent: saved, seed: 0, then, actions: Actions::Resume };
    let mut copier = Copier { old, states: &StateMatches::none(), blob: schema, agent: group, now, report };
    copier.write(&plan.variables.copies);
    Ok(copier.report)
}

/// What becomes of each item of a saved group.
#[derive(Default)]
pub(super) struct GroupPlan<'a> {
    pub variables: VariablePlan,
    /// The old variables that keep their values, each with what it is now.
    pub kept: Vec<(Located<'a>, Located<'a>)>,
    /// The others, each with the item that has its name now, if any has.
    pub lost: Vec<(Located<'a>, Option<Item<'a>>)>,
    tokens: Vec<(GroupItem, GroupItem)>,
}

impl<'a> GroupPlan<'a> {
    pub fn new(before: &GroupLayout<'a>, after: &GroupLayout<'a>, renames: &Renames<'a>) -> Self {
        let mut plan = GroupPlan::default();
        for (&was, heir) in before.items.iter().zip(heirs(before, after, renames)) {
            match (located(was), heir.and_then(located)) {
                (Some(old), Some(new)) if old.role == new.role && plan.variables.copy(&old, &new, renames) => {
                    plan.kept.push((old, new));
                }
                (Some(old), _) => plan.lost.push((old, heir.map(|(entry, _)| entry))),
                (None, _) => plan.tokens.extend(heir.map(|(_, token)| (was.1, token))),
            }
        }
        plan
    }
}

/// What each old item has become. Those that an entry renames go first, since another may have had their new name.
fn heirs<'a>(
    old: &GroupLayout<'a>,
    new: &GroupLayout<'a>,
    renames: &Renames<'a>,
) -> Vec<Option<(Item<'a>, GroupItem)>> {
    let find = |name: &str| new.items.iter().position(|(entry, _)| entry.split_name().1 == name);
    let new_group = new.items.first().map(|(entry, _)| entry.split_name().0);
    let (mut heirs, mut is_taken) = (vec![None; old.items.len()], vec![false; new.items.len()]);
    for by_rename in [true, false] {
        for ((entry, _), heir) in old.items.iter().zip(&mut heirs).filter(|(_, heir)| heir.is_none()) {
            let (group, name) = entry.split_name();
            let renamed = || [group].into_iter().chain(new_group).find_map(|it| renames.group_item(it, name, find));
            if let Some(position) = if by_rename { renamed() } else { find(name) }.filter(|&it| !is_taken[it]) {
                (*heir, is_taken[position]) = (Some(new.items[position]), true);
            }
        }
    }
    heirs
}

/// A token is no variable.
pub(super) fn located<'a>((entry, item): (Item<'a>, GroupItem)) -> Option<Located<'a>> {
    let (role, offset) = match item {
        GroupItem::Variable { offset, .. } => (Role::Declared, offset),
        GroupItem::Timer { offset } => (Role::Timer, offset),
        GroupItem::Token { .. } => return None,
    };
    Some(Located {
        name: entry.name(),
        owner: NodeId::NONE,
        state: StateId::NONE,
        role,
        ty: entry.ty(),
        offset,
        width: entry.width(),
    })
}
