//! Why a file gives no behaviour.

use std::path::{Path, PathBuf};
use std::string::String;
use std::{fmt, io};

use crate::LoadError;

/// Why a file gives no behaviour at present. It displays as a whole message, which names the file.
#[derive(Debug)]
pub struct Refusal {
    pub(crate) path: PathBuf,
    pub(crate) reason: Reason,
}

/// The kinds of [`Refusal`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Reason {
    /// The file is missing, or cannot be read.
    Unreadable(io::Error),
    /// The blob is half written or damaged, or needs what the game does not register.
    Unloadable(LoadError),
    /// The source does not compile. This is what `aicc check` prints, without colour.
    Errors(String),
    /// The source is a schema, a scenario or a tree that needs arguments.
    NotABehaviour,
}

impl Refusal {
    /// The file, as it was found or given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What kind of refusal it is.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.reason {
            Reason::Unreadable(error) => write!(f, "cannot read `{path}`: {error}"),
            Reason::Unloadable(error) => write!(f, "cannot load `{path}`: {error}"),
            Reason::Errors(report) => write!(f, "cannot compile `{path}`:\n{report}"),
            Reason::NotABehaviour => write!(f, "`{path}` is not a tree or a graph that can run by itself"),
        }
    }
}

impl std::error::Error for Refusal {}
