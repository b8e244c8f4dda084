//! Saves stretches of random games as scenarios, which must pass and expect what the agent did.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::syntax::ValueKind;
use aicc_compiler::{Compiler, Disk, Overlay, Sources, model, syntax};
use aicc_conformance::{Files, Played};
use aicc_exercise::InMemory;
use aicc_runtime::dynamic::{Group, GroupCall, GroupLayout, Host, Invocation, Schema};
use aicc_runtime::format::{EntryKind, Interface, Item, Raw};
use aicc_runtime::glue::ListBuffer;
use aicc_runtime::record::Recording;
use aicc_runtime::{Agent, Behaviour, Handle, Recorder, Status, Time, Type, Value};
use aicc_simulator::{FailureKind, ScenarioError, Transcript, play, scenario_of};
use fastrand::Rng;

use crate::crowds::tuned_value;
use crate::playing::trace;
use crate::recording::model_of;

/// Replies at random, and notes the actions that it is asked for.
struct Game {
    rng: Rng,
    groups: Vec<Group>,
    /// Such as `start chase`.
    heard: Vec<String>,
}

fn any_value<'a>(rng: &mut Rng, schema: Interface<'a>, item: Item<'a>) -> Value<'a> {
    let mut float = || [0.0, 1.0, 2.5, 50.0, 250.0, rng.f32() * 20.0 - 5.0][rng.usize(..6)];
    match item.ty() {
        Some(Type::Float) => Value::Float(float()),
        Some(Type::Vec2) => Value::Vec2([float(), float()].into()),
        Some(Type::Vec3) => Value::Vec3([float(), float(), float()].into()),
        Some(Type::Int) => Value::Int(rng.i32(-1..5)),
        Some(Type::Handle) => Value::Handle([Handle::NONE, Handle::new(0), Handle::new(1 << 40)][rng.usize(..3)]),
        Some(Type::Enum(name)) => {
            let variants = Vec::from_iter(schema.find(EntryKind::Enum, name).unwrap().members());
            Value::Variant(rng.choice(variants).unwrap().name())
        }
        _ => Value::Bool(rng.bool()),
    }
}

impl Game {
    /// Writes some of the `Out` arguments, and makes up an answer.
    fn reply(&mut self, call: &mut Invocation<'_>) -> Raw {
        let schema = call.schema.interface();
        for out in call.function.parameters().filter(|parameter| parameter.kind() == EntryKind::OutParameter) {
            _ = self.rng.bool().then(|| call.write(out, any_value(&mut self.rng, schema, out)));
        }
        schema
            .encode(call.function.ty().unwrap_or(Type::Bool), any_value(&mut self.rng, schema, call.function))
            .unwrap()
    }

    /// Does to the agent and its groups what a game may between two ticks.
    fn meddle(&mut self, agent: &mut Agent<Schema>, model: &model::Behaviour, now: Time) {
        let (behaviour, rng) = (agent.behaviour().clone(), &mut self.rng);
        let schema = behaviour.bindings().interface();
        for variable in schema.of_kind(EntryKind::Variable) {
            _ = (rng.u8(..4) == 0).then(|| agent.set(variable.name(), any_value(rng, schema, variable), now));
        }
        for variable in &model.vars {
            _ = (rng.u8(..20) == 0).then(|| agent.set(&variable.declaration.name, variable.ty.zero().value(), now));
        }
        for param in behaviour.params() {
            _ = (rng.u8(..8) == 0).then(|| match tuned_value(rng, param.default) {
                Some(value) => agent.tune(param.name, value),
                None => agent.untune(param.name),
            });
        }
        for item in schema.items().filter(|item| item.kind().is_group_variable()) {
            let group = self.groups.iter_mut().find(|group| group.name() == item.split_name().0).unwrap();
            _ = (rng.u8(..6) == 0).then(|| group.set(item.split_name().1, any_value(rng, schema, item), now));
        }
        for event in schema.of_kind(EntryKind::Event) {
            let fields = Vec::from_iter(event.members().map(|field| (field.name(), any_value(rng, schema, field))));
            if rng.u8(..6) == 0 {
                agent.send(behaviour.bindings().event(event.name(), &fields).unwrap());
            }
        }
    }
}

impl Host for Game {
    fn ask(&mut self, mut call: Invocation<'_>) -> Raw {
        self.reply(&mut call)
    }

    fn list(&mut self, mut call: Invocation<'_>, list: &mut ListBuffer) {
        let length = if self.rng.u8(..) == 0 { 300 } else { self.rng.usize(..4) };
        (0..length).for_each(|_| list.push(self.reply(&mut call)));
    }

    fn call(&mut self, mut call: Invocation<'_>) {
        self.heard.push(format!("call {}", call.function.name()));
        self.reply(&mut call);
    }

    fn act(&mut self, mut call: Invocation<'_>, starting: bool, _: Time, memory: &mut [u8]) -> Status {
        self.heard.extend(starting.then(|| format!("start {}", call.function.name())));
        self.reply(&mut call);
        self.rng.fill(memory);
        *[Status::Success, Status::Failure].get(self.rng.usize(..8)).unwrap_or(&Status::Running)
    }

