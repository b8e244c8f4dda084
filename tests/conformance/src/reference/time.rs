//! Time, in whole nanoseconds.

pub type Nanos = i64;

const TOLERANCE: Nanos = 100_000;

pub fn of_tick(tick: u32, dt: f64) -> Nanos {
    (f64::from(tick - 1) * dt * 1e9).round() as Nanos
}

pub fn seconds(nanos: Nanos) -> f32 {
    (nanos as f64 / 1e9) as f32
}

/// Looks at a timer. One that started later than the clock now says starts again.
pub fn elapsed(since: &mut Nanos, now: Nanos) -> Nanos {
    *since = now.min(*since);
    now - *since
}

/// A duration that is being waited out. The default has always passed.
#[derive(Clone, Copy, Default)]
pub struct Countdown {
    pub since: Nanos,
    duration: Nanos,
}

impl Countdown {
    pub fn new(since: Nanos, seconds: f32) -> Countdown {
        // The cast takes NaN to 0 and infinity to a time that never comes.
        Countdown { since, duration: ((f64::from(seconds) * 1e9).round() as Nanos).max(0) }
    }

    pub fn has_passed(&mut self, now: Nanos) -> bool {
        elapsed(&mut self.since, now) + TOLERANCE >= self.duration
    }

    /// Whether it is more than its duration old.
    pub fn is_overdue(&mut self, now: Nanos) -> bool {
        elapsed(&mut self.since, now) - TOLERANCE > self.duration
    }

    /// Of one that has passed. The tolerance does not put it in the future.
    pub fn deadline(self, now: Nanos) -> Nanos {
        self.since.saturating_add(self.duration).min(now)
    }

    /// Counts again from the deadline, or from now if that would have passed too.
    pub fn start_next_period(&mut self, now: Nanos) {
        self.since = self.deadline(now);
        if self.has_passed(now) {
            self.since = now;
        }
    }

    /// Counts from an earlier moment, unless that is longer ago than the duration.
    pub fn backdate(&mut self, moment: Nanos) {
        if self.since - moment - TOLERANCE <= self.duration {
            self.since = moment;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_second_is_a_whole_number_of_ticks() {
        let ticks_at = |hertz: f64| (0..).find(|n| Countdown::new(0, 0.5).has_passed(of_tick(n + 1, 1.0 / hertz)));
        assert_eq!([30.0, 60.0, 120.0, 144.0].map(ticks_at), [15, 30, 60, 72].map(Some));
    }
}
