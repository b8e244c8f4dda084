//! What the `renamed` entries of an edited behaviour and its schema make of the old names.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::format::{Container, EntryKind, Item, NodeId, StateId};
use crate::memory::Layout;

pub(super) struct Renames<'a> {
    old: Layout<'a>,
    new: Layout<'a>,
    /// Each entry's two sides, by the last name of the old one.
    entries: BTreeMap<&'a str, Vec<(&'a str, &'a str)>>,
    new_variables: BTreeSet<&'a str>,
    /// By the last name of the old side: the `Use` and the state that use each file with such an entry.
    users: BTreeMap<&'a str, BTreeSet<(NodeId, StateId)>>,
}

fn declared(blob: Container<'_>) -> impl Iterator<Item = (&str, &str)> {
    blob.renames().iter().map(move |row| (blob.strings().get(row.old), blob.strings().get(row.new)))
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// Whether `path` is the end of some names, which come innermost first.
fn ends_with<'a>(mut names: impl Iterator<Item = &'a str>, path: &str) -> bool {
    path.rsplit('.').all(|part| names.next() == Some(part))
}

/// A state's name, then those of the states around it.
fn state_names(blob: Container<'_>, state: StateId) -> impl Iterator<Item = &str> + Clone {
    let rows = core::iter::successors(blob.states().row(state), move |row| blob.states().row(row.parent));
    rows.filter(|row| row.parent != StateId::NONE).map(move |row| blob.strings().get(row.name))
}

impl<'a> Renames<'a> {
    /// An entry that the old side has too was followed already. Following it again would undo a swap of two names.
    pub fn new(old: Layout<'a>, new: Layout<'a>) -> Self {
        Renames::without(declared(old.blob).collect(), old, new)
    }

    /// Every entry, for names from a version that is not known.
    pub fn all_of(new: Layout<'a>) -> Self {
        Renames::without(BTreeSet::new(), new, new)
    }

    fn without(followed: BTreeSet<(&'a str, &'a str)>, old: Layout<'a>, new: Layout<'a>) -> Self {
        let mut entries: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut users: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (entry, row) in declared(new.blob).zip(new.blob.renames().iter()).filter(|(it, _)| !followed.contains(it)) {
            let alike: &mut Vec<_> = entries.entry(last_name(entry.0)).or_default();
            // The rows of a file that is used often lie side by side.
            if alike.last() != Some(&entry) {
                alike.push(entry);
            }
            users.entry(last_name(entry.0)).or_default().insert((row.node, row.state));
        }
        let new_variables = new.variables().take_while(|_| !entries.is_empty()).map(|it| it.name).collect();
        Renames { old, new, entries, new_variables, users }
    }

    /// The new name of a variable, which is mostly the old one.
    pub fn variable(&self, name: &'a str) -> &'a str {
        self.follow([name].into_iter(), |new| self.new_variables.get(new).copied()).unwrap_or(name)
    }

    /// Whether a group has become the one of this name.
    pub fn is_group(&self, old: &'a str, new: &str) -> bool {
        old == new || self.follow([old].into_iter(), |name| (name == new).then_some(())).is_some()
    }

    /// What `find` knows of the name that an entry gives an item of a group. Only an entry that names the group counts.
    pub fn group_item<T>(&self, group: &'a str, name: &'a str, find: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        self.entries.get(name)?.iter().find(|(old, _)| old.split_once('.') == Some((group, name)))?;
        self.follow([name, group].into_iter(), |path| find(last_name(path)))
    }

    /// Whether the entries for a name all belong to used files other than the one that `user` uses.
    pub fn is_renamed_only_elsewhere(&self, name: &str, user: (NodeId, StateId)) -> bool {
        self.users
            .get(name)
            .is_some_and(|users| !users.contains(&user) && !users.contains(&(NodeId::NONE, StateId::NONE)))
    }

    /// What an enum has become.
    pub fn enumeration(&self, name: &'a str) -> Option<Item<'a>> {
        let find = |name| self.new.schema.find(EntryKind::Enum, name);
        self.follow([name].into_iter(), find).or_else(|| find(name))
    }

    /// The new number of each old variant of an enum.
    pub fn variants(&self, name: &'a str) -> Vec<Option<u32>> {
        let (old, new) = (self.old.schema.find(EntryKind::Enum, name), self.enumeration(name));
        let number = |variant: &'a str| {
            let (new, find) = (new?, |path| new?.member(last_name(path)));
            let renamed = [name, new.name()].into_iter().find_map(|of| self.follow([variant, of].into_iter(), find));
            Some(renamed.or_else(|| find(variant))?.entry.link.0)
        };
        old.into_iter().flat_map(|old| old.members()).map(|variant| number(variant.name())).collect()
    }

    /// The name that an entry gives a variant of what is now this enum, whatever the enum was called then.
    pub fn variant(&self, enumeration: &'a str, name: &'a str) -> Option<&'a str> {
        let new = self.new.schema.find(EntryKind::Enum, enumeration)?;
        let is_former = |&old: &&'a str| self.enumeration(old).is_some_and(|it| it.name() == enumeration);
        let mut names = self.entries.keys().copied().filter(is_former).chain([enumeration]);
        names.find_map(|of| self.follow([name, of].into_iter(), |path| Some(new.member(last_name(path))?.name())))
    }

    /// The new state that an entry gives for an old one. Of several with that name, the one whose path is most alike.
    pub fn state(&self, old: StateId) -> Option<StateId> {
        let (names, new) = (state_names(self.old.blob, old), self.new.blob);
        let name = names.clone().next()?;
        let users = self.users.get(name)?;
        // An entry of a used graph is about that graph's states, and not about namesakes that its user still has.
        let is_user = |state| users.contains(&(NodeId::NONE, state));
        let is_in_reach = |id| is_user(StateId::NONE) || new.states().lineage(id).skip(1).any(is_user);
        let was_in_reach =
            || users.iter().any(|&(_, user)| names.clone().skip(1).any(|it| state_names(new, user).next() == Some(it)));
        let has_namesake =
            || new.states().ids().any(|id| state_names(new, id).next() == Some(name) && !is_in_reach(id));
        if has_namesake() && !was_in_reach() {
            return None;
        }
        self.follow(names.clone(), |path| {
            let likeness = |&id: &StateId| state_names(new, id).zip(names.clone()).filter(|(a, b)| a == b).count();
            new.states()
                .ids()
                .rev()
                .filter(|&id| ends_with(state_names(new, id), path) && is_in_reach(id))
                .max_by_key(likeness)
        })
    }

    /// Follows the entry for something, and from there later entries, to the first name that `find` knows.
    fn follow<T>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
        find: impl Fn(&'a str) -> Option<T>,
    ) -> Option<T> {
        let first = self.entries.get(names.clone().next()?)?.iter().filter(|(old, _)| ends_with(names.clone(), old));
        let mut name = first.max_by_key(|(old, _)| old.len())?.1;
        // Entries may go round in a circle.
        for _ in 0..=self.entries.len() {
            if let Some(found) = find(name) {
                return Some(found);
            }
            name = self.entries.get(last_name(name))?.iter().find(|(old, _)| ends_with(name.rsplit('.'), old))?.1;
        }
        None
    }
}
