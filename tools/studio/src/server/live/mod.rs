//! A page's view of a running game. This file keeps the connection, and the [`Inspector`] all that comes over it.

mod breakpoints;
mod census;
mod followed;
mod inspector;
mod scenario;
mod values;
mod versions;

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use aicc_compiler::base::printable;
use aicc_compiler::base::text::shortened;
use aicc_runtime::studio::client::{Client, Listing, running_games};
use aicc_runtime::studio::protocol::{Report, Request};
use serde_json::{Value, json};

use self::inspector::Inspector;
use super::messages::{GameId, News};

/// How often the list of games is read.
const SCAN_INTERVAL: Duration = Duration::from_millis(300);
/// How long a report is put off while the studio may still be compiling an edit that the game has loaded.
const COMPILE_TIME: Duration = Duration::from_secs(3);
/// After this long without a report, the page is told that the game does not answer.
const SILENCE: Duration = Duration::from_secs(2);
/// The most columns that are shown of a name or a label from a game.
const LONGEST_NAME: usize = 200;

pub struct Live {
    pub inspector: Inspector,
    folder: Option<PathBuf>,
    next_scan: Instant,
    games: Vec<Game>,
    next_id: u32,
    connection: Option<Connection>,
    wish: Wish,
    /// Why it is not attached, if the page cannot tell.
    trouble: String,
    /// What the page was last told of all this.
    told: Value,
}

struct Game {
    id: GameId,
    listing: Listing,
    /// It has been tried, or ran beside the game that was attached. Only the user can choose it now.
    is_passed: bool,
}

impl Game {
    fn json(&self) -> Value {
        json!({ "id": self.id, "name": shown_text(&self.listing.name), "process": self.listing.process })
    }
}

struct Connection {
    game: GameId,
    client: Client,
    /// When the poll was sent that the game has yet to answer.
    polled: Option<Instant>,
    /// The answer and when it came, until the inspector has heard it.
    report: Option<(Report, Instant)>,
}

/// Which game to attach to without being asked.
enum Wish {
    /// The only one.
    Any,
    /// A new one of this name, or else the only one.
    Restart(String),
    /// The user has let go, or another page has taken over.
    None,
}

impl Live {
    pub fn new(folder: Option<PathBuf>) -> Live {
        let (inspector, games, next_id, connection, trouble, told) = Default::default();
        Live {
            inspector,
            folder,
            next_scan: Instant::now(),
            games,
            next_id,
            connection,
            wish: Wish::Any,
            trouble,
            told,
        }
    }

    pub fn update(&mut self, news: &mut News) {
        if Instant::now() >= self.next_scan {
            self.next_scan = Instant::now() + SCAN_INTERVAL;
            self.scan();
        }
        if self.exchange(news).is_err() {
            self.detach("The game has stopped.", news);
        }
        let polled = self.connection.as_ref().and_then(|connection| connection.polled);
        let state = json!({
            "type": "games",
            "games": Vec::from_iter(self.games.iter().map(Game::json)),
            "attached": self.connection.as_ref().map(|connection| connection.game),
            "isSilent": polled.is_some_and(|polled| polled.elapsed() > SILENCE),
            "trouble": self.trouble,
        });
        news.send_if_changed(state, &mut self.told);
        self.inspector.tell(news);
    }

    /// Attaches to the game that the user has chosen, or to none.
    pub fn choose(&mut self, game: Option<GameId>, news: &mut News) {
        self.detach("", news);
        self.wish = Wish::None;
        game.into_iter().for_each(|game| self.attach(game));
    }

    fn scan(&mut self) {
        let running = self.folder.as_deref().map(running_games).unwrap_or_default();
        self.games.retain(|game| running.contains(&game.listing));
        for listing in running {
            if self.games.iter().all(|game| game.listing != listing) {
                self.next_id += 1;
                self.games.push(Game { id: GameId(self.next_id), listing, is_passed: false });
            }
        }
        let mut untried = self.games.iter().filter(|game| !game.is_passed && self.connection.is_none());
        let wanted = match &self.wish {
            Wish::None => None,
            _ if self.games.len() == 1 => untried.next(),
            Wish::Restart(name) => untried.rfind(|game| game.listing.name == *name),
            Wish::Any => None,
        };
        wanted.map(|game| game.id).into_iter().for_each(|game| self.attach(game));
    }

    fn attach(&mut self, id: GameId) {
        let Some(game) = self.games.iter().find(|game| game.id == id) else { return };
        match game.listing.connect() {
            Ok(client) => {
                self.connection = Some(Connection { game: id, client, polled: None, report: None });
                (self.wish, self.trouble) = (Wish::Restart(game.listing.name.clone()), String::new());
                self.inspector.attach();
            }
            Err(error) => self.trouble = printable(&format!("Cannot attach: {error}.")),
        }
        self.games.iter_mut().for_each(|game| game.is_passed = true);
    }

    fn detach(&mut self, trouble: &str, news: &mut News) {
        if let Some((report, _)) = self.connection.take().and_then(|connection| connection.report) {
            self.inspector.hear(report, news);
        }
        self.trouble = trouble.into();
        self.inspector.detach(news);
    }

    /// Requests go only together with a poll, so each report answers all that was asked before it and nothing else.
    fn exchange(&mut self, news: &mut News) -> io::Result<()> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        match connection.client.receive()? {
            Some(report) if report.is_replaced => {
                self.wish = Wish::None;
                self.detach("Another page has attached to the game.", news);
                return Ok(());
            }
            Some(report) => (connection.polled, connection.report) = (None, Some((report, Instant::now()))),
            None if connection.polled.is_some() => return Ok(()),
            None => {}
        }
        if let Some((report, came)) = &connection.report
            && came.elapsed() < COMPILE_TIME
            && self.inspector.awaits_source(report)
        {
            return Ok(());
        }
        connection.report.take().into_iter().for_each(|(report, _)| self.inspector.hear(report, news));
        connection.polled = Some(Instant::now());
        let mut requests = self.inspector.take_requests().into_iter().chain([Request::Poll]);
        requests.try_for_each(|request| connection.client.send(&request))
    }
}

/// A game's own text, as a page shows it.
fn shown_text(text: &str) -> String {
    printable(&shortened(text.chars(), LONGEST_NAME))
}
