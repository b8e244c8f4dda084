//! Reads a library's folders, and on each later scan only the files that have changed.

use std::boxed::Box;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;
use std::{io, mem};

use unicode_normalization::UnicodeNormalization;

use super::folder::is_not_found;
use super::{Folder, Inputs, Loaded, Reason, Refusal};
use crate::Origin;
use crate::format::{Directory, Magic};

/// The files of each name, in the order of their folders.
pub(super) type Catalogue = BTreeMap<String, Vec<Arc<File>>>;

/// One file, as it was last read.
pub(super) struct File {
    pub path: PathBuf,
    /// The latest good one, which is from before the refusal if there is that.
    pub blob: Option<Arc<[u8]>>,
    /// The name of the schema's file, as that blob gives it.
    pub schema: Option<String>,
    pub refusal: Option<Arc<Refusal>>,
    pub warnings: Vec<String>,
    pub inputs: Inputs,
}

pub(super) struct Scanner(Vec<ScannedFolder>);

struct ScannedFolder {
    folder: Box<dyn Folder>,
    listing: Listing,
    files: BTreeMap<PathBuf, Arc<File>>,
}

/// A folder's files, or the message of why they cannot be listed.
type Listing = Result<Vec<PathBuf>, String>;

impl Scanner {
    pub fn new(folders: Vec<Box<dyn Folder>>) -> Scanner {
        let unread = |folder| ScannedFolder { folder, listing: Ok(Vec::new()), files: BTreeMap::new() };
        Scanner(folders.into_iter().map(unread).collect())
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.0.iter().map(|it| it.folder.path().into()).collect()
    }

    pub fn scan(&mut self) -> Catalogue {
        let mut catalogue = Catalogue::new();
        for scanned in &mut self.0 {
            scanned.scan();
            for (path, file) in &scanned.files {
                catalogue.entry(name_of(scanned.folder.path(), path)).or_default().push(Arc::clone(file));
            }
        }
        catalogue
    }
}

#[cfg(feature = "watch")]
impl crate::watch::Watched for Scanner {
    fn files(&self) -> Vec<PathBuf> {
        self.0.iter().flat_map(|it| it.files.values()).flat_map(|file| file.inputs.files()).collect()
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.folders()
    }

    fn has_changed(&self) -> bool {
        self.0.iter().any(|it| it.list() != it.listing || it.files.values().any(|file| file.inputs.has_changed()))
    }
}

impl ScannedFolder {
    fn list(&self) -> Listing {
        match self.folder.files() {
            Err(error) if is_not_found(&error) && !self.folder.path().exists() => Ok(Vec::new()),
            files => files.map_err(|error| error.to_string()),
        }
    }

    fn scan(&mut self) {
        self.listing = self.list();
        let mut before = mem::take(&mut self.files);
        let root = self.folder.path();
        let paths = match &self.listing {
            Ok(paths) => paths.clone(),
            // What it held may well be there still.
            Err(_) => before.keys().filter(|&path| path != root).cloned().collect(),
        };
        for path in paths {
            let file = match before.remove(&path) {
                Some(file) if !file.inputs.has_changed() => file,
                earlier => Arc::new(File::read(&*self.folder, &path, earlier.as_deref())),
            };
            self.files.insert(path, file);
        }
        if let Err(message) = &self.listing {
            let reason = Reason::Unreadable(io::Error::other(message.clone()));
            self.files.insert(root.into(), Arc::new(File::refused(root, reason, None, Inputs::default())));
        }
    }
}

impl File {
    fn read(folder: &dyn Folder, path: &Path, earlier: Option<&File>) -> File {
        let inputs = Inputs::default();
        let checked = folder.load(path, &inputs).and_then(|loaded| {
            let directory = Directory::read(&loaded.blob, Magic::Blob).map_err(Reason::Unloadable)?;
            let schema = Origin::of(&loaded.blob, &directory).and_then(|origin| origin.schema).map(String::from);
            Ok((loaded, schema))
        });
        match checked {
            Ok((Loaded { blob, warnings }, schema)) => {
                File { path: path.into(), blob: Some(blob.into()), schema, refusal: None, warnings, inputs }
            }
            Err(reason) => File::refused(path, reason, earlier, inputs),
        }
    }

    fn refused(path: &Path, reason: Reason, earlier: Option<&File>, inputs: Inputs) -> File {
        let (blob, schema) = earlier.map(|file| (file.blob.clone(), file.schema.clone())).unwrap_or_default();
        let refusal = Some(Arc::new(Refusal { path: path.into(), reason }));
        File { path: path.into(), blob, schema, refusal, warnings: Vec::new(), inputs }
    }
}

/// It is spelt alike on every system, since saves hold it. macOS may store an accent apart from its letter.
fn name_of(folder: &Path, file: &Path) -> String {
    let folder = if file == folder { folder.parent().unwrap_or(folder) } else { folder };
    let relative = file.strip_prefix(folder).unwrap_or(file).with_extension("");
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/").nfc().collect()
}
