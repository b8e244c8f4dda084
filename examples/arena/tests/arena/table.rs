//! A game on a copy of `trees/`, with a keyboard and a screen.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use aicc_runtime::View;
use arena::game::{Game, checkout};
use arena::ui::App;
use arena::world::{Body, Kind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Trees(TempDir);

impl Trees {
    pub fn copy() -> Trees {
        let trees = Trees(tempfile::tempdir().unwrap());
        copy_folder(&checkout().join("trees"), trees.0.path());
        trees
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(old), "{file} has no `{old}`");
        fs::write(self.path(file), text.replace(old, new)).unwrap();
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

pub struct Table {
    pub app: App,
    pub trees: Trees,
}

impl Table {
    /// One frame into the game.
    pub fn new(trees: Trees) -> Table {
        let mut table = Table { app: App::new(Game::new(&trees.path(""), 0).unwrap()), trees };
        table.play(1);
        table
    }

    pub fn play(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    pub fn play_until(&mut self, is_so: impl Fn(&Table) -> bool) {
        for _ in 0..3600 {
            if is_so(self) {
                return;
            }
            self.play(1);
        }
        panic!("a minute of play went by:\n{}", self.screen());
    }

    pub fn press(&mut self, key: KeyCode) {
        self.app.press(key.into());
    }

    /// Takes up saves, with the game's clock stopped, until the screen shows `text`.
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(&format!("`{text}`"), |screen| screen.contains(text));
    }

    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&str) -> bool) {
        let start = Instant::now();
        while !is_so(&self.screen()) {
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what} on:\n{}", self.screen());
            sleep(Duration::from_millis(10));
            self.app.game.reload();
        }
    }

    pub fn first(&self, kind: Kind) -> &Body {
        self.app.game.world.all(kind).next().unwrap()
    }

    pub fn mind(&self, kind: Kind) -> View<'_> {
        self.app.game.view(self.first(kind).id).unwrap()
    }

    pub fn screen(&self) -> String {
        self.screen_of(160, 40)
    }

    pub fn screen_of(&self, width: u16, height: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.app.draw(frame)).unwrap();
        terminal.backend().to_string()
    }

    #[track_caller]
    pub fn assert_shows(&self, texts: &[&str]) {
        let screen = self.screen();
        texts.iter().for_each(|text| assert!(screen.contains(text), "no `{text}` on:\n{screen}"));
    }
}
