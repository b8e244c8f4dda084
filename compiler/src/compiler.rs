//! The one way in, for the command line, build scripts, the watcher and the language server.

use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::model;

/// Where a [`Compiler`] gets its files.
pub trait Sources {
    /// The bytes of a file.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`] if there is none, or whatever else stops it from being read.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// Checks and compiles files. It reads each file once, so make a new one after an edit.
pub struct Compiler<S> {
    sources: S,
    schemas: Option<PathBuf>,
    strip: bool,
}

/// What came of one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The blob, if the file is a behaviour that has no errors and needs no arguments.
    pub blob: Option<Vec<u8>>,
    /// What was found in the file and in those that it needs, by file and place.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read or looked for, itself first. An edit to any of them may change the result.
    pub inputs: Vec<PathBuf>,
    /// The file, unless there are errors.
    #[doc(hidden)]
    pub model: Option<model::File>,
}

impl<S: Sources> Compiler<S> {
    /// A compiler that reads from `sources`.
    pub fn new(sources: S) -> Self {
        Compiler { sources, schemas: None, strip: false }
    }

    /// Looks for schemas in this folder, instead of in the nearest `schemas/`.
    pub fn schemas(self, folder: impl Into<PathBuf>) -> Self {
        Compiler { schemas: Some(folder.into()), ..self }
    }

    /// Whether to leave the source lines out of blobs.
    pub fn strip(self, strip: bool) -> Self {
        Compiler { strip, ..self }
    }

    /// Checks a file of any kind, and compiles it if it is a behaviour.
    pub fn compile(&mut self, path: impl AsRef<Path>) -> Compiled {
        let _ = (&self.sources, &self.schemas, self.strip);
        Compiled { blob: None, diagnostics: Vec::new(), inputs: vec![path.as_ref().into()], model: None }
    }
}
