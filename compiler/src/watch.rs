//! Live reload from `.ron` sources, which are compiled in the game's process and away from its thread.
//!
//! A behaviour is compiled again when it, a subtree or a schema changes, or a file that it looked for appears.

#![allow(clippy::result_large_err, reason = "a refusal is made once a save")]

use std::path::{Path, PathBuf};
use std::{fs, io};

use aicc_runtime::Bindings;
use aicc_runtime::watch::Inputs;
pub use aicc_runtime::watch::{News, Reason, Refusal, Watcher, Watching};

use crate::diagnostic::Format;
use crate::limits::BLOB_BYTES;
use crate::{Compiler, Disk, Severity, Sources};

/// Watches trees and graphs. They need not exist yet.
///
/// Each is compiled once before this returns, so the first news tells how the files stand now.
///
/// # Errors
///
/// If no thread can be started.
pub fn sources<S: Bindings + Clone + Send + Sync + 'static>(
    bindings: S,
    paths: impl IntoIterator<Item: Into<PathBuf>>,
    watching: Watching,
) -> io::Result<Watcher<S>> {
    Watcher::start(bindings, paths, watching, |path, inputs| make_blob(path, inputs, None))
}

/// The same as [`sources`], but looks for schemas in this folder instead of in the nearest `schemas/`.
///
/// # Errors
///
/// If no thread can be started.
pub fn sources_with_schemas<S: Bindings + Clone + Send + Sync + 'static>(
    bindings: S,
    paths: impl IntoIterator<Item: Into<PathBuf>>,
    schemas: impl Into<PathBuf>,
    watching: Watching,
) -> io::Result<Watcher<S>> {
    let schemas = schemas.into();
    Watcher::start(bindings, paths, watching, move |path, inputs| make_blob(path, inputs, Some(&schemas)))
}

fn make_blob(path: &Path, inputs: &Inputs, schemas: Option<&Path>) -> Result<Vec<u8>, Reason> {
    inputs.read(path).map_err(Reason::Unreadable)?;
    let compiled = schemas.into_iter().fold(Compiler::new(inputs), Compiler::schemas).compile(path);
    let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
    let report: String = errors.map(|error| error.render(Format::Full { color: false })).collect();
    match compiled.blob {
        Some(blob) => Ok(blob),
        None if report.is_empty() => Err(Reason::NotABehaviour),
        None => Err(Reason::Errors(report.trim_end().into())),
    }
}

#[doc(hidden)]
impl Sources for &Inputs {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // `Inputs` reads all there is, which for a pipe or a huge file may never end.
        let is_endless = |it: fs::Metadata| !it.is_dir() && (!it.is_file() || it.len() > BLOB_BYTES as u64);
        if fs::metadata(path).is_ok_and(is_endless) { Disk.read(path) } else { Inputs::read(self, path) }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
