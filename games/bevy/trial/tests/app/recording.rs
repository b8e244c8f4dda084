//! Recordings of single agents.

use aicc_bevy::{Agent, AgentPlugin, Recorder};
use aicc_runtime::record::Recording;
use aicc_runtime::{Actions, Behaviour};

use crate::characters::{Body, Hunter, Player, player};
use crate::game::{Game, Physics};

/// For each version of the behaviour, its moments in words.
pub fn moments(file: &[u8]) -> Vec<Vec<String>> {
    let describe = |recording: &Recording| {
        let behaviour = Behaviour::load(recording.schema.clone(), recording.blob.unwrap()).unwrap();
        let moments = recording.moments(behaviour.agent_size()).map(Result::unwrap);
        Vec::from_iter(moments.map(|moment| {
            let kind = if moment.phase.is_some() { "phase" } else { "tick" };
            let events = moment.events.iter().map(|(event, _)| format!(" {}", event.name()));
            format!("{kind} {}{}", moment.ticks, String::from_iter(events))
        }))
    };
    Recording::read(file).unwrap().iter().map(describe).collect()
}

#[test]
fn a_recording_holds_ticks_phases_and_events_through_a_restore_and_a_reload() {
    let mut game = Game::new();
    game.write("jumper.ron", r#"Tree(schema: "player", root: leap(speed: 1))"#);
    let [hero, twin] = [(); 2].map(|()| game.spawn::<Player>("player.aib"));
    game.world().entity_mut(hero).insert(Recorder::<Player>::new(1 << 16));
    for entity in [hero, twin] {
        game.agent::<Player>(entity).send(player::Event::Fire);
    }
    let trace = game.tick();
    assert_eq!(trace[..trace.len() / 2], trace[trace.len() / 2..]);
    game.world().run_schedule(Physics);

    let agent = game.agent::<Player>(hero);
    let restored = Agent::new(agent.behaviour().clone()).with_save(agent.save(), Actions::Resume);
    game.world().entity_mut(hero).insert(restored);
    game.tick();
    let jumper = game.loaded("jumper.ron");
    game.agent::<Player>(hero).set_behaviour(jumper);
    game.tick();

    let file = game.world().get::<Recorder<Player>>(hero).unwrap().to_bytes();
    assert_eq!(moments(&file), [vec!["tick 1 fire", "phase 1", "tick 2"], vec!["tick 3"]]);
}

#[test]
fn an_agent_is_recorded_among_threads() {
    let mut game = Game::bare(Default::default());
    game.begin(AgentPlugin::<Hunter>::default().in_parallel());
    let behaviour = game.loaded::<Hunter>("hunter.aib");
    game.world().spawn_batch((0..300).map(|_| (Agent::new(behaviour.clone()), Body::default())));
    let chief = game.world().spawn((Agent::new(behaviour), Body::default(), Recorder::<Hunter>::new(1 << 16))).id();
    game.tick();
    game.tick();
    assert_eq!(moments(&game.world().get::<Recorder<Hunter>>(chief).unwrap().to_bytes()), [["tick 1", "tick 2"]]);
}
