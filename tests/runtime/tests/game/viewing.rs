//! Looking into an agent by name.

use aicc_runtime::{Call, Registry, Status, Time, Value, ValueError, Variable, Vec3};

use crate::{compile, tenth, tree};

#[test]
fn a_running_node_has_the_name_that_its_file_gives_it() {
    let mut game = Registry::<()>::builder();
    game.action("rest", [], |_: &mut (), _: Call| Status::Running);
    let blob = tree("actions: { rest: () }", r#"Named("nap", Race([rest, Wait(9)]))"#);
    let mut agent = game.finish().unwrap().load(&blob).unwrap().spawn(0);
    agent.tick(&mut (), tenth(0), &[]);
    assert_eq!(
        Vec::from_iter(agent.view(tenth(0)).running_nodes().map(|it| (it.name, it.is_action, it.label, it.depth))),
        [("Named", false, Some("nap"), 0), ("Race", false, None, 1), ("rest", true, None, 2), ("Wait", false, None, 2)]
    );
}

#[test]
fn the_compilers_own_variables_neither_show_nor_hide_the_games() {
    let source = r#"Graph(
        schema: Schema(events: [hit(damage: Int)]),
        vars: { sum: Float },
        states: { On: (transitions: [(on: hit, do: [Set(sum, "dt + hit.damage")])]) },
    )"#;
    let mut game = Registry::<()>::builder();
    game.event_with::<i32>("hit", ["damage"]);
    game.variable("dt", 7);
    let mut agent = game.finish().unwrap().load(&compile(source).blob.unwrap()).unwrap().spawn(0);
    assert_eq!(agent.view(tenth(0)).get("hit.damage"), None);
    assert_eq!(agent.set("hit.damage", 1, tenth(0)), Err(ValueError::UnknownName));
    assert_eq!(agent.set("dt", 8, tenth(0)), Ok(()));
    assert_eq!(agent.view(tenth(0)).get("dt"), Some(Value::Int(8)));
}

#[test]
fn the_key_of_another_schema_is_no_panic() {
    let foreign: Variable<Vec3> = Registry::<()>::builder().variable("far", Vec3::default());
    let mut agent = Registry::<()>::builder().finish().unwrap().load(&tree("", "Hold")).unwrap().spawn(0);
    agent.blackboard_mut().set(foreign, [1.0; 3].into());
    assert_eq!(agent.blackboard().get(foreign), Vec3::default());
}

#[test]
fn the_key_of_another_registry_goes_by_name_and_type() {
    let (mut other, mut game) = (Registry::<()>::builder(), Registry::<()>::builder());
    let (health, absent, mistyped) =
        (other.variable("health", 0.0), other.variable("gold", 0.0), other.variable("ammo", 0.0));
    let (ammo, own_health) = (game.variable("ammo", 3), game.variable("health", 100.0));
    let mut agent = game.finish().unwrap().load(&tree("", "Hold")).unwrap().spawn(0);
    for (key, value) in [(health, 5.0f32), (absent, 6.0), (mistyped, 7.0)] {
        agent.blackboard_mut().set(key, value);
    }
    assert_eq!([own_health, health, absent].map(|key| agent.blackboard().get(key)), [5.0, 5.0, 0.0]);
    assert_eq!(agent.blackboard().get(ammo), 3);
}

#[test]
fn the_events_and_phases_of_another_registry_go_by_name_and_type() {
    let (mut other, mut game) = (Registry::<()>::builder(), Registry::<()>::builder());
    let (absent, mistyped) = (other.event("sneeze"), other.event_with::<f32>("heal", ["by"]).with(9.0));
    let (hit, absent_phase, late) = (other.event_with::<i32>("hit", ["by"]), other.phase("early"), other.phase("late"));
    _ = (game.event_with::<i32>("hit", ["by"]), game.event_with::<i32>("heal", ["by"]), game.phase("late"));
    let source = r#"Graph(
        schema: Schema(events: [hit(by: Int), heal(by: Int)], phases: [late]),
        vars: { sum: Int },
        states: {
            A: (
                phases: { late: [Set(sum, "sum * 10")] },
                tree: Selector([Sequence([Got(hit), Set(sum, "sum + hit.by")]), Sequence([Got(heal), Set(sum, -1)]), Hold]),
            ),
        },
    )"#;
    let behaviour = game.finish().unwrap().load(&crate::compile(source).blob.unwrap()).unwrap();
    let (mut agent, mut crowd, now) = (behaviour.spawn(0), aicc_runtime::Crowd::new(&behaviour), Time::ZERO);
    let member = crowd.spawn(0);
    for event in [absent, mistyped, hit.with(1)] {
        agent.send(event);
        crowd.broadcast(event);
        assert!(crowd.send(member, event));
    }
    agent.tick(&mut (), now, &[absent, mistyped, hit.with(1)]);
    assert_eq!(crowd.tick(&mut vec![()], now), None);
    for phase in [absent_phase, late] {
        assert_eq!((agent.phase(&mut (), now, phase), crowd.phase(&mut vec![()], now, phase)), (None, None));
    }
    let sums = [agent.view(now), crowd.view(member, now).unwrap()].map(|view| view.get("sum"));
    assert_eq!(sums, [Some(Value::Int(20)); 2]);
}
