//! `aicc view`

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aicc_compiler::Disk;
use aicc_compiler::disk::{is_blob, is_source};
use aicc_compiler::lower::Detail;
use aicc_compiler::model::{Behaviour, File, Scenario, Subject};
use aicc_runtime::format::Magic;
use aicc_runtime::record::Recording;
use aicc_runtime::watch::Inputs;

use crate::console::{Console, Stream, shown};
use crate::exit::{Error, Exit, Outcome};
use crate::missing::cannot_read;
use crate::project::{DEFAULT_ROOT, Paths, Schemas, identity};
use crate::report::Reporting;
use crate::scenario::{ReplayError, play, replay, was_recorded};
use crate::view::chart::{self, Language};
use crate::view::debugger::Debugger;
use crate::view::page::Page;
use crate::view::{Diagram, picture};
use crate::writing::replace;

/// Draw a behaviour, or step through a scenario or a game's recording
#[derive(clap::Args)]
pub struct View {
    /// A tree, a graph, a scenario, or a recording whose behaviour is in trees/
    file: PathBuf,
    /// Step through this recording. FILE is then its behaviour, or a folder that holds it
    #[arg(long, value_name = "RECORDING")]
    recording: Option<PathBuf>,
    /// What to write [default: by the extension of --out, else html]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    schemas: Schemas,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Format {
    /// One page that needs nothing else; a debugger for a scenario or a recording
    Html,
    /// The picture alone
    Svg,
    /// For Graphviz
    Dot,
    /// A Mermaid flowchart, for Markdown
    Mermaid,
}

/// The text to write, or how to end if there is none and the reasons have been printed.
type Made = Result<Result<String, Exit>, Error>;

