//! Replaces files by rename, so that no reader ever meets half of one.

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use aicc_compiler::source::Source;

use crate::exit::Error;
use crate::project::identity;

/// New contents that wait beside their file. They are removed unless they are committed.
pub struct Staged {
    draft: PathBuf,
    target: PathBuf,
}

impl Staged {
    /// Gives `None` if the file holds these bytes already. A link stays a link, and permissions stay as they are.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Option<Staged>, Error> {
        if fs::read(path).is_ok_and(|present| present == bytes) {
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

pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Staged::new(path, bytes)?.map_or(Ok(()), Staged::commit)
}

/// Gives a source file new text, in its own encoding, unless someone has saved it since it was read.
pub fn rewrite(source: &Source, text: &str) -> Result<(), Error> {
    let path = source.path();
    let present = fs::read(path).map_err(Error::cannot("read", path))?;
    if !Source::decode(path, &present).is_ok_and(|present| present.text() == source.text()) {
        return Err(Error::new(format_args!("`{}` was edited meanwhile", path.display())).help("run the command again"));
    }
    replace(path, &source.encode(text))
}

/// A RON string that holds `text`.
pub fn quoted(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() || matches!(c, '"' | '\\') { c.escape_default().to_string() } else { c.into() };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
