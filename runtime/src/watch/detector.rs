//! Waits for files to change.
//!
//! Events are unreliable in their details: a watch on a file ends when an editor saves by rename, one on a folder ends
//! when that is removed, and a folder that is moved in announces none of its files. So folders are watched, afresh
//! whenever one comes or goes, and an event only means that it is time to compare contents.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::vec::Vec;

use notify::{Event, RecursiveMode, Watcher};

use super::Watching;
use super::events::Events;
use super::interest::{Interest, Meaning};
use crate::library::{Inputs, lock};

/// A save is several events, and some editors empty the file first. This much silence counts as its end.
const QUIET: Duration = Duration::from_millis(15);

/// A file that is written without pause must not put off the look for ever.
const LONGEST_BURST: Duration = Duration::from_millis(50);

/// How often to look without an event, for what gives none, such as a move of some folder far above.
const SPOT_CHECK: Duration = Duration::from_secs(3);

/// How often to look when the system refuses a watch, as it does once a user has too many.
const FALLBACK: Duration = Duration::from_millis(200);

/// Something that can go out of date.
pub trait Watched {
    /// The files that it depends on, present or not.
    fn files(&self) -> Vec<PathBuf>;

    /// Folders in which a new source or blob, at any depth, may matter.
    fn roots(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether it is out of date.
    fn has_changed(&self) -> bool;
}

impl Watched for Inputs {
    fn files(&self) -> Vec<PathBuf> {
        Inputs::files(self)
    }

    fn has_changed(&self) -> bool {
        Inputs::has_changed(self)
    }
}

/// Why a wait ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Woken {
    /// What is watched is out of date.
    Changed,
    /// The deadline came first.
    TimedOut,
    /// The watcher or the library was dropped.
    Closed,
}

pub(super) enum Signal {
    Look,
    /// Look, and make every watch afresh.
    Rewatch,
    Close,
}

/// Blocks until files change. Games and the command line share it.
pub struct ChangeDetector {
    /// Absent when polling.
    events: Option<Events>,
    interest: Arc<Mutex<Interest>>,
    armed: BTreeMap<PathBuf, RecursiveMode>,
    /// Some of the watches may have ended, or be on folders that have moved.
    are_watches_stale: bool,
    /// The longest time between looks.
    pub(super) poll_interval: Duration,
    signals: Receiver<Signal>,
    /// Keeps the channel open, since waiting on a closed one returns at once.
    _sender: Sender<Signal>,
}

impl ChangeDetector {
    /// One that watches nothing yet.
    pub fn new(watching: Watching) -> ChangeDetector {
        ChangeDetector::with_channel(watching, mpsc::channel())
    }

    /// One that whoever has a clone of the sender can close.
    pub(super) fn with_channel(watching: Watching, (sender, signals): (Sender<Signal>, Receiver<Signal>)) -> Self {
        let interest = Arc::<Mutex<Interest>>::default();
        let (events, poll_interval) = match watching {
            Watching::Polling(interval) => (None, interval.max(Duration::from_millis(1))),
            Watching::Events => {
                let (sender, interest) = (sender.clone(), Arc::clone(&interest));
                let meaning = move |event: Event| lock(&interest).meaning(&event);
                let on_event = move |event: notify::Result<Event>| match event.map_or(Meaning::Folders, &meaning) {
                    Meaning::Nothing => {}
                    Meaning::Files => _ = sender.send(Signal::Look),
                    Meaning::Folders => _ = sender.send(Signal::Rewatch),
                };
                match Events::new(on_event) {
                    Ok(events) => (Some(events), SPOT_CHECK),
                    Err(_) => (None, FALLBACK),
                }
            }
        };
        ChangeDetector {
            events,
            interest,
            armed: BTreeMap::new(),
            are_watches_stale: false,
            poll_interval,
            signals,
            _sender: sender,
        }
    }

