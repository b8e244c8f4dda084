//! One agent's `params` and `vars`, as a game reaches them by name.

use aicc_runtime::{Actions, Behaviour, Crowd, Handle, LossKind, Status, Time, Value, ValueError};
use aicc_rust_game::scout;

use crate::lists::{SCOUTING, Scout};
use crate::{compile, tenth};

fn behaviour(fields: &str) -> Behaviour<scout::Schema> {
    scout::load(&compile(&format!("Tree({fields})")).blob.unwrap()).unwrap()
}

#[test]
fn one_agent_is_tuned_without_allocating_and_the_next_is_not() {
    let behaviour = scout::load(SCOUTING).unwrap();
    let mut agents = [0, 1].map(|seed| behaviour.spawn(seed));
    let heap = allocation_counter::measure(|| agents[0].tune("radius", 5).unwrap());
    agents.iter_mut().for_each(|agent| _ = agent.tick(&mut Scout(2), Time::ZERO, &[]));
    assert_eq!(agents.map(|agent| agent.blackboard().cover()), [9, 5].map(Handle::new));
    assert_eq!(heap.count_total, 0);
}

#[test]
fn an_inspector_sees_values_defaults_and_variants() {
    let mut agent = scout::load(SCOUTING).unwrap().spawn(0);
    agent.tune("manner", Value::Variant("Run")).unwrap();
    let rows = agent.view(Time::ZERO).params().map(|it| {
        format!("{} {} {} {} {:?}", it.name, it.value, it.default, it.is_tuned, Vec::from_iter(it.variants()))
    });
    assert_eq!(Vec::from_iter(rows), ["radius 3.0 3.0 false []", r#"manner Run Walk true ["Walk", "Sneak", "Run"]"#]);
    assert!(agent.behaviour().params().map(|it| it.value).eq([Value::Float(3.0), Value::Variant("Walk")]));
}

#[test]
fn a_refusal_changes_nothing() {
    let mut agent = scout::load(SCOUTING).unwrap().spawn(0);
    let before = agent.snapshot();
    assert_eq!(agent.tune("radius", true), Err(ValueError::WrongType));
    assert_eq!(agent.tune("manner", Value::Variant("Fly")), Err(ValueError::WrongType));
    assert_eq!(agent.tune("rounds", 1), Err(ValueError::UnknownName));
    assert_eq!(agent.set("radius", 1, Time::ZERO), Err(ValueError::UnknownName));
    assert_eq!(agent.snapshot(), before);
}

#[test]
fn a_param_takes_one_byte_more_than_its_value_and_a_text_none() {
    let size = |params| behaviour(&format!("params: {{ {params} }}, root: Hold")).agent_size();
    assert_eq!([size("rest: Float(1)"), size(r#"clip: Text("Run")"#)], [size("") + 5, size("")]);
}

#[test]
fn the_report_names_a_tuning_that_is_lost() {
    let mut agent = behaviour("params: { rest: Float(1), spare: Int(1) }, root: Hold").spawn(0);
    agent.tune("rest", 2).unwrap();
    let mut patched = behaviour("root: Hold").spawn(0);
    let lost = patched.restore(agent.save(Time::ZERO), Actions::Resume, &mut Scout(0), Time::ZERO).unwrap().lost;
    assert_eq!(
        Vec::from_iter(lost.iter().map(|it| (it.kind, it.to_string()))),
        [(LossKind::Tuning, "the tuning of `rest`".into())]
    );
}

#[test]
fn a_member_that_sleeps_wakes_for_a_change_and_keeps_it_through_an_edit() {
    let sleeper =
        |rest| behaviour(&format!(r#"params: {{ rest: Float({rest}) }}, vars: {{ n: Int }}, root: Wait("rest * 2")"#));
    let (mut crowd, mut hosts) = (Crowd::new(&sleeper(50)), vec![Scout(0); 3]);
    let [tuned, plain, removed] = [0, 1, 2].map(|seed| crowd.spawn(seed));
    (0..3).for_each(|tick| _ = crowd.tick(&mut hosts, tenth(tick)));
    crowd.tune(tuned, "rest", 0.1).unwrap();
    crowd.set_by_name(plain, "n", 7, tenth(2)).unwrap();
    _ = crowd.tick(&mut hosts, tenth(3));
    assert_eq!([tuned, plain].map(|it| crowd.status(it)), [Status::Success, Status::Running].map(Some));

    _ = crowd.reload(&sleeper(40), &mut hosts, tenth(3));
    let rest = |member| crowd.view(member, tenth(3)).unwrap().params().next().unwrap().value.to_string();
    assert_eq!([rest(tuned), rest(plain)], ["0.1", "40.0"]);
    assert_eq!(crowd.view(plain, tenth(3)).unwrap().get("n"), Some(Value::Int(7)));

    _ = crowd.remove(removed, &mut hosts[2], tenth(3));
    assert_eq!(crowd.untune(removed, "rest"), Err(ValueError::Removed));
}
