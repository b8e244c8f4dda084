//! 100,000 goblins in one crowd, without a screen, for `aicc studio` to attach to. It runs until it is stopped.
//!
//! It runs `goblin.ron` from the folder that it is given, or else from the checkout's `trees/`.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, thread};

use aicc_compiler::SourceFolder;
use aicc_runtime::studio::Link;
use aicc_runtime::watch::Watching;
use aicc_runtime::{Call, Crowd, Library, Status, Time};
use arena::game::checkout;

mod goblin {
    include!(concat!(env!("OUT_DIR"), "/goblin.rs"));
}

const GOBLINS: u64 = 100_000;
const FRAME: Duration = Duration::from_millis(16);

/// A goblin on a line, at the end of which stands a player who hits back.
struct Body {
    distance: f32,
    health: f32,
}

impl goblin::Host for Body {
    fn flee(&mut self, _: Call) -> Status {
        self.distance += 0.2;
        self.health = if self.distance > 30.0 { 100.0 } else { self.health };
        Status::Running
    }

    fn attack(&mut self, _: Call) -> Status {
        self.health -= 1.0;
        Status::Success
    }

    fn chase(&mut self, _: Call) -> Status {
        self.distance -= 0.1;
        Status::Running
    }

    fn patrol(&mut self, _: Call) -> Status {
        self.distance -= 0.03;
        Status::Running
    }

    fn taunt(&mut self, _: Call) -> Status {
        Status::Running
    }
}

fn main() -> anyhow::Result<()> {
    let trees = env::args_os().nth(1).map_or_else(|| checkout().join("trees"), PathBuf::from);
    let sources = SourceFolder::new(trees).schemas(checkout().join("schemas"));
    let mut library = Library::builder().folder(sources).watch(Watching::Events)?;
    let mut crowd = Crowd::new(&library.behaviour(goblin::Schema, "goblin")?);
    let (mut bodies, mut rng, mut now) = (Vec::new(), fastrand::Rng::with_seed(0), Time::ZERO);
    for seed in 0..GOBLINS {
        crowd.spawn(seed);
        bodies.push(Body { distance: rng.f32() * 30.0, health: rng.f32() * 100.0 });
    }

    let mut studio = Link::open("Horde")?;
    loop {
        thread::sleep(FRAME);
        library.refresh();
        if let Some(edited) = crowd.behaviour().newer() {
            crowd.reload(&edited, &mut bodies, now).fault.map_or(Ok(()), Err)?;
        }
        studio.update(now, |agents| agents.add_crowd(&mut crowd, |member| format!("goblin {}", member.index())));
        if studio.is_paused() {
            continue;
        }
        now = now + FRAME;
        crowd.fill(goblin::variables::DISTANCE, &Vec::from_iter(bodies.iter().map(|body| body.distance)));
        crowd.fill(goblin::variables::HEALTH, &Vec::from_iter(bodies.iter().map(|body| body.health)));
        crowd.tick(&mut bodies, now).map_or(Ok(()), Err)?;
    }
}
