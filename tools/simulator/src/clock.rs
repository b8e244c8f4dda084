//! A scenario's time, and the game's clock that stands for it.

use std::time::Duration;

use aicc_runtime::Time;

/// Where the game's clock stands after every other restore, so that saves go to later clocks and to earlier ones.
const LONG_UPTIME: Duration = Duration::from_secs(100 * 24 * 60 * 60);

/// One tick of a scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tick {
    /// From 1; it is 0 before the first tick.
    pub number: u64,
    /// Since the first tick.
    pub time: Duration,
}

pub(crate) struct Clock {
    dt: f64,
    /// The tick in progress or last made.
    pub tick: Tick,
    /// The scenario's time when the game's clock was last replaced, and what the new one read then.
    replaced_at: Duration,
    started_from: Duration,
}

impl Clock {
    pub fn new(dt: f64) -> Clock {
        Clock { dt, tick: Tick::default(), replaced_at: Duration::ZERO, started_from: Duration::ZERO }
    }

    fn next_tick(&self) -> Tick {
        let time = Time::from_secs_f64(self.tick.number as f64 * self.dt);
        Tick { number: self.tick.number + 1, time: Duration::from_nanos(time.as_nanos()) }
    }

    pub fn advance(&mut self) {
        self.tick = self.next_tick();
    }

    /// Has the game's clock read zero until the next tick is over.
    pub fn reset(&mut self) {
        (self.replaced_at, self.started_from) = (self.next_tick().time, Duration::ZERO);
    }

    /// Goes on under another clock, as a game does that was started again to load a save.
    pub fn replace(&mut self) {
        self.replaced_at = self.replaced_at.max(self.tick.time);
        self.started_from = LONG_UPTIME - self.started_from;
    }

    pub fn now(&self) -> Time {
        Time::from(self.started_from + self.tick.time.saturating_sub(self.replaced_at))
    }
}
