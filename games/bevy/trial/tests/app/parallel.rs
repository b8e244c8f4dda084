//! Ticks on several threads.

use std::collections::HashSet;
use std::time::Duration;

use aicc_bevy::{Agent, AgentPlugin, TickInterval};
use bevy_asset::AssetPlugin;

use crate::characters::{Body, Hunter, hunter};
use crate::game::Game;

/// Gives the trace that the commands of hunters in two archetypes wrote, and the most threads that one frame used.
fn run(plugin: AgentPlugin<Hunter>, count: u16) -> (Vec<String>, usize) {
    let mut game = Game::bare(AssetPlugin::default());
    game.begin(plugin);
    let behaviour = game.loaded::<Hunter>("hunter.aib");
    for number in 0..count {
        let mut agent = Agent::new(behaviour.clone()).with_seed(number.into());
        agent.send(hunter::Event::Hit { damage: number.into() });
        let mut entity = game.world().spawn((agent, Body::default()));
        if number % 3 == 1 {
            entity.insert(TickInterval(Duration::from_millis(300)));
        }
    }
    let (mut trace, mut threads) = (Vec::new(), 0);
    for _ in 0..4 {
        trace.extend(game.tick());
        let mut bodies = game.world().query::<&mut Body>();
        let used: HashSet<_> = bodies.iter_mut(game.world()).filter_map(|mut body| body.thread.take()).collect();
        threads = threads.max(used.len());
    }
    (trace, threads)
}

#[test]
fn threads_give_the_commands_of_one_thread_in_the_same_order() {
    for count in [0, 1, 129, 10_001] {
        let (serial, one) = run(AgentPlugin::default(), count);
        let (parallel, many) = run(AgentPlugin::default().in_parallel(), count);
        assert_eq!(serial.len(), usize::from(count));
        assert!(serial == parallel, "the traces of {count} agents differ");
        assert!(count < 10_000 || (one == 1 && many > 1), "{one} and {many} threads");
    }
}
