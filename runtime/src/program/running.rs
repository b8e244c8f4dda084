//! The ways from a program and one agent's bytes into the engine.

use super::Program;
use crate::engine::{FEW_REGISTERS, Machine, NativeTick, with_registers};
use crate::format::{Target, out_of_line, rarely};
use crate::host::{Sent, Waiting};
use crate::memory::{RegisterValue, SingleAgent};
use crate::{Bindings, Dispatch, Fault, Outcome, Status, Time};

impl<S: Bindings, B: AsRef<[u8]>> Program<S, B> {
    /// Ticks by generated Rust. Returns `None`, having done nothing, if there is none for this blob, if there are events,
    /// or if `agent` has another size.
    #[inline(always)]
    pub(crate) fn tick_native<H: ?Sized>(
        &self,
        agent: &mut [u8],
        host: &mut H,
        now: Time,
        events: &[S::Event],
    ) -> Option<Outcome>
    where
        S: Dispatch<H>,
    {
        let index = self.native.filter(|_| !S::NATIVE.is_empty() && events.is_empty())?;
        S::tick_native(index, NativeTick { blob: self.blob(), bindings: &self.bindings, agent, host, now })
    }

    /// Ticks on the interpreter. That is inlined in the game, unless it would take registers away from generated Rust.
    #[inline(always)]
    pub(crate) fn interpret<H: ?Sized>(&self, agent: &mut [u8], host: &mut H, now: Time, events: &[S::Event]) -> Outcome
    where
        S: Dispatch<H>,
    {
        if S::NATIVE.is_empty() {
            return self.interpret_inlined(agent, host, now, events);
        }
        rarely();
        out_of_line(move || self.interpret_inlined(agent, host, now, events))
    }

    #[inline(always)]
    fn interpret_inlined<H: ?Sized>(&self, agent: &mut [u8], host: &mut H, now: Time, events: &[S::Event]) -> Outcome
    where
        S: Dispatch<H>,
    {
        if events.is_empty() && agent.len() == self.agent_size && usize::from(self.summary.registers) <= FEW_REGISTERS {
            let agent = SingleAgent { host, own: agent, registers: &mut [RegisterValue::EMPTY; FEW_REGISTERS] };
            return Machine::new(self.blob(), &self.bindings, agent, now, None).run_inlined(self.summary.quiet_tick);
        }
        rarely();
        let sent = Sent::new(Waiting::NONE, events, self.bindings.event_signatures());
        self.run_from(self.summary.tick, &self.bindings, agent, host, now, sent.as_ref())
    }

    /// Runs one agent from `position` until the code ends. The recorder passes `bindings` that wrap the program's own.
    #[inline(never)]
    pub(crate) fn run_from<T: Dispatch<H>, H: ?Sized>(
        &self,
        position: Target,
        bindings: &T,
        agent: &mut [u8],
        host: &mut H,
        now: Time,
        sent: Option<&Sent<'_, T::Event>>,
    ) -> Outcome {
        if agent.len() != self.agent_size {
            return Outcome { status: Status::Failure, fault: Some(Fault::WrongSize) };
        }
        with_registers(self.summary.registers, |registers| {
            let agent = SingleAgent { host, own: agent, registers };
            Machine::new(self.blob(), bindings, agent, now, sent).run_to_end(position)
        })
    }

    /// Calls `job` with a machine for one agent, outside any tick, and returns the first fault.
    #[inline(never)]
    pub(crate) fn with_machine<H: ?Sized>(
        &self,
        agent: &mut [u8],
        host: &mut H,
        now: Time,
        job: impl FnOnce(&mut Machine<'_, S, SingleAgent<'_, H>>),
    ) -> Option<Fault>
    where
        S: Dispatch<H>,
    {
        if agent.len() != self.agent_size {
            return Some(Fault::WrongSize);
        }
        with_registers(self.summary.registers, |registers| {
            Machine::new(self.blob(), &self.bindings, SingleAgent { host, own: agent, registers }, now, None)
                .with_scratch(job)
                .1
        })
    }
}
