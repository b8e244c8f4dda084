//! Answers a connection's one request: with the page, with a WebSocket, or with a refusal.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use tungstenite::error::ProtocolError;
use tungstenite::handshake::machine::TryParse;
use tungstenite::handshake::server::{Request, create_response, write_response};
use tungstenite::http::{Response, StatusCode, header};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, Result, WebSocket};

use super::session::Session;
use super::{Shared, lock};
use crate::page::{BODY, SCRIPTS, STYLES};

/// The most bytes in a request or in a message from the page.
const LONGEST_INPUT: usize = 64 << 10;
/// How long a browser may take to send its request.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a session listens to its page before it looks for news of the project and the game.
const TURN: Duration = Duration::from_millis(30);

const OWN_STYLES: [&str; 2] = [include_str!("page/studio.css"), include_str!("page/live.css")];
const OWN_SCRIPTS: [&str; 11] = [
    include_str!("page/client.js"),
    include_str!("page/editor.js"),
    include_str!("page/painter.js"),
    include_str!("page/games.js"),
    include_str!("page/agents.js"),
    include_str!("page/counts.js"),
    include_str!("page/breakpoints.js"),
    include_str!("page/changes.js"),
    include_str!("page/ticks.js"),
    include_str!("page/live.js"),
    include_str!("page/studio.js"),
];

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; \
    connect-src 'self'; frame-ancestors 'none'";

pub(super) fn serve(mut stream: TcpStream, shared: &Shared) -> Result<()> {
    let request = read_request(&mut stream)?;
    if let Err(reason) = shared.access.check(&request) {
        return respond(stream, StatusCode::FORBIDDEN, "text/plain", reason);
    }
    match request.uri().path() {
        "/" => respond(stream, StatusCode::OK, "text/html", &page()),
        "/socket" => {
            write_response(&mut stream, &create_response(&request)?)?;
            let limits = WebSocketConfig::default().max_message_size(Some(LONGEST_INPUT));
            converse(WebSocket::from_raw_socket(stream, Role::Server, Some(limits)), shared)
        }
        _ => respond(stream, StatusCode::NOT_FOUND, "text/plain", "There is no such page."),
    }
}

/// Ends when the page has gone. While a page does not read, its session waits here, and so asks the game for nothing.
fn converse(mut socket: WebSocket<TcpStream>, shared: &Shared) -> Result<()> {
    socket.get_ref().set_read_timeout(Some(TURN))?;
    socket.get_ref().set_nodelay(true)?;
    let mut session = Session::new(&shared.editor, shared.games.clone());
    loop {
        let project = Arc::clone(&lock(&shared.project));
        session.update(project);
        session.take_news().try_for_each(|message| socket.send(message))?;
        match socket.read() {
            Ok(Message::Text(text)) => session.obey(&text),
            Ok(_) => {}
            Err(Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
            Err(error) => return Err(error),
        }
    }
}

fn read_request(stream: &mut TcpStream) -> Result<Request> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let (mut bytes, mut length) = (vec![0; LONGEST_INPUT], 0);
    loop {
        match stream.read(&mut bytes[length..])? {
            0 => return Err(ProtocolError::HandshakeIncomplete.into()),
            more => length += more,
        }
        if let Some((_, request)) = Request::try_parse(&bytes[..length])? {
            return Ok(request);
        }
    }
}

fn respond(mut stream: TcpStream, status: StatusCode, media_type: &str, body: &str) -> Result<()> {
    let head = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))
        .header(header::CONTENT_LENGTH, body.len())
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::REFERRER_POLICY, "no-referrer")
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::CONNECTION, "close");
    write_response(&mut stream, &head.body(())?)?;
    Ok(stream.write_all(body.as_bytes())?)
}

/// The viewer, with the studio's own parts around it. It holds nothing of the project.
fn page() -> String {
    let (styles, scripts) = (STYLES.concat() + &OWN_STYLES.concat(), [&SCRIPTS[..], &OWN_SCRIPTS].concat().join("\n"));
    let opening = include_str!("page/studio.html");
    format!("{opening}{BODY}<style>\n{styles}</style>\n<script type=\"module\">\n{scripts}</script>\n</html>\n")
}
