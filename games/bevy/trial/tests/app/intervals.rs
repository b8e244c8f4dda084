//! Agents that tick at a rate of their own.

use std::collections::BTreeMap;
use std::time::Duration;

use aicc_bevy::{Agent, TickInterval};
use bevy_ecs::prelude::*;

use crate::characters::{Body, Hunter, hunter};
use crate::game::Game;

fn every(millis: u64) -> TickInterval {
    TickInterval(Duration::from_millis(millis))
}

fn spawn(game: &mut Game, count: u64, agent: fn(Agent<Hunter>, u64) -> Agent<Hunter>) -> Vec<Entity> {
    let behaviour = game.loaded::<Hunter>("hunter.aib");
    (0..count).map(|n| game.world().spawn((agent(Agent::new(behaviour.clone()), n), Body::default())).id()).collect()
}

/// Inserts the interval anew on each frame, as a system for level of detail would, and gives the times of the ticks.
fn run(game: &mut Game, hunters: &[Entity], frames: u64, interval: fn(u64) -> TickInterval) -> Vec<Vec<u128>> {
    for frame in 0..frames {
        game.world().insert_batch(hunters.iter().map(|&hunter| (hunter, interval(frame))));
        game.tick();
    }
    let take = |&hunter| std::mem::take(&mut game.world().get_mut::<Body>(hunter).unwrap().patrolled_at);
    hunters.iter().map(take).collect()
}

#[test]
fn equal_intervals_are_spread_over_the_frames_also_after_a_change() {
    let mut game = Game::new();
    let hunters = spawn(&mut game, 1000, |agent, _| agent);
    run(&mut game, &hunters, 3, |_| every(200));
    run(&mut game, &hunters, 3, |_| every(0));

    let mut per_frame = BTreeMap::<u128, usize>::new();
    for times in run(&mut game, &hunters, 20, |_| every(1000)) {
        assert_eq!(times, [times[0], times[0] + 1000]);
        *per_frame.entry(times[0]).or_default() += 1;
    }
    assert!(per_frame.values().all(|count| (95..=105).contains(count)), "{per_frame:?}");
}

#[test]
fn the_rate_holds_whatever_the_length_of_a_frame() {
    let mut game = Game::new();
    let hunter = spawn(&mut game, 1, |agent, _| agent);
    let mut count = |interval| run(&mut game, &hunter, 20, interval)[0].len();
    assert_eq!(count(|_| every(250)), 8);
    assert_eq!(count(|_| every(30)), 20);
    assert_eq!(count(|frame| every(if frame % 2 == 0 { 400 } else { 2000 })), 3);
    assert_eq!(count(|_| TickInterval(Duration::MAX)), 0);
}

#[test]
fn seeded_agents_tick_on_the_same_frames_whatever_their_entities() {
    let [first, second] = [0, 7].map(|bystanders| {
        let mut game = Game::new();
        (0..bystanders).for_each(|_| _ = game.world().spawn_empty());
        let hunters = spawn(&mut game, 10, Agent::with_seed);
        run(&mut game, &hunters, 10, |_| every(500))
    });
    assert_eq!(first, second);
    assert_ne!(first[0], first[1]);
}

#[test]
fn events_wait_for_the_next_tick() {
    let mut game = Game::new();
    let hunter = game.spawn::<Hunter>("hunter.aib");
    game.world().entity_mut(hunter).insert(every(400));
    (0..4).find(|_| game.tick().is_empty() && game.agent::<Hunter>(hunter).status().is_some()).unwrap();

    let frames = [1.0, 2.0, 3.0, 4.0].map(|damage| {
        game.agent::<Hunter>(hunter).send(hunter::Event::Hit { damage });
        game.tick().join(", ")
    });
    assert_eq!(frames, ["", "", "", "note 1, note 2, note 3, note 4"]);
}

#[test]
fn dt_adds_up_to_the_time_that_passed() {
    let mut game = Game::new();
    game.write("aging.ron", r#"Tree(schema: "hunter", root: age)"#);
    let hunters = [(); 5].map(|()| game.spawn::<Hunter>("aging.ron"));
    run(&mut game, &hunters, 21, |frame| every(if frame % 20 == 0 { 0 } else { 350 }));
    for hunter in hunters {
        let age = game.world().get::<Body>(hunter).unwrap().age;
        assert!((age - 2.0).abs() < 1e-5, "{age}");
    }
}
