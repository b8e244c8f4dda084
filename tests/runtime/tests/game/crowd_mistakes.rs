//! Natural mistakes with a crowd each do the right thing, or are reported.

use aicc_runtime::{Call, Chunk, Crowd, Fault, Hosts, Member, Status, Time, Value};
use aicc_rust_game::{common, goblin, orc};

const SIZE: usize = Chunk::<goblin::Schema>::SIZE;
const NOW: Time = Time::ZERO;

#[derive(Clone, Default)]
struct Body {
    patrols: u32,
    halts: u32,
}

#[rustfmt::skip]
impl goblin::Host for Body {
    fn patrol(&mut self, _: Call) -> Status { self.patrols += 1; Status::Running }
    fn halt_patrol(&mut self) { self.halts += 1; }
    fn attack(&mut self, _: Call) -> Status { Status::Running }
    fn chase(&mut self, _: Call) -> Status { Status::Running }
    fn flee(&mut self, _: Call) -> Status { Status::Running }
    fn taunt(&mut self, _: Call) -> Status { Status::Running }
}

/// Has a body for every index but `missing`.
struct World {
    bodies: Vec<Body>,
    missing: Option<usize>,
}

impl Hosts for World {
    type Host = Body;

    fn host(&mut self, index: usize) -> Option<&mut Body> {
        self.bodies.get_mut(index).filter(|_| self.missing != Some(index))
    }
}

fn goblins(count: usize) -> (goblin::Crowd, Vec<Member>, Vec<Body>) {
    let mut crowd = Crowd::new(&goblin::load(blob!("goblin")).unwrap());
    let members = (0..count as u64).map(|seed| crowd.spawn(seed)).collect();
    (crowd, members, vec![Body::default(); count])
}

fn patrolled(bodies: &[Body], times: u32) -> usize {
    bodies.iter().filter(|body| body.patrols == times).count()
}

#[test]
fn a_chunk_finds_its_hosts_in_the_world_the_whole_vec_or_its_own_part() {
    for count in [SIZE, SIZE + 1, 5000] {
        let (mut crowd, _, bodies) = goblins(count);
        let mut world = World { bodies, missing: None };
        for chunk in crowd.chunks_mut() {
            assert_eq!(chunk.tick(&mut world, NOW), None);
            assert_eq!(chunk.tick(&mut world.bodies, NOW), None);
            assert_eq!(chunk.tick(&mut world.bodies[chunk.range()], NOW), None);
        }
        assert_eq!(patrolled(&world.bodies, 3), count);
    }
}

#[test]
fn a_slice_that_is_cut_at_one_end_gives_nobody_the_host_of_another() {
    let (mut crowd, _, mut bodies) = goblins(5000);
    assert_eq!(crowd.chunks_mut()[1].tick(&mut bodies[SIZE..], NOW), Some(Fault::NoHost));
    assert_eq!(patrolled(&bodies, 0), 5000);
}

#[test]
fn only_the_agent_without_a_host_is_skipped_and_it_is_named() {
    let (mut crowd, members, mut bodies) = goblins(5000);
    assert_eq!(crowd.tick(&mut bodies[..4999], NOW), Some(Fault::NoHost));
    assert_eq!(patrolled(&bodies, 1), 4999);
    assert!(crowd.faults().eq([(members[4999], Fault::NoHost)]));

    let mut world = World { bodies, missing: Some(7) };
    assert_eq!(crowd.tick_only(members[5..9].iter().copied(), &mut world, NOW), Some(Fault::NoHost));
    assert_eq!((patrolled(&world.bodies, 2), crowd.status(members[7])), (3, Some(Status::Running)));
    assert!(crowd.faults().eq([(members[7], Fault::NoHost)]));
}

#[test]
fn a_reload_without_a_host_says_that_it_did_nothing() {
    let (mut crowd, members, mut bodies) = goblins(3);
    let report = crowd.reload(&crowd.behaviour().clone(), &mut bodies[..2], NOW);
    assert!(report.to_string().contains(&Fault::NoHost.to_string()), "{report}");
    assert!(crowd.faults().eq([(members[2], Fault::NoHost)]));
}

#[test]
fn a_member_of_another_crowd_names_nobody() {
    let ((mut crowd, members, mut bodies), (_, strangers, _)) = (goblins(2), goblins(2));
    let (stranger, health) = (strangers[0], goblin::variables::HEALTH);
    assert_eq!(crowd.tick(&mut bodies, NOW), None);
    assert!(!crowd.remove(stranger, &mut bodies[0], NOW) && !crowd.stop(stranger, &mut bodies[0], NOW));
    assert!(!crowd.contains(stranger) && !crowd.set(stranger, health, 1.0));
    assert!(crowd.get(stranger, health).is_none() && crowd.view(stranger, NOW).is_none());
    assert!(crowd.set_by_name(stranger, "health", 1.0, NOW).is_err());
    assert_eq!(crowd.tick_only([stranger, members[1]], &mut bodies, NOW), Some(Fault::OtherCrowd));
    assert_eq!((crowd.len(), bodies[0].halts, bodies[0].patrols, bodies[1].patrols), (2, 0, 1, 2));
}

