//! The ticks of the agent that the page follows. Any thread that ticks agents may add to them.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Mutex;

use super::lock;
use crate::format::Field;
use crate::record::{HasVersion, History};
use crate::studio::protocol::{AgentId, Hit, Report};
use crate::{Behaviour, Bindings};

/// For the ticks between two polls. Beyond it the oldest are dropped.
const HISTORY_BYTES: usize = 1 << 20;

const NOBODY: u64 = u64::MAX;

pub(super) struct Log {
    /// The agent to record, unless it is gone. Every watched tick reads this, so it is outside the lock.
    followed: AtomicU64,
    entries: Mutex<Entries>,
}

struct Entries {
    /// Whose they are. It may be gone by now, as one that hit a breakpoint by dying is.
    agent: Option<AgentId>,
    history: History,
    ticks: u64,
    hit: Option<Hit>,
    /// The first hit is the one to look at, so others are ignored until the game goes on.
    is_stopped: bool,
}

impl Log {
    pub fn new() -> Log {
        let history = History::new(HISTORY_BYTES);
        let entries = Mutex::new(Entries { agent: None, history, ticks: 0, hit: None, is_stopped: false });
        Log { followed: AtomicU64::new(NOBODY), entries }
    }

    pub fn followed(&self) -> Option<AgentId> {
        Some(self.followed.load(Relaxed)).filter(|&id| id != NOBODY).map(AgentId)
    }

    /// Tells whether that is another agent than before.
    pub fn follow(&self, agent: Option<AgentId>) -> bool {
        self.switch_to(agent, &mut lock(&self.entries))
    }

    /// Stops following an agent that has left the game, and keeps its last ticks.
    pub fn forget(&self, agent: AgentId) {
        _ = self.followed.compare_exchange(agent.0, NOBODY, Relaxed, Relaxed);
    }

    /// How many ticks the followed agent has had since it was picked.
    pub fn ticks(&self) -> u64 {
        lock(&self.entries).ticks
    }

    pub fn has_hit(&self) -> bool {
        lock(&self.entries).hit.is_some()
    }

    pub fn take_hit(&self) -> Option<Hit> {
        lock(&self.entries).hit.take()
    }

    pub fn allow_hits(&self) {
        lock(&self.entries).is_stopped = false;
    }

    /// Keeps a moment if its agent is followed, or has hit a breakpoint and so is followed from now on.
    pub fn add<S: Bindings>(&self, agent: AgentId, behaviour: &Behaviour<S>, moment: Captured<'_>) {
        if moment.breakpoint.is_none() && self.followed() != Some(agent) {
            return;
        }
        let entries = &mut *lock(&self.entries);
        let breakpoint = moment.breakpoint.filter(|_| !entries.is_stopped);
        if breakpoint.is_some() {
            self.switch_to(Some(agent), entries);
        } else if self.followed() != Some(agent) {
            return;
        }
        entries.ticks += u64::from(moment.is_tick);
        entries.is_stopped |= breakpoint.is_some();
        entries.hit = entries.hit.or(breakpoint.map(|breakpoint| Hit { breakpoint, tick: entries.ticks }));
        // A moment opens with its count of ticks, and here those count from when the agent was picked.
        entries.ticks.write(moment.bytes);
        let version = behaviour.version();
        entries.history.add(version, || version.into(), |sink| sink.extend(moment.bytes));
    }

    /// Moves the ticks that it holds into a report.
    pub fn drain_into(&self, mut report: Report) -> Report {
        let entries = &mut *lock(&self.entries);
        report.followed = core::mem::replace(&mut entries.agent, self.followed());
        if !entries.history.is_empty() {
            report.recording = entries.history.to_bytes();
            entries.history.clear();
        }
        report
    }

    fn switch_to(&self, agent: Option<AgentId>, entries: &mut Entries) -> bool {
        let is_other = self.followed() != agent || entries.agent != agent;
        if is_other {
            self.followed.store(agent.map_or(NOBODY, |agent| agent.0), Relaxed);
            (entries.agent, entries.ticks) = (agent, 0);
            entries.history.clear();
        }
        is_other
    }
}

/// A tick or a phase that has just run.
pub(super) struct Captured<'a> {
    pub bytes: &'a mut [u8],
    pub is_tick: bool,
    /// The position of the first breakpoint that it hit.
    pub breakpoint: Option<usize>,
}
