//! Turns the latest ticks of the picked agent into a scenario beside its behaviour's file.

use std::path::PathBuf;

use aicc_runtime::record::{History, Recording};
use aicc_runtime::studio::protocol::ContentHash;
use aicc_simulator::{scenario_of, stretch_of_tick, ticks_up_to};

use super::versions::Versions;

const LONGEST_NAME: usize = 80;
const EXTENSION: &str = ".test.ron";

/// The path and the text of a scenario that ends with the tick `last`.
pub fn write(history: &History, last: u64, name: &str, versions: &mut Versions) -> Result<(PathBuf, String), String> {
    let name = file_name(name)?;
    let bytes = history.to_bytes();
    let stretches = Recording::read(&bytes).map_err(|error| error.to_string())?;
    let position = stretch_of_tick(&stretches, last).ok_or(match last {
        0 => "this is before the agent's first tick; step it, or go to a later tick",
        _ => "this tick is no longer kept",
    })?;
    let stretch = &stretches[position];
    let origin = versions.get(ContentHash(stretch.content_hash)).and_then(|version| version.origin.clone());
    let origin = origin.ok_or("no file of the project compiles to the behaviour that ran this tick")?;
    let behaviour = origin.path.file_name().and_then(|name| name.to_str()).ok_or("the file's name is not Unicode")?;
    let text = scenario_of(stretch, &origin.model, behaviour, ticks_up_to(&stretches, position, last));
    let text = text.map_err(|error| error.to_string())?;
    Ok((origin.path.with_file_name(name), text))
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
