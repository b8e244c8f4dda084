//! However an agent ends, what runs is halted once.

use aicc_bevy::Agent;
use aicc_runtime::Actions;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::characters::{Body, Goblin, Player, Trace, player};
use crate::game::Game;

/// Ends a patrol and an attack in the same way, and gives what the next tick does.
fn check(end: fn(EntityWorldMut)) -> Vec<String> {
    let mut game = Game::new();
    let (goblin, hero) = (game.spawn::<Goblin>("goblin.aib"), game.spawn::<Player>("player.aib"));
    game.agent::<Player>(hero).send(player::Event::Fire);
    game.tick();

    end(game.world().entity_mut(goblin));
    assert_eq!(game.trace(), ["halt patrol"]);
    end(game.world().entity_mut(hero));
    assert_eq!(game.trace(), ["exit Attack", "call hitbox(open: false)"]);
    game.tick()
}

#[test]
fn despawning_halts() {
    assert!(check(|entity| entity.despawn()).is_empty());
}

#[test]
fn despawning_a_parent_halts() {
    let after = check(|entity| {
        let child = entity.id();
        let mut parent = entity.into_world_mut().spawn_empty();
        parent.add_child(child);
        parent.despawn();
    });
    assert!(after.is_empty());
}

#[test]
fn despawning_a_disabled_entity_halts() {
    let after = check(|mut entity| {
        entity.insert(Disabled);
        entity.despawn();
    });
    assert!(after.is_empty());
}

#[test]
fn removing_the_agent_halts() {
    assert!(check(|mut entity| _ = entity.remove::<(Agent<Goblin>, Agent<Player>)>()).is_empty());
}

#[test]
fn removing_what_the_host_needs_halts_until_it_is_back() {
    assert!(check(|mut entity| _ = entity.remove::<Body>()).is_empty());
    let after = check(|mut entity| _ = entity.remove::<Body>().insert(Body::default()));
    assert!(after.contains(&"start patrol -> Running".into()) && after.contains(&"enter Idle".into()), "{after:?}");
}

#[test]
fn replacing_the_agent_halts_the_old_and_starts_the_new() {
    let mut game = Game::new();
    let goblin = game.spawn::<Goblin>("goblin.aib");
    game.tick();
    let successor = Agent::<Goblin>::new(game.load("goblin.aib"));
    game.world().entity_mut(goblin).insert(successor);
    assert_eq!(game.tick(), ["halt patrol", "start patrol -> Running"]);

    game.world().entity_mut(goblin).insert(Body::default());
    assert_eq!(game.tick(), ["resume patrol -> Running"]);
}

#[test]
fn assigning_halts_the_old_agent_unless_the_new_one_resumes_a_save() {
    let mut game = Game::new();
    let goblin = game.spawn::<Goblin>("goblin.aib");
    let behaviour = game.load::<Goblin>("goblin.aib");
    game.tick();
    *game.agent(goblin) = Agent::new(behaviour.clone());
    assert_eq!(game.tick(), ["halt patrol", "start patrol -> Running"]);

    let save = game.agent::<Goblin>(goblin).save();
    *game.agent(goblin) = Agent::new(behaviour.clone()).with_save(save, Actions::Resume);
    assert_eq!(game.tick(), ["resume patrol -> Running"]);

    *game.agent(goblin) = Agent::<Goblin>::new(game.load("missing.aib"));
    assert_eq!([game.tick(), game.tick()].concat(), ["halt patrol"]);

    *game.agent(goblin) = Agent::new(behaviour.clone());
    assert_eq!(game.tick(), ["start patrol -> Running"]);
    *game.agent(goblin) = Agent::new(behaviour);
    game.world().despawn(goblin);
    assert_eq!(game.tick(), ["halt patrol"]);
}

#[test]
fn an_agent_that_never_ran_has_nothing_to_halt() {
    let mut game = Game::new();
    let started = game.spawn::<Player>("player.aib");
    let waiting = (Agent::<Goblin>::new(game.load("missing.aib")), Body::default());
    let waiting = game.world().spawn(waiting).id();
    game.world().despawn(started);
    game.world().despawn(waiting);
    assert!(game.tick().is_empty());
}

#[test]
fn entities_can_be_despawned_while_the_hosts_resource_is_missing() {
    let mut game = Game::new();
    let (goblin, bystander) = (game.spawn::<Goblin>("goblin.aib"), game.world().spawn(Body::default()).id());
    game.world().remove_resource::<Trace>();
    assert!(game.world().despawn(bystander) && game.world().despawn(goblin));
}
