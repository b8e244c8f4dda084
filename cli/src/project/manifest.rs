//! The file in a folder of blobs that says which source each was built from.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::writing::fill;
use crate::exit::Error;

pub const MANIFEST: &str = ".aicc-blobs.json";

/// While it is open, other builds into the folder wait.
pub struct Manifest {
    /// The path of each blob and of its source, both from the folder and as [`portable`](super::portable) spells them.
    pub sources: BTreeMap<String, String>,
    saved: BTreeMap<String, String>,
    path: PathBuf,
    file: File,
}

impl Manifest {
    /// One that is missing or damaged, as by a merge, knows of no blobs.
    pub fn open(folder: &Path) -> Result<Manifest, Error> {
        let path = folder.join(MANIFEST);
        fs::create_dir_all(folder).map_err(Error::cannot_write(folder))?;
        // It may be read-only and need no change.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.or_else(|error| File::open(&path).or(Err(error))).map_err(Error::cannot_write(&path))?;
        // Some network drives have no locks.
        _ = file.lock();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(Error::cannot("read", &path))?;
        let sources: BTreeMap<String, String> = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Manifest { saved: sources.clone(), sources, path: path.clone(), file })
    }

    pub fn save(&mut self) -> Result<(), Error> {
        if self.sources == self.saved {
            return Ok(());
        }
        let text = format!("{:#}\n", serde_json::json!(self.sources));
        fill(&mut self.file, text.as_bytes()).map_err(Error::cannot_write(&self.path))
    }
}

/// What the manifest in `folder` records, read without a lock. It is empty if the file is missing or damaged.
pub fn recorded_sources(folder: &Path) -> BTreeMap<String, String> {
    fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}
