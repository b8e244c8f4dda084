//! Saves whose handles are mapped to the ids that entities have after loading.

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::File;
use aicc_runtime::format::{Container, Directory, EntryKind, Magic, Section, Writer};
use aicc_runtime::registry::{EventWith, Fields, Memory};
use aicc_runtime::{Actions, Agent, Call, Handle, LoadError, Registry, Save, Status, Time, Value};

use crate::{compile, tenth};

const NOW: Time = Time::ZERO;

/// The ids that a hunter has told the game of.
type Told = Vec<u64>;

#[derive(Clone, Default)]
struct Stalking {
    steps: i32,
    prey: Handle,
}

impl Memory for Stalking {
    fn fields(&mut self, fields: &mut Fields<'_>) {
        fields.add("steps", &mut self.steps);
        fields.add("prey", &mut self.prey);
    }
}

/// Lies where a [`Stalking`] would.
#[derive(Clone, Default)]
struct Resting([i32; 3]);

impl Memory for Resting {
    fn fields(&mut self, fields: &mut Fields<'_>) {
        ["a", "b", "c"].into_iter().zip(&mut self.0).for_each(|(name, value)| fields.add(name, value));
    }
}

fn game() -> (Registry<Told>, EventWith<(i32, Handle)>) {
    let mut game = Registry::<Told>::builder();
    game.variable("ready", false);
    game.variable("target", Handle::NONE);
    game.variable("nobody", Handle::NONE);
    game.group("pack", |_| None).variable("leader", Handle::new(8));
    game.instant("tell", ["who"], |told: &mut Told, who: Handle| told.extend(who.id()));
    game.action("stalk", [], |told: &mut Told, call: Call<'_, Stalking>| {
        call.memory.prey = if call.starting { Handle::new(4) } else { call.memory.prey };
        told.extend(call.memory.prey.id());
        Status::Running
    });
    game.action("rest", [], |_: &mut Told, call: Call<'_, Resting>| {
        call.memory.0 = [1, 2, 3];
        Status::Running
    });
    let seen = game.event_with("seen", ["size", "who"]);
    (game.finish().unwrap(), seen)
}

fn source(stalk_memory: &str, body: &str) -> String {
    format!(
        "Tree(schema: Schema(blackboard: {{ ready: Bool, target: Handle }}, events: [seen(size: Int, who: Handle)],
            actions: {{ tell: (params: {{ who: Handle }}, instant: true), stalk: (memory: {{ {stalk_memory} }}),
            rest: (memory: {{ a: Int, b: Int, c: Int }}) }}), {body})"
    )
}

fn spawn(body: &str) -> Agent<Registry<Told>> {
    let compiled = compile(&source("steps: Int, prey: Handle", body));
    game().0.load(&compiled.blob.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics))).unwrap().spawn(0)
}

/// Adds 100 to each id, and returns those that it was asked about.
fn renumber(save: &mut Save) -> Vec<u64> {
    let mut asked = Vec::new();
    let map = |old: Handle| {
        asked.push(old.id().unwrap());
        Handle::new(old.id().unwrap() + 100)
    };
    save.map_handles(&game().0, map).unwrap();
    asked.sort_unstable();
    asked.dedup();
    asked
}

fn told_after_restoring(agent: &mut Agent<Registry<Told>>, save: &Save) -> Told {
    let mut told = Told::new();
    agent.restore(save, Actions::Resume, &mut told, NOW).unwrap();
    agent.set("ready", true, NOW).unwrap();
    _ = agent.tick(&mut told, tenth(1), &[]);
    told
}

