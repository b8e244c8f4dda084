//! The game's clock, and how timers are measured against it.

use core::ops::Add;
use core::time::Duration;

const NANOS_A_SECOND: f64 = 1e9;

/// A moment on the game's clock, in whole nanoseconds, so that timers stay exact however long the game runs.
///
/// ```
/// use aicc_runtime::Time;
/// use core::time::Duration;
///
/// assert_eq!(Time::from_secs_f64(0.5), Time::ZERO + Duration::from_millis(500));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// The start of the clock.
    pub const ZERO: Time = Time(0);

    /// The clock ends after 146 years; later moments count as its end.
    pub const fn from_nanos(nanos: u64) -> Time {
        const END: u64 = i64::MAX as u64 / 2;
        Time(if nanos < END { nanos } else { END } as i64)
    }

    /// The nearest nanosecond. Negative seconds and NaN count as zero.
    pub const fn from_secs_f64(seconds: f64) -> Time {
        Time::from_nanos((seconds * NANOS_A_SECOND + 0.5) as u64)
    }

    /// Nanoseconds since the start of the clock.
    pub const fn as_nanos(self) -> u64 {
        self.0 as u64
    }
}

impl From<Duration> for Time {
    fn from(since_start: Duration) -> Time {
        Time::from_nanos(since_start.as_nanos().try_into().unwrap_or(u64::MAX))
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, duration: Duration) -> Time {
        Time::from_nanos(self.as_nanos() + Time::from(duration).as_nanos())
    }
}

/// A length of time, never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Nanos(pub i64);

impl Nanos {
    /// A frame time such as 1/60 s is not exact, so a duration has passed when only this much is left.
    const TOLERANCE: i64 = 100_000;

    /// Negative seconds and NaN count as zero.
    #[inline]
    pub fn from_seconds(seconds: f32) -> Nanos {
        Nanos(((f64::from(seconds) * NANOS_A_SECOND + 0.5) as i64).max(0))
    }

    /// The length as expressions see it.
    pub fn seconds(self) -> f32 {
        (self.0 as f64 / NANOS_A_SECOND) as f32
    }
}

/// When a timer started. It may lie before the start of the clock, after a save was restored under an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(i64);

impl Stamp {
    /// Longer ago than any duration.
    pub const NEVER: Stamp = Stamp(i64::MIN);

    #[inline]
    pub fn at(now: Time) -> Stamp {
        Stamp(now.0)
    }

    /// The sign bit is flipped in memory, so that zeroed bytes mean [`Stamp::NEVER`].
    #[inline]
    pub fn from_bits(bits: i64) -> Stamp {
        Stamp(bits ^ i64::MIN)
    }

    #[inline]
    pub fn to_bits(self) -> i64 {
        self.0 ^ i64::MIN
    }

    #[inline]
    pub fn elapsed(self, now: Time) -> Nanos {
        Nanos(now.0.saturating_sub(self.0).max(0))
    }

    #[inline]
    pub fn has_passed(self, duration: Nanos, now: Time) -> bool {
        let needed = duration.0.wrapping_sub(Nanos::TOLERANCE);
        // `now` and `needed` are never negative here, so their difference fits.
        needed <= 0 || self.0 <= now.0 - needed
    }

    /// Whether the clock has gone back past it.
    #[inline]
    pub fn is_after(self, now: Time) -> bool {
        self.0 > now.0
    }

    /// When a duration that has passed ran out, which the tolerance never makes later than `now`.
    pub fn ended(self, duration: Nanos, now: Time) -> Stamp {
        Stamp(self.0.saturating_add(duration.0).min(now.0))
    }

    /// Whether it is longer ago than the duration, by more than the tolerance.
    pub fn is_older_than(self, duration: Nanos, now: Time) -> bool {
        self.elapsed(now).0 - Nanos::TOLERANCE > duration.0
    }

    /// The first moment at which the duration has passed, given that it has not yet.
    #[cfg(feature = "alloc")]
    pub fn deadline(self, duration: Nanos) -> Time {
        Time::from_nanos(self.0.saturating_add(duration.0.wrapping_sub(Nanos::TOLERANCE)).max(0) as u64)
    }

    /// The stamp that is as old at `now` as this one was at `then`.
    #[cfg(feature = "alloc")]
    pub fn moved(self, then: Time, now: Time) -> Stamp {
        if self == Stamp::NEVER { self } else { Stamp(self.0.saturating_add(now.0 - then.0)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_second_is_a_whole_number_of_frames() {
        for uptime in [0.0, 100.0 * 86_400.0] {
            for (rate, frames) in [(30, 15), (60, 30), (120, 60), (144, 72)] {
                let frame = |n: u32| Time::from_secs_f64(uptime + f64::from(n) / f64::from(rate));
                let passed = |n: &u32| Stamp::at(frame(0)).has_passed(Nanos::from_seconds(0.5), frame(*n));
                assert_eq!((0..100).find(passed), Some(frames));
            }
        }
    }

    #[test]
    fn only_a_timer_that_never_started_outlasts_infinity() {
        let for_ever = Nanos::from_seconds(f32::INFINITY);
        assert!(Stamp::from_bits(0).has_passed(for_ever, Time::ZERO));
        assert!(!Stamp::at(Time::ZERO).has_passed(for_ever, Time::from_nanos(u64::MAX)));
    }

    #[test]
    fn a_clock_that_goes_back_counts_no_time() {
        assert_eq!(Stamp::at(Time::from_nanos(5)).elapsed(Time::ZERO), Nanos(0));
    }
}