    fn halt(&mut self, action: Item<'_>, _: &[u8]) {
        self.heard.push(format!("halt {}", action.name()));
    }

    /// Now and then others hold all of a token.
    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        let is_refused = call.entry.kind() == EntryKind::Token && self.rng.u8(..4) == 0;
        self.groups.iter_mut().find_map(|group| group.serve(&call)).filter(|_| !is_refused).unwrap_or_default()
    }
}

/// What else may happen to an agent between two ticks.
#[derive(Clone, Copy, PartialEq)]
enum Upsets {
    None,
    /// It is stopped or rolled back, or the clock is reset.
    Some,
}

/// A scenario, and what the game heard in its ticks.
struct Saved {
    text: String,
    heard: Vec<String>,
    is_from_the_start: bool,
}

/// Plays a random game, and saves its ticks from a random one on.
fn save(model: &Arc<model::Behaviour>, seed: u64, upsets: Upsets) -> Result<Saved, ScenarioError> {
    let schema = Schema::new(lower::schema(&model.schema)).unwrap();
    let behaviour = Behaviour::load(schema.clone(), &lower::behaviour(model, Detail::Places).unwrap().blob).unwrap();
    let mut rng = Rng::with_seed(behaviour.fingerprint() ^ seed);
    let groups = GroupLayout::all(schema.interface()).keys().filter_map(|name| Group::new(&schema, name)).collect();
    let mut game = Game { rng: rng.fork(), groups, heard: Vec::new() };
    let phases = Vec::from_iter(schema.interface().of_kind(EntryKind::Phase).filter_map(|it| schema.phase(it.name())));
    let (early, late) = phases.split_at(phases.len() / 2);
    let (mut agent, mut recorder) = (behaviour.spawn(rng.u64(..)), Recorder::new(16 << 20));
    let (first, is_steady, mut now) = (rng.u64(..20).saturating_sub(4) + 1, rng.bool(), Time::from_secs_f64(1e4));
    let mut earlier = agent.snapshot();
    for tick in 1..first + 20 {
        now = now + Duration::from_nanos(if is_steady { 250_000_000 } else { rng.u64(1..600_000_000) });
        let heard = game.heard.len();
        match rng.u8(..30) {
            0 if upsets == Upsets::Some => agent.stop(&mut game, now),
            1 if upsets == Upsets::Some => agent.roll_back(&earlier).unwrap(),
            2 if upsets == Upsets::Some && early.is_empty() => now = Time::ZERO,
            3..10 => earlier = agent.snapshot(),
            _ => {}
        }
        game.heard.truncate(if tick <= first { 0 } else { heard });
        game.meddle(&mut agent, model, now);
        early.iter().for_each(|&phase| _ = recorder.phase(&mut agent, &mut game, now, phase));
        let outcome = recorder.tick(&mut agent, &mut game, now, &[]);
        late.iter().for_each(|&phase| _ = recorder.phase(&mut agent, &mut game, now, phase));
        // A graph that never settles is slow, and shows all that it has in one tick.
        if outcome.fault.is_some() && tick >= first {
            break;
        }
    }
    let (bytes, name) = (recorder.to_bytes(), model.source.path().file_name().unwrap().to_str().unwrap());
    let text = scenario_of(&Recording::read(&bytes).unwrap()[0], model, name, first..=u64::MAX)?;
    Ok(Saved { text, heard: game.heard, is_from_the_start: first == 1 })
}

/// Plays a scenario that lies beside a behaviour, and has no warning.
fn played(sources: impl Sources, behaviour: &Path, text: &str, detail: Detail) -> Transcript {
    let path = behaviour.with_file_name("saved.test.ron");
    let compiled = Compiler::new(Overlay::new(sources).with(&path, text)).compile(&path);
    let own = compiled.diagnostics.iter().find(|diagnostic| diagnostic.path().ends_with("saved.test.ron"));
    let (Some(model::File::Scenario(scenario)), None) = (compiled.model, own) else { panic!("{own:?}\n{text}") };
    let mut transcript = Transcript::default();
    play(&scenario, detail, &mut transcript).unwrap();
    transcript
}

fn check<S: Sources>(sources: impl Fn() -> S, model: &Arc<model::Behaviour>, seed: u64) -> Result<(), String> {
    for upsets in [Upsets::None, Upsets::Some] {
        let Saved { text, heard, is_from_the_start } = save(model, seed, upsets).map_err(|error| error.to_string())?;
        let require = |holds: bool, what: &str| holds.then_some(()).ok_or_else(|| format!("{what}:\n{text}"));
        require(syntax::format(&text).is_ok_and(|formatted| formatted == text), "it is not formatted")?;
        let (restores, most) = (text.matches("Restore(").count(), usize::from(!is_from_the_start));
        require(upsets == Upsets::Some || restores <= most, "it restores more than it must")?;
        for detail in [Detail::Places, Detail::Probes] {
            let Transcript { trace, failures } = played(sources(), model.source.path(), &text, detail);
            require(failures.is_empty(), "it fails")?;
            let calls = trace.iter().map(|line| Vec::from_iter(line.split([' ', '(']).skip(1).take(2)));
            let calls = calls.filter(|words| matches!(words[0], "start" | "halt" | "call")).map(|it| it.join(" "));
            require(calls.eq(heard.iter().cloned()), "the game heard other calls")?;
        }
    }
    Ok(())
}

