//! For a wrapper in a language where each call into the library is dear. It keeps a copy of the blackboard's bytes on
//! its own side, so that a frame's inputs and its tick are one call.

use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use aicc_runtime::Time;

use crate::agent::tick;
use crate::error::{Result, guard};
use crate::lone::Lone;
use crate::{AiccAgent, AiccHost, AiccResult, AiccStatus, AiccValue, pointers};

/// Copies the `length` bytes of a lone agent's blackboard to `mirror`, and sets `is_current`. For wrappers.
///
/// The variables lie in the schema's order, little-endian and without padding. A handle is its id plus one.
///
/// `is_current` says whether the mirror is what counts, and not the agent's own bytes. These functions change it only
/// while they have the agent to themselves, so one that gives `BUSY` leaves it alone.
///
/// Errors: `WRONG_SCHEMA` if the blackboard has another length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_mirror_pull(
    agent: AiccAgent,
    mirror: *mut u8,
    length: usize,
    is_current: *mut bool,
) -> AiccResult {
    guard(|| agent.with_lone(|agent| unsafe { pull(agent, mirror, length, is_current) }))
}

/// Copies the other way round from `aicc_mirror_pull` and clears `is_current`, if that is set. For wrappers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_mirror_push(
    agent: AiccAgent,
    mirror: *const u8,
    length: usize,
    is_current: *mut bool,
) -> AiccResult {
    guard(|| agent.with_lone(|agent| unsafe { push(agent, mirror, length, is_current).map(drop) }))
}

/// Does `aicc_mirror_push`, `aicc_agent_tick` at the time `aicc_seconds(seconds)`, and if it pushed, `aicc_mirror_pull`.
/// For wrappers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_mirror_tick(
    agent: AiccAgent,
    mirror: *mut u8,
    length: usize,
    is_current: *mut bool,
    host: *const AiccHost,
    seconds: f64,
    events: *const AiccValue,
    count: usize,
    status: *mut AiccStatus,
) -> AiccResult {
    guard(|| {
        agent.with_lone(|agent| unsafe {
            let has_pushed = push(agent, mirror, length, is_current)?;
            let mut result = tick(agent, host, Time::from_secs_f64(seconds), events, count, status);
            if agent.has_deferred() {
                result = result.and(agent.apply_deferred());
            }
            if has_pushed { pull(agent, mirror, length, is_current).and(result) } else { result }
        })
    })
}

/// Lets `aicc_studio_update` read and write the mirror while that is current, so that the studio and the game see each
/// other's values. The mirror must stay where it is until the agent is freed. For wrappers.
///
/// It is needless unless `aicc_studio_is_available`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_mirror_share(agent: AiccAgent, mirror: *mut u8, length: usize) -> AiccResult {
    guard(|| {
        agent.with_lone(|agent| {
            blackboard(agent, mirror, length)?;
            #[cfg(feature = "studio")]
            (agent.mirror.bytes = mirror);
            Ok(())
        })
    })
}

/// Gives whether the mirror was current.
#[inline(always)]
unsafe fn push(agent: &mut Lone, mirror: *const u8, length: usize, is_current: *mut bool) -> Result<bool> {
    let (blackboard, is_current) = (blackboard(agent, mirror, length)?, unsafe { flag(is_current) }?);
    let was_current = is_current.load(Ordering::Acquire);
    if was_current {
        set_current(agent, is_current, false);
        unsafe { ptr::copy_nonoverlapping(mirror, blackboard, length) };
    }
    Ok(was_current)
}

#[inline(always)]
unsafe fn pull(agent: &mut Lone, mirror: *mut u8, length: usize, is_current: *mut bool) -> Result {
    let (blackboard, is_current) = (blackboard(agent, mirror, length)?, unsafe { flag(is_current) }?);
    unsafe { ptr::copy_nonoverlapping(blackboard, mirror, length) };
    set_current(agent, is_current, true);
    Ok(())
}

#[inline(always)]
fn set_current(_agent: &mut Lone, flag: &AtomicBool, is_current: bool) {
    flag.store(is_current, Ordering::Release);
    #[cfg(feature = "studio")]
    (_agent.mirror.is_current = is_current);
}

/// The wrapper reads it from any thread.
#[inline(always)]
unsafe fn flag<'a>(is_current: *mut bool) -> Result<&'a AtomicBool> {
    unsafe { is_current.cast::<AtomicBool>().as_ref() }.ok_or_else(|| pointers::null("is_current"))
}

/// The start of the agent's blackboard, if the mirror fits that.
#[inline(always)]
fn blackboard(agent: &mut Lone, mirror: *const u8, length: usize) -> Result<*mut u8> {
    if length != agent.behaviour().bindings().blackboard_bytes {
        return Err(AiccResult::WrongSchema.because("the mirror is for another schema than the agent"));
    } else if mirror.is_null() && length > 0 {
        return Err(pointers::null("mirror"));
    }
    Ok(agent.blackboard_mut()[..length].as_mut_ptr())
}
