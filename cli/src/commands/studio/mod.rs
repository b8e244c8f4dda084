//! `aicc studio`

mod editor;

use aicc_compiler::Disk;
use aicc_compiler::model::File;
use aicc_runtime::library::Inputs;
use aicc_simulator::content_hash;
use aicc_studio::ProjectFile;

use self::editor::ProjectEditor;
use crate::console::Console;
use crate::exit::{Error, Exit, Outcome};
use crate::project::{Paths, Schemas, is_scenario};
use crate::watching::Watch;

/// Serve a page that draws the project, changes numbers in place, and debugs the running game
#[derive(clap::Args)]
pub struct Studio {
    #[command(flatten)]
    paths: Paths,
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Notice saves by reading the files several times a second; for network drives and WSL
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    schemas: Schemas,
}

impl Studio {
    pub fn run(self, console: &mut Console) -> Outcome {
        // A wrong path is an error now. Later it may be a folder that is being replaced.
        self.paths.find()?;
        self.schemas.compiler(Disk)?;
        let editor = ProjectEditor { roots: self.paths.roots(), schemas: self.schemas.clone() };
        let studio = aicc_studio::Studio::start(self.port.unwrap_or(0), editor).map_err(|error| {
            Error::new(format_args!("cannot listen at 127.0.0.1: {error}")).help("give --port another, or leave it out")
        })?;
        Watch::always(self.poll).repeat(console, Some(&self.paths), |console, inputs| {
            let mut files = self.compile(inputs);
            studio.publish(files.as_mut().map(std::mem::take).unwrap_or_default());
            console.print(format_args!("The studio is at {}", studio.address()));
            files.map(|_| Exit::Clean)
        })
    }

    fn compile(&self, inputs: &Inputs) -> Result<Vec<ProjectFile>, Error> {
        let found = self.paths.find()?;
        let files = self.schemas.compile_all(&found, inputs, false, |file, compiled| ProjectFile {
            path: file.path.clone(),
            is_scenario: is_scenario(&file.path, inputs),
            model: compiled.model,
            content_hash: compiled.blob.and_then(|blob| content_hash(&blob).ok()),
            diagnostics: compiled.diagnostics,
        })?;
        Ok(files.into_iter().filter(|file| !matches!(file.model, Some(File::Schema(_)))).collect())
    }
}
