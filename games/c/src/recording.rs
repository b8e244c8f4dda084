//! Recordings, for `aicc view` and `aicc run`.

use crate::change::Change;
use crate::error::guard;
use crate::{AiccAgent, AiccResult, pointers};

/// Less is likely to be a number of ticks.
const LEAST_BYTES: usize = 1024;

/// Records the agent's ticks and phases from now on, through reloads and restores, in place of its earlier recording.
///
/// It allocates `bytes` now, and forgets the oldest ticks to stay within them. A megabyte holds some thousands of ticks.
/// From a callback, it starts when the tick ends.
///
/// Errors: `TOO_SMALL` for fewer than 1024 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_agent_start_recording(agent: AiccAgent, bytes: usize) -> AiccResult {
    guard(|| {
        if bytes < LEAST_BYTES {
            let message = format!("a recording needs at least {LEAST_BYTES} bytes, and was given {bytes}");
            return Err(AiccResult::TooSmall.because(message));
        }
        agent.with(|mut agent| agent.change(Change::StartRecording(bytes)))
    })
}

/// Records no more ticks, and keeps those so far for `aicc_agent_recording`. From a callback, that tick is the last one.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_agent_stop_recording(agent: AiccAgent) -> AiccResult {
    guard(|| agent.with(|mut agent| agent.change(Change::StopRecording)))
}

/// Writes the agent's recording to `buffer`, as the contents of an `.air` file, and how many bytes that takes to `length`.
/// A recording that is under way goes on.
///
/// Errors: `UNKNOWN` if none was started, and `TOO_SMALL` as for `aicc_agent_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_recording(
    agent: AiccAgent,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> AiccResult {
    guard(|| unsafe { pointers::write_bytes(agent.with(|agent| agent.recording())?, buffer, capacity, length) })
}
