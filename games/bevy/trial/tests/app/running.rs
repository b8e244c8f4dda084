//! Variables, events, time and order.

use std::time::Duration;

use aicc_bevy::{Agent, AgentPlugin, AgentSystems, Raised, Tell};
use aicc_runtime::Actions;
use bevy_app::{FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};

use crate::characters::{Body, Goblin, Player, Trace, player};
use crate::game::{Game, Physics, goblin_tree};

#[test]
fn variables_and_events_from_before_the_load_reach_the_first_tick() {
    let mut game = Game::new();
    let mut goblin = Agent::<Goblin>::new(game.load("goblin.aib"));
    goblin.blackboard_mut().set_health(5.0);
    assert_eq!((goblin.blackboard().health(), goblin.blackboard().distance()), (5.0, 100.0));
    game.start(goblin);
    assert_eq!(game.tick(), ["start flee -> Running"]);

    let mut hero = Agent::<Player>::new(game.load("player.aib"));
    hero.send(player::Event::Fire);
    game.start(hero);
    assert!(game.tick().contains(&"enter Attack".into()));
}

#[test]
fn events_are_told_and_heard_through_observers() {
    let mut game = Game::new();
    game.write("echo.ron", r#"Tree(schema: "player", root: Sequence([Got(fire), Raise(jump)]))"#);
    let entity = game.spawn::<Player>("echo.ron");
    game.world().entity_mut(entity).observe(|raised: On<Raised<Player>>, mut trace: ResMut<Trace>| {
        trace.0.push(format!("{:?}", raised.event));
    });
    game.world().trigger(Tell::<Player> { entity, event: player::Event::Fire });
    assert_eq!(game.tick(), ["Jump"]);
    assert!(game.tick().is_empty());
}

#[test]
fn a_pause_holds_ticks_phases_events_and_timers() {
    let mut game = Game::new();
    let hero = game.spawn::<Player>("player.aib");
    game.agent::<Player>(hero).blackboard_mut().set_move_x(1.0);
    game.tick();
    game.agent::<Player>(hero).send(player::Event::Fire);
    let idle = |game: &mut Game| {
        (0..20).for_each(|_| game.app.update());
        game.world().run_schedule(Physics);
        assert!(game.trace().is_empty());
    };
    idle(&mut game);
    assert!(game.tick().contains(&"enter Attack".into()));
    idle(&mut game);
    assert_eq!((1..10).find(|_| game.tick().contains(&"exit Attack".into())), Some(5));
}

#[test]
fn ticks_and_phases_keep_their_order_in_a_fixed_schedule() {
    let plugin = AgentPlugin::default().tick_in(FixedUpdate).phase_in(FixedUpdate, player::Phase::Physics);
    let mut game = Game::with(&[], false, plugin);
    game.app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(50)));
    let behaviour = game.loaded::<Player>("player.aib");
    let hero = game.world().spawn((Agent::new(behaviour), Body::default())).id();
    game.agent::<Player>(hero).blackboard_mut().set_move_x(1.0);
    let (trace, walk) = (game.tick(), "call walk(speed: 9.0)");
    assert_eq!(trace[trace.len() - 3..], [r#"call play(clip: "Player_Run")"#, walk, walk]);
}

#[test]
fn agents_of_a_fixed_schedule_start_and_reload_in_a_pause() {
    let mut game = Game::bare(Default::default());
    game.write("taunt.ron", goblin_tree("taunt"));
    game.begin(AgentPlugin::<Goblin>::default().tick_in(FixedUpdate));
    let goblin = game.spawn::<Goblin>("goblin.aib");
    assert_eq!(game.tick()[0], "start patrol -> Running");
    let taunt = game.load("taunt.ron");
    game.agent::<Goblin>(goblin).set_behaviour(taunt);
    game.wait("the patrol is halted", |game| game.trace() == ["halt patrol"]);

    game.world().remove_resource::<Trace>();
    game.app.update();
}

#[test]
fn systems_are_ordered_around_the_tick() {
    let mut game = Game::new();
    game.spawn::<Goblin>("goblin.aib");
    let note = |word: &'static str| move |mut trace: ResMut<Trace>| trace.0.push(word.into());
    game.app.add_systems(Update, (note("after").after(AgentSystems::Tick), note("before").before(AgentSystems::Tick)));
    assert_eq!(game.tick(), ["before", "start patrol -> Running", "after"]);
}

#[test]
fn another_behaviour_takes_over_when_it_has_loaded() {
    let mut game = Game::new();
    let goblin = game.spawn::<Goblin>("goblin.aib");
    game.tick();
    let absent = game.load("taunt.ron");
    game.refusal(&absent, "not found");
    game.agent::<Goblin>(goblin).set_behaviour(absent);
    assert_eq!(game.tick(), ["resume patrol -> Running"]);

    game.write("taunt.ron", goblin_tree("taunt"));
    game.server().reload("taunt.ron");
    game.wait("the patrol is halted", |game| game.trace() == ["halt patrol"]);
    assert_eq!(game.tick(), ["start taunt -> Running"]);
}

#[test]
fn a_save_goes_on_in_another_app_and_a_damaged_one_starts_afresh() {
    let mut game = Game::new();
    let goblin = game.spawn::<Goblin>("goblin.aib");
    game.agent::<Goblin>(goblin).blackboard_mut().set_distance(8.0);
    game.tick();
    let save = game.agent::<Goblin>(goblin).save();

    for (save, line) in [(save, "resume chase -> Running"), (vec![1, 2, 3].into(), "start patrol -> Running")] {
        let mut game = Game::new();
        game.start(Agent::<Goblin>::new(game.load("goblin.aib")).with_save(save, Actions::Resume));
        assert_eq!(game.tick(), [line]);
    }
}

#[test]
fn agents_roll_differently_unless_they_share_a_seed() {
    let rolls = |seed: fn(Agent<Goblin>) -> Agent<Goblin>| {
        let mut game = Game::new();
        game.write("dice.ron", goblin_tree(r#"Set(health, "random(0, 1)")"#));
        let goblins = [(); 2].map(|()| game.start(seed(Agent::new(game.load("dice.ron")))));
        game.tick();
        goblins.map(|goblin| game.agent::<Goblin>(goblin).blackboard().health())
    };
    let ([one, other], [first, second]) = (rolls(|agent| agent), rolls(|agent| agent.with_seed(7)));
    assert_ne!(one, other);
    assert_eq!(first, second);
}
