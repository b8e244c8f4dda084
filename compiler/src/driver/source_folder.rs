//! Sources for a game's library, which are compiled in the game's process.

#![allow(clippy::result_large_err, reason = "a refusal is made once a save")]

use std::io;
use std::path::{Path, PathBuf};

use aicc_runtime::library::{Folder, Inputs, Loaded, Reason};

use super::{Compiler, Disk, Sources, every_path, is_foreign, kind_of};
use crate::base::limits::BLOB_BYTES;
use crate::base::{Diagnostic, Format, Severity, Source};
use crate::vocabulary::FileKind;

/// A folder of trees and graphs, for a [`Library`](aicc_runtime::Library). It passes over all other files.
///
/// ```
/// use aicc_compiler::SourceFolder;
/// use aicc_runtime::Library;
/// use aicc_runtime::library::BlobFolder;
///
/// let mods = SourceFolder::new("mods").schemas("assets/schemas");
/// let library = Library::builder().folder(BlobFolder::new("assets/ai")).folder(mods).load();
/// library.problems().for_each(|problem| eprintln!("{problem}"));
/// ```
#[derive(Clone, Debug)]
pub struct SourceFolder {
    path: PathBuf,
    schemas: Option<PathBuf>,
}

impl SourceFolder {
    /// The folder at this path. It need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        SourceFolder { path: path.into(), schemas: None }
    }

    /// Looks for schemas in this folder, instead of in the nearest `schemas/`.
    #[must_use]
    pub fn schemas(self, folder: impl Into<PathBuf>) -> Self {
        SourceFolder { schemas: Some(folder.into()), ..self }
    }
}

impl Folder for SourceFolder {
    fn path(&self) -> &Path {
        &self.path
    }

    fn files(&self) -> io::Result<Vec<PathBuf>> {
        every_path(&self.path)
    }

    fn load(&self, file: &Path, inputs: &Inputs) -> Result<Loaded, Reason> {
        let bytes = Sources::read(&inputs, file).map_err(Reason::Unreadable)?;
        let kind = Source::decode(file, &bytes).ok().and_then(|source| kind_of(source.text()));
        if matches!(kind, Some(FileKind::Schema | FileKind::Scenario)) || is_foreign(file, &bytes) {
            return Err(Reason::NotABehaviour);
        }
        let (blob, warnings) = compile(file, self.schemas.as_deref(), inputs)?;
        Ok(Loaded { blob, warnings: warnings.iter().map(|warning| plain(warning).trim_end().into()).collect() })
    }
}

/// The blob of a behaviour, and its warnings.
pub(super) fn compile(
    path: &Path,
    schemas: Option<&Path>,
    inputs: &Inputs,
) -> Result<(Vec<u8>, Vec<Diagnostic>), Reason> {
    Sources::read(&inputs, path).map_err(Reason::Unreadable)?;
    let compiled = schemas.into_iter().fold(Compiler::new(inputs), Compiler::schemas).compile(path);
    let Some(blob) = compiled.blob else {
        let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
        let report: String = errors.map(plain).collect();
        return Err(if report.is_empty() { Reason::NotABehaviour } else { Reason::Errors(report.trim_end().into()) });
    };
    Ok((blob, compiled.diagnostics))
}

fn plain(diagnostic: &Diagnostic) -> String {
    diagnostic.render(Format::Full { color: false })
}

#[doc(hidden)]
impl Sources for &Inputs {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // `Disk` says why a file is unfit.
        self.read_up_to(path, BLOB_BYTES as u64).unwrap_or_else(|| Disk.read(path))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
