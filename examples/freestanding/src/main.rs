//! A goblin in a program that has no standard library, no allocator and no libc.

#![no_std]
#![no_main]

mod platform;

use aicc_runtime::{Call, Program, Status, Time};

use crate::platform::print;

mod goblin {
    include!(concat!(env!("OUT_DIR"), "/goblin.rs"));
}

struct Body;

fn act(call: Call, name: &str) -> Status {
    print(format_args!("{} {name}\n", if call.starting { "start" } else { "resume" }));
    Status::Running
}

impl goblin::Host for Body {
    fn flee(&mut self, call: Call) -> Status {
        act(call, "flee")
    }

    fn attack(&mut self, call: Call) -> Status {
        act(call, "attack")
    }

    fn chase(&mut self, call: Call) -> Status {
        act(call, "chase")
    }

    fn halt_chase(&mut self) {
        print(format_args!("halt chase\n"));
    }

    fn patrol(&mut self, call: Call) -> Status {
        act(call, "patrol")
    }

    fn taunt(&mut self, call: Call) -> Status {
        act(call, "taunt")
    }
}

fn main() {
    let program = Program::load(goblin::Schema, *include_bytes!(concat!(env!("OUT_DIR"), "/goblin.aib"))).unwrap();
    let agent = &mut [0; 64][..program.agent_size()];
    program.spawn_in(agent, 42).unwrap();

    for (second, (health, distance)) in (0..).zip([(100.0, 50.0), (100.0, 8.0), (100.0, 5.0), (15.0, 5.0)]) {
        program.blackboard_mut(agent).set_health(health);
        program.blackboard_mut(agent).set_distance(distance);
        program.tick(agent, &mut Body, Time::from_secs_f64(second.into()), &[]);
    }
}