fn saves_what_was_seen(files: &Files) -> Result<Played, String> {
    let played = trace(InMemory(files), &files[0].0, Detail::Stripped)?;
    let files = with_behaviour_apart(files);
    check(|| InMemory(&files), &model_of(&files), 0).map(|()| played)
}

/// A game runs a behaviour from a file of its own, where a generated scenario may have it inline.
fn with_behaviour_apart(files: &Files) -> Files {
    let text = &files[0].1;
    let ValueKind::Call(scenario) = &syntax::parse(text).root.kind else { panic!("{text}") };
    let behaviour = &text[scenario.fields[0].value.span.range()];
    let apart = (!behaviour.starts_with('"')).then(|| ("apart.ron".into(), behaviour.into()));
    apart.into_iter().chain(files.iter().cloned()).collect()
}

#[test]
fn generated_trees_are_saved() {
    aicc_conformance::trees_agree(&saves_what_was_seen, 0..20);
}

#[test]
fn generated_graphs_are_saved() {
    aicc_conformance::graphs_agree(&saves_what_was_seen, 0..15);
}

#[test]
fn generated_behaviours_with_random_numbers_are_saved() {
    aicc_conformance::edits_keep_the_invariants(&saves_what_was_seen, 0..15);
}

fn example(name: &str) -> Arc<model::Behaviour> {
    let path = format!("{}/../../trees/{name}.ron", env!("CARGO_MANIFEST_DIR"));
    let Some(model::File::Behaviour(model)) = Compiler::new(Disk).compile(path).model else { panic!("{name}") };
    model
}

#[test]
fn the_examples_are_saved() {
    let seeds = std::env::var("AICC_SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    for model in ["boss", "hunter", "squad/shooter", "squad/elite"].map(example) {
        (0..seeds).for_each(|seed| check(|| Disk, &model, seed).unwrap_or_else(|why| panic!("seed {seed}: {why}")));
    }
}

#[test]
fn what_an_instant_action_wrote_is_saved() {
    let text = r#"Tree(
        schema: Schema(actions: { pick: (params: { got: Out(Int) }, instant: true), go: (params: { to: Int }) }),
        vars: { x: Int },
        root: Steps([pick(x), pick(x), go(x)]),
    )"#;
    let files = [("picker.ron".into(), text.into())];
    (0..4).for_each(|seed| check(|| InMemory(&files), &model_of(&files), seed).unwrap());
}

#[test]
fn after_an_edit_only_the_expects_that_it_changes_fail() {
    let boss = example("boss");
    let saves = (0..).map(|seed| save(&boss, seed, Upsets::None).unwrap().text);
    let text = saves.take(50).find(|text| text.contains("Restore(") && text.contains("Boss_Stunned")).unwrap();
    let edited = boss.source.text().replace("Boss_Stunned", "Boss_Dazed").replace("Dead: (", "Away: (), Dead: (");
    let sources = Overlay::new(Disk).with(boss.source.path(), edited);

    let failures = played(sources, boss.source.path(), &text, Detail::Places).failures;
    assert_eq!(failures.len(), text.split("Expect(").filter(|part| part.contains("Boss_Stunned")).count());
    for failure in failures {
        let FailureKind::Expect { expected, actual, .. } = failure.kind else { panic!("{failure:?}") };
        assert_eq!(expected.concat().replace("Boss_Stunned", "Boss_Dazed"), actual.concat());
    }
}

#[test]
fn steady_frames_are_one_step_whatever_their_rounding() {
    let files = [("idle.ron".into(), "Tree(root: Wait(100))".into())];
    let (model, behaviour) = (model_of(&files), crate::load(&files[0].1));
    for rate in [60, 144] {
        let (mut agent, mut recorder) = (behaviour.spawn(0), Recorder::new(1 << 20));
        let mut game = Game { rng: Rng::with_seed(0), groups: Vec::new(), heard: Vec::new() };
        for frame in 0..300 {
            recorder.tick(&mut agent, &mut game, Time::from_secs_f64(f64::from(frame) / f64::from(rate)), &[]);
        }
        let bytes = recorder.to_bytes();
        let recording = &Recording::read(&bytes).unwrap()[0];
        for first in 1..5 {
            let text = scenario_of(recording, &model, "idle.ron", first..=300).unwrap();
            assert!(text.contains(&format!("dt: \"1 / {rate}\"")) && text.lines().count() < 24, "{text}");
        }
        assert_eq!(scenario_of(recording, &model, "idle.ron", 301..=400), Err(ScenarioError::NoTicks));
    }
}
