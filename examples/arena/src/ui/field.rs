//! Draws the field, stretched over whatever room it is given.

use std::f32::consts::TAU;

use glam::Vec2;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Span;
use ratatui::widgets::Widget;

use crate::world::{BARRELS, Body, FIELD, Kind, SWORD_REACH, Trace, World};

const ARROWS: [&str; 8] = ["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"];
const ABOVE: Vec2 = Vec2::NEG_Y;

pub struct Field<'a> {
    pub world: &'a World,
    pub selected: Option<&'a Body>,
}

impl Widget for Field<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut canvas = Canvas { area, buffer };
        self.world.bodies().for_each(|body| draw_ground(&mut canvas, body));
        BARRELS.iter().for_each(|&barrel| canvas.write(barrel, Vec2::ZERO, "O".gray()));
        for mark in &self.world.marks {
            match mark.trace {
                Trace::Shockwave { radius } => canvas.disc(mark.position, radius, "#".light_red()),
                Trace::Grenade { radius } => canvas.disc(mark.position, radius, "░".red()),
                Trace::Shot { to } => canvas.line(mark.position, to, "-".light_red()),
                Trace::Corpse => canvas.write(mark.position, Vec2::ZERO, "%".dark_gray()),
                Trace::Damage { amount, victim } => {
                    let color = if victim == Kind::Player { Color::LightRed } else { Color::Yellow };
                    canvas.write(mark.position, ABOVE, format!("-{amount:.0}").fg(color));
                }
            }
        }
        self.world.bodies().for_each(|body| draw_signs(&mut canvas, body, self.world));
        if let Some(body) = self.selected {
            canvas.write(body.position, Vec2::ZERO, format!("[{}]", self.figure(body).content).into());
        }
        // The player goes last, and so is never hidden.
        for body in self.world.bodies().chain(self.world.player()) {
            canvas.write(body.position, Vec2::ZERO, self.figure(body));
        }
    }
}

impl Field<'_> {
    fn figure(&self, body: &Body) -> Span<'static> {
        let figure = match (body.kind, body.clip.as_str()) {
            (Kind::Player, _) if !body.is_grounded() => "^".light_cyan(),
            (Kind::Player, _) if self.world.is_shielded(body) => "(@)".light_cyan(),
            (Kind::Player, _) => "@".light_cyan(),
            (Kind::Goblin, _) => "g".light_green(),
            (Kind::Hunter, _) => "H".light_yellow(),
            (Kind::Shooter, _) => "s".light_blue(),
            (Kind::Elite, _) => "E".light_blue(),
            (Kind::Rookie, _) => "r".light_blue(),
            (Kind::Boss, "Boss_Stunned") => "*B*".light_blue(),
            (Kind::Boss, "Boss_Angry") => "{B}".light_magenta(),
            (Kind::Boss, "Boss_Desperate") => "<B>".light_red(),
            (Kind::Boss, _) => "(B)".light_magenta(),
        };
        if self.world.now() < body.flinches_until { figure.bold().reversed() } else { figure.bold() }
    }
}

/// What lies under the bodies: stares, coming blows and the sweep of the sword.
fn draw_ground(canvas: &mut Canvas<'_>, body: &Body) {
    if let Some(spot) = body.gaze {
        canvas.line(body.position, spot, "·".yellow());
    }
    if let Some(radius) = body.threat {
        canvas.disc(body.position, radius, "░".red());
    }
    if body.sword.is_some() {
        canvas.disc(body.position, SWORD_REACH, "·".light_cyan());
    }
}

/// What a body shouts, and which way it faces where that matters.
fn draw_signs(canvas: &mut Canvas<'_>, body: &Body, world: &World) {
    let overhead = canvas.cell(body.position) + ABOVE;
    let mut others = world.bodies().map(|other| (canvas.cell(other.position) - overhead).abs());
    if let Some(cry) = body.cry
        && !others.any(|gap| gap.y == 0.0 && gap.x <= cry.len() as f32 / 2.0)
    {
        canvas.write(body.position, ABOVE, cry.green());
    }
    if matches!(body.kind, Kind::Hunter | Kind::Boss) {
        let eighths = (body.facing.to_angle() / TAU * 8.0).round();
        let clearance = Vec2::new(if body.kind == Kind::Boss { 3.0 } else { 2.0 }, 1.0);
        let beside = Vec2::from_angle(eighths * TAU / 8.0).round() * clearance;
        canvas.write(body.position, beside, ARROWS[eighths.rem_euclid(8.0) as usize].into());
    }
}

struct Canvas<'a> {
    area: Rect,
    buffer: &'a mut Buffer,
}

impl Canvas<'_> {
    /// How many cells there are to a unit, across and down.
    fn scale(&self) -> Vec2 {
        (Vec2::new(self.area.width.into(), self.area.height.into()) - 1.0) / FIELD
    }

    fn cell(&self, spot: Vec2) -> Vec2 {
        (spot * self.scale()).round()
    }

    /// Writes text with its middle `offset` cells from a spot on the field.
    fn write(&mut self, spot: Vec2, offset: Vec2, text: Span<'_>) {
        let start = self.cell(spot) + offset - Vec2::X * (text.width() / 2) as f32;
        for (letter, step) in text.content.chars().zip(0_u16..) {
            let cell = start + Vec2::X * f32::from(step);
            if (0.0..self.area.width.into()).contains(&cell.x) && (0.0..self.area.height.into()).contains(&cell.y) {
                let cell = &mut self.buffer[(self.area.x + cell.x as u16, self.area.y + cell.y as u16)];
                cell.reset();
                cell.set_char(letter).set_style(text.style);
            }
        }
    }

    fn line(&mut self, from: Vec2, to: Vec2, dot: Span<'_>) {
        let length = from.distance(to);
        (1..length as u16)
            .for_each(|step| self.write(from.lerp(to, f32::from(step) / length), Vec2::ZERO, dot.clone()));
    }

    fn disc(&mut self, centre: Vec2, radius: f32, fill: Span<'_>) {
        let scale = self.scale();
        for cell in self.area.positions() {
            let spot = Vec2::new((cell.x - self.area.x).into(), (cell.y - self.area.y).into()) / scale;
            if spot.distance(centre) <= radius {
                self.buffer[cell].set_symbol(&fill.content).set_style(fill.style);
            }
        }
    }
}
