//! Holds a crowd against the same agents ticked alone, on generated behaviours and edits and under a random game.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::{Compiler, model};
use aicc_conformance::{Files, Played};
use aicc_exercise::InMemory;
use aicc_runtime::dynamic::{Event, GroupCall, Host, Invocation, Schema};
use aicc_runtime::format::{Data, EntryKind, Item, Raw};
use aicc_runtime::glue::{ListBuffer, Observation, variable};
use aicc_runtime::{
    Actions, Agent, Behaviour, Chunk, Crowd, Fault, Hosts, Member, Reloaded, Status, Time, Type, Value, Vec3, View,
};
use fastrand::Rng;

use crate::playing::trace;

/// Answers at random, and writes down every call.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    pub rng: Rng,
    pub log: String,
}

impl Witness {
    fn note(&mut self, call: &mut Invocation<'_>) {
        self.log += call.function.name();
        for parameter in call.function.parameters() {
            write!(self.log, " {:?}", call.argument(parameter)).unwrap();
            if parameter.kind() == EntryKind::OutParameter {
                _ = call.write(parameter, any_value(&mut self.rng, parameter));
            }
        }
        self.log.push('\n');
    }
}

impl Host for Witness {
    fn ask(&mut self, mut call: Invocation<'_>) -> Raw {
        self.note(&mut call);
        match call.function.ty() {
            Some(Type::Float) => (self.rng.f32() * 2.0).to_raw(),
            _ => Raw::word(self.rng.u32(..2)),
        }
    }

    fn list(&mut self, mut call: Invocation<'_>, list: &mut ListBuffer) {
        self.note(&mut call);
        // Now and then more than fits.
        let length = if self.rng.u8(..) == 0 { 300 } else { self.rng.usize(..4) };
        (0..length).for_each(|_| list.push(Raw::word(self.rng.u32(..2))));
    }

    fn call(&mut self, mut call: Invocation<'_>) {
        self.note(&mut call);
    }

    fn act(&mut self, mut call: Invocation<'_>, starting: bool, _: Time, memory: &mut [u8]) -> Status {
        self.note(&mut call);
        writeln!(self.log, "{starting} {memory:?}").unwrap();
        self.rng.fill(memory);
        *[Status::Success, Status::Failure].get(self.rng.usize(..6)).unwrap_or(&Status::Running)
    }

    fn halt(&mut self, action: Item<'_>, memory: &[u8]) {
        writeln!(self.log, "halt {} {memory:?}", action.name()).unwrap();
    }

    /// As if other agents wrote the variables, and now and then took a token away.
    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        writeln!(self.log, "{} {:?}", call.entry.name(), call.request).unwrap();
        match call.entry.ty() {
            Some(Type::Float) => (self.rng.f32() * 2.0).to_raw(),
            _ => Raw::word(self.rng.u32(..4).min(1)),
        }
    }

    fn observe(&mut self, _: &Schema, observation: Observation) {
        writeln!(self.log, "{observation:?}").unwrap();
    }
}

