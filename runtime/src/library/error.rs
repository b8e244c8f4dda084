//! Why a library has no behaviour to give.

use std::fmt;
use std::path::PathBuf;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::Refusal;
use crate::LoadError;

/// Why a [`Library`](super::Library) has no behaviour for a name or a save.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// No file has this name.
    #[non_exhaustive]
    Unknown {
        /// What was asked for.
        name: String,
        /// Where it was looked for.
        folders: Vec<PathBuf>,
    },
    /// The file is there, but gives no behaviour for this schema.
    Refused(Arc<Refusal>),
    /// The save is damaged, foreign or newer.
    Save(LoadError),
    /// The save does not say what it is of, as none of format version 1 does.
    Unnamed,
    /// The schema of the behaviour with this name is that of no variant of the game's [enum](crate::agent_enum).
    OtherKind(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Unknown { name, folders } => {
                write!(f, "there is no behaviour `{name}`")?;
                for (position, folder) in folders.iter().enumerate() {
                    let joint = if position == 0 { "in" } else { "or" };
                    let remark = if folder.is_dir() { "" } else { " (no such folder)" };
                    write!(f, " {joint} `{}`{remark}", folder.display())?;
                }
                f.write_str("; a name is a path from the folder, with `/` and without the extension")
            }
            Error::Refused(refusal) => refusal.fmt(f),
            Error::Save(error) => write!(f, "cannot open the save: {error}"),
            Error::Unnamed => f.write_str("the save does not name its behaviour; spawn an agent and `restore` that"),
            Error::OtherKind(name) => {
                write!(f, "`{name}` is of no kind in the enum; give it the `schema` of one of the variants")
            }
        }
    }
}

impl std::error::Error for Error {}
