//! Events that are sent to an agent, and wait for its tick.

use aicc_runtime::dynamic::Schema;
use aicc_runtime::{Actions, Agent, Behaviour, Crowd, Reloaded, Time, Value};
use aicc_rust_game::knight;

use crate::hosts::{Knight, hit};
use crate::listener::Listener;
use crate::{load, tenth, tree};

const NOW: Time = Time::ZERO;

/// A knight who reports the damage of each blow.
fn reporter() -> Behaviour<knight::Schema> {
    let schema = "enums: { Stance: [Stand, Crouch, Prone] }, actions: {
        report: (params: { flag: Bool, count: Int, amount: Float, flat: Vec2, deep: Vec3, who: Handle, how: Stance },
        instant: true) }, events: [hit(damage: Int, from: Vec3, by: Handle, how: Stance)]";
    let root = r#"Sequence([Got(hit), report(true, "hit.damage", 0, "vec2(0, 0)", "hit.from", "hit.by", "hit.how")])"#;
    knight::load(&tree(schema, root)).unwrap()
}

fn damages(host: &mut Knight) -> Vec<i32> {
    host.heard().iter().map(|line| line.split(' ').nth(2).unwrap().parse().unwrap()).collect()
}

fn next_tick(agent: &mut knight::Agent, events: &[knight::Event]) -> Vec<i32> {
    let mut host = Knight::default();
    assert_eq!(agent.tick(&mut host, NOW, events).fault, None);
    damages(&mut host)
}

fn with_two_blows() -> knight::Agent {
    let mut agent = reporter().spawn(0);
    [1, 2].into_iter().for_each(|damage| agent.send(hit(damage)));
    agent
}

#[test]
fn they_come_once_and_ahead_of_those_that_the_tick_is_handed() {
    let mut agent = with_two_blows();
    assert_eq!(agent.phase(&mut Knight::default(), NOW, knight::Phase::Late), None);
    agent.stop(&mut Knight::default(), NOW);
    assert_eq!(next_tick(&mut agent, &[hit(3)]), [1, 2, 3]);
    assert_eq!(next_tick(&mut agent, &[]), [0; 0]);
}

#[test]
fn only_a_send_that_needs_more_room_allocates() {
    let (mut agent, mut host) = (with_two_blows(), Knight { is_mute: true, ..Knight::default() });
    let heap = allocation_counter::measure(|| {
        for tick in 0..10 {
            _ = agent.tick(&mut host, tenth(tick), &[hit(3)]);
            [1, 2].into_iter().for_each(|damage| agent.send(hit(damage)));
        }
    });
    assert_eq!((heap.count_total, host.calls), (0, 30));

    let behaviour = reporter();
    let heap = allocation_counter::measure(|| drop(behaviour.spawn(0)));
    assert_eq!(heap.bytes_total, behaviour.agent_size() as u64);
}

#[test]
fn they_are_in_a_save_and_a_snapshot_and_those_replace_any_others() {
    let (saved, mut agent) = (with_two_blows(), reporter().spawn(0));
    agent.send(hit(9));
    agent.restore(saved.save(NOW), Actions::Resume, &mut Knight::default(), NOW).unwrap();
    assert_eq!(next_tick(&mut agent, &[]), [1, 2]);
    agent.send(hit(9));
    agent.roll_back(&saved.snapshot()).unwrap();
    assert_eq!(next_tick(&mut agent, &[]), [1, 2]);
}

#[test]
fn they_move_into_a_crowd_and_out_of_it() {
    let (mut crowd, mut hosts) = (Crowd::new(&reporter()), vec![Knight::default(), Knight::default()]);
    let (first, second) = (crowd.spawn(0), crowd.insert(with_two_blows()).unwrap());
    assert!(crowd.send(second, hit(3)) && crowd.send(first, hit(4)));
    crowd.broadcast(hit(5));
    assert_eq!(next_tick(&mut crowd.agent(second).unwrap(), &[]), [1, 2, 3, 5]);
    _ = crowd.tick_only([first], &mut hosts, NOW);
    assert_eq!(damages(&mut hosts[0]), [4, 5]);
    _ = crowd.tick(&mut hosts, NOW);
    assert_eq!(Vec::from_iter(hosts.iter_mut().map(damages)), [vec![], vec![1, 2, 3, 5]]);
}

/// Passes on the orders that it gets, under a schema with these variants and events.
fn soldier(variants: &str, events: &str) -> Behaviour<Schema> {
    load(&format!(
        r#"Tree(
            schema: Schema(enums: {{ Order: [{variants}] }}, events: [{events}], renamed: {{ Halt: Stop }},
                actions: {{ obey: (params: {{ what: Order, urge: Float }}, instant: true) }}),
            root: Sequence([Got(order), obey("order.what", "order.urge")]),
        )"#
    ))
}

#[test]
fn they_cross_a_changed_schema_by_name_and_the_rest_are_reported() {
    let old = load(
        "Tree(schema: Schema(enums: { Order: [Charge, Halt, Flee] },
            events: [order(what: Order, urge: Int, rank: Int), gone, moved(to: Vec2)]), root: Hold)",
    );
    let new =
        soldier("Stop, Charge", "moved(to: Vec3), added, order(extra: Vec3, urge: Float, loud: Bool, what: Order)");
    let event = |name, data: &[_]| old.bindings().event(name, data).unwrap();
    let order = |what, urge| event("order", &[("what", Value::Variant(what)), ("urge", Value::Int(urge))]);
    let mut sent = old.spawn(0);
    for event in [order("Halt", 1), event("gone", &[]), order("Flee", 2), event("moved", &[]), order("Charge", 3)] {
        sent.send(event);
    }

    let check = |mut agent: Agent<Schema>, report: Reloaded| {
        let mut host = Listener::default();
        _ = agent.tick(&mut host, NOW, &[]);
        assert_eq!(host.heard(), ["obey Stop 1.0", "obey Charge 3.0"]);
        let lost = Vec::from_iter(report.lost.iter().map(ToString::to_string));
        let waiting = ["gone", "moved", "order"].map(|name| format!("the waiting event `{name}`"));
        assert_eq!(lost, [&["the variable `order.rank` (2 times)".into()], &waiting[..]].concat());
    };
    let (mut reloaded, mut restored, mut crowd) = (sent.clone(), new.spawn(0), Crowd::new(&old));
    let report = reloaded.reload(&new, &mut Listener::default(), NOW);
    check(reloaded, report);
    let report = restored.restore(sent.save(NOW), Actions::Resume, &mut Listener::default(), NOW).unwrap();
    check(restored, report);
    let member = crowd.insert(sent).unwrap();
    let report = crowd.reload(&new, &mut vec![Listener::default()], NOW);
    check(crowd.agent(member).unwrap(), report);
}
