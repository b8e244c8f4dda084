//! The bodies on the field, and the clock. Nothing here knows of trees or graphs.

mod barrels;
mod body;
mod combat;
mod rounds;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use aicc_runtime::Time;
use glam::Vec2;

pub(crate) use barrels::{BARRELS, is_clear};
pub use body::{Body, BodyId, Kind};
pub(crate) use combat::{Mark, SWORD_REACH, Trace};
pub use rounds::Progress;

use crate::roles::shooter::Squad;

/// The size of the field, in the units that behaviours use.
pub const FIELD: Vec2 = Vec2::new(36.0, 20.0);
/// The game runs in fixed steps, so the same controls always give the same game.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Summoning stops at this many bodies, whatever a behaviour asks for.
pub const MAX_BODIES: usize = 64;
/// Bodies that come closer than this push each other apart.
const ELBOW_ROOM: f32 = 1.3;

/// What the person at the keyboard does in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// The way to go, or zero.
    pub stick: Vec2,
    /// The button that went down.
    pub pressed: Option<Button>,
}

/// What the player can press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Swings the sword.
    Fire,
    /// Jumps.
    Jump,
}

/// Everything in the game but the minds.
pub struct World {
    /// The round and the score.
    pub progress: Progress,
    pub(crate) controls: Controls,
    pub(crate) random: fastrand::Rng,
    pub(crate) marks: Vec<Mark>,
    /// What the shooters share.
    pub(crate) squad: Squad,
    bodies: BTreeMap<BodyId, Body>,
    next_id: BodyId,
    now: Time,
}

impl World {
    pub(crate) fn new(seed: u64) -> World {
        World {
            progress: Progress::default(),
            controls: Controls::default(),
            random: fastrand::Rng::with_seed(seed),
            marks: Vec::new(),
            squad: Squad::default(),
            bodies: BTreeMap::new(),
            next_id: BodyId(0),
            now: Time::ZERO,
        }
    }

    /// The game's time, which stands still in a pause.
    pub fn now(&self) -> Time {
        self.now
    }

    /// Every body, oldest first.
    pub fn bodies(&self) -> impl DoubleEndedIterator<Item = &Body> + Clone {
        self.bodies.values()
    }

    /// The bodies of one kind.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Body> {
        self.bodies().filter(move |body| body.kind == kind)
    }

    /// A body, unless it is gone.
    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(&id)
    }

    /// The player, except for a moment after dying.
    pub fn player(&self) -> Option<&Body> {
        self.all(Kind::Player).next()
    }

    /// False if the field is full. There is always room for the player and the boss.
    pub(crate) fn spawn(&mut self, kind: Kind, position: Vec2) -> bool {
        let has_room = self.bodies.len() < MAX_BODIES || matches!(kind, Kind::Player | Kind::Boss);
        if has_room {
            let id = self.next_id;
            self.next_id.0 += 1;
            self.bodies.insert(id, Body::new(id, kind, position, self.random.u64(..)));
        }
        has_room
    }

    pub(crate) fn begin_frame(&mut self, controls: Controls) {
        self.now = self.now + FRAME;
        self.controls = controls;
        self.bodies.values_mut().for_each(|body| body.gaze = None);
        self.marks.retain(|mark| self.now < mark.until);
        self.keep_the_field_stocked();
        self.swing_sword();
    }

    pub(crate) fn end_frame(&mut self) {
        self.bodies.retain(|_, body| body.is_alive());
        self.bodies.values_mut().for_each(Body::fall);
        self.jostle();
    }

    /// Keeps bodies on the ground apart. Nobody pushes the boss.
    fn jostle(&mut self) {
        let grounded: Vec<_> = self.bodies().filter(|body| body.is_grounded()).map(|it| (it.id, it.position)).collect();
        for body in self.bodies.values_mut().filter(|body| body.is_grounded() && body.kind != Kind::Boss) {
            let me = body.id;
            for &(_, other) in grounded.iter().filter(|&&(id, _)| id != me) {
                let apart = body.position - other;
                let overlap = (ELBOW_ROOM - apart.length()).max(0.0);
                // Two bodies on one spot must not both choose the same way out.
                body.shift(apart.normalize_or(Vec2::from_angle(me.0 as f32)) * overlap / 2.0);
            }
        }
    }
}

/// An agent's body outlasts it, so indexing by an agent's own id cannot fail.
impl Index<BodyId> for World {
    type Output = Body;

    fn index(&self, id: BodyId) -> &Body {
        &self.bodies[&id]
    }
}

impl IndexMut<BodyId> for World {
    fn index_mut(&mut self, id: BodyId) -> &mut Body {
        self.bodies.get_mut(&id).expect("bodies are removed only after their agents")
    }
}
