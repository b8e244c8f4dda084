//! What a game does with an agent.

use std::ffi::c_void;

use aicc_runtime::{Actions, Agent, Fault, Reloaded, Save, Time};

use crate::error::{Result, guard};
use crate::game::{Events, Game};
use crate::handles::Handle;
use crate::losses::keep_losses;
use crate::session::Session;
use crate::{
    AICC_NONE, AiccAgent, AiccBehaviour, AiccHandle, AiccHost, AiccResult, AiccStatus, AiccTime, AiccValue, pointers,
};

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

/// Makes an agent, whose random numbers follow from `seed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_spawn(behaviour: AiccBehaviour, seed: u64, agent: *mut AiccAgent) -> AiccResult {
    guard(|| {
        unsafe { pointers::output(agent, "agent") }?.write(AiccAgent::new(behaviour.object()?.spawn(seed))?);
        Ok(())
    })
}

/// Frees an agent without halting anything: stop it first if its actions must be told. The null handle is no error.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_agent_free(agent: AiccAgent) -> AiccResult {
    guard(|| agent.free())
}

/// Keeps events for the agent's next tick. They are laid out as for `aicc_agent_tick`, and are part of its save.
///
/// Errors: `WRONG_SCHEMA` unless `schema` is the id of the agent's, `UNKNOWN` for an event that the schema lacks, and
/// `WRONG_VALUE` for a field that does not fit. None of the events is then kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_send(
    agent: AiccAgent,
    schema: u64,
    events: *const AiccValue,
    count: usize,
) -> AiccResult {
    guard(|| {
        agent.with(|agent| {
            let (game, mut sent) = (agent.behaviour().bindings(), Events::new());
            game.expect(schema, "event")?;
            unsafe { game.read_events(pointers::slice(events, count, "events")?, &mut sent) }?;
            sent.into_iter().for_each(|event| agent.send(event));
            Ok(())
        })
    })
}

/// Runs one tick, with the events that were sent to the agent and then `events`. `status` may be null.
///
/// In the `count` values of `events`, each event is one of `AICC_TYPE_EVENT` and then one for each of its fields.
/// Those of `AICC_TYPE_NOTHING` are passed over.
///
/// Errors: `UNKNOWN` for an event that the schema lacks, and `WRONG_VALUE` for a field that does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_tick(
    agent: AiccAgent,
    host: *const AiccHost,
    now: AiccTime,
    events: *const AiccValue,
    count: usize,
    status: *mut AiccStatus,
) -> AiccResult {
    unsafe {
        run(agent, host, now, |agent, session, now| {
            let mut sent = Events::new();
            if count > 0 {
                agent.behaviour().bindings().read_events(pointers::slice(events, count, "events")?, &mut sent)?;
            }
            let outcome = agent.tick(session, now, &sent);
            pointers::offer(status, AiccStatus::of(outcome.status));
            Ok(outcome.fault)
        })
    }
}

/// Runs the hooks that the agent's active states have for the phase at this position in the schema.
///
/// Errors: `UNKNOWN` if the schema has no such phase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_phase(
    agent: AiccAgent,
    host: *const AiccHost,
    now: AiccTime,
    phase: u32,
) -> AiccResult {
    unsafe {
        run(agent, host, now, |agent, session, now| {
            let phase = agent.behaviour().bindings().phase(phase)?;
            Ok(agent.phase(session, now, phase))
        })
    }
}

/// Halts the agent's actions and leaves its states. Its next tick starts afresh, with its variables kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_stop(agent: AiccAgent, host: *const AiccHost, now: AiccTime) -> AiccResult {
    unsafe {
        run(agent, host, now, |agent, session, now| {
            agent.stop(session, now);
            Ok(None)
        })
    }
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
    unsafe {
        run(agent, host, now, |agent, session, now| {
            let edited = edited.object()?;
            agent.behaviour().bindings().expect(edited.bindings().id(), "behaviour")?;
            Ok(offer_report(report, agent.reload(&edited, session, now)))
        })
    }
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
        let save = agent.with(|agent| Ok(agent.save(Time::from_nanos(now))))?;
        unsafe { write_save(save, buffer, capacity, length) }
    })
}

pub(crate) unsafe fn write_save(save: Save, buffer: *mut u8, capacity: usize, length: *mut usize) -> Result {
    let save = save.as_ref();
    if *unsafe { pointers::output(length, "length") }?.write(save.len()) > capacity {
        let message = format!("the save takes {} bytes, and the buffer has {capacity}", save.len());
        return Err(AiccResult::TooSmall.because(message));
    }
    unsafe { pointers::output(buffer, "buffer") }?;
    unsafe { buffer.copy_from_nonoverlapping(save.as_ptr(), save.len()) };
    Ok(())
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
    unsafe {
        run(agent, host, now, |agent, session, now| {
            let actions = match actions {
                _ if actions == AiccActions::Resume as u32 => Actions::Resume,
                _ if actions == AiccActions::Restart as u32 => Actions::Restart,
                _ => return Err(AiccResult::WrongValue.because(format!("{actions} is not an AiccActions"))),
            };
            Ok(offer_report(report, agent.restore(pointers::slice(save, length, "save")?, actions, session, now)?))
        })
    }
}

/// Replaces each handle in the save of an agent or a group by what `map` gives for it, in place. `map` is handed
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

/// Runs something that may call the host, and that gives its fault.
#[inline(always)]
unsafe fn run(
    agent: AiccAgent,
    host: *const AiccHost,
    now: AiccTime,
    job: impl FnOnce(&mut Agent<Game>, &mut Session, Time) -> Result<Option<Fault>>,
) -> AiccResult {
    guard(|| {
        agent.with(|agent| {
            let now = Time::from_nanos(now);
            let mut session = unsafe { Session::new(host, agent.behaviour().bindings(), now) }?;
            let fault = job(agent, &mut session, now)?;
            session.finish()?;
            fault.map_or(Ok(()), |fault| Err(AiccResult::Fault.because(agent.behaviour().explain(fault))))
        })
    })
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
