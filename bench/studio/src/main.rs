//! Goblins that play one frame for each line of input, and print the nanoseconds that it took.
//!
//! The arguments are a blob, `agents` or `crowd`, and how many. The benchmark's `studio` section plays the page.

use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use aicc_runtime::{Call, Crowd, Status, Time};

mod goblin {
    include!(concat!(env!("OUT_DIR"), "/goblin.rs"));
}

#[derive(Clone)]
struct Body(u32);

impl Body {
    fn act(&mut self, action: u32) -> Status {
        self.0 = self.0.wrapping_mul(31).wrapping_add(action);
        Status::Running
    }
}

impl goblin::Host for Body {
    fn flee(&mut self, _: Call) -> Status {
        self.act(1)
    }

    fn attack(&mut self, _: Call) -> Status {
        self.act(2)
    }

    fn chase(&mut self, _: Call) -> Status {
        self.act(3)
    }

    fn patrol(&mut self, _: Call) -> Status {
        self.act(4)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, blob, form, count] = &Vec::from_iter(env::args())[..] else { return Err("give three arguments".into()) };
    let (behaviour, count) = (goblin::load(&fs::read(blob)?)?, count.parse()?);
    let (mut agents, mut crowd, mut bodies) = (Vec::new(), Crowd::new(&behaviour), vec![Body(0); count]);
    for seed in 0..count as u64 {
        if form == "crowd" { _ = crowd.spawn(seed) } else { agents.push(behaviour.spawn(seed)) }
    }
    let (mut rng, mut now) = (fastrand::Rng::with_seed(0), Time::ZERO);
    let [mut healths, mut distances] = [(); 2].map(|()| vec![0.0; count]);
    #[cfg(feature = "studio")]
    let mut studio = aicc_runtime::studio::Link::open("Goblins")?;

    for _ in io::stdin().lines() {
        for (health, distance) in healths.iter_mut().zip(&mut distances) {
            if now == Time::ZERO || rng.u8(..10) == 0 {
                (*health, *distance) = (rng.f32() * 100.0, rng.f32() * 20.0);
            }
        }
        let start = Instant::now();
        #[cfg(feature = "studio")]
        studio.update(now, |studio| {
            agents.iter_mut().zip(0..).for_each(|(agent, number)| studio.add(agent, number));
            studio.add_crowd(&mut crowd, aicc_runtime::Member::index);
        });
        now = now + Duration::from_millis(16);
        for (index, agent) in agents.iter_mut().enumerate() {
            agent.blackboard_mut().set_health(healths[index]);
            agent.blackboard_mut().set_distance(distances[index]);
            agent.tick(&mut bodies[index], now, &[]);
        }
        crowd.fill(goblin::variables::HEALTH, &healths);
        crowd.fill(goblin::variables::DISTANCE, &distances);
        crowd.tick(&mut bodies, now).map_or(Ok(()), Err)?;
        println!("{}", start.elapsed().as_nanos());
    }
    Ok(())
}
