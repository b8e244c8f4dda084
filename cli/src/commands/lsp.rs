//! `aicc lsp`

use aicc_compiler::Disk;

use crate::console::Console;
use crate::exit::{Error, Exit, Outcome};
use crate::project::Schemas;

/// Serve an editor as its language server, on standard input and output
#[derive(clap::Args)]
pub struct Lsp {
    #[command(flatten)]
    schemas: Schemas,
    /// Some editors pass this to every server.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self, _: &mut Console) -> Outcome {
        // A wrong folder is refused now, and not on the first file.
        self.schemas.compiler(Disk)?;
        let served = aicc_lsp::serve(self.schemas.folder.as_deref());
        served.map(Exit::clean_if).map_err(|error| Error::new(format_args!("cannot start a thread: {error}")))
    }
}
