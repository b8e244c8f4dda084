//! Waits for files to change.
//!
//! Events are unreliable in their details: a watch on a file ends when an editor saves by rename, one on a folder ends
//! when that is removed, and a folder that is moved in announces none of its files. So folders are watched, afresh
//! before each wait, and any event only means that it is time to compare contents.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::vec::Vec;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Watching;

/// A save is several events, and some editors empty the file first. This much silence counts as its end.
const QUIET: Duration = Duration::from_millis(15);

/// A log that is written beside the files must not put off the look for ever.
const LONGEST_BURST: Duration = Duration::from_millis(50);

/// How often to look without an event, for what gives none, such as a move of some folder far above.
const SPOT_CHECK: Duration = Duration::from_secs(3);

/// How often to look when the system refuses a watch, as it does once a user has too many.
const FALLBACK: Duration = Duration::from_millis(200);

/// Something that can go out of date.
pub trait Watched {
    /// The files that it depends on, present or not.
    fn files(&self) -> Vec<PathBuf>;

    /// Folders in which a new file, at any depth, may matter.
    fn roots(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether it is out of date.
    fn has_changed(&self) -> bool;
}

enum Signal {
    Look,
    Close,
}

/// Blocks until files change. Games and the command line share it.
pub struct ChangeDetector {
    /// Absent when polling.
    events: Option<RecommendedWatcher>,
    armed: Vec<PathBuf>,
    /// The longest time between looks.
    pub(super) poll_interval: Duration,
    signals: Receiver<Signal>,
    sender: Sender<Signal>,
}

/// Ends a [`ChangeDetector`]'s wait when it is dropped.
pub(super) struct CloseOnDrop(Sender<Signal>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        _ = self.0.send(Signal::Close);
    }
}

impl ChangeDetector {
    /// One that watches nothing yet.
    pub fn new(watching: Watching) -> ChangeDetector {
        let (sender, signals) = mpsc::channel();
        let (events, poll_interval) = match watching {
            Watching::Polling(interval) => (None, interval.max(Duration::from_millis(1))),
            Watching::Events => {
                let sender = sender.clone();
                // By default reads are events too, so each look would call for the next.
                let config = Config::default().with_event_kinds(EventKindMask::CORE);
                match RecommendedWatcher::new(move |_| _ = sender.send(Signal::Look), config) {
                    Ok(events) => (Some(events), SPOT_CHECK),
                    Err(_) => (None, FALLBACK),
                }
            }
        };
        ChangeDetector { events, armed: Vec::new(), poll_interval, signals, sender }
    }

    pub(super) fn closer(&self) -> CloseOnDrop {
        CloseOnDrop(self.sender.clone())
    }

    /// Blocks until `watched` has changed. It gives false if it was closed instead.
    pub fn wait(&mut self, watched: &dyn Watched) -> bool {
        loop {
            let poll_interval = if self.arm(watched) { self.poll_interval } else { FALLBACK };
            // What happened before the watches were in place gave no event.
            let unnoticed = self.events.is_some() && watched.has_changed();
            let woken = if unnoticed { Ok(Signal::Look) } else { self.signals.recv_timeout(poll_interval) };
            if matches!(woken, Ok(Signal::Close)) || !self.await_quiet() {
                return false;
            }
            if watched.has_changed() {
                return true;
            }
        }
    }

    /// Gives false if it was closed meanwhile.
    fn await_quiet(&self) -> bool {
        let start = Instant::now();
        while start.elapsed() < LONGEST_BURST {
            match self.signals.recv_timeout(QUIET) {
                Ok(Signal::Look) => {}
                Ok(Signal::Close) => return false,
                Err(_) => break,
            }
        }
        true
    }

    /// Gives false if some folder could not be watched.
    fn arm(&mut self, watched: &dyn Watched) -> bool {
        let Some(events) = &mut self.events else { return true };
        for folder in self.armed.drain(..) {
            _ = events.unwatch(&folder);
        }
        let wanted = folders(watched);
        let watches = wanted.iter().filter(|&(folder, &mode)| events.watch(folder, mode).is_ok());
        self.armed.extend(watches.map(|(folder, _)| folder.clone()));
        // A folder that was made meanwhile may already hold files that no watch has seen.
        self.armed.len() == wanted.len() && wanted == folders(watched)
    }
}

/// The folders to watch, by their real paths.
fn folders(watched: &dyn Watched) -> BTreeMap<PathBuf, RecursiveMode> {
    let (files, roots) = (watched.files(), watched.roots());
    let link_targets = files.iter().filter(|file| file.is_symlink()).filter_map(|file| file.canonicalize().ok());
    let absolute = files.iter().chain(&roots).filter_map(|file| path::absolute(file).ok()).chain(link_targets);
    let mut parents: Vec<PathBuf> = absolute.filter_map(|file| file.parent().map(Into::into)).collect();
    parents.dedup();

    let real = |folder: &Path| folder.canonicalize().ok().filter(|folder| folder.is_dir());
    let roots: Vec<_> = roots.iter().filter_map(|root| real(root)).collect();
    let nearest = parents.iter().filter_map(|parent| parent.ancestors().find_map(real));
    let mut folders: BTreeMap<_, _> = nearest.map(|folder| (folder, RecursiveMode::NonRecursive)).collect();
    folders.extend(roots.iter().map(|root| (root.clone(), RecursiveMode::Recursive)));
    folders.retain(|folder, _| !roots.iter().any(|root| folder != root && folder.starts_with(root)));
    folders
}
