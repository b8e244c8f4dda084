//! The interpreter.
//!
//! Each instruction is one method, which takes its operands and gives the target to go on at. Between two
//! instructions everything lives in the agent's memory or in the [`Machine`], never on the Rust stack.
//!
//! Most ticks only compare, compute and call the game, so each starts on a [`Light`] machine. An instruction that has
//! to halt, queue or pick something asks for the machine with [`Notes`] before it changes anything. If there is none,
//! the rest of the tick moves to one.

mod events;
mod halting;
mod lanes;
mod notes;
mod picking;
mod states;
mod subject;
mod values;

use core::hint::select_unpredictable;

pub(crate) use notes::{Blank, Notebook, Notes};
pub(crate) use subject::{Alone, Meeting, Subject};
#[cfg(feature = "alloc")]
pub(crate) use values::within;

use crate::format::*;
use crate::glue::{Observation, States};
use crate::{Bindings, Dispatch, Fault, Time, limits};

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
pub(crate) type Light<'a, S, A> = Machine<'a, S, A, Blank<true>>;

macro_rules! define_step {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        /// Carries out one instruction. A light machine gives nothing, and has done nothing, if it needs notes for it.
        // Without optimisation each copy would keep the locals of every instruction on the stack.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[allow(non_upper_case_globals)]
        pub fn step(&mut self, opcode: u8, [_, operands @ ..]: &Encoded) -> Option<Target> {
            $(const $name: u8 = Opcode::$name as u8;)*
            let mut reader = Reader(operands);
            match opcode {
                $($name => self.$method($(reader.take::<$type>()),*).into(),)*
                _ => Some(Target::FAILURE),
            }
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
        // A mask keeps the read near the table. `min` would be compiled to a branch.
        let count = usize::from(jumps.count);
        either(index < count, self.blob.jump(jumps, index & (count.next_power_of_two() - 1)), otherwise)
    }

    #[inline(always)]
    pub fn probe(&mut self, probe: u32, value: Register, next: Target) -> Target {
        self.observe(Observation::Probe(probe, self.raw(value)));
        next
    }
}

impl<'a, S: Dispatch<A::Host>, A: Subject> Light<'a, S, A> {
    /// Runs from `position` to an exit, or to an instruction that needs notes.
    #[inline(always)]
    pub fn run_lightly(&mut self, mut position: Target) -> Target {
        let Some(mut instruction) = self.blob.encoded_at(position) else { return position };
        macro_rules! advance {
            ($opcode:expr) => {{
                let Some(next) = self.step($opcode, instruction) else { return position };
                position = next;
                let Some(following) = self.blob.encoded_at(position) else { return position };
                instruction = following;
            }};
        }
        // Code finds its place, then compares, then acts. Looking for each in that order is quicker than a jump
        // through a table, and gives each a branch of its own to predict.
        macro_rules! expect {
            ($($how:tt $opcode:ident),*) => {
                $($how instruction[0] == Opcode::$opcode as u8 { advance!(Opcode::$opcode as u8) })*
            };
        }
        if instruction[0] == Opcode::Begin as u8 {
            advance!(Opcode::Begin as u8);
            expect!(if Switch, while IfFlag, if IfMagnitude, if IfPassed, if Call);
        }
        loop {
            expect!(while IfFloat, if Switch, if Act);
            advance!(instruction[0]);
        }
    }

    #[inline(always)]
    pub fn with_notes(self) -> Machine<'a, S, A> {
        let Machine { blob, bindings, agent, now, sent, notes: Blank } = self;
        Machine { blob, bindings, agent, now, sent, notes: Notes::new() }
    }

    /// Runs the rest of the code with notes, and gives the exit that it took and the first fault.
    #[inline(never)]
    pub fn finish(self, position: Target) -> (Target, Option<Fault>) {
        let mut machine = self.with_notes();
        (machine.run(position), machine.notes.fault)
    }
}

impl<S: Dispatch<A::Host>, A: Subject> Machine<'_, S, A> {
    /// Runs from `position` until the code ends, and gives the exit that it took.
    #[inline(never)]
    pub fn run(&mut self, mut position: Target) -> Target {
        while let Some(instruction) = self.blob.encoded_at(position) {
            position = self.step(instruction[0], instruction).unwrap_or(Target::FAILURE);
        }
        position
    }

    /// Runs a routine, and says whether it succeeded.
    #[inline]
    pub fn perform(&mut self, routine: Routine) -> bool {
        routine == Routine::NONE || self.run(routine.0) == Target::SUCCESS
    }

    /// Halts a tree, or leaves a graph.
    pub fn stop(&mut self) {
        if self.blob.is_graph() { self.exit(StateId::ROOT) } else { self.halt_lane(NodeId::ROOT) }
    }
}

/// So many registers cost next to nothing, and most programs need no more.
pub(crate) const FEW_REGISTERS: usize = 4;

/// Lends `job` at least `count` registers.
#[inline(always)]
pub(crate) fn with_registers<R>(count: u16, job: impl FnOnce(&mut [Held]) -> R) -> R {
    match count {
        0..=8 => with_exactly::<8, R>(job),
        9..=64 => with_exactly::<64, R>(job),
        _ => with_exactly::<{ limits::REGISTERS }, R>(job),
    }
}

/// In a frame of its own, so that only those who ask for this many pay for the stack.
#[inline(never)]
pub(crate) fn with_exactly<const REGISTERS: usize, R>(job: impl FnOnce(&mut [Held]) -> R) -> R {
    job(&mut [Held::EMPTY; REGISTERS])
}

/// Chooses without a branch, which neighbours in a crowd would take at random.
#[inline(always)]
fn either(holds: bool, yes: Target, no: Target) -> Target {
    select_unpredictable(holds, yes, no)
}
