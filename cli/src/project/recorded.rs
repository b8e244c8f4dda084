//! A game's recording, and the source or the blob to run it again under.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aicc_compiler::Disk;
use aicc_compiler::base::text::shown;
use aicc_compiler::driver::is_blob;
use aicc_compiler::model::{Behaviour, File, Subject};
use aicc_runtime::format::VERSION;
use aicc_runtime::library::Inputs;
use aicc_runtime::record::Recording;
use aicc_simulator::{Observer, ReplayError, Replayer, content_hash, recorded_blob};

use super::{Paths, Schemas, read};
use crate::console::Console;
use crate::exit::{Error, Exit};

const GIVE_THE_BLOB: &str = "a recording of 0.1.0 does not hold its behaviour, so name the blob that ran, or the source \
    of that: `BEHAVIOUR --recording FILE`";

pub struct Recorded<'a> {
    path: &'a Path,
    /// One for each version of the behaviour, oldest first. There is at least one.
    pub stretches: Vec<Recording<'a>>,
}

impl<'a> Recorded<'a> {
    pub fn read(path: &'a Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let stretches = Recording::read(bytes).map_err(|error| cannot(path, error))?;
        if stretches.is_empty() {
            return Err(cannot(path, "it holds no tick")
                .help("tick the agent through its `Recorder`, and give that room for a whole tick"));
        }
        Ok(Recorded { path, stretches })
    }

    /// The blob that ran in each stretch, if the recording holds them.
    pub fn own_blobs(&self) -> Option<Vec<Subject>> {
        self.stretches.iter().map(own_blob).collect()
    }

    /// What ran in each stretch: the source at `place`, or in `trees` without one, if that compiles to it, and otherwise
    /// the blob.
    pub fn find_behaviours(
        &self,
        place: Option<&Path>,
        schemas: &Schemas,
        console: &mut Console,
    ) -> Result<Vec<Subject>, Error> {
        let places = Paths::new(Vec::from_iter(place.map(PathBuf::from)));
        let sources = match place.filter(|place| !place.is_dir()) {
            Some(file) => match read(file, Disk)? {
                bytes if is_blob(file, &bytes) => return self.with_blob(bytes),
                _ => vec![compile(file, schemas, console)?],
            },
            None => self.search(&places, schemas)?,
        };
        let behaviour = |stretch| {
            let source = sources.iter().find(|source| recorded_blob(source, stretch).is_some());
            source.cloned().map(Subject::Source).or_else(|| own_blob(stretch))
        };
        self.stretches.iter().map(behaviour).collect::<Option<_>>().ok_or_else(|| {
            let error = places.none_found("behaviours that match the recording");
            Error { exit: Exit::Problems, ..error.help(GIVE_THE_BLOB) }
        })
    }

    /// A blob that the user names must have run in some stretch.
    fn with_blob(&self, blob: Vec<u8>) -> Result<Vec<Subject>, Error> {
        let hash = content_hash(&blob).map_err(|error| cannot(self.path, error))?;
        if self.stretches.iter().all(|stretch| stretch.content_hash != hash) {
            return Err(self.explain(ReplayError::OtherBehaviour));
        }
        let named = Subject::Blob(blob.into());
        Ok(self.stretches.iter().map(|stretch| own_blob(stretch).unwrap_or_else(|| named.clone())).collect())
    }

    fn search(&self, places: &Paths, schemas: &Schemas) -> Result<Vec<Arc<Behaviour>>, Error> {
        // A recording from a tester may be opened far from any project.
        let files = places.find().unwrap_or_default();
        let matches = schemas.compile_all(&files, &Inputs::default(), true, |_, compiled| {
            let (Some(blob), Some(File::Behaviour(source))) = (compiled.blob, compiled.model) else { return None };
            let has_run = |stretch: &Recording<'_>| match stretch.version {
                VERSION => content_hash(&blob) == Ok(stretch.content_hash),
                _ => recorded_blob(&source, stretch).is_some(),
            };
            self.stretches.iter().any(has_run).then_some(source)
        })?;
        Ok(matches.into_iter().flatten().collect())
    }

    /// `behaviours` has one for each stretch.
    pub fn replay(&self, behaviours: &[Subject], observer: &mut dyn Observer) -> Result<(), Error> {
        let (mut replayer, mut stretches) = (Replayer::default(), self.stretches.iter().zip(behaviours));
        let replayed = stretches.try_for_each(|(stretch, behaviour)| replayer.replay(stretch, behaviour, 0, observer));
        replayed.map_err(|error| self.explain(error))
    }

    fn explain(&self, error: ReplayError) -> Error {
        let help = match error {
            ReplayError::OtherBehaviour => "name the blob of the version that the game ran, or the recording alone",
            ReplayError::Unreadable(_) => return cannot(self.path, error),
            ReplayError::Diverged(_) => "use the version of aicc that the game was built with",
        };
        cannot(self.path, error).help(help)
    }
}

fn own_blob(stretch: &Recording<'_>) -> Option<Subject> {
    stretch.blob.map(|blob| Subject::Blob(blob.into()))
}

fn compile(path: &Path, schemas: &Schemas, console: &mut Console) -> Result<Arc<Behaviour>, Error> {
    match schemas.model_of(path, console, "Replayed nothing")? {
        File::Behaviour(behaviour) => Ok(behaviour),
        _ => Err(Error::new(format_args!("`{}` is not a tree or a graph", shown(path)))),
    }
}

fn cannot(path: &Path, why: impl Display) -> Error {
    Error::in_files(format_args!("cannot replay `{}`: {why}", shown(path)))
}
