//! `--watch`: does a command's work again whenever a file that it read changes, or a new one appears.

use std::path::PathBuf;
use std::time::Duration;

use aicc_runtime::watch::{ChangeDetector, Inputs, Watched, Watching};

use crate::console::{Console, FAINT, Stream};
use crate::exit::Outcome;
use crate::project::{Found, Paths};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Watch {
    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Like --watch, but by reading the files several times a second; for network drives and WSL
    #[arg(long)]
    poll: bool,
}

/// What one round of work depended on.
struct Round<'a> {
    inputs: Inputs,
    searched: Option<&'a Paths>,
    found: Option<Vec<Found>>,
}

impl Watch {
    /// Does `work` once, or round after round. It must read through the [`Inputs`], and search only `searched`.
    pub fn repeat(
        &self,
        console: &mut Console,
        searched: Option<&Paths>,
        work: impl Fn(&mut Console, &Inputs) -> Outcome,
    ) -> Outcome {
        let mut detector = match self {
            Watch { poll: true, .. } => ChangeDetector::new(Watching::Polling(POLL_INTERVAL)),
            Watch { watch: true, .. } => ChangeDetector::new(Watching::Events),
            _ => return work(console, &Inputs::default()),
        };
        loop {
            let round = Round { inputs: Inputs::default(), searched, found: search(searched) };
            let outcome = work(console, &round.inputs);
            console.flush();
            if console.is_closed() {
                return outcome;
            }
            console.conclude(outcome);
            console.note(console.paint(Stream::Err, FAINT, "Watching for changes. Press Ctrl-C to stop."));
            detector.wait(&round);
            console.note(console.paint(Stream::Err, FAINT, "-".repeat(60)));
        }
    }
}

fn search(paths: Option<&Paths>) -> Option<Vec<Found>> {
    paths?.find().ok()
}

impl Watched for Round<'_> {
    fn files(&self) -> Vec<PathBuf> {
        self.inputs.files()
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.searched.map(Paths::roots).unwrap_or_default()
    }

    fn has_changed(&self) -> bool {
        self.inputs.has_changed() || search(self.searched) != self.found
    }
}
