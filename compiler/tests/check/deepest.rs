//! Runs the deepest behaviours that compile, on the stack that Windows gives the main thread.

use aicc_compiler::lower;
use aicc_compiler::model::File;
use aicc_runtime::dynamic::{Host, Invocation, Schema};
use aicc_runtime::format::{Item, Raw};
use aicc_runtime::glue::Observation;
use aicc_runtime::limits::{ACTIVE_LEAVES, DEPTH};
use aicc_runtime::{Actions, Behaviour, Crowd, Status, Time, View};

use crate::assert_clean;
use crate::limits::{line, nested, on_small_stack};

const NOW: Time = Time::ZERO;

const MEMBERS: usize = 3;

/// Counts the actions that run and the states that are active.
#[derive(Clone, Debug, Default, PartialEq)]
struct Census {
    actions: usize,
    states: usize,
}

impl Host for Census {
    fn ask(&mut self, _: Invocation<'_>) -> Raw {
        Raw::ZERO
    }

    fn call(&mut self, _: Invocation<'_>) {}

    fn act(&mut self, _: Invocation<'_>, starting: bool, _: Time, _: &mut [u8]) -> Status {
        self.actions += usize::from(starting);
        Status::Running
    }

    fn halt(&mut self, _: Item<'_>, _: &[u8]) {
        self.actions -= 1;
    }

    fn observe(&mut self, _: &Schema, observation: Observation) {
        match observation {
            Observation::Enter(_) => self.states += 1,
            Observation::Exit(_) => self.states -= 1,
            Observation::Fault(fault) => panic!("{fault}"),
            _ => {}
        }
    }
}

fn load(text: &str) -> Behaviour<Schema> {
    let compiled = line(text.into());
    assert_clean(&compiled);
    let Some(File::Behaviour(model)) = &compiled.model else { panic!("{text} is no behaviour") };
    Behaviour::load(Schema::new(lower::schema(&model.schema)).unwrap(), &compiled.blob.unwrap()).unwrap()
}

/// Takes an agent, and then a crowd, through all that recurses. `attack` is at the bottom, under so many `states`.
fn survives(text: &str, states: usize) {
    let is_at_bottom = |view: View<'_>| {
        let levels = view.active_states().map(|state| state.path.to_string().split('.').count()).max();
        view.running_nodes().any(|node| node.depth + 1 == DEPTH) && levels.unwrap_or(0) == states
    };
    on_small_stack(|| {
        let deep = load(text);
        // A change at the very bottom, then one of everything, and back.
        let edits = [load(&text.replace("attack", "move_to")), load("node: flee"), deep.clone()];
        let events = ["jump", "land"].map(|name| deep.bindings().event(name, &[]).unwrap());
        let physics = deep.bindings().phase("physics").unwrap();

        let (mut agent, host) = (deep.spawn(0), &mut Census::default());
        for sent in [&[][..], &[], &events] {
            agent.tick(host, NOW, sent);
            agent.phase(host, NOW, physics);
            assert!(is_at_bottom(agent.view(NOW)));
        }
        for into in [&deep, &edits[0]] {
            let (mut restored, host) = (into.spawn(1), &mut host.clone());
            restored.restore(agent.save(NOW), Actions::Resume, host, NOW).unwrap();
            restored.tick(host, NOW, &[]);
            assert!(is_at_bottom(restored.view(NOW)));
        }
        for edit in &edits {
            agent.reload(edit, host, NOW);
            agent.tick(host, NOW, &[]);
        }
        assert!(is_at_bottom(agent.view(NOW)));
        agent.stop(host, NOW);
        assert_eq!(*host, Census::default());

        let (mut crowd, mut hosts) = (Crowd::new(&deep), vec![Census::default(); MEMBERS]);
        let members: [_; MEMBERS] = std::array::from_fn(|seed| crowd.spawn(seed as u64));
        for edit in &edits {
            _ = crowd.tick(&mut hosts, NOW);
            events.iter().for_each(|event| _ = crowd.send(members[0], event.clone()));
            _ = crowd.tick(&mut hosts, NOW);
            _ = crowd.phase(&mut hosts, NOW, physics);
            _ = crowd.reload(edit, &mut hosts, NOW);
        }
        _ = crowd.tick(&mut hosts, NOW);
        for (member, host) in members.into_iter().zip(&mut hosts) {
            assert!(is_at_bottom(crowd.agent(member).unwrap().view(NOW)));
            _ = crowd.remove(member, host, NOW);
            assert_eq!(*host, Census::default());
        }
    });
}

fn deepest_tree((open, close): (&str, &str)) -> String {
    nested(open, "attack", close, DEPTH - 1)
}

const PARALLEL: (&str, &str) = ("Parallel([flee, ", "])");

#[test]
fn nodes() {
    let cleanup = ("Finally(", ", [Set(ammo, 1)])");
    for level in [("Steps([", "])"), ("Utility([(health, ", ")])"), ("Timeout(9, ", ")"), cleanup, PARALLEL] {
        survives(&format!("node: {}", deepest_tree(level)), 0);
    }
}

#[test]
fn states_and_layers_around_parallel_nodes() {
    let hooks = "enter: [Set(ammo, 1)], exit: [Set(ammo, 2)], phases: { physics: [Set(ammo, 3)] }";
    let level = |kind: &str, sibling: &str| format!("{hooks}, {kind}: {{ {sibling} S: (");
    let tree = format!("tree: {}", deepest_tree(PARALLEL));
    let widest = nested(&level("layers", "T: (),"), &tree, ") }", ACTIVE_LEAVES - 1);
    for inside in [
        nested(&level("states", ""), &tree, ") }", DEPTH - 1),
        nested(&level("layers", ""), &widest, ") }", DEPTH - ACTIVE_LEAVES),
    ] {
        let away = "Away: (transitions: [(on: land, to: Deep, history: Deep)])";
        survives(&format!("graph: states: {{ Deep: ({inside}, transitions: [(on: jump, to: Away)]), {away} }}"), DEPTH);
    }
}
