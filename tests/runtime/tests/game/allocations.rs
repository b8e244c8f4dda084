//! Nothing allocates between loading and reloading.

use std::collections::BTreeSet;

use aicc_runtime::format::{Container, Directory, Magic, NodeKind};
use aicc_runtime::{Behaviour, Dispatch};
use aicc_rust_game::knight::{self, Phase};

use crate::hosts::{Knight, by_name, hit};
use crate::tenth;

const BLOBS: [&[u8]; 4] = [blob!("every_node"), blob!("every_field"), blob!("duel"), blob!("restless")];

/// Runs one agent through each behaviour in turn, and counts what all but the reloads allocate.
fn allocations<S: Dispatch<Knight>>(behaviours: [Behaviour<S>; 4], blow: S::Event, phases: [S::Phase; 2]) -> u64
where
    S::Phase: Copy,
{
    let (mut agent, blow) = (behaviours[0].spawn(1), [blow]);
    let mut host = Knight { is_mute: true, ..Knight::default() };
    let (mut total, mut faults) = (0, 0);
    for (round, behaviour) in (0..8).zip(behaviours.iter().cycle()) {
        agent.reload(behaviour, &mut host, tenth(round * 1000));
        let (calls, mut snapshot) = (host.calls, agent.snapshot());
        let counted = allocation_counter::measure(|| {
            for tick in round * 1000..(round + 1) * 1000 {
                let now = tenth(tick);
                host.sees_enemy = tick % 50 < 30;
                agent.set("health", (tick % 200) as f32, now).unwrap();
                agent.set("alert", tick % 100 == 0, now).unwrap();
                faults += agent.tick(&mut host, now, &blow[..usize::from(tick % 61 == 0)]).fault.iter().count();
                phases.iter().for_each(|&phase| _ = agent.phase(&mut host, now, phase));
                std::hint::black_box(agent.view(now).active_states().count() + agent.view(now).running_nodes().count());
                if tick % 400 == 7 {
                    agent.snapshot_into(&mut snapshot);
                    agent.stop(&mut host, now);
                    agent.roll_back(&snapshot).unwrap();
                }
            }
        });
        assert!(host.calls > calls + 100, "round {round} hardly ran");
        total += counted.count_total;
    }
    assert!(faults > 0);
    total
}

#[test]
fn generated_code_allocates_nothing() {
    assert_eq!(allocations(BLOBS.map(|blob| knight::load(blob).unwrap()), hit(9), [Phase::Physics, Phase::Late]), 0);
}

#[test]
fn the_registry_allocates_nothing() {
    let game = by_name();
    assert_eq!(allocations(BLOBS.map(|blob| game.registry.load(blob).unwrap()), game.hit(9), game.phases), 0);
    assert_eq!(allocation_counter::measure(|| _ = std::hint::black_box(game.hit(1))).count_total, 0);
}

#[test]
fn a_respawned_agent_is_a_new_one_in_the_old_memory() {
    let behaviour = knight::load(BLOBS[0]).unwrap();
    let mut agent = behaviour.spawn(1);
    (0..30).for_each(|tick| _ = agent.tick(&mut Knight::default(), tenth(tick), &[]));
    agent.send(hit(9));
    assert_eq!(allocation_counter::measure(|| agent.respawn(2)).count_total, 0);
    assert_eq!(agent.save(tenth(0)), behaviour.spawn(2).save(tenth(0)));
}

#[test]
fn the_counter_sees_an_allocation() {
    let behaviour = knight::load(BLOBS[0]).unwrap();
    assert_eq!(allocation_counter::measure(|| _ = std::hint::black_box(behaviour.spawn(0))).count_total, 1);
}

#[test]
fn the_tree_has_every_kind_of_node() {
    let mut present = BTreeSet::new();
    // `lists.rs` counts the scout's allocations, and `groups.rs` the raider's.
    for bytes in [BLOBS[0], blob!("scouting"), blob!("raider")] {
        let directory = Directory::read(bytes, Magic::Blob).unwrap();
        present.extend(Container { bytes, directory: &directory }.nodes().iter().map(|node| node.kind.name()));
    }
    assert_eq!(present, NodeKind::ALL.iter().map(|kind| kind.name()).collect());
}
