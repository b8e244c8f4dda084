//! Where each item of a group lies in its bytes: one after another, in the order of the schema.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::token::{self, Leases};
use super::{GroupItem, room_for};
use crate::Time;
use crate::format::{EntryKind, Interface, Item, Width, hash, hash_on};

/// The layout of one group of a schema.
#[derive(Default)]
pub struct GroupLayout<'a> {
    /// Each variable and token, with its entry.
    pub items: Vec<(Item<'a>, GroupItem)>,
    /// The bytes of the whole group.
    pub size: usize,
}

impl<'a> GroupLayout<'a> {
    /// Every group that has any items, by its name.
    pub fn all(schema: Interface<'a>) -> BTreeMap<&'a str, GroupLayout<'a>> {
        let mut groups = BTreeMap::<_, GroupLayout<'a>>::new();
        for entry in schema.items().filter(|entry| entry.kind().is_group_item()) {
            groups.entry(entry.split_name().0).or_default().push(entry);
        }
        groups
    }

    /// The group of this name. It is empty if the schema has none.
    pub fn of(schema: Interface<'a>, name: &str) -> GroupLayout<'a> {
        let mut layout = GroupLayout::default();
        let entries = schema.items().filter(|entry| entry.kind().is_group_item() && entry.split_name().0 == name);
        entries.for_each(|entry| layout.push(entry));
        layout
    }

    fn push(&mut self, entry: Item<'a>) {
        let (offset, width, default) = (self.size, entry.width(), entry.default());
        let (item, size) = match entry.kind() {
            EntryKind::Token => {
                let room = room_for(default);
                (GroupItem::Token { offset, room, salt: hash(entry.name().as_bytes()) }, token::size(room))
            }
            EntryKind::GroupTimer => (GroupItem::Timer { offset }, Width::Triple.bytes()),
            _ => (GroupItem::Variable { offset, width, default }, width.bytes()),
        };
        self.items.push((entry, item));
        self.size += size;
    }

    /// The bytes of a new group.
    pub fn fresh(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.size];
        self.items.iter().for_each(|(_, item)| item.initialise(&mut bytes));
        bytes
    }

    /// The entries of the enums that its variables have, each once.
    pub fn enums(&self, schema: Interface<'a>) -> impl Iterator<Item = Item<'a>> {
        let is_used = |of: &Item<'_>| self.items.iter().any(|(it, _)| it.ty() == Some(crate::Type::Enum(of.name())));
        schema.of_kind(EntryKind::Enum).filter(is_used)
    }

    /// A hash that two groups share if their bytes mean the same.
    pub fn fingerprint(&self, schema: Interface<'a>) -> u64 {
        let word = |hash, word: &str| hash_on(hash_on(hash, word.as_bytes()), &[0xff]);
        self.items.iter().fold(hash(&[]), |hash, (entry, item)| {
            let hash = hash_on(word(hash, entry.name()), &[entry.kind() as u8, entry.entry.ty.kind as u8]);
            match (entry.ty(), item) {
                (Some(crate::Type::Enum(name)), _) => {
                    let variants = schema.find(EntryKind::Enum, name).into_iter().flat_map(|it| it.members());
                    variants.fold(hash, |hash, variant| word(hash, variant.name()))
                }
                (_, GroupItem::Token { room, .. }) => hash_on(hash, &(*room as u32).to_le_bytes()),
                _ => hash,
            }
        })
    }
}

impl GroupItem {
    /// If both are tokens, gives this one the leases that `old` has in a group which was saved at the time `then`.
    pub(crate) fn restore_leases(self, group: &mut [u8], old: GroupItem, saved: &[u8], then: Time, now: Time) {
        if let (GroupItem::Token { offset, room, .. }, GroupItem::Token { offset: from, room: old_room, .. }) =
            (self, old)
            && let Some(leases) = Leases::in_group(group, offset, room)
        {
            leases.restore(saved, from, old_room, then, now);
        }
    }
}
