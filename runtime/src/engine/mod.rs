//! The interpreter.
//!
//! Each instruction is one method, which takes its operands and returns the target to go on at. Between two
//! instructions everything lives in the agent's memory or in the [`Machine`], never on the Rust stack.
//!
//! Most ticks only compare, compute and call the game, so each starts on a [`Light`] machine. An instruction that has
//! to queue or pick something, or to halt more than an action, asks for [`Scratch`] space before it changes anything.
//! If there is none it returns `None`, and is run again on a machine that has some.
//!
//! Three drivers call those methods: the interpreter in `running.rs`, generated Rust through `native.rs`, and a crowd.

mod arithmetic;
mod bookmarks;
mod events;
mod geometry;
mod groups;
mod halting;
mod inbox;
mod interrupts;
mod lanes;
mod lists;
mod loops;
#[cfg(feature = "alloc")]
mod migrating;
mod native;
mod picking;
mod running;
mod scratch;
mod states;
mod timers;
mod tuning;
mod values;

use core::hint::{black_box, select_unpredictable};

pub use arithmetic::random_between;
pub use native::NativeTick;
pub(crate) use running::{FEW_REGISTERS, with_registers};
use scratch::{MaybeScratch, NoScratch, Scratch};
pub(crate) use {lanes::case_of, values::split_mix};
#[cfg(feature = "alloc")]
pub(crate) use {running::with_exactly, values::within};

use crate::format::{
    Address, Binary, Cell, Container, Encoded, Ending, EventId, FunctionId, GroupItemId, IdRange, Jumps, LoopStart,
    Nanos, NodeId, Opcode, Raw, Reader, Register, Routine, Slot, StateId, Target, Ternary, TransitionId, Unary,
    VariantId, Width,
};
use crate::host::{Observation, Sent, States};
use crate::memory::{AgentStorage, HostContext};
use crate::{Bindings, Dispatch, Time};

/// Runs one agent, for the length of one tick, phase, stop or reload.
pub(crate) struct Machine<'a, S: Bindings, A, N = &'a mut Scratch> {
    pub blob: Container<'a>,
    bindings: &'a S,
    pub agent: A,
    pub now: Time,
    sent: Option<&'a Sent<'a, S::Event>>,
    scratch: N,
}

/// A machine without scratch space. It is small enough to live in the processor's registers.
pub(crate) type Light<'a, S, A> = Machine<'a, S, A, NoScratch>;

impl<'a, S: Bindings, A> Light<'a, S, A> {
    #[inline(always)]
    pub fn new(
        blob: Container<'a>,
        bindings: &'a S,
        agent: A,
        now: Time,
        sent: Option<&'a Sent<'a, S::Event>>,
    ) -> Self {
        Machine { blob, bindings, agent, now, sent, scratch: NoScratch { is_elsewhere: false } }
    }

    /// The same machine, with scratch space.
    #[inline(always)]
    fn using(self, scratch: &'a mut Scratch) -> Machine<'a, S, A> {
        let Machine { blob, bindings, agent, now, sent, .. } = self;
        Machine { blob, bindings, agent, now, sent, scratch }
    }
}

macro_rules! define_step {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident [$($property:ident)*] { $($field:ident: $type:ty),* })*) => {
        /// Runs one instruction. Returns `None`, having done nothing, if that needs scratch space and there is none.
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

        /// Runs one instruction whose opcode is known at compile time.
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

impl<'a, S: Dispatch<A::Host>, A: AgentStorage, N: MaybeScratch<'a>> Machine<'a, S, A, N> {
    with_instructions!(define_step);

    #[inline(always)]
    fn observe(&mut self, observation: Observation) {
        if let Some(HostContext { host, .. }) = self.agent.prepare_call(self.bindings) {
            self.bindings.observe(host, observation, States(self.blob));
        }
    }

    #[inline(always)]
    fn jump(&self, jumps: Jumps, index: usize, otherwise: Target) -> Target {
        if A::IS_IN_CROWD {
            // `min` would be compiled to a branch.
            let is_listed = index < usize::from(jumps.count);
            return Self::either(
                is_listed,
                self.blob.jump(jumps, select_unpredictable(is_listed, index, 0)),
                otherwise,
            );
        }
        let index = branch_on(index);
        if index < usize::from(jumps.count) { self.blob.jump(jumps, index) } else { otherwise }
    }

    /// Neighbours in a crowd would take a branch at random, so there it chooses without one. For a lone agent a branch
    /// lets the processor run ahead, instead of waiting for each test in turn.
    #[inline(always)]
    fn either(holds: bool, yes: Target, no: Target) -> Target {
        if A::IS_IN_CROWD {
            select_unpredictable(holds, yes, no)
        } else if holds {
            // Keeps this a branch.
            black_box(());
            yes
        } else {
            no
        }
    }

    #[inline(always)]
    pub fn probe(&mut self, probe: u32, value: Register, next: Target) -> Target {
        self.observe(Observation::Probe(probe, self.raw(value)));
        next
    }
}

/// Gives `index` back through a branch for each small value. That tells the processor which case this is as early as
/// can be, so that it predicts the instructions that follow, whose opcodes alone may not tell the cases apart.
#[inline(always)]
fn branch_on(index: usize) -> usize {
    macro_rules! cases {
        ($($case:literal)*) => {
            match index {
                $($case => (black_box(()), $case).1,)*
                _ => index,
            }
        };
    }
    cases!(0 1 2 3 4 5 6 7)
}
