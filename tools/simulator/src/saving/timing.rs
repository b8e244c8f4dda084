//! The `dt` and the steps that put each tick at the time that it had in the game.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::clock::Clock;

/// How many ticks it may take for the rounding of a frame time such as 1/144 s to come round again.
const ROUNDING_PERIOD: u64 = 12;

pub(super) const TICK: &str = "Tick";

#[derive(Clone)]
pub(super) struct Timing {
    /// As the scenario writes it.
    pub dt: String,
    clock: Clock,
    /// How many of the first ticks give their gap in any case, so that the rest are rounded as the game's were.
    lead_in: u64,
}

impl Timing {
    /// The one with which the most of these times are a plain `Tick`.
    pub fn fitting(ticks: &[Duration]) -> Timing {
        let mut counts = BTreeMap::<Duration, usize>::new();
        ticks.windows(2).for_each(|pair| *counts.entry(pair[1] - pair[0]).or_default() += 1);
        let usual = counts.into_iter().max_by_key(|&(_, count)| count).map_or(0.1, |(gap, _)| gap.as_secs_f64());
        let rate = (1.0 / usual).round().clamp(1.0, 1e9);

        let new = |dt, seconds, lead_in| Timing { dt, clock: Clock::new(seconds), lead_in };
        let fractions = (0..=ROUNDING_PERIOD).map(|lead_in| new(format!("\"1 / {rate}\""), 1.0 / rate, lead_in));
        let uneven_ticks = |timing: &Timing| {
            let mut timing = timing.clone();
            ticks.iter().filter(|&&time| timing.tick_at(time) != TICK).count()
        };
        let plain = new(seconds(Duration::from_secs_f64(usual)), usual, 0);
        fractions.fold(plain, |best, other| std::cmp::min_by_key(best, other, uneven_ticks))
    }

    /// The step for the next tick.
    pub fn tick_at(&mut self, time: Duration) -> String {
        let mut steady = self.clock;
        steady.advance(None);
        if steady.time == time && !(2..=self.lead_in).contains(&steady.tick.number) {
            self.clock = steady;
            return TICK.into();
        }
        let gap = time.saturating_sub(self.clock.tick.time);
        self.clock.advance(Some(gap.as_secs_f64()));
        format!("TickAfter({})", seconds(gap))
    }

    /// The step that moves the time on without a tick, unless it is there already.
    pub fn pass_to(&mut self, time: Duration) -> Option<String> {
        let gap = time.checked_sub(self.clock.time).filter(|gap| !gap.is_zero())?;
        self.clock.pass(gap.as_secs_f64());
        Some(format!("PassTime({})", seconds(gap)))
    }
}

fn seconds(duration: Duration) -> String {
    let digits = format!("{}.{:09}", duration.as_secs(), duration.subsec_nanos());
    digits.trim_end_matches('0').trim_end_matches('.').into()
}
