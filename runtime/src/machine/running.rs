//! Runs code for one agent, on the lightest machine that will do.

use core::hint::black_box;

use super::{Blank, Light, Machine, Notes, Subject};
use crate::format::*;
use crate::{Dispatch, Fault, limits};

impl<'a, S: Dispatch<A::Host>, A: Subject> Light<'a, S, A> {
    /// Runs from `position` to an exit, or to an instruction that computes or needs notes. Nothing here writes a
    /// register first, so a tick can get this far without any.
    #[inline(always)]
    pub fn run_common(&mut self, mut position: Target) -> Target {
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
        macro_rules! one_of {
            ($($opcode:ident)*) => {
                match black_box(instruction[0]) {
                    $(opcode if opcode == Opcode::$opcode as u8 => advance!($opcode),)*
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
            one_of!(
                IfFloat IfMagnitude IfInt IfFlag IfVariant IfCell IfPassed Switch Ask
                Call Stamp SetCell Halt Interrupt Park Depart Arrive
            );
        }
    }

    /// Runs from `position` until the code ends, and gives the exit that it took and the first fault.
    #[inline(always)]
    pub fn run_to_end(mut self, mut position: Target) -> (Target, Option<Fault>) {
        while let Some(instruction) = self.blob.encoded_at(position) {
            let Some(next) = self.step(instruction) else {
                rarely();
                // Only this copy has to be in memory.
                return Machine { ..self }.run_with_notes(position);
            };
            position = next;
        }
        (position, None)
    }

    #[inline(always)]
    pub fn with_notes(self) -> Machine<'a, S, A> {
        let Machine { blob, bindings, agent, now, sent, notes: Blank } = self;
        Machine { blob, bindings, agent, now, sent, notes: Notes::new() }
    }

    #[inline(never)]
    pub fn run_with_notes(self, position: Target) -> (Target, Option<Fault>) {
        let mut machine = self.with_notes();
        (machine.run(position), machine.notes.fault)
    }
}

impl<S: Dispatch<A::Host>, A: Subject> Machine<'_, S, A> {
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
    pub fn perform(&mut self, routine: Routine) -> bool {
        routine == Routine::NONE || self.run(routine.0) == Target::SUCCESS
    }

    /// Halts a tree, or leaves a graph.
    pub fn stop(&mut self) {
        if self.blob.is_graph() { self.exit(StateId::ROOT) } else { self.halt_lane(NodeId::ROOT) }
    }
}

/// Lends `job` at least `count` registers.
#[inline(always)]
pub(crate) fn with_registers<R>(count: u16, job: impl FnOnce(&mut [Held]) -> R) -> R {
    match count {
        0..=8 => job(&mut [Held::EMPTY; 8]),
        9..=64 => with_exactly::<64, R>(job),
        _ => with_exactly::<{ limits::REGISTERS }, R>(job),
    }
}

/// In a frame of its own, so that only those who ask for this many pay for the stack.
#[inline(never)]
pub(crate) fn with_exactly<const REGISTERS: usize, R>(job: impl FnOnce(&mut [Held]) -> R) -> R {
    job(&mut [Held::EMPTY; REGISTERS])
}
