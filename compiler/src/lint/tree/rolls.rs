//! Random numbers that are drawn again on every tick: a `Chance` in a `Selector`, and `random` in a test.

use std::collections::HashSet;

use aicc_runtime::format::{Data, NodeId, NodeKind};

use super::Trees;
use super::traits::Opening;
use crate::base::{Code, Problem};
use crate::expand::{Cleanup, Scoped};
use crate::model::{ExpressionKind, Form};

impl<'a> Trees<'a> {
    pub(super) fn rolls(&self) -> Vec<Problem> {
        let mut branches = HashSet::new();
        let warning = |node: NodeId| match &self.expansion[node].written.form {
            Form::Chance(probability) => self.chance(node, self.expansion[node].scoped(probability), &mut branches),
            Form::If(value) => self.random(node, self.expansion[node].scoped(value)),
            _ => None,
        };
        self.expansion.node_ids().filter_map(warning).collect()
    }

    /// `warned` holds the branches that have their warning.
    fn chance(&self, node: NodeId, probability: Scoped<'a>, warned: &mut HashSet<NodeId>) -> Option<Problem> {
        let is_certain =
            self.expansion.constant(probability).map(f32::from_raw).is_some_and(|it| it <= 0.0 || it >= 1.0);
        let (branch, selector) = self.rechecked_by(node).filter(|_| !is_certain && !self.is_rate(probability))?;
        if !self.owns_either(branch, selector) || !warned.insert(branch) {
            return None;
        }
        let message =
            format!("{} is rolled again on every tick, so it soon succeeds however small it is", self.name(node));
        let mut around = self.path_to_root(node).take_while(|&(child, _)| child != branch);
        let help = if around.any(|(_, parent)| self.expansion[parent].kind == NodeKind::Cooldown) {
            "with `OnSuccess`, a failed roll does not start the `Cooldown` around it; remove `OnSuccess`"
        } else {
            "wrap the branch in a `Cooldown`: `Cooldown(2, Sequence([.., Chance(..), ..]))` rolls once in 2 seconds"
        };
        Some(Problem::new(Code::RolledEveryTick, self.span(node), message, help))
    }

    fn random(&self, test: NodeId, value: Scoped<'a>) -> Option<Problem> {
        self.expansion
            .find(value, |kind| matches!(kind, ExpressionKind::Random(_)))
            .filter(|_| !self.is_rate(value))?;
        let own_roll = self.own_rolls(value).first().copied();
        let (_, parent) = self.rechecked_by(test).filter(|&(_, parent)| self.is_own(parent) || own_roll.is_some())?;
        let place = if self.is_own(test) { "this test".into() } else { format!("an {}", self.name(test)) };
        let message = format!(
            "`random` gives a new number on every tick, when the `{}` checks {place} again",
            self.expansion[parent].kind.name()
        );
        let help = if self.expansion[parent].kind == NodeKind::Sequence {
            "write `Chance(..)`, which is rolled once, or `Set` a variable to the number first and test that"
        } else {
            "write `Chance(..)`, and wrap the branch in a `Cooldown(seconds, ..)` that says how often to roll"
        };
        Some(Problem::new(Code::RandomRechecked, own_roll.unwrap_or(self.span(test)), message, help))
    }

    /// A chance that grows with `dt` is meant to be taken on every tick.
    pub(in crate::lint) fn is_rate(&self, value: Scoped<'a>) -> bool {
        self.expansion.find(value, |kind| matches!(kind, ExpressionKind::DeltaTime)).is_some()
    }

    /// The nearest node that ticks the leaf again on every tick, as its child that holds the leaf and the node itself.
    fn rechecked_by(&self, leaf: NodeId) -> Option<(NodeId, NodeId)> {
        use NodeKind::{AlwaysSucceed, Any, Cycle, Resume, Selector, Sequence, Shuffle, Steps, TryInOrder};
        for (child, parent) in self.path_to_root(leaf) {
            // A `Utility` asks the tests at the front of its options, but rolls no `Chance` there.
            let is_weighed_again = self.expansion[leaf].is_test
                && self.expansion[parent].kind == NodeKind::Utility
                && self.traits(parent).is_interruptible
                && self.expansion[child].ids != self.expansion[parent].inside();
            if self.is_checked_again(child, parent) || self.is_tried_again(child, parent) || is_weighed_again {
                return Some((child, parent));
            }
            let properties = self.expansion[parent].properties;
            let is_spaced_out = match self.expansion[parent].kind {
                Sequence | Steps | Resume => self.traits(child).follows_pace,
                Selector | TryInOrder | Shuffle | Cycle | Any => self.traits(parent).opening != Opening::Guard,
                AlwaysSucceed => true,
                _ => properties.is_loop() || properties.cleanup == Some(Cleanup::StartTimer),
            };
            if is_spaced_out {
                break;
            }
        }
        None
    }
}
