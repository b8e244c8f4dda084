//! `aicc check`

use std::path::PathBuf;

use aicc_compiler::base::text::count;

use crate::console::{Console, Stream};
use crate::exit::Outcome;
use crate::project::{Paths, Schemas, Shipped, spelt_path};
use crate::report::Reporting;
use crate::watching::Watch;

/// Report every error and warning in the files
#[derive(clap::Args)]
pub struct Check {
    /// Files, and folders to search for .ron files [default: trees schemas]
    #[arg(value_parser = spelt_path())]
    paths: Vec<PathBuf>,
    /// Also report what players' saves would lose, given the blobs of the last shipped version
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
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
            let read_shipped = |folder| Shipped::read(folder, &paths, &files, inputs);
            let shipped = self.against.as_deref().map(read_shipped).transpose()?.unwrap_or_default();
            let mut diagnostics = self.schemas.compile_all(&files, inputs, false, |file, compiled| {
                [shipped.losses(file, &compiled), compiled.diagnostics].concat()
            })?;
            paths.note_foreign(console, files.len(), diagnostics.len())?;
            let mut done = format!("Checked {}", count(diagnostics.len(), "file"));
            if self.against.is_some() {
                done += &format!(" against {}", count(shipped.count(), "shipped blob"));
            }
            diagnostics.push(shipped.diagnostics);
            Ok(self.reporting.print(console, Stream::Out, &diagnostics.concat()).sum_up(console, &done, None))
        })
    }
}
