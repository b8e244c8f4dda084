//! The interpreter.
//!
//! Each instruction is one method, which takes its operands and gives the target to go on at. Between two
//! instructions everything lives in the agent's memory or in the [`Machine`], never on the Rust stack.

mod events;
mod halting;
mod lanes;
mod picking;
mod states;
mod subject;
mod values;

use events::{Queue, Raised, Signal};
use picking::Picks;
pub(crate) use subject::{Alone, Meeting, Subject};
#[cfg(feature = "alloc")]
pub(crate) use values::within;

use crate::format::*;
use crate::glue::{Observation, States};
use crate::{Bindings, Dispatch, Fault, Time, limits};

/// One agent, for the length of one tick, phase, stop or reload.
pub(crate) struct Machine<'a, S: Bindings, A> {
    pub blob: Container<'a>,
    pub agent: A,
    pub now: Time,
    pub sent: &'a [S::Event],
    pub fault: Option<Fault>,
    bindings: &'a S,
    /// One of the fields below may hold something, or `fault`.
    has_notes: bool,
    /// What the step in progress is about.
    signal: Option<Signal>,
    /// The source of the last transition since the graph was settled.
    busy: StateId,
    // These are large, so a tick that does not need one does not fill it in.
    raised: Option<Raised>,
    queue: Option<Queue>,
    picks: Option<Picks>,
}

impl<'a, S: Bindings, A> Machine<'a, S, A> {
    #[inline(always)]
    pub fn new(blob: Container<'a>, bindings: &'a S, agent: A, now: Time, sent: &'a [S::Event]) -> Self {
        Machine {
            blob,
            agent,
            now,
            sent,
            fault: None,
            bindings,
            has_notes: false,
            signal: None,
            busy: StateId::NONE,
            raised: None,
            queue: None,
            picks: None,
        }
    }
}

/// What a crowd needs, to turn one machine from agent to agent.
#[cfg(feature = "alloc")]
impl<S: Bindings, A> Machine<'_, S, A> {
    /// Unless this is so, the agent's memory and registers hold all that the rest of its tick depends on.
    #[inline(always)]
    pub fn has_notes(&self) -> bool {
        self.has_notes
    }

    /// Forgets all about the agent at hand, and gives its fault.
    pub fn clear_notes(&mut self) -> Option<Fault> {
        (self.has_notes, self.busy, self.sent) = (false, StateId::NONE, &[]);
        self.raised = None;
        self.queue = None;
        self.picks = None;
        self.fault.take()
    }
}

/// Lends `job` at least `count` registers. Most programs need few, and pay for few.
#[inline(always)]
pub(crate) fn with_registers<R>(count: u16, job: impl FnOnce(&mut [Held]) -> R) -> R {
    match count {
        0..=4 => job(&mut [Held::EMPTY; 4]),
        5..=16 => with_exactly::<16, R>(job),
        17..=128 => with_exactly::<128, R>(job),
        _ => with_exactly::<{ limits::REGISTERS }, R>(job),
    }
}

/// In a frame of its own, so that only those who ask for this many pay for the stack.
#[inline(never)]
pub(crate) fn with_exactly<const REGISTERS: usize, R>(job: impl FnOnce(&mut [Held]) -> R) -> R {
    job(&mut [Held::EMPTY; REGISTERS])
}

macro_rules! define_step {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        /// Carries out one instruction.
        #[inline(always)]
        #[allow(non_upper_case_globals)]
        pub fn step(&mut self, instruction: &Encoded) -> Target {
            $(const $name: u8 = Opcode::$name as u8;)*
            let mut reader = Reader(instruction);
            match reader.take::<u8>() {
                $($name => self.$method($(reader.take::<$type>()),*),)*
                _ => Target::FAILURE,
            }
        }
    };
}

impl<S: Dispatch<A::Host>, A: Subject> Machine<'_, S, A> {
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
        if let Some(Meeting { host, .. }) = self.agent.meet() {
            self.bindings.observe(host, observation, States(self.blob));
        }
    }

    #[inline(always)]
    fn jump(&self, jumps: Jumps, index: usize, otherwise: Target) -> Target {
        if index >= jumps.count.into() {
            return otherwise;
        }
        self.blob.jumps().get(jumps.start as usize + index).unwrap_or(otherwise)
    }

    #[inline(always)]
    pub fn probe(&mut self, probe: u32, value: Register, next: Target) -> Target {
        self.observe(Observation::Probe(probe, self.raw(value)));
        next
    }
}

#[inline(always)]
fn either(holds: bool, yes: Target, no: Target) -> Target {
    if holds { yes } else { no }
}