pub fn any_value(rng: &mut Rng, item: Item<'_>) -> Value<'static> {
    match item.ty() {
        Some(Type::Bool) => Value::Bool(rng.bool()),
        Some(Type::Float) => Value::Float(rng.i8(..).into()),
        _ => Value::Int(rng.i32(-1..5)),
    }
}

/// Another value for a parameter, or `None` to take its tuning back.
pub fn tuned_value(rng: &mut Rng, default: Value<'_>) -> Option<Value<'static>> {
    match default {
        _ if rng.bool() => None,
        Value::Bool(_) => Some(Value::Bool(rng.bool())),
        Value::Int(_) => Some(Value::Int(rng.i32(-1..5))),
        Value::Float(_) => Some(Value::Float(rng.f32())),
        _ => None,
    }
}

/// A crowd, and a lone twin of each of its members.
struct Twins {
    crowd: Crowd<Schema>,
    crowd_hosts: Vec<Witness>,
    alone: Vec<(Member, Agent<Schema>, Vec<Event>)>,
    alone_hosts: Vec<Witness>,
    now: Time,
    rng: Rng,
}

impl Twins {
    fn new(behaviour: &Behaviour<Schema>, size: usize) -> Twins {
        let hosts: Vec<_> =
            (0..size as u64).map(|seed| Witness { rng: Rng::with_seed(seed), log: String::new() }).collect();
        let (crowd, rng) = (Crowd::new(behaviour), Rng::with_seed(behaviour.fingerprint()));
        let mut twins =
            Twins { crowd, crowd_hosts: hosts.clone(), alone: Vec::new(), alone_hosts: hosts, now: Time::ZERO, rng };
        (0..size).for_each(|_| twins.spawn());
        twins
    }

    fn spawn(&mut self) {
        let seed = self.rng.u64(..);
        self.alone.push((self.crowd.spawn(seed), self.crowd.behaviour().spawn(seed), Vec::new()));
    }

    fn replace_one(&mut self) {
        let (member, mut agent, _) = self.alone.swap_remove(self.rng.usize(..self.alone.len()));
        agent.stop(&mut self.alone_hosts[member.index()], self.now);
        assert!(self.crowd.remove(member, &mut self.crowd_hosts[member.index()], self.now));
        assert_eq!((self.crowd.len() + 1, self.crowd.index_bound()), (self.crowd_hosts.len(), self.crowd_hosts.len()));
        self.spawn();
        assert!(!self.crowd.contains(member));
    }

    fn give_inputs(&mut self) {
        let schema = self.crowd.behaviour().bindings().clone();
        let behaviour = self.crowd.behaviour().clone();
        let params: Vec<_> = behaviour.params().collect();
        let events: Vec<_> = schema.interface().of_kind(EntryKind::Event).collect();
        for (member, agent, mail) in &mut self.alone {
            for (position, item) in schema.interface().of_kind(EntryKind::Variable).enumerate() {
                let value = any_value(&mut self.rng, item);
                if self.rng.usize(..4) == 0 && agent.set(item.name(), value, self.now).is_ok() {
                    // A `Vec3` has room for the bits of any type.
                    let bits = Vec3::from_raw(schema.interface().encode(item.ty().unwrap(), value).unwrap());
                    assert!(self.crowd.set(*member, variable(position as u32, item.link() as u32), bits));
                }
            }
            // Seldom, so that a member has time to fall asleep in between.
            if let Some(param) = self.rng.choice(&params).filter(|_| self.rng.usize(..3) == 0) {
                match tuned_value(&mut self.rng, param.default) {
                    Some(value) => {
                        assert_eq!(agent.tune(param.name, value), self.crowd.tune(*member, param.name, value))
                    }
                    None => assert_eq!(agent.untune(param.name), self.crowd.untune(*member, param.name)),
                }
            }
            while let Some(event) = self.rng.choice(&events).filter(|_| self.rng.usize(..8) == 0) {
                let event = schema.event(event.name(), &[]).unwrap();
                mail.push(event.clone());
                assert!(self.crowd.send(*member, event));
            }
        }
        if let Some(event) = events.first().filter(|_| self.now.as_nanos().is_multiple_of(7)) {
            let event = schema.event(event.name(), &[]).unwrap();
            self.alone.iter_mut().for_each(|(.., mail)| mail.push(event.clone()));
            self.crowd.broadcast(event);
        }
    }

    fn tick(&mut self, share: f32) -> Result<(), String> {
        self.now = self.now + Duration::from_millis(self.rng.u64(..4) * 100);
        let chosen: Vec<_> = self.alone.iter_mut().filter(|_| self.rng.f32() < share).collect();
        let first_fault = if share < 1.0 {
            self.crowd.tick_only(chosen.iter().map(|(member, ..)| *member), &mut self.crowd_hosts, self.now)
        } else {
            self.crowd.tick(&mut self.crowd_hosts, self.now)
        };
        same(first_fault.is_some(), self.crowd.faults().next().is_some())?;
        for (member, agent, mail) in chosen {
            let outcome = agent.tick(&mut self.alone_hosts[member.index()], self.now, &std::mem::take(mail));
            let fault = self.crowd.faults().find(|(faulty, _)| faulty == member).map(|(_, fault)| fault);
            same((Some(outcome.status), outcome.fault), (self.crowd.status(*member), fault))?;
        }
        Ok(())
    }

    fn phase(&mut self) {
        let schema = self.crowd.behaviour().bindings().clone();
        let phases: Vec<_> = schema.interface().of_kind(EntryKind::Phase).collect();
        let Some(phase) = self.rng.choice(phases).and_then(|phase| schema.phase(phase.name())) else { return };
        _ = self.crowd.phase(&mut self.crowd_hosts, self.now, phase);
        for (member, agent, _) in &mut self.alone {
            agent.phase(&mut self.alone_hosts[member.index()], self.now, phase);
        }
    }

    fn reload(&mut self, edited: &Behaviour<Schema>) {
        _ = self.crowd.reload(edited, &mut self.crowd_hosts, self.now);
        for (member, agent, _) in &mut self.alone {
            agent.reload(edited, &mut self.alone_hosts[member.index()], self.now);
        }
    }

    /// The crowd goes through one save, and each twin through its own.
    fn save_and_restore(&mut self) -> Result<(), String> {
        let (save, mut report) = (self.crowd.save(self.now).unwrap(), Reloaded::default());
        for (member, agent, _) in &mut self.alone {
            let host = &mut self.alone_hosts[member.index()];
            report += agent.restore(agent.save(self.now), Actions::Resume, host, self.now).unwrap();
        }
        self.crowd = Crowd::new(self.crowd.behaviour());
        same(report, self.crowd.restore(save, Actions::Resume, &mut self.crowd_hosts, self.now).unwrap())
    }

    fn play(&mut self, frames: usize) -> Result<(), String> {
        for frame in 0..frames {
            self.give_inputs();
            self.tick(if frame % 5 == 4 { 0.5 } else { 1.0 })?;
            self.phase();
            self.replace_one();
            if frame % 7 == 3 {
                self.save_and_restore()?;
            }
            for (alone, in_crowd) in self.alone_hosts.iter_mut().zip(&mut self.crowd_hosts) {
                same(std::mem::take(&mut alone.log), std::mem::take(&mut in_crowd.log))?;
            }
        }
        let seen = |view: View<'_>| {
            let (variables, params) = (Vec::from_iter(view.variables()), Vec::from_iter(view.params()));
            format!(
                "{:?}",
                (variables, params, Vec::from_iter(view.active_states()), Vec::from_iter(view.running_nodes()))
            )
        };
        self.alone.iter().try_for_each(|(member, agent, mail)| {
            let mut agent = agent.clone();
            mail.iter().for_each(|event| agent.send(event.clone()));
            same(seen(agent.view(self.now)), seen(self.crowd.view(*member, self.now).unwrap()))?;
            same(agent.snapshot(), self.crowd.agent(*member).unwrap().snapshot())
        })
    }
}

fn same<T: PartialEq + std::fmt::Debug>(alone: T, in_crowd: T) -> Result<(), String> {
    if alone == in_crowd { Ok(()) } else { Err(format!("a crowd differs\nalone: {alone:?}\ncrowd: {in_crowd:?}")) }
}

/// The behaviour of a scenario, and those that it reloads.
fn behaviours(files: &[(String, String)]) -> Vec<Behaviour<Schema>> {
    let Some(model::File::Scenario(scenario)) = Compiler::new(InMemory(files)).compile(&files[0].0).model else {
        return Vec::new();
    };
    let edits = scenario.steps.iter().filter_map(|step| match &step.kind {
        model::StepKind::Reload(subject) => Some(subject),
        _ => None,
    });
    let load = |subject: &model::Subject| {
        let model::Subject::Source(model) = subject else { panic!("a blob") };
        let schema = Schema::new(lower::schema(&model.schema)).unwrap();
        Behaviour::load(schema, &lower::behaviour(model, Detail::Stripped).unwrap().blob).unwrap()
    };
    [&scenario.agents[0].subject].into_iter().chain(edits).map(load).collect()
}

/// A release build has time for larger ones.
fn crowds_of(size: usize) -> impl Fn(&Files) -> Result<Played, String> {
    let size = if cfg!(debug_assertions) { size } else { 25 * size };
    move |files| {
        let played = trace(InMemory(files), &files[0].0, Detail::Stripped)?;
        let behaviours = behaviours(files);
        let mut twins = Twins::new(&behaviours[0], size);
        for behaviour in &behaviours {
            twins.reload(behaviour);
            twins.play(24 / behaviours.len() + 1)?;
        }
        Ok(played)
    }
}

#[test]
fn trees_run_as_they_do_alone() {
    aicc_conformance::trees_agree(&crowds_of(12), 0..150);
}

#[test]
fn graphs_run_as_they_do_alone() {
    aicc_conformance::graphs_agree(&crowds_of(6), 0..50);
}

#[test]
fn edits_move_them_as_they_do_alone() {
    aicc_conformance::edits_keep_the_invariants(&crowds_of(4), 0..30);
}

#[test]
fn large_crowds_run_as_they_do_alone() {
    let states = ["abs(x) > 60", "x < 0", "x >= 20"].iter().zip([("A", "B"), ("B", "C"), ("C", "A")]).map(
        |(when, (name, to))| {
            format!("{name}: (tree: rest, transitions: [(when: \"{when}\", to: {to}), (after: 0.5, to: A)])")
        },
    );
    let tests =
        "Selector([Sequence([If(\"x < -40\"), rest]), Sequence([If(\"x <= 30\"), act(x, 1), rest]), Wait(0.3)])";
    for behaviour in [
        format!("Graph(SCHEMA, states: {{ {} }})", Vec::from_iter(states).join(", ")),
        format!("Tree(SCHEMA, root: {tests})"),
    ] {
        Twins::new(&inline(&behaviour), 900).play(12).unwrap();
    }
}

fn inline(behaviour: &str) -> Behaviour<Schema> {
    let schema = "schema: Schema(blackboard: { x: Float }, actions: { act: (params: { a: Float, b: Float }), rest: () }, events: [hit])";
    let scenario = format!("Scenario(behaviour: {}, steps: [Tick])", behaviour.replace("SCHEMA", schema));
    behaviours(&[("case.test.ron".into(), scenario)]).remove(0)
}

#[test]
fn several_chunks_meet_and_part_at_many_instructions() {
    let options: Vec<_> = (1..12).map(|n| format!("({n}, act(\"x + (x * (x - (x + {n})))\", {n}))")).collect();
    let lane = format!("Random([{}])", options.join(", "));
    let behaviour = inline(&format!("Tree(SCHEMA, root: Parallel([{lane}, {lane}, {lane}, {lane}]))"));
    Twins::new(&behaviour, Chunk::<Schema>::SIZE + 70).play(5).unwrap();
}

/// There are more branches than sifting has labels, and long stretches of code in which nobody waits.
#[test]
fn a_long_selector_runs_as_it_does_alone() {
    let steps = ["act(x, 1)"; 15].join(", ");
    let branches: Vec<_> = (-128..0).map(|n| format!("Sequence([If(\"x <= {n}\"), {steps}])")).collect();
    let behaviour = inline(&format!("Tree(SCHEMA, root: Selector([{}, rest]))", branches.join(", ")));
    for size in [3, 400] {
        Twins::new(&behaviour, size).play(10).unwrap();
    }
}

#[test]
fn values_at_and_beyond_the_ends_compare_as_they_do_alone() {
    let values = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.0, 1.0, -1.0, 1.0f32.next_up()];
    for test in ["x < 0", "x <= 1", "x >= 0", "x > 1", "x == 0", "abs(x) > 1", "abs(x) <= 1"] {
        let mut twins = Twins::new(&inline(&format!("Tree(SCHEMA, root: If(\"{test}\"))")), 40);
        for ((member, agent, _), &value) in twins.alone.iter_mut().zip(values.iter().cycle()) {
            agent.set("x", value, Time::ZERO).unwrap();
            _ = twins.crowd.set(*member, variable(0, 0), value);
        }
        assert_eq!(twins.tick(1.0), Ok(()), "{test}");
    }
}

