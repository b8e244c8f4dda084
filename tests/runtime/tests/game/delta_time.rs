//! Functions that ask for the time since their agent's previous tick.

use aicc_runtime::dynamic::Schema;
use aicc_runtime::{Actions, Behaviour, Call, Crowd, Registry, Status};

use crate::listener::Listener;
use crate::{compile, load, tenth, tree};

const SCHEMA: &str = "actions: { walk: (params: { speed: Float(2), dt: Float(dt) }), rest: (),
    steer: (params: { step: Float(dt) }, instant: true) }";

fn walker(root: &str) -> Behaviour<Schema> {
    load(&format!("Tree(schema: Schema({SCHEMA}), root: {root})"))
}

#[test]
fn an_action_gets_it_unless_the_call_says_otherwise() {
    let mut agent = walker(r#"Parallel([walk, walk(speed: 3, dt: "dt / 2"), Forever(steer)])"#).spawn(0);
    let mut host = Listener::default();
    _ = agent.tick(&mut host, tenth(10), &[]);
    assert_eq!(host.heard(), ["walk 2.0 0.0", "walk 3.0 0.0", "steer 0.0"]);
    // The time between a save and its restore does not count.
    agent.restore(agent.save(tenth(12)), Actions::Resume, &mut host, tenth(900)).unwrap();
    _ = agent.tick(&mut host, tenth(903), &[]);
    assert_eq!(host.heard(), ["walk 2.0 0.5", "walk 3.0 0.25", "steer 0.5"]);
}

#[test]
fn each_member_of_a_crowd_gets_its_own() {
    let mut game = Registry::<Vec<f32>>::builder();
    game.action("walk", ["speed", "dt"], |steps: &mut Vec<f32>, _: Call, _: f32, dt: f32| {
        steps.push(dt);
        Status::Running
    });
    let mut crowd = Crowd::new(&game.finish().unwrap().load(&tree(SCHEMA, "walk")).unwrap());
    let mut hosts = Vec::from([0, 1].map(|seed| crowd.spawn(seed)).map(|_| Vec::new()));
    for frame in 0..5 {
        assert_eq!(crowd.tick_where(&mut hosts, tenth(frame), |index, _| index == 0 || frame % 4 == 0), None);
    }
    assert_eq!(hosts, [vec![0.0, 0.1, 0.1, 0.1, 0.1], vec![0.0, 0.4]]);
}

#[test]
fn only_a_behaviour_that_calls_such_a_function_pays() {
    assert_eq!(["rest", "walk(dt: 0.1)", "walk"].map(|root| walker(root).agent_size()), [2, 2, 14]);
}

#[test]
fn nothing_else_can_have_it_as_a_default() {
    for fields in [
        "params: { step: Float(dt) }",
        "vars: { step: Float(dt) }",
        "schema: Schema(actions: { walk: (memory: { step: Float(dt) }) })",
        "schema: Schema(actions: { walk: (params: { step: Int(dt) }) })",
        r#"schema: Schema(actions: { walk: (params: { step: Float("dt * 2") }) })"#,
    ] {
        assert!(compile(&format!("Tree({fields}, root: Hold)")).blob.is_none(), "{fields}");
    }
}
