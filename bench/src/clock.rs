//! The game's clock, and the stopwatch.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use aicc_runtime::Time;
use cpu_time::ThreadTime;

/// A frame of a game that runs at 60 Hz.
#[derive(Clone, Copy, Default)]
pub struct Frame(pub u32);

impl Frame {
    pub fn time(self) -> Time {
        Time::from_secs_f64(f64::from(self.0) / 60.0)
    }
}

/// When a span that starts at `now` has passed, by aicc's rule: all but 0.1 ms of it must go by.
#[inline(always)]
pub fn deadline(now: Time, millis: u64) -> Time {
    now + (Duration::from_millis(millis) - Duration::from_micros(100))
}

/// A job's result, and the nanoseconds that it took.
pub fn time<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = job();
    (result, start.elapsed().as_nanos() as f64)
}

/// The nanoseconds that a job on this thread took, without those in which another process had the core.
///
/// A busy machine interrupts a long job more often than a short one, which would skew their ratio. The thread's clock
/// leaves that out but is slow to read, so it stands outside the stopwatch and only caps it.
pub fn busy_time(job: impl FnOnce()) -> f64 {
    // Some systems move that clock only every few milliseconds.
    static IS_FINE: LazyLock<bool> = LazyLock::new(|| (0..8).all(|_| !ThreadTime::now().elapsed().is_zero()));
    let start = IS_FINE.then(ThreadTime::now);
    let ((), ns) = time(job);
    start.map_or(ns, |start| ns.min(start.elapsed().as_nanos() as f64))
}

/// The middle one of at least one sample.
pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
