//! `aicc run`

mod saving;
mod trial;

use std::path::{Path, PathBuf};
use std::time::Duration;

use aicc_compiler::Compiled;
use aicc_compiler::base::text::shown;
use aicc_compiler::driver::is_blob;
use aicc_compiler::lower::Detail;
use aicc_compiler::model::File;
use aicc_runtime::View;
use aicc_runtime::library::Inputs;
use aicc_simulator::{Failure, Observer, play};

use self::saving::Saving;
use self::trial::Trial;
use crate::console::{Console, Stream};
use crate::exit::{Error, Exit, Outcome};
use crate::project::{Recorded, Schemas, is_recording, read, read_whole, spelt_path, verify_blob};
use crate::report::{Reporting, print_failure};
use crate::watching::Watch;

const TRIAL_ONLY: &str = "options such as --ticks and --set are for running a tree, a graph or a blob";

/// Play a scenario, replay a recording, or try a behaviour or a blob, and print the trace
#[derive(clap::Args)]
pub struct Run {
    /// A scenario, a recording, a tree, a graph or a blob
    #[arg(value_parser = spelt_path())]
    file: PathBuf,
    /// Replay this recording. FILE is then the blob that ran, its source, or a folder to search for that
    #[arg(long, value_name = "RECORDING", value_parser = spelt_path())]
    recording: Option<PathBuf>,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten, next_help_heading = "To try a behaviour or a blob")]
    trial: Trial,
    #[command(flatten, next_help_heading = "To turn a recording into a test")]
    saving: Saving,
}

impl Run {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.watch.repeat(console, None, |console, inputs| {
            if let Some(recording) = &self.recording {
                return self.replay(recording, Some(&self.file), console, inputs);
            }
            if read(&self.file, inputs).is_ok_and(|bytes| is_recording(&self.file, &bytes)) {
                return self.replay(&self.file, None, console, inputs);
            }
            if self.saving.save_scenario.is_some() {
                return Err(Error::new(format_args!("`{}` is not a recording", shown(&self.file)))
                    .help("--save-scenario needs an .air file from a game or from the studio"));
            }
            let compiled = self.compile(console, inputs)?;
            let tally = self.reporting.print(console, Stream::Err, &compiled.diagnostics);
            let (Some(File::Scenario(scenario)), Exit::Clean) = (compiled.model, tally.exit) else {
                return Ok(tally.sum_up(console, "Ran nothing", None));
            };
            let is_trial = scenario.source.path().ends_with(trial::FILE_NAME);
            let mut printer = Printer { console, reporting: self.reporting, has_failed: false, is_trial };
            if let Err(refusal) = play(&scenario, Detail::Places, &mut printer) {
                return Ok(self.reporting.print(console, Stream::Err, &[refusal]).exit);
            }
            Ok(Exit::clean_if(!printer.has_failed))
        })
    }

    /// `place` is the behaviour that ran, if the user names it.
    fn replay(&self, path: &Path, place: Option<&Path>, console: &mut Console, inputs: &Inputs) -> Outcome {
        if self.trial != Trial::default() {
            return Err(Error::new(format_args!("`{}` is a recording, which has the game's own inputs", shown(path)))
                .help(TRIAL_ONLY));
        }
        // So that `--watch` notices the next recording.
        read(path, inputs)?;
        let bytes = read_whole(path)?;
        let recorded = Recorded::read(path, &bytes)?;
        if let Some(scenario) = &self.saving.save_scenario {
            let behaviours = recorded.find_behaviours(place, &self.schemas, console)?;
            return self.saving.save(scenario, &recorded.stretches, &behaviours, console).map(|()| Exit::Clean);
        }
        let own = recorded.own_blobs().filter(|_| place.is_none());
        let behaviours = own.map_or_else(|| recorded.find_behaviours(place, &self.schemas, console), Ok)?;
        let mut printer = Printer { console, reporting: self.reporting, has_failed: false, is_trial: true };
        recorded.replay(&behaviours, &mut printer)?;
        Ok(Exit::Clean)
    }

    /// Gives a scenario, or errors.
    fn compile(&self, console: &mut Console, inputs: &Inputs) -> Result<Compiled, Error> {
        let name = shown(&self.file);
        if self.file.is_dir() {
            return Err(Error::new(format_args!("`{name}` is a folder"))
                .help("name one file, or play all of the folder's scenarios with `aicc test`"));
        }
        let bytes = read(&self.file, inputs)?;
        if is_blob(&self.file, &bytes) {
            verify_blob(&self.file, &bytes)?;
            return self.trial.compile(&self.file, &self.schemas, inputs, console);
        }
        let compiled = self.schemas.compiler(inputs)?.compile(&self.file);
        match &compiled.model {
            Some(File::Behaviour(behaviour)) if behaviour.stands_alone() => {
                self.trial.compile(&self.file, &self.schemas, inputs, console)
            }
            Some(File::Behaviour(_)) => {
                Err(Error::new(format_args!("`{name}` needs arguments, so it cannot run alone"))
                    .help("run a tree that has a `Use` of it, or give its `params` defaults"))
            }
            Some(File::Schema(_)) => {
                Err(Error::new(format_args!("`{name}` is a schema")).help("name a scenario, a tree, a graph or a blob"))
            }
            Some(File::Scenario(_)) if self.trial != Trial::default() => {
                Err(Error::new(format_args!("`{name}` is a scenario, which has steps and a clock of its own"))
                    .help(TRIAL_ONLY))
            }
            Some(File::Scenario(_)) | None => Ok(compiled),
        }
    }
}

struct Printer<'a> {
    console: &'a mut Console,
    reporting: Reporting,
    has_failed: bool,
    /// It is a recording, or a scenario that is made up from options, and so expects nothing.
    is_trial: bool,
}

impl Observer for Printer<'_> {
    fn line(&mut self, line: &str) {
        self.console.print(line);
    }

    fn failure(&mut self, failure: Failure) {
        if !self.is_trial {
            self.has_failed = true;
            print_failure(self.console, Stream::Err, self.reporting, &failure);
        }
    }

    fn reloaded(&mut self, _: Duration, _: View<'_>) {
        self.console.print("(the game reloads the behaviour)");
    }

    fn should_stop(&self) -> bool {
        self.console.is_closed()
    }
}
