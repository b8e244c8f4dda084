//! Lists, as a game gives them: through generated code and by name, to an agent and to a crowd.

use aicc_runtime::{Crowd, Fault, Handle, List, Registry, Status, Time, Vec3};
use aicc_rust_game::knight;
use aicc_rust_game::scout::{self, Gait, Host};

use crate::hosts::Knight;
use crate::{tenth, tree};

pub const SCOUTING: &[u8] = blob!("scouting");

/// It has so many covers for each unit of a radius, and the later ones are safer.
#[derive(Clone, Copy)]
pub struct Scout(pub u64);

impl Host for Scout {
    fn covers(&self, items: &mut List<Handle>, radius: f32) {
        items.extend((0..self.0.saturating_mul(radius as u64)).map(Handle::new));
    }

    fn route(&self, items: &mut List<Vec3>) {
        items.push([1.0, 2.0, 3.0].into());
        items.push([4.0, 5.0, 6.0].into());
    }

    fn gaits(&self, items: &mut List<Gait>) {
        items.extend([Gait::Walk, Gait::Run, Gait::Sneak]);
    }

    fn doors(&self, items: &mut List<bool>, is_open: bool, number: i32) {
        items.extend((0..number).map(|_| is_open));
    }

    fn safety(&self, cover: Handle) -> f32 {
        cover.id().unwrap() as f32
    }
}

#[test]
fn items_of_each_width_cross_and_nothing_allocates() {
    let mut agent = scout::load(SCOUTING).unwrap().spawn(0);
    let heap = allocation_counter::measure(|| {
        assert_eq!(agent.tick(&mut Scout(2), tenth(0), &[]).status, Status::Running);
        assert_eq!(agent.tick(&mut Scout(2), tenth(1), &[]).status, Status::Success);
    });
    let seen = agent.blackboard();
    assert_eq!((seen.cover(), seen.gait(), seen.open_doors()), (Handle::new(5), Gait::Run, 2));
    assert_eq!((seen.spot(), heap.count_total), ([4.0, 5.0, 6.0].into(), 0));
}

#[test]
fn an_endless_list_is_a_fault_and_its_first_items_count() {
    let mut agent = scout::load(SCOUTING).unwrap().spawn(0);
    let fault = agent.tick(&mut Scout(u64::MAX), Time::ZERO, &[]).fault.unwrap();
    assert_eq!(agent.behaviour().explain(fault).to_string(), "in covers: a list had more than 256 items");
    assert_eq!(agent.blackboard().cover(), Handle::new(255));
}

#[test]
fn each_member_of_a_crowd_has_its_own_list_and_its_own_fault() {
    let mut crowd = Crowd::new(&scout::load(SCOUTING).unwrap());
    let members = [0; 4].map(|seed| crowd.spawn(seed));
    _ = crowd.tick(&mut [Scout(1), Scout(0), Scout(100), Scout(4)][..], Time::ZERO);
    let covers = members.map(|member| crowd.get(member, scout::variables::COVER).unwrap().id());
    assert_eq!(covers, [Some(2), None, Some(255), Some(11)]);
    let faults = Vec::from_iter(crowd.faults());
    assert!(matches!(faults[..], [(member, Fault::TooManyItems(_))] if member == members[2]), "{faults:?}");
}

const NUMBERS: &str = "blackboard: { n: Int }, queries: { up_to: (params: { end: Int }, returns: List(Int)) }";

#[test]
fn a_closure_fills_a_list_to_the_brim_without_a_fault() {
    let mut game = Registry::<()>::builder();
    let n = game.variable("n", 0);
    game.list("up_to", ["end"], |_: &(), items: &mut List<i32>, end: i32| items.extend(0..end));
    let mut agent = game.finish().unwrap().load(&tree(NUMBERS, "Best(n, up_to(256), n)")).unwrap().spawn(0);
    assert_eq!(agent.tick(&mut (), Time::ZERO, &[]).fault, None);
    assert_eq!(agent.blackboard().get(n), 255);
}

#[test]
fn a_query_of_one_value_is_no_list() {
    let mut game = Registry::<()>::builder();
    game.variable("n", 0);
    game.query("up_to", ["end"], |_: &(), end: i32| end);
    let error = game.finish().unwrap().load(&tree(NUMBERS, "Set(n, count(up_to(3)))")).unwrap_err();
    let needs = "the behaviour needs the query `up_to(end: Int) -> List(Int)`";
    assert_eq!(error.to_string(), format!("{needs}, but the game registers the query `up_to(end: Int) -> Int`"));
}

#[test]
fn lists_run_in_a_game_whose_functions_have_gained_parameters() {
    let source = r#"Tree(
        schema: Schema(blackboard: { open_doors: Int }, queries: { doors: (returns: List(Bool)) }),
        vars: { door: Bool },
        root: Steps([Best(door, doors, count(doors)), ForEach(door, doors, Set(open_doors, "open_doors + count(doors)"))]),
    )"#;
    let mut agent = scout::load(&crate::compile(source).blob.unwrap()).unwrap().spawn(0);
    let statuses = [0, 1].map(|tick| agent.tick(&mut Scout(0), tenth(tick), &[]).status);
    assert_eq!((statuses, agent.blackboard().open_doors()), ([Status::Running, Status::Success], 4));
}

#[test]
fn a_loop_over_events_goes_back_to_its_start_when_calls_are_rewritten() {
    let schema = "blackboard: { ammo: Int }, conditions: { in_range: () }, events: [cried]";
    let blob = tree(schema, r#"Sequence([in_range, Steps([Got(cried), Set(ammo, "ammo + 1")])])"#);
    let mut agent = knight::load(&blob).unwrap().spawn(0);
    agent.blackboard_mut().set_ammo(0);
    agent.tick(&mut Knight::in_combat(), Time::ZERO, &[knight::Event::Cried, knight::Event::Cried]);
    assert_eq!(agent.blackboard().ammo(), 2);
}
