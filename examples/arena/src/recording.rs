//! Records one agent for `aicc view`.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use aicc_runtime::{Agent, Fault, Outcome, Recorder, Time};

use crate::roles::{Actor, Role};
use crate::world::Kind;

/// How much a recorder keeps.
pub const BYTES: usize = 512 << 10;

/// An agent, which runs through a recorder if it is the one being recorded.
pub struct Mind<'a, S> {
    pub agent: &'a mut Agent<S>,
    pub recorder: Option<&'a mut Recorder<S>>,
}

impl<S: Role> Mind<'_, S> {
    pub fn blackboard_mut(&mut self) -> S::Blackboard<&mut [u8]> {
        self.agent.blackboard_mut()
    }

    pub fn tick(&mut self, actor: &mut Actor<'_>, now: Time, events: &[S::Event]) -> Outcome {
        match &mut self.recorder {
            Some(recorder) => recorder.tick(self.agent, actor, now, events),
            None => self.agent.tick(actor, now, events),
        }
    }

    pub fn phase(&mut self, actor: &mut Actor<'_>, now: Time, phase: S::Phase) -> Option<Fault> {
        match &mut self.recorder {
            Some(recorder) => recorder.phase(self.agent, actor, now, phase),
            None => self.agent.phase(actor, now, phase),
        }
    }
}

/// Writes the first of `boss-1.air`, `boss-2.air` and so on that is not there yet.
pub fn write(folder: &Path, kind: Kind, recording: &[u8]) -> io::Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{}-{number}.air", kind.name()));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => return file?.write_all(recording).map(|()| path),
        }
    }
}
