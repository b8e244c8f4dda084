//! Hunters: conditions and queries instead of a blackboard, and other bodies passed around as handles.

use aicc_runtime::{Fault, Handle, Text, Time};

use super::{Actor, FAR, Mind, Role, Stage};
use crate::world::{Body, BodyId, Kind};

include!(concat!(env!("OUT_DIR"), "/hunter.rs"));

const ATTACK_CLIP: &str = "Hunter_Attack";
const ATTACK_SECONDS: f32 = 0.9;
/// How far prey must get, by the end of an attack, to survive it.
const REACH: f32 = 2.5;

impl Role for Schema {
    fn run(stage: Stage, mut agent: Mind<'_, Self>, actor: &mut Actor<'_>, now: Time) -> Option<Fault> {
        match stage {
            Stage::Early => agent.phase(actor, now, Phase::Early),
            Stage::Think => agent.tick(actor, now, &[]).fault,
            Stage::Physics => None,
            Stage::Late => agent.phase(actor, now, Phase::Late),
        }
    }
}

impl Actor<'_> {
    /// A behaviour may keep a handle for longer than its body lives.
    fn prey(&self, target: Handle) -> Option<&Body> {
        self.world.get(BodyId(target.id()?)).filter(|body| body.is_alive())
    }
}

impl Host for Actor<'_> {
    fn find_target(&self, range: f32, found: &mut Handle) -> bool {
        let prey = self.world.bodies().filter(|body| matches!(body.kind, Kind::Player | Kind::Goblin));
        let exposed = prey.filter(|body| body.is_alive() && !self.world.is_shielded(body));
        let nearest = self.body().nearest(exposed).filter(|body| self.body().distance_to(body) <= range);
        nearest.inspect(|body| *found = Handle::new(body.id.0)).is_some()
    }

    fn alive(&self, target: Handle) -> bool {
        self.prey(target).is_some()
    }

    fn distance_to(&self, target: Handle) -> f32 {
        self.prey(target).map_or(FAR, |prey| self.body().distance_to(prey))
    }

    fn angle_to(&self, target: Handle) -> f32 {
        self.prey(target).map_or(0.0, |prey| self.body().facing.angle_to(self.body().way_to(prey)).to_degrees())
    }

    fn clip_length(&self, clip: Text<'_>) -> f32 {
        if clip.as_str() == ATTACK_CLIP { ATTACK_SECONDS } else { 1.0 }
    }

    fn play(&mut self, clip: Text<'_>) {
        let body = self.body_mut();
        body.play(clip.as_str());
        body.threat = (clip.as_str() == ATTACK_CLIP).then_some(REACH);
    }

    fn turn(&mut self, degrees: f32) {
        self.body_mut().turn(degrees.to_radians());
    }

    fn advance(&mut self, units: f32) {
        let body = self.body_mut();
        body.shift(body.facing * units);
    }

    fn look_at(&mut self, target: Handle) {
        self.body_mut().gaze = self.prey(target).map(|prey| prey.position);
    }

    fn kill(&mut self, target: Handle) {
        if let Some(prey) = self.prey(target).filter(|prey| self.body().reaches(prey, REACH)) {
            self.world.hurt(prey.id, prey.health, self.id);
        }
    }
}
