//! Messages over a socket that never blocks. Each is its length, then its bytes.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most bytes in a message, of which blobs are the largest part.
pub const LONGEST: usize = 256 << 20;

const LENGTH_BYTES: usize = size_of::<u32>();

#[derive(Debug)]
pub struct Channel {
    stream: TcpStream,
    /// The start of the next message.
    incoming: Vec<u8>,
    /// What the socket had no room for.
    outgoing: VecDeque<u8>,
}

impl Channel {
    pub fn new(stream: TcpStream) -> io::Result<Channel> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Channel { stream, incoming: Vec::new(), outgoing: VecDeque::new() })
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let bytes = postcard::to_allocvec(message).map_err(io::Error::other)?;
        self.outgoing.extend((bytes.len() as u32).to_le_bytes());
        self.outgoing.extend(bytes);
        self.flush().map(drop)
    }

    /// Writes what the socket has room for, and tells whether that was all.
    pub fn flush(&mut self) -> io::Result<bool> {
        while !self.outgoing.is_empty() {
            let Some(count) = unless_blocked(self.stream.write(self.outgoing.as_slices().0))? else { return Ok(false) };
            self.outgoing.drain(..count);
        }
        Ok(true)
    }

    /// The next message, once all of it has come. One of more than `longest` bytes is an error.
    pub fn receive<T: DeserializeOwned>(&mut self, longest: usize) -> io::Result<Option<T>> {
        self.flush()?;
        if !self.fill(LENGTH_BYTES)? {
            return Ok(None);
        }
        let length = self.incoming.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes)) as usize;
        if length > longest {
            return Err(io::Error::new(ErrorKind::InvalidData, "a message is too long"));
        }
        if !self.fill(LENGTH_BYTES + length)? {
            return Ok(None);
        }
        let message = postcard::from_bytes(&core::mem::take(&mut self.incoming)[LENGTH_BYTES..]);
        message.map(Some).map_err(|error| io::Error::new(ErrorKind::InvalidData, error))
    }

    /// Reads towards so many incoming bytes, and tells whether they are there.
    fn fill(&mut self, length: usize) -> io::Result<bool> {
        let missing = length.saturating_sub(self.incoming.len());
        match unless_blocked((&self.stream).take(missing as u64).read_to_end(&mut self.incoming))? {
            Some(count) if count < missing => Err(ErrorKind::UnexpectedEof.into()),
            count => Ok(count.is_some()),
        }
    }
}

fn unless_blocked(result: io::Result<usize>) -> io::Result<Option<usize>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(None),
        result => result.map(Some),
    }
}
