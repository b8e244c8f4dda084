//! Fits a verified blob to the game's schema, by name.
//!
//! The blob is rewritten in place, so that a tick finds variables and functions without a lookup.

#[cfg(feature = "alloc")]
pub(crate) mod accents;
pub(crate) mod defaults;
#[cfg(feature = "alloc")]
pub(crate) mod parameters;

use crate::format::{
    Address, Container, Directory, Entry, EntryKind, EventId, Field, FunctionId, GroupItemId, Instruction, Interface,
    Item, Link, Magic, Operand, PhaseId, Section, Target, UnlinkedAddress, UnlinkedTarget, VariantId,
};
use crate::group::room_for;
use crate::{Bindings, Import, LoadError};

/// How closely a function's parameters in a blob must agree with the game's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fit {
    Exact,
    /// Either side may have more, with defaults. The blob's calls must have been rewritten for that.
    ByName,
}

/// Links the blob, or refuses it and leaves its bytes as they were.
pub(crate) fn link<S: Bindings>(
    bytes: &mut [u8],
    directory: &mut Directory,
    game: Interface<'_>,
    fit: Fit,
) -> Result<(), LoadError> {
    let blob = Container { bytes, directory };
    let mut search = Search::new(game);
    blob.interface().items().try_for_each(|import| search.counterpart(import, fit).map(drop))?;
    refuse_missing_variants(blob, game)?;
    // A blob of version 1 goes on with the game's defaults, as it did when it was compiled.
    if S::TAKES_DEFAULTS_FROM_BLOB && directory.version > 1 {
        directory.overrides_defaults = defaults::renumber(bytes, directory, game);
    }

    for index in 0..(Container { bytes, directory }).entries().len() {
        let blob = Container { bytes, directory };
        let Some(import) = blob.interface().item(index) else { continue };
        let entry = Entry { link: game_link(import, blob.interface(), &mut search), ..import.entry };
        entry.write_at(bytes, directory.range(Section::Entries).start + index * Entry::SIZE);
    }
    macro_rules! relocate_rows {
        ($($(#[$doc:meta])* $section:ident $method:ident: $row:ident, $purpose:ident, $since:literal;)*) => {
            $(relocate::<crate::format::$row>(bytes, directory, Section::$section);)*
        };
    }
    with_sections!(relocate_rows);
    u32::from_le_bytes(Magic::Linked.bytes()).write(bytes);
    Ok(())
}

/// Looks through the game's entries from the last one that it found, so that imports in the game's order take one pass.
pub(crate) struct Search<'a> {
    game: Interface<'a>,
    start: usize,
}

impl<'a> Search<'a> {
    pub fn new(game: Interface<'a>) -> Self {
        Search { game, start: 0 }
    }

    fn find(&mut self, kind: EntryKind, name: &str) -> Option<Item<'a>> {
        let mut items =
            (self.start..self.game.0.entries().len()).chain(0..self.start).filter_map(|it| self.game.item(it));
        let found = items.find(|item| item.kind() == kind && item.name() == name)?;
        self.start = found.index;
        Some(found)
    }

    /// The game's entry for one that the blob needs.
    pub fn counterpart(&mut self, import: Item<'_>, fit: Fit) -> Result<Item<'a>, LoadError> {
        let described = || Import::new(import.kind().noun(), import.name());
        let Some(found) = self.find(import.kind(), import.name()) else {
            let is_function = |item: Item<'_>| item.kind().is_function();
            let is_other_function =
                is_function(import) && self.game.items().any(|f| is_function(f) && f.name() == import.name());
            return Err(if is_other_function {
                LoadError::Changed(described())
            } else {
                LoadError::Missing(described())
            });
        };
        let is_covered_by = |one: Item<'_>, other: Item<'_>| {
            one.parameters().all(|parameter| match other.parameters().find(|it| it.name() == parameter.name()) {
                Some(same) => signature(same) == signature(parameter),
                None => parameter.parameter_default().is_some(),
            })
        };
        let members_fit = import.kind() == EntryKind::Enum
            || has_same_members(import, found)
            || fit == Fit::ByName
                && import.kind().is_function()
                && import.memory().map(signature).eq(found.memory().map(signature))
                && is_covered_by(import, found)
                && is_covered_by(found, import);
        let has_room = import.kind() != EntryKind::Token || room_for(import.default()) <= room_for(found.default());
        if import.ty() == found.ty() && members_fit && has_room {
            Ok(found)
        } else {
            Err(LoadError::Changed(described()))
        }
    }
}

fn signature<'a>(item: Item<'a>) -> (EntryKind, &'a str, Option<crate::Type<'a>>) {
    (item.kind(), item.name(), item.ty())
}

