//! Time, in whole nanoseconds.

pub type Nanos = i64;

const TOLERANCE: Nanos = 100_000;

pub fn of_tick(tick: u32, dt: f64) -> Nanos {
    (f64::from(tick - 1) * dt * 1e9).round() as Nanos
}

pub fn seconds(nanos: Nanos) -> f32 {
    (nanos as f64 / 1e9) as f32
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

    pub fn has_passed(self, now: Nanos) -> bool {
        now - self.since + TOLERANCE >= self.duration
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
