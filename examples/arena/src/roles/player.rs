//! The player: the keyboard arrives as variables and events, and movement happens in a phase.

use aicc_runtime::{Fault, Text, Time};

use super::{Actor, Mind, Role, Stage};
use crate::world::Button;

include!(concat!(env!("OUT_DIR"), "/player.rs"));

impl Role for Schema {
    fn run(stage: Stage, mut agent: Mind<'_, Self>, actor: &mut Actor<'_>, now: Time) -> Option<Fault> {
        match stage {
            Stage::Think => {
                let controls = actor.world.controls;
                let mut blackboard = agent.blackboard_mut();
                blackboard.set_move_x(controls.stick.x);
                blackboard.set_move_y(controls.stick.y);
                let event = controls.pressed.map(|button| match button {
                    Button::Fire => Event::Fire,
                    Button::Jump => Event::Jump,
                });
                agent.tick(actor, now, event.as_slice()).fault
            }
            Stage::Physics => agent.phase(actor, now, Phase::Physics),
            Stage::Early | Stage::Late => None,
        }
    }
}

impl Host for Actor<'_> {
    fn grounded(&self) -> bool {
        self.body().is_grounded()
    }

    fn play(&mut self, clip: Text<'_>) {
        self.body_mut().play(clip.as_str());
    }

    fn hitbox(&mut self, open: bool) {
        self.body_mut().sword = open.then(Vec::new);
    }

    fn walk(&mut self, speed: f32) {
        let stick = self.world.controls.stick;
        self.body_mut().walk(stick, speed);
    }

    fn leap(&mut self, speed: f32) {
        self.body_mut().leap(speed);
    }
}
