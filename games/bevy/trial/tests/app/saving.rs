//! Saves, from before an agent has started too, and the entities in them.

use std::any::TypeId;

use aicc_bevy::Agent;
use aicc_runtime::format::{Field, Header, checksum};
use aicc_runtime::{Actions, Call, Handle, Save, Status, Time, Value};
use bevy_ecs::entity::{EntityHashMap, MapEntities, SceneEntityMapper};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use serde::de::DeserializeSeed;

use crate::characters::hunter::{self, Event, Mood};
use crate::characters::{Body, Goblin, Hunter};
use crate::game::{Game, blob, goblin_tree};

fn handle(entity: Entity) -> Handle {
    Handle::new(entity.to_bits())
}

fn named(game: &mut Game, name: &'static str) -> Entity {
    game.world().spawn(Name::new(name)).id()
}

fn hunter(game: &Game) -> Agent<Hunter> {
    Agent::new(game.load("hunter.aib"))
}

fn saved_and_loaded(agent: &Agent<Hunter>) -> Agent<Hunter> {
    let bytes = Vec::from(agent.save());
    Agent::new(agent.behaviour().clone()).with_save(bytes.into(), Actions::Resume)
}

/// A hunter that has begun to stalk a deer, with a health of 40.
fn stalker(game: &mut Game) -> Entity {
    let (deer, entity) = (named(game, "deer"), game.spawn::<Hunter>("hunter.aib"));
    game.agent::<Hunter>(entity).blackboard_mut().set_prey(handle(deer));
    game.agent::<Hunter>(entity).blackboard_mut().set_health(40.0);
    assert_eq!(game.tick(), ["start stalk deer"]);
    entity
}

fn save_of_stalker(game: &mut Game) -> Save {
    let entity = stalker(game);
    let save = game.agent::<Hunter>(entity).save();
    game.world().despawn(entity);
    game.trace();
    save
}

fn lost(agent: &Agent<Hunter>) -> Vec<String> {
    agent.last_reload().iter().flat_map(|report| &report.lost).map(ToString::to_string).collect()
}

#[test]
fn all_that_a_waiting_agent_was_given_outlasts_any_number_of_saves() {
    let mut game = Game::new();
    let mut agent = hunter(&game).with_seed(7);
    agent.blackboard_mut().set_mood(Mood::Wary);
    agent.set("health", 60).unwrap();
    agent.set("kills", 3).unwrap();
    agent.tune("armour", 4.0).unwrap();
    agent.tune("temper", Value::Variant("Wild")).unwrap();
    agent.send(Event::Hit { damage: 10.0 });

    let mut agent = saved_and_loaded(&agent);
    assert_eq!((agent.blackboard().mood(), agent.blackboard().health()), (Mood::Wary, 60.0));
    agent.send(Event::Hit { damage: 20.0 });
    let again = saved_and_loaded(&agent);
    assert_eq!(again.save(), agent.save());

    let entity = game.start(again);
    assert_eq!(game.tick(), ["note 6", "note 16"]);
    let agent = game.agent::<Hunter>(entity);
    assert_eq!((agent.blackboard().mood(), agent.blackboard().health()), (Mood::Wary, 60.0));
    assert_eq!(agent.view().unwrap().get("kills"), Some(Value::Int(3)));
    assert_eq!(agent.view().unwrap().params().nth(1).unwrap().value, Value::Variant("Wild"));
    assert!(agent.last_reload().is_none());
}

