//! `--out`, which never replaces a file that is the user's own.

use std::path::{Path, PathBuf};

use aicc_compiler::base::Source;
use aicc_compiler::base::text::shown;
use aicc_compiler::driver::{identity, is_blob, is_source};
use aicc_compiler::{Disk, generate};

use super::{Staged, is_recording, read};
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
    /// It replaces only a file that `gen` or `view` wrote, since the path may be mistyped.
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
