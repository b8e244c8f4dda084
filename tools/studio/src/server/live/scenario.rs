//! Turns the latest ticks of the picked agent into a scenario beside its behaviour's file.

use std::path::PathBuf;

use aicc_runtime::record::{History, Recording};
use aicc_runtime::studio::protocol::ContentHash;
use aicc_simulator::scenario_of;

use super::versions::Versions;

/// Five seconds at 60 ticks a second, which is still a file that a person can read.
const MOST_TICKS: u64 = 300;
const LONGEST_NAME: usize = 80;
const EXTENSION: &str = ".test.ron";

/// The path and the text of a scenario that ends with the tick `last`.
pub fn write(history: &History, last: u64, name: &str, versions: &mut Versions) -> Result<(PathBuf, String), String> {
    let name = file_name(name)?;
    let bytes = history.to_bytes();
    let stretches = Recording::read(&bytes).map_err(|error| error.to_string())?;
    let stretch = stretches.iter().find(|stretch| last > 0 && stretch.ticks().any(|tick| tick == last));
    let stretch = stretch.ok_or(match last {
        0 => "the agent has not ticked since it was picked; step it first",
        _ => "this tick is no longer kept",
    })?;
    let origin = versions.get(ContentHash(stretch.content_hash)).and_then(|version| version.origin.clone());
    let origin = origin.ok_or("no file of the project compiles to the behaviour that ran this tick")?;
    let first = first_of_run(stretch.ticks().take_while(|&tick| tick <= last)).max(last.saturating_sub(MOST_TICKS - 1));
    let behaviour = origin.path.file_name().and_then(|name| name.to_str()).ok_or("the file's name is not Unicode")?;
    let text = scenario_of(stretch, &origin.model, behaviour, first..=last).map_err(|error| error.to_string())?;
    Ok((origin.path.with_file_name(name), text))
}

/// The first tick after the last gap.
fn first_of_run(ticks: impl Iterator<Item = u64>) -> u64 {
    let (mut first, mut previous) = (1, 0);
    for tick in ticks {
        if tick.saturating_sub(previous) > 1 {
            first = tick;
        }
        previous = tick;
    }
    first
}

/// A name that is the same file on every system, and in no other folder.
fn file_name(name: &str) -> Result<String, String> {
    let stem = name.strip_suffix(EXTENSION).unwrap_or(name);
    if !stem.starts_with(char::is_alphanumeric) || !stem.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        return Err("give a name of letters, digits, `_` and `-`, which starts with a letter or a digit".into());
    }
    if stem.len() > LONGEST_NAME {
        return Err("give a shorter name".into());
    }
    Ok(format!("{stem}{EXTENSION}"))
}
