//! The goblin and the player of the parity scripts, and a hunter. Their hosts write a trace.

use std::thread::{self, ThreadId};

use aicc_bevy::{Actor, Character};
use aicc_runtime::{Call, Handle, StatePath, Status, Text};
use bevy_ecs::prelude::*;
use bevy_time::Time;

pub use self::goblin::Schema as Goblin;
pub use self::hunter::Schema as Hunter;
pub use self::player::Schema as Player;

pub mod goblin {
    include!(concat!(env!("OUT_DIR"), "/goblin.rs"));
}

pub mod hunter {
    include!(concat!(env!("OUT_DIR"), "/hunter.rs"));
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
    /// In milliseconds.
    pub patrolled_at: Vec<u128>,
    pub age: f32,
    pub thread: Option<ThreadId>,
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

/// It only reads its `Param`, so it can run in parallel.
impl Character for Hunter {
    type Data = &'static mut Body;
    type Param = (Res<'static, Time>, Query<'static, 'static, &'static Name>);
}

fn trace(actor: &mut Actor<Hunter>, line: String) {
    actor.commands.queue(|world: &mut World| world.resource_mut::<Trace>().0.push(line));
}

impl hunter::Host for Actor<'_, '_, '_, Hunter> {
    fn patrol(&mut self, _: Call) -> Status {
        self.data.patrolled_at.push(self.param.0.elapsed().as_millis());
        self.data.thread = Some(thread::current().id());
        Status::Running
    }

    fn stalk(&mut self, call: Call, prey: Handle) -> Status {
        let name = prey.id().and_then(Entity::try_from_bits).and_then(|prey| self.param.1.get(prey).ok());
        let verb = if call.starting { "start" } else { "resume" };
        trace(self, format!("{verb} stalk {}", name.map_or("nobody", Name::as_str)));
        Status::Running
    }

    fn halt_stalk(&mut self) {
        trace(self, "halt stalk".into());
    }

    fn age(&mut self, dt: f32) {
        self.data.age += dt;
    }

    fn note(&mut self, number: f32) {
        trace(self, format!("note {number}"));
    }
}
