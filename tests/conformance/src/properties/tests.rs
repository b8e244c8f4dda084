//! The generators, the printer and the shrinker, tried with the reference in place of an implementation.

use std::collections::BTreeSet;

use super::*;
use crate::ast::{Composite, Node};

const SEEDS: Range<u64> = 0..60;

fn predictable_scenarios() -> impl Iterator<Item = Scenario> {
    raised(SEEDS).flat_map(|seed| [Kind::Tree, Kind::Graph].map(|kind| predictable(seed, kind)))
}

fn played(trace: Vec<String>) -> Played {
    Played { trace, migrations: Vec::new() }
}

#[test]
fn the_reference_keeps_the_invariants_and_its_own_assertions() {
    for scenario in predictable_scenarios() {
        let run = reference::run(&scenario);
        assert_eq!(invariants::check(&scenario, &played(run.trace)), Ok(()));
        assert_eq!(run.failed_steps, []);
    }
}

#[test]
fn few_cases_are_passed_over() {
    let runs: Vec<_> = predictable_scenarios().map(|scenario| reference::run(&scenario)).collect();
    let unspecified = runs.iter().filter(|run| run.unspecified).count();
    assert!(unspecified * 20 < runs.len(), "{unspecified} of {} are unspecified", runs.len());
    let unfit = SEEDS.filter(|seed| a_reload_might_show(&with_round_trips(*seed))).count();
    assert!(unfit * 20 < SEEDS.count(), "{unfit} have a reload that might show");
}

#[test]
fn some_graphs_run_away_but_most_do_not() {
    let faults =
        |seed: &u64| reference::run(&predictable(*seed, Kind::Graph)).trace.iter().any(|l| l.ends_with("fault"));
    let percent = SEEDS.filter(faults).count() * 100 / SEEDS.count();
    assert!((3..35).contains(&percent), "{percent}% of the graphs report a fault");
}

#[test]
fn the_reference_does_not_notice_round_trips() {
    for scenario in raised(SEEDS).map(with_round_trips) {
        let mut undisturbed = scenario.clone();
        undisturbed.steps.retain(|step| !step.replaces_agent());
        assert_eq!(reference::run(&scenario).trace, reference::run(&undisturbed).trace);
    }
}

/// The reference panics on a name that is not in scope and on a value of the wrong type.
#[test]
fn edited_behaviours_run() {
    for scenario in raised(SEEDS).map(|seed| with_edits(seed, Step::Reload)) {
        let steps: Vec<Step> = scenario.steps.iter().filter(|step| !step.replaces_agent()).cloned().collect();
        for step in &scenario.steps {
            let Step::Reload(Replacement::Edited(edited)) = step else { continue };
            let alone = Scenario { behaviour: *edited.clone(), steps: steps.clone(), ..scenario };
            let run = reference::run_until(&alone, 1000);
            let is_cut_short = run.at_rest.len() < steps.len();
            assert!(
                is_cut_short || invariants::check(&alone, &played(run.trace)).is_ok(),
                "{}",
                print::files(&alone)[0].1
            );
        }
    }
}

#[test]
fn every_file_is_ron() {
    let others = raised(0..40).flat_map(|seed| [with_round_trips(seed), with_edits(seed, Step::Reload)]);
    for (path, text) in predictable_scenarios().take(80).chain(others).flat_map(|scenario| print::files(&scenario)) {
        let parsed = ron::Options::default().without_recursion_limit().from_str::<Box<ron::value::RawValue>>(&text);
        assert!(parsed.is_ok(), "{path}: {parsed:?}\n{text}");
    }
}

#[test]
fn every_word_of_the_language_is_generated() {
    let words = "Sequence Steps Selector TryInOrder Parallel Any Race Random Utility inertia Not AlwaysSucceed \
        AlwaysFail Repeat Retry Forever UntilSuccess UntilFailure Timeout Cooldown OnSuccess MaxSuccesses Commit \
        Finally Every Named Use params If Got Chance Wait WaitUntil Set Raise Succeed Fail Hold Timer dt abs min max \
        clamp int length vec2 vec3 random time_in_state in came_from states initial layers enter update exit phases \
        tree transitions interrupts locked final on when after to do history Shallow Deep reenter force Previous Done \
        Resume Shuffle Cycle within held Immediately Tick Phase Stop Send Answer Script Assert running \
        Best where ForEach count WithToken Tune Untune";
    let texts: Vec<_> = predictable_scenarios().take(100).flat_map(|scenario| print::files(&scenario)).collect();
    let seen: BTreeSet<&str> =
        texts.iter().flat_map(|(_, text)| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let missing: Vec<&str> = words.split_whitespace().filter(|word| !seen.contains(word)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn shrinking_finds_the_heart_of_a_bug() {
    let selectors_never_interrupt = |scenario: &Scenario| {
        let mut mistaken = scenario.clone();
        mistaken.behaviour.for_each_node(&mut |node| {
            if let Node::Composite(kind @ Composite::Selector, _) = node {
                *kind = Composite::TryInOrder;
            }
        });
        reference::run(&mistaken).trace != reference::run(scenario).trace
    };
    let failing = SEEDS.map(|seed| predictable(seed, Kind::Tree)).find(selectors_never_interrupt).unwrap();
    let mut smallest = shrink::shrink(failing, &mut |scenario| selectors_never_interrupt(scenario));
    let mut nodes = 0;
    smallest.behaviour.for_each_node(&mut |_| nodes += 1);
    assert!(nodes <= 8 && smallest.steps.len() <= 8, "{}", print::files(&smallest)[0].1);
}

#[test]
#[should_panic(expected = "seed 3: line 1 of the trace differs")]
fn a_wrong_trace_is_reported() {
    graphs_agree(&|_| Ok(played(vec!["1 result Failure".into()])), 3..4);
}

#[test]
#[should_panic(expected = "seed 0: the run failed: no such file")]
fn an_error_is_reported() {
    saves_open_in_edits(&|_| Err("no such file".into()), 0..1);
}

#[test]
fn split_behaviours_have_every_form_of_reuse() {
    let scenarios = SEEDS.map(|seed| reuse::split(&mut Generator::new(seed, Luck::Certain), seed));
    let files: Vec<_> =
        scenarios.flat_map(|it| print::files(&it)).filter(|(path, _)| path.starts_with("shared")).collect();
    for (kind, form) in [
        ("Graph", "use:"),
        ("Graph", "entries:"),
        ("Graph", "vars:"),
        ("Graph", "Node"),
        ("Graph", "Out("),
        ("Tree", "Node"),
        ("Tree", "vars:"),
    ] {
        let count = files.iter().filter(|(_, text)| text.starts_with(kind) && text.contains(form)).count();
        assert!(count >= 3, "only {count} files hold a {kind} with `{form}`");
    }
}
