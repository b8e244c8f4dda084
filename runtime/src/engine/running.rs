//! The interpreter's two loops: one that is inlined in the game, and one for all instructions.

use super::{Light, Machine, Scratch};
use crate::format::{NodeId, Opcode, Property, Role, Routine, StateId, Target};
use crate::memory::{AgentStorage, RegisterValue};
use crate::{Dispatch, Fault, Outcome, limits};

/// As many registers as most behaviours need, and so few that a tick hardly notices clearing them.
pub(crate) const FEW_REGISTERS: usize = 8;

macro_rules! define_run_fast {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident $properties:tt $operands:tt)*) => {
        /// Runs from `position` to an exit, or to an instruction that is not [fast](Property::FAST) or needs scratch space.
        ///
        /// Each opcode has a loop of its own for as long as it repeats. That spares a run of comparisons the jump through
        /// a table, and gives the processor a branch for each opcode from which to learn what follows it.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[allow(non_upper_case_globals)]
        fn run_fast(&mut self, mut position: Target) -> Target {
            $(const $name: u8 = Opcode::$name as u8;)*
            let Some(mut instruction) = self.blob.encoded_at(position) else { return position };
            loop {
                match instruction[0] {
                    $($name if const { Opcode::$name.is(Property::FAST) } => while instruction[0] == $name {
                        let Some(target) = self.step_as::<{ $name }>(instruction) else { return position };
                        let Some(next) = self.blob.encoded_at(target) else { return target };
                        (position, instruction) = (target, next);
                    })*
                    _ => return position,
                }
            }
        }
    };
}

impl<S: Dispatch<A::Host>, A: AgentStorage> Light<'_, S, A> {
    with_instructions!(define_run_fast);

    /// Runs from `position` until the code ends, on this machine for as long as it will do.
    #[inline(always)]
    pub fn run_inlined(mut self, position: Target) -> Outcome {
        match self.run_fast(position) {
            exit if exit.is_exit() => Outcome { status: exit.status(), fault: None },
            // Only this copy has to be in memory.
            position => Machine { ..self }.run_to_end(position),
        }
    }

    /// Runs from `position` until the code ends, on a machine with scratch space.
    #[cold]
    #[inline(never)]
    pub fn run_to_end(self, position: Target) -> Outcome {
        let (exit, fault) = self.with_scratch(|machine| machine.run(position));
        Outcome { status: exit.status(), fault }
    }

    /// Runs `job` on a machine with scratch space, and returns its result and the first fault.
    #[inline]
    pub fn with_scratch<R>(self, job: impl FnOnce(&mut Machine<'_, S, A>) -> R) -> (R, Option<Fault>) {
        let scratch = &mut Scratch::new();
        (job(&mut self.using(scratch)), scratch.fault)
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
    match usize::from(count) {
        count if count <= FEW_REGISTERS => job(&mut [RegisterValue::EMPTY; FEW_REGISTERS]),
        ..=64 => with_exactly::<64, R>(job),
        _ => with_exactly::<{ limits::REGISTERS }, R>(job),
    }
}

/// Calls `job` with this many registers, in a stack frame that only such callers pay for.
#[inline(never)]
pub(crate) fn with_exactly<const REGISTERS: usize, R>(job: impl FnOnce(&mut [RegisterValue]) -> R) -> R {
    job(&mut [RegisterValue::EMPTY; REGISTERS])
}
