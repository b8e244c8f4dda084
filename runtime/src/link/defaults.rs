//! A blob carries the defaults of the variables and the memory that it uses, so that an edit to one reaches a running game.

use crate::format::{Container, Directory, EntryKind, Interface, Item, Raw, Section};
use crate::{Origin, Type};

/// Puts the game's numbers for variants into an unlinked blob's defaults. Returns whether any default is not the game's.
pub(super) fn renumber(bytes: &mut [u8], directory: &Directory, game: Interface<'_>) -> bool {
    let (mut differs, mut action) = (false, None);
    let is_in_place = Origin::of(bytes, directory).is_none_or(|origin| origin.schema.is_none());
    for index in 0..(Container { bytes, directory }).entries().len() {
        let imports = Container { bytes, directory }.interface();
        let Some(import) = imports.item(index) else { continue };
        let (section, found) = match import.kind() {
            EntryKind::Variable => (Section::Blackboard, game.find(EntryKind::Variable, import.name())),
            EntryKind::Memory => {
                (Section::Memories, action.and_then(|it: Item<'_>| it.memory().find(|it| it.name() == import.name())))
            }
            EntryKind::Action => {
                action = game.find(EntryKind::Action, import.name());
                continue;
            }
            _ => continue,
        };
        let Some(found) = found else { continue };
        let default = match import.ty() {
            // A schema in place may restate the game's variables by their types alone.
            _ if is_in_place && import.default() == Raw::ZERO => None,
            // A variant that the game lacks gives way to the game's own default.
            Some(ty @ Type::Enum(_)) => imports.decode(ty, import.default()).and_then(|it| game.encode(ty, it)),
            _ => Some(import.default()),
        };
        let (default, offset, width) = (default.unwrap_or(found.default()), import.link(), import.width());
        differs |= default != found.default();
        default.store(bytes.get_mut(directory.range(section)).unwrap_or_default(), offset, width);
    }
    differs
}

/// Writes a linked blob's defaults over the game's in a new agent's blackboard.
pub(crate) fn override_blackboard(blob: Container<'_>, blackboard: &mut [u8]) {
    // Linking has replaced each offset in the blob by the game's, but the defaults lie in order.
    let mut offset = 0;
    for variable in blob.interface().of_kind(EntryKind::Variable) {
        let default = Raw::load(blob.section(Section::Blackboard), offset, variable.width());
        default.store(blackboard, variable.link(), variable.width());
        offset += variable.width().bytes();
    }
}
