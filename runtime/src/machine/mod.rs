//! The interpreter.
//!
//! Each instruction is one method, which takes its operands and gives the target to go on at. Between two
//! instructions everything lives in the agent's memory or in the [`Machine`], never on the Rust stack.
//!
//! Most ticks only compare, compute and call the game, so each starts on a [`Light`] machine. An instruction that has
//! to queue or pick something, or to halt more than an action, asks for the machine with [`Notes`] before it changes
//! anything. If there is none, the rest of the tick moves to one.

mod events;
mod halting;
mod lanes;
mod notes;
mod picking;
mod running;
mod states;
mod subject;
mod values;

use core::hint::select_unpredictable;

pub(crate) use notes::{Blank, Notebook, Notes};
pub(crate) use running::with_registers;
pub(crate) use subject::{Alone, Meeting, Subject};
#[cfg(feature = "alloc")]
pub(crate) use {lanes::case_of, running::with_exactly, values::within};

use crate::format::*;
use crate::glue::{Observation, States};
use crate::{Bindings, Dispatch, Time};

/// One agent, for the length of one tick, phase, stop or reload.
pub(crate) struct Machine<'a, S: Bindings, A, N = Notes> {
    pub blob: Container<'a>,
    pub bindings: &'a S,
    pub agent: A,
    pub now: Time,
    pub sent: &'a [S::Event],
    pub notes: N,
}

/// A machine that takes no notes. It is small enough to live in the processor's registers.
pub(crate) type Light<'a, S, A> = Machine<'a, S, A, Blank>;

macro_rules! define_step {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        /// Carries out one instruction. A light machine gives nothing, and has done nothing, if it needs notes for it.
        // Without optimisation each copy would keep the locals of every instruction on the stack.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[allow(non_upper_case_globals)]
        pub fn step(&mut self, instruction: &Encoded) -> Option<Target> {
            $(const $name: u8 = Opcode::$name as u8;)*
            match instruction[0] {
                $($name => self.step_as::<{ $name }>(instruction),)*
                _ => Some(Target::FAILURE),
            }
        }

        /// The same for an instruction whose opcode is known.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn step_as<const OPCODE: u8>(&mut self, [_, operands @ ..]: &Encoded) -> Option<Target> {
            let mut reader = Reader(operands);
            $(if const { OPCODE == Opcode::$name as u8 } {
                return self.$method($(reader.take::<$type>()),*).into();
            })*
            Some(Target::FAILURE)
        }
    };
}

impl<S: Dispatch<A::Host>, A: Subject, N: Notebook> Machine<'_, S, A, N> {
    with_instructions!(define_step);

    #[inline(always)]
    fn observe(&mut self, observation: Observation) {
        if let Some(Meeting { host, .. }) = self.agent.meet() {
            self.bindings.observe(host, observation, States(self.blob));
        }
    }

    #[inline(always)]
    fn jump(&self, jumps: Jumps, index: usize, otherwise: Target) -> Target {
        // `min` would be compiled to a branch.
        let is_listed = index < usize::from(jumps.count);
        either(is_listed, self.blob.jump(jumps, select_unpredictable(is_listed, index, 0)), otherwise)
    }

    #[inline(always)]
    pub fn probe(&mut self, probe: u32, value: Register, next: Target) -> Target {
        self.observe(Observation::Probe(probe, self.raw(value)));
        next
    }
}

/// Chooses without a branch, which neighbours in a crowd would take at random.
#[inline(always)]
fn either(holds: bool, yes: Target, no: Target) -> Target {
    select_unpredictable(holds, yes, no)
}
