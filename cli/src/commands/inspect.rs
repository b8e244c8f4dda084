//! `aicc inspect`

use std::path::PathBuf;

use aicc_compiler::Disk;
use aicc_compiler::base::text::shown;
use aicc_compiler::driver::is_source;
use aicc_runtime::format::Container;

use crate::console::{Console, Stream};
use crate::disassembly;
use crate::exit::{Error, Exit, Outcome};
use crate::project::{Schemas, read, spelt_path, verify_blob};
use crate::report::Reporting;

/// Show a blob's sizes, what it needs of the game, and its code
#[derive(clap::Args)]
pub struct Inspect {
    /// A blob, or a tree or a graph to compile first
    #[arg(value_parser = spelt_path())]
    file: PathBuf,
    #[command(flatten)]
    schemas: Schemas,
}

impl Inspect {
    pub fn run(self, console: &mut Console) -> Outcome {
        let mut bytes = read(&self.file, Disk)?;
        if is_source(&self.file) {
            let compiled = self.schemas.compiler(Disk)?.compile(&self.file);
            let tally = Reporting::default().print(console, Stream::Err, &compiled.diagnostics);
            if tally.exit != Exit::Clean {
                return Ok(tally.exit);
            }
            bytes = compiled.blob.ok_or_else(|| {
                Error::new(format_args!("`{}` has no blob", shown(&self.file)))
                    .help("only a graph, or a tree that needs no arguments, has one")
            })?;
        }
        let directory = verify_blob(&self.file, &bytes)?;
        disassembly::print(console, &self.file, Container { bytes: &bytes, directory: &directory });
        Ok(Exit::Clean)
    }
}
