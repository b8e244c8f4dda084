//! What the keys do.
//!
//! Most terminals never say that a key was released. So a direction stays held until another takes its place, or the
//! player stops or attacks.

use glam::Vec2;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{App, Selection};
use crate::world::{Body, Button, Controls};

/// For the bottom line of the screen.
pub const HELP: &[(&str, &str)] = &[
    ("arrows", "run"),
    ("x", "stop"),
    ("space", "attack"),
    ("f", "jump"),
    ("tab", "select"),
    ("r", "record"),
    ("p", "pause"),
    ("q", "quit"),
];

impl App {
    /// Acts on a key.
    pub fn press(&mut self, key: KeyEvent) {
        let code = key.code.as_char().map_or(key.code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        self.message = None;
        match code {
            KeyCode::Left | KeyCode::Char('a') => self.controls.stick = Vec2::NEG_X,
            KeyCode::Right | KeyCode::Char('d') => self.controls.stick = Vec2::X,
            KeyCode::Up | KeyCode::Char('w') => self.controls.stick = Vec2::NEG_Y,
            KeyCode::Down | KeyCode::Char('s') => self.controls.stick = Vec2::Y,
            KeyCode::Char('x') => self.controls.stick = Vec2::ZERO,
            KeyCode::Char(' ') => self.controls = Controls { stick: Vec2::ZERO, pressed: Some(Button::Fire) },
            KeyCode::Char('f' | 'j') => self.controls.pressed = Some(Button::Jump),
            KeyCode::Tab => self.selected = self.after_selected(self.game.world.bodies()),
            KeyCode::BackTab => self.selected = self.after_selected(self.game.world.bodies().rev()),
            KeyCode::Char('r') => self.message = Some(self.write_recording()),
            KeyCode::Char('p') => self.is_paused = !self.is_paused,
            KeyCode::Char('q') | KeyCode::Esc => self.is_over = true,
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => self.is_over = true,
            _ => {}
        }
    }

    fn write_recording(&self) -> String {
        match self.game.write_recording(&self.recordings) {
            Ok(path) => format!(" Wrote {} ", path.file_name().unwrap_or_default().display()),
            Err(error) => format!(" {error:#} "),
        }
    }

    fn after_selected<'a>(&self, mut bodies: impl Iterator<Item = &'a Body> + Clone) -> Selection {
        let present = self.selected().map(|body| body.id);
        let next = bodies.clone().skip_while(|body| Some(body.id) != present).nth(1).or_else(|| bodies.next());
        next.map_or(self.selected, |body| (body.kind, Some(body.id)))
    }
}
