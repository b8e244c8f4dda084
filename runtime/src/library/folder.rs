//! Where a library's blobs come from.

use std::io;
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;

use walkdir::{DirEntry, WalkDir};

use super::{Inputs, Reason};

/// A [`BlobFolder`], or a `SourceFolder` of `aicc-compiler`.
pub trait Folder: Send + 'static {
    #[doc(hidden)]
    fn path(&self) -> &Path;

    /// The files in it that may be behaviours, at any depth.
    #[doc(hidden)]
    fn files(&self) -> io::Result<Vec<PathBuf>>;

    /// Makes a blob of one of its files, and reads all that it needs through `inputs`.
    #[doc(hidden)]
    fn load(&self, file: &Path, inputs: &Inputs) -> Result<Loaded, Reason>;
}

/// What a good file gives.
#[allow(missing_docs)]
pub struct Loaded {
    pub blob: Vec<u8>,
    pub warnings: Vec<String>,
}

/// A folder of `.aib` files, such as `aicc build` writes. Hidden files and folders are passed over.
#[derive(Clone, Debug)]
pub struct BlobFolder(PathBuf);

impl BlobFolder {
    /// The folder at this path. It need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> BlobFolder {
        BlobFolder(path.into())
    }
}

impl Folder for BlobFolder {
    fn path(&self) -> &Path {
        &self.0
    }

    fn files(&self) -> io::Result<Vec<PathBuf>> {
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_blob = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("aib")) && !path.is_dir();
        let mut files = Vec::new();
        for entry in WalkDir::new(&self.0).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) => files.extend(Some(entry.into_path()).filter(|path| is_blob(path))),
                // A link that leads nowhere or round in a circle holds no blob.
                Err(error) if error.depth() > 0 && error.io_error().is_none_or(is_not_found) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(files)
    }

    fn load(&self, file: &Path, inputs: &Inputs) -> Result<Loaded, Reason> {
        Ok(Loaded { blob: inputs.read(file).map_err(Reason::Unreadable)?, warnings: Vec::new() })
    }
}

pub(super) fn is_not_found(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound
}
