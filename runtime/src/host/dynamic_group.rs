//! A group of a schema that is known only at run time.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;

use super::dynamic::Schema;
use crate::format::{EntryKind, GroupItemId, Interface, Item, Raw};
use crate::group::{GroupItem, GroupLayout, GroupRequest};
use crate::{Bindings, LoadError, Reloaded, Save, Time, Value, ValueError, migrate};

/// The variables and tokens that some agents share, for a game that goes by names. A clone is a snapshot.
#[derive(Clone)]
pub struct Group {
    schema: Schema,
    name: Arc<str>,
    items: Arc<[GroupItemId]>,
    bytes: Box<[u8]>,
}

/// What an agent wants of a variable or a token.
pub struct GroupCall<'a> {
    /// What it is about.
    pub entry: Item<'a>,
    /// What is to be done.
    pub request: GroupRequest,
    /// The agent's schema, which need not be the group's.
    pub schema: &'a Schema,
    pub(super) item: GroupItem,
    pub(super) now: Time,
}

impl GroupCall<'_> {
    /// The answer of a host that lends no group.
    pub fn without_group(&self) -> Raw {
        self.item.serve(None, self.request, self.now)
    }
}

impl Group {
    /// A new group with its defaults, unless the schema has nothing in a group of this name.
    #[doc(hidden)]
    pub fn new(schema: &Schema, name: &str) -> Option<Group> {
        let layout = GroupLayout::of(schema.interface(), name);
        let items: Arc<[_]> = layout.items.iter().map(|(entry, _)| GroupItemId(entry.link() as u16)).collect();
        (!items.is_empty()).then(|| Group {
            schema: schema.clone(),
            name: name.into(),
            items,
            bytes: layout.fresh().into(),
        })
    }

    /// What its schema calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value of a variable at the time `now`, by its name within the group.
    pub fn get(&self, variable: &str, now: Time) -> Option<Value<'_>> {
        let (entry, item) = self.find(variable)?;
        self.schema.interface().decode(entry.ty()?, item.get(&self.bytes, now))
    }

    /// Sets a variable. A `Timer` goes on from `now`.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or it has another type.
    pub fn set<'v>(&mut self, variable: &str, value: impl Into<Value<'v>>, now: Time) -> Result<(), ValueError> {
        let (entry, item) = self.find(variable).ok_or(ValueError::UnknownName)?;
        let ty = entry.ty().ok_or(ValueError::UnknownName)?;
        let value = self.schema.interface().encode(ty, value.into()).ok_or(ValueError::WrongType)?;
        item.set(&mut self.bytes, value, now);
        Ok(())
    }

    /// How many hold a token. A lease that has lapsed counts until an agent next asks for the token.
    pub fn holders(&self, token: &str) -> Option<usize> {
        let (_, item) = self.find(token).filter(|(entry, _)| entry.kind() == EntryKind::Token)?;
        Some(item.get(&self.bytes, Time::ZERO).0[0] as usize)
    }

    /// All of the group at the time `now`, in a form that later versions of the game can restore.
    pub fn save(&self, now: Time) -> Save {
        migrate::save_group(self.schema.schema(), &self.name, &self.bytes, now)
    }

    /// Becomes the saved group, under the clock of `now`.
    ///
    /// # Errors
    ///
    /// If the save is damaged, foreign, newer or of another group. The group then stays as it was.
    pub fn restore(&mut self, save: impl AsRef<[u8]>, now: Time) -> Result<Reloaded, LoadError> {
        migrate::restore_group(self.schema.schema(), &self.name, &mut self.bytes, save.as_ref(), now)
    }

    /// The schema that it was made of.
    #[doc(hidden)]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The answer, unless this group has no such item. One of another schema is found by its name and its type.
    #[doc(hidden)]
    pub fn serve(&mut self, call: &GroupCall<'_>) -> Option<Raw> {
        let (ours, theirs) = (self.schema.interface(), call.schema.interface());
        let (group, name) = call.entry.split_name();
        if group != &*self.name {
            return None;
        } else if ours.0.directory.checksum == theirs.0.directory.checksum {
            return Some(call.item.serve(Some(&mut self.bytes), call.request, call.now));
        }
        let is_alike = |entry: &Item<'_>| (entry.kind(), entry.ty()) == (call.entry.kind(), call.entry.ty());
        let (_, item) = self.find(name).filter(|(entry, _)| is_alike(entry))?;
        // The two schemas may number an enum's variants differently.
        let request = match (call.request, call.entry.ty()) {
            (GroupRequest::Set(value), Some(ty)) => GroupRequest::Set(ours.encode(ty, theirs.decode(ty, value)?)?),
            (request, _) => request,
        };
        let answer = item.serve(Some(&mut self.bytes), request, call.now);
        call.entry.ty().map_or(Some(answer), |ty| theirs.encode(ty, ours.decode(ty, answer)?))
    }

    /// The variable or token at a position, with the schema that explains it and the bytes that hold it.
    #[doc(hidden)]
    pub fn item_at(&mut self, position: usize) -> Option<(Interface<'_>, Item<'_>, GroupItem, &mut [u8])> {
        let (entry, item) = self.schema.group_item(*self.items.get(position)?)?;
        Some((self.schema.interface(), entry, item, &mut self.bytes))
    }

    /// A variable or a token, by its name within the group.
    fn find(&self, name: &str) -> Option<(Item<'_>, GroupItem)> {
        self.entries().find(|(entry, _)| entry.split_name().1 == name)
    }

    fn entries(&self) -> impl Iterator<Item = (Item<'_>, GroupItem)> {
        self.items.iter().filter_map(|&item| self.schema.group_item(item))
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Group").field("name", &self.name).finish_non_exhaustive()
    }
}
