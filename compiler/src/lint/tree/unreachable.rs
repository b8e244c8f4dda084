//! Children that are never ticked.

use aicc_runtime::format::{NodeId, NodeKind};

use super::Trees;
use super::traits::Opening;
use crate::base::{Code, Problem};
use crate::model::{Constant, Expression, ExpressionKind, Form};

impl Trees<'_> {
    pub(super) fn unreachable_children(&self, parent: NodeId) -> Vec<Problem> {
        match &self.expansion[parent].written.form {
            Form::Random { weights, .. } => self.never_picked(parent, weights, "weight"),
            Form::Utility { scores, .. } => self.never_picked(parent, scores, "score"),
            _ => self.traits(parent).dead_end.map(|last| self.after_dead_end(parent, last)).into_iter().collect(),
        }
    }

    fn after_dead_end(&self, parent: NodeId, last: NodeId) -> Problem {
        let (kind, results) = (self.expansion[parent].kind, self.traits(last).results);
        let (cause, help) = match kind {
            _ if !results.success && !results.failure => {
                ("never finishes", "put the child that never finishes last, or end it with `Timeout(seconds, ..)`")
            }
            _ if kind.is_steps() => {
                ("never succeeds", "to go on whatever that child gives, wrap it in `AlwaysSucceed(..)`")
            }
            NodeKind::Selector | NodeKind::TryInOrder => {
                ("never fails", "put that branch last, or start it with a test: `Sequence([If(..), ..])`")
            }
            _ => ("decides it at once", "to do that first and then the rest, put it ahead in `Steps([.., ..])`"),
        };
        let message = format!("this is never reached, because the child before it in the `{}` {cause}", kind.name());
        let next = NodeId(self.expansion[last].ids.end());
        Problem::new(Code::UnreachableChild, self.span(next), message, help)
            .with_note(self.span(last), format!("this {cause}"))
    }

    /// Only literals count: a `const` is there to be tuned.
    fn never_picked(&self, parent: NodeId, scores: &[Expression], noun: &str) -> Vec<Problem> {
        let options = scores.iter().zip(self.expansion[parent].children.iter().copied());
        let fixed: Vec<_> = options
            .filter_map(|(score, node)| match score.kind {
                ExpressionKind::Literal(Constant::Float(value)) => Some((value, score.span, node)),
                _ => None,
            })
            .collect();
        let always_open = fixed.iter().filter(|(_, _, node)| self.traits(*node).opening != Opening::Guard);
        let best = always_open.reduce(|best, other| if other.0 > best.0 { other } else { best });
        let mut best = best.filter(|_| self.expansion[parent].kind == NodeKind::Utility);

        let mut warnings = Vec::new();
        for &(score, span, _) in &fixed {
            if score <= 0.0 || score.is_nan() {
                let message = format!("this option is never picked, because its {noun} is {score}");
                let help = format!("give it a {noun} above 0, or remove it");
                warnings.push(Problem::new(Code::UnreachableChild, span, message, help));
            } else if let Some(winner) = best.take_if(|best| (best.0, span) > (score, best.1)) {
                let message = "this option is never picked, because another always wins";
                let help = "a `Utility` always picks the best score: compute the scores, start the winner with a test, \
                            or write `Random` to pick by chance";
                warnings
                    .push(Problem::new(Code::UnreachableChild, span, message, help).with_note(winner.1, "this wins"));
            }
        }
        warnings
    }
}
