//! The interpreter.
//!
//! Each instruction is one method, which takes its operands and gives the target to go on at. Between two
//! instructions everything lives in the agent's memory or in the [`Machine`], never on the Rust stack.

mod events;
mod halting;
mod lanes;
mod memory;
mod picking;
mod states;
mod values;

use events::{Queue, Raised, Signal};
pub(crate) use memory::Memory;
use picking::Picks;

use crate::format::*;
use crate::glue::{Observation, States};
use crate::{Dispatch, Fault, Time, limits};

/// One agent, for the length of one tick, phase, stop or reload.
pub(crate) struct Machine<'a, S: Dispatch<H>, H: ?Sized, M> {
    pub blob: Container<'a>,
    pub memory: M,
    pub host: &'a mut H,
    pub now: Time,
    pub fault: Option<Fault>,
    bindings: &'a S,
    sent: &'a [S::Event],
    registers: &'a mut [Held],
    /// What the step in progress is about.
    signal: Option<Signal>,
    /// The source of the last transition.
    busy: StateId,
    // These are large, so a tick that does not need one does not fill it in.
    raised: Option<Raised>,
    queue: Option<Queue>,
    picks: Option<Picks>,
}

/// All that a [`Machine`] starts from but its registers.
pub(crate) struct Setting<'a, S: Dispatch<H>, H: ?Sized, M> {
    pub blob: Container<'a>,
    pub bindings: &'a S,
    pub memory: M,
    pub host: &'a mut H,
    pub now: Time,
    pub sent: &'a [S::Event],
}

impl<S: Dispatch<H>, H: ?Sized, M: Memory> Setting<'_, S, H, M> {
    /// Runs `job` on a machine with at least this many registers. Most programs need few, and pay for few.
    #[inline(always)]
    pub fn run<R>(self, registers: u16, job: impl FnOnce(&mut Machine<'_, S, H, M>) -> R) -> R {
        match registers {
            0..=4 => self.run_on(&mut [Held::EMPTY; 4], job),
            5..=16 => self.run_apart::<16, R>(job),
            17..=128 => self.run_apart::<128, R>(job),
            _ => self.run_apart::<{ limits::REGISTERS }, R>(job),
        }
    }

    #[inline(never)]
    fn run_apart<const REGISTERS: usize, R>(self, job: impl FnOnce(&mut Machine<'_, S, H, M>) -> R) -> R {
        self.run_on(&mut [Held::EMPTY; REGISTERS], job)
    }

    #[inline(always)]
    fn run_on<R>(self, registers: &mut [Held], job: impl FnOnce(&mut Machine<'_, S, H, M>) -> R) -> R {
        let Setting { blob, bindings, memory, host, now, sent } = self;
        job(&mut Machine {
            blob,
            memory,
            host,
            now,
            fault: None,
            bindings,
            sent,
            registers,
            signal: None,
            busy: StateId::NONE,
            raised: None,
            queue: None,
            picks: None,
        })
    }
}

macro_rules! define_step {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        /// Carries out one instruction.
        #[inline(always)]
        #[allow(non_upper_case_globals)]
        fn step(&mut self, instruction: &Encoded) -> Target {
            $(const $name: u8 = Opcode::$name as u8;)*
            let mut reader = Reader(instruction);
            match reader.take::<u8>() {
                $($name => self.$method($(reader.take::<$type>()),*),)*
                _ => Target::FAILURE,
            }
        }
    };
}

impl<S: Dispatch<H>, H: ?Sized, M: Memory> Machine<'_, S, H, M> {
    with_instructions!(define_step);

    /// Runs from `position` until the code ends, and gives the exit that it took.
    #[inline(never)]
    pub fn run(&mut self, mut position: Target) -> Target {
        let (code, _) = self.blob.section(Section::Code).as_chunks();
        while let Some(instruction) = code.get(position.0 as usize) {
            position = self.step(instruction);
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

    #[inline(always)]
    fn observe(&mut self, observation: Observation) {
        self.bindings.observe(self.host, observation, States(self.blob));
    }

    #[inline(always)]
    fn jump(&self, jumps: Jumps, index: usize, otherwise: Target) -> Target {
        if index >= jumps.count.into() {
            return otherwise;
        }
        self.blob.jumps().get(jumps.start as usize + index).unwrap_or(otherwise)
    }

    #[inline(always)]
    fn probe(&mut self, probe: u32, value: Register, next: Target) -> Target {
        self.observe(Observation::Probe(probe, self.raw(value)));
        next
    }
}

#[inline(always)]
fn either(holds: bool, yes: Target, no: Target) -> Target {
    if holds { yes } else { no }
}
