//! Ticks at a rate of the agent's own.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::Reflect;

/// Has the entity's agents tick once in this time, not on every frame. Their events wait for the next tick.
///
/// Agents start at different points of the interval, so that they do not all tick on one frame. It can be changed or
/// inserted again at any time, even on every frame, and they stay spread.
///
/// `Res<Time>` tells only of the last frame, so an action that moves something should ask for `dt` in its schema.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub struct TickInterval(pub Duration);

/// Where an agent is between two ticks.
#[derive(Default)]
pub(crate) struct Pace {
    /// How much of the interval has passed, from 0 up to 1. A fraction keeps its meaning when the interval changes.
    progress: f64,
}

impl Pace {
    /// Multiples of the golden ratio spread consecutive seeds, such as the ids of entities, most evenly.
    pub fn from_seed(seed: u64) -> Pace {
        let fraction = (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        // The half keeps it off the edge between two frames, where rounding would decide.
        Pace { progress: (f64::from(fraction) + 0.5) / (1u64 << 32) as f64 }
    }

    /// Lets a frame pass. Tells whether a tick is due.
    #[inline]
    pub fn advance(&mut self, frame: Duration, TickInterval(interval): TickInterval) -> bool {
        if frame < interval {
            self.progress += frame.div_duration_f64(interval);
            if self.progress < 1.0 {
                return false;
            }
            self.progress -= 1.0;
        }
        true
    }
}
