//! Recordings of single agents.

use std::fmt;

use aicc_runtime as aicc;
use bevy_ecs::prelude::*;

use crate::Character;

/// Keeps the latest ticks and phases of the entity's [`Agent`](crate::Agent), for `aicc view` and `aicc run`.
///
/// The recording goes on through reloads, and when another agent is put in the place of the first.
#[derive(Component)]
pub struct Recorder<C: Character>(pub(crate) aicc::Recorder<C>);

impl<C: Character> Recorder<C> {
    /// Allocates `bytes` now, and forgets the oldest ticks to stay within them.
    pub fn new(bytes: usize) -> Self {
        Recorder(aicc::Recorder::new(bytes))
    }

    /// The recording so far, as the contents of an `.air` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

impl<C: Character> fmt::Debug for Recorder<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
