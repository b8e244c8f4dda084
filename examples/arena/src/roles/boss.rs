//! The boss: actions with arguments, memory and halts, and an event that carries data.

use aicc_runtime::{Call, Fault, Status, Text, Time};

use super::{Actor, Mind, Role, Stage};
use crate::world::Kind;

include!(concat!(env!("OUT_DIR"), "/boss.rs"));

const CHARGE_REACH: f32 = 1.8;

impl Role for Schema {
    fn run(stage: Stage, mut agent: Mind<'_, Self>, actor: &mut Actor<'_>, now: Time) -> Option<Fault> {
        if stage != Stage::Think {
            return None;
        }
        let mut blackboard = agent.blackboard_mut();
        blackboard.set_health(actor.body().health);
        blackboard.set_distance(actor.distance_to_player());
        let hit = actor.body_mut().wound.take().map(|damage| Event::Hit { damage });
        agent.tick(actor, now, hit.as_slice()).fault
    }
}

impl Host for Actor<'_> {
    fn play(&mut self, clip: Text<'_>) {
        self.body_mut().play(clip.as_str());
    }

    fn chase(&mut self, _: Call<'_>, speed: f32) -> Status {
        let way = self.way_to_player();
        self.body_mut().walk(way, speed);
        Status::Running
    }

    fn wind_up(&mut self, call: Call<'_>, radius: f32) -> Status {
        if call.starting {
            let way = self.way_to_player();
            self.body_mut().face(way);
        }
        self.body_mut().threat = Some(radius);
        Status::Running
    }

    /// The blow, a stun, death and an edit of the file all end a wind-up here, so no warning is left on the ground.
    fn halt_wind_up(&mut self) {
        self.body_mut().threat = None;
    }

    fn strike(&mut self, radius: f32, damage: f32) {
        self.world.shake_ground(self.body().position, radius);
        self.strike_player(radius, damage);
    }

    fn charge(&mut self, call: Call<'_, ChargeMemory>, speed: f32, damage: f32) -> Status {
        if call.starting {
            call.memory.heading = self.way_to_player().normalize_or(self.body().facing).to_array().into();
        }
        let heading = glam::Vec2::from_array(call.memory.heading.into());
        if !self.body_mut().walk(heading, speed) {
            Status::Failure
        } else if self.strike_player(CHARGE_REACH, damage) {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn summon(&mut self, count: i32) {
        let position = self.body().position;
        for _ in 0..count {
            if !self.world.spawn(Kind::Goblin, position) {
                break;
            }
        }
    }
}
