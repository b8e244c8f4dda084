//! Writes files so that nothing of the user's is lost, and no game meets half a blob.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process;

use aicc_compiler::base::text::shown;
use aicc_compiler::base::{Source, Span};
use aicc_compiler::driver::{identity, is_blob, is_source};
use aicc_compiler::{Disk, generate};

use super::replacing::once_closed;
use super::{is_recording, read};
use crate::console::{Console, Stream};
use crate::exit::Error;

/// How the names of temporary files start.
const TEMPORARY: &str = ".aicc-";

/// Where a command's one text goes.
#[derive(clap::Args)]
pub struct Output {
    /// Write to this file, and only if it would change, instead of to standard output
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl Output {
    /// A slip of the hand must cost no file but one that `gen` or `view` wrote.
    pub fn write(&self, console: &mut Console, text: &str) -> Result<(), Error> {
        let Some(path) = &self.out else {
            console.write(Stream::Out, text);
            return Ok(());
        };
        let present = if path.exists() { read(path, Disk)? } else { Vec::new() };
        let is_input = |path: &Path| is_source(path) || is_blob(path, &present) || is_recording(path, &present);
        if is_input(path) || is_input(&identity(path)) {
            return Err(Error::new(format_args!("`{}` is no place for the output", shown(path)))
                .help("give --out a file that is not a source, a blob or a recording"));
        }
        if !present.is_empty() && !is_output(path, &present) {
            return Err(Error::new(format_args!("`{}` was not written by aicc, so it is left as it is", shown(path)))
                .help("give --out another file, or delete this one first"));
        }
        Staged::new(path, text.as_bytes())?.map_or(Ok(()), Staged::commit)
    }
}

/// Whether a file opens as the output of `gen` or `view` does, in any encoding and with any line ends.
fn is_output(path: &Path, bytes: &[u8]) -> bool {
    // A page may be larger than a source can be.
    let decoded = Source::decode(path, bytes).map(|source| source.text().to_owned());
    let text = decoded.unwrap_or_else(|_| String::from_utf8_lossy(bytes).replace("\r\n", "\n"));
    text.starts_with(generate::BANNER) || aicc_studio::is_drawing(&text)
}

/// The name of a file that is kept beside `target` while that is written.
fn beside(target: &Path, extension: &str) -> PathBuf {
    let name = aicc_runtime::format::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
    target.with_file_name(format!("{TEMPORARY}{}-{name:x}.{extension}", process::id()))
}

/// Whether a file is named as a blob is before it is committed.
pub fn is_draft_of_blob(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let id = name.strip_prefix(TEMPORARY).and_then(|rest| rest.strip_suffix(".tmp"));
    id.is_some_and(|id| id.chars().all(|c| c == '-' || c.is_ascii_hexdigit()))
}

/// New contents that wait beside their file. They are removed unless they are committed.
pub struct Staged {
    draft: PathBuf,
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
        // A build clears away drafts of blobs, perhaps while `gen` is writing into the same folder.
        let draft = beside(&target, if is_blob(path, bytes) { "tmp" } else { "new" });
        let staged = Staged { draft, target };
        staged.write(bytes).map_err(Error::cannot_write(path))?;
        Ok(Some(staged))
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let permissions = fs::metadata(&self.target).ok().map(writable).transpose()?;
        fs::write(&self.draft, bytes)?;
        permissions.map_or(Ok(()), |permissions| fs::set_permissions(&self.draft, permissions))
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn commit(self) -> Result<(), Error> {
        once_closed(&self.target, || fs::rename(&self.draft, &self.target))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.draft);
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
