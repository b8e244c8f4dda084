//! Code for `Random` and `Utility`, and for telling which of their options are closed.

use aicc_runtime::format::{Binary, Instruction, NodeId, NodeKind, Register, Target, Unary};

use super::composite::Entrances;
use super::tree::Exits;
use super::{Lowering, ProbeKind};
use crate::model::{Expression, Form};

/// The position of the option that has won so far.
const CHOSEN: Register = Register(0);
/// The best score so far, or the sum of the weights.
const SO_FAR: Register = Register(1);
/// The score or weight of the option at hand.
const WORTH: Register = Register(2);
const SPARE: Register = Register(3);

/// No sum of weights overflows if each is at most this.
const HEAVIEST: f32 = 1e30;

impl<'a> Lowering<'a> {
    /// Each open option replaces the choice with its share of the weight so far, so each weight is computed once.
    pub(super) fn random(&mut self, node: NodeId, weights: &'a [Expression], exits: Exits) -> Target {
        let starts = self.options(node, exits);
        let jumps = self.code.table(starts.iter().map(|&(_, entry)| entry));
        let mut next = self.code.push(Instruction::Choose { index: CHOSEN, jumps, otherwise: exits.failure });
        for (position, (&(child, _), weight)) in starts.iter().zip(weights).enumerate().rev() {
            let wins = self.constant(position as i32, CHOSEN, next);
            let mut draw = self.if_less(SPARE, WORTH, wins, next);
            draw = self.roll(SPARE, SO_FAR, draw);
            draw = self.constant(0.0, SPARE, draw);
            draw = self.binary(SO_FAR, Binary::AddFloat, WORTH, draw);
            draw = self.binary(WORTH, Binary::MinFloat, SPARE, draw);
            draw = self.constant(HEAVIEST, SPARE, draw);
            let if_open = self.if_passed_over(child, SPARE, next, draw);
            let if_weighty = self.if_worth_anything(if_open, next);
            next = self.value(self.outline[node].scoped(weight), WORTH, if_weighty);
        }
        let start = self.start_choosing(next);
        self.resume(node, &starts, start)
    }

    pub(super) fn utility(
        &mut self,
        node: NodeId,
        scores: &'a [Expression],
        inertia: &'a Expression,
        exits: Exits,
    ) -> Target {
        let placed = self.outline[node];
        let starts = self.options(node, exits);
        let switch_to = |&(child, entry): &(NodeId, Target)| {
            let halted = self.halt_inside(node, entry);
            self.if_running(child, entry, halted)
        };
        let switches: Vec<_> = starts.iter().map(switch_to).collect();
        let (jumps, otherwise) = (self.code.table(switches), self.halt_inside(node, exits.failure));
        let mut next = self.code.push(Instruction::Choose { index: CHOSEN, jumps, otherwise });
        for (position, (&(child, _), score)) in starts.iter().zip(scores).enumerate().rev() {
            let wins = self.constant(position as i32, CHOSEN, next);
            let wins =
                self.code.push(Instruction::Unary { operator: Unary::Copy, to: SO_FAR, from: WORTH, next: wins });
            let if_open = self.if_passed_over(child, SPARE, next, wins);
            let newcomer = self.if_less(SO_FAR, WORTH, if_open, next);
            let mut incumbent = self.if_less(SO_FAR, WORTH, wins, next);
            if self.outline.constant(placed.scoped(inertia)).is_none_or(|bits| bits != Default::default()) {
                incumbent = self.binary(WORTH, Binary::AddFloat, SPARE, incumbent);
                incumbent = self.value(placed.scoped(inertia), SPARE, incumbent);
                incumbent = self.if_worth_anything(incumbent, next);
            }
            let compare = self.if_running(child, incumbent, newcomer);
            next = self.value(placed.scoped(score), WORTH, compare);
        }
        let start = self.start_choosing(next);
        self.unless_committed(node, &starts, start)
    }

    fn options(&mut self, node: NodeId, exits: Exits) -> Entrances {
        let backwards = self.outline.children(node).into_iter().rev();
        let mut starts: Entrances = backwards.map(|child| (child, self.node(child, exits))).collect();
        starts.reverse();
        starts
    }

    fn start_choosing(&mut self, next: Target) -> Target {
        let next = self.constant(0.0, SO_FAR, next);
        self.constant(-1, CHOSEN, next)
    }

    fn if_worth_anything(&mut self, yes: Target, no: Target) -> Target {
        let next = self.if_less(SPARE, WORTH, yes, no);
        self.constant(0.0, SPARE, next)
    }

    /// [`if_closed`](Self::if_closed) for a node that is then not ticked, which a debugger wants to know.
    pub(super) fn if_passed_over(&mut self, node: NodeId, free: Register, yes: Target, no: Target) -> Target {
        let placed = self.outline[node];
        let yes = self.probe(ProbeKind::Closed(node), placed.scope, placed.node.span, yes);
        self.if_closed(node, free, yes, no)
    }

    /// Goes to `yes` if the front of a node that is not running shows that it would fail without doing anything.
    pub(super) fn if_closed(&mut self, node: NodeId, free: Register, yes: Target, no: Target) -> Target {
        let (placed, only_child) = (self.outline[node], NodeId(node.0 + 1));
        match (placed.kind, &placed.node.form) {
            (_, Form::If(value)) => self.condition(placed.scoped(value), free, no, yes),
            (_, Form::Got(event)) => {
                let event = self.event(event);
                self.code.push(Instruction::IfGot { event, yes: no, no: yes })
            }
            (NodeKind::Not, _) if placed.is_test => self.if_closed(only_child, free, no, yes),
            (NodeKind::Sequence | NodeKind::Steps, _) => {
                let mut front = self.outline.children(node);
                let is_gate =
                    |child: &&NodeId| self.outline[**child].is_test || self.outline[**child].kind == NodeKind::Got;
                front.truncate(front.iter().take_while(is_gate).count() + 1);
                front.into_iter().rev().fold(no, |no, child| self.if_closed(child, free, yes, no))
            }
            (NodeKind::Selector | NodeKind::TryInOrder, _) => self
                .outline
                .children(node)
                .into_iter()
                .rev()
                .fold(yes, |yes, child| self.if_closed(child, free, yes, no)),
            (NodeKind::Cooldown, _) => {
                let ready = self.if_passed_over(only_child, free, yes, no);
                self.if_time_is_up(node, free, ready, yes)
            }
            (NodeKind::MaxSuccesses, _) => {
                let some_left = self.if_closed(only_child, free, yes, no);
                self.if_count_is_reached(node, free, yes, some_left)
            }
            (NodeKind::Timeout | NodeKind::Commit | NodeKind::Named | NodeKind::Use, _) => {
                self.if_closed(only_child, free, yes, no)
            }
            _ => no,
        }
    }
}
