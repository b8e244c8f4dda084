//! Holds a crowd against the same agents ticked alone, through generated bindings.
//!
//! A crowd has a loop of its own for each action only with such bindings, and only in a release build. So these tests
//! are all that holds those loops, and `.ci/run` runs them with `--release`.

use std::cell::RefCell;
use std::fmt::{Debug, Write};
use std::time::Duration;

use aicc_runtime::glue::Data;
use aicc_runtime::{
    Agent, Behaviour, Call, Crowd, Dispatch, Handle, Member, StatePath, Status, Text, Time, Value, Variable, Vec2, Vec3,
};
use aicc_rust_game::knight::{ChaseMemory, Stance};
use aicc_rust_game::{goblin, knight, player};
use fastrand::Rng;

mod boss {
    include!(concat!(env!("OUT_DIR"), "/boss.rs"));
}

mod hunter {
    include!(concat!(env!("OUT_DIR"), "/hunter.rs"));
}

/// In release, two full chunks and a part of a third.
const AGENTS: u64 = if cfg!(debug_assertions) { 40 } else { 2500 };
const FRAMES: usize = 60;

/// One agent's game. It answers at random, and writes down every call.
#[derive(Clone)]
struct Witness {
    rng: RefCell<Rng>,
    log: RefCell<String>,
}

impl Witness {
    /// Writes a call down, and gives the random numbers from which to answer it.
    fn note(&self, name: &str, arguments: impl Debug) -> Rng {
        writeln!(self.log.borrow_mut(), "{name} {arguments:?}").unwrap();
        self.rng.borrow_mut().fork()
    }
}

fn any_status(mut rng: Rng) -> Status {
    *[Status::Success, Status::Failure].get(rng.usize(..6)).unwrap_or(&Status::Running)
}

fn any_handle(rng: &mut Rng) -> Handle {
    Handle::new(rng.u64(1..100))
}

fn any_stance(rng: &mut Rng) -> Stance {
    rng.choice([Stance::Stand, Stance::Crouch, Stance::Prone]).unwrap()
}

fn any_vec3(rng: &mut Rng) -> Vec3 {
    [rng.f32(), rng.f32(), rng.f32()].into()
}

/// Methods that return nothing: instant actions, and what a host only hears of.
macro_rules! instant {
    ($($name:ident($($parameter:ident: $type:ty),*)),*) => {$(
        fn $name(&mut self, $($parameter: $type),*) {
            self.note(stringify!($name), ($($parameter,)*));
        }
    )*};
}

/// Lasting actions that have no memory, each with the method that halts it.
macro_rules! lasting {
    ($($name:ident($($parameter:ident: $type:ty),*) $halt:ident),*) => {$(
        fn $name(&mut self, call: Call<'_>, $($parameter: $type),*) -> Status {
            any_status(self.note(stringify!($name), (call, $($parameter,)*)))
        }

        instant!($halt());
    )*};
}

impl goblin::Host for Witness {
    lasting!(flee() halt_flee, attack() halt_attack, chase() halt_chase, patrol() halt_patrol, taunt() halt_taunt);
}

