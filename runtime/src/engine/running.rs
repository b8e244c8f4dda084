//! Runs code for one agent, on the lightest machine that will do.

use core::hint::black_box;

use super::{Light, Machine, NoScratch, Scratch};
use crate::format::{NodeId, Opcode, Property, Role, Routine, StateId, Target, rarely};
use crate::memory::{AgentStorage, RegisterValue};
use crate::{Dispatch, Fault, Outcome, limits};

impl<'a, S: Dispatch<A::Host>, A: AgentStorage> Light<'a, S, A> {
    /// Runs from `position` to an exit, or to an instruction that computes or needs scratch space. Nothing here writes a
    /// register first, so a tick can get this far without any.
    #[inline(always)]
    pub fn run_fast(&mut self, mut position: Target) -> Target {
        macro_rules! or_leave {
            ($found:expr) => {{
                let Some(found) = $found else {
                    rarely();
                    return position;
                };
                found
            }};
        }
        let mut instruction = or_leave!(self.blob.encoded_at(position));
        macro_rules! advance {
            ($opcode:ident) => {{
                position = or_leave!(self.step_as::<{ Opcode::$opcode as u8 }>(instruction));
                if matches!(Opcode::$opcode, Opcode::Act | Opcode::Call) && position.is_exit() {
                    return position;
                }
                instruction = or_leave!(self.blob.encoded_at(position));
            }};
        }
        // Code finds its place, then compares, then acts. Looking for each in that order is quicker than a jump
        // through a table, and gives each a branch of its own to predict.
        macro_rules! expect {
            ($($how:tt $opcode:ident),*) => { $($how instruction[0] == Opcode::$opcode as u8 { advance!($opcode) })* };
        }
        // The optimiser would fold the tests above into this table, if it saw that they are of the same byte.
        macro_rules! any_fast {
            ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident $properties:tt $operands:tt)*) => {
                match black_box(instruction[0]) {
                    $(opcode if const { Opcode::$name.is(Property::FAST) } && opcode == Opcode::$name as u8 => {
                        advance!($name)
                    })*
                    _ => return position,
                }
            };
        }
        if instruction[0] == Opcode::Switch as u8 {
            advance!(Switch);
            expect!(while IfFlag, if IfMagnitude, if IfPassed, if Call);
        }
        loop {
            expect!(while IfFloat, if Switch);
            if instruction[0] == Opcode::Act as u8 {
                advance!(Act);
                continue;
            }
            with_instructions!(any_fast);
        }
    }

    /// Runs from `position` until the code ends.
    #[inline(always)]
    pub fn run_to_end(mut self, mut position: Target) -> Outcome {
        while let Some(instruction) = self.blob.encoded_at(position) {
            let Some(next) = self.step(instruction) else {
                rarely();
                // Only this copy has to be in memory.
                let (exit, fault) = Machine { ..self }.with_scratch(|machine| machine.run(position));
                return Outcome { status: exit.status(), fault };
            };
            position = next;
        }
        Outcome { status: position.status(), fault: None }
    }

    /// Runs `job` on a machine with scratch space, and returns its result and the first fault.
    #[inline(never)]
    pub fn with_scratch<R>(self, job: impl FnOnce(&mut Machine<'a, S, A>) -> R) -> (R, Option<Fault>) {
        let Machine { blob, bindings, agent, now, sent, scratch: NoScratch } = self;
        let mut machine = Machine { blob, bindings, agent, now, sent, scratch: Scratch::new() };
        (job(&mut machine), machine.scratch.fault)
    }
}

impl<S: Dispatch<A::Host>, A: AgentStorage> Machine<'_, S, A> {
    /// Runs from `position` until the code ends, and gives the exit that it took.
    #[inline(never)]
    pub fn run(&mut self, mut position: Target) -> Target {
        while let Some(instruction) = self.blob.encoded_at(position) {
            position = self.step(instruction).unwrap_or(Target::FAILURE);
        }
        position
    }

    /// Runs a routine, and says whether it succeeded.
    #[inline]
    pub fn run_routine(&mut self, routine: Routine) -> bool {
        routine == Routine::NONE || self.run(routine.0) == Target::SUCCESS
    }

    /// Halts a tree, or leaves a graph, and forgets the events that were kept and where each `Resume` was.
    pub fn stop(&mut self) {
        if self.blob.is_graph() {
            self.exit(StateId::ROOT)
        } else {
            self.halt_lane(NodeId::ROOT)
        }
        for reminder in self.blob.variables().iter().filter(|variable| variable.role == Role::Reminder) {
            self.agent.put(reminder.slot, 0_u8);
        }
        self.empty_inboxes();
        self.rewind_resumes();
    }
}

/// Calls `job` with at least `count` registers.
#[inline(always)]
pub(crate) fn with_registers<R>(count: u16, job: impl FnOnce(&mut [RegisterValue]) -> R) -> R {
    match count {
        0..=8 => job(&mut [RegisterValue::EMPTY; 8]),
        9..=64 => with_exactly::<64, R>(job),
        _ => with_exactly::<{ limits::REGISTERS }, R>(job),
    }
}

/// Calls `job` with this many registers, in a stack frame that only such callers pay for.
#[inline(never)]
pub(crate) fn with_exactly<const REGISTERS: usize, R>(job: impl FnOnce(&mut [RegisterValue]) -> R) -> R {
    job(&mut [RegisterValue::EMPTY; REGISTERS])
}
