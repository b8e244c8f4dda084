//! A branch of a `Selector` that has an effect and then fails, so that a lower one is halted and starts over.
//!
//! Only what can happen again on the next tick counts. So nothing is followed past an event, a roll, a node that
//! takes time, or a hook that changes what an earlier test reads.

use std::collections::{HashMap, HashSet};

use aicc_runtime::format::{NodeId, NodeKind};

use super::traits::Opening;
use super::{Trees, VariableKey, out_arguments};
use crate::base::{Code, Problem};
use crate::expand::Cleanup;
use crate::model::{Form, Hook, HookKind, Place};

/// How a node can give one result in the tick in which it is entered.
#[derive(Clone, Copy, Default)]
struct Ways {
    /// Without an effect: the node that decides it.
    quietly: Option<NodeId>,
    /// The node with the effect, and the one that decides the result.
    after_effect: Option<(NodeId, NodeId)>,
}

#[derive(Clone, Copy, Default)]
struct Attempt {
    success: Ways,
    failure: Ways,
}

/// What a hook can change so that its branch is not tried in the same way again.
#[derive(Default)]
struct Tested<'a> {
    /// With the first node that tests each. Transitions come before every node.
    variables: HashMap<VariableKey<'a>, NodeId>,
    events: HashSet<&'a str>,
}

impl<'a> Tested<'a> {
    /// Whether the variable is tested ahead of this node.
    fn is_before(&self, variable: VariableKey<'a>, node: NodeId) -> bool {
        self.variables.get(&variable).is_some_and(|test| test.0 < node.0)
    }
}

impl Ways {
    fn quiet(node: NodeId) -> Ways {
        Ways { quietly: Some(node), after_effect: None }
    }

    fn or(self, other: Ways) -> Ways {
        Ways { quietly: self.quietly.or(other.quietly), after_effect: self.after_effect.or(other.after_effect) }
    }

    fn then(self, next: Ways) -> Ways {
        let decider = next.quietly.or(next.after_effect.map(|(_, decider)| decider));
        let carried = self.after_effect.map(|(effect, _)| effect).zip(decider);
        Ways { quietly: self.quietly.and(next.quietly), after_effect: carried.or(self.quietly.and(next.after_effect)) }
    }

    fn decided_by(self, node: NodeId) -> Ways {
        self.then(Ways::quiet(node))
    }
}

impl Attempt {
    fn succeeding(success: Ways) -> Attempt {
        Attempt { success, ..Attempt::default() }
    }

    fn failing(failure: Ways) -> Attempt {
        Attempt { failure, ..Attempt::default() }
    }

    fn inverted(self) -> Attempt {
        Attempt { success: self.failure, failure: self.success }
    }

    /// This, and on its success the next.
    fn then(self, next: Attempt) -> Attempt {
        Attempt { success: self.success.then(next.success), failure: self.failure.or(self.success.then(next.failure)) }
    }
}

impl<'a> Trees<'a> {
    pub(super) fn restarts(&self) -> Vec<Problem> {
        let tested = self.tested();
        let mut attempts = vec![Attempt::default(); self.traits.len()];
        let mut warnings = Vec::new();
        for node in self.expansion.node_ids().rev() {
            let children: Vec<Attempt> =
                self.expansion[node].children.iter().map(|child| attempts[usize::from(child.0)]).collect();
            attempts[usize::from(node.0)] = self.attempt(node, &children, &tested);
            if self.expansion[node].kind == NodeKind::Selector {
                warnings.extend(self.restarting_branches(node, &children));
            }
        }
        warnings
    }

    fn restarting_branches(&self, selector: NodeId, attempts: &[Attempt]) -> Vec<Problem> {
        let branches = &self.expansion[selector].children;
        let loses_progress = |&branch: &NodeId| {
            let mut kinds = self.expansion.within(branch).map(|node| self.expansion[node].kind);
            self.traits(branch).is_interruptible && kinds.any(|kind| matches!(kind, NodeKind::Action | NodeKind::Wait))
        };
        let above = &branches[..branches.iter().rposition(loses_progress).unwrap_or(0)];
        // A branch with no test at all is an `unguarded_branch`.
        let own = above.iter().zip(attempts).filter(|&(&branch, _)| self.owns_either(branch, selector));
        let guarded = own.filter(|&(&branch, _)| self.traits(branch).opening == Opening::Guard);
        let warning = |(effect, decider): (NodeId, NodeId)| {
            let name = self.name(effect);
            let message = format!(
                "{name} halts the branch below on every tick on which this one then fails, so that one keeps starting over"
            );
            let help = match self.expansion[decider].kind {
                kind @ (NodeKind::Cooldown | NodeKind::MaxSuccesses | NodeKind::WithToken) => {
                    format!("move {name} inside the `{}`, as in `{0}(.., Steps([.., ..]))`", kind.name())
                }
                NodeKind::If | NodeKind::Got => {
                    format!("move the test ahead of {name}, or move {name} out to an `Every` around the `Selector`")
                }
                _ => format!("to do it without halting anything, move {name} out to an `Every` around the `Selector`"),
            };
            Problem::new(Code::RestartsLowerBranch, self.span(effect), message, help)
                .with_note(self.span(decider), "the branch fails here")
        };
        guarded.filter_map(|(_, attempt)| attempt.failure.after_effect).map(warning).collect()
    }

