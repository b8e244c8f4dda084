//! The warnings that come from how nodes stand to one another.

mod rolls;
mod self_halt;
mod shared_out;
mod traits;
mod unguarded;
mod unreachable;

use std::sync::Arc;

use aicc_runtime::format::{NodeId, NodeKind, StateId};

pub(super) use self::traits::Results;
use self::traits::Traits;
use crate::base::{Problem, Span, quoted};
use crate::lower::outline::{Outline, ScopeId, Scoped};
use crate::model::{Behaviour, Call, Expression, ExpressionKind, Form, Hook, HookKind, Passing, Place, Variable};

/// A behaviour's tree, or those of all its states, with subtrees in place.
pub(super) struct Trees<'a> {
    outline: Outline<'a>,
    /// By [`NodeId`].
    traits: Vec<Traits>,
}

/// One variable, under whatever name a subtree knows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'a> {
    /// `None` for the blackboard.
    scope: Option<ScopeId>,
    name: &'a str,
}

/// A tree's parameters as variables: its warnings must not depend on the defaults.
pub(super) fn stand_ins(behaviour: &Behaviour) -> Vec<Expression> {
    let parameters = behaviour.parameters.iter().zip(behaviour.vars.len()..);
    let stand_ins = parameters.map(|(parameter, position)| {
        let (declaration, ty) = (parameter.declaration.clone(), parameter.ty.clone());
        let span = declaration.site.span;
        let variable = Variable { declaration, ty: ty.clone(), default: ty.zero(), is_timer: false };
        Expression { span, ty, kind: ExpressionKind::Variable(Place::Own(position, Arc::new(variable))) }
    });
    stand_ins.collect()
}

fn out_arguments(call: &Call) -> impl Iterator<Item = &Expression> {
    let arguments = call.function.parameters.iter().zip(&call.arguments);
    arguments.filter(|(parameter, _)| matches!(parameter.passing, Passing::Out)).map(|(_, argument)| argument)
}

impl<'a> Trees<'a> {
    pub fn new(behaviour: &'a Behaviour, stand_ins: &'a [Expression]) -> Self {
        let outline = Outline::new(behaviour, stand_ins);
        Trees { traits: traits::of(&outline), outline }
    }

    pub fn warnings(&self) -> Vec<Problem> {
        let mut warnings = self.rolls();
        warnings.extend(self.self_halts());
        for node in self.outline.ids().filter(|&node| self.is_own(node)) {
            warnings.extend(self.unreachable_children(node));
            warnings.extend(self.unguarded_branch(node));
            warnings.extend(self.shared_out_variables(node));
        }
        warnings
    }

    /// What the tree of a state can give, if it has one.
    pub fn results_in(&self, state: StateId) -> Option<Results> {
        let root = self.outline.state_tree(state);
        (root != NodeId::NONE).then(|| self.traits(root).results)
    }

    fn traits(&self, node: NodeId) -> &Traits {
        &self.traits[usize::from(node.0)]
    }

    /// Whether it is written in the file that is being checked.
    fn is_own(&self, node: NodeId) -> bool {
        self.outline[node].scope == ScopeId::TOP
    }

    /// The node, or the `Use` in this file that it lies in.
    fn anchor(&self, node: NodeId) -> NodeId {
        if self.is_own(node) { node } else { self.anchor(self.outline[node].parent) }
    }

    fn span(&self, node: NodeId) -> Span {
        self.outline[self.anchor(node)].node.span
    }

    /// Such as "`flee`", or "`flee` in `parts/coward.ron`".
    fn name(&self, node: NodeId) -> String {
        let name = match &self.outline[node].node.form {
            Form::Action(call) | Form::Hook(Hook { kind: HookKind::Call(call), .. }) => {
                quoted(&call.function.declaration.name)
            }
            _ => quoted(self.outline[node].kind.name()),
        };
        match &self.outline[self.anchor(node)].node.form {
            Form::Use(used) if !self.is_own(node) => format!("{name} in {}", quoted(&used.path)),
            _ => name,
        }
    }

    /// Each step from the node up to the root, as a child and its parent.
    fn ascent(&self, node: NodeId) -> impl Iterator<Item = (NodeId, NodeId)> {
        let step = |child: NodeId| Some((child, self.outline[child].parent)).filter(|(_, up)| *up != NodeId::NONE);
        std::iter::successors(step(node), move |&(_, parent)| step(parent))
    }

    /// The node and all inside it.
    fn within(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (node.0..self.outline[node].end()).map(NodeId)
    }

    /// Whether it is a branch of a `Selector` that is tried on every tick while a later one runs.
    fn is_tried_again(&self, branch: NodeId, parent: NodeId) -> bool {
        self.outline[parent].kind == NodeKind::Selector && self.traits(branch).precedes_interruptible
    }

    /// Whether it is a test in a `Sequence` that is checked on every tick while a later child runs.
    fn is_checked_again(&self, test: NodeId, parent: NodeId) -> bool {
        self.outline[parent].kind == NodeKind::Sequence
            && self.outline[test].is_test
            && self.traits(test).precedes_interruptible
    }

    /// Visits all that is computed for a value, with arguments in place.
    fn walk(&self, value: Scoped<'a>, visit: &mut dyn FnMut(Scoped<'a>)) {
        value.expression.walk(&mut |expression| {
            let part = Scoped { expression, ..value };
            match expression.kind {
                ExpressionKind::Parameter(..) => self.walk(self.outline.resolve(part), visit),
                _ => visit(part),
            }
        });
    }

    fn identify(&self, place: &'a Place, scope: ScopeId) -> Option<Identity<'a>> {
        match place {
            Place::Blackboard(_) => Some(Identity { scope: None, name: place.name() }),
            Place::Own(..) => Some(Identity { scope: Some(scope), name: place.name() }),
            Place::Lent(position, _) => self.variable(self.outline.argument(scope, *position)),
        }
    }

    /// The variable that a value is.
    fn variable(&self, value: Scoped<'a>) -> Option<Identity<'a>> {
        let ExpressionKind::Variable(place) = &value.expression.kind else { return None };
        self.identify(place, value.scope)
    }
}
