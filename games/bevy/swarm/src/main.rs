//! Moves 100,000 goblins in a headless app, and prints how long a frame takes.
//!
//! A frame is a whole `App::update`: the hero moves, each goblin senses how far away he is, and its tree moves it.
//! The clock steps by 1/60 s whatever a frame took, so every run does the same work.

use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use aicc_bevy::{Actor, Agent, AgentPlugin, AgentSystems, Behaviour, Character, TickInterval};
use aicc_runtime::{Call, Status};
use bevy_app::{TaskPoolOptions, prelude::*};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};

mod goblin {
    include!(concat!(env!("OUT_DIR"), "/goblin.rs"));
}
use goblin::Schema as Goblin;

const GOBLINS: u32 = 100_000;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const WARM_UP: usize = 60;
const FRAMES: usize = 600;

#[derive(Component)]
pub struct Position([f32; 2]);

#[derive(Resource, Default)]
pub struct Hero([f32; 2]);

impl Character for Goblin {
    type Data = (&'static mut Position, &'static TickInterval);
    type Param = Res<'static, Hero>;
}

/// Moves a goblin toward the hero and around him, at so many units a second.
fn step(goblin: &mut Actor<Goblin>, toward: f32, around: f32) -> Status {
    let (position, TickInterval(interval)) = &mut goblin.data;
    let ([x, y], [hero_x, hero_y]) = (&mut position.0, goblin.param.0);
    let (dx, dy) = (hero_x - *x, hero_y - *y);
    let scale = FRAME.max(*interval).as_secs_f32() / (dx * dx + dy * dy).sqrt().max(0.01);
    *x += (dx * toward - dy * around) * scale;
    *y += (dy * toward + dx * around) * scale;
    Status::Running
}

impl goblin::Host for Actor<'_, '_, '_, Goblin> {
    fn chase(&mut self, _: Call) -> Status {
        step(self, 3.5, 0.0)
    }

    fn flee(&mut self, _: Call) -> Status {
        step(self, -2.0, 0.0)
    }

    fn patrol(&mut self, _: Call) -> Status {
        step(self, 0.0, 1.5)
    }

    fn attack(&mut self, _: Call) -> Status {
        Status::Success
    }

    fn taunt(&mut self, _: Call) -> Status {
        Status::Running
    }
}

fn move_hero(mut hero: ResMut<Hero>, time: Res<Time>) {
    let (sin, cos) = (time.elapsed_secs() / 2.0).sin_cos();
    hero.0 = [12.0 * cos, 12.0 * sin];
}

fn sense(mut goblins: Query<(&mut Agent<Goblin>, &Position)>, hero: Res<Hero>) {
    goblins.par_iter_mut().for_each(|(mut agent, Position([x, y]))| {
        let (dx, dy) = (hero.0[0] - x, hero.0[1] - y);
        agent.blackboard_mut().set_distance((dx * dx + dy * dy).sqrt());
    });
}

/// Scatters the goblins over a disc, a fifth of them hurt enough to flee.
fn spawn(world: &mut World, interval: Duration) {
    let tree = goblin::load(include_bytes!(concat!(env!("OUT_DIR"), "/goblin.aib"))).expect("the build made it");
    let tree = world.resource_mut::<Assets<Behaviour<Goblin>>>().add(tree);
    world.spawn_batch((0..GOBLINS).map(|number| {
        let (radius, (sin, cos)) = (25.0 * (number as f32 / GOBLINS as f32).sqrt(), (number as f32 * 2.4).sin_cos());
        let mut agent = Agent::new(tree.clone());
        agent.blackboard_mut().set_health((number * 37 % 100) as f32);
        (agent, Position([radius * cos, radius * sin]), TickInterval(interval))
    }));
}

fn measure(name: &str, plugin: AgentPlugin<Goblin>, interval: Duration) {
    // Bevy's default keeps cores back for loading, and would leave a small machine one thread for systems.
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute.min_threads = available_parallelism().map_or(1, usize::from);

    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin { task_pool_options }, TimePlugin, AssetPlugin::default(), plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Hero>()
        .add_systems(Update, (move_hero, sense).chain().before(AgentSystems::Prepare));
    spawn(app.world_mut(), interval);

    let frame = |_| {
        let start = Instant::now();
        app.update();
        start.elapsed()
    };
    let mut times = (0..WARM_UP + FRAMES).map(frame).collect::<Vec<_>>().split_off(WARM_UP);
    times.sort();

    let mut agents = app.world_mut().query::<&Agent<Goblin>>();
    let attacking = agents.iter(app.world()).filter(|agent| agent.status() == Some(Status::Success)).count();
    let (median, fastest) = (times[FRAMES / 2], times[0]);
    println!("{name:<28} median {median:>7.1?}   fastest {fastest:>7.1?}   {attacking} have reached the hero");
}

fn main() {
    println!("{GOBLINS} agents, {FRAMES} frames");
    measure("one thread", AgentPlugin::default(), Duration::ZERO);
    measure("in parallel", AgentPlugin::default().in_parallel(), Duration::ZERO);
    measure("in parallel, every 100 ms", AgentPlugin::default().in_parallel(), Duration::from_millis(100));
}