impl player::Host for Witness {
    instant!(play(clip: Text<'_>), hitbox(open: bool), walk(speed: f32), leap(speed: f32));
    instant!(state_entered(state: StatePath<'_>), state_left(state: StatePath<'_>));

    fn grounded(&self) -> bool {
        self.note("grounded", ()).bool()
    }
}

impl hunter::Host for Witness {
    instant!(play(clip: Text<'_>), turn(degrees: f32), advance(units: f32), look_at(at: Handle), kill(prey: Handle));

    fn find_target(&self, range: f32, found: &mut Handle) -> bool {
        let mut rng = self.note("find_target", (range, *found));
        *found = any_handle(&mut rng);
        rng.bool()
    }

    fn alive(&self, target: Handle) -> bool {
        self.note("alive", target).f32() < 0.9
    }

    fn distance_to(&self, target: Handle) -> f32 {
        self.note("distance_to", target).f32().powi(2) * 14.0
    }

    fn angle_to(&self, target: Handle) -> f32 {
        (self.note("angle_to", target).f32() * 8.0 - 4.0).powi(3)
    }

    fn clip_length(&self, clip: Text<'_>) -> f32 {
        self.note("clip_length", clip).f32()
    }
}

impl boss::Host for Witness {
    instant!(play(clip: Text<'_>), strike(radius: f32, damage: f32), summon(count: i32));
    instant!(halt_charge(memory: &boss::ChargeMemory));
    lasting!(chase(speed: f32) halt_chase, wind_up(radius: f32) halt_wind_up);

    fn charge(&mut self, call: Call<'_, boss::ChargeMemory>, speed: f32, damage: f32) -> Status {
        let mut rng = self.note("charge", (&call, speed, damage));
        call.memory.heading.x += rng.f32();
        any_status(rng)
    }
}

impl knight::Host for Witness {
    instant!(play(clip: Text<'_>), report(a: bool, b: i32, c: f32, d: Vec2, e: Vec3, f: Handle, g: Stance));
    instant!(halt_chase(memory: &ChaseMemory), halt_reload(), event_raised(event: knight::Event));
    instant!(state_entered(state: StatePath<'_>), state_left(state: StatePath<'_>));
    lasting!(rest() halt_rest);

    fn in_range(&self, range: f32) -> bool {
        self.note("in_range", range).bool()
    }

    fn find_enemy(&self, found: &mut Handle) -> bool {
        let mut rng = self.note("find_enemy", *found);
        *found = any_handle(&mut rng);
        rng.bool()
    }

    fn clip_length(&self, clip: Text<'_>) -> f32 {
        self.note("clip_length", clip).f32()
    }

    fn best_stance(&self) -> Stance {
        any_stance(&mut self.note("best_stance", ()))
    }

    fn chase(&mut self, call: Call<'_, ChaseMemory>, speed: f32) -> Status {
        let mut rng = self.note("chase", (&call, speed));
        let (gait, from) = (any_stance(&mut rng), any_vec3(&mut rng));
        *call.memory = ChaseMemory { tired: rng.bool(), steps: call.memory.steps - 1, gait, from };
        any_status(rng)
    }

    fn reload(&mut self, call: Call<'_>, rounds: &mut i32) -> Status {
        let mut rng = self.note("reload", (call, *rounds));
        *rounds = rng.i32(0..30);
        any_status(rng)
    }
}

/// A member of the crowd, and the lone agent that gets the same inputs.
struct Twin<S: Dispatch<Witness>> {
    member: Member,
    agent: Agent<S>,
    host: Witness,
    events: Vec<S::Event>,
}

/// A crowd, and a twin for each of its members.
struct Twins<S: Dispatch<Witness>> {
    crowd: Crowd<S>,
    hosts: Vec<Witness>,
    twins: Vec<Twin<S>>,
    now: Time,
    rng: Rng,
}

impl<S: Dispatch<Witness, Event: Copy, Phase: Copy>> Twins<S> {
    fn new(behaviour: &Behaviour<S>) -> Self {
        let (mut crowd, mut hosts, mut twins) = (Crowd::new(behaviour), Vec::new(), Vec::new());
        for seed in 0..AGENTS {
            let host = Witness { rng: Rng::with_seed(seed).into(), log: RefCell::default() };
            hosts.push(host.clone());
            twins.push(Twin { member: crowd.spawn(seed), agent: behaviour.spawn(seed), host, events: Vec::new() });
        }
        Twins { crowd, hosts, twins, now: Time::ZERO, rng: Rng::with_seed(13) }
    }

    /// Gives one agent in five a new value.
    fn vary<T: Data + Into<Value<'static>>>(&mut self, name: &str, variable: Variable<T>, any: fn(&mut Rng) -> T) {
        for twin in &mut self.twins {
            if self.rng.usize(..5) == 0 {
                let value = any(&mut self.rng);
                twin.agent.set(name, value, self.now).unwrap();
                assert!(self.crowd.set(twin.member, variable, value));
            }
        }
    }

    /// Sends one agent in twelve an event.
    fn send(&mut self, any: fn(&mut Rng) -> S::Event) {
        for twin in &mut self.twins {
            if self.rng.usize(..12) == 0 {
                let event = any(&mut self.rng);
                twin.events.push(event);
                assert!(self.crowd.send(twin.member, event));
            }
        }
    }

    /// Runs a tick and then the phases, and gives the calls that were made.
    fn frame(&mut self, phases: &[S::Phase]) -> String {
        self.now = self.now + Duration::from_millis(self.rng.u64(..5) * 50);
        _ = self.crowd.tick(&mut self.hosts, self.now);
        let mut faults = vec![None; self.twins.len()];
        self.crowd.faults().for_each(|(member, fault)| faults[member.index()] = Some(fault));
        for Twin { member, agent, host, events } in &mut self.twins {
            let outcome = agent.tick(host, self.now, &std::mem::take(events));
            assert_eq!((self.crowd.status(*member), faults[member.index()]), (Some(outcome.status), outcome.fault));
        }
        for &phase in phases {
            let faults = self.twins.iter_mut().map(|twin| twin.agent.phase(&mut twin.host, self.now, phase));
            let has_fault = faults.flatten().count() > 0;
            assert_eq!(self.crowd.phase(&mut self.hosts, self.now, phase).is_some(), has_fault);
        }

        let mut calls = String::new();
        for Twin { member, agent, host, .. } in &self.twins {
            let log = host.log.take();
            assert_eq!(self.hosts[member.index()].log.take(), log, "{member:?} at {:?}", self.now);
            assert_eq!(self.crowd.agent(*member).unwrap().snapshot(), agent.snapshot(), "{member:?} at {:?}", self.now);
            calls += &log;
        }
        calls
    }

    /// `actions` are those that must be called at some time, or their loops would go untested.
    fn play(mut self, phases: &[S::Phase], actions: &[&str], give_inputs: impl Fn(&mut Self)) {
        let mut uncalled = actions.to_vec();
        for _ in 0..FRAMES {
            give_inputs(&mut self);
            let calls = self.frame(phases);
            uncalled.retain(|&action| !calls.lines().any(|line| line.split(' ').next() == Some(action)));
        }
        assert_eq!(uncalled, [""; 0]);
    }
}

#[test]
fn goblins() {
    Twins::new(&goblin::load(blob!("goblin")).unwrap()).play(&[], &["flee", "attack", "chase", "patrol"], |twins| {
        twins.vary("health", goblin::variables::HEALTH, |rng| rng.f32() * 100.0);
        twins.vary("distance", goblin::variables::DISTANCE, |rng| rng.f32() * 15.0);
    });
}

#[test]
fn players() {
    let twins = Twins::new(&player::load(blob!("player")).unwrap());
    twins.play(&[player::Phase::Physics], &["play", "hitbox", "walk", "leap"], |twins| {
        twins.vary("move_x", player::variables::MOVE_X, |rng| rng.f32() * 0.4 - 0.2);
        twins.vary("move_y", player::variables::MOVE_Y, |rng| rng.f32() * 0.3 - 0.15);
        twins.send(|_| player::Event::Fire);
        twins.send(|_| player::Event::Jump);
    });
}

#[test]
fn hunters() {
    let twins = Twins::new(&hunter::load(blob!("hunter")).unwrap());
    twins.play(&[hunter::Phase::Late, hunter::Phase::Early], &["play", "turn", "advance", "look_at", "kill"], |_| {});
}

#[test]
fn bosses() {
    let twins = Twins::new(&boss::load(blob!("boss")).unwrap());
    twins.play(&[], &["play", "chase", "wind_up", "strike", "charge", "summon"], |twins| {
        twins.vary("health", boss::variables::HEALTH, |rng| rng.f32() * 400.0 - 5.0);
        twins.vary("distance", boss::variables::DISTANCE, |rng| rng.f32() * 10.0);
        twins.send(|rng| boss::Event::Hit { damage: rng.f32() * 60.0 });
    });
}

#[test]
fn knights() {
    use knight::{Event, Phase, variables};
    for (blob, actions) in [
        (&blob!("duel")[..], &["chase", "rest", "reload", "play", "report"][..]),
        (blob!("every_node"), &["chase", "reload", "play"]),
        (blob!("every_field"), &["chase", "reload", "play"]),
        (blob!("restless"), &[]),
    ] {
        Twins::new(&knight::load(blob).unwrap()).play(&[Phase::Physics, Phase::Late], actions, |twins| {
            twins.vary("health", variables::HEALTH, |rng| rng.f32() * 150.0);
            twins.vary("alert", variables::ALERT, |rng| rng.f32() < 0.05);
            twins.vary("ammo", variables::AMMO, |rng| rng.i32(0..9));
            twins.vary("heading", variables::HEADING, |rng| [rng.f32(), rng.f32()].into());
            twins.vary("position", variables::POSITION, any_vec3);
            twins.send(|_| Event::Cried);
            twins.send(|rng| {
                let (from, by, how) = (any_vec3(rng), any_handle(rng), any_stance(rng));
                Event::Hit { damage: rng.i32(0..10), from, by, how }
            });
        });
    }
}
