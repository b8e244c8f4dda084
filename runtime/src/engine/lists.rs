//! The instructions that ask the game for a list.
//!
//! A list lives in the stack frame of the one instruction that asked for it. So a behaviour without lists pays nothing,
//! and a score can ask for another list. These need scratch space, since a list that is too long is a fault.

use super::{Machine, MaybeScratch};
use crate::format::{Address, Data, FunctionId, Raw, Register, Routine, Slot, Target, Width};
use crate::host::{Arguments, ListBuffer};
use crate::memory::{AgentStorage, HostContext};
use crate::{Dispatch, Fault};

/// Where a node's arguments start, and where a score is left.
const FIRST: Register = Register(0);

impl<'a, S: Dispatch<A::Host>, A: AgentStorage, N: MaybeScratch<'a>> Machine<'a, S, A, N> {
    #[inline(always)]
    pub fn count_items(&mut self, function: FunctionId, arguments: Register, next: Target) -> Option<Target> {
        let count = self.full()?.with_list(function, arguments, |_, items| items.len() as i32);
        Some(self.constant(arguments, count.to_raw(), next))
    }

    #[inline(always)]
    pub fn choose_item(&mut self, function: FunctionId, index: Slot, yes: Target, no: Target) -> Option<Target> {
        let full = self.full()?;
        let index = full.agent.get::<u32>(index) as usize;
        let item = full.with_list(function, FIRST, |_, items| items.get(index).copied());
        Some(full.keep_chosen(item, yes, no))
    }

    #[inline(always)]
    pub fn choose_best(
        &mut self,
        function: FunctionId,
        variable: Address,
        width: Width,
        score: Routine,
        yes: Target,
        no: Target,
    ) -> Option<Target> {
        let full = self.full()?;
        let best = full.with_list(function, FIRST, |full, items| full.best_of(items, variable, width, score));
        Some(full.keep_chosen(best, yes, no))
    }

    #[inline(always)]
    pub fn load_chosen(&mut self, to: Register, next: Target) -> Option<Target> {
        let chosen = self.full()?.scratch.chosen;
        Some(self.constant(to, chosen, next))
    }
}

impl<S: Dispatch<A::Host>, A: AgentStorage> Machine<'_, S, A> {
    /// Never inlined, which keeps the buffer out of the interpreter's own frame.
    #[inline(never)]
    fn with_list<R>(&mut self, function: FunctionId, first: Register, job: impl FnOnce(&mut Self, &[Raw]) -> R) -> R {
        let mut list = ListBuffer::empty();
        if let Some(HostContext { host, registers, .. }) = self.agent.prepare_call(self.bindings) {
            let registers = registers.get_mut(usize::from(first.0)..).unwrap_or_default();
            self.bindings.list(host, function, Arguments { registers, strings: self.blob.strings() }, &mut list);
        }
        if list.has_overflowed() && self.scratch.fault.is_none() {
            self.report_fault(Fault::TooManyItems(function));
        }
        job(self, list.items())
    }

    /// Shows `score` each item in the variable, and then gives the variable its value back.
    fn best_of(&mut self, items: &[Raw], variable: Address, width: Width, score: Routine) -> Option<Raw> {
        let before = self.agent.load(variable, width);
        let mut best: Option<(Raw, f32)> = None;
        for &item in items {
            self.agent.store(variable, width, item);
            if self.run_routine(score)
                && let score = self.register::<f32>(FIRST)
                && best.map_or(!score.is_nan(), |(_, highest)| score > highest)
            {
                best = Some((item, score));
            }
        }
        self.agent.store(variable, width, before);
        best.map(|(item, _)| item)
    }

    fn keep_chosen(&mut self, item: Option<Raw>, yes: Target, no: Target) -> Target {
        self.scratch.chosen = item.unwrap_or_default();
        Self::either(item.is_some(), yes, no)
    }
}
