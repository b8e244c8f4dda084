//! Lets `aicc studio` look into the game.

use std::ffi::c_char;

use crate::change::Change;
use crate::error::guard;
use crate::{AiccAgent, AiccCrowd, AiccResult, AiccTime, link, pointers};

/// Whether this is the studio's build of the library: the one in an archive's `lib/studio`, or with the Cargo feature
/// `studio`. Every build has the functions below, so a game compiles and links alike with either.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_studio_is_available() -> bool {
    cfg!(feature = "studio")
}

/// Lists the game under this UTF-8 name for `aicc studio`, which can then attach to all agents and crowds of the process.
/// It listens on loopback only, and starts no thread. A link that is already open is replaced.
///
/// Errors: `UNSUPPORTED` unless `aicc_studio_is_available`, and `IO` if the game cannot listen or list itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_studio_open(name: *const c_char) -> AiccResult {
    guard(|| link::open(unsafe { pointers::string(name, "name") }?))
}

/// Answers the studio. Call it once a frame, also while the game is paused. With no link open, it does nothing.
///
/// Other threads may go on ticking. While a page looks at the agents, they and this call wait briefly for each other.
///
/// Errors: `BUSY` from a callback, if a page is looking.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_studio_update(now: AiccTime) -> AiccResult {
    guard(|| link::update(now.into()))
}

/// Whether the studio had the game paused at the last update. If so, hold the game's clock and tick nothing.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_studio_is_paused() -> bool {
    link::is_paused()
}

/// Closes the link, if one is open, and takes the game off the studio's list. Do so before you unload aicc.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_studio_close() -> AiccResult {
    guard(|| {
        link::close();
        Ok(())
    })
}

/// Gives the agent the UTF-8 name that the studio lists it by. Without one it has a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_label(agent: AiccAgent, label: *const c_char) -> AiccResult {
    guard(|| {
        let label = unsafe { pointers::string(label, "label") }?;
        agent.with(|mut agent| agent.change(Change::Label(label.into())))
    })
}

/// Gives the crowd a UTF-8 name. The studio lists a member without a label of its own by that name and its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_label(crowd: AiccCrowd, label: *const c_char) -> AiccResult {
    guard(|| {
        let label = unsafe { pointers::string(label, "label") }?;
        crowd.change(|_| Ok([Change::Label(label.into())]))
    })
}