#[test]
fn every_handle_of_an_agent_is_reached_and_nothing_else() {
    let mut agent = spawn(
        r#"params: { home: Handle(none) }, vars: { friend: Handle }, root: Parallel([
            Steps([WaitUntil("ready"), tell(target), tell(friend), tell(home)]),
            stalk,
            rest,
            Sequence([Got(seen), WaitUntil("ready"), tell("seen.who"), Hold]),
            Steps([WaitUntil("ready"), Sequence([Got(event: seen, within: 9), tell("seen.who")])]),
        ])"#,
    );
    let seen = |who| game().1.with((77, Handle::new(who)));
    agent.set("target", Handle::new(1), NOW).unwrap();
    agent.set("friend", Handle::new(2), NOW).unwrap();
    agent.tune("home", Handle::new(3)).unwrap();
    _ = agent.tick(&mut Told::new(), NOW, &[seen(5), seen(6)]);
    agent.send(seen(7));

    let mut save = agent.save(NOW);
    let before = told_after_restoring(&mut agent, &save);
    assert_eq!(before, [1, 2, 3, 4, 5, 5, 6, 7]);
    assert_eq!(renumber(&mut save), [1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(told_after_restoring(&mut agent, &save), Vec::from_iter(before.iter().map(|id| id + 100)));
}

#[test]
fn the_memory_of_another_action_in_the_same_bytes_is_left_alone() {
    let mut agent = spawn(r#"root: Selector([Sequence([If("ready"), stalk]), rest])"#);
    _ = agent.tick(&mut Told::new(), NOW, &[]);
    assert_eq!(renumber(&mut agent.save(NOW)), [0; 0]);
}

/// The save as the first release wrote it, whose schema has only enums and variables.
fn as_version_1(save: Save) -> Save {
    let save = Container { bytes: save.as_ref(), directory: &Directory::read(save.as_ref(), Magic::Save).unwrap() };
    let bytes = save.section(Section::Schema);
    let (mut old, mut variables) = (Writer::default(), Writer::default());
    let schema = Container { bytes, directory: &Directory::read(bytes, Magic::Schema).unwrap() };
    schema.interface().of_kind(EntryKind::Variable).for_each(|item| variables.redeclare(item));
    let schema = variables.finish_as(Magic::Schema, 1);
    Section::ALL.iter().for_each(|&it| old.extend(it, if it == Section::Schema { &schema } else { save.section(it) }));
    old.finish_as(Magic::Save, 1).into()
}

#[test]
fn a_save_of_version_1_is_mapped_by_the_schema_of_today() {
    let body = "root: Sequence([tell(target), Parallel([stalk, rest])])";
    let Some(File::Behaviour(model)) = compile(&source("steps: Int, prey: Handle", body)).model else { panic!() };
    let mut agent = game().0.load(&lower::behaviour_as(&model, Detail::Places, 1).unwrap().blob).unwrap().spawn(0);
    agent.set("target", Handle::new(1), NOW).unwrap();
    _ = agent.tick(&mut Told::new(), NOW, &[]);

    let mut save = as_version_1(agent.save(NOW));
    assert_eq!(renumber(&mut save), [1, 4]);
    let mut today = spawn(body);
    assert_eq!(told_after_restoring(&mut today, &save), [104]);
    assert_eq!(today.view(NOW).get("target"), Some(Value::Handle(Handle::new(101))));

    // Today's fields say nothing about memory that had others.
    let patched = crate::load(&source("prey: Handle, den: Handle", body));
    let mut asked = Vec::new();
    let note = |old| {
        asked.push(old);
        old
    };
    save.map_handles(patched.bindings(), note).unwrap();
    assert_eq!(asked, [Handle::new(101)]);
}

#[test]
fn a_group_is_mapped() {
    let mut group = game().0.group("pack").unwrap();
    let mut save = group.save(NOW);
    assert_eq!(renumber(&mut save), [8]);
    group.restore(&save, NOW).unwrap();
    assert_eq!(renumber(&mut group.save(NOW)), [108]);
}

#[test]
fn a_damaged_save_is_refused_and_stays_damaged() {
    let mut bytes = Vec::from(spawn("root: stalk").save(NOW));
    *bytes.last_mut().unwrap() ^= 1;
    let mut save = Save::from(bytes.clone());
    assert!(matches!(save.map_handles(&game().0, |_| unreachable!()), Err(LoadError::Damaged(_))));
    assert_eq!(save.as_ref(), bytes);
}
