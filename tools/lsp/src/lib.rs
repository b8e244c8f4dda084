//! The language server. This file is its loop: it reads messages, and checks files whenever none are waiting.
//!
//! This crate is a part of the `aicc` command, and none of it is stable.

mod client;
mod completion;
mod diagnostics;
mod expected;
mod formatting;
mod inbox;
mod lines;
mod navigation;
mod outline;
mod server;
mod uri;
mod workspace;

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use self::server::Server;

/// How often an idle server reads again the closed files that open ones need. Those are few, and unlike a watch this
/// needs nothing of the editor or the file system.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

/// Serves until the editor says `exit` or goes away. Gives false for an `exit` with no `shutdown` before it, which
/// the protocol counts as a failure, and an error if no thread can be started.
pub fn serve(schemas: Option<&Path>) -> io::Result<bool> {
    let inbox = inbox::listen()?;
    let mut server = Server::new(schemas);
    loop {
        // Keystrokes that came during one check share the next.
        let next = inbox.try_recv().or_else(|_| {
            server.publish();
            if send(&mut server) { inbox.recv_timeout(DISK_INTERVAL) } else { Err(RecvTimeoutError::Disconnected) }
        });
        match next {
            Ok(Ok(message)) => {
                if let ControlFlow::Break(was_shut_down) = server.take(message) {
                    return Ok(was_shut_down);
                }
                send(&mut server);
            }
            Ok(Err(error)) => server.unreadable("a message", &error),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(true),
        }
    }
}

/// Gives false if nobody is listening any more.
fn send(server: &mut Server) -> bool {
    server.outbox.drain(..).all(|message| message.write(&mut io::stdout().lock()).is_ok())
}
