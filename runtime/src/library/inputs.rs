//! The files that some work has read, as it found them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::vec::Vec;
use std::{fs, io};

use super::lock;
use crate::format::hash;

/// How a file was found.
#[derive(PartialEq, Eq)]
enum Contents {
    Hash(u64),
    Unreadable(io::ErrorKind),
    /// It is too large or not a plain file, so it is not read.
    Unfit,
}

/// A file as it was found, and the most bytes that were wanted of it.
struct Reading {
    contents: Contents,
    limit: u64,
}

/// Remembers the very bytes that it handed out, so that a save in the middle of the work is not missed.
#[derive(Default)]
pub struct Inputs(Mutex<BTreeMap<PathBuf, Reading>>);

impl Inputs {
    /// Reads a file. One that is missing counts too, since it may appear.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_up_to(path, u64::MAX).unwrap_or_else(|| Err(io::Error::other("it is not a plain file")))
    }

    /// Gives `None` for what is larger than `limit` or not a plain file. That counts too, since it may be mended.
    pub fn read_up_to(&self, path: &Path, limit: u64) -> Option<io::Result<Vec<u8>>> {
        let bytes = read_up_to(path, limit);
        let reading = Reading { contents: Contents::of(&bytes), limit };
        lock(&self.0).entry(path.into()).or_insert(reading);
        bytes
    }

    /// The files that were read or looked for.
    pub fn files(&self) -> Vec<PathBuf> {
        lock(&self.0).keys().cloned().collect()
    }

    /// Whether any of them would now be found otherwise.
    pub fn has_changed(&self) -> bool {
        lock(&self.0).iter().any(|(path, before)| Contents::of(&read_up_to(path, before.limit)) != before.contents)
    }
}

impl Contents {
    fn of(bytes: &Option<io::Result<Vec<u8>>>) -> Contents {
        match bytes {
            Some(Ok(bytes)) => Contents::Hash(hash(bytes)),
            Some(Err(error)) => Contents::Unreadable(error.kind()),
            None => Contents::Unfit,
        }
    }
}

/// Opening a pipe would wait for a writer, and a device may never end.
fn read_up_to(path: &Path, limit: u64) -> Option<io::Result<Vec<u8>>> {
    match fs::metadata(path) {
        Ok(metadata) => (metadata.is_file() && metadata.len() <= limit).then(|| fs::read(path)),
        Err(error) => Some(Err(error)),
    }
}
