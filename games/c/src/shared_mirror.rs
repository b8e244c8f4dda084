//! A wrapper's mirror of a blackboard, as the link reaches it between the wrapper's calls.

use aicc_runtime::Agent;
use smallvec::SmallVec;

use crate::game::Game;

#[derive(Default)]
pub(crate) struct SharedMirror {
    /// Null unless the wrapper has shared it.
    pub bytes: *mut u8,
    /// As the wrapper's own flag.
    pub is_current: bool,
}

// SAFETY: the wrapper vouches that any thread may use the bytes until the agent is freed.
unsafe impl Send for SharedMirror {}

impl SharedMirror {
    /// Lets `job` see what the game has written to the mirror, and the game what `job` writes to the agent.
    ///
    /// Only bytes that change are written, so another thread may go on using the mirror.
    pub fn in_step_with(&self, agent: &mut Agent<Game>, job: impl FnOnce(&mut Agent<Game>)) {
        if self.bytes.is_null() || !self.is_current {
            return job(agent);
        }
        let length = agent.behaviour().bindings().blackboard_bytes;
        // SAFETY: `aicc_mirror_share` has checked the length.
        let before: SmallVec<[u8; 256]> = (0..length).map(|at| unsafe { self.bytes.add(at).read_volatile() }).collect();
        agent.blackboard_mut()[..length].copy_from_slice(&before);
        job(agent);
        for (at, (before, &after)) in before.iter().zip(agent.blackboard()).enumerate() {
            if *before != after {
                unsafe { self.bytes.add(at).write_volatile(after) };
            }
        }
    }
}
