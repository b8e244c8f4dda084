//! The game in a terminal.

mod field;
mod keys;
mod panel;
mod screen;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event;

use crate::game::Game;
use crate::world::{Body, BodyId, Controls, FRAME, Kind};

/// After a stall the game catches up by at most this much, so that it never races.
const MAX_LAG: Duration = Duration::from_millis(100);

/// The body in the panel. When it dies, another of its kind takes its place.
type Selection = (Kind, Option<BodyId>);

/// A game, and what the person at the terminal has chosen.
pub struct App {
    /// The game being played.
    pub game: Game,
    /// Where recordings are written. At first it is the current folder.
    pub recordings: PathBuf,
    /// What came of the last key, until the next.
    message: Option<String>,
    controls: Controls,
    selected: Selection,
    is_paused: bool,
    is_over: bool,
}

impl App {
    /// Starts with a goblin selected.
    pub fn new(game: Game) -> App {
        App {
            game,
            recordings: PathBuf::new(),
            message: None,
            controls: Controls::default(),
            selected: (Kind::Goblin, None),
            is_paused: false,
            is_over: false,
        }
    }

    /// Takes up saved files, and plays a frame unless the game is paused.
    pub fn update(&mut self) {
        self.game.reload();
        if !self.game.update_studio() && !self.is_paused {
            if let Some(body) = self.selected() {
                self.game.record(body.id);
            }
            self.game.step(self.controls);
        }
        self.controls.pressed = None;
        if self.game.world.player().is_none() {
            self.controls = Controls::default();
        }
    }

    /// The body that the panel shows.
    pub fn selected(&self) -> Option<&Body> {
        let ((kind, id), world) = (self.selected, &self.game.world);
        id.and_then(|id| world.get(id)).or_else(|| world.all(kind).next())
    }

    fn run(&mut self, terminal: &mut DefaultTerminal, is_signalled: &AtomicBool) -> io::Result<()> {
        let mut next_frame = Instant::now();
        while !self.is_over && !is_signalled.load(Ordering::Relaxed) {
            // Nobody should lose a fight that they cannot see.
            let is_visible = screen::fits(terminal.size()?);
            let now = Instant::now();
            next_frame = next_frame.max(now.checked_sub(MAX_LAG).unwrap_or(now));
            while next_frame <= now {
                next_frame += FRAME;
                if is_visible {
                    self.update();
                }
            }
            terminal.draw(|frame| self.draw(frame))?;
            while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
                if let Some(key) = event::read()?.as_key_press_event() {
                    self.press(key);
                }
            }
        }
        Ok(())
    }
}

/// Takes over the terminal until the player quits. It is restored on an error, a panic or a signal too.
///
/// # Errors
///
/// If there is no terminal, or it fails.
pub fn play(game: Game) -> anyhow::Result<()> {
    anyhow::ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the arena needs a terminal; to run it without one, pass --headless --frames 600"
    );
    let is_signalled = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
    }
    let played = ratatui::try_init().and_then(|mut terminal| App::new(game).run(&mut terminal, &is_signalled));
    ratatui::restore();
    played.context("the terminal failed")
}
