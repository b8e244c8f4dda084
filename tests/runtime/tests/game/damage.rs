//! Every truncation and every flipped bit of the example blobs and saves.

use aicc_exercise::{Example, Game, mend_checksums, mend_lengths};
use aicc_runtime::{Actions, Behaviour, Crowd, LoadError, Time};
use fastrand::Rng;

const FRAMES: usize = 2;

/// Running a forgery is slow, so a file with more than this gets a sample. `AICC_SEEDS` raises it.
fn most_forgeries(name: &str) -> usize {
    let usual = if name == "goblin" { usize::MAX } else { 400 };
    std::env::var("AICC_SEEDS").map_or(usual, |seeds| usual.max(seeds.parse().unwrap()))
}

#[derive(Clone, Copy, Debug)]
enum Damage {
    CutTo(usize),
    Flip(usize),
}

impl Damage {
    fn all(bytes: &[u8]) -> Vec<Damage> {
        (0..bytes.len()).map(Damage::CutTo).chain((0..bytes.len() * 8).map(Damage::Flip)).collect()
    }

    fn done_to(self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        match self {
            Damage::CutTo(length) => bytes.truncate(length),
            Damage::Flip(bit) => bytes[bit / 8] ^= 1 << (bit % 8),
        }
        bytes
    }
}

fn examples() -> [(&'static str, Example); 4] {
    aicc_exercise::PINNED_EXAMPLES.map(|name| (name, Example::compile(format!("trees/{name}.ron"))))
}

fn assert_all_refused(name: &str, bytes: &[u8], mut load: impl FnMut(&[u8]) -> Option<LoadError>) {
    assert_eq!(load(bytes), None, "{name}");
    for damage in Damage::all(bytes) {
        let refusal = load(&damage.done_to(bytes));
        match damage {
            Damage::CutTo(_) => assert!(matches!(refusal, Some(LoadError::Truncated { .. })), "{name}: {damage:?}"),
            Damage::Flip(_) => assert!(refusal.is_some(), "{name}: {damage:?}"),
        }
    }
}

fn assert_forgeries_are_harmless(name: &str, bytes: &[u8], run: impl Fn(&[u8]) -> Result<(), LoadError>) {
    let damages = Damage::all(bytes);
    let count = damages.len().min(most_forgeries(name));
    let runs = |&damage: &Damage| {
        let mut forged = damage.done_to(bytes);
        mend_lengths(&mut forged);
        mend_checksums(&mut forged);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(&forged)));
        outcome.unwrap_or_else(|_| panic!("{name}: {damage:?}")).is_ok()
    };
    let ran = Rng::with_seed(9).choose_multiple(damages, count).into_iter().filter(runs).count();
    assert!(count / 10 < ran && ran < count, "{name}: {ran} of {count} ran, so one of the two ways is hardly tested");
}

#[test]
fn a_damaged_blob_is_refused() {
    for (name, Example { blob, behaviour }) in examples() {
        assert_all_refused(name, &blob, |bytes| Behaviour::load(behaviour.bindings().clone(), bytes).err());
    }
}

#[test]
fn a_damaged_save_is_refused() {
    for (name, example) in examples() {
        let (mut agent, game) = (example.behaviour.spawn(0), &mut Game::new(0));
        assert_all_refused(name, &example.save(9), |bytes| {
            agent.restore(bytes, Actions::Resume, game, Time::ZERO).err()
        });
    }
}

#[test]
fn a_forged_blob_is_refused_or_runs() {
    for (name, example) in examples() {
        assert_forgeries_are_harmless(name, &example.blob, |bytes| aicc_exercise::blob(bytes, &example, &[], FRAMES));
    }
}

#[test]
fn a_forged_save_is_refused_or_runs() {
    for (name, example) in examples() {
        assert_forgeries_are_harmless(name, &example.save(9), |bytes| aicc_exercise::save(bytes, &example, FRAMES));
    }
}

#[test]
fn a_forged_draft_is_refused_or_runs() {
    let example = Example::compile("tests/formats/v2/graph.ron");
    for draft in example.drafts(9) {
        assert_forgeries_are_harmless("graph", &draft, |bytes| aicc_exercise::save(bytes, &example, FRAMES));
    }
}

#[test]
fn forgeries_for_a_squad_are_refused_or_run() {
    let (name, example) = ("scout", Example::compile("tests/cases/squads/parts/scout.ron"));
    assert_forgeries_are_harmless(name, &example.blob, |bytes| aicc_exercise::blob(bytes, &example, &[], FRAMES));
    assert_forgeries_are_harmless(name, &example.save(9), |bytes| aicc_exercise::save(bytes, &example, FRAMES));
    let group = example.group_save(9).unwrap();
    assert_forgeries_are_harmless(name, &group, |bytes| aicc_exercise::group_save(bytes, &example, FRAMES));
}

#[test]
fn a_damaged_save_of_a_crowd_is_refused() {
    for (name, example) in examples() {
        let (mut crowd, hosts) = (Crowd::new(&example.behaviour), &mut vec![Game::new(0); 4]);
        assert_all_refused(name, &example.saved_crowd(9), |bytes| {
            crowd.restore(bytes, Actions::Resume, hosts, Time::ZERO).err()
        });
    }
}

#[test]
fn a_forged_save_of_a_crowd_is_refused_or_runs() {
    for (name, example) in examples() {
        let save = example.saved_crowd(9);
        assert_forgeries_are_harmless(name, &save, |bytes| aicc_exercise::save(bytes, &example, FRAMES));
    }
}

#[test]
fn any_bytes_run_as_an_agent() {
    let mut rng = Rng::with_seed(9);
    for (_, example) in examples() {
        for _ in 0..25 {
            // Small numbers, since those name nodes and states.
            let noise = Vec::from_iter((0..example.behaviour.agent_size()).map(|_| rng.u8(..) >> rng.u8(..8)));
            assert_eq!(aicc_exercise::blob(&example.blob, &example, &noise, FRAMES), Ok(()));
        }
    }
}
