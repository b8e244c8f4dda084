//! An agent's life: spawning, events, ticks and the end.

use aicc_runtime::{Outcome, Time};

use crate::change::Change;
use crate::claimed::Claimed;
use crate::error::{Result, guard};
use crate::handles::Handle;
use crate::lone::Lone;
use crate::session::Session;
use crate::{AiccAgent, AiccBehaviour, AiccHost, AiccResult, AiccStatus, AiccTime, AiccValue, lone, pointers};

/// Makes an agent, whose random numbers follow from `seed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_spawn(behaviour: AiccBehaviour, seed: u64, agent: *mut AiccAgent) -> AiccResult {
    guard(|| {
        unsafe { pointers::output(agent, "agent") }?.write(lone::insert(behaviour.object()?.spawn(seed))?);
        Ok(())
    })
}

/// Frees an agent without halting anything: stop it first if its actions must be told. The null handle is no error.
///
/// A member leaves its crowd. From the agent's own callback, it is freed when the tick ends, and may be called until then.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_agent_free(agent: AiccAgent) -> AiccResult {
    guard(|| if agent.id == 0 { Ok(()) } else { agent.with(|mut agent| agent.change(Change::Free)) })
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
        agent.with(|mut agent| {
            agent.game().expect(schema, "event")?;
            let events = unsafe { agent.game().read_events(events, count) }?;
            events.into_iter().try_for_each(|event| agent.change(Change::Send(event)))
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
    let now = Time::from(now);
    guard(move || agent.with_lone(move |agent| unsafe { tick(agent, host, now, events, count, status) }))
}

#[inline(always)]
pub(crate) unsafe fn tick(
    agent: &mut Claimed<Lone>,
    host: *const AiccHost,
    now: Time,
    events: *const AiccValue,
    count: usize,
    status: *mut AiccStatus,
) -> Result {
    unsafe {
        agent.run_with_host(
            host,
            now,
            #[inline(always)]
            |agent, session| {
                let outcome = match (count, &agent.recorder) {
                    (0, None) => agent.tick(session, now, &[]),
                    _ => tick_in_full(agent, session, now, events, count)?,
                };
                pointers::offer(status, AiccStatus::of(outcome.status));
                Ok(outcome.fault)
            },
        )
    }
}

/// A tick with events or a recorder. It keeps the room for those out of the stack frame of a plain one.
#[inline(never)]
unsafe fn tick_in_full(
    Lone { agent, recorder, .. }: &mut Lone,
    session: &mut Session<'_>,
    now: Time,
    events: *const AiccValue,
    count: usize,
) -> Result<Outcome> {
    let events = unsafe { agent.behaviour().bindings().read_events(events, count) }?;
    Ok(match recorder {
        Some(recorder) => recorder.tick(agent, session, now, &events),
        None => agent.tick(session, now, &events),
    })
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
    guard(|| {
        agent.with_lone(|agent| {
            let (now, phase) = (Time::from(now), agent.game().phase(phase)?);
            let run = |Lone { agent, recorder, .. }: &mut Lone, session: &mut Session<'_>| match recorder {
                Some(recorder) => Ok(recorder.phase(agent, session, now, phase)),
                None => Ok(agent.phase(session, now, phase)),
            };
            unsafe { agent.run_with_host(host, now, run) }
        })
    })
}

/// Halts the agent's actions and leaves its states. Its next tick starts afresh, with its variables kept.
///
/// From the agent's own callback, it stops when the tick ends. The host's `functions` and `user` must last until then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_stop(agent: AiccAgent, host: *const AiccHost, now: AiccTime) -> AiccResult {
    guard(|| {
        agent.with(|mut agent| {
            let host = unsafe { agent.game().accept_host(host) }?;
            agent.change(Change::Stop(host, Time::from(now)))
        })
    })
}