    /// Blocks until `watched` has changed, or until the deadline.
    pub fn wait(&mut self, watched: &dyn Watched, deadline: Option<Instant>) -> Woken {
        let mut is_armed = false;
        loop {
            let mut is_unnoticed = false;
            if !is_armed {
                is_armed = self.arm(watched);
                // What happened before the watches were in place gave no event.
                is_unnoticed = self.events.is_some() && watched.has_changed();
            }
            let interval = if is_armed { self.poll_interval } else { FALLBACK };
            let left = deadline.map_or(interval, |deadline| deadline.saturating_duration_since(Instant::now()));
            let signal =
                if is_unnoticed { Some(Signal::Look) } else { self.signals.recv_timeout(interval.min(left)).ok() };
            let had_event = signal.is_some();
            if !self.await_quiet(signal) {
                return Woken::Closed;
            }
            if watched.has_changed() {
                // If no event told of it, the watches are not where the files are.
                self.are_watches_stale |= !had_event;
                return Woken::Changed;
            }
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                return Woken::TimedOut;
            }
            is_armed &= !had_event && !self.are_watches_stale;
        }
    }

    /// Takes a signal and those that follow it closely. Gives false if it was closed meanwhile.
    fn await_quiet(&mut self, first: Option<Signal>) -> bool {
        let (start, mut next) = (Instant::now(), first.or(Some(Signal::Look)));
        while let Some(signal) = next {
            match signal {
                Signal::Look => {}
                Signal::Rewatch => self.are_watches_stale = true,
                Signal::Close => return false,
            }
            next = if start.elapsed() < LONGEST_BURST { self.signals.recv_timeout(QUIET).ok() } else { None };
        }
        true
    }

    /// Adds the watches that are lacking, and ends those that are not needed. Gives false if some are still lacking.
    fn arm(&mut self, watched: &dyn Watched) -> bool {
        let Some(Events { watcher: events, .. }) = &mut self.events else { return true };
        let (wanted, interest) = folders(watched);
        *lock(&self.interest) = interest;
        let is_stale = std::mem::take(&mut self.are_watches_stale);
        for (folder, _) in self.armed.extract_if(.., |folder, mode| is_stale || wanted.get(folder) != Some(mode)) {
            _ = events.unwatch(&folder);
        }
        let before = self.armed.len();
        for (folder, &mode) in &wanted {
            if !self.armed.contains_key(folder) && events.watch(folder, mode).is_ok() {
                self.armed.insert(folder.clone(), mode);
            }
        }
        // A folder that was made meanwhile may already hold files that no watch has seen.
        self.armed.len() == wanted.len() && (self.armed.len() == before || wanted == folders(watched).0)
    }
}

/// The folders to watch, by their real paths, and what matters in them.
fn folders(watched: &dyn Watched) -> (BTreeMap<PathBuf, RecursiveMode>, Interest) {
    let (files, roots) = (watched.files(), watched.roots());
    let link_targets = files.iter().filter(|file| file.is_symlink()).filter_map(|file| file.canonicalize().ok());
    let absolute = |path: &PathBuf| path::absolute(path).ok();
    let roots: Vec<PathBuf> = roots.iter().filter_map(absolute).collect();
    let files: Vec<PathBuf> = files.iter().filter_map(absolute).chain(link_targets).collect();
    let mut parents: Vec<PathBuf> = files.iter().chain(&roots).filter_map(|it| it.parent().map(Into::into)).collect();
    parents.dedup();

    let real = |folder: &Path| folder.canonicalize().ok().filter(|folder| folder.is_dir());
    let real_roots: Vec<_> = roots.iter().filter_map(|root| real(root)).collect();
    let nearest = parents.iter().filter_map(|parent| parent.ancestors().find_map(real));
    let mut folders: BTreeMap<_, _> = nearest.map(|folder| (folder, RecursiveMode::NonRecursive)).collect();
    folders.extend(real_roots.iter().map(|root| (root.clone(), RecursiveMode::Recursive)));
    let interest = Interest::new(&files, parents.iter().chain(&roots).chain(folders.keys()), real_roots.clone());
    folders.retain(|folder, _| !real_roots.iter().any(|root| folder != root && folder.starts_with(root)));
    (folders, interest)
}
