//! One attached page: what it has asked for, and what it has yet to be told.

use alloc::sync::Arc;
use core::mem;
use std::io;
use std::time::{Duration, Instant};

use super::agents::{Agents, Outbox};
use super::census::Counter;
use super::log::Log;
use super::tap::{OwnedWatch, Watch};
use crate::Time;
use crate::studio::channel::{Channel, LONGEST};
use crate::studio::protocol::{Breakpoints, Change, Report, Request};

/// A step ends after this long even if its agent has not ticked, as one that the game has put to sleep will not.
const LONGEST_STEP: Duration = Duration::from_secs(1);

/// So that no page can hold up a frame.
const MOST_REQUESTS_A_FRAME: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    Running,
    /// Until the followed agent has had more than this many ticks.
    Stepping {
        ticks: u64,
        deadline: Instant,
    },
    Paused,
}

pub(super) struct Session {
    channel: Channel,
    pace: Pace,
    log: Arc<Log>,
    watch: OwnedWatch,
    counter: Option<Counter>,
    change: Option<Change>,
    /// The agents must be gone through, for their taps or for the one that is followed.
    needs_agents: bool,
    wants_present: bool,
    is_polled: bool,
    outbox: Outbox,
}

impl Session {
    pub fn new(channel: Channel) -> Session {
        let log = Arc::new(Log::new());
        Session {
            channel,
            pace: Pace::Running,
            watch: Watch::start(Breakpoints::default(), &log),
            log,
            counter: None,
            change: None,
            needs_agents: false,
            wants_present: false,
            is_polled: false,
            outbox: Outbox::default(),
        }
    }

    pub fn into_channel(self) -> Channel {
        self.channel
    }

    pub fn is_paused(&self) -> bool {
        self.pace == Pace::Paused
    }

    pub fn is_about_to_pause(&self) -> bool {
        self.log.has_hit() || matches!(self.pace, Pace::Stepping { ticks, .. } if self.log.ticks() > ticks)
    }

    /// It fails when the page has gone.
    pub fn update(&mut self, now: Time, list: impl FnOnce(&mut Agents<'_>)) -> io::Result<()> {
        self.pause_if_due();
        for _ in 0..MOST_REQUESTS_A_FRAME {
            let Some(request) = self.channel.receive(LONGEST)? else { break };
            // Each of these must take effect before the next request does.
            let is_last = matches!(request, Request::Step | Request::Change(_));
            self.obey(request);
            if is_last {
                break;
            }
        }
        // A breakpoint for a whole kind must reach each agent that is reloaded into that kind.
        if mem::take(&mut self.needs_agents) || self.counter.is_some() || self.watch.is_for_any_kind() {
            self.visit(now, list);
        }
        if self.is_polled && self.channel.flush()? {
            self.is_polled = false;
            let report = Report { is_paused: self.is_paused(), ..mem::take(&mut self.outbox.report) };
            self.channel.send(&self.log.drain_into(report))?;
        }
        Ok(())
    }

    fn pause_if_due(&mut self) {
        let is_hit = self.log.take_hit().map(|hit| self.outbox.report.hit = Some(hit)).is_some();
        let has_stepped = matches!(self.pace, Pace::Stepping { ticks, deadline }
            if self.log.followed().is_none() || self.log.ticks() > ticks || Instant::now() > deadline);
        if is_hit || has_stepped {
            self.pace = Pace::Paused;
        }
        if is_hit {
            self.describe_followed();
        }
    }

    fn obey(&mut self, request: Request) {
        match request {
            Request::Poll => self.is_polled = true,
            Request::Count(query) => (self.counter, self.outbox.report.census) = (Some(Counter::new(query)), None),
            Request::Follow(agent) => {
                if self.log.follow(agent) {
                    self.outbox.report.hit = None;
                }
                self.describe_followed();
            }
            Request::Describe => self.describe_followed(),
            Request::Break(breakpoints) => {
                self.watch = Watch::start(breakpoints, &self.log);
                self.needs_agents = true;
            }
            Request::Change(change) => {
                self.change = Some(change);
                self.describe_followed();
            }
            Request::Pause => self.pace = Pace::Paused,
            Request::Step => {
                self.go(Pace::Stepping { ticks: self.log.ticks(), deadline: Instant::now() + LONGEST_STEP })
            }
            Request::Resume => self.go(Pace::Running),
        }
    }

    fn go(&mut self, pace: Pace) {
        self.pace = pace;
        self.log.allow_hits();
    }

    fn describe_followed(&mut self) {
        (self.needs_agents, self.wants_present, self.outbox.report.present) = (true, true, None);
    }

    fn visit(&mut self, now: Time, list: impl FnOnce(&mut Agents<'_>)) {
        let is_paused = self.is_paused();
        self.counter.iter_mut().for_each(|counter| counter.begin_frame(is_paused));
        let mut agents = Agents {
            now,
            watch: &self.watch,
            counter: self.counter.as_mut(),
            outbox: &mut self.outbox,
            missing: self.log.followed(),
            change: self.change.take(),
            wants_present: mem::take(&mut self.wants_present),
        };
        list(&mut agents);
        let Agents { missing, change, .. } = agents;
        missing.into_iter().for_each(|gone| self.log.forget(gone));
        if change.is_some() {
            self.outbox.answer_change(Err("the agent is no longer in the game".into()));
        }
        if let Some(counter) = self.counter.take_if(|counter| counter.is_done()) {
            self.outbox.report.census = Some(counter.finish());
        }
    }
}
