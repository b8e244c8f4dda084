//! Moves an agent onto an edited behaviour. A reload and a restore are the same move.
//!
//! Once for a pair of programs, `matching` pairs their nodes and states, and `plan` turns that into copies. For each
//! agent, `placing` then writes where it stands in the new behaviour, the old program ends what does not go on, the
//! variables are copied, and the new program begins what is missing (`arriving`).

mod arriving;
mod bookmarks;
mod copy;
mod draft;
mod events;
pub mod forecast;
mod group;
mod handles;
mod held;
mod matching;
mod members;
mod placing;
mod plan;
mod reload;
mod renames;
mod report;
mod restore;
mod resume;
mod save;
mod source;
mod tokens;
mod variables;

pub(crate) use draft::restore;
pub use draft::{Draft, Tracked};
pub use group::{restore_group, save_group};
pub(crate) use members::{Occupant, SavedIndex};
pub(crate) use plan::Migration;
pub(crate) use reload::{Reload, copy_to_build};
pub use report::{Loss, LossKind, Reloaded};
pub(crate) use restore::{OpenSave, Restore, SavedAgent};
pub(crate) use save::begin_save;
pub use save::{Actions, Save};

use self::source::SourceAgent;
use crate::format::{Container, NodeId, NodeKind};

fn kind(blob: Container<'_>, node: NodeId) -> NodeKind {
    blob.nodes().row(node).map_or(NodeKind::Fail, |row| row.kind)
}
