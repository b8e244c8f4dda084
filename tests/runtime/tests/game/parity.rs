//! Plays the scripts of `tests/games/parity`.

use aicc_runtime::{Behaviour, Call, Dispatch, StatePath, Status, Text};
use aicc_rust_game::{goblin, player};

use crate::tenth;

#[derive(Default)]
struct Stage {
    tick: u64,
    is_grounded: bool,
    trace: String,
}

impl Stage {
    fn note(&mut self, line: &str) {
        self.trace += &format!("{} {line}\n", self.tick);
    }

    fn act(&mut self, name: &str, call: Call<'_>) -> Status {
        let status = if name == "attack" { Status::Success } else { Status::Running };
        self.note(&format!("{} {name} -> {status:?}", if call.starting { "start" } else { "resume" }));
        status
    }
}

macro_rules! actions {
    ($($action:ident $halt:ident),*) => {$(
        fn $action(&mut self, call: Call<'_>) -> Status {
            self.act(stringify!($action), call)
        }

        fn $halt(&mut self) {
            self.note(concat!("halt ", stringify!($action)));
        }
    )*};
}

impl goblin::Host for Stage {
    actions!(flee halt_flee, attack halt_attack, chase halt_chase, patrol halt_patrol, taunt halt_taunt);
}

impl player::Host for Stage {
    fn grounded(&self) -> bool {
        self.is_grounded
    }

    fn play(&mut self, clip: Text<'_>) {
        self.note(&format!("call play(clip: {clip:?})"));
    }

    fn hitbox(&mut self, open: bool) {
        self.note(&format!("call hitbox(open: {open})"));
    }

    fn walk(&mut self, speed: f32) {
        self.note(&format!("call walk(speed: {speed:.1})"));
    }

    fn leap(&mut self, speed: f32) {
        self.note(&format!("call leap(speed: {speed:.1})"));
    }

    fn state_entered(&mut self, state: StatePath<'_>) {
        self.note(&format!("enter {state}"));
    }

    fn state_left(&mut self, state: StatePath<'_>) {
        self.note(&format!("exit {state}"));
    }
}

fn play<S: Dispatch<Stage, Event: Copy, Phase: Copy>>(
    script: &str,
    [first, edited]: [Behaviour<S>; 2],
    events: &[(&str, S::Event)],
    phases: &[(&str, S::Phase)],
) -> String {
    fn named<T: Copy>(all: &[(&str, T)], name: &str) -> T {
        all.iter().find(|(other, _)| *other == name).unwrap().1
    }

    let (mut agent, mut stage, mut sent) = (first.spawn(0), Stage::default(), Vec::new());
    for line in script.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let now = tenth(stage.tick.saturating_sub(1));
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["tick", count] => (0..count.parse().unwrap()).for_each(|_: u32| {
                let now = tenth(stage.tick);
                stage.tick += 1;
                let status = agent.tick(&mut stage, now, &std::mem::take(&mut sent)).status;
                stage.note(&format!("result {status:?}"));
            }),
            ["set", name, number] => agent.set(name, number.parse::<f32>().unwrap(), now).unwrap(),
            ["answer", "grounded", answer] => stage.is_grounded = answer == "true",
            ["send", event] => sent.push(named(events, event)),
            ["phase", phase] => _ = agent.phase(&mut stage, now, named(phases, phase)),
            ["reload"] => _ = agent.reload(&edited, &mut stage, now),
            ["stop"] => agent.stop(&mut stage, now),
            _ => panic!("not a command: {line}"),
        }
    }
    stage.trace
}

#[test]
fn the_goblin_gives_its_trace() {
    let behaviours = [&blob!("goblin")[..], blob!("goblin_edited")].map(|blob| goblin::load(blob).unwrap());
    let trace = play(include_str!("../../../games/parity/goblin.script"), behaviours, &[], &[]);
    assert_eq!(trace, include_str!("../../../games/parity/goblin.trace").replace('\r', ""));
}

#[test]
fn the_player_gives_its_trace() {
    let behaviours = [&blob!("player")[..], blob!("player_edited")].map(|blob| player::load(blob).unwrap());
    let events = [("fire", player::Event::Fire), ("jump", player::Event::Jump)];
    let phases = [("physics", player::Phase::Physics)];
    let trace = play(include_str!("../../../games/parity/player.script"), behaviours, &events, &phases);
    assert_eq!(trace, include_str!("../../../games/parity/player.trace").replace('\r', ""));
}
