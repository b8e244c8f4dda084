//! Code for the timers and counts of nodes. They keep how far they have got, not what is left, so that an edit to
//! the limit takes hold at once.

use aicc_runtime::format::{Binary, Data, Instruction, Nanos, NodeId, Register, Slot, Tally, Target, Width};

use super::Lowering;
use super::value::{FIRST, above};
use super::variables::Stored;
use crate::expand::Scoped;

/// How long a timer runs.
#[derive(Clone, Copy)]
pub(super) enum Seconds<'a> {
    Constant(f32),
    Kept(Slot),
    /// An `after` or a `held` that [follows tuning](Lowering::follows_tuning), and is computed at each look.
    Tunable(Scoped<'a>),
}

fn word(slot: Slot) -> Stored {
    Stored { address: slot.into(), width: Width::Word, stamp: None }
}

impl<'a> Lowering<'a> {
    fn limit_slot(&self, node: NodeId) -> Slot {
        self.memory.tallies[&node].limit(self.expansion[node].kind)
    }

    /// Computes an `Int` or a `Float`, and keeps it.
    pub(super) fn keep(&mut self, value: Scoped<'a>, slot: Slot, next: Target) -> Target {
        let next = self.store(word(slot), FIRST, next);
        self.value(value, FIRST, next)
    }

    pub(super) fn keep_limit(&mut self, node: NodeId, next: Target) -> Target {
        let limit = self.expansion[node].limit().filter(|_| self.memory.tallies[&node].computed);
        limit.map_or(next, |limit| self.keep(limit, self.limit_slot(node), next))
    }

    /// Whether the runtime must compute a node's kept limit again when a parameter changes.
    pub(super) fn has_tuned_limit(&self, node: NodeId) -> bool {
        self.memory.tallies.get(&node).is_some_and(|tally| tally.computed)
            && self.expansion[node].limit().is_some_and(|limit| self.follows_tuning(limit))
    }

    pub(super) fn start_timer(&mut self, node: NodeId, next: Target) -> Target {
        let next = self.code.push(Instruction::Stamp { since: self.memory.tallies[&node].slot, next });
        self.keep_limit(node, next)
    }

    /// A node's stamp and its duration, as the instructions that reckon with deadlines take them.
    fn timer(&self, node: NodeId) -> (Slot, f32, Slot) {
        let Tally { slot, computed, constant, .. } = self.memory.tallies[&node];
        (slot, f32::from_bits(constant), if computed { self.limit_slot(node) } else { Slot::NONE })
    }

    /// Restarts the timer of an `Every`.
    pub(super) fn next_period(&mut self, node: NodeId, next: Target) -> Target {
        let (since, seconds, kept) = self.timer(node);
        self.code.push(match self.version {
            1 => Instruction::Stamp { since, next },
            _ => Instruction::NextPeriod { since, seconds, kept, next },
        })
    }

    pub(super) fn start_wait(&mut self, node: NodeId, next: Target) -> Target {
        let Some(&pace) = self.paces.get(&node) else { return self.start_timer(node, next) };
        let (since, seconds, kept) = self.timer(node);
        let next = self.code.push(Instruction::StartWait { since, seconds, kept, pace, next });
        self.keep_limit(node, next)
    }

    pub(super) fn end_wait(&mut self, node: NodeId, next: Target) -> Target {
        let Some(&pace) = self.paces.get(&node) else { return next };
        let (since, seconds, kept) = self.timer(node);
        self.code.push(Instruction::EndWait { since, seconds, kept, pace, next })
    }

    pub(super) fn if_time_is_up(&mut self, node: NodeId, free: Register, yes: Target, no: Target) -> Target {
        let Tally { slot, computed, constant, .. } = self.memory.tallies[&node];
        let seconds =
            if computed { Seconds::Kept(self.limit_slot(node)) } else { Seconds::Constant(f32::from_bits(constant)) };
        self.if_passed(slot, seconds, free, yes, no)
    }

    /// Goes to `yes` if so many seconds have passed since a stamp.
    pub(super) fn if_passed(
        &mut self,
        since: Slot,
        time: Seconds<'a>,
        free: Register,
        yes: Target,
        no: Target,
    ) -> Target {
        match time {
            Seconds::Constant(seconds) => {
                self.code.push(Instruction::IfPassed { since, duration: Nanos::from_seconds(seconds), yes, no })
            }
            Seconds::Kept(slot) => {
                let next = self.code.push(Instruction::IfPassedIn { since, seconds: free, yes, no });
                self.load(word(slot), free, next)
            }
            Seconds::Tunable(seconds) => {
                let next = self.code.push(Instruction::IfPassedIn { since, seconds: free, yes, no });
                self.value(seconds, free, next)
            }
        }
    }

    /// Goes to `at_once` if the limit is below 1.
    pub(super) fn start_count(&mut self, node: NodeId, at_once: Target, next: Target) -> Target {
        let tally = self.memory.tallies[&node];
        let next = match tally.constant as i32 {
            _ if tally.computed => self.if_count_is_reached(node, FIRST, at_once, next),
            1.. => next,
            _ => return at_once,
        };
        let next = self.reset_count(node, next);
        self.keep_limit(node, next)
    }

    pub(super) fn reset_count(&mut self, node: NodeId, next: Target) -> Target {
        let next = self.store(word(self.memory.tallies[&node].slot), FIRST, next);
        self.constant(0, FIRST, next)
    }

    pub(super) fn load_count(&mut self, node: NodeId, to: Register, next: Target) -> Target {
        self.load(word(self.memory.tallies[&node].slot), to, next)
    }

    pub(super) fn count_one(&mut self, node: NodeId, next: Target) -> Target {
        let count = word(self.memory.tallies[&node].slot);
        let next = self.store(count, FIRST, next);
        let next = self.binary(FIRST, Binary::AddInt, above(FIRST, 1), next);
        let next = self.constant(1, above(FIRST, 1), next);
        self.load(count, FIRST, next)
    }

    pub(super) fn if_count_is_reached(&mut self, node: NodeId, free: Register, yes: Target, no: Target) -> Target {
        let (tally, Some(limit)) = (self.memory.tallies[&node], self.expansion[node].limit()) else { return yes };
        if let Some(low) = self.expansion.constant(limit).map(i32::from_raw) {
            return self.code.push(Instruction::IfInt { variable: tally.slot.into(), low, high: i32::MAX, yes, no });
        }
        let next = self.code.push(Instruction::If { value: free, yes, no });
        let next = self.binary(free, Binary::AtMostInt, above(free, 1), next);
        let next = self.load_count(node, above(free, 1), next);
        if tally.computed { self.load(word(self.limit_slot(node)), free, next) } else { self.value(limit, free, next) }
    }
}
