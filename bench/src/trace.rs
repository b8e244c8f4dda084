//! The game's side of every workload: a hash of the calls that one agent has made.

use aicc_runtime::Status;

/// Changes with each call, its arguments and the order of the calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trace(u64);

/// What a halt passes as its data. No call does: `starting` is 0 or 1, and no argument is NaN.
const HALT: u32 = u32::MAX;

impl Trace {
    /// The whole work of a leaf. Leaves differ in their operations as well as their constants, or the optimiser
    /// would turn a `match` over them into a table look-up, which no real game's actions allow.
    #[inline(always)]
    pub fn call<const LEAF: u32>(&mut self, data: u32) {
        let key = u64::from((LEAF + 1).wrapping_mul(0x9E37_79B9) >> 1 ^ data);
        let odd = u64::from(2 * LEAF + 0x0100_0193);
        self.0 = match LEAF % 3 {
            0 => (self.0 ^ key).wrapping_mul(odd),
            1 => self.0.wrapping_add(key).rotate_left(1 + LEAF % 63),
            _ => self.0.wrapping_mul(odd).wrapping_sub(key),
        };
    }

    #[inline(always)]
    pub fn halt<const LEAF: u32>(&mut self) {
        self.call::<LEAF>(HALT);
    }

    /// An action that never ends.
    #[inline(always)]
    pub fn endless<const LEAF: u32>(&mut self, data: u32) -> Status {
        self.call::<LEAF>(data);
        Status::Running
    }

    /// An action that succeeds on its `length`th call, which it counts in `ticks`.
    #[inline(always)]
    pub fn lasting<const LEAF: u32>(&mut self, length: i32, ticks: &mut i32, data: u32) -> Status {
        self.call::<LEAF>(data);
        *ticks += 1;
        if *ticks < length { Status::Running } else { Status::Success }
    }
}
