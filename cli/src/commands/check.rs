//! `aicc check`

use std::path::PathBuf;

use aicc_compiler::base::text::count;

use crate::console::{Console, Stream};
use crate::exit::Outcome;
use crate::project::{Paths, Schemas};
use crate::report::Reporting;
use crate::watching::Watch;

/// Report every error and warning in the files
#[derive(clap::Args)]
pub struct Check {
    /// Files, and folders to search for .ron files [default: trees schemas]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    watch: Watch,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Outcome {
        let paths = Paths::or_project(&self.paths);
        self.watch.repeat(console, Some(&paths), |console, inputs| {
            let files = paths.find()?;
            let diagnostics = self.schemas.compile_all(&files, inputs, false, |_, compiled| compiled.diagnostics)?;
            let tally = self.reporting.print(console, Stream::Out, &diagnostics.concat());
            Ok(tally.sum_up(console, &format!("Checked {}", count(files.len(), "file")), None))
        })
    }
}
