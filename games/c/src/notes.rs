//! What a game attaches to an agent in order to debug it.

use aicc_runtime::Recorder;

use crate::AiccResult;
use crate::error::Result;
use crate::game::Game;

/// Few agents have any, so they are kept apart from what a tick reads.
#[derive(Default)]
pub(crate) struct Notes {
    /// What the studio calls the agent.
    pub label: Option<Box<str>>,
    /// The file that its recorder had when that was stopped.
    pub stopped_recording: Option<Vec<u8>>,
}

impl Notes {
    pub fn keep_recording(&mut self, recorder: &Recorder<Game>) {
        self.stopped_recording = Some(recorder.to_bytes());
    }
}

/// The recording that is under way, or else the one that was stopped.
pub(crate) fn recording(recorder: Option<&Recorder<Game>>, notes: Option<&Notes>) -> Result<Vec<u8>> {
    let recording = recorder.map(Recorder::to_bytes).or_else(|| notes?.stopped_recording.clone());
    recording.ok_or_else(|| AiccResult::Unknown.because("the agent has no recording, since none was started"))
}
