//! The watcher's thread: loads each file again whenever something that went into it has changed.

use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use super::{ChangeDetector, Inputs, Mailbox, News, Reason, Refusal, Watched, Woken};
use crate::{Behaviour, Bindings};

pub(super) struct Worker<S, F> {
    bindings: S,
    make_blob: F,
    files: Vec<File>,
    mailbox: Arc<Mailbox<S>>,
}

struct File {
    path: PathBuf,
    inputs: Inputs,
    /// The fingerprint or the refusal that the game was last told of.
    told: Option<Result<u64, String>>,
}

impl<S: Bindings + Clone, F: Fn(&Path, &Inputs) -> Result<Vec<u8>, Reason>> Worker<S, F> {
    /// Loads every file once.
    pub fn new(bindings: S, paths: impl Iterator<Item = PathBuf>, make_blob: F, mailbox: Arc<Mailbox<S>>) -> Self {
        let files = paths.map(|path| File { path, inputs: Inputs::default(), told: None }).collect();
        let mut worker = Worker { bindings, make_blob, files, mailbox };
        (0..worker.files.len()).for_each(|index| worker.load(index));
        worker
    }

    pub fn run(mut self, mut detector: ChangeDetector) {
        while detector.wait(&self.files, None) == Woken::Changed {
            for index in 0..self.files.len() {
                if self.files[index].inputs.has_changed() {
                    self.load(index);
                }
            }
        }
    }

    fn load(&mut self, index: usize) {
        let file = &mut self.files[index];
        file.inputs = Inputs::default();
        let behaviour = (self.make_blob)(&file.path, &file.inputs)
            .and_then(|blob| Behaviour::load(self.bindings.clone(), &blob).map_err(Reason::Unloadable))
            .map_err(|reason| Refusal { path: file.path.clone(), reason });
        let outcome = Some(behaviour.as_ref().map(|behaviour| behaviour.fingerprint()).map_err(Refusal::to_string));
        if file.told != outcome {
            file.told = outcome;
            self.mailbox.post(News { index, path: file.path.clone(), behaviour });
        }
    }
}

impl Watched for Vec<File> {
    fn files(&self) -> Vec<PathBuf> {
        self.iter().flat_map(|file| file.inputs.files()).collect()
    }

    fn has_changed(&self) -> bool {
        self.iter().any(|file| file.inputs.has_changed())
    }
}
