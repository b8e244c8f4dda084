//! `aicc completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::Arguments;
use crate::console::{Console, Stream};
use crate::exit::{Exit, Outcome};

/// Print a script that completes aicc's commands in a shell
#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self, console: &mut Console) -> Outcome {
        // The generator panics if a write fails, so it does not get the pipe itself.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "aicc", &mut script);
        console.write(Stream::Out, String::from_utf8_lossy(&script));
        Ok(Exit::Clean)
    }
}
