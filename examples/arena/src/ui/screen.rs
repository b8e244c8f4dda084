//! Lays out the screen, and draws the lines around the field and the panel.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Paragraph, Wrap};

use super::field::Field;
use super::{App, keys, panel};
use crate::world::{Body, Kind};

const SMALLEST: Size = Size::new(80, 20);
const PANEL_WIDTH: u16 = 34;

pub fn fits(size: Size) -> bool {
    size.width >= SMALLEST.width && size.height >= SMALLEST.height
}

impl App {
    /// Draws the whole screen.
    pub fn draw(&self, frame: &mut Frame<'_>) {
        let area = frame.area();
        if !fits(area.as_size()) {
            let message =
                format!("The arena needs {SMALLEST}, not {}. Enlarge the terminal, or press q.", area.as_size());
            return frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), area);
        }
        // Diagnostics quote whole lines of a file, so they get the whole width.
        let problems: Text<'_> = self.game.problems().chain(self.game.warnings()).flat_map(Text::from).collect();
        let wanted = if problems.height() == 0 { 0 } else { problems.height() + 3 };
        let problems_height = wanted.min(usize::from(area.height / 2)) as u16;
        let [top, middle, below, bottom] =
            Layout::vertical([Length(1), Fill(1), Length(problems_height), Length(1)]).areas(area);
        let [field, side] = Layout::horizontal([Fill(1), Length(PANEL_WIDTH)]).areas(middle);

        frame.render_widget(self.status(), top);
        self.draw_field(frame, field);
        panel::draw(frame, side, &self.game, self.selected());
        let (title, color) = if self.game.problems().next().is_some() {
            (" Problems ", Color::Red)
        } else {
            (" Warnings ", Color::Yellow)
        };
        let block = Block::bordered().title(title).border_style(color);
        frame.render_widget(Paragraph::new(problems).wrap(Wrap { trim: false }).block(block), below);
        let help = keys::HELP.iter().flat_map(|(key, deed)| [format!(" {key}").bold(), format!(" {deed} ").dim()]);
        frame.render_widget(Line::from_iter(help), bottom);
    }

    fn draw_field(&self, frame: &mut Frame<'_>, area: Rect) {
        let block = Block::bordered().title(" Arena ").title_bottom(Line::from(self.banner()).yellow().centered());
        frame.render_widget(Field { world: &self.game.world, selected: self.selected() }, block.inner(area));
        frame.render_widget(block, area);
    }

    fn banner(&self) -> &str {
        let world = &self.game.world;
        if let Some(message) = &self.message {
            message
        } else if self.is_paused {
            " Paused "
        } else if world.player().is_none() {
            " You died "
        } else if world.progress.is_waiting() {
            " Slay the boss. You are safe until you move "
        } else if world.all(Kind::Boss).next().is_none() {
            " The boss is slain! Another is coming "
        } else {
            " The boss's back has no armour "
        }
    }

    fn status(&self) -> Line<'static> {
        let (world, progress) = (&self.game.world, &self.game.world.progress);
        let mut line = Line::from(" You ");
        line.extend(health_bar(world.player(), Color::Green));
        line.push_span("  Boss ");
        line.extend(health_bar(world.all(Kind::Boss).next(), Color::Magenta));
        line.push_span(format!("  Round {}  Score {}  Best {}", progress.round, progress.score, progress.best));
        line
    }
}

fn health_bar(body: Option<&Body>, color: Color) -> [Span<'static>; 2] {
    const WIDTH: usize = 16;
    let full = body.map_or(0, |body| (body.health / body.kind.full_health() * WIDTH as f32).ceil() as usize);
    ["█".repeat(full).fg(color), "░".repeat(WIDTH - full).dark_gray()]
}
