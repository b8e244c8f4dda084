//! What a behaviour calls once it has been turned into Rust.
//!
//! Such code is a list of [`Steps::run`] calls, with a `break` for each jump. Each passes its instruction as a constant,
//! so the optimiser reduces the engine's method for it to the few operations that those operands need. An instruction
//! that needs scratch space is handed to the interpreter, alone.
//!
//! Here a [`Target`] is an instruction's number or an exit, since stripping a blob moves its code.

use super::{Light, Machine, Scratch, case_of};
use crate::format::{Container, Encoded, Register, Slot, Target, nothing, rarely};
use crate::memory::{AgentStorage, RegisterValue, SingleAgent};
use crate::{Dispatch, Outcome, Time};

/// One agent's tick without events, on its way to the Rust that was generated for its behaviour.
pub struct NativeTick<'a, S, H: ?Sized> {
    pub(crate) blob: Container<'a>,
    pub(crate) bindings: &'a S,
    pub(crate) agent: &'a mut [u8],
    pub(crate) host: &'a mut H,
    pub(crate) now: Time,
}

impl<S: Dispatch<H>, H: ?Sized> NativeTick<'_, S, H> {
    /// Runs `code`, which gives an exit, unless the agent has another size. Past that check, no access needs its own.
    #[inline(always)]
    pub fn run<const AGENT_SIZE: usize, const REGISTERS: usize>(
        self,
        code: impl FnOnce(&mut Steps<'_, S, H>) -> u32,
    ) -> Option<Outcome> {
        let own = self.agent.as_mut_array::<AGENT_SIZE>().or_else(nothing)?;
        let agent = SingleAgent { host: self.host, own, registers: &mut [RegisterValue::EMPTY; REGISTERS] };
        let mut steps =
            Steps { machine: Machine::new(self.blob, self.bindings, agent, self.now, None), scratch: &mut None };
        let status = Target(code(&mut steps)).status();
        let scratch = steps.scratch.as_ref().filter(|_| steps.machine.has_scratch());
        Some(Outcome { status, fault: scratch.and_then(|scratch| scratch.fault) })
    }
}

/// Runs the instructions of one [`NativeTick`].
pub struct Steps<'a, S: Dispatch<H>, H: ?Sized> {
    machine: Light<'a, S, SingleAgent<'a, H>>,
    scratch: &'a mut Option<Scratch>,
}

impl<S: Dispatch<H>, H: ?Sized> Steps<'_, S, H> {
    /// Runs the instruction that has this number, and gives its target.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<const OPCODE: u8>(&mut self, number: u32, instruction: &Encoded) -> u32 {
        match self.machine.step_as::<OPCODE>(instruction) {
            Some(target) => target.0,
            None => self.interpret::<false>(number),
        }
    }

    /// The case that a `Switch` takes.
    #[inline(always)]
    pub fn switch(&self, cell: u32, first: u16) -> u16 {
        case_of(self.machine.agent.cell(Slot(cell)), first)
    }

    /// The case that a `Choose` takes.
    #[inline(always)]
    pub fn choose(&self, index: u16) -> i32 {
        self.machine.register(Register(index))
    }

    /// Has the interpreter finish the tick from an instruction, and gives the exit. Rust has no way to jump back.
    #[inline(always)]
    pub fn go_back(&mut self, number: u32) -> u32 {
        self.interpret::<true>(number)
    }

    #[inline(always)]
    fn interpret<const TO_THE_END: bool>(&mut self, number: u32) -> u32 {
        rarely();
        self.machine.scratch.is_elsewhere = true;
        // Only this copy has to be in memory.
        let Machine { blob, bindings, agent: SingleAgent { host, own, registers }, now, .. } = &mut self.machine;
        let agent = SingleAgent { host: &mut **host, own, registers };
        Machine::new(*blob, *bindings, agent, *now, None).interpret::<TO_THE_END>(self.scratch, number)
    }
}

impl<S: Dispatch<A::Host>, A: AgentStorage> Light<'_, S, A> {
    #[inline(never)]
    fn interpret<const TO_THE_END: bool>(self, scratch: &mut Option<Scratch>, number: u32) -> u32 {
        let (blob, mut machine) = (self.blob, self.using(scratch.get_or_insert_with(Scratch::new)));
        let position = blob.target_of(number);
        let target = if TO_THE_END {
            machine.run(position)
        } else {
            blob.encoded_at(position).and_then(|instruction| machine.step(instruction)).unwrap_or(Target::FAILURE)
        };
        blob.unlinked(target).0
    }
}