#[test]
fn a_crowd_ticks_on_after_the_game_has_panicked_in_it() {
    struct Failing<'a>(&'a mut [Witness]);
    impl Hosts for Failing<'_> {
        type Host = Witness;

        fn host(&mut self, index: usize) -> Option<&mut Witness> {
            assert_ne!(index, 0, "the game's own fault");
            self.0.get_mut(index)
        }
    }
    let behaviour = inline("Tree(SCHEMA, root: Selector([Sequence([If(\"x > 0\"), act(x, 1)]), Hold]))");
    let Twins { mut crowd, mut crowd_hosts, .. } = Twins::new(&behaviour, 4);
    crowd.fill(variable(0, 0), &[1.0f32, 1.0, -1.0, -1.0]);
    catch_unwind(AssertUnwindSafe(|| crowd.tick(&mut Failing(&mut crowd_hosts), Time::ZERO))).unwrap_err();

    crowd_hosts.iter_mut().for_each(|host| host.log.clear());
    crowd.fill(variable(0, 0), &[1.0f32; 4]);
    assert_eq!(crowd.tick(&mut crowd_hosts, Time::ZERO), None);
    assert!(crowd_hosts.iter().all(|host| host.log.lines().filter(|line| line.starts_with("act")).count() == 1));
}

#[test]
fn a_sleeper_wakes_on_its_own_tick_and_when_the_clock_goes_back() {
    let behaviour = inline("Tree(SCHEMA, root: Cooldown(1, Steps([Timeout(5, Wait(\"x / 40\")), rest])))");
    let mut twins = Twins::new(&behaviour, 70);
    for _ in 0..3 {
        twins.play(40).unwrap();
        twins.now = Time::from_nanos(twins.now.as_nanos() / 2);
    }
}

