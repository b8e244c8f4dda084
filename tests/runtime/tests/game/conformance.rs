//! Holds the compiler, the runtime and the runner together against the reference interpreter.

use std::ops::Range;

use aicc_compiler::lower::Detail;
use aicc_conformance::{Files, Language, Played};
use aicc_exercise::InMemory;

use crate::playing::{trace, trace_from_version_1};

/// Few enough for a debug build. `.ci/run` raises them with `AICC_SEEDS`, in a release build.
const SEEDS: Range<u64> = 0..200;
const SEEDS_WITH_EDITS: Range<u64> = 0..60;

fn plain(files: &Files) -> Result<Played, String> {
    trace(InMemory(files), &files[0].0, Detail::Stripped)
}

fn probed(files: &Files) -> Result<Played, String> {
    trace(InMemory(files), &files[0].0, Detail::Probes)
}

#[test]
fn trees_agree() {
    aicc_conformance::trees_agree(&plain, SEEDS);
}

#[test]
fn graphs_agree() {
    aicc_conformance::graphs_agree(&plain, SEEDS);
}

#[test]
fn clock_resets_agree() {
    aicc_conformance::clock_resets_agree(&plain, 0..100);
}

#[test]
fn probes_change_nothing() {
    aicc_conformance::trees_agree(&probed, 0..50);
    aicc_conformance::graphs_agree(&probed, 0..50);
}

#[test]
fn round_trips_change_nothing() {
    aicc_conformance::round_trips_change_nothing(&plain, SEEDS_WITH_EDITS);
}

#[test]
fn edits_keep_the_invariants() {
    aicc_conformance::edits_keep_the_invariants(&plain, SEEDS_WITH_EDITS);
}

#[test]
fn saves_open_in_edits() {
    aicc_conformance::saves_open_in_edits(&plain, SEEDS_WITH_EDITS);
}

#[test]
fn refactoring_changes_nothing() {
    aicc_conformance::refactoring_changes_nothing(&plain, 0..100, Language::Latest);
}

#[test]
fn refactoring_changes_nothing_for_saves_of_version_1() {
    let released = |files: &Files| trace_from_version_1(InMemory(files), &files[0].0);
    aicc_conformance::refactoring_changes_nothing(&released, 0..50, Language::Version1);
}

#[test]
fn unreported_things_survive() {
    aicc_conformance::unreported_things_survive(&plain, SEEDS_WITH_EDITS);
}

#[test]
fn split_files_agree() {
    aicc_conformance::split_files_agree(&plain, 0..150);
    aicc_conformance::split_files_agree(&probed, 150..170);
}

#[test]
fn moves_between_files_lose_nothing() {
    aicc_conformance::moves_between_files_lose_nothing(&plain, SEEDS_WITH_EDITS);
}
