//! Reads a file that the command line names, tells its kind, and guesses which was meant if there is none.

use std::path::{Path, PathBuf};
use std::{fs, io};

use aicc_compiler::base::text::shown;
use aicc_compiler::base::{Source, Speller};
use aicc_compiler::driver::{discover, is_blob, is_source, kind_of};
use aicc_compiler::vocabulary::FileKind;
use aicc_compiler::{Disk, Sources};
use aicc_runtime::LoadError;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{Directory, Magic};

use super::TREES;
use crate::exit::Error;

/// Reads as the compiler would: it refuses a pipe or a device, and stops soon after the limit of a source or a blob.
pub fn read(path: &Path, sources: impl Sources) -> Result<Vec<u8>, Error> {
    sources.read(path).map_err(cannot_read(path, TREES))
}

/// Reads a recording, which has no limit on its size.
pub fn read_whole(path: &Path) -> Result<Vec<u8>, Error> {
    read(path, Disk)?;
    fs::read(path).map_err(Error::cannot("read", path))
}

/// For `map_err`. What was meant is looked for beside `path`, and anywhere in the folder `usual`.
pub fn cannot_read(path: &Path, usual: &str) -> impl Fn(io::Error) -> Error {
    move |cause| {
        if cause.kind() != io::ErrorKind::NotFound {
            return Error::cannot("read", path)(cause);
        }
        let error = Error::new(format_args!("cannot read `{}`: there is no such file or folder", shown(path)));
        match likeliest(path, usual) {
            Some(meant) => error.help(format!("did you mean `{}`?", shown(&meant))),
            None => error,
        }
    }
}

fn likeliest(path: &Path, usual: &str) -> Option<PathBuf> {
    let folder = path.parent()?;
    let mut candidates: Vec<_> = Disk.list(folder).iter().map(|name| folder.join(name)).collect();
    candidates.retain(|it| it.is_dir() || it.is_file() && (is_source(it) || is_blob(it, &[])));
    candidates.sort();
    candidates.extend(discover(Path::new(usual)).unwrap_or_default());
    let names: Vec<_> = candidates.iter().map(|it| bare_name(it)).collect();
    let meant = Speller::default().nearest(&bare_name(path), names.iter().map(String::as_str))?;
    Some(candidates.swap_remove(names.iter().position(|name| name == meant)?))
}

/// Without the extension that all the candidates share, which is no likeness between them.
fn bare_name(path: &Path) -> String {
    let name = if is_source(path) || is_blob(path, &[]) { path.file_stem() } else { path.file_name() };
    name.unwrap_or_default().to_string_lossy().into()
}

/// The kind that a source says it is, whether or not it has errors.
pub fn kind_of_file(path: &Path, sources: impl Sources) -> Option<FileKind> {
    kind_of(Source::decode(path, &sources.read(path).ok()?).ok()?.text())
}

pub fn is_scenario(path: &Path, sources: impl Sources) -> bool {
    kind_of_file(path, sources) == Some(FileKind::Scenario)
}

pub fn is_recording(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(&Magic::Recording.bytes()) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("air"))
}

/// Refuses what a game would.
pub fn verify_blob(path: &Path, blob: &[u8]) -> Result<Directory, Error> {
    let refuse = |error: LoadError| Error::in_files(format_args!("cannot load `{}`: {error}", shown(path)));
    Schema::of_blob(blob).map_err(refuse)?;
    Directory::read(blob, Magic::Blob).map_err(refuse)
}
