//! The studio's end of the connection to a game.

use alloc::format;
use std::io;
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use super::channel::{Channel, LONGEST};
use super::listing::VERSION;
pub use super::listing::{Listing, games_folder, running_games};
use super::protocol::{Report, Request};

/// On loopback, connecting takes this long only if the game has stopped accepting.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);

/// Attached to a game until it is dropped. Nothing here blocks, and an error means that the game has gone.
#[derive(Debug)]
pub struct Client(Channel);

impl Listing {
    /// Attaches to the game, in place of any other client.
    pub fn connect(&self) -> io::Result<Client> {
        if self.version != VERSION {
            let version = &self.version;
            let message =
                format!("the game was built with aicc {version}, and this is {VERSION}; use the same version");
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        }
        let stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, self.port).into(), CONNECT_TIMEOUT)?;
        let mut channel = Channel::new(stream)?;
        channel.send(&self.token)?;
        Ok(Client(channel))
    }
}

impl Client {
    /// The game carries requests out in their order.
    pub fn send(&mut self, request: &Request) -> io::Result<()> {
        self.0.send(request)
    }

    /// The next report, if one has come.
    pub fn receive(&mut self) -> io::Result<Option<Report>> {
        self.0.receive(LONGEST)
    }
}
