//! One character's flesh: where it is, how it looks and how it moves.
//!
//! Speeds and angles come from files that are being edited, so any number must be harmless here, NaN included.

use std::time::Duration;

use aicc_runtime::Time;
use glam::Vec2;

use super::{FIELD, FRAME};

const GRAVITY: f32 = 30.0;
const MAX_LEAP_SPEED: f32 = 100.0;

/// Names a body. Ids are never used again, so a stale one names nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BodyId(pub u64);

/// The sorts of character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Does what the keyboard says.
    Player,
    /// Weak, and many.
    Goblin,
    /// Kills with one blow, and dies of one.
    Hunter,
    /// Armoured in front.
    Boss,
    /// Fires from afar, and hides behind barrels.
    Shooter,
    /// A better shooter, with grenades.
    Elite,
    /// A worse shooter.
    Rookie,
}

impl Kind {
    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Player => "player",
            Kind::Goblin => "goblin",
            Kind::Hunter => "hunter",
            Kind::Boss => "boss",
            Kind::Shooter => "shooter",
            Kind::Elite => "elite",
            Kind::Rookie => "rookie",
        }
    }

    /// The path of its behaviour in `trees/`, without the extension.
    pub fn behaviour(self) -> &'static str {
        match self {
            Kind::Shooter => "squad/shooter",
            Kind::Elite => "squad/elite",
            Kind::Rookie => "squad/rookie",
            _ => self.name(),
        }
    }

    pub(crate) fn is_in_squad(self) -> bool {
        matches!(self, Kind::Shooter | Kind::Elite | Kind::Rookie)
    }

    /// Its health when unhurt.
    pub fn full_health(self) -> f32 {
        match self {
            Kind::Player | Kind::Goblin | Kind::Elite => 100.0,
            Kind::Shooter | Kind::Rookie => 60.0,
            Kind::Hunter => 40.0,
            Kind::Boss => 300.0,
        }
    }
}

/// A character, apart from its mind.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// Its name in the world.
    pub id: BodyId,
    /// What it is.
    pub kind: Kind,
    /// Where it stands, inside [`FIELD`].
    pub position: Vec2,
    /// It dies at 0.
    pub health: f32,
    /// The animation that it last played.
    pub clip: String,
    /// What it is shouting.
    pub cry: Option<&'static str>,
    /// The radius of the blow that it is about to strike.
    pub threat: Option<f32>,
    /// The seed of its agent's random numbers.
    pub(crate) seed: u64,
    /// A unit vector.
    pub(crate) facing: Vec2,
    /// The spot that it stares at in this frame.
    pub(crate) gaze: Option<Vec2>,
    /// While its sword is out, those whom this swing has struck already.
    pub(crate) sword: Option<Vec<BodyId>>,
    /// Damage that its agent has not yet been told of.
    pub(crate) wound: Option<f32>,
    /// Shots fired since it reloaded.
    pub(crate) shots: i32,
    pub(crate) next_swing: Time,
    pub(crate) flinches_until: Time,
    height: f32,
    rising: f32,
}

impl Body {
    pub(super) fn new(id: BodyId, kind: Kind, position: Vec2, seed: u64) -> Body {
        Body {
            id,
            kind,
            position,
            health: kind.full_health(),
            clip: String::new(),
            cry: None,
            threat: None,
            seed,
            facing: (FIELD / 2.0 - position).normalize_or(Vec2::X),
            gaze: None,
            sword: None,
            wound: None,
            shots: 0,
            next_swing: Time::ZERO,
            flinches_until: Time::ZERO,
            height: 0.0,
            rising: 0.0,
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub(crate) fn is_grounded(&self) -> bool {
        self.height <= 0.0 && self.rising <= 0.0
    }

    pub(crate) fn distance_to(&self, other: &Body) -> f32 {
        self.position.distance(other.position)
    }

    /// A unit vector.
    pub(crate) fn way_to(&self, other: &Body) -> Vec2 {
        (other.position - self.position).normalize_or(self.facing)
    }

    pub(crate) fn nearest<'a>(&self, others: impl Iterator<Item = &'a Body>) -> Option<&'a Body> {
        others.min_by(|a, b| self.distance_to(a).total_cmp(&self.distance_to(b)))
    }

    /// Whether a blow of this reach lands. The dead strike nobody, and a jump clears any blow.
    pub(crate) fn reaches(&self, other: &Body, reach: f32) -> bool {
        self.is_alive() && other.is_grounded() && self.distance_to(other) <= reach
    }

    pub(crate) fn play(&mut self, clip: &str) {
        clip.clone_into(&mut self.clip);
    }

    pub(crate) fn heal(&mut self, amount: f32) {
        if self.is_alive() {
            self.health = (self.health + amount).min(self.kind.full_health());
        }
    }

    pub(super) fn hurt(&mut self, damage: f32, now: Time) {
        self.health = (self.health - damage).max(0.0);
        self.wound = Some(damage);
        self.flinches_until = now + Duration::from_millis(150);
    }

    pub(crate) fn face(&mut self, way: Vec2) {
        self.facing = way.normalize_or(self.facing);
    }

    pub(crate) fn turn(&mut self, radians: f32) {
        self.face(Vec2::from_angle(radians).rotate(self.facing));
    }

    /// Walks for one frame. False if a wall was in the way.
    pub(crate) fn walk(&mut self, way: Vec2, speed: f32) -> bool {
        self.face(way);
        self.shift(way.clamp_length_max(1.0) * speed * FRAME.as_secs_f32())
    }

    /// False if a wall was in the way.
    pub(crate) fn shift(&mut self, offset: Vec2) -> bool {
        let wanted = self.position + offset;
        if wanted.is_finite() {
            self.position = wanted.clamp(Vec2::ZERO, FIELD);
        }
        self.position == wanted
    }

    pub(crate) fn leap(&mut self, speed: f32) {
        if speed > 0.0 {
            self.rising = speed.min(MAX_LEAP_SPEED);
        }
    }

    /// One frame of gravity.
    pub(super) fn fall(&mut self) {
        let dt = FRAME.as_secs_f32();
        self.height = (self.height + self.rising * dt).max(0.0);
        self.rising = if self.height > 0.0 { self.rising - GRAVITY * dt } else { 0.0 };
    }
}
