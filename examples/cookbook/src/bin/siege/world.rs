//! The game itself: a gate, those who attack it, and what their actions do.

use aicc_runtime::{Call, Status};
use serde::{Deserialize, Serialize};

use crate::{archer, enemy, golem, rat, wolf};

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub frame: usize,
    pub gate: i32,
    /// How far each besieger is from the gate.
    pub distances: Vec<f32>,
    pub rats: Vec<Rat>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rat {
    pub distance: f32,
    pub is_gnawing: bool,
}

/// One besieger's hold on the world, for one call.
pub struct Actor<'a> {
    pub id: usize,
    pub world: &'a mut World,
    pub squad: &'a mut archer::Squad,
}

impl enemy::Host for Actor<'_> {
    fn advance(&mut self, _: Call, speed: f32, dt: f32) -> Status {
        self.world.distances[self.id] -= speed * dt;
        Status::Running
    }
}

impl wolf::Host for Actor<'_> {
    fn bite(&mut self) {
        self.world.gate -= 1;
    }
}

impl golem::Host for Actor<'_> {
    fn batter(&mut self, force: i32) {
        self.world.gate = self.world.gate.saturating_sub(force);
    }
}

impl archer::Host for Actor<'_> {
    fn squad(&mut self) -> Option<&mut archer::AnySquad> {
        Some(self.squad)
    }

    fn shoot(&mut self) {
        self.world.gate -= 2;
    }
}

impl enemy::Host for Rat {
    fn advance(&mut self, _: Call, speed: f32, dt: f32) -> Status {
        self.distance -= speed * dt;
        Status::Running
    }
}

impl rat::Host for Rat {
    fn gnaw(&mut self, _: Call) -> Status {
        self.is_gnawing = true;
        Status::Running
    }
}
