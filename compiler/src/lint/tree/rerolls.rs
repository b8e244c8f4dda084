//! `random` that looks like one number but gives many: in an argument, a def, a score or a `WaitUntil`.

use std::collections::{HashMap, HashSet};

use aicc_runtime::format::{Data, NodeId, NodeKind};

use super::Trees;
use crate::base::{Code, Problem, Span};
use crate::expand::{ScopeId, Scoped};
use crate::model::{Contents, Expression, ExpressionKind, Form, Hook, HookKind};

const ROLL_FIRST: &str = "roll once, into one of the `vars`, and use that: `Steps([Set(roll, random(..)), ..])`";

/// One reading of a `random`.
struct Roll {
    /// Where its first argument stands, which is the same for every copy of a def.
    call: Span,
    span: Span,
}

/// Adds the rolls of two sides of which only one is computed, so that being on both is not being read twice.
fn add_either<T>([one, other]: [T; 2], rolls: &mut Vec<Roll>, add: impl Fn(T, &mut Vec<Roll>)) {
    let (start, mut others) = (rolls.len(), Vec::new());
    add(one, rolls);
    add(other, &mut others);
    let mut shared: HashSet<Span> = rolls[start..].iter().map(|roll| roll.call).collect();
    rolls.extend(others.into_iter().filter(|roll| !shared.remove(&roll.call)));
}

impl<'a> Trees<'a> {
    pub(super) fn rerolls(&self) -> Vec<Problem> {
        let (mut warnings, mut latest_readers) = (Vec::new(), HashMap::new());
        for node in self.expansion.node_ids().filter(|&node| self.expansion[node].kind != NodeKind::Use) {
            warnings.extend(self.rolled_while_running(node));
            warnings.extend(self.rolled_for_each_reader(node, &mut latest_readers));
        }
        warnings
    }

    fn rolled_while_running(&self, node: NodeId) -> Option<Problem> {
        let (values, effect, help) = match &self.expansion[node].written.form {
            Form::Action(call) => (&call.arguments[..], "is given its arguments again", ROLL_FIRST),
            Form::WaitUntil(value) => (std::slice::from_ref(value), "tests it again", ROLL_FIRST),
            Form::Got(_, within) => (within.as_slice(), "checks the age of its events", "write a fixed time"),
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

    /// The arguments and defs that a node reads after an earlier one has. `latest_readers` is by [`Roll::call`].
    fn rolled_for_each_reader(&self, node: NodeId, latest_readers: &mut HashMap<Span, NodeId>) -> Vec<Problem> {
        let expanded = &self.expansion[node];
        let Contents { scores, limit, values, hooks, .. } = expanded.written.contents();
        // A def like `pause: "random(1, 3)"` is there to give each wait a length of its own.
        let values = scores.iter().chain(limit.filter(|_| !self.is_own(node))).chain(values);
        let mut rolls = Vec::new();
        values.for_each(|value| self.add_rolls(expanded.scoped(value), &mut rolls));
        self.add_rolls_of_hooks(hooks, expanded.scope, &mut rolls);
        let warning = |Roll { call, span: roll }| {
            let earlier = latest_readers.insert(call, node).filter(|&earlier| !self.are_alternatives(earlier, node))?;
            let readers = if earlier == node { "twice by".into() } else { format!("by {} and by", self.name(earlier)) };
            let message = format!("`random` gives a new number each time it is read: {readers} {}", self.name(node));
            Some(Problem::new(Code::RandomRechecked, roll, message, ROLL_FIRST))
        };
        rolls.into_iter().filter_map(warning).collect()
    }

    /// Adds the rolls in this file that one computation of a value may make.
    fn add_rolls(&self, value: Scoped<'a>, rolls: &mut Vec<Roll>) {
        let value = self.expansion.resolve(value);
        match &value.expression.kind {
            ExpressionKind::If(parts) => {
                self.add_rolls(value.part(&parts[0]), rolls);
                return add_either([&parts[1], &parts[2]], rolls, |side, rolls| {
                    self.add_rolls(value.part(side), rolls)
                });
            }
            ExpressionKind::Random(ends) if value.scope == ScopeId::TOP => {
                rolls.push(Roll { call: ends[0].span, span: value.expression.span });
            }
            _ => {}
        }
        value.expression.for_each_part(|part| self.add_rolls(value.part(part), rolls));
    }

    fn add_rolls_of_hooks(&self, hooks: &'a [Hook], scope: ScopeId, rolls: &mut Vec<Roll>) {
        for hook in hooks {
            hook.expressions().iter().for_each(|expression| self.add_rolls(Scoped { expression, scope }, rolls));
            if let HookKind::When { then, otherwise, .. } = &hook.kind {
                add_either([then, otherwise], rolls, |side, rolls| self.add_rolls_of_hooks(side, scope, rolls));
            }
        }
    }

    /// Whether two nodes lie in different children of a node that picks one.
    fn are_alternatives(&self, earlier: NodeId, later: NodeId) -> bool {
        use NodeKind::{Cycle, Random, Selector, Shuffle, TryInOrder, Utility};
        let shared = self.path_to_root(later).map(|(_, parent)| parent).find(|parent| parent.0 <= earlier.0);
        let picks_one = |it: NodeId| {
            it != earlier
                && matches!(self.expansion[it].kind, Selector | TryInOrder | Shuffle | Cycle | Random | Utility)
        };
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
