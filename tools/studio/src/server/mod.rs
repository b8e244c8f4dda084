//! Serves `aicc studio`: one page, and a WebSocket on which that is sent what it has open whenever a file changes,
//! and what the game that it is attached to does.
//!
//! Each connection has a thread of its own, so a slow page holds up nothing else. The messages are in page/client.js.

mod access;
mod document;
mod http;
mod live;
mod messages;
mod project;
mod session;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, thread};

use aicc_runtime::studio::client::games_folder;

use self::access::Access;
use self::project::Project;
pub use self::project::{Editor, ProjectFile};
pub use self::session::rehearse;

/// Drawing and playing recurse as deep as files nest, so a session has as much as a main thread.
const STACK_BYTES: usize = 8 << 20;

/// The server, which runs until the process ends.
pub struct Studio(Arc<Shared>);

struct Shared {
    access: Access,
    /// Where running games list themselves.
    games: Option<PathBuf>,
    /// The latest that was published. A session tells by the pointer whether it is news.
    project: Mutex<Arc<Project>>,
    /// One edit at a time, so that none overwrites another.
    editor: Mutex<Box<dyn Editor>>,
}

impl Studio {
    /// Listens on the loopback address. For the port 0 the system picks a free one.
    pub fn start(port: u16, editor: impl Editor + 'static) -> io::Result<Studio> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let access = Access::new(listener.local_addr()?.port())?;
        let (games, editor) = (games_folder(), Mutex::new(Box::new(editor) as _));
        let shared = Arc::new(Shared { access, games, project: Mutex::default(), editor });
        let studio = Studio(Arc::clone(&shared));
        thread::Builder::new().spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = Arc::clone(&shared);
                // A connection that fails is dropped, and its page says so.
                _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || http::serve(stream, &shared));
            }
        })?;
        Ok(studio)
    }

    /// What to open in a browser. It holds the token.
    pub fn address(&self) -> String {
        self.0.access.address()
    }

    /// Has every page show the project as it is now.
    pub fn publish(&self, files: Vec<ProjectFile>) {
        let mut project = lock(&self.0.project);
        *project = Arc::new(project.followed_by(files));
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
