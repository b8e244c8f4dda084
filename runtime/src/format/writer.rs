//! Builds a container.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::{
    Entry, EntryKind, Field, GroupDefault, Header, Item, Link, Listing, Magic, Name, Raw, Section, StoredType,
    TypeKind, VERSION, Width, checksum,
};
use crate::Type;

/// A container in the making.
#[derive(Clone, Default)]
pub struct Writer {
    sections: BTreeMap<Section, Vec<u8>>,
    names: BTreeMap<String, Name>,
    functions: u32,
    events: u32,
    phases: u32,
    group_items: u32,
    members: u32,
}

fn append<F: Field>(bytes: &mut Vec<u8>, field: F) {
    let start = bytes.len();
    bytes.resize(start + F::SIZE, 0);
    field.write_at(bytes, start);
}

impl Writer {
    pub fn push<F: Field>(&mut self, section: Section, row: F) {
        append(self.sections.entry(section).or_default(), row);
    }

    pub fn extend(&mut self, section: Section, bytes: &[u8]) {
        self.sections.entry(section).or_default().extend_from_slice(bytes);
    }

    /// Adds a number in as few bytes as it needs.
    pub fn push_leb128(&mut self, section: Section, mut number: u64) {
        while number >= 0x80 {
            self.push(section, number as u8 | 0x80);
            number >>= 7;
        }
        self.push(section, number as u8);
    }

    /// The bytes in a section so far.
    pub fn length(&self, section: Section) -> usize {
        self.sections.get(&section).map_or(0, Vec::len)
    }

    /// Adds a string, unless it is there already.
    pub fn name(&mut self, text: &str) -> Name {
        if let Some(&name) = self.names.get(text) {
            return name;
        }
        let name = Name(self.length(Section::Strings) as u32);
        self.push_leb128(Section::Strings, text.len() as u64);
        self.extend(Section::Strings, text.as_bytes());
        self.names.insert(text.into(), name);
        name
    }

    /// The value that [`Strings::text`] reads.
    pub fn text(&mut self, text: &str) -> Raw {
        let id = crate::Text::id_of(text);
        Raw([self.name(text).0, id as u32, (id >> 32) as u32])
    }

    pub fn stored_type(&mut self, ty: Option<Type<'_>>) -> StoredType {
        let name = if let Some(Type::Enum(name)) = ty { self.name(name) } else { Name::NONE };
        StoredType { kind: ty.map_or(TypeKind::Nothing, TypeKind::of), name }
    }

    /// Adds an entry with the next link of its kind, and gives its index. See [`Item::default`] for `default`.
    pub fn declare(&mut self, kind: EntryKind, name: &str, ty: Option<Type<'_>>, default: Raw) -> usize {
        let (name, ty) = (self.name(name), self.stored_type(ty));
        if !kind.is_member() {
            self.members = 0;
        }
        let count = |counter: &mut u32| core::mem::replace(counter, *counter + 1);
        let link = match kind {
            EntryKind::Variable => self.default(Section::Blackboard, default, ty.kind.width()),
            EntryKind::Memory => self.default(Section::Memories, default, ty.kind.width()),
            EntryKind::Event => count(&mut self.events),
            EntryKind::Phase => count(&mut self.phases),
            EntryKind::Enum => 0,
            _ if kind.is_function() => count(&mut self.functions),
            _ if kind.is_group_item() => count(&mut self.group_items),
            _ => count(&mut self.members),
        };
        let index = self.length(Section::Entries) / Entry::SIZE;
        self.push(Section::Entries, Entry { kind, name, ty, link: Link(link) });
        if kind.is_group_item() && default != Raw::ZERO {
            self.push(Section::GroupDefaults, GroupDefault { entry: index as u16, value: default });
        }
        index
    }

    /// Adds an entry of another interface, with its members.
    pub fn redeclare(&mut self, item: Item<'_>) {
        for item in core::iter::once(item).chain(item.members()) {
            self.declare(item.kind(), item.name(), item.ty(), item.default());
        }
    }

    fn default(&mut self, section: Section, value: Raw, width: Width) -> u32 {
        let bytes = self.sections.entry(section).or_default();
        let offset = bytes.len();
        bytes.resize(offset + width.bytes(), 0);
        value.store(bytes, offset, width);
        offset as u32
    }

    pub fn finish(&self, magic: Magic) -> Vec<u8> {
        self.finish_as(magic, VERSION)
    }

    /// Leaves out the sections that are newer than `version`.
    pub fn finish_as(&self, magic: Magic, version: u16) -> Vec<u8> {
        let is_kept = |(section, bytes): &(&Section, &Vec<u8>)| !bytes.is_empty() && section.since() <= version;
        let filled = || self.sections.iter().filter(is_kept);
        let length = Header::SIZE + filled().map(|(_, bytes)| Listing::SIZE + bytes.len()).sum::<usize>();
        let mut header = Header {
            magic: u32::from_le_bytes(magic.bytes()),
            version,
            sections: filled().count() as u16,
            length: length as u32,
            checksum: 0,
        };
        let mut container = Vec::with_capacity(length);
        append(&mut container, header);
        filled().for_each(|(&section, bytes)| append(&mut container, Listing { section, length: bytes.len() as u32 }));
        filled().for_each(|(_, bytes)| container.extend_from_slice(bytes));
        header.checksum = checksum(&container);
        header.write(&mut container);
        container
    }
}
