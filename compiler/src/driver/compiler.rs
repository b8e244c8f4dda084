//! The entry point for the command line, build scripts, the watcher and the language server.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::files::Files;
use super::search::FileSearch;
use crate::base::Diagnostic;
use crate::check::{ImportResolver, Index, Search};
use crate::lower::Detail;
use crate::model;

/// Where a [`Compiler`] gets its files.
pub trait Sources {
    /// The bytes of a file.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`] if there is none, or whatever else stops it from being read.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names of the files and folders in a folder. They serve to refuse a path in the wrong letter case, and to say
    /// what a misspelt one may have meant.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// The absolute path that relative ones start from, which by default is that of the process. Without one, the
    /// search for `schemas/` from a relative path ends where that path begins.
    fn working_directory(&self) -> Option<PathBuf> {
        std::env::current_dir().ok()
    }
}

/// Checks and compiles files. It reads each file once, so make a new one after an edit.
///
/// It reads from [`Disk`](crate::Disk), or from any other [`Sources`]:
///
/// ```
/// use std::{io, path::Path};
///
/// use aicc_compiler::{Code, Compiler, Sources};
///
/// struct Pack;
///
/// impl Sources for Pack {
///     fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
///         match path.to_str() {
///             Some("nap.ron") => Ok("Tree(root: Wait(2))".into()),
///             Some("slip.ron") => Ok("Tree(root: Wiat(2))".into()),
///             _ => Err(io::ErrorKind::NotFound.into()),
///         }
///     }
/// }
///
/// let mut compiler = Compiler::new(Pack);
/// assert!(compiler.compile("nap.ron").blob.is_some());
///
/// let slip = &compiler.compile("slip.ron").diagnostics[0];
/// assert_eq!((slip.code(), slip.start().column, slip.help()), (Code::UnknownNode, 12, "did you mean `Wait`?"));
/// ```
pub struct Compiler<S> {
    sources: S,
    files: Files,
}

/// The result of compiling one file.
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
        Compiler { files: Files::new(&sources, None, Detail::Places), sources }
    }

    /// Looks for schemas in this folder, instead of in the nearest `schemas/`.
    #[must_use]
    pub fn schemas(self, folder: impl Into<PathBuf>) -> Self {
        Compiler { files: Files::new(&self.sources, Some(folder.into()), self.files.detail), ..self }
    }

    /// Whether to leave the source lines out of blobs.
    #[must_use]
    pub fn strip(self, strip: bool) -> Self {
        let detail = if strip { Detail::Stripped } else { Detail::Places };
        Compiler { files: Files::new(&self.sources, self.files.schemas, detail), ..self }
    }

    /// Checks a file of any kind, and compiles it if it is a behaviour.
    ///
    /// Whatever goes wrong is among the [`diagnostics`](Compiled::diagnostics), a file that cannot be read included.
    pub fn compile(&mut self, path: impl AsRef<Path>) -> Compiled {
        self.files.compile(&self.sources, path.as_ref())
    }

    /// Whether much of its work has been on what a new compiler would need again, such as schemas.
    #[doc(hidden)]
    pub fn is_worth_keeping(&self) -> bool {
        self.files.is_mostly_shared()
    }

    /// What the names in a file mean, whatever errors it has. `None` if it cannot be read as text.
    #[doc(hidden)]
    pub fn index(&mut self, path: impl AsRef<Path>) -> Option<Index> {
        self.files.index(&self.sources, path.as_ref())
    }

    /// The names of the files in the folders where `file` would look for the schema `name`, to use or to include it.
    #[doc(hidden)]
    pub fn schemas_near(&mut self, file: &Path, name: &str, is_include: bool) -> Vec<String> {
        let search = if is_include { Search::Include } else { Search::Schema };
        FileSearch::new(&mut self.files, &self.sources, file).near(name, search)
    }
}

impl<S> fmt::Debug for Compiler<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("schemas", &self.files.schemas).finish_non_exhaustive()
    }
}
