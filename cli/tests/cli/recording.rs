//! Records agents as a game does, and holds their replays against what happened.

use std::sync::Arc;
use std::time::Duration;

use aicc_cli::scenario::{Observer, ReplayError, Replayed, replay};
use aicc_compiler::lower::{self, Detail};
use aicc_compiler::{Compiler, model};
use aicc_conformance::Files;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{EntryKind, Field, Header, checksum};
use aicc_runtime::record::Recording;
use aicc_runtime::{Agent, Behaviour, Call, Recorder, Registry, Status, Time, View};
use fastrand::Rng;

use crate::crowds::{Witness, any_value};
use crate::playing::{InMemory, trace};
use crate::project::{Project, tree};
use crate::viewing::{data, reasons};

/// All that can be seen of an agent after each tick and phase.
#[derive(Default)]
struct Sightings(Vec<String>);

impl Sightings {
    fn look(&mut self, agent: View<'_>) {
        let states = Vec::from_iter(agent.active_states().map(|state| state.id));
        let nodes = Vec::from_iter(agent.running_nodes().map(|node| node.id));
        self.0.push(format!("{states:?} {nodes:?} {:?}", Vec::from_iter(agent.variables())));
    }
}

impl Observer for Sightings {
    fn replayed(&mut self, _: Replayed<'_>, agent: View<'_>) {
        self.look(agent);
    }
}

fn model_of(files: &[(String, String)]) -> Arc<model::Behaviour> {
    match Compiler::new(InMemory(files)).compile(&files[0].0).model {
        Some(model::File::Behaviour(model)) => model,
        Some(model::File::Scenario(scenario)) => match &scenario.subject {
            model::Subject::Source(model) => Arc::clone(model),
            model::Subject::Blob(_) => panic!("a blob"),
        },
        _ => panic!("no behaviour"),
    }
}

/// Plays a random game with a recorded agent and with its twin, which must not differ.
fn record(model: &model::Behaviour, room: usize) -> (Vec<u8>, Sightings) {
    let schema = Schema::new(lower::schema(&model.schema)).unwrap();
    let behaviour = Behaviour::load(schema.clone(), &lower::behaviour(model, Detail::Stripped).unwrap().blob).unwrap();
    let mut rng = Rng::with_seed(behaviour.fingerprint());
    let mut hosts = [0; 2].map(|seed| Witness { rng: Rng::with_seed(seed), log: String::new() });
    let (mut agent, mut recorder, mut sightings) = (behaviour.spawn(7), Recorder::new(room), Sightings::default());
    let mut now = Time::from_secs_f64(1e6);
    for _ in 0..30 {
        now = now + Duration::from_millis(rng.u64(..4) * 100);
        for variable in schema.interface().of_kind(EntryKind::Variable) {
            _ = rng.bool().then(|| agent.set(variable.name(), any_value(&mut rng, variable), now));
        }
        let mut events = Vec::new();
        for event in schema.interface().of_kind(EntryKind::Event) {
            let fields = Vec::from_iter(event.members().map(|field| (field.name(), any_value(&mut rng, field))));
            events.extend(schema.event(event.name(), &fields).ok().filter(|_| rng.usize(..4) == 0));
        }
        let (mut twin, [host, twins_host]) = (agent.clone(), &mut hosts);
        let outcome = recorder.tick(&mut agent, host, now, &events);
        assert_eq!(outcome, twin.tick(twins_host, now, &events));
        sightings.look(agent.view(now));
        for phase in schema.interface().of_kind(EntryKind::Phase).filter_map(|phase| schema.phase(phase.name())) {
            assert_eq!(recorder.phase(&mut agent, host, now, phase), twin.phase(twins_host, now, phase));
            sightings.look(agent.view(now));
        }
        assert_eq!((agent.snapshot(), host), (twin.snapshot(), twins_host));
        // A graph that never settles is slow, and shows all that it has in one tick.
        if outcome.fault.is_some() {
            break;
        }
    }
    (recorder.to_bytes(), sightings)
}

