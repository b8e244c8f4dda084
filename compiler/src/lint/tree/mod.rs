//! The warnings that come from how nodes stand to one another.

mod finally;
mod rerolls;
mod restart;
mod rolls;
mod self_halt;
mod shared_out;
mod traits;
mod unguarded;
mod unreachable;

use aicc_runtime::format::{NodeId, NodeKind};

pub(super) use self::traits::Results;
use self::traits::Traits;
use crate::base::{Problem, Span, quoted};
use crate::expand::{ExpandedNode, Expansion, ScopeId, Scoped};
use crate::model::{Call, Expression, ExpressionKind, Form, Passing, Place};

/// A behaviour's tree, or those of all its states, with subtrees in place.
pub(super) struct Trees<'a> {
    expansion: &'a Expansion<'a>,
    /// By [`NodeId`].
    traits: Vec<Traits>,
}

/// One variable, under whatever name a subtree knows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct VariableKey<'a> {
    /// `None` for the blackboard and for groups.
    scope: Option<ScopeId>,
    name: &'a str,
}

fn out_arguments(call: &Call) -> impl Iterator<Item = &Expression> {
    let arguments = call.function.parameters.iter().zip(&call.arguments);
    arguments.filter(|(parameter, _)| matches!(parameter.passing, Passing::Out)).map(|(_, argument)| argument)
}

impl<'a> Trees<'a> {
    pub fn new(expansion: &'a Expansion<'a>) -> Self {
        Trees { expansion, traits: traits::of(expansion) }
    }

    pub fn warnings(&self) -> Vec<Problem> {
        let mut warnings = self.rolls();
        warnings.extend(self.rerolls());
        warnings.extend(self.self_halts());
        warnings.extend(self.restarts());
        warnings.extend(self.overwritten_before_finally());
        for node in self.expansion.node_ids().filter(|&node| self.is_own(node)) {
            warnings.extend(self.unreachable_children(node));
            warnings.extend(self.shared_out_variables(node));
        }
        warnings.extend(self.expansion.node_ids().filter_map(|node| self.unguarded_branch(node)));
        warnings
    }

    /// What ticking a node may give.
    pub fn results(&self, node: NodeId) -> Results {
        self.traits(node).results
    }

    fn traits(&self, node: NodeId) -> &Traits {
        &self.traits[usize::from(node.0)]
    }

    /// Whether it is written in the file that is being checked.
    fn is_own(&self, node: NodeId) -> bool {
        self.expansion[node].scope == ScopeId::TOP
    }

    /// Whether a mistake in how a child stands in its parent is this file's: it has written the one, or passed in the other.
    fn owns_either(&self, child: NodeId, parent: NodeId) -> bool {
        self.is_own(parent) || self.is_own(child)
    }

    /// Where it is written, or else where this file uses the one that has it.
    fn span(&self, node: NodeId) -> Span {
        self.expansion.own_span(self.expansion[node].scope, self.expansion[node].written.span)
    }

    /// Whether a node is a parameter of the file that is being checked, or holds one.
    pub fn holds_unknown(&self, node: NodeId) -> bool {
        self.expansion.within(node).any(|it| matches!(self.expansion[it].written.form, Form::Parameter(..)))
    }

    /// Such as "`flee`", or "`flee` in `parts/coward.ron`".
    fn name(&self, node: NodeId) -> String {
        let ExpandedNode { kind, written, .. } = self.expansion[node];
        let is_call = matches!(kind, NodeKind::Action | NodeKind::Instant);
        let name = quoted(if is_call { written.contents().label } else { kind.name() });
        match self.expansion.outermost_use(self.expansion[node].scope) {
            Some(used) => format!("{name} in {}", quoted(&used.path)),
            None => name,
        }
    }

    /// Each step from the node up to the root, as a child and its parent.
    fn path_to_root(&self, node: NodeId) -> impl Iterator<Item = (NodeId, NodeId)> {
        let step = |child: NodeId| Some((child, self.expansion[child].parent)).filter(|(_, up)| *up != NodeId::NONE);
        std::iter::successors(step(node), move |&(_, parent)| step(parent))
    }

    /// Whether it is a branch of a `Selector` that is tried on every tick while a later one runs.
    fn is_tried_again(&self, branch: NodeId, parent: NodeId) -> bool {
        self.expansion[parent].kind == NodeKind::Selector && self.traits(branch).precedes_interruptible
    }

    /// Whether it is a test in a `Sequence` that is checked on every tick while a later child runs.
    fn is_checked_again(&self, test: NodeId, parent: NodeId) -> bool {
        let is_in_sequence = self.expansion[parent].kind == NodeKind::Sequence;
        is_in_sequence && self.expansion[test].is_test && self.traits(test).precedes_interruptible
    }

    fn identify(&self, place: &'a Place, scope: ScopeId) -> Option<VariableKey<'a>> {
        match place {
            Place::Blackboard(_) | Place::Group(_) => Some(VariableKey { scope: None, name: place.name() }),
            Place::Own(..) => Some(VariableKey { scope: Some(scope), name: place.name() }),
            Place::Out(position, _) => self.variable(self.expansion.argument(scope, *position)),
            Place::Used { .. } => None,
        }
    }

    /// The variables in a value.
    fn variables_in(&self, value: Scoped<'a>) -> Vec<VariableKey<'a>> {
        let mut variables = Vec::new();
        self.expansion.walk(value, &mut |part| variables.extend(self.variable(part)));
        variables
    }

    /// The variable that a value is.
    fn variable(&self, value: Scoped<'a>) -> Option<VariableKey<'a>> {
        let ExpressionKind::Variable(place) = &value.expression.kind else { return None };
        self.identify(place, value.scope)
    }
}
