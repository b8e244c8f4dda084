//! `aicc view`

use std::path::{Path, PathBuf};

use aicc_compiler::Disk;
use aicc_compiler::base::text::{file_name, shown};
use aicc_compiler::driver::is_blob;
use aicc_compiler::lower::Detail;
use aicc_compiler::model::{File, Scenario, Subject};
use aicc_simulator::play;
use aicc_studio::{Debugger, Drawing, Format, draw};

use crate::console::{Console, Stream};
use crate::exit::{Error, Exit, Outcome};
use crate::project::{Output, Recorded, Schemas, is_recording, read, read_whole, spelt_path};
use crate::report::Reporting;

/// Draw a behaviour, or step through a scenario or a game's recording
#[derive(clap::Args)]
pub struct View {
    /// A tree, a graph, a scenario, or a recording
    #[arg(value_parser = spelt_path())]
    file: PathBuf,
    /// Step through this recording. FILE is then its source, its blob, or a folder that holds the source
    #[arg(long, value_name = "RECORDING", value_parser = spelt_path())]
    recording: Option<PathBuf>,
    /// Which of a scenario's agents to draw [default: the first]
    #[arg(long, value_name = "NAME", conflicts_with = "recording")]
    agent: Option<String>,
    /// What to write [default: by the extension of --out, else html]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    schemas: Schemas,
}

impl View {
    pub fn run(self, console: &mut Console) -> Outcome {
        let drawing = match &self.recording {
            Some(recording) => self.of_recording(recording, Some(&self.file), console),
            None => self.of_file(console),
        }?;
        drawing.notice.iter().for_each(|notice| console.note(notice));
        self.output.write(console, &drawing.text)?;
        Ok(Exit::Clean)
    }

    fn format(&self) -> Format {
        let extension = self.output.out.as_deref().and_then(Path::extension).map(|it| it.to_ascii_lowercase());
        self.format.unwrap_or(match extension.as_ref().and_then(|it| it.to_str()) {
            Some("svg") => Format::Svg,
            Some("dot" | "gv") => Format::Dot,
            Some("mmd" | "mermaid") => Format::Mermaid,
            _ => Format::Html,
        })
    }

    fn of_file(&self, console: &mut Console) -> Result<Drawing, Error> {
        let bytes = read(&self.file, Disk)?;
        if is_recording(&self.file, &bytes) {
            return self.of_recording(&self.file, None, console);
        }
        if is_blob(&self.file, &bytes) {
            return Err(self.lacks_source("is a blob"));
        }
        match self.schemas.model_of(&self.file, console, "Drew nothing")? {
            File::Behaviour(_) if let Some(wanted) = &self.agent => Err(self.lacks_agent(wanted, &[])),
            File::Behaviour(behaviour) => Ok(draw(&Subject::Source(behaviour), self.format())),
            File::Scenario(scenario) => self.of_scenario(&scenario, console),
            File::Schema(_) => Err(self.lacks_source("is a schema")),
        }
    }

    fn lacks_source(&self, because: &str) -> Error {
        Error::new(format_args!("`{}` {because}, so there is nothing to draw", shown(&self.file)))
            .help("name a file that starts with `Tree(` or `Graph(`")
    }

    fn of_scenario(&self, scenario: &Scenario, console: &mut Console) -> Result<Drawing, Error> {
        let agent = self.agent_of(scenario)?;
        if self.format() != Format::Html {
            return Ok(draw(&scenario.agents[agent].subject, self.format()));
        }
        let mut debugger = Debugger::of_scenario(scenario, agent);
        match play(scenario, Detail::Probes, &mut debugger) {
            Ok(()) => Ok(debugger.finish(file_name(&self.file)).html()),
            Err(refusal) => Err(Error::silent(Reporting::default().print(console, Stream::Err, &[refusal]).exit)),
        }
    }

    fn agent_of(&self, scenario: &Scenario) -> Result<usize, Error> {
        let Some(wanted) = &self.agent else { return Ok(0) };
        let names: Vec<&str> = scenario.agents.iter().filter_map(|agent| agent.name.as_deref()).collect();
        names.iter().position(|name| name == wanted).ok_or_else(|| self.lacks_agent(wanted, &names))
    }

    fn lacks_agent(&self, wanted: &str, names: &[&str]) -> Error {
        let error = Error::new(format_args!("`{}` has no agent `{wanted}`", shown(&self.file)));
        error.help(if names.is_empty() {
            "leave out `--agent`".into()
        } else {
            format!("its agents are {}", names.join(", "))
        })
    }

    /// `place` is its behaviour, or a folder that holds that.
    fn of_recording(&self, path: &Path, place: Option<&Path>, console: &mut Console) -> Result<Drawing, Error> {
        let bytes = read_whole(path)?;
        let recorded = Recorded::read(path, &bytes)?;
        let behaviours = recorded.find_behaviours(place, &self.schemas, console)?;
        let mut debugger = Debugger::of_recording();
        recorded.replay(&behaviours, &mut debugger)?;
        match behaviours.iter().filter(|behaviour| matches!(behaviour, Subject::Blob(_))).count() {
            0 => {}
            all if all == behaviours.len() => console.note(WITHOUT_SOURCE),
            _ => console.note(PARTLY_WITHOUT_SOURCE),
        }
        Ok(match (self.format(), behaviours.last()) {
            (Format::Html, _) | (_, None) => debugger.finish(file_name(path)).html(),
            (format, Some(latest)) => draw(latest, format),
        })
    }
}

const WITHOUT_SOURCE: &str = "This is drawn from the blob that ran, so it does not tell why. For that, name the source \
    as it was then: `aicc view SOURCE --recording FILE`.";
const PARTLY_WITHOUT_SOURCE: &str = "The agent was reloaded, and not every version has its source any more. The ticks of \
    those are drawn from the blob that ran, and do not tell why.";
