//! What a game does with a crowd.

use std::collections::HashMap;

use aicc_runtime::{Behaviour, Crowd, Fault, LoadError, Time};

use crate::change::Change;
use crate::claimed::{Claimed, Entry};
use crate::error::{Result, guard};
use crate::game::Game;
use crate::handles::{CROWDS, Handle, no_room};
use crate::members::{HostArray, Members, Membership};
use crate::migrate::{edit_for, offer_report, read_actions};
use crate::{
    AiccAgent, AiccBehaviour, AiccCrowd, AiccHost, AiccReloaded, AiccResult, AiccStatus, AiccTime, AiccValue, pointers,
};

/// Makes a crowd with nobody in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_new(behaviour: AiccBehaviour, crowd: *mut AiccCrowd) -> AiccResult {
    guard(|| {
        let crowd = unsafe { pointers::output(crowd, "crowd") }?;
        let members = Members::new(Crowd::new(&*behaviour.object()?));
        crowd.write(AiccCrowd { id: CROWDS.insert(Entry::new(members)).ok_or_else(no_room)? });
        Ok(())
    })
}

/// Frees a crowd and its members, without halting anything. The null handle is no error.
///
/// From one of the crowd's callbacks, it is freed when the tick ends.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_crowd_free(crowd: AiccCrowd) -> AiccResult {
    guard(|| if crowd.id == 0 { Ok(()) } else { crowd.change(|_| Ok([Change::Free])) })
}

/// Adds a member, whose random numbers follow from `seed`. `aicc_agent_free` removes it. `agent` may be null.
///
/// `index` is its place in the columns and among the hosts. That never changes, and goes to a later member once it is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_spawn(
    crowd: AiccCrowd,
    seed: u64,
    agent: *mut AiccAgent,
    index: *mut usize,
) -> AiccResult {
    guard(|| {
        let index = unsafe { pointers::output(index, "index") }?;
        crowd.with(|members| {
            let member = members.crowd.spawn(seed);
            let handle = members.give_handle(Membership { crowd, member });
            let handle = handle.inspect_err(|_| _ = members.apply(Some(member), Change::Free))?;
            index.write(member.index());
            unsafe { pointers::offer(agent, handle) };
            Ok(())
        })
    })
}

/// Gives how many members there are, and one more than the highest index so far, which is the length that arrays need.
/// Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_size(crowd: AiccCrowd, count: *mut usize, index_bound: *mut usize) -> AiccResult {
    guard(|| {
        crowd.with(|members| unsafe {
            pointers::offer(count, members.crowd.len());
            pointers::offer(index_bound, members.crowd.index_bound());
            Ok(())
        })
    })
}

/// Gives the member at an index, or the null handle if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_member(crowd: AiccCrowd, index: usize, agent: *mut AiccAgent) -> AiccResult {
    guard(|| {
        unsafe { pointers::output(agent, "agent") }?.write(crowd.with(|members| Ok(members.handle_at(index)))?);
        Ok(())
    })
}

/// Does `aicc_agent_send` for every member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_broadcast(
    crowd: AiccCrowd,
    schema: u64,
    events: *const AiccValue,
    count: usize,
) -> AiccResult {
    guard(|| {
        crowd.change(|game| {
            game.expect(schema, "event")?;
            Ok(unsafe { game.read_events(events, count) }?.into_iter().map(Change::Send))
        })
    })
}

/// Runs one tick of every member. The one at an index calls `hosts[index]`, and the hosts of gaps may be all zeros.
///
/// Errors: `FAULT` also if a member has no host of the crowd's schema. It alone is skipped, and keeps its events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_tick(
    crowd: AiccCrowd,
    hosts: *const AiccHost,
    count: usize,
    now: AiccTime,
) -> AiccResult {
    unsafe { run(crowd, hosts, count, now, |crowd, hosts, now| Ok(crowd.tick(hosts, now))) }
}

/// As `aicc_crowd_tick`, but only for the members whose entry among the `count` of `is_due` is true. The others keep
/// their events, and their timers run on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_tick_where(
    crowd: AiccCrowd,
    hosts: *const AiccHost,
    is_due: *const bool,
    count: usize,
    now: AiccTime,
) -> AiccResult {
    unsafe {
        run(crowd, hosts, count, now, |crowd, hosts, now| {
            pointers::slice(is_due.cast::<u8>(), count, "is_due")?;
            Ok(crowd.tick_where(hosts, now, |index, _| index < count && *is_due.cast::<u8>().add(index) != 0))
        })
    }
}

/// Does `aicc_agent_phase` for every member, with hosts as for `aicc_crowd_tick`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_phase(
    crowd: AiccCrowd,
    hosts: *const AiccHost,
    count: usize,
    now: AiccTime,
    phase: u32,
) -> AiccResult {
    unsafe {
        run(crowd, hosts, count, now, |crowd, hosts, now| {
            let phase = crowd.behaviour().bindings().phase(phase)?;
            Ok(crowd.phase(hosts, now, phase))
        })
    }
}

