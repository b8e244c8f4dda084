//! Agents that are used again, so that spawning in mid-game allocates nothing.

use aicc_runtime::{Call, LoadError, Status, Text, Time};

mod drone {
    include!(concat!(env!("OUT_DIR"), "/drone.rs"));
}

struct Body;

impl drone::Host for Body {
    fn say(&mut self, words: Text) {
        println!("{}", words.as_str());
    }

    fn hover(&mut self, _: Call) -> Status {
        Status::Running
    }

    fn halt_hover(&mut self) {
        println!("lands");
    }
}

fn main() -> Result<(), LoadError> {
    let behaviour = drone::load(include_bytes!(concat!(env!("OUT_DIR"), "/drone.aib")))?;
    let (mut pool, now) = (vec![behaviour.spawn(0); 16], Time::ZERO);

    for seed in 1..=2 {
        let mut agent = pool.pop().unwrap_or_else(|| behaviour.spawn(0));
        // After only a `stop`, it would remember its variables and cooldowns, and that it has said "Online".
        agent.respawn(seed);
        agent.tick(&mut Body, now, &[]);

        agent.stop(&mut Body, now);
        pool.push(agent);
    }
    Ok(())
}