#[test]
fn a_seed_outlasts_a_save_before_the_start() {
    let mut game = Game::new();
    game.write("dice.ron", goblin_tree(r#"Set(health, "random(0, 1)")"#));
    let new = || Agent::<Goblin>::new(game.load("dice.ron"));
    let copy = |agent: Agent<Goblin>| new().with_save(agent.save(), Actions::Resume);
    let goblins = [new().with_seed(7), copy(new().with_seed(7)), copy(new()), copy(new())];
    let goblins = goblins.map(|agent| game.start(agent));
    game.tick();
    let [seeded, copied, one, other] = goblins.map(|goblin| game.agent::<Goblin>(goblin).blackboard().health());
    assert_eq!(seeded, copied);
    assert_ne!(one, other);
}

#[test]
fn a_save_that_waits_shows_its_variables_and_takes_changes() {
    let mut game = Game::new();
    let save = save_of_stalker(&mut game);
    let mut agent = hunter(&game).with_save(save.clone(), Actions::Resume);
    assert_eq!((agent.save(), agent.blackboard().health()), (save.clone(), 40.0));

    // Back to the default, which must not pass for no change.
    agent.blackboard_mut().set_health(100.0);
    assert_eq!(agent.save().origin(), save.origin());
    let entity = game.start(saved_and_loaded(&agent));
    assert_eq!(game.tick(), ["resume stalk deer"]);
    assert_eq!(game.agent::<Hunter>(entity).blackboard().health(), 100.0);
}

#[test]
fn the_later_of_a_typed_and_a_named_set_wins() {
    let mut game = Game::new();
    let (mut one, mut other) = (hunter(&game), hunter(&game));
    one.set("health", 5).unwrap();
    one.blackboard_mut().set_health(100.0);
    other.blackboard_mut().set_health(5.0);
    other.set("health", 100).unwrap();
    for agent in [one, other] {
        let entity = game.start(saved_and_loaded(&agent));
        assert_eq!(game.agent::<Hunter>(entity).blackboard().health(), 100.0);
    }
}

#[test]
fn a_typed_set_wins_over_the_blobs_default_even_if_it_is_the_games() {
    let mut game = Game::new();
    let schema = include_str!("../../fixtures/schemas/hunter.ron");
    game.write("schemas/hunter.ron", schema.replace("Float(100)", "Float(250)"));
    game.write("tough.ron", r#"Tree(schema: "hunter", root: note(number: health))"#);
    let [mut set, mut read] = [(); 2].map(|()| Agent::<Hunter>::new(game.load("tough.ron")));
    set.blackboard_mut().set_health(100.0);
    assert_eq!(read.blackboard_mut().health(), 100.0);
    for agent in [saved_and_loaded(&set), set, read] {
        game.start(agent);
    }
    assert_eq!(game.tick(), ["note 100", "note 100", "note 250"]);
}

#[test]
fn what_was_saved_before_the_start_follows_renamed() {
    let mut game = Game::new();
    let patched = r#"Tree(
        schema: "hunter",
        params: { plate: Float(0), spirit: Mood(Calm) },
        vars: { trophies: Int, score: Int, tally: Int },
        renamed: { armour: plate, temper: spirit, kills: wins, wins: trophies, score: tally },
        root: Sequence([If("spirit == Wild"), note(number: plate), note(number: trophies), note(number: "score - tally")]),
    )"#;
    game.write("patched.ron", patched);
    let mut old = hunter(&game);
    old.tune("armour", 4.0).unwrap();
    old.tune("temper", Value::Variant("Angry")).unwrap();
    old.set("kills", 3).unwrap();
    old.set("score", 9).unwrap();
    let entity = game.start(Agent::<Hunter>::new(game.load("patched.ron")).with_save(old.save(), Actions::Resume));
    assert_eq!(lost(&game.agent(entity)), [""; 0]);
    assert_eq!(game.tick(), ["note 4", "note 3", "note 9"]);
}

#[test]
fn actions_that_were_to_restart_still_do_after_another_save() {
    let mut game = Game::new();
    let save = save_of_stalker(&mut game);
    game.start(saved_and_loaded(&hunter(&game).with_save(save, Actions::Restart)));
    assert_eq!(game.tick(), ["start stalk deer"]);
}

#[test]
fn events_and_a_restart_that_wait_are_in_the_save_of_a_running_agent() {
    let mut game = Game::new();
    let entity = stalker(&mut game);
    game.agent::<Hunter>(entity).send(Event::Hit { damage: 1.0 });
    game.agent::<Hunter>(entity).restart();
    let copy = saved_and_loaded(&game.agent(entity));
    game.world().despawn(entity);
    game.trace();

    game.start(copy);
    assert_eq!(game.trace(), ["halt stalk"]);
    assert_eq!(game.tick(), ["note 1"]);
}

#[test]
fn mistakes_from_before_the_start_are_losses_and_a_damaged_save_costs_only_itself() {
    let mut game = Game::new();
    let mut agent = hunter(&game).with_save(vec![1, 2, 3].into(), Actions::Resume);
    assert!(agent.set("health", true).is_err());
    agent.set("kils", 1).unwrap();
    agent.tune("armour", true).unwrap();
    agent.send(Event::Hit { damage: 2.0 });
    let entity = game.start(saved_and_loaded(&agent));
    assert_eq!(lost(&game.agent(entity)), ["the variable `kils`", "the tuning of `armour`"]);
    assert_eq!(game.tick(), ["note 2"]);
}

/// A host outside Bevy, which keeps what it is to note.
pub struct Notes(pub Vec<f32>);

impl hunter::Host for Notes {
    fn patrol(&mut self, _: Call) -> Status {
        Status::Running
    }

    fn stalk(&mut self, _: Call, _: Handle) -> Status {
        Status::Running
    }

    fn age(&mut self, _: f32) {}

    fn note(&mut self, number: f32) {
        self.0.push(number);
    }
}

#[test]
fn the_save_of_a_waiting_agent_opens_outside_bevy_and_no_damage_to_it_panics() {
    let mut game = Game::new();
    let save = save_of_stalker(&mut game);
    let mut waiting = hunter(&game).with_save(save, Actions::Resume);
    waiting.tune("armour", 4.0).unwrap();
    waiting.send(Event::Hit { damage: 10.0 });
    waiting.send(Event::Spotted { prey: Handle::NONE, mood: Mood::Wild });
    let bytes = Vec::from(waiting.save());

    let (mut agent, mut notes) = (hunter::load(&blob("hunter")).unwrap().spawn(0), Notes(Vec::new()));
    agent.restore(&bytes, Actions::Resume, &mut notes, Time::ZERO).unwrap();
    assert_eq!(agent.blackboard().health(), 40.0);
    _ = agent.tick(&mut notes, Time::ZERO, &[]);
    assert_eq!(agent.blackboard().mood(), Mood::Wild);

    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0x05;
        assert!(agent.restore(&damaged, Actions::Resume, &mut notes, Time::ZERO).is_err());

        Header { checksum: checksum(&damaged), ..Header::read(&damaged) }.write(&mut damaged);
        _ = agent.restore(&damaged, Actions::Resume, &mut notes, Time::ZERO);
        hunter(&game).with_save(damaged.into(), Actions::Resume).map_entities(&mut ());
    }
}

#[test]
fn every_entity_is_mapped_once_whether_the_agent_waits_or_runs() {
    let mut game = Game::new();
    let [old, new, twice] = ["old", "new", "twice"].map(|name| named(&mut game, name));
    let mut mapper = EntityHashMap::from_iter([(old, new), (new, twice)]);
    let give = |agent: &mut Agent<Hunter>| {
        agent.blackboard_mut().set_prey(handle(old));
        agent.set("rival", handle(old)).unwrap();
        agent.tune("den", handle(old)).unwrap();
        agent.send(Event::Spotted { prey: handle(old), mood: Mood::Wild });
    };

    let running = game.spawn::<Hunter>("hunter.aib");
    give(&mut game.agent(running));
    let (restored, mut waiting) = (saved_and_loaded(&game.agent(running)), hunter(&game));
    give(&mut waiting);
    game.agent::<Hunter>(running).map_entities(&mut mapper);
    let mut save = waiting.save();
    save.map_handles(&Hunter, |_| handle(new)).unwrap();

    let mut hunters = vec![running, game.start(hunter(&game).with_save(save, Actions::Resume))];
    for mut agent in [restored, waiting] {
        agent.map_entities(&mut mapper);
        assert_eq!(agent.blackboard().prey(), handle(new));
        hunters.push(game.start(agent));
    }
    for &entity in &hunters {
        let agent = game.agent::<Hunter>(entity);
        let view = agent.view().unwrap();
        let values = [view.get("prey"), view.get("rival"), view.params().last().map(|den| den.value)];
        assert_eq!(values, [Some(Value::Handle(handle(new))); 3]);
    }
    game.tick();
    assert_eq!(game.tick(), ["start stalk new"; 4]);
    assert!(hunters.iter().all(|&entity| game.agent::<Hunter>(entity).blackboard().mood() == Mood::Wild));
}

/// These are the calls that Bevy's `DynamicWorld` makes for each component.
#[test]
fn a_scene_takes_an_agent_through_a_file_into_another_world() {
    let with_registry = || {
        let mut game = Game::new();
        game.app.register_type::<Agent<Hunter>>();
        let registry = game.world().resource::<AppTypeRegistry>().clone();
        (game, registry)
    };
    let (mut game, registry) = with_registry();
    let (entity, registry) = (stalker(&mut game), registry.read());
    let component = registry.get_type_data::<ReflectComponent>(TypeId::of::<Agent<Hunter>>()).unwrap();
    let deer = Entity::from_bits(game.agent::<Hunter>(entity).blackboard().prey().id().unwrap());
    let extracted = component.reflect(game.world().entity(entity)).unwrap().reflect_clone().unwrap();
    let text = ron::to_string(&ReflectSerializer::new(extracted.as_partial_reflect(), &registry)).unwrap();

    let (mut game, registry) = with_registry();
    let registry = registry.read();
    let read =
        ReflectDeserializer::new(&registry).deserialize(&mut ron::Deserializer::from_str(&text).unwrap()).unwrap();
    assert_eq!(ron::to_string(&ReflectSerializer::new(&*read, &registry)).unwrap(), text);
    let [_, _, stag] = ["rock", "tree", "stag"].map(|name| named(&mut game, name));
    let entity = game.world().spawn(Body::default()).id();
    SceneEntityMapper::world_scope(&mut EntityHashMap::from_iter([(deer, stag)]), game.world(), |world, mapper| {
        let mode = RelationshipHookMode::Skip;
        component.apply_or_insert_mapped(&mut world.entity_mut(entity), &*read, &registry, mapper, mode);
    });
    game.wait("the agent has started", |game| game.agent::<Hunter>(entity).view().is_some());
    assert_eq!(game.tick(), ["resume stalk stag"]);
}

#[test]
fn a_behaviour_without_a_path_cannot_be_serialised() {
    let error = ron::to_string(&Agent::<Hunter>::new(Default::default())).unwrap_err();
    assert!(error.to_string().contains("no asset path"), "{error}");
}
