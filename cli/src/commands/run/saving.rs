//! `aicc run --save-scenario`, which writes ticks of a recording as a test.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use aicc_compiler::base::text::shown;
use aicc_compiler::driver::is_source;
use aicc_compiler::model::Subject;
use aicc_runtime::record::Recording;
use aicc_simulator::{scenario_of, stretch_of_tick, ticks_up_to};

use crate::console::Console;
use crate::exit::Error;
use crate::project::{create, path_from, portable, real, real_folder_of};

#[derive(clap::Args)]
pub struct Saving {
    /// Write ticks of the recording to a new scenario, in place of printing the trace
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "poll"])]
    pub save_scenario: Option<PathBuf>,
    /// The first tick to save [default: up to 300 ticks before the last]
    #[arg(long, value_name = "TICK", requires = "save_scenario")]
    from: Option<u64>,
    /// The last tick to save [default: the last that was recorded]
    #[arg(long, value_name = "TICK", requires = "save_scenario")]
    to: Option<u64>,
}

impl Saving {
    /// `behaviours` has one for each of the `stretches`.
    pub fn save(
        &self,
        path: &Path,
        stretches: &[Recording<'_>],
        behaviours: &[Subject],
        console: &mut Console,
    ) -> Result<(), Error> {
        if !is_source(path) {
            return Err(cannot(path, "it is not a .ron file").help("give a name such as trees/stuck.test.ron"));
        }
        let (position, first, last) = self.choose_ticks(stretches).map_err(|why| cannot(path, why))?;
        let Subject::Source(model) = &behaviours[position] else {
            return Err(cannot(path, format_args!("no source compiles to the behaviour that ran tick {last}"))
                .help("name that version of the source, as in `aicc run BEHAVIOUR --recording FILE`"));
        };
        let behaviour = portable(&path_from(&real_folder_of(path), &real(model.source.path())));
        let text = scenario_of(&stretches[position], model, &behaviour, first..=last);
        create(path, text.map_err(|error| cannot(path, error))?.as_bytes())?;
        console.note(format_args!("Saved ticks {first} to {last} as {}", shown(path)));
        Ok(())
    }

    /// The position of a stretch, and the first and the last tick in it.
    fn choose_ticks(&self, stretches: &[Recording<'_>]) -> Result<(usize, u64, u64), String> {
        let recorded = || stretches.iter().flat_map(Recording::ticks).filter(|&tick| tick > 0);
        let (start, end) = recorded().next().zip(recorded().last()).ok_or("the recording has only phases")?;
        let find = |wanted: u64| {
            let position = stretch_of_tick(stretches, wanted);
            position.ok_or_else(|| format!("tick {wanted} is not in the recording, which goes from {start} to {end}"))
        };
        let last = self.to.unwrap_or(end);
        let position = find(last)?;
        let first = self.from.unwrap_or(*ticks_up_to(stretches, position, last).start());
        if first > last {
            return Err(format!("tick {first} comes after tick {last}"));
        }
        if find(first)? != position {
            let reload = stretches[position].ticks().find(|&tick| find(tick) == Ok(position)).unwrap_or(last);
            return Err(format!(
                "the game reloaded the behaviour at tick {reload}, so choose ticks on one side of that"
            ));
        }
        Ok((position, first, last))
    }
}

fn cannot(path: &Path, why: impl Display) -> Error {
    Error::new(format_args!("cannot save `{}`: {why}", shown(path)))
}
