//! Tells the events that may matter from those of the logs and other files beside the watched ones.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;

use notify::event::ModifyKind;
use notify::{Event, EventKind};

/// What an event may mean.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Nothing,
    /// A file that was read has changed, or there is a new one.
    Files,
    /// A folder came or went, so a watch may have ended or be on another folder than its path.
    Folders,
}

/// It goes by names, since systems spell the rest of an event's path in many ways.
#[derive(Default)]
pub(super) struct Interest {
    files: HashSet<String>,
    /// Those on the way to any file or root.
    folders: HashSet<String>,
    /// The real paths of the folders in which any new source or blob matters.
    roots: Vec<PathBuf>,
}

impl Interest {
    pub fn new<'a>(files: &[PathBuf], folders: impl Iterator<Item = &'a PathBuf>, roots: Vec<PathBuf>) -> Interest {
        Interest {
            files: files.iter().filter_map(|file| file.file_name()).map(folded).collect(),
            folders: folders.flat_map(|folder| folder.iter()).map(folded).collect(),
            roots,
        }
    }

    pub fn meaning(&self, event: &Event) -> Meaning {
        let is_edit = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        // An event without a path says that others were lost.
        let meanings = event.paths.iter().map(|path| self.meaning_at(path, is_edit));
        meanings.max().filter(|_| !event.need_rescan()).unwrap_or(Meaning::Folders)
    }

    fn meaning_at(&self, path: &Path, is_edit: bool) -> Meaning {
        let name = folded(path.file_name().unwrap_or_default());
        let is_in_root = !is_edit && self.roots.iter().any(|root| path.starts_with(root));
        if !is_edit && self.folders.contains(&name) || is_in_root && path.is_dir() {
            Meaning::Folders
        } else if self.files.contains(&name) || is_in_root && (name.ends_with(".ron") || name.ends_with(".aib")) {
            Meaning::Files
        } else {
            Meaning::Nothing
        }
    }
}

fn folded(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}
