//! Code for `Random` and `Utility`.

use aicc_runtime::format::{Binary, Instruction, NodeId, Register, Target, Unary};

use super::Lowering;
use super::tree::Exits;
use crate::model::Expression;

/// The position of the option that has won so far.
const CHOSEN: Register = Register(0);
/// The best score so far, or the sum of the weights.
const SO_FAR: Register = Register(1);
/// The score or weight of the option at hand.
const SCORE: Register = Register(2);
const SPARE: Register = Register(3);

/// No sum of weights overflows if each is at most this.
const MAX_WEIGHT: f32 = 1e30;

impl<'a> Lowering<'a> {
    /// Each open option replaces the choice with its share of the weight so far, so each weight is computed once.
    pub(super) fn random(&mut self, node: NodeId, exits: Exits) -> Target {
        let expanded = &self.expansion[node];
        let starts = self.chain(&expanded.children, None, exits);
        let jumps = self.code.table(starts.iter().map(|&(_, entry)| entry));
        let mut next = self.code.push(Instruction::Choose { index: CHOSEN, jumps, otherwise: exits.failure });
        for (position, (&(child, _), weight)) in starts.iter().zip(expanded.written.contents().scores).enumerate().rev()
        {
            let wins = self.constant(position as i32, CHOSEN, next);
            let mut draw = self.if_less(SPARE, SCORE, wins, next);
            draw = self.roll(SPARE, SO_FAR, draw);
            draw = self.constant(0.0, SPARE, draw);
            draw = self.binary(SO_FAR, Binary::AddFloat, SCORE, draw);
            draw = self.binary(SCORE, Binary::MinFloat, SPARE, draw);
            draw = self.constant(MAX_WEIGHT, SPARE, draw);
            let if_open = self.if_passed_over(child, SPARE, next, draw);
            let if_positive = self.if_score_is_positive(if_open, next);
            next = self.value(expanded.scoped(weight), SCORE, if_positive);
        }
        let start = self.start_choosing(next);
        self.resume(node, &starts, start)
    }

    pub(super) fn utility(&mut self, node: NodeId, inertia: &'a Expression, exits: Exits) -> Target {
        let expanded = &self.expansion[node];
        let starts = self.chain(&expanded.children, None, exits);
        let switch_to = |&(child, entry): &(NodeId, Target)| {
            let halted = self.halt_inside(node, entry);
            self.if_running(child, entry, halted)
        };
        let switches: Vec<_> = starts.iter().map(switch_to).collect();
        let (jumps, otherwise) = (self.code.table(switches), self.halt_inside(node, exits.failure));
        let mut next = self.code.push(Instruction::Choose { index: CHOSEN, jumps, otherwise });
        for (position, (&(child, _), score)) in starts.iter().zip(expanded.written.contents().scores).enumerate().rev()
        {
            let wins = self.constant(position as i32, CHOSEN, next);
            let wins =
                self.code.push(Instruction::Unary { operator: Unary::Copy, to: SO_FAR, from: SCORE, next: wins });
            let if_open = self.if_passed_over(child, SPARE, next, wins);
            let idle = self.if_less(SO_FAR, SCORE, if_open, next);
            let mut running = self.if_less(SO_FAR, SCORE, wins, next);
            if self.expansion.constant(expanded.scoped(inertia)).is_none_or(|bits| bits != Default::default()) {
                running = self.binary(SCORE, Binary::AddFloat, SPARE, running);
                running = self.value(expanded.scoped(inertia), SPARE, running);
                running = self.if_score_is_positive(running, next);
            }
            let compare = self.if_running(child, running, idle);
            next = self.value(expanded.scoped(score), SCORE, compare);
        }
        let start = self.start_choosing(next);
        self.unless_committed(node, &starts, start)
    }

    fn start_choosing(&mut self, next: Target) -> Target {
        let next = self.constant(0.0, SO_FAR, next);
        self.constant(-1, CHOSEN, next)
    }

    fn if_score_is_positive(&mut self, yes: Target, no: Target) -> Target {
        let next = self.if_less(SPARE, SCORE, yes, no);
        self.constant(0.0, SPARE, next)
    }
}
