//! The files that some work has read, as it found them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::vec::Vec;
use std::{fs, io};

use super::Watched;
use crate::format::hash;

/// The hash of a file's bytes, or why there were none.
type Contents = Result<u64, io::ErrorKind>;

/// Remembers the very bytes that it handed out, so that a save in the middle of the work is not missed.
#[derive(Default)]
pub struct Inputs(Mutex<BTreeMap<PathBuf, Contents>>);

impl Inputs {
    /// Reads a file. One that is missing counts too, since it may appear.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = fs::read(path);
        let found = contents(&bytes);
        self.lock().entry(path.into()).or_insert(found);
        bytes
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Contents>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watched for Inputs {
    fn files(&self) -> Vec<PathBuf> {
        self.lock().keys().cloned().collect()
    }

    fn has_changed(&self) -> bool {
        self.lock().iter().any(|(path, before)| contents(&fs::read(path)) != *before)
    }
}

fn contents(bytes: &io::Result<Vec<u8>>) -> Contents {
    bytes.as_deref().map(hash).map_err(io::Error::kind)
}
