//! Files in memory, in front of others.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::Sources;
use super::path::absolute;

/// [`Sources`] with some files added or replaced, such as those that an editor has not saved.
#[derive(Clone, Debug)]
pub struct Overlay<S> {
    files: HashMap<PathBuf, Vec<u8>>,
    working_directory: Option<PathBuf>,
    below: S,
}

impl<S: Sources> Overlay<S> {
    /// At first it has just the files of `below`.
    pub fn new(below: S) -> Self {
        Overlay { files: HashMap::new(), working_directory: below.working_directory(), below }
    }

    /// Adds or replaces a file, however its path is spelt later.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(self.key(path.as_ref()), contents.into());
        self
    }

    fn key(&self, path: &Path) -> PathBuf {
        absolute(self.working_directory.as_deref(), path)
    }
}

impl<S: Sources> Sources for Overlay<S> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&self.key(path)).cloned().map_or_else(|| self.below.read(path), Ok)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let key = self.key(folder);
        let own = self.files.keys().filter(|path| path.parent() == Some(&key));
        own.filter_map(|path| Some(path.file_name()?.to_str()?.into())).chain(self.below.list(folder)).collect()
    }

    fn working_directory(&self) -> Option<PathBuf> {
        self.working_directory.clone()
    }
}