/// Writes the result of each member's last tick at its index, as far as `count` reaches. Gaps are left as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_statuses(crowd: AiccCrowd, statuses: *mut AiccStatus, count: usize) -> AiccResult {
    guard(|| {
        let statuses = unsafe { pointers::outputs(statuses, count, "statuses") }?;
        crowd.with(|members| {
            for member in members.crowd.members() {
                if let (Some(place), Some(status)) = (statuses.get_mut(member.index()), members.crowd.status(member)) {
                    place.write(AiccStatus::of(status));
                }
            }
            Ok(())
        })
    })
}

/// Does `aicc_agent_reload` for every member, with hosts as for `aicc_crowd_tick`. `report` has the sums.
///
/// Errors: `FAULT` also if a member has no host. None of them moves then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_reload(
    crowd: AiccCrowd,
    edited: AiccBehaviour,
    hosts: *const AiccHost,
    count: usize,
    now: AiccTime,
    report: *mut AiccReloaded,
) -> AiccResult {
    guard(|| {
        crowd.with(|members| unsafe { reload(&edit_for(members.game(), edited)?, members, hosts, count, now, report) })
    })
}

/// As `aicc_agent_reload_latest`, for a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_reload_latest(
    crowd: AiccCrowd,
    hosts: *const AiccHost,
    count: usize,
    now: AiccTime,
    reloaded: *mut bool,
    report: *mut AiccReloaded,
) -> AiccResult {
    guard(|| unsafe {
        pointers::offer(reloaded, false);
        crowd.with(|members| {
            let Some(edited) = members.crowd.behaviour().newer() else { return Ok(()) };
            let result = reload(&edited, members, hosts, count, now, report);
            pointers::offer(reloaded, members.crowd.behaviour().fingerprint() == edited.fingerprint());
            result
        })
    })
}

/// As `aicc_agent_save`, for all the members with their indices and their waiting events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_save(
    crowd: AiccCrowd,
    now: AiccTime,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> AiccResult {
    guard(|| {
        let save = crowd.with(|members| Ok(members.crowd.save(Time::from(now))))?;
        unsafe {
            pointers::write_bytes(save.map_err(|fault| AiccResult::Fault.because(fault))?, buffer, capacity, length)
        }
    })
}

/// As `aicc_agent_restore`, for a crowd. `hosts` are those of the saved members, who have their indices again.
///
/// The members that it had are freed. `aicc_crowd_member` gives the handles of the new ones. What a callback changes
/// through an old handle goes to the new member at that index, and so do labels and recordings.
///
/// Errors: also `TOO_SMALL` if a saved member has no host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_crowd_restore(
    crowd: AiccCrowd,
    save: *const u8,
    length: usize,
    actions: u32,
    hosts: *const AiccHost,
    count: usize,
    now: AiccTime,
    report: *mut AiccReloaded,
) -> AiccResult {
    guard(|| {
        let (save, now) = (unsafe { pointers::slice(save, length, "save") }?, Time::from(now));
        crowd.with(|members| {
            let fault = members.migrate(now, |members, session| unsafe {
                let hosts = &mut HostArray::new(hosts, count, members, session)?;
                let restored = members.crowd.restore(save, read_actions(actions)?, hosts, now).map_err(|error| {
                    let lacks_hosts = matches!(error, LoadError::TooFewHosts { .. });
                    if lacks_hosts { AiccResult::TooSmall.because(error) } else { error.into() }
                })?;
                members.renew_handles(crowd)?;
                Ok(offer_report(report, restored))
            });
            if members.has_deferred() {
                let restored = HashMap::<_, _>::from_iter(members.crowd.members().map(|it| (it.index(), it)));
                members.redirect_deferred(|old| restored.get(&old.index()).copied().unwrap_or(old));
            }
            let fault = fault?;
            members.check(fault)
        })
    })
}

/// Runs a tick or a phase.
unsafe fn run(
    crowd: AiccCrowd,
    hosts: *const AiccHost,
    count: usize,
    now: AiccTime,
    job: impl FnOnce(&mut Crowd<Game>, &mut HostArray<'_, '_>, Time) -> Result<Option<Fault>>,
) -> AiccResult {
    let now = Time::from(now);
    guard(|| {
        crowd.with(|members| unsafe {
            let fault = members.run(now, |members, session| {
                let hosts = &mut HostArray::new(hosts, count, members, session)?;
                job(&mut members.crowd, hosts, now)
            })?;
            members.check(fault)
        })
    })
}

unsafe fn reload(
    edited: &Behaviour<Game>,
    members: &mut Claimed<Members>,
    hosts: *const AiccHost,
    count: usize,
    now: AiccTime,
    report: *mut AiccReloaded,
) -> Result {
    let now = Time::from(now);
    let fault = members.migrate(now, |members, session| unsafe {
        let hosts = &mut HostArray::new(hosts, count, members, session)?;
        Ok(offer_report(report, members.crowd.reload(edited, hosts, now)))
    })?;
    members.check(fault)
}
