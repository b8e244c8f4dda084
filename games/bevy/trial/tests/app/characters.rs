//! The goblin and the player of the parity scripts, whose hosts write a trace.

use aicc_bevy::{Actor, Character};
use aicc_runtime::{Call, StatePath, Status, Text};
use bevy_ecs::prelude::*;

pub use self::goblin::Schema as Goblin;
pub use self::player::Schema as Player;

pub mod goblin {
    include!(concat!(env!("OUT_DIR"), "/goblin.rs"));
}

pub mod player {
    include!(concat!(env!("OUT_DIR"), "/player.rs"));
}

/// What the hosts were asked to do.
#[derive(Resource, Default)]
pub struct Trace(pub Vec<String>);

#[derive(Component, Default)]
pub struct Body {
    pub is_grounded: bool,
}

impl Character for Goblin {
    type Data = &'static mut Body;
    type Param = ResMut<'static, Trace>;
}

impl Character for Player {
    type Data = &'static Body;
    type Param = ResMut<'static, Trace>;
}

macro_rules! lasting_actions {
    ($($name:ident, $halt:ident => $status:ident;)*) => {$(
        fn $name(&mut self, call: Call) -> Status {
            let verb = if call.starting { "start" } else { "resume" };
            self.param.0.push(format!("{verb} {} -> {:?}", stringify!($name), Status::$status));
            Status::$status
        }

        fn $halt(&mut self) {
            self.param.0.push(format!("halt {}", stringify!($name)));
        }
    )*};
}

impl goblin::Host for Actor<'_, '_, '_, Goblin> {
    lasting_actions! {
        attack, halt_attack => Success;
        chase, halt_chase => Running;
        flee, halt_flee => Running;
        patrol, halt_patrol => Running;
        taunt, halt_taunt => Running;
    }
}

impl player::Host for Actor<'_, '_, '_, Player> {
    fn grounded(&self) -> bool {
        self.data.is_grounded
    }

    fn play(&mut self, clip: Text) {
        self.param.0.push(format!("call play(clip: {:?})", clip.as_str()));
    }

    fn hitbox(&mut self, open: bool) {
        self.param.0.push(format!("call hitbox(open: {open})"));
    }

    fn walk(&mut self, speed: f32) {
        self.param.0.push(format!("call walk(speed: {speed:.1})"));
    }

    fn leap(&mut self, speed: f32) {
        self.param.0.push(format!("call leap(speed: {speed:.1})"));
    }

    fn event_raised(&mut self, event: player::Event) {
        self.announce(event);
    }

    fn state_entered(&mut self, state: StatePath) {
        self.param.0.push(format!("enter {state}"));
    }

    fn state_left(&mut self, state: StatePath) {
        self.param.0.push(format!("exit {state}"));
    }
}
