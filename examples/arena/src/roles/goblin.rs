//! Goblins: two variables and five actions.

use std::f32::consts::TAU;
use std::time::Duration;

use aicc_runtime::{Call, Fault, Status, Time};

use super::{Actor, Mind, Role, Stage};
use crate::world::FRAME;

include!(concat!(env!("OUT_DIR"), "/goblin.rs"));

const RUN_SPEED: f32 = 4.5;
const STROLL_SPEED: f32 = 2.0;
/// How strongly a stroll bends towards the player, so that goblins turn up sooner or later.
const SCENT: f32 = 0.04;
const REACH: f32 = 2.5;
const DAMAGE: f32 = 4.0;
const SWING_TIME: Duration = Duration::from_millis(1200);
/// Health regained in a second of fleeing.
const RECOVERY: f32 = 4.0;

impl Role for Schema {
    fn run(stage: Stage, mut agent: Mind<'_, Self>, actor: &mut Actor<'_>, now: Time) -> Option<Fault> {
        if stage != Stage::Think {
            return None;
        }
        let mut blackboard = agent.blackboard_mut();
        blackboard.set_health(actor.body().health);
        blackboard.set_distance(actor.distance_to_player());
        agent.tick(actor, now, &[]).fault
    }
}

impl Host for Actor<'_> {
    fn flee(&mut self, _: Call<'_>) -> Status {
        let away = -self.way_to_player();
        let body = self.body_mut();
        body.walk(away, RUN_SPEED);
        body.heal(RECOVERY * FRAME.as_secs_f32());
        body.cry = Some("eek!");
        Status::Running
    }

    fn halt_flee(&mut self) {
        self.body_mut().cry = None;
    }

    /// The tree may attack on every tick. How often a club can swing is the game's rule.
    fn attack(&mut self, call: Call<'_>) -> Status {
        if call.now >= self.body().next_swing {
            self.body_mut().next_swing = call.now + SWING_TIME;
            self.strike_player(REACH, DAMAGE);
        }
        Status::Success
    }

    fn chase(&mut self, _: Call<'_>) -> Status {
        let way = self.way_to_player();
        self.body_mut().walk(way, RUN_SPEED);
        Status::Running
    }

    fn patrol(&mut self, _: Call<'_>) -> Status {
        let swerve = (self.world.random.f32() - 0.5) * TAU / 16.0;
        let scent = self.way_to_player() * SCENT;
        let body = self.body_mut();
        body.face(body.facing + scent);
        body.turn(swerve);
        if !body.walk(body.facing, STROLL_SPEED) {
            body.turn(TAU / 2.0);
        }
        Status::Running
    }

    fn taunt(&mut self, _: Call<'_>) -> Status {
        self.body_mut().cry = Some("nyah!");
        Status::Running
    }

    fn halt_taunt(&mut self) {
        self.body_mut().cry = None;
    }
}
