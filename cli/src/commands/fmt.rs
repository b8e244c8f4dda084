//! `aicc fmt`

use std::path::PathBuf;
use std::sync::Arc;

use aicc_compiler::base::Source;
use aicc_compiler::base::text::{count, shown};
use aicc_compiler::driver::kind_of;
use aicc_compiler::{Diagnostic, Disk, syntax};

use crate::console::{Console, Stream};
use crate::exit::{Error, Exit, Outcome};
use crate::project::{Found, Paths, read, rewrite, spelt_path};
use crate::report::Reporting;

/// Lay files out in the one standard way, keeping their comments
#[derive(clap::Args)]
pub struct Fmt {
    /// Files, and folders to search for .ron files [default: trees schemas]
    #[arg(value_parser = spelt_path())]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self, console: &mut Console) -> Outcome {
        let paths = Paths::or_project(&self.paths);
        let mut files = paths.find()?;
        let found = files.len();
        files.retain(|file| !file.is_foreign(Disk));
        paths.note_foreign(console, found, files.len())?;
        let (mut diagnostics, mut changed, mut exit) = (Vec::new(), 0, Exit::Clean);
        for file in &files {
            match self.format(file, &mut diagnostics) {
                Ok(false) => {}
                Ok(true) => {
                    changed += 1;
                    console.print(shown(&file.path));
                }
                Err(error) => exit = console.conclude(Err(error)),
            }
        }
        let mut tally = Reporting::default().print(console, Stream::Out, &diagnostics);
        tally.exit = tally.exit.max(exit).max(Exit::clean_if(!self.check || changed == 0));
        let (done, result) =
            if self.check { ("Checked the layout of", "would change") } else { ("Formatted", "changed") };
        Ok(tally.sum_up(console, &format!("{done} {}", count(files.len(), "file")), [format!("{changed} {result}")]))
    }

    /// Whether the file was not laid out as it should be. One that does not parse is left alone.
    fn format(&self, file: &Found, diagnostics: &mut Vec<Diagnostic>) -> Result<bool, Error> {
        let source = match Source::decode(&file.path, &read(&file.path, Disk)?) {
            Ok(source) => Arc::new(source),
            Err(refusal) => {
                diagnostics.push(refusal);
                return Ok(false);
            }
        };
        match syntax::format(source.text()) {
            Ok(text) if text == source.text() => Ok(false),
            // A bare `Sequence([..])` is a mistake to `check`, but may as well be another library's tree.
            Ok(_) if !file.is_named && kind_of(source.text()).is_none() => Ok(false),
            Ok(_) if self.check => Ok(true),
            Ok(text) => rewrite(&source, &text).map(|()| true),
            Err(problems) => {
                diagnostics.extend(problems.into_iter().map(|problem| Diagnostic::new(Arc::clone(&source), problem)));
                Ok(false)
            }
        }
    }
}
