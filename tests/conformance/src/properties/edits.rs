//! What an edit may and may not do to a running agent.

use std::cell::Cell;
use std::ops::Range;

use super::{Failure, check, compare, run};
use crate::ast::{Behaviour, Expr, Replacement, Scenario, Step, Style};
use crate::generate::{Generator, Kind, Language, Luck};
use crate::invariants::verb_and_subject;
use crate::{Played, System, reference};

/// An edit that changes no meaning changes no later call and loses nothing, at whatever tick it arrives.
///
/// In an earlier `language` it arrives only by a save, so the system may make its first blob one of that version.
pub fn refactoring_changes_nothing(system: System, seeds: Range<u64>, language: Language) {
    check_most(system, seeds, |seed| with_a_refactoring(seed, language), ignores_the_refactoring);
}

/// What the report of any edit does not name is still there once the edit is undone.
pub fn unreported_things_survive(system: System, seeds: Range<u64>) {
    check_most(system, seeds, with_an_edit_undone, ignores_the_lossless_edit);
}

/// Checks a property that gives `None` for a case which it does not apply to, and sees that those are not too many.
fn check_most(
    system: System,
    seeds: Range<u64>,
    scenario: impl Fn(u64) -> Scenario,
    property: fn(System, &Scenario) -> Option<Result<(), Failure>>,
) {
    let (tried, applied) = (Cell::new(0), Cell::new(0));
    check(system, seeds, scenario, |system, scenario| {
        let verdict = property(system, scenario);
        tried.update(|count| count + 1);
        applied.update(|count| count + usize::from(verdict.is_some()));
        verdict.unwrap_or(Ok(()))
    });
    assert!(applied.get() * 2 > tried.get(), "it applied to only {} of {} cases", applied.get(), tried.get());
}

fn edited(behaviour: Behaviour) -> Replacement {
    Replacement::Edited(Box::new(behaviour))
}

fn with_a_refactoring(seed: u64, language: Language) -> Scenario {
    let mut generator = Generator::new(seed, Luck::Certain).limited_to(language);
    let kind = generator.kind();
    let mut scenario = generator.scenario(kind);
    let mut other = generator.refactored(&scenario.behaviour);
    // Backwards, the same edits unwrap, inline and remove.
    if seed.is_multiple_of(2) {
        std::mem::swap(&mut scenario.behaviour, &mut other);
    }
    let by_save = language != Language::Latest || seed.is_multiple_of(3);
    let step = if by_save { Step::SaveAndRestore(Some(edited(other))) } else { Step::Reload(edited(other)) };
    scenario.steps.insert(generator.position_in(&scenario), step);
    scenario
}

fn ignores_the_refactoring(system: System, scenario: &Scenario) -> Option<Result<(), Failure>> {
    let mut unedited = scenario.clone();
    let (position, step) = unedited.steps.iter_mut().enumerate().find(|(_, step)| step.replaces_agent())?;
    let (Step::Reload(new) | Step::SaveAndRestore(Some(new))) = step else { return None };
    let Replacement::Edited(other) = std::mem::replace(new, Replacement::Same(Style::Plain)) else { return None };

    let mut plain = scenario.clone();
    plain.steps.remove(position);
    let [before, after] =
        [plain.behaviour.clone(), *other].map(|behaviour| reference::run(&Scenario { behaviour, ..plain.clone() }));
    let is_at_rest = |run: &reference::Run| !run.unspecified && run.at_rest.get(position) == Some(&true);
    let means_the_same = is_at_rest(&before) && is_at_rest(&after) && calls(&before.trace) == calls(&after.trace);
    means_the_same.then(|| compare(calls(&run(system, &unedited)?.trace), &calls(&run(system, scenario)?.trace)))
}

/// The trace without the states, which may have other names and parents.
fn calls(trace: &[String]) -> Vec<String> {
    trace.iter().filter(|line| !matches!(verb_and_subject(line).0, "enter" | "exit")).cloned().collect()
}

/// A stopped tree has only its counts, cooldowns and variables, which are what a report speaks of.
fn with_an_edit_undone(seed: u64) -> Scenario {
    let mut generator = Generator::new(seed, Luck::Certain);
    let mut scenario = generator.scenario(Kind::Tree);
    let mut other = scenario.behaviour.clone();
    (0..=seed % 3).for_each(|_| generator.edit(&mut other));
    let position = generator.position_in(&scenario);
    let steps = [Step::Stop, Step::Reload(edited(other)), Step::Reload(Replacement::Same(Style::Plain))];
    scenario.steps.splice(position..position, steps);
    scenario
}

fn ignores_the_lossless_edit(system: System, scenario: &Scenario) -> Option<Result<(), Failure>> {
    let position = scenario.steps.iter().position(Step::replaces_agent)?;
    let [Step::Stop, Step::Reload(Replacement::Edited(other)), Step::Reload(_), ..] =
        scenario.steps.get(position.checked_sub(1)?..)?
    else {
        return None;
    };
    // A behaviour that does not read `dt` or an event's data does not keep them.
    let (needed, kept) = (passing_values(&scenario.behaviour), passing_values(other));
    let Played { trace, migrations } = match run(system, scenario) {
        Ok(played) => played,
        Err(failure) => return Some(Err(failure)),
    };
    let mut undisturbed = scenario.clone();
    undisturbed.steps.retain(|step| !step.replaces_agent());
    let is_lossless = migrations[0].lost.is_empty() && needed.iter().all(|value| kept.contains(value));
    is_lossless.then(|| compare(run(system, &undisturbed)?.trace, &trace))
}

fn passing_values(behaviour: &Behaviour) -> Vec<Expr> {
    let mut found = Vec::new();
    behaviour.clone().for_each_own_expr(&mut |expr| {
        found.extend(matches!(expr, Expr::Dt | Expr::EventData { .. }).then(|| expr.clone()));
    });
    found
}
