//! Reads the editor's messages on a thread of their own.
//!
//! The reader of `lsp_server` allocates whatever length a header claims, and after one bad header never finds the
//! start of another message.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::Message;

pub fn listen() -> io::Result<Receiver<serde_json::Result<Message>>> {
    let (sender, inbox) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        let mut bodies = std::iter::from_fn(|| next_body(&mut input));
        bodies.try_for_each(|body| sender.send(serde_json::from_slice(&body)).ok())
    })?;
    Ok(inbox)
}

/// `None` at the end of the input. Headers that give no length give an empty body.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = 0;
    loop {
        let line = input.split(b'\n').next()?.ok()?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() {
            break;
        }
        // What is left of a body that had no length, or a wrong one, stands in front of the next header.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().unwrap_or(0);
        }
    }
    let mut body = Vec::new();
    (input.take(length).read_to_end(&mut body).ok()? as u64 == length).then_some(body)
}
