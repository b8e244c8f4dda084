//! Used graphs, subtrees and their arguments mean what they would if they were written out in place.

use std::ops::Range;

use super::{Failure, agrees, check, compare, run};
use crate::ast::{Replacement, Scenario, Step, Style};
use crate::generate::{Generator, Kind, Luck};
use crate::{System, reference};

/// A graph that runs away shows nothing new after this many lines.
const LONGEST_TRACE: usize = 1500;

/// A behaviour that is spread over files gives the trace that the reference interpreter gives for it in one piece.
pub fn split_files_agree(system: System, seeds: Range<u64>) {
    check(system, seeds, |seed| split(&mut Generator::new(seed, Luck::Certain), seed), agrees);
}

/// Moving states and branches to other files and back, by a reload or a save, loses nothing and changes no line.
pub fn moves_between_files_lose_nothing(system: System, seeds: Range<u64>) {
    let scenario = |seed: u64| {
        let mut generator = Generator::new(seed, Luck::Certain);
        let mut scenario = split(&mut generator, seed);
        if seed.is_multiple_of(2) {
            scenario.style = Style::Plain;
        }
        generator.add_moves(&mut scenario);
        scenario
    };
    check(system, seeds, scenario, |system, scenario| {
        let played = run(system, scenario)?;
        if let Some(migration) = played.migrations.iter().find(|migration| !migration.lost.is_empty()) {
            return Err(Failure::wrong(format!("it lost {:?}", migration.lost)));
        }
        // A reload settles, so the trace to expect is that of reloading the very same file.
        let mut unmoved = scenario.clone();
        unmoved.style = Style::Plain;
        for step in &mut unmoved.steps {
            if let Step::Reload(new) | Step::SaveAndRestore(Some(new)) = step {
                *new = Replacement::Same(Style::Plain);
            }
        }
        compare(run(system, &unmoved)?.trace, &played.trace)
    });
}

pub(super) fn split(generator: &mut Generator, seed: u64) -> Scenario {
    let mut scenario = generator.scenario(if seed.is_multiple_of(3) { Kind::Tree } else { Kind::Graph });
    generator.add_counters(&mut scenario.behaviour);
    generator.enclose_states(&mut scenario);
    scenario.steps.truncate(reference::run_until(&scenario, LONGEST_TRACE).at_rest.len());
    scenario.steps.push(Step::Stop);
    Scenario { style: generator.split_style(), ..scenario }
}
