//! `--watch`: does a command's work again whenever a file that it read changes, or a new one appears.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use aicc_runtime::library::Inputs;
use aicc_runtime::watch::{ChangeDetector, Watched, Watching, Woken};

use crate::console::{Console, FAINT, Stream};
use crate::exit::Outcome;
use crate::project::{Found, Paths};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// The wait before a failed write is tried again doubles from the first of these to the second.
const FIRST_RETRY_DELAY: Duration = Duration::from_millis(200);
const LONGEST_RETRY_DELAY: Duration = Duration::from_secs(3);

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

/// A write that failed, and is to be tried again.
struct Retry {
    message: Option<String>,
    delay: Duration,
}

impl Watch {
    /// For a command that has no other way to run.
    pub fn always(poll: bool) -> Watch {
        Watch { watch: true, poll }
    }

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
        let mut retry: Option<Retry> = None;
        loop {
            let round = Round { inputs: Inputs::default(), searched, found: search(searched) };
            // A try that fails as the one before did prints nothing.
            let (outcome, held) = match retry {
                Some(_) => console.holding(|console| work(console, &round.inputs)),
                None => (work(console, &round.inputs), Vec::new()),
            };
            let error = outcome.as_ref().err().filter(|error| error.is_worth_retrying);
            if let Some(retry) = retry.as_mut().filter(|retry| error.is_some_and(|it| it.message == retry.message)) {
                retry.delay = LONGEST_RETRY_DELAY.min(2 * retry.delay);
            } else {
                retry = error.map(|error| Retry { message: error.message.clone(), delay: FIRST_RETRY_DELAY });
                held.into_iter().for_each(|(stream, text)| console.write(stream, text));
                console.flush();
                if console.is_closed() {
                    return outcome;
                }
                console.conclude(outcome);
                let doing = if retry.is_some() { "Trying again, and watching" } else { "Watching" };
                let line = format!("{doing} for changes. Press Ctrl-C to stop.");
                console.note(console.paint(Stream::Err, FAINT, line));
            }
            let deadline = retry.as_ref().map(|retry| Instant::now() + retry.delay);
            if detector.wait(&round, deadline) == Woken::Changed {
                retry = None;
                console.note(console.paint(Stream::Err, FAINT, "-".repeat(60)));
            }
        }
    }
}

fn search(paths: Option<&Paths>) -> Option<Vec<Found>> {
    paths?.find_every_path().ok()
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