    fn attempt(&self, node: NodeId, children: &[Attempt], tested: &Tested<'a>) -> Attempt {
        use NodeKind::*;
        let (expanded, quiet) = (&self.expansion[node], Ways::quiet(node));
        let (each, child) = (children.iter().copied(), children.first().copied().unwrap_or_default());
        let effect = Attempt::succeeding(Ways { quietly: None, after_effect: Some((node, node)) });
        let (child_fails_late, ends) = (Ways { quietly: None, ..child.failure }, child.success.or(child.failure));
        match expanded.kind {
            _ if expanded.written.hooks().any(|hook| self.changes_a_test(node, hook, tested)) => Attempt::default(),
            If => Attempt { success: quiet, failure: quiet },
            Succeed => Attempt::succeeding(quiet),
            Got | Fail => Attempt::failing(quiet),
            Best if !self.sets_what_is_tested(node, expanded.written.item_variable(), tested) => {
                Attempt { failure: quiet, ..effect }
            }
            Instant | Set | Raise | When => effect,
            Finally | Every => effect.then(child),
            Sequence | Steps | Resume | Parallel => each.reduce(Attempt::then).unwrap_or_default(),
            Selector | TryInOrder | Shuffle | Cycle | Any => {
                let first = each.map(Attempt::inverted).reduce(Attempt::then).unwrap_or_default().inverted();
                Attempt { failure: if self.may_cover_all(children) { Ways::default() } else { first.failure }, ..first }
            }
            Random | Utility => {
                let after_effect = children.iter().find_map(|option| option.failure.after_effect);
                let can_close = children.iter().all(|it| it.failure.quietly.is_some()) && !self.may_cover_all(children);
                Attempt::failing(Ways { quietly: child.failure.quietly.filter(|_| can_close), after_effect })
            }
            Cooldown if expanded.properties.cleanup == Some(Cleanup::StartTimer) => Attempt::failing(quiet),
            WithToken => Attempt { failure: quiet.or(child.failure), ..child },
            Cooldown | MaxSuccesses => Attempt::failing(quiet.or(child_fails_late)),
            Not => child.inverted(),
            AlwaysSucceed => Attempt::succeeding(ends),
            AlwaysFail => Attempt::failing(ends.decided_by(node)),
            Race | Timeout | Commit | Named | Use => child,
            Repeat => Attempt::failing(child.failure),
            Retry | UntilSuccess => Attempt::succeeding(child.success),
            UntilFailure => Attempt::succeeding(child.failure),
            Best | ForEach | Chance | Action | Wait | WaitUntil | Hold | Forever => Attempt::default(),
        }
    }

    /// Whether several alternatives hang on tests, which may be such that one always holds.
    fn may_cover_all(&self, alternatives: &[Attempt]) -> bool {
        let deciders = alternatives.iter().filter_map(|alternative| alternative.failure.quietly);
        deciders.filter(|&decider| self.expansion[decider].kind == NodeKind::If).count() > 1
    }

    /// Whether the hook changes something that is tested before it comes round again.
    fn changes_a_test(&self, node: NodeId, hook: &'a Hook, tested: &Tested<'a>) -> bool {
        let expanded = &self.expansion[node];
        match &hook.kind {
            HookKind::Set(place, _) => self.sets_what_is_tested(node, Some(place), tested),
            HookKind::Call(call) => out_arguments(call)
                .filter_map(|it| self.variable(expanded.scoped(it)))
                .any(|variable| tested.is_before(variable, node)),
            HookKind::Raise(_) => self.expansion.is_graph() || tested.events.contains(hook.name()),
            HookKind::When { .. } => false,
        }
    }

    fn sets_what_is_tested(&self, node: NodeId, place: Option<&'a Place>, tested: &Tested<'a>) -> bool {
        let variable = place.and_then(|place| self.identify(place, self.expansion[node].scope));
        variable.is_some_and(|variable| tested.is_before(variable, node))
    }

    fn tested(&self) -> Tested<'a> {
        let mut tested = Tested::default();
        for when in self.expansion.transitions().filter_map(|transition| transition.when()) {
            tested.variables.extend(self.variables_in(when).into_iter().map(|variable| (variable, NodeId::NONE)));
        }
        for node in self.expansion.node_ids() {
            match &self.expansion[node].written.form {
                Form::If(value) => {
                    for variable in self.variables_in(self.expansion[node].scoped(value)) {
                        tested.variables.entry(variable).or_insert(node);
                    }
                }
                Form::Got(event, _) => _ = tested.events.insert(&event.declaration.name),
                _ => {}
            }
        }
        tested
    }
}