fn has_same_members(import: Item<'_>, found: Item<'_>) -> bool {
    import.members().map(signature).eq(found.members().map(signature))
}

fn game_link(import: Item<'_>, imports: Interface<'_>, game: &mut Search<'_>) -> Link {
    let found = match import.kind() {
        EntryKind::Variant => {
            let enumeration = imports.item(import.index.wrapping_sub(import.link() + 1));
            enumeration.and_then(|of| game.find(EntryKind::Enum, of.name())?.member(import.name()))
        }
        kind if kind.is_member() => return import.entry.link,
        kind => game.find(kind, import.name()),
    };
    found.map_or(Link::MISSING, |item| item.entry.link)
}

/// A blob lists every variant of its enums, but needs only those that it names.
fn refuse_missing_variants(blob: Container<'_>, game: Interface<'_>) -> Result<(), LoadError> {
    let mut verdict = Ok(());
    let mut check = |operand: Operand<'_>| {
        if let Operand::VariantId(variant) = operand
            && let Some(import) = blob.interface().item(variant.0.into())
            && game_link(import, blob.interface(), &mut Search::new(game)) == Link::MISSING
        {
            verdict = Err(LoadError::Missing(Import::new(import.kind().noun(), import.name())));
        }
    };
    blob.code().iter().for_each(|mut instruction| instruction.visit(&mut check));
    blob.variables().iter().for_each(|mut variable| variable.visit(&mut check));
    verdict
}

/// Replaces each index of an entry in a table by that entry's link, and each number of an instruction by its offset.
fn relocate<R: Field>(bytes: &mut [u8], directory: &Directory, section: Section) {
    let own_bytes = Container { bytes, directory }.summary().own_bytes;
    for offset in directory.range(section).step_by(R::SIZE) {
        let blob = Container { bytes, directory };
        let link = |index: u32| blob.entries().get(index as usize).map(|entry| entry.link.0);
        let offset_in =
            |section, index: u32, size: usize| (directory.range(section).start + index as usize * size) as u32;
        let mut row = R::read_at(bytes, offset);
        row.visit(&mut |operand| match operand {
            Operand::Address(address)
                if let UnlinkedAddress::Imported { entry } = address.before_linking(own_bytes) =>
            {
                *address = Address(own_bytes + link(entry).unwrap_or_default());
            }
            Operand::Target(target) | Operand::Routine(target) | Operand::LoopStart(target)
                if let UnlinkedTarget::Instruction { number } = target.before_linking() =>
            {
                *target = Target(offset_in(Section::Code, number, Instruction::SIZE));
            }
            Operand::Jumps(jumps) if jumps.count > 0 => {
                jumps.start = offset_in(Section::Jumps, jumps.start, Target::SIZE)
            }
            Operand::FunctionId(FunctionId(id))
            | Operand::VariantId(VariantId(id))
            | Operand::EventId(EventId(id))
            | Operand::GroupItemId(GroupItemId(id))
            | Operand::PhaseId(PhaseId(id)) => *id = link((*id).into()).map_or(*id, |link| link as u16),
            _ => {}
        });
        row.write_at(bytes, offset);
    }
}

/// Copies each section that the writer does not have yet, and lets `visitor` change the operands in its rows.
#[cfg(feature = "alloc")]
fn copy_unwritten_sections(
    container: Container<'_>,
    writer: &mut crate::format::Writer,
    mut visitor: impl FnMut(Operand<'_>, &mut crate::format::Writer),
) {
    macro_rules! copy_rows {
        ($($(#[$doc:meta])* $section:ident $method:ident: $row:ident, $purpose:ident, $since:literal;)*) => {$(
            if writer.length(Section::$section) == 0 {
                for mut row in container.$method().iter() {
                    row.visit(&mut |operand| visitor(operand, writer));
                    writer.push(Section::$section, row);
                }
            }
        )*};
    }
    with_sections!(copy_rows);
}
