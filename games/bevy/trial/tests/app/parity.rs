//! The scripts that every integration plays, from blobs and from sources.

use aicc_bevy::{Agent, Behaviour, Character};
use bevy_asset::AssetEvent;
use bevy_ecs::prelude::*;

use crate::characters::{Body, Goblin, Player, player};
use crate::game::{Game, Physics, blob, source};

fn text(path: &str) -> String {
    String::from_utf8(source(path)).unwrap()
}

/// `input` carries out the commands that only this schema has.
fn check<C: Character>(name: &str, input: fn(&mut Agent<C>, &[&str])) {
    let sources =
        [format!("trees/{name}.ron"), format!("tests/games/parity/{name}_edited.ron")].map(|path| source(&path));
    let blobs = [blob(name), blob(&format!("{name}_edited"))];
    for (extension, [first, edited]) in [("aib", blobs), ("ron", sources)] {
        let (mut game, path) = (Game::new(), format!("trees/{name}.{extension}"));
        game.write(&path, first);
        let entity = game.start(Agent::<C>::new(game.load(&path)).with_seed(0));
        let (mut ticks, mut trace) = (0, String::new());
        let mut note = |tick, lines: Vec<String>| trace.extend(lines.iter().map(|line| format!("{tick} {line}\n")));

        for line in text(&format!("tests/games/parity/{name}.script")).lines().filter(|line| !line.starts_with('#')) {
            match *line.split_whitespace().collect::<Vec<_>>() {
                [] => {}
                ["tick", count] => {
                    for _ in 0..count.parse().unwrap() {
                        ticks += 1;
                        note(ticks, game.tick());
                        note(ticks, vec![format!("result {:?}", game.agent::<C>(entity).status().unwrap())]);
                    }
                }
                ["answer", "grounded", answer] => {
                    game.world().get_mut::<Body>(entity).unwrap().is_grounded = answer.parse().unwrap();
                }
                ["phase", "physics"] => game.world().run_schedule(Physics),
                ["reload"] => reload::<C>(&mut game, &path, &edited),
                ["stop"] => {
                    game.agent::<C>(entity).restart();
                    game.app.update();
                }
                ref words => input(&mut game.agent(entity), words),
            }
            note(ticks, game.trace());
        }
        assert_eq!(trace, text(&format!("tests/games/parity/{name}.trace")), "from {path}");
    }
}

fn reload<C: Character>(game: &mut Game, path: &str, contents: &[u8]) {
    game.write(path, contents);
    game.server().reload(path.to_owned());
    game.wait("the asset has changed", |game| {
        let mut events = game.world().resource_mut::<Messages<AssetEvent<Behaviour<C>>>>();
        events.drain().any(|event| matches!(event, AssetEvent::Modified { .. }))
    });
}

#[test]
fn the_goblin_gives_its_trace() {
    check::<Goblin>("goblin", |agent, words| match words {
        ["set", "health", value] => agent.blackboard_mut().set_health(value.parse().unwrap()),
        ["set", "distance", value] => agent.blackboard_mut().set_distance(value.parse().unwrap()),
        _ => panic!("unknown command {words:?}"),
    });
}

#[test]
fn the_player_gives_its_trace() {
    check::<Player>("player", |agent, words| match words {
        ["set", "move_x", value] => agent.blackboard_mut().set_move_x(value.parse().unwrap()),
        ["send", "fire"] => agent.send(player::Event::Fire),
        ["send", "jump"] => agent.send(player::Event::Jump),
        _ => panic!("unknown command {words:?}"),
    });
}