#[test]
fn sleepers_keep_their_places_events_and_held_times() {
    let tree = "Selector([Resume([Got(hit, 0.4), Wait(0.3), act(1, 2)]), Cycle([Commit(Wait(0.7)), Shuffle([Wait(1), Fail])])])";
    let graph = "states: { A: (tree: TREE, transitions: [(when: \"!came_from(C)\", held: 1.5, to: B)]), \
                 B: (transitions: [(on: hit, when: \"in(B)\", held: 0.5, to: A)]), C: () }";
    for behaviour in [format!("Tree(SCHEMA, root: {tree})"), format!("Graph(SCHEMA, {})", graph.replace("TREE", tree))]
    {
        let mut twins = Twins::new(&inline(&behaviour), 70);
        for _ in 0..2 {
            twins.play(40).unwrap();
            twins.now = Time::from_nanos(twins.now.as_nanos() / 2);
        }
    }
}

#[test]
fn too_few_hosts_are_a_fault() {
    let behaviour = inline("Tree(SCHEMA, root: Steps([Got(hit), rest]))");
    let Twins { mut crowd, mut crowd_hosts, .. } = Twins::new(&behaviour, 3);
    assert_eq!(crowd.reload(&behaviour, &mut crowd_hosts[..2], Time::ZERO).fault, Some(Fault::NoHost));
    assert_eq!(crowd_hosts[0].log, "");

    // The one that is skipped keeps its event.
    crowd.broadcast(behaviour.bindings().event("hit", &[]).unwrap());
    assert_eq!(crowd.tick(&mut crowd_hosts[..2], Time::ZERO), Some(Fault::NoHost));
    assert!(crowd_hosts.iter().map(|host| host.log.contains("rest")).eq([true, true, false]));
    assert_eq!(crowd.tick(&mut crowd_hosts, Time::ZERO), None);
    assert!(crowd_hosts[2].log.contains("rest"));
}

#[test]
fn chunks_tick_on_threads() {
    let behaviour = inline("Tree(SCHEMA, root: act(x, 1))");
    let Twins { mut crowd, mut crowd_hosts, .. } = Twins::new(&behaviour, Chunk::<Schema>::SIZE + 1);
    std::thread::scope(|scope| {
        for (chunk, hosts) in crowd.chunks_mut().iter_mut().zip(crowd_hosts.chunks_mut(Chunk::<Schema>::SIZE)) {
            let first = chunk.range().start as f32;
            chunk.column_mut::<f32>(variable(0, 0)).fill(first);
            scope.spawn(move || chunk.tick(hosts, Time::ZERO));
        }
    });
    assert!(crowd_hosts[0].log.starts_with("act Some(Float(0.0))"));
    assert!(crowd_hosts[1024].log.starts_with("act Some(Float(1024.0))"));
}