impl View {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.refuse_overwriting()?;
        let text = match &self.recording {
            Some(recording) => self.of_recording(recording, vec![self.file.clone()], console),
            None => self.of_file(console),
        };
        match (text?, &self.out) {
            (Err(exit), _) => return Ok(exit),
            (Ok(text), Some(path)) => replace(path, text.as_bytes())?,
            (Ok(text), None) => console.write(Stream::Out, text),
        }
        Ok(Exit::Clean)
    }

    fn refuse_overwriting(&self) -> Result<(), Error> {
        let is_input = |out: &&PathBuf| {
            is_source(out) || self.recording.iter().chain([&self.file]).any(|it| identity(it) == identity(out))
        };
        self.out.as_ref().filter(is_input).map_or(Ok(()), |out| {
            Err(Error::new(format_args!("`{}` is no place for a picture", out.display()))
                .help("give --out a file that is not a source or a recording, such as view.html"))
        })
    }

    fn format(&self) -> Format {
        let extension = self.out.as_deref().and_then(Path::extension).map(|it| it.to_ascii_lowercase());
        self.format.unwrap_or(match extension.as_ref().and_then(|it| it.to_str()) {
            Some("svg") => Format::Svg,
            Some("dot" | "gv") => Format::Dot,
            Some("mmd" | "mermaid") => Format::Mermaid,
            _ => Format::Html,
        })
    }

    fn of_file(&self, console: &mut Console) -> Made {
        let bytes = fs::read(&self.file).map_err(cannot_read(&self.file, DEFAULT_ROOT))?;
        if bytes.starts_with(&Magic::Recording.bytes()) || self.file.extension().is_some_and(|it| it == "air") {
            return self.of_recording(&self.file, Vec::new(), console);
        }
        if is_blob(&self.file, &bytes) {
            return Err(self.lacks_source("is a blob"));
        }
        match self.compile(&self.file, console)? {
            Err(exit) => Ok(Err(exit)),
            Ok(File::Behaviour(behaviour)) => Ok(Ok(self.drawn(&behaviour))),
            Ok(File::Scenario(scenario)) => self.of_scenario(&scenario, console),
            Ok(File::Schema(_)) => Err(self.lacks_source("is a schema")),
        }
    }

    fn lacks_source(&self, because: &str) -> Error {
        Error::new(format_args!("`{}` {because}, so there is nothing to draw", self.file.display()))
            .help("name a file that starts with `Tree(` or `Graph(`")
    }

    fn compile(&self, path: &Path, console: &mut Console) -> Result<Result<File, Exit>, Error> {
        let compiled = self.schemas.compiler(Disk)?.compile(path);
        let tally = Reporting::default().print(console, Stream::Err, &compiled.diagnostics);
        Ok(compiled.model.ok_or_else(|| tally.sum_up(console, "Drew nothing", None)))
    }

    fn drawn(&self, behaviour: &Behaviour) -> String {
        let diagram = Diagram::new(behaviour);
        match self.format() {
            Format::Html => Page::of_picture(&diagram).html(),
            Format::Svg => picture::file(&diagram),
            Format::Dot => chart::write(&diagram, Language::Dot),
            Format::Mermaid => chart::write(&diagram, Language::Mermaid),
        }
    }

    fn of_scenario(&self, scenario: &Scenario, console: &mut Console) -> Made {
        if self.format() != Format::Html {
            let Subject::Source(behaviour) = &scenario.subject else { return Err(self.lacks_source("runs a blob")) };
            return Ok(Ok(self.drawn(behaviour)));
        }
        let mut debugger = Debugger::of_scenario(&scenario.source);
        Ok(match play(scenario, Detail::Probes, &mut debugger) {
            Ok(()) => Ok(page(debugger, &self.file, console)),
            Err(refusal) => Err(Reporting::default().print(console, Stream::Err, &[refusal]).exit),
        })
    }

    /// `places` are where its behaviour may be.
    fn of_recording(&self, path: &Path, places: Vec<PathBuf>, console: &mut Console) -> Made {
        let cannot =
            |why: &dyn std::fmt::Display| Error::in_files(format_args!("cannot replay `{}`: {why}", path.display()));
        let bytes = fs::read(path).map_err(Error::cannot("read", path))?;
        let recording = Recording::read(&bytes).map_err(|error| cannot(&error))?.ok_or_else(|| {
            cannot(&"it holds no tick")
                .help("tick the agent through its `Recorder`, and give that room for a whole tick")
        })?;
        let source = match places.as_slice() {
            [file] if !file.is_dir() => file.clone(),
            _ => self.find(&recording, Paths { paths: places })?,
        };
        let behaviour: Arc<Behaviour> = match self.compile(&source, console)? {
            Err(exit) => return Ok(Err(exit)),
            Ok(File::Behaviour(behaviour)) => behaviour,
            Ok(_) => return Err(Error::new(format_args!("`{}` is not a tree or a graph", source.display()))),
        };
        let mut debugger = Debugger::of_recording();
        replay(&recording, &behaviour, &mut debugger).map_err(|error| match error {
            ReplayError::OtherBehaviour => {
                cannot(&format_args!("`{}` is not the behaviour that it recorded", source.display())).help(OUT_OF_DATE)
            }
            ReplayError::Unreadable(error) => cannot(&error),
            ReplayError::Strayed(tick) => {
                cannot(&format_args!("tick {tick} does not make the calls that were recorded"))
                    .help("use the version of aicc that the game was built with")
            }
        })?;
        Ok(Ok(if self.format() == Format::Html { page(debugger, path, console) } else { self.drawn(&behaviour) }))
    }

    /// The file that compiles to the blob that was recorded.
    fn find(&self, recording: &Recording<'_>, places: Paths) -> Result<PathBuf, Error> {
        let help = "name the behaviour or its folder: `aicc view BEHAVIOUR --recording FILE`";
        let files = places.find().map_err(|error| error.help(help))?;
        let matches = self.schemas.compile_all(&files, &Inputs::default(), true, |file, compiled| {
            compiled.blob.filter(|blob| was_recorded(blob, recording)).map(|_| file.path.clone())
        })?;
        matches.into_iter().flatten().next().ok_or_else(|| {
            let error = places.lack("behaviours that match the recording");
            Error { exit: Exit::Problems, ..error.help(format!("{help}; or {OUT_OF_DATE}")) }
        })
    }
}

const OUT_OF_DATE: &str =
    "if it or its subtrees were edited since, go back to the version that the game ran, or record again";

fn page(debugger: Debugger<'_>, file: &Path, console: &mut Console) -> String {
    let page = debugger.finish(shown(file.file_name().unwrap_or_default().as_ref()));
    page.notice.iter().for_each(|notice| console.note(notice));
    page.html()
}