fn replayed(bytes: &[u8], model: &Arc<model::Behaviour>) -> Result<Vec<String>, ReplayError> {
    let mut sightings = Sightings::default();
    Recording::read(bytes)?.map_or(Ok(()), |recording| replay(&recording, model, &mut sightings))?;
    Ok(sightings.0)
}

fn replays_faithfully(files: &Files) -> Result<Vec<String>, String> {
    let lines = trace(InMemory(files), &files[0].0, Detail::Stripped)?;
    let model = model_of(files);
    let (bytes, Sightings(live)) = record(&model, 16 << 20);
    let again = replayed(&bytes, &model).map_err(|error| format!("{error:?}"))?;
    if again == live { Ok(lines) } else { Err(format!("the replay differs\nlive: {live:#?}\nagain: {again:#?}")) }
}

#[test]
fn trees_replay_as_they_ran() {
    aicc_conformance::trees_agree(&replays_faithfully, 0..60);
}

#[test]
fn graphs_replay_as_they_ran() {
    aicc_conformance::graphs_agree(&replays_faithfully, 0..60);
}

fn sentry() -> Arc<model::Behaviour> {
    let text = r#"Graph(
        schema: Schema(
            blackboard: { x: Int },
            conditions: { find: (params: { found: Out(Int) }) },
            actions: { act: (params: { done: Out(Int) }) },
            events: [hit(amount: Int)],
            phases: [late],
        ),
        states: {
            A: (tree: act(x), transitions: [(when: find(x), to: B)]),
            B: (phases: { late: [Set(x, "hit.amount")] }, transitions: [(on: hit, to: A)]),
        },
    )"#;
    model_of(&[("sentry.ron".into(), text.into())])
}

#[test]
fn a_ring_of_any_size_keeps_the_latest_moments_that_fit() {
    let (model, mut kept_before) = (sentry(), 0);
    let envelope = record(&model, 0).0.len() + 5;
    for room in (0..1200).step_by(7) {
        let (bytes, Sightings(live)) = record(&model, room);
        let kept = replayed(&bytes, &model).unwrap();
        assert!(live.ends_with(&kept) && kept.len() >= kept_before && bytes.len() <= envelope + room, "{room}");
        kept_before = kept.len();
    }
    assert!((10..60).contains(&kept_before));
}

#[test]
fn no_damage_under_a_right_checksum_causes_a_panic() {
    let model = sentry();
    let (bytes, _) = record(&model, 600);
    let damaged = (0..bytes.len()).flat_map(|at| [1, 0x80].map(|bits| (at, bits))).map(|(at, bits)| {
        let mut bytes = bytes.clone();
        bytes[at] ^= bits;
        let sum = checksum(&bytes).to_le_bytes();
        bytes[Header::SIZE - 8..][..8].copy_from_slice(&sum);
        replayed(&bytes, &model)
    });
    let errors: Vec<_> = damaged.filter_map(Result::err).collect();
    assert!(errors.contains(&ReplayError::OtherBehaviour));
    assert!(errors.iter().any(|error| matches!(error, ReplayError::Unreadable(_))));
    assert!(errors.iter().any(|error| matches!(error, ReplayError::Strayed(_))));
}

struct Guard {
    distance: f32,
}

/// The guard of a new project, in a game whose schema has grown and is in another order.
fn guard(project: &Project) -> Agent<Registry<Guard>> {
    let mut registry = Registry::<Guard>::builder();
    registry.variable("gold", 7);
    registry.variable("health", 100.0);
    for action in ["dance", "patrol", "attack", "flee"] {
        registry.action(action, [], |_: &mut Guard, _: Call| Status::Running);
    }
    registry.action("chase", ["speed"], |_: &mut Guard, _: Call, _: f32| Status::Running);
    registry.condition("in_range", ["range"], |guard: &Guard, range: f32| guard.distance <= range);
    registry.condition("in_sight", [], |guard: &Guard| guard.distance < 8.0);
    project.aicc("build --strip --out blobs").exits(0);
    Behaviour::load(registry.finish().unwrap(), &project.bytes("blobs/guard.aib")).unwrap().spawn(0)
}

