//! The process's one link to the studio, which finds the agents and crowds in their slots.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use aicc_runtime::Time;
use aicc_runtime::studio::{Agents, Link};

use crate::AiccResult;
use crate::error::Result;
use crate::handles::{AGENTS, CROWDS};
use crate::lone::Lone;
use crate::members::Members;
use crate::reentry::{Reentry, not_from_callback};

/// How long an update waits for other threads' ticks, all told. A callback may be waiting for the updating thread.
const PATIENCE: Duration = Duration::from_millis(250);

static LINK: Mutex<Option<Link>> = Mutex::new(None);
/// It is kept outside the lock, since an update may be waiting for the callback that asks.
static IS_PAUSED: AtomicBool = AtomicBool::new(false);

pub(crate) fn open(name: &str) -> Result {
    let link = Link::open(name).map_err(|error| AiccResult::Io.because(format!("the link did not open: {error}")))?;
    replace(Some(link));
    Ok(())
}

pub(crate) fn update(now: Time) -> Result {
    let Some(link) = &mut *lock() else { return Ok(()) };
    let mut is_in_callback = false;
    link.update(now, |agents| {
        let deadline = Instant::now() + PATIENCE;
        let mut is_worth_waiting = |busy: &Reentry| {
            is_in_callback |= busy.is_open_to_this_thread();
            !is_in_callback && Instant::now() < deadline
        };
        AGENTS.visit_all(&mut is_worth_waiting, |number, entry| add_lone(agents, number, &mut entry.subject));
        CROWDS.visit_all(&mut is_worth_waiting, |number, entry| add_crowd(agents, number, &mut entry.subject));
    });
    IS_PAUSED.store(link.is_paused(), Ordering::Relaxed);
    if is_in_callback { Err(not_from_callback("update the link to the studio")) } else { Ok(()) }
}

pub(crate) fn is_paused() -> bool {
    IS_PAUSED.load(Ordering::Relaxed)
}

pub(crate) fn close() {
    replace(None);
}

fn replace(link: Option<Link>) {
    let mut current = lock();
    *current = link;
    IS_PAUSED.store(false, Ordering::Relaxed);
}

fn lock() -> MutexGuard<'static, Option<Link>> {
    LINK.lock().unwrap_or_else(PoisonError::into_inner)
}

fn add_lone(agents: &mut Agents<'_>, number: usize, Lone { agent, notes, mirror, .. }: &mut Lone) {
    let label = fmt::from_fn(|f| match notes.as_ref().and_then(|notes| notes.label.as_ref()) {
        Some(label) => f.write_str(label),
        None => write!(f, "Agent {number}"),
    });
    mirror.in_step_with(agent, |agent| agents.add(agent, label));
}

fn add_crowd(agents: &mut Agents<'_>, number: usize, Members { crowd, label, notes, .. }: &mut Members) {
    let (label, notes) = (&*label, &*notes);
    agents.add_crowd(crowd, |member| {
        let index = member.index();
        fmt::from_fn(move |f| match (notes.get(&index).and_then(|notes| notes.label.as_ref()), label) {
            (Some(own), _) => f.write_str(own),
            (None, Some(crowd)) => write!(f, "{crowd} {index}"),
            (None, None) => write!(f, "Crowd {number}, member {index}"),
        })
    });
}
