//! Replaces files by rename, so that no reader ever meets half of one.

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use aicc_compiler::Disk;
use aicc_compiler::base::Source;
use aicc_compiler::driver::{identity, is_blob, is_source};

use super::{is_recording, read};
use crate::console::{Console, Stream};
use crate::exit::Error;

/// Where a command's one text goes.
#[derive(clap::Args)]
pub struct Output {
    /// Write to this file, and only if it would change, instead of to standard output
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl Output {
    /// A slip of the hand must not cost the file that the command reads, or another of aicc's kinds.
    pub fn write(&self, console: &mut Console, text: &str, input: &Path) -> Result<(), Error> {
        let Some(path) = &self.out else {
            console.write(Stream::Out, text);
            return Ok(());
        };
        let (target, present) = (identity(path), read(path, Disk).unwrap_or_default());
        let is_ours = |path: &Path| is_source(path) || is_blob(path, &present) || is_recording(path, &present);
        if is_ours(path) || is_ours(&target) || target == identity(input) {
            return Err(Error::new(format_args!("`{}` is no place for the output", path.display()))
                .help("give --out a file that is not a source, a blob or a recording"));
        }
        Staged::new(path, text.as_bytes())?.map_or(Ok(()), Staged::commit)
    }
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
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        let draft =
            target.with_file_name(format!(".aicc-{}-{:x}.tmp", process::id(), aicc_runtime::format::hash(name)));
        let staged = Staged { draft, target };
        staged.write(bytes).map_err(Error::cannot("write", path))?;
        Ok(Some(staged))
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.target.parent().map_or(Ok(()), fs::create_dir_all)?;
        match fs::metadata(&self.target) {
            Ok(present) if !present.is_file() => Err(io::Error::other("it is not a plain file")),
            // A rename would succeed, but some version control marks what is not checked out this way.
            Ok(present) if present.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Ok(present) => fs::write(&self.draft, bytes).and(fs::set_permissions(&self.draft, present.permissions())),
            Err(_) => fs::write(&self.draft, bytes),
        }
    }

    pub fn commit(self) -> Result<(), Error> {
        fs::rename(&self.draft, &self.target).map_err(Error::cannot("write", &self.target))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.draft);
    }
}

/// Gives a source file new text, in its own encoding, unless someone has saved it since it was read.
pub fn rewrite(source: &Source, text: &str) -> Result<(), Error> {
    let path = source.path();
    let Some(staged) = Staged::new(path, &source.encode(text))? else { return Ok(()) };
    // Unlike a blob, a source cannot be made again if a crash finds the rename on the disk and not yet the bytes.
    let draft = fs::File::options().write(true).open(&staged.draft);
    draft.and_then(|draft| draft.sync_all()).map_err(Error::cannot("write", path))?;
    if !Source::decode(path, &read(path, Disk)?).is_ok_and(|present| present.text() == source.text()) {
        return Err(Error::new(format_args!("`{}` was edited meanwhile", path.display())).help("run the command again"));
    }
    staged.commit()
}
