//! A whole game in small: three kinds of enemy, a squad, a mod, a crowd with level of detail, and a save file.

mod ai;
mod world;

use aicc_runtime::Time;

use crate::ai::{Ai, Saved};
use crate::world::{Rat, World};

include!(concat!(env!("OUT_DIR"), "/schemas.rs"));

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const BESIEGERS: [&str; 7] = ["wolf", "wolf", "archer", "archer", "archer", "golem", "iron_golem"];
const RATS: u16 = 5000;

fn now(world: &World) -> Time {
    Time::from_nanos(world.frame as u64 * 20_000_000)
}

fn play(ai: &mut Ai, world: &mut World, frames: usize) -> Result<()> {
    for _ in 0..frames {
        world.frame += 1;
        ai.tick(world, now(world))?;
    }
    let gnawing = world.rats.iter().filter(|rat| rat.is_gnawing).count();
    println!("frame {}: the gate has {} left, and {gnawing} rats gnaw at it", world.frame, world.gate);
    Ok(())
}

fn main() -> Result<()> {
    let rats = (0..RATS).map(|number| Rat { distance: 10.0 + f32::from(number) / 100.0, is_gnawing: false }).collect();
    let mut world = World { frame: 0, gate: 500, distances: vec![20.0; BESIEGERS.len()], rats };
    let mut ai = Ai::new(&BESIEGERS, RATS.into())?;
    play(&mut ai, &mut world, 250)?;

    ai.enemies.iter_mut().for_each(|enemy| enemy.send(enemy::Event::Scalded));
    let save_file = serde_json::to_string(&(&world, ai.save(now(&world))?))?;
    play(&mut ai, &mut world, 250)?;

    println!("and again, from the save file");
    let (mut world, saved): (World, Saved) = serde_json::from_str(&save_file)?;
    let then = now(&world);
    play(&mut Ai::restore(&saved, &mut world, then)?, &mut world, 250)
}
