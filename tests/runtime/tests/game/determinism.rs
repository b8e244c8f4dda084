//! Pins blobs and long traces by their hashes. They must be the same on every machine, in debug and in release.

use std::collections::BTreeMap;
use std::fs;

use aicc_compiler::Disk;
use aicc_compiler::lower::Detail;
use aicc_exercise::{InMemory, blob_pins, checkout, trace_pins};

use crate::old_formats::{is_blessing, path};
use crate::playing::trace;

fn assert_pinned(file: &str, fresh: String) {
    if is_blessing() {
        fs::write(path(file), &fresh).unwrap();
    }
    let pinned = fs::read_to_string(path(file)).unwrap().replace("\r\n", "\n");
    assert_eq!(fresh, pinned, "if that is meant, run `AICC_BLESS=1 cargo test --test game determinism`");
}

#[test]
fn the_example_blobs_are_pinned() {
    assert_pinned("blobs.pin", blob_pins(Disk, checkout()));
}

#[test]
fn long_traces_are_pinned() {
    assert_pinned("traces.pin", trace_pins(Disk, checkout()));
}

#[test]
fn a_shuffle_gives_each_order_as_often() {
    let scenario = "Scenario(steps: [Show([set]), Tick(600)], behaviour: Tree(vars: { n: Int }, root: \
                    Shuffle([AlwaysFail(Set(n, 1)), AlwaysFail(Set(n, 2)), AlwaysFail(Set(n, 3))])))";
    let files = [("shuffle.test.ron".into(), scenario.into())];
    let lines = trace(InMemory(&files), &files[0].0, Detail::Stripped).unwrap().trace;
    let mut counts: BTreeMap<String, u32> = BTreeMap::new();
    for tick in lines.chunks(3) {
        *counts.entry(tick.iter().filter_map(|line| line.chars().last()).collect()).or_default() += 1;
    }
    assert!(counts.keys().eq(["123", "132", "213", "231", "312", "321"]), "{counts:?}");
    assert!(counts.values().all(|count| (70..130).contains(count)), "{counts:?}");
}