#[test]
fn chunks_may_change_places_in_their_crowd() {
    let (mut crowd, members, mut bodies) = goblins(SIZE + 5);
    assert!(crowd.set(members[0], goblin::variables::HEALTH, 1.0));
    crowd.chunks_mut().swap(0, 1);
    assert_eq!(crowd.get(members[0], goblin::variables::HEALTH), Some(1.0));
    assert!(crowd.members().eq(members.iter().copied()));

    let healths = Vec::from_iter((0..SIZE + 5).map(|index| 100.0 + index as f32));
    crowd.fill(goblin::variables::HEALTH, &healths);
    crowd.chunks_mut().swap(0, 1);
    assert_eq!((crowd.spawn(0).index(), crowd.len()), (SIZE + 5, SIZE + 6));
    assert!(members.iter().map(|&member| crowd.get(member, goblin::variables::HEALTH).unwrap()).eq(healths));
    bodies.push(Body::default());
    assert_eq!((crowd.tick(&mut bodies, NOW), patrolled(&bodies, 1)), (None, SIZE + 6));
}

#[test]
fn a_chunk_in_another_crowd_is_a_fault_until_it_is_back() {
    let ((mut crowd, members, mut bodies), (mut other, ..)) = (goblins(2), goblins(9));
    std::mem::swap(&mut crowd.chunks_mut()[0], &mut other.chunks_mut()[0]);
    assert_eq!(crowd.tick(&mut bodies, NOW), Some(Fault::OtherCrowd));
    assert_eq!(crowd.chunks_mut()[0].tick(&mut bodies, NOW), Some(Fault::OtherCrowd));
    assert_eq!(crowd.reload(other.behaviour(), &mut bodies, NOW).fault, Some(Fault::OtherCrowd));
    assert!(!crowd.contains(members[0]) && crowd.members().next().is_none());
    let newcomer = crowd.spawn(0);

    std::mem::swap(&mut crowd.chunks_mut()[0], &mut other.chunks_mut()[0]);
    assert!(crowd.members().eq([members[0], members[1], newcomer]));
    bodies.resize(crowd.index_bound(), Body::default());
    assert_eq!((crowd.tick(&mut bodies, NOW), patrolled(&bodies, 1), crowd.len()), (None, 3, 3));
}

#[test]
fn the_key_of_an_included_schema_names_its_own_variable() {
    let mut crowd = Crowd::new(&orc::load(blob!("orc")).unwrap());
    let member = crowd.spawn(0);
    assert!(crowd.set(member, common::variables::HEALTH, 5.0));
    assert_eq!(crowd.view(member, NOW).unwrap().get("health"), Some(Value::Float(5.0)));
    crowd.fill(common::variables::HEALTH, &[6.0]);
    crowd.chunks_mut()[0].column_mut(common::variables::HEALTH)[0] += 2.0;
    assert_eq!(crowd.chunks()[0].column(common::variables::HEALTH), [8.0]);
    assert_eq!(crowd.get(member, common::variables::MOOD), Some(common::Mood::Calm));
    assert_eq!(crowd.get(member, orc::variables::COURAGE), Some(7.0));
}

#[test]
fn a_key_that_the_schema_lacks_writes_nothing_and_is_reported() {
    let ((mut crowd, members, mut bodies), courage) = (goblins(1), orc::variables::COURAGE);
    let before = crowd.agent(members[0]).unwrap().snapshot();
    assert!(!crowd.set(members[0], courage, 1.0) && crowd.get(members[0], courage).is_none());
    crowd.fill(courage, &[1.0]);
    assert_eq!(crowd.agent(members[0]).unwrap().snapshot(), before);
    assert_eq!([(); 2].map(|()| crowd.tick(&mut bodies, NOW)), [Some(Fault::UnknownVariable), None]);
    assert!(crowd.chunks_mut()[0].column_mut(courage).is_empty());
    assert_eq!((crowd.tick(&mut bodies, NOW), bodies[0].patrols), (Some(Fault::UnknownVariable), 3));
}

#[test]
fn a_predicate_chooses_who_ticks_and_allocates_nothing() {
    let (mut crowd, members, mut bodies) = goblins(3000);
    let counted = allocation_counter::measure(|| {
        assert_eq!(crowd.tick_where(&mut bodies, NOW, |index, _| index % 3 == 0), None);
        assert_eq!(crowd.tick_where(&mut bodies, NOW, |_, body| body.patrols == 1), None);
        for (chunk, part) in crowd.chunks_mut().iter_mut().zip(bodies.chunks_mut(SIZE)) {
            assert_eq!(chunk.tick_where(part, NOW, |index, _| index == 2001), None);
        }
        assert_eq!(crowd.tick_where(&mut bodies[..2999], NOW, |_, _| false), Some(Fault::NoHost));
        assert_eq!(crowd.view(members[3], NOW).unwrap().running_nodes().count(), 2);
    });
    assert_eq!((patrolled(&bodies, 0), patrolled(&bodies, 2), bodies[2001].patrols), (2000, 999, 3));
    assert_eq!(counted.count_total, 0);
}
