//! Live reload: loads behaviours again when their files change, away from the game's thread.
//!
//! Most games watch whole folders with a [`Library`](crate::Library). A [`Watcher`] is for single files.
//! [`Watcher::blobs`] needs only this crate. To watch `.ron` sources, see the `watch` module of `aicc-compiler`.

#![allow(clippy::result_large_err, reason = "refusals are rare, so their size costs nothing")]

mod detector;
mod events;
mod interest;
mod mailbox;
#[cfg(test)]
mod tests;
mod thread;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::vec::Vec;
use std::{fmt, io};

#[doc(hidden)]
pub use detector::{ChangeDetector, Watched, Woken};

use self::mailbox::Mailbox;
pub(crate) use self::thread::WatchThread;
use self::worker::Worker;
use crate::library::Inputs;
pub use crate::library::{Reason, Refusal};
use crate::{Behaviour, Bindings};

/// How changes are noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Watching {
    /// The operating system tells of them. Where it refuses to, the files are polled.
    #[default]
    Events,
    /// The files are read this often. For network drives, and for Windows drives under WSL.
    Polling(Duration),
}

/// Watches some files until it is dropped, and keeps the [`News`] of them until the game asks.
///
/// Dropping it waits for its threads to end, and so for a file that is being loaded.
///
/// ```
/// use aicc_runtime::watch::{Watcher, Watching};
/// # use aicc_runtime::Time;
/// # use aicc_rust_game::{examples::*, goblin};
/// # let folder = tempfile::tempdir()?;
/// # let (path, now) = (folder.path().join("goblin.aib"), Time::ZERO);
/// # std::fs::write(&path, GOBLIN)?;
///
/// let watcher = Watcher::blobs(goblin::Schema, [path], Watching::Events)?;
/// let mut agent = watcher.news().expect("the first news is there at once").behaviour?.spawn(0);
///
/// // In each frame:
/// while let Some(news) = watcher.news() {
///     match news.behaviour {
///         Ok(edited) => println!("{}", agent.reload(&edited, &mut Body, now)),
///         Err(refusal) => eprintln!("{refusal}"),
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Watcher<S> {
    mailbox: Arc<Mailbox<S>>,
    _thread: WatchThread,
}

/// What came of loading one watched file.
#[non_exhaustive]
pub struct News<S> {
    /// The file's position among those that the watcher was given.
    pub index: usize,
    /// Its path, as it was given.
    pub path: PathBuf,
    /// What to reload agents onto, or why they should stay as they are.
    pub behaviour: Result<Behaviour<S>, Refusal>,
}

impl<S: Bindings + Clone + Send + Sync + 'static> Watcher<S> {
    /// Watches blobs, such as those that `aicc build --watch` rewrites. They need not exist yet.
    ///
    /// Each is loaded once before this returns, so the first news tells how the files stand now.
    ///
    /// # Errors
    ///
    /// If no thread can be started, as on `wasm32-unknown-unknown`.
    pub fn blobs(
        bindings: S,
        paths: impl IntoIterator<Item: Into<PathBuf>>,
        watching: Watching,
    ) -> io::Result<Watcher<S>> {
        Watcher::start(bindings, paths, watching, |path, inputs| inputs.read(path).map_err(Reason::Unreadable))
    }

    /// Watches whatever `make_blob` reads through the [`Inputs`].
    #[doc(hidden)]
    pub fn start(
        bindings: S,
        paths: impl IntoIterator<Item: Into<PathBuf>>,
        watching: Watching,
        make_blob: impl Fn(&Path, &Inputs) -> Result<Vec<u8>, Reason> + Send + 'static,
    ) -> io::Result<Watcher<S>> {
        let mailbox = Arc::new(Mailbox::default());
        let worker = Worker::new(bindings, paths.into_iter().map(Into::into), make_blob, Arc::clone(&mailbox));
        Ok(Watcher { mailbox, _thread: WatchThread::spawn(watching, |detector| worker.run(detector))? })
    }
}

impl<S> Watcher<S> {
    /// The oldest news that the game has not had. When there is none, this is one atomic load.
    ///
    /// News that later news of the same file has made pointless is left out, and so is a save that changed nothing.
    #[inline]
    pub fn news(&self) -> Option<News<S>> {
        self.mailbox.take()
    }
}

impl<S> fmt::Debug for Watcher<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}

impl<S: Bindings> fmt::Debug for News<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("News").field("path", &self.path).field("behaviour", &self.behaviour).finish_non_exhaustive()
    }
}
