//! The blobs of a version that has shipped, each paired with the source that it is of today.

mod pairing;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aicc_compiler::base::text::shown;
use aicc_compiler::base::{Problem, Source, Span};
use aicc_compiler::driver::{identity, is_blob};
use aicc_compiler::model::File;
use aicc_compiler::{Code, Compiled, Diagnostic, shipped};
use aicc_runtime::dynamic::Schema;
use aicc_runtime::library::Inputs;
use aicc_runtime::{Behaviour, LoadError};
use walkdir::{DirEntry, WalkDir};

use self::pairing::{has_name, pair};
use super::manifest::recorded_sources;
use super::paths::is_hidden;
use super::{Found, Paths, cannot_read, portable, read};
use crate::exit::Error;

/// A library finds a save's behaviour by the path that it had.
const LEAVE_A_FILE: &str =
    "leave a file at the old path that only uses the new one; or, if the game itself picks the behaviour for each save";

/// The folder of `aicc check --against`.
#[derive(Default)]
pub struct Shipped {
    /// By the path of their source.
    blobs: HashMap<PathBuf, Vec<Blob>>,
    /// Of the blobs that cannot be loaded, or whose source is gone or has moved.
    pub diagnostics: Vec<Diagnostic>,
}

struct Blob {
    path: PathBuf,
    /// Its path from the folder.
    relative: PathBuf,
    /// The name of the file that it was built from, unless it is of format version 1.
    origin: Option<String>,
    bytes: Vec<u8>,
}

impl Shipped {
    /// `files` are those that are checked, as found under `paths`.
    pub fn read(folder: &Path, paths: &Paths, files: &[Found], inputs: &Inputs) -> Result<Shipped, Error> {
        let (mut shipped, mut blobs) = (Shipped::default(), Vec::new());
        for path in blobs_in(folder)? {
            let bytes = read(&path, inputs)?;
            match Schema::of_blob(&bytes).and_then(|schema| Behaviour::load(schema, &bytes)) {
                Ok(behaviour) => {
                    let origin = behaviour.origin().map(|origin| origin.behaviour.to_owned());
                    let relative = path.strip_prefix(folder).unwrap_or(&path).into();
                    blobs.push(Blob { path, relative, origin, bytes });
                }
                Err(error) => shipped.diagnostics.push(unloadable(&path, &error)),
            }
        }

        // When only a part of the project is checked, the blobs of the rest are neither gone nor of a namesake.
        let project =
            if paths.paths.is_empty() { Vec::new() } else { Paths::new(Vec::new()).find().unwrap_or_default() };
        let checked: HashMap<_, _> = files.iter().map(|file| (identity(&file.path), file)).collect();
        let others = project.iter().filter(|file| !checked.contains_key(&identity(&file.path)));
        let sources = files.iter().map(|file| (file, true)).chain(others.map(|file| (file, false)));
        let is_searched = paths.roots().iter().any(|root| root.is_dir());
        let mut manifests = Manifests::default();
        for (source, blob) in pair(&blobs, sources, inputs).into_iter().zip(blobs) {
            match source {
                Some((file, true)) => {
                    let old_name = manifests.name_if_source_is_gone(&blob).filter(|name| !has_name(file, name));
                    shipped.diagnostics.extend(old_name.map(|name| moved(&blob, &name, file)));
                    shipped.blobs.entry(file.path.clone()).or_default().push(blob);
                }
                None if is_searched => shipped.diagnostics.push(gone(&blob)),
                Some((_, false)) | None => {}
            }
        }
        Ok(shipped)
    }

    /// How many blobs are of the files that are checked.
    pub fn count(&self) -> usize {
        self.blobs.values().map(Vec::len).sum()
    }

    /// What the saves of a file's blobs would lose. A file with errors has to wait until those are mended.
    pub fn losses(&self, file: &Found, compiled: &Compiled) -> Vec<Diagnostic> {
        let (Some(blobs), Some(File::Behaviour(behaviour))) = (self.blobs.get(&file.path), &compiled.model) else {
            return Vec::new();
        };
        let losses = |blob: &Blob| {
            shipped::losses(&blob.bytes, behaviour, compiled.blob.as_deref())
                .unwrap_or_else(|error| vec![unloadable(&blob.path, &error)])
        };
        blobs.iter().flat_map(losses).collect()
    }
}

/// What `aicc build` recorded in each folder that has been looked at.
#[derive(Default)]
struct Manifests(HashMap<PathBuf, BTreeMap<String, String>>);

impl Manifests {
    /// A blob's path in the folder that it was built into, if the source that is on record for it no longer exists.
    fn name_if_source_is_gone(&mut self, blob: &Blob) -> Option<PathBuf> {
        let mut folders = blob.path.ancestors().skip(1).take(blob.relative.iter().count());
        let (name, source) = folders.find_map(|folder| {
            let name = blob.path.strip_prefix(folder).ok()?;
            let sources = self.0.entry(folder.into()).or_insert_with(|| recorded_sources(folder));
            Some((name, folder.join(sources.get(&portable(name))?)))
        })?;
        (!source.exists()).then(|| name.into())
    }
}

/// At least one, from any depth. Hidden files and folders are passed over.
fn blobs_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if !fs::metadata(folder).map_err(cannot_read(folder, ""))?.is_dir() {
        return Err(Error::new(format_args!("`{}` is not a folder", shown(folder)))
            .help("give --against the folder that holds the shipped blobs"));
    }
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| Error::new(format_args!("cannot search `{}`: {error}", shown(folder))))?;
        paths.extend((entry.file_type().is_file() && is_blob(entry.path(), &[])).then(|| entry.into_path()));
    }
    if paths.is_empty() {
        return Err(Error::new(format_args!("there are no blobs in `{}`", shown(folder)))
            .help("give --against the folder of .aib files that `aicc build` made for the shipped version"));
    }
    Ok(paths)
}

fn unloadable(path: &Path, error: &LoadError) -> Diagnostic {
    let help = match error {
        LoadError::Newer { .. } => "check with the aicc that built it, or a later one",
        _ => "copy it again from the shipped version, or build it again from that version's sources",
    };
    about_blob(path, Code::UnreadableFile, format!("this shipped blob cannot be loaded: {error}"), help)
}

fn gone(blob: &Blob) -> Diagnostic {
    let name =
        blob.origin.as_deref().map_or_else(|| blob.path.file_stem().unwrap_or_default().to_string_lossy(), Into::into);
    let message = format!("players' saves would lose their whole behaviour: no source is found for `{name}`");
    let help = format!(
        "if its file was renamed, {LEAVE_A_FILE}, give this blob the new name; if the behaviour is meant to be gone, \
         delete this blob"
    );
    about_blob(&blob.path, Code::LostFromSaves, message, &help)
}

fn moved(blob: &Blob, old_name: &Path, file: &Found) -> Diagnostic {
    let (name, path) = (portable(&old_name.with_extension("")), shown(&file.path));
    let message = format!("a library would not find `{name}` for players' saves: its source has moved to `{path}`");
    about_blob(&blob.path, Code::LostFromSaves, message, &format!("{LEAVE_A_FILE}, move this blob to match"))
}

fn about_blob(path: &Path, code: Code, message: String, help: &str) -> Diagnostic {
    Diagnostic::new(Arc::new(Source::new(path, "")), Problem::new(code, Span::default(), message, help)).into_error()
}
