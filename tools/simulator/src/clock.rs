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
    /// Since the start.
    pub time: Duration,
}

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    dt: f64,
    /// The tick in progress or last made.
    pub tick: Tick,
    /// The time of that tick, unless `PassTime` has moved it on.
    pub time: Duration,
    /// The number and the time of the tick from which `dt` is counted, so that its rounding does not add up.
    steady_since: Tick,
    /// The scenario's time when the game's clock was last replaced, and what the new one read then.
    replaced_at: Duration,
    started_from: Duration,
    /// The game's clock stands still until the next tick is over.
    is_reset: bool,
}

impl Clock {
    pub fn new(dt: f64) -> Clock {
        Clock {
            dt,
            tick: Tick::default(),
            time: Duration::ZERO,
            steady_since: Tick { number: 1, time: Duration::ZERO },
            replaced_at: Duration::ZERO,
            started_from: Duration::ZERO,
            is_reset: false,
        }
    }

    /// Moves on to the next tick, which comes `gap` seconds after the last, or else `dt`, but never in the past.
    pub fn advance(&mut self, gap: Option<f64>) {
        let number = self.tick.number + 1;
        if let Some(gap) = gap {
            self.steady_since = Tick { number, time: later(self.tick.time, gap) };
        }
        let Tick { number: first, time } = self.steady_since;
        self.tick = Tick { number, time: later(time, (number - first) as f64 * self.dt) };
        if self.tick.time < self.time {
            self.tick.time = self.time;
            self.steady_since = self.tick;
        }
        self.move_to(self.tick.time);
        self.is_reset = false;
    }

    /// Lets time go by without a tick.
    pub fn pass(&mut self, seconds: f64) {
        self.move_to(later(self.time, seconds));
    }

    fn move_to(&mut self, time: Duration) {
        self.time = time;
        if self.is_reset {
            self.replaced_at = time;
        }
    }

    /// Has the game's clock read zero until the next tick is over.
    pub fn reset(&mut self) {
        (self.replaced_at, self.started_from, self.is_reset) = (self.time, Duration::ZERO, true);
    }

    /// Goes on under another clock, as a game does that was started again to load a save.
    pub fn replace(&mut self) {
        self.replaced_at = self.time;
        self.started_from = LONG_UPTIME - self.started_from;
    }

    pub fn now(&self) -> Time {
        Time::from(self.started_from + self.time.saturating_sub(self.replaced_at))
    }
}

/// It stops where the game's clock does.
fn later(time: Duration, seconds: f64) -> Duration {
    let sum = time + Duration::from_nanos(Time::from_secs_f64(seconds).as_nanos());
    Duration::from_nanos(Time::from(sum).as_nanos())
}