/// A project with `guard.air`, in which the player comes within reach on the third tick.
fn recorded() -> Project {
    let project = Project::new();
    let (mut agent, events) = (guard(&project), []);
    let mut recorder = Recorder::new(1 << 20);
    for (seconds, distance) in [(60.0, 9.0), (60.5, 5.0), (61.0, 1.0)] {
        let (mut host, now) = (Guard { distance }, Time::from_secs_f64(seconds));
        recorder.tick(&mut agent, &mut host, now, &events);
    }
    let path = project.path("guard.air");
    std::fs::write(path, recorder.to_bytes()).unwrap();
    project
}

#[test]
fn a_recording_is_found_a_behaviour_and_tells_why() {
    let project = recorded();
    project.edit("trees/guard.ron", "Tree(", "// A comment changes nothing.\nTree(");
    let page = project.aicc("view guard.air").exits(0).out;
    for arguments in ["view trees --recording guard.air", "view trees/guard.ron --recording guard.air"] {
        assert!(project.aicc(arguments).exits(0).out == page);
    }
    let data = data(&page);
    assert_eq!(reasons(&data, 2), ["If health < 20: false; health = 100.0", "in_range(2): true"]);
    assert_eq!(data["frames"][2]["time"], 61.0);
    assert_eq!(data["frames"][2]["trace"][0][1], "halt chase");
}

#[test]
fn a_recording_of_something_else_or_a_damaged_one_is_refused() {
    let project = recorded();
    let bytes = project.bytes("guard.air");
    let with = |at: usize| Vec::from_iter(bytes.iter().enumerate().map(|(index, byte)| byte ^ u8::from(index == at)));
    for (contents, complaint) in [
        (bytes[..100].to_vec(), "truncated"),
        (with(200), "its checksum is wrong"),
        (with(5), "newer"),
        (project.bytes("blobs/guard.aib"), "not an aicc recording"),
        (Recorder::<Schema>::new(100).to_bytes(), "it holds no tick"),
    ] {
        project.write("bad.air", contents).aicc("view bad.air").exits(1).notes(complaint);
    }
    project.edit("trees/guard.ron", "3.5", "4");
    project.aicc("view trees/guard.ron --recording guard.air").exits(1).notes("not the behaviour that it recorded");
    project.aicc("view guard.air").exits(1).notes("no behaviours that match the recording in `trees`");
}

#[test]
fn a_reload_starts_the_recording_afresh_and_a_long_one_shows_its_end() {
    let project = Project::new();
    let (mut agent, mut recorder, host) = (guard(&project), Recorder::new(4 << 20), &mut Guard { distance: 1.0 });
    recorder.tick(&mut agent, host, Time::ZERO, &[]);
    agent.reload(guard(project.write("trees/guard.ron", tree("patrol"))).behaviour(), host, Time::ZERO);
    for (ticks, first, shown) in [(2, "Tick 2", 2), (10_000, "Tick 4", 10_000)] {
        (0..ticks).for_each(|_| _ = recorder.tick(&mut agent, host, Time::ZERO, &[]));
        let page = data(&project.write("guard.air", recorder.to_bytes()).aicc("view guard.air").exits(0).out);
        assert_eq!((&page["frames"][0]["title"], page["frames"].as_array().unwrap().len()), (&first.into(), shown));
        assert_eq!(page["notice"].as_str().is_some_and(|notice| notice.contains("last 10000")), shown == 10_000);
    }
}

#[test]
fn recording_allocates_nothing() {
    let (mut agent, mut recorder) = (guard(&Project::new()), Recorder::new(1000));
    let heap = allocation_counter::measure(|| {
        for tick in 0..500 {
            recorder.tick(&mut agent, &mut Guard { distance: (tick % 9) as f32 }, Time::from_nanos(tick), &[]);
        }
    });
    assert_eq!(heap.count_total, 0);
}
