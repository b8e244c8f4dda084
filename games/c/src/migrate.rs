//! Reloads and saves of agents.

use std::ffi::c_void;
use std::ptr;

use aicc_runtime::{Actions, Behaviour, Fault, Reloaded, Save, Time};

use crate::claimed::Claimed;
use crate::error::{Result, guard};
use crate::game::Game;
use crate::handles::Handle;
use crate::lone::Lone;
use crate::losses::keep_losses;
use crate::{AICC_NONE, AiccAgent, AiccBehaviour, AiccHandle, AiccHost, AiccResult, AiccTime, pointers};

/// What a reload or a restore did to an agent. `aicc_last_losses` names what it dropped.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccReloaded {
    /// Running actions, waits and loops that go on where they were.
    pub nodes_kept: u32,
    /// Running actions, waits and loops that do not.
    pub lanes_restarted: u32,
    /// Active states that stay active.
    pub states_kept: u32,
    /// Active states that are gone.
    pub states_left: u32,
    /// Variables that are new or changed their type.
    pub variables_reset: u32,
}

/// What becomes of the actions that were running when a save was made.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum AiccActions {
    /// They go on, with their memory.
    Resume = 0,
    /// They start again on the next tick.
    Restart = 1,
}

/// Moves the agent onto an edited behaviour. It goes on wherever that allows, and what is gone is halted or left.
/// `report` may be null.
///
/// Errors: `WRONG_SCHEMA` if `edited` was loaded with another schema than the agent's behaviour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_reload(
    agent: AiccAgent,
    edited: AiccBehaviour,
    host: *const AiccHost,
    now: AiccTime,
    report: *mut AiccReloaded,
) -> AiccResult {
    guard(|| {
        agent.with_lone(|agent| unsafe {
            reload(&edit_for(agent.game(), edited)?, agent, host, now.into(), ptr::null_mut(), report)
        })
    })
}

/// Reloads the agent if its library has a newer version of its behaviour, and says in `reloaded` whether it did. If
/// not, this is next to free. `reloaded` and `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_reload_latest(
    agent: AiccAgent,
    host: *const AiccHost,
    now: AiccTime,
    reloaded: *mut bool,
    report: *mut AiccReloaded,
) -> AiccResult {
    guard(|| unsafe {
        pointers::offer(reloaded, false);
        agent.with_lone(|agent| {
            let Some(edited) = agent.behaviour().newer() else { return Ok(()) };
            reload(&edited, agent, host, now.into(), reloaded, report)
        })
    })
}

/// Writes all of the agent to `buffer`, and how many bytes that takes to `length`.
///
/// Errors: `TOO_SMALL` if `capacity` is less than that. So to learn the length, call it with no buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_save(
    agent: AiccAgent,
    now: AiccTime,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> AiccResult {
    guard(|| {
        let save = agent.with(|agent| agent.copy())?.save(Time::from(now));
        unsafe { pointers::write_bytes(save, buffer, capacity, length) }
    })
}

/// Makes the agent the saved one, under its present behaviour and the clock of `now`. What it was doing is not halted.
///
/// `actions` is an `AiccActions`. The host is called only if the behaviour was edited since. `report` may be null.
///
/// Errors: `BAD_DATA` if the save is unsound, and `WRONG_VALUE` if `actions` is not one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_restore(
    agent: AiccAgent,
    save: *const u8,
    length: usize,
    actions: u32,
    host: *const AiccHost,
    now: AiccTime,
    report: *mut AiccReloaded,
) -> AiccResult {
    guard(|| {
        agent.with_lone(|agent| unsafe {
            let (save, now) = (pointers::slice(save, length, "save")?, Time::from(now));
            agent.migrate_with_host(host, now, |agent, session| {
                Ok(offer_report(report, agent.restore(save, read_actions(actions)?, session, now)?))
            })
        })
    })
}

/// Replaces each handle in the save of an agent, a crowd or a group by what `map` gives for it, in place. `map` is handed
/// `user`, is not asked about `AICC_NONE`, and may be asked about one handle several times.
///
/// `behaviour` is any that was loaded with the schema which the save will be restored under.
///
/// Errors: `BAD_DATA` if the save is unsound. It then stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_map_handles(
    behaviour: AiccBehaviour,
    save: *mut u8,
    length: usize,
    map: Option<unsafe extern "C" fn(user: *mut c_void, handle: AiccHandle) -> AiccHandle>,
    user: *mut c_void,
) -> AiccResult {
    guard(|| {
        let map = map.ok_or_else(|| pointers::null("map"))?;
        let mut mapped = Save::from(unsafe { pointers::slice(save, length, "save") }?.to_vec());
        mapped.map_handles(behaviour.object()?.bindings(), |old| {
            aicc_runtime::Handle::new(unsafe { map(user, old.id().unwrap_or(AICC_NONE)) })
        })?;
        unsafe { save.copy_from_nonoverlapping(mapped.as_ref().as_ptr(), length) };
        Ok(())
    })
}

/// The behaviour behind a handle, if agents of this schema can move onto it.
pub(crate) fn edit_for(game: &Game, edited: AiccBehaviour) -> Result<Behaviour<Game>> {
    let edited = edited.object()?;
    game.expect(edited.bindings().id(), "behaviour")?;
    Ok(Behaviour::clone(&edited))
}

pub(crate) fn read_actions(actions: u32) -> Result<Actions> {
    match actions {
        _ if actions == AiccActions::Resume as u32 => Ok(Actions::Resume),
        _ if actions == AiccActions::Restart as u32 => Ok(Actions::Restart),
        _ => Err(AiccResult::WrongValue.because(format!("{actions} is not an AiccActions"))),
    }
}

/// Sets `reloaded` once nothing can keep the agent from moving.
unsafe fn reload(
    edited: &Behaviour<Game>,
    agent: &mut Claimed<Lone>,
    host: *const AiccHost,
    now: Time,
    reloaded: *mut bool,
    report: *mut AiccReloaded,
) -> Result {
    unsafe {
        agent.migrate_with_host(host, now, |agent, session| {
            pointers::offer(reloaded, true);
            Ok(offer_report(report, agent.reload(edited, session, now)))
        })
    }
}

pub(crate) unsafe fn offer_report(report: *mut AiccReloaded, reloaded: Reloaded) -> Option<Fault> {
    let counts = AiccReloaded {
        nodes_kept: reloaded.nodes_kept as u32,
        lanes_restarted: reloaded.lanes_restarted as u32,
        states_kept: reloaded.states_kept as u32,
        states_left: reloaded.states_left as u32,
        variables_reset: reloaded.variables_reset as u32,
    };
    unsafe { pointers::offer(report, counts) };
    keep_losses(reloaded.lost);
    reloaded.fault
}
