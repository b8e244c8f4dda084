//! Records agents as a game does, and holds their replays against what happened.

use std::sync::Arc;
use std::time::Duration;

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::Subject;
use aicc_compiler::{Compiler, model};
use aicc_conformance::{Files, Played};
use aicc_exercise::InMemory;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{Directory, EntryKind, Field, Header, Magic, Section, checksum};
use aicc_runtime::record::Recording;
use aicc_runtime::{Behaviour, Call, Crowd, Recorder, Registry, Status, Time, View};
use aicc_simulator::{Observer, ReplayError, Replayed, replay};
use fastrand::Rng;

use crate::crowds::{Witness, any_value, tuned_value};
use crate::playing::trace;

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

pub fn model_of(files: &[(String, String)]) -> Arc<model::Behaviour> {
    match Compiler::new(InMemory(files)).compile(&files[0].0).model {
        Some(model::File::Behaviour(model)) => model,
        Some(model::File::Scenario(scenario)) => match &scenario.agents[0].subject {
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
        for param in behaviour.params() {
            match tuned_value(&mut rng, param.default) {
                Some(value) => agent.tune(param.name, value).unwrap(),
                None => agent.untune(param.name).unwrap(),
            }
        }
        let mut events = Vec::new();
        for event in schema.interface().of_kind(EntryKind::Event) {
            let fields = Vec::from_iter(event.members().map(|field| (field.name(), any_value(&mut rng, field))));
            events.extend(schema.event(event.name(), &fields).ok().filter(|_| rng.usize(..4) == 0));
        }
        let (mut twin, [host, twins_host]) = (agent.clone(), &mut hosts);
        // Some wait in the agent, and the twin is handed them all.
        let (sent, given) = events.split_at(rng.usize(..=events.len()));
        sent.iter().for_each(|event| agent.send(event.clone()));
        let outcome = recorder.tick(&mut agent, host, now, given);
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
    let Some(recording) = Recording::read(bytes)?.pop() else { return Ok(Vec::new()) };
    let mut without_source = Sightings::default();
    let alone = replay(&recording, &Subject::Blob(recording.blob.unwrap_or_default().into()), &mut without_source);
    replay(&recording, &Subject::Source(Arc::clone(model)), &mut sightings).and(alone)?;
    assert_eq!(without_source.0, sightings.0);
    Ok(sightings.0)
}

fn replays_faithfully(files: &Files) -> Result<Played, String> {
    let played = trace(InMemory(files), &files[0].0, Detail::Stripped)?;
    let model = model_of(files);
    let (bytes, Sightings(live)) = record(&model, 16 << 20);
    let again = replayed(&bytes, &model).map_err(|error| format!("{error:?}"))?;
    if again == live { Ok(played) } else { Err(format!("the replay differs\nlive: {live:#?}\nagain: {again:#?}")) }
}

#[test]
fn trees_replay_as_they_ran() {
    aicc_conformance::trees_agree(&replays_faithfully, 0..60);
}

#[test]
fn graphs_replay_as_they_ran() {
    aicc_conformance::graphs_agree(&replays_faithfully, 0..60);
}

#[test]
fn lists_replay_as_they_were_given() {
    let text = r#"Tree(
        schema: Schema(blackboard: { x: Int, y: Int }, queries: { some: (params: { of: Int }, returns: List(Int)) }),
        root: Steps([Best(x, some(0), "x + count(some(x))"), ForEach(y, some(x), Set(x, "x + y"))]),
    )"#;
    let model = model_of(&[("lists.ron".into(), text.into())]);
    let (bytes, Sightings(live)) = record(&model, 1 << 20);
    assert_eq!(replayed(&bytes, &model), Ok(live));
}

#[test]
fn a_tuned_agent_replays_with_its_own_values_and_one_of_version_1_with_the_defaults() {
    let text = r#"Tree(params: { step: Int(1) }, vars: { sum: Int }, root: Set(sum, "sum + step"))"#;
    let model = model_of(&[("counter.ron".into(), text.into())]);
    for (version, sum) in [(1, 1), (2, 5)] {
        let blob = lower::behaviour_as(&model, Detail::Stripped, version).unwrap().blob;
        let mut agent = Registry::<()>::builder().finish().unwrap().load(&blob).unwrap().spawn(0);
        assert_eq!(agent.tune("step", 5).is_ok(), version > 1);
        let mut recorder = Recorder::new(1000);
        recorder.tick(&mut agent, &mut (), Time::ZERO, &[]);
        assert_eq!(replayed(&recorder.to_bytes(), &model), Ok(vec![format!(r#"[] [] [("sum", Int({sum}))]"#)]));
    }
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
    for room in (0..1200).step_by(7) {
        let (bytes, Sightings(live)) = record(&model, room);
        let kept = replayed(&bytes, &model).unwrap();
        let size = Directory::read(&bytes, Magic::Recording).unwrap().range(Section::Agent).len();
        assert!(live.ends_with(&kept) && kept.len() >= kept_before && size <= room, "{room}");
        kept_before = kept.len();
    }
    assert!((10..60).contains(&kept_before));
}

fn counter(step: usize) -> Behaviour<Schema> {
    crate::load(&format!(r#"Tree(vars: {{ sum: Int }}, root: Set(sum, "sum + {step}"))"#))
}

/// The numbers of the ticks under each version.
fn ticks_by_version(recorder: &Recorder<Schema>) -> Vec<Vec<u64>> {
    let (bytes, size) = (recorder.to_bytes(), counter(1).agent_size());
    let recordings = Recording::read(&bytes).unwrap();
    recordings.iter().map(|it| it.moments(size).map(|moment| moment.unwrap().ticks).collect()).collect()
}

#[test]
fn a_recording_goes_on_through_reloads_and_forgets_versions_with_their_ticks() {
    let (versions, host) = ([1, 2].map(counter), &mut Witness { rng: Rng::with_seed(0), log: String::new() });
    let mut play = |room, reloads: usize| {
        let (mut agent, mut recorder) = (versions[0].spawn(0), Recorder::new(room));
        for version in versions.iter().cycle().take(reloads + 1) {
            agent.reload(version, host, Time::ZERO);
            (0..2).for_each(|_| _ = recorder.tick(&mut agent, host, Time::ZERO, &[]));
        }
        ticks_by_version(&recorder)
    };
    assert_eq!(play(1 << 20, 2), [[1, 2], [3, 4], [5, 6]]);
    assert_eq!(play(3 * (27 + versions[0].agent_size()), 2), [&[4][..], &[5, 6]]);
    let after_many = play(1 << 20, 99);
    assert_eq!((after_many.len(), &after_many[0][..], &after_many[63][..]), (64, &[73, 74][..], &[199, 200][..]));
}

/// A member is recorded exactly as a lone agent is, and neither it nor its neighbours act otherwise for it.
fn members_record_as_agents_do(files: &Files) -> Result<Played, String> {
    let played = trace(InMemory(files), &files[0].0, Detail::Stripped)?;
    let model = model_of(files);
    let schema = Schema::new(lower::schema(&model.schema)).unwrap();
    let behaviour = Behaviour::load(schema.clone(), &lower::behaviour(&model, Detail::Stripped).unwrap().blob).unwrap();
    let witnesses = || Vec::from_iter((0..3).map(|seed| Witness { rng: Rng::with_seed(seed), log: String::new() }));
    let (mut crowd, mut hosts, mut lone_hosts) = (Crowd::new(&behaviour), witnesses(), witnesses());
    let (members, mut agents) = ([0, 1, 2].map(|seed| crowd.spawn(seed)), [0, 1, 2].map(|seed| behaviour.spawn(seed)));
    let mut recorders = [(); 3].map(|()| Recorder::new(1 << 20));
    assert!(crowd.set_recorder(members[1], Some(Recorder::new(1 << 20))));
    let (mut rng, interface) = (Rng::with_seed(behaviour.fingerprint()), schema.interface());
    for now in (0..12).map(crate::tenth) {
        for event in interface.of_kind(EntryKind::Event).filter(|_| rng.usize(..4) == 0) {
            let event = schema.event(event.name(), &[]).unwrap();
            agents.iter_mut().for_each(|agent| agent.send(event.clone()));
            crowd.broadcast(event);
        }
        let fault = crowd.tick(&mut hosts, now);
        for index in 0..3 {
            let outcome = recorders[index].tick(&mut agents[index], &mut lone_hosts[index], now, &[]);
            assert_eq!(crowd.status(members[index]), Some(outcome.status));
            assert_eq!(crowd.faults().find(|it| it.0 == members[index]).map(|it| it.1), outcome.fault);
        }
        for phase in interface.of_kind(EntryKind::Phase).filter_map(|phase| schema.phase(phase.name())) {
            _ = crowd.phase(&mut hosts, now, phase);
            (0..3).for_each(|index| _ = recorders[index].phase(&mut agents[index], &mut lone_hosts[index], now, phase));
        }
        if fault.is_some() {
            break;
        }
    }
    let is_same = hosts == lone_hosts && crowd.recorder(members[1]).unwrap().to_bytes() == recorders[1].to_bytes();
    if is_same { Ok(played) } else { Err("the member's calls or its recording differ".into()) }
}

#[test]
fn members_of_crowds_record_as_agents_do() {
    aicc_conformance::trees_agree(&members_record_as_agents_do, 0..30);
    aicc_conformance::graphs_agree(&members_record_as_agents_do, 0..30);
}

#[test]
fn a_member_keeps_its_recorder_through_reloads_and_restores_until_it_is_removed() {
    let (mut crowd, now) = (Crowd::new(&counter(1)), Time::ZERO);
    let (member, hosts) = (crowd.spawn(0), &mut vec![Witness { rng: Rng::with_seed(0), log: String::new() }]);
    assert!(crowd.set_recorder(member, Some(Recorder::new(1000))));
    assert_eq!(crowd.tick(hosts, now), None);
    assert_eq!(crowd.reload(&counter(2), hosts, now).fault, None);
    crowd.restore(crowd.save(now).unwrap(), aicc_runtime::Actions::Resume, hosts, now).unwrap();
    assert_eq!(crowd.tick(hosts, now), None);
    assert_eq!(ticks_by_version(crowd.recorder(member).unwrap()), [[1], [2]]);

    assert!(crowd.remove(member, &mut hosts[0], now));
    let successor = crowd.spawn(1);
    assert!(crowd.recorder(successor).is_none() && !crowd.set_recorder(member, None));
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
    assert!(errors.iter().any(|error| matches!(error, ReplayError::Diverged(_))));
}

#[test]
fn recording_allocates_nothing() {
    let mut registry = Registry::<f32>::builder();
    registry.action("chase", ["speed"], |_: &mut f32, _: Call, _: f32| Status::Running);
    registry.action("patrol", [], |_: &mut f32, _: Call| Status::Running);
    registry.condition("in_range", ["range"], |distance: &f32, range: f32| *distance <= range);
    let schema = "conditions: { in_range: (params: { range: Float }) }, \
        actions: { chase: (params: { speed: Float }), patrol: () }";
    let blob = crate::tree(schema, "Selector([Sequence([in_range(4), chase(3.5)]), patrol])");
    let mut agent = Behaviour::load(registry.finish().unwrap(), &blob).unwrap().spawn(0);
    let (mut recorder, mut crowd, mut distances) = (Recorder::new(1000), Crowd::new(agent.behaviour()), vec![0.0]);
    let member = crowd.spawn(0);
    assert!(crowd.set_recorder(member, Some(Recorder::new(1000))));
    let heap = allocation_counter::measure(|| {
        for tick in 0..500 {
            recorder.tick(&mut agent, &mut ((tick % 9) as f32), Time::from_nanos(tick), &[]);
            assert_eq!(crowd.tick(&mut distances, Time::from_nanos(tick)), None);
        }
    });
    assert_eq!(heap.count_total, 0);
}
