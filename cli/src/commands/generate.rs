//! `aicc gen`

use std::path::PathBuf;

use aicc_compiler::Disk;
use aicc_compiler::generate::{self, Language};
use aicc_compiler::model::File;

use crate::console::{Console, Stream};
use crate::exit::{Error, Exit, Outcome};
use crate::project::{Output, SCHEMAS, Schemas, cannot_read, spelt_path};
use crate::report::Reporting;

/// Print a schema as typed code for the game
#[derive(clap::Args)]
pub struct Generate {
    /// What the game is written in
    language: Target,
    /// The schema's file
    #[arg(value_parser = spelt_path())]
    schema: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Target {
    /// A module with a trait to implement
    Rust,
    /// A header for C and C++, over aicc.h
    C,
    /// A class with an interface to implement, over the Aicc package
    Csharp,
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Outcome {
        let language = match self.language {
            Target::Rust => Language::Rust,
            Target::C => Language::C,
            Target::Csharp => Language::CSharp,
        };
        std::fs::metadata(&self.schema).map_err(cannot_read(&self.schema, SCHEMAS))?;
        let compiled = self.schemas.compiler(Disk)?.compile(&self.schema);
        let mut diagnostics = compiled.diagnostics;
        // A clash in this language comes again as an error, and one in another is no concern here.
        diagnostics.retain(|diagnostic| diagnostic.code() != aicc_compiler::Code::NameClash);
        let code = match compiled.model {
            Some(File::Schema(schema)) => {
                generate::generate(&schema, language).map_err(|clashes| diagnostics.extend(clashes)).ok()
            }
            Some(_) => {
                return Err(Error::new(format_args!("`{}` is not a schema", self.schema.display()))
                    .help("name the file that starts with `Schema(`, which is usually in schemas/"));
            }
            None => None,
        };
        let tally = self.reporting.print(console, Stream::Err, &diagnostics);
        let Some(code) = code.filter(|_| tally.exit == Exit::Clean) else {
            return Ok(tally.sum_up(console, "Generated nothing", None));
        };
        self.output.write(console, &code)?;
        Ok(Exit::Clean)
    }
}
