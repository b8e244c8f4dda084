//! Code for the nodes with one child.

use aicc_runtime::format::{Instruction, NodeId, Register, Routine, Target};

use super::Lowering;
use super::tree::Exits;
use super::value::{FIRST, above};
use crate::expand::Cleanup;
use crate::model::{CooldownStart, Decorator};

impl<'a> Lowering<'a> {
    pub(super) fn decorator(&mut self, node: NodeId, decorator: &'a Decorator, exits: Exits) -> Target {
        let inner = self.exits_of_child(node, decorator, exits);
        let child = self.only_child(node, inner);
        let Exits { success, failure, .. } = exits;
        let entering = match decorator {
            Decorator::Repeat(_) => self.start_count(node, success, child),
            Decorator::Retry(_) => self.start_count(node, failure, child),
            Decorator::ForEach(fields) => return self.for_each(node, fields, child, exits),
            Decorator::Timeout(_) => self.start_timer(node, child),
            Decorator::Cooldown(..) => self.if_closed(node, FIRST, failure, child),
            Decorator::MaxSuccesses(_) => self.if_count_is_reached(node, FIRST, failure, child),
            Decorator::WithToken(token) => return self.with_token(node, token, child, failure),
            Decorator::Finally(_) => self.interrupt_from(node, child),
            Decorator::Every(_, hooks) => {
                let again = self.hooks(hooks, self.expansion[node].scope, child);
                let again = self.next_period(node, again);
                let running = self.if_time_is_up(node, FIRST, again, child);
                let first_time = self.effect_hooks(node, child);
                let entering = self.start_timer(node, first_time);
                return self.if_running(node, running, entering);
            }
            Decorator::Not | Decorator::AlwaysSucceed | Decorator::AlwaysFail | Decorator::Commit => child,
            Decorator::Forever | Decorator::UntilSuccess | Decorator::UntilFailure | Decorator::Named(_) => child,
        };
        let entering = self.reset_pace(node, entering);
        self.if_running(node, child, entering)
    }

    pub(super) fn if_decorator_closed(
        &mut self,
        node: NodeId,
        decorator: &'a Decorator,
        free: Register,
        yes: Target,
        no: Target,
    ) -> Target {
        use Decorator::*;
        let child = NodeId(node.0 + 1);
        match decorator {
            Not if self.expansion[node].is_test => self.if_closed(child, free, no, yes),
            Cooldown(..) => {
                let ready = self.if_passed_over(child, free, yes, no);
                self.if_time_is_up(node, free, ready, yes)
            }
            MaxSuccesses(_) => {
                let some_left = self.if_closed(child, free, yes, no);
                self.if_count_is_reached(node, free, yes, some_left)
            }
            WithToken(token) => self.if_no_token(node, token, free, yes, no),
            Timeout(_) | Commit | Named(_) => self.if_closed(child, free, yes, no),
            Not | AlwaysSucceed | AlwaysFail | Finally(_) | Every(..) => no,
            Repeat(_) | Retry(_) | ForEach(_) | Forever | UntilSuccess | UntilFailure => no,
        }
    }

    fn exits_of_child(&mut self, node: NodeId, decorator: &'a Decorator, exits: Exits) -> Exits {
        let Exits { success, failure, .. } = exits;
        let (success, failure) = match decorator {
            Decorator::Not => (failure, success),
            Decorator::AlwaysSucceed => (success, success),
            Decorator::AlwaysFail => (failure, failure),
            Decorator::Repeat(_) => (self.count_round(node, success, exits), self.leave(node, failure)),
            Decorator::Retry(_) => (self.leave(node, success), self.count_round(node, failure, exits)),
            Decorator::ForEach(fields) => (self.end_item(node, fields, exits), self.leave(node, failure)),
            Decorator::Forever => {
                let again = self.between_rounds(node, exits);
                (again, again)
            }
            Decorator::UntilSuccess => (self.leave(node, success), self.between_rounds(node, exits)),
            Decorator::UntilFailure => (self.between_rounds(node, exits), self.leave(node, success)),
            Decorator::Timeout(_) => return self.timed(node, exits),
            Decorator::Cooldown(_, CooldownStart::OnSuccess) => (self.start_timer(node, success), failure),
            Decorator::Cooldown(_, CooldownStart::OnAnyEnd) | Decorator::Finally(_) | Decorator::WithToken(_) => {
                (self.clean_up(node, success), self.clean_up(node, failure))
            }
            Decorator::MaxSuccesses(_) => (self.count_one(node, success), failure),
            Decorator::Commit | Decorator::Every(..) | Decorator::Named(_) => (success, failure),
        };
        Exits { success, failure, running: self.suspend_pace(node, exits.running), ..exits }
    }

    /// Leaves a loop running, to start its next round in the next tick.
    pub(super) fn between_rounds(&mut self, node: NodeId, exits: Exits) -> Target {
        let next = self.stay(node, exits);
        self.carry_pace(node, next)
    }

    /// What a node does however it ends.
    fn clean_up(&mut self, node: NodeId, next: Target) -> Target {
        let expanded = &self.expansion[node];
        match expanded.properties.cleanup {
            Some(Cleanup::RunHooks) => self.hooks(expanded.written.contents().hooks, expanded.scope, next),
            Some(Cleanup::StartTimer) => self.start_timer(node, next),
            Some(Cleanup::ReleaseToken) => self.release_token(node, next),
            None => next,
        }
    }

    /// What a node does when it is halted.
    pub(super) fn cleanup_routine(&mut self, node: NodeId) -> Routine {
        if !self.expansion[node].can_run || self.expansion[node].properties.cleanup.is_none() {
            return Routine::NONE;
        }
        Routine(self.with_handlers_around(node, |this| this.clean_up(node, Target::SUCCESS)))
    }

    /// Goes to `last` if this round of a loop was the last, and else waits for the next tick.
    fn count_round(&mut self, node: NodeId, last: Target, exits: Exits) -> Target {
        let (last, again) = (self.leave(node, last), self.between_rounds(node, exits));
        let next = self.if_count_is_reached(node, FIRST, last, again);
        self.count_one(node, next)
    }

    fn timed(&mut self, timeout: NodeId, exits: Exits) -> Exits {
        let (lane, run) = (self.lane(timeout), self.expansion[timeout].ids);
        let mut in_time = exits.running;
        if !exits.is_timed {
            in_time = self.code.push(Instruction::ParkAt { lane, node: FIRST, next: in_time });
        }
        let expired = self.code.push(Instruction::Expire { lane, node: FIRST, run, next: exits.failure });
        Exits { running: self.if_time_is_up(timeout, above(FIRST, 1), expired, in_time), is_timed: true, ..exits }
    }
}
