//! Writes files so that nothing of the user's is lost, and no game meets half a blob.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process;

use aicc_compiler::Disk;
use aicc_compiler::base::text::shown;
use aicc_compiler::base::{Source, Span};
use aicc_compiler::driver::{identity, is_blob};

use super::read;
use super::replacing::once_closed;
use crate::exit::Error;

/// How the names of temporary files start.
const TEMPORARY: &str = ".aicc-";

/// The name of a file that is kept beside `target` while that is written.
fn beside(target: &Path, extension: &str) -> PathBuf {
    let name = aicc_runtime::format::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
    target.with_file_name(format!("{TEMPORARY}{}-{name:x}.{extension}", process::id()))
}

/// Whether a file is named as a blob is before it is committed.
pub fn is_staged_blob(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let id = name.strip_prefix(TEMPORARY).and_then(|rest| rest.strip_suffix(".tmp"));
    id.is_some_and(|id| id.chars().all(|c| c == '-' || c.is_ascii_hexdigit()))
}

/// New contents that wait beside their file. They are removed unless they are committed.
pub struct Staged {
    temporary: PathBuf,
    target: PathBuf,
}

impl Staged {
    /// Gives `None` if the file holds these bytes already. A link stays a link, and permissions stay as they are.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Option<Staged>, Error> {
        // Reading a pipe or a terminal would wait for ever.
        let may_be_same = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() == bytes.len() as u64);
        if may_be_same && fs::read(path).is_ok_and(|present| present == bytes) {
            return Ok(None);
        }
        let target = identity(path);
        // A build clears away staged blobs, perhaps while `gen` is writing into the same folder.
        let temporary = beside(&target, if is_blob(path, bytes) { "tmp" } else { "new" });
        let staged = Staged { temporary, target };
        staged.write(bytes).map_err(Error::cannot_write(path))?;
        Ok(Some(staged))
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let permissions = fs::metadata(&self.target).ok().map(writable).transpose()?;
        fs::write(&self.temporary, bytes)?;
        permissions.map_or(Ok(()), |permissions| fs::set_permissions(&self.temporary, permissions))
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn commit(self) -> Result<(), Error> {
        once_closed(&self.target, || fs::rename(&self.temporary, &self.target))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.temporary);
    }
}

/// Writes a file, unless anything has its name.
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Error::new(format_args!("`{}` exists", shown(path))).help("choose another name")
        }
        _ => Error::cannot_write(path)(error),
    })?;
    let filled = fill(&mut file, bytes);
    drop(file);
    filled.inspect_err(|_| _ = fs::remove_file(path)).map_err(Error::cannot_write(path))
}

/// Gives a source file new text, in its own encoding, unless someone has saved it since it was read.
pub fn rewrite(source: &Source, text: &str) -> Result<(), Error> {
    overwrite(source, "run the command again", |_| source.encode(text))
}

/// Changes one place of a source file and no other byte, unless someone has saved it since it was read.
pub fn replace(source: &Source, span: Span, text: &str) -> Result<(), Error> {
    overwrite(source, "try again", |present| source.splice(present, span, text))
}

/// The file is written in place, which alone keeps its hard links, owner and attributes. A copy guards against a crash.
fn overwrite(source: &Source, help_if_edited: &str, edit: impl FnOnce(&[u8]) -> Vec<u8>) -> Result<(), Error> {
    let path = source.path();
    let present = read(path, Disk)?;
    if !Source::decode(path, &present).is_ok_and(|present| present.text() == source.text()) {
        return Err(Error::new(format_args!("`{}` was edited meanwhile", shown(path))).help(help_if_edited));
    }
    let (bytes, cannot) = (edit(&present), Error::cannot_write(path));
    let permissions = fs::metadata(path).and_then(writable).map_err(&cannot)?;
    let mut file = File::options().write(true).open(path).map_err(&cannot)?;
    let backup = beside(&identity(path), "backup");
    let copy = |mut copy: File| copy.set_permissions(permissions).and_then(|()| fill(&mut copy, &present));
    let written = File::create(&backup).and_then(copy).map(|()| fill(&mut file, &bytes));
    if matches!(written, Ok(Err(_))) && fill(&mut file, &present).is_err() {
        let help = format!("it may be damaged; its old text is in `{}`", shown(&backup));
        return written.flatten().map_err(|error| cannot(error).help(&help));
    }
    _ = fs::remove_file(&backup);
    written.flatten().map_err(cannot)
}

/// Makes a file hold just these bytes, on the disk. It is never emptied, so it keeps its room on a disk that is full.
pub fn fill(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// The permissions of a file that may be replaced.
fn writable(present: fs::Metadata) -> io::Result<fs::Permissions> {
    match present.permissions() {
        _ if !present.is_file() => Err(io::Error::other("it is not a plain file")),
        // The system might allow it, but some version control marks what is not checked out this way.
        permissions if permissions.readonly() => Err(io::Error::other("it is read-only")),
        permissions => Ok(permissions),
    }
}
