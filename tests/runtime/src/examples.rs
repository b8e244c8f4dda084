//! What the examples in the runtime's documentation take for granted.

use aicc_runtime::{Call, Status};

use crate::goblin;

/// The blob of `trees/goblin.ron`.
pub const GOBLIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/goblin.aib"));

/// A goblin's host, whose actions go on until they are halted.
pub struct Body;

macro_rules! endless {
    ($($action:ident),*) => {$(
        fn $action(&mut self, _: Call<'_>) -> Status {
            Status::Running
        }
    )*};
}

impl goblin::Host for Body {
    endless!(attack, chase, flee, patrol, taunt);
}
