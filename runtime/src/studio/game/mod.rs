//! The game's side: it listens, answers the page that is attached, and records the agents that the page asks for.

mod agents;
mod census;
mod change;
mod log;
mod session;
mod starts;
mod tap;

use alloc::borrow::Cow;
use alloc::format;
use core::fmt;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

pub use self::agents::Agents;
use self::session::Session;
pub(crate) use self::tap::{Tap, Watch};
use super::channel::{Channel, LONGEST};
use super::listing::{Listing, Token, games_folder};
use super::protocol::{Report, Request};
use crate::{Behaviour, Bindings, Time};

/// How often a link looks for a studio that wants to attach.
const ACCEPT_INTERVAL: Duration = Duration::from_millis(50);

/// The most bytes that are read from a connection before it has shown the token.
const LONGEST_TOKEN: usize = 32;

/// Makes the game known to `aicc studio` on this machine, until it is dropped.
///
/// It has no thread, and never blocks. It listens on loopback only, for a token that only this user can read.
///
/// ```no_run
/// # use aicc_runtime::{Time, studio::Link};
/// # use aicc_rust_game::{examples::*, goblin};
/// # let (mut chief, mut now) = (goblin::load(GOBLIN)?.spawn(0), Time::ZERO);
/// let mut studio = Link::open("Caves")?;
/// loop {
///     studio.update(now, |agents| agents.add(&mut chief, "Chief"));
///     if !studio.is_paused() {
///         now = now + std::time::Duration::from_millis(16);
///         chief.tick(&mut Body, now, &[]);
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Link {
    listener: TcpListener,
    token: Token,
    _listing: NamedTempFile,
    next_accept: Instant,
    /// It has yet to show the token.
    arriving: Option<Channel>,
    session: Option<Session>,
    /// Its page has been replaced. It stays open until that has heard so, since closing could drop the message.
    leaving: Option<Channel>,
}

impl Link {
    /// Lists the game under a name, in `.aicc/games` of the user's home folder or in the folder `AICC_GAMES_DIR`.
    ///
    /// # Errors
    ///
    /// If it cannot write to that folder, or listen on loopback.
    pub fn open(name: &str) -> io::Result<Link> {
        let no_folder = || io::Error::new(io::ErrorKind::NotFound, "there is no home folder; set AICC_GAMES_DIR");
        Link::open_in(&games_folder().ok_or_else(no_folder)?, name)
    }

    #[doc(hidden)]
    pub fn open_in(folder: &Path, name: &str) -> io::Result<Link> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let listing = Listing::new(name, listener.local_addr()?.port())?;
        let file = listing.publish(folder).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot list the game in `{}`: {error}", folder.display()))
        })?;
        Ok(Link {
            listener,
            token: listing.token,
            _listing: file,
            next_accept: Instant::now(),
            arriving: None,
            session: None,
            leaving: None,
        })
    }

    /// Answers the studio. Call it once a frame, while paused too, with the time that the agents were last ticked at.
    ///
    /// `list` must [add](Agents::add) every agent and crowd that the page should see. It is called only when the page
    /// needs them.
    pub fn update(&mut self, now: Time, list: impl FnOnce(&mut Agents<'_>)) {
        self.accept();
        if self.session.as_mut().is_some_and(|session| session.update(now, list).is_err()) {
            self.session = None;
        }
    }

    /// Whether the game should hold its clock still and skip this frame's ticks. A page that goes away resumes it.
    pub fn is_paused(&self) -> bool {
        self.session.as_ref().is_some_and(Session::is_paused)
    }

    /// Whether a breakpoint has been hit, or the followed agent has taken its step, since the last `update`. A game that
    /// runs several fixed steps in a frame should then skip the rest of them.
    pub fn is_about_to_pause(&self) -> bool {
        self.session.as_ref().is_some_and(Session::is_about_to_pause)
    }

    /// Whether a page is looking at the game.
    pub fn is_attached(&self) -> bool {
        self.session.is_some()
    }

    fn accept(&mut self) {
        let now = Instant::now();
        if now >= self.next_accept {
            self.next_accept = now + ACCEPT_INTERVAL;
            // The latest, since those before it may have given up while the game was loading.
            let latest = self.listener.incoming().take(64).map_while(Result::ok).last();
            self.arriving = latest.and_then(|stream| Channel::new(stream).ok()).or(self.arriving.take());
            self.leaving.take_if(|channel| channel.receive::<Request>(LONGEST).is_err());
        }
        let Some(mut channel) = self.arriving.take() else { return };
        match channel.receive::<Token>(LONGEST_TOKEN) {
            Ok(None) => self.arriving = Some(channel),
            Ok(Some(token)) if token == self.token => {
                self.leaving = self.session.replace(Session::new(channel)).map(Session::into_channel);
                self.leaving
                    .take_if(|channel| channel.send(&Report { is_replaced: true, ..Report::default() }).is_err());
            }
            Ok(Some(_)) | Err(_) => {}
        }
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("is_attached", &self.is_attached()).finish_non_exhaustive()
    }
}

/// What the page calls a behaviour. A blob of format version 1 has no name of its own.
fn name_of<S: Bindings>(behaviour: &Behaviour<S>) -> Cow<'_, str> {
    behaviour.origin().map_or_else(|| format!("{:016x}", behaviour.content_hash).into(), |it| it.behaviour.into())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
