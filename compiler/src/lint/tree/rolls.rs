//! Dice that are thrown again on every tick: a `Chance` in a `Selector`, and `random` in a test.

use std::collections::HashSet;

use aicc_runtime::format::{Data, NodeId, NodeKind};

use super::Trees;
use super::traits::{Opening, is_loop};
use crate::base::{Code, Problem};
use crate::lower::outline::{ScopeId, Scoped};
use crate::model::{CooldownStart, Decorator, ExpressionKind, Form};

impl<'a> Trees<'a> {
    pub(super) fn rolls(&self) -> Vec<Problem> {
        let mut branches = HashSet::new();
        let warning = |node: NodeId| match &self.outline[node].node.form {
            Form::Chance(probability) => self.chance(node, self.outline[node].scoped(probability), &mut branches),
            Form::If(value) => self.random(node, self.outline[node].scoped(value)),
            _ => None,
        };
        self.outline.ids().filter_map(warning).collect()
    }

    /// `warned` holds the branches that have their warning.
    fn chance(&self, node: NodeId, probability: Scoped<'a>, warned: &mut HashSet<NodeId>) -> Option<Problem> {
        let is_certain = self.outline.constant(probability).map(f32::from_raw).is_some_and(|it| it <= 0.0 || it >= 1.0);
        let (branch, selector) = self.repeater(node).filter(|_| !is_certain && !self.is_rate(probability))?;
        if !self.is_own(selector) || !warned.insert(branch) {
            return None;
        }
        let message =
            format!("{} is rolled again on every tick, so it soon succeeds however small it is", self.name(node));
        let mut around = self.ascent(node).take_while(|&(child, _)| child != branch);
        let help = if around.any(|(_, parent)| self.outline[parent].kind == NodeKind::Cooldown) {
            "with `OnSuccess`, a failed roll does not start the `Cooldown` around it; remove `OnSuccess`"
        } else {
            "wrap the branch in a `Cooldown`: `Cooldown(2, Sequence([.., Chance(..), ..]))` rolls once in 2 seconds"
        };
        Some(Problem::new(Code::RolledEveryTick, self.span(node), message, help))
    }

    fn random(&self, test: NodeId, value: Scoped<'a>) -> Option<Problem> {
        let (mut rolls, mut own_roll) = (false, None);
        self.walk(value, &mut |part| {
            if matches!(part.expression.kind, ExpressionKind::Random(_)) {
                rolls = true;
                own_roll = own_roll.or((part.scope == ScopeId::TOP).then_some(part.expression.span));
            }
        });
        (rolls && !self.is_rate(value)).then_some(())?;
        let (_, parent) = self.repeater(test).filter(|&(_, parent)| self.is_own(parent) || own_roll.is_some())?;
        let place = if self.is_own(test) { "this test".into() } else { format!("an {}", self.name(test)) };
        let message = format!(
            "`random` gives a new number on every tick, when the `{}` checks {place} again",
            self.outline[parent].kind.name()
        );
        let help = if self.outline[parent].kind == NodeKind::Sequence {
            "write `Chance(..)`, which is rolled once, or `Set` a variable to the number first and test that"
        } else {
            "write `Chance(..)`, and wrap the branch in a `Cooldown(seconds, ..)` that says how often to roll"
        };
        Some(Problem::new(Code::RandomRechecked, own_roll.unwrap_or(self.span(test)), message, help))
    }

    /// A chance that grows with `dt` is meant to be taken on every tick.
    fn is_rate(&self, value: Scoped<'a>) -> bool {
        let mut is_rate = false;
        self.walk(value, &mut |part| is_rate |= matches!(part.expression.kind, ExpressionKind::DeltaTime));
        is_rate
    }

    /// The nearest node that comes back to the leaf on every tick, after its child that holds it.
    fn repeater(&self, leaf: NodeId) -> Option<(NodeId, NodeId)> {
        use NodeKind::{AlwaysSucceed, Any, Selector, Sequence, Steps, TryInOrder};
        for (child, parent) in self.ascent(leaf) {
            // A `Utility` asks the tests at the front of its options, but rolls no `Chance` there.
            let is_weighed_again = self.outline[leaf].is_test
                && self.outline[parent].kind == NodeKind::Utility
                && self.traits(parent).is_interruptible
                && self.outline[child].run != self.outline[parent].inside();
            if self.is_checked_again(child, parent) || self.is_tried_again(child, parent) || is_weighed_again {
                return Some((child, parent));
            }
            let is_spaced_out = match self.outline[parent].kind {
                Sequence | Steps => self.traits(child).follows_pace,
                Selector | TryInOrder | Any => self.traits(parent).opening != Opening::Guard,
                AlwaysSucceed => true,
                kind => {
                    let form = &self.outline[parent].node.form;
                    is_loop(kind) || matches!(form, Form::Decorated(Decorator::Cooldown(_, CooldownStart::OnAnyEnd), _))
                }
            };
            if is_spaced_out {
                break;
            }
        }
        None
    }
}
