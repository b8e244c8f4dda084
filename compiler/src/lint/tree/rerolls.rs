//! `random` that looks like one number but gives many: in an argument, a score or a `WaitUntil`.

use std::collections::HashMap;

use aicc_runtime::format::{Data, NodeId, NodeKind};

use super::Trees;
use crate::base::{Code, Problem, Span};
use crate::expand::{ScopeId, Scoped};
use crate::model::{Expression, ExpressionKind, Form};

const ROLL_FIRST: &str = "roll once, into one of the `vars`, and use that: `Steps([Set(roll, random(..)), ..])`";

impl<'a> Trees<'a> {
    pub(super) fn rerolls(&self) -> Vec<Problem> {
        let (mut warnings, mut latest_readers) = (Vec::new(), HashMap::new());
        for node in self.expansion.node_ids().filter(|&node| self.expansion[node].kind != NodeKind::Use) {
            warnings.extend(self.rolled_while_running(node));
            if !self.is_own(node) {
                warnings.extend(self.rolled_for_each_reader(node, &mut latest_readers));
            }
        }
        warnings
    }

    fn rolled_while_running(&self, node: NodeId) -> Option<Problem> {
        let (values, effect, help) = match &self.expansion[node].written.form {
            Form::Action(call) => (&call.arguments[..], "is given its arguments again", ROLL_FIRST),
            Form::WaitUntil(value) => (std::slice::from_ref(value), "tests it again", ROLL_FIRST),
            Form::Utility { scores, .. } if self.traits(node).is_interruptible => {
                let help = "write `Random` in place of `Utility` to draw once, or wrap the options in `Commit(..)`";
                (&scores[..], "weighs its options again and may halt the one that runs", help)
            }
            _ => return None,
        };
        let values = values.iter().map(|value| self.expansion[node].scoped(value));
        let mut unsteady = values.filter(|&value| !self.is_rate(value) && !self.is_steadied(node, value));
        let roll = unsteady.find_map(|value| self.own_rolls(value).first().copied())?;
        let message = format!("`random` gives a new number on every tick, when {} {effect}", self.name(node));
        Some(Problem::new(Code::RandomRechecked, roll, message, help))
    }

    /// Whether the node is a `Utility` whose `inertia` may outweigh the noise in this score.
    fn is_steadied(&self, node: NodeId, score: Scoped<'a>) -> bool {
        let Form::Utility { inertia, .. } = &self.expansion[node].written.form else { return false };
        let number = |value: &Expression| self.expansion.constant(score.part(value)).map(f32::from_raw);
        let width = match &score.expression.kind {
            ExpressionKind::Random(ends) => number(&ends[0]).zip(number(&ends[1])).map(|(low, high)| high - low),
            _ => None,
        };
        number(inertia).is_none_or(|inertia| inertia > 0.0 && width.is_none_or(|width| inertia >= width))
    }

    /// The arguments that a node of a subtree reads after an earlier one has. `latest_readers` is by the roll.
    fn rolled_for_each_reader(&self, node: NodeId, latest_readers: &mut HashMap<Span, NodeId>) -> Vec<Problem> {
        let expanded = &self.expansion[node];
        let rolls = expanded.written.expressions().flat_map(|value| self.own_rolls(expanded.scoped(value)));
        let warning = |roll: Span| {
            let earlier = latest_readers.insert(roll, node).filter(|&earlier| !self.are_alternatives(earlier, node))?;
            let readers = if earlier == node { "twice by".into() } else { format!("by {} and by", self.name(earlier)) };
            let message = format!("`random` gives a new number each time it is read: {readers} {}", self.name(node));
            Some(Problem::new(Code::RandomRechecked, roll, message, ROLL_FIRST))
        };
        rolls.filter_map(warning).collect()
    }

    /// Whether two nodes lie in different children of a node that picks one.
    fn are_alternatives(&self, earlier: NodeId, later: NodeId) -> bool {
        use NodeKind::{Random, Selector, TryInOrder, Utility};
        let shared = self.ascent(later).map(|(_, parent)| parent).find(|parent| parent.0 <= earlier.0);
        let picks_one =
            |it: NodeId| it != earlier && matches!(self.expansion[it].kind, Selector | TryInOrder | Random | Utility);
        earlier != later && shared.is_some_and(picks_one)
    }

    /// The calls of `random` in a value that are written in the file being checked.
    pub(in crate::lint) fn own_rolls(&self, value: Scoped<'a>) -> Vec<Span> {
        let mut rolls = Vec::new();
        self.expansion.walk(value, &mut |part| {
            let is_roll = part.scope == ScopeId::TOP && matches!(part.expression.kind, ExpressionKind::Random(_));
            rolls.extend(is_roll.then_some(part.expression.span));
        });
        rolls
    }
}
