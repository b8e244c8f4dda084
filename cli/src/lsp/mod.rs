//! The language server. This file is its loop: it reads messages, and checks files whenever none are waiting.

mod client;
mod completion;
mod diagnostics;
mod expected;
mod formatting;
mod lines;
mod navigation;
mod outline;
mod recognise;
mod server;
mod uri;
mod workspace;

use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use lsp_server::Message;

use self::server::Server;
use crate::exit::{Error, Exit, Outcome};

/// How often an idle server reads again the closed files that open ones need. Those are few, and unlike a watch this
/// needs nothing of the editor or the file system.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

/// Serves until the editor says `exit` or goes away.
pub fn serve(schemas: Option<&Path>) -> Outcome {
    let inbox = listen().map_err(|error| Error::new(format_args!("cannot start a thread: {error}")))?;
    let mut server = Server::new(schemas);
    loop {
        // Keystrokes that came during one check share the next.
        let next = inbox.try_recv().or_else(|_| {
            server.publish();
            if send(&mut server) { inbox.recv_timeout(DISK_INTERVAL) } else { Err(RecvTimeoutError::Disconnected) }
        });
        match next {
            Ok(Ok(message)) => {
                if let ControlFlow::Break(exit) = server.take(message) {
                    return Ok(exit);
                }
                send(&mut server);
            }
            Ok(Err(_)) => server.log("a message was not valid JSON-RPC, and was passed over"),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(Exit::Clean),
        }
    }
}

/// Gives false if nobody is listening any more.
fn send(server: &mut Server) -> bool {
    server.outbox.drain(..).all(|message| message.write(&mut io::stdout().lock()).is_ok())
}

/// `lsp_server::Connection` would stop at the first malformed message.
fn listen() -> io::Result<Receiver<io::Result<Message>>> {
    let (sender, inbox) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let messages = std::iter::from_fn(|| Message::read(&mut io::stdin().lock()).transpose());
        let is_open = |read: &io::Result<_>| read.as_ref().err().is_none_or(|it| it.kind() == ErrorKind::InvalidData);
        messages.take_while(is_open).try_for_each(|read| sender.send(read).ok())
    })?;
    Ok(inbox)
}
