//! A game's recording, and the source or the blob to run it again under.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use aicc_compiler::Disk;
use aicc_compiler::base::text::shown;
use aicc_compiler::driver::is_blob;
use aicc_compiler::model::{File, Subject};
use aicc_runtime::library::Inputs;
use aicc_runtime::record::Recording;
use aicc_simulator::{Observer, ReplayError, recorded_blob, replay, replay_blob};

use super::{Paths, Schemas, read};
use crate::console::{Console, Stream};
use crate::exit::{Error, Exit};
use crate::report::Reporting;

const GIVE_THE_BLOB: &str = "a recording of 0.1.0 does not hold its behaviour, so name the blob that ran, or the source \
    of that: `BEHAVIOUR --recording FILE`";

pub struct Recorded<'a> {
    path: &'a Path,
    recording: Recording<'a>,
}

impl<'a> Recorded<'a> {
    pub fn read(path: &'a Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let recording = Recording::read(bytes).map_err(|error| cannot(path, error))?.pop().ok_or_else(|| {
            cannot(path, "it holds no tick")
                .help("tick the agent through its `Recorder`, and give that room for a whole tick")
        })?;
        Ok(Recorded { path, recording })
    }

    /// The blob that ran, if the recording holds it.
    pub fn own_blob(&self) -> Option<Subject> {
        self.recording.blob.map(|blob| Subject::Blob(blob.into()))
    }

    /// What ran: the source at `place`, or in `trees` without one, if that still compiles to it, and otherwise the blob.
    pub fn find_behaviour(
        &self,
        place: Option<&Path>,
        schemas: &Schemas,
        console: &mut Console,
    ) -> Result<Subject, Error> {
        let places = Paths::new(Vec::from_iter(place.map(PathBuf::from)));
        let source = match place.filter(|place| !place.is_dir()) {
            Some(file) => match read(file, Disk)? {
                bytes if is_blob(file, &bytes) => return Ok(Subject::Blob(bytes.into())),
                _ => self.compile(file, schemas, console)?,
            },
            None => self.search(&places, schemas)?,
        };
        source.or_else(|| self.own_blob()).ok_or_else(|| {
            let error = places.none_found("behaviours that match the recording");
            Error { exit: Exit::Problems, ..error.help(GIVE_THE_BLOB) }
        })
    }

    fn compile(&self, path: &Path, schemas: &Schemas, console: &mut Console) -> Result<Option<Subject>, Error> {
        let compiled = schemas.compiler(Disk)?.compile(path);
        let tally = Reporting::default().print(console, Stream::Err, &compiled.diagnostics);
        match compiled.model {
            Some(file @ File::Behaviour(_)) => Ok(self.if_it_ran(file)),
            Some(_) => Err(Error::new(format_args!("`{}` is not a tree or a graph", shown(path)))),
            None => Err(Error::silent(tally.sum_up(console, "Replayed nothing", None))),
        }
    }

    fn search(&self, places: &Paths, schemas: &Schemas) -> Result<Option<Subject>, Error> {
        // A recording from a tester may be opened far from any project.
        let files = places.find().unwrap_or_default();
        let matches = schemas.compile_all(&files, &Inputs::default(), true, |_, compiled| {
            self.if_it_ran(compiled.blob.and(compiled.model)?)
        })?;
        Ok(matches.into_iter().flatten().next())
    }

    fn if_it_ran(&self, file: File) -> Option<Subject> {
        let File::Behaviour(behaviour) = file else { return None };
        recorded_blob(&behaviour, &self.recording).map(|_| Subject::Source(behaviour))
    }

    pub fn replay(&self, behaviour: &Subject, observer: &mut dyn Observer) -> Result<(), Error> {
        let replayed = match behaviour {
            Subject::Source(source) => replay(&self.recording, source, observer),
            Subject::Blob(blob) => replay_blob(&self.recording, blob, observer),
        };
        replayed.map_err(|error| match error {
            ReplayError::OtherBehaviour => cannot(self.path, "this is not the blob that it recorded")
                .help("name the blob of the version that the game ran, or the recording alone"),
            ReplayError::Unreadable(error) => cannot(self.path, error),
            ReplayError::Diverged(tick) => {
                cannot(self.path, format_args!("tick {tick} does not make the calls that were recorded"))
                    .help("use the version of aicc that the game was built with")
            }
        })
    }
}

fn cannot(path: &Path, why: impl Display) -> Error {
    Error::in_files(format_args!("cannot replay `{}`: {why}", shown(path)))
}
