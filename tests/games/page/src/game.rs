//! A game in another process, with the page's connection to it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use aicc_runtime::studio::client::{Client, running_games};
use aicc_runtime::studio::protocol::{Report, Request};
use tempfile::TempDir;

/// What the game prints after each frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// How many frames were not paused.
    pub ticks: u32,
    pub gawain_health: u32,
    pub captain_health: u32,
}

pub struct Game {
    process: Child,
    output: BufReader<ChildStdout>,
    folder: TempDir,
    client: Option<Client>,
}

impl Game {
    pub fn start(mut command: Command) -> Game {
        let folder = TempDir::new().unwrap();
        command.env("AICC_GAMES_DIR", folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut game = Game { output: BufReader::new(process.stdout.take().unwrap()), process, folder, client: None };
        game.play("frame");
        let [listing] = &running_games(game.folder.path())[..] else { panic!("one game should be listed") };
        assert_eq!(listing.name, "Tourney");
        game.client = Some(listing.connect().unwrap());
        game
    }

    /// Has the game run one frame, and then carry out an order.
    pub fn play(&mut self, order: &str) -> Frame {
        let mut line = String::new();
        writeln!(self.process.stdin.as_mut().unwrap(), "{order}").unwrap();
        self.output.read_line(&mut line).unwrap();
        let numbers = Vec::from_iter(line.split_whitespace().map(|number| number.parse().unwrap()));
        let [ticks, gawain_health, captain_health] = numbers[..] else { panic!("the game ended at `{order}`") };
        Frame { ticks, gawain_health, captain_health }
    }

    pub fn send(&mut self, request: Request) {
        self.client.as_mut().unwrap().send(&request).unwrap();
    }

    /// Plays frames until a report has what is wanted.
    pub fn wait_for<T>(&mut self, mut wanted: impl FnMut(Report) -> Option<T>) -> T {
        self.send(Request::Poll);
        self.play_until(|game, _| {
            let found = wanted(game.client.as_mut().unwrap().receive().unwrap()?);
            if found.is_none() {
                game.send(Request::Poll);
            }
            found
        })
    }

    #[track_caller]
    pub fn play_until<T>(&mut self, mut wanted: impl FnMut(&mut Game, Frame) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let frame = self.play("frame");
            if let Some(found) = wanted(self, frame) {
                return found;
            }
            assert!(Instant::now() < deadline, "the game never did what was waited for");
        }
    }

    pub fn detach(&mut self) {
        self.client = None;
    }

    pub fn quit(mut self) {
        drop(self.process.stdin.take());
        assert!(self.process.wait().unwrap().success());
        assert_eq!(self.folder.path().read_dir().unwrap().count(), 0, "closing the link takes the game off the list");
    }
}
