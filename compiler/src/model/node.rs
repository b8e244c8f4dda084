//! The nodes of a tree.

use std::slice;
use std::sync::Arc;

use aicc_runtime::format::NodeKind;

use super::{Behaviour, Body, Call, Event, Expression, Place};
use crate::base::Span;

#[derive(Debug)]
pub struct Node {
    pub span: Span,
    pub form: Form,
}

/// Durations, weights, scores and probabilities are `Float`s, and counts are `Int`s.
#[derive(Debug)]
pub enum Form {
    /// With at least one child.
    Composite(Composite, Vec<Node>),
    /// With a weight for each node.
    Random {
        weights: Vec<Expression>,
        nodes: Vec<Node>,
    },
    /// With a score for each node.
    Utility {
        scores: Vec<Expression>,
        nodes: Vec<Node>,
        inertia: Expression,
    },
    Decorated(Decorator, Box<Node>),
    Use(Use),
    /// An `If`, or a condition by itself.
    If(Expression),
    Got(Arc<Event>),
    Chance(Expression),
    Wait(Expression),
    WaitUntil(Expression),
    /// A lasting action.
    Action(Call),
    Hook(Hook),
    Succeed,
    Fail,
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Composite {
    Sequence,
    Steps,
    Selector,
    TryInOrder,
    Parallel,
    Any,
    Race,
}

#[derive(Debug)]
pub enum Decorator {
    Not,
    AlwaysSucceed,
    AlwaysFail,
    Repeat(Expression),
    Retry(Expression),
    Forever,
    UntilSuccess,
    UntilFailure,
    Timeout(Expression),
    Cooldown(Expression, CooldownStart),
    MaxSuccesses(Expression),
    Commit,
    Finally(Vec<Hook>),
    Every(Expression, Vec<Hook>),
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CooldownStart {
    OnAnyEnd,
    OnSuccess,
}

#[derive(Debug)]
pub struct Use {
    /// As it is written, but with forward slashes.
    pub path: String,
    /// Its body is a tree.
    pub tree: Arc<Behaviour>,
    /// As those of a [`Call`].
    pub arguments: Vec<Expression>,
}

#[derive(Debug)]
pub struct Hook {
    pub span: Span,
    pub kind: HookKind,
}

#[derive(Debug)]
pub enum HookKind {
    /// An instant action.
    Call(Call),
    Set(Place, Expression),
    Raise(Arc<Event>),
}

impl Node {
    pub fn kind(&self) -> NodeKind {
        match &self.form {
            Form::Composite(Composite::Sequence, _) => NodeKind::Sequence,
            Form::Composite(Composite::Steps, _) => NodeKind::Steps,
            Form::Composite(Composite::Selector, _) => NodeKind::Selector,
            Form::Composite(Composite::TryInOrder, _) => NodeKind::TryInOrder,
            Form::Composite(Composite::Parallel, _) => NodeKind::Parallel,
            Form::Composite(Composite::Any, _) => NodeKind::Any,
            Form::Composite(Composite::Race, _) => NodeKind::Race,
            Form::Random { .. } => NodeKind::Random,
            Form::Utility { .. } => NodeKind::Utility,
            Form::Decorated(decorator, _) => decorator.kind(),
            Form::Use(_) => NodeKind::Use,
            Form::If(_) => NodeKind::If,
            Form::Got(_) => NodeKind::Got,
            Form::Chance(_) => NodeKind::Chance,
            Form::Wait(_) => NodeKind::Wait,
            Form::WaitUntil(_) => NodeKind::WaitUntil,
            Form::Action(_) => NodeKind::Action,
            Form::Hook(Hook { kind: HookKind::Call(_), .. }) => NodeKind::Instant,
            Form::Hook(Hook { kind: HookKind::Set(..), .. }) => NodeKind::Set,
            Form::Hook(Hook { kind: HookKind::Raise(_), .. }) => NodeKind::Raise,
            Form::Succeed => NodeKind::Succeed,
            Form::Fail => NodeKind::Fail,
            Form::Hold => NodeKind::Hold,
        }
    }

    /// The child of a `Use` is the root of its tree, which lies in another file.
    pub fn children(&self) -> &[Node] {
        match &self.form {
            Form::Composite(_, nodes) | Form::Random { nodes, .. } | Form::Utility { nodes, .. } => nodes,
            Form::Decorated(_, node) => slice::from_ref(node),
            Form::Use(Use { tree, .. }) => match &tree.body {
                Body::Tree(root) => slice::from_ref(root),
                Body::Graph(_) => &[],
            },
            _ => &[],
        }
    }

    /// Its hooks, or the hook that it is.
    pub fn hooks(&self) -> &[Hook] {
        match &self.form {
            Form::Decorated(Decorator::Finally(hooks) | Decorator::Every(_, hooks), _) => hooks,
            Form::Hook(hook) => slice::from_ref(hook),
            _ => &[],
        }
    }

    /// The expressions that stand in the node itself and in its hooks, not in its children.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let (list, single): (&[Expression], _) = match &self.form {
            Form::Random { weights, .. } => (weights, None),
            Form::Utility { scores, inertia, .. } => (scores, Some(inertia)),
            Form::Use(Use { arguments, .. }) | Form::Action(Call { arguments, .. }) => (arguments, None),
            Form::If(value) | Form::Chance(value) | Form::WaitUntil(value) => (&[], Some(value)),
            _ => (&[], self.limit()),
        };
        list.iter().chain(single).chain(self.hooks().iter().flat_map(Hook::expressions))
    }

    /// Its duration or its count.
    pub fn limit(&self) -> Option<&Expression> {
        use Decorator::{Cooldown, Every, MaxSuccesses, Repeat, Retry, Timeout};
        match &self.form {
            Form::Wait(limit)
            | Form::Decorated(
                Repeat(limit)
                | Retry(limit)
                | MaxSuccesses(limit)
                | Timeout(limit)
                | Cooldown(limit, _)
                | Every(limit, _),
                _,
            ) => Some(limit),
            _ => None,
        }
    }

    /// Whether it only asks, so that a `Sequence` checks it again while a later child runs.
    pub fn is_test(&self) -> bool {
        Node::may_be_test(self.kind()) && self.children().iter().all(Node::is_test)
    }

    /// Whether a node of this kind is a test when all its children are.
    pub(crate) fn may_be_test(kind: NodeKind) -> bool {
        use NodeKind::{If, Named, Not, Selector, Sequence, Use};
        matches!(kind, If | Not | Sequence | Selector | Named | Use)
    }
}

impl Decorator {
    fn kind(&self) -> NodeKind {
        match self {
            Decorator::Not => NodeKind::Not,
            Decorator::AlwaysSucceed => NodeKind::AlwaysSucceed,
            Decorator::AlwaysFail => NodeKind::AlwaysFail,
            Decorator::Repeat(_) => NodeKind::Repeat,
            Decorator::Retry(_) => NodeKind::Retry,
            Decorator::Forever => NodeKind::Forever,
            Decorator::UntilSuccess => NodeKind::UntilSuccess,
            Decorator::UntilFailure => NodeKind::UntilFailure,
            Decorator::Timeout(_) => NodeKind::Timeout,
            Decorator::Cooldown(..) => NodeKind::Cooldown,
            Decorator::MaxSuccesses(_) => NodeKind::MaxSuccesses,
            Decorator::Commit => NodeKind::Commit,
            Decorator::Finally(_) => NodeKind::Finally,
            Decorator::Every(..) => NodeKind::Every,
            Decorator::Named(_) => NodeKind::Named,
        }
    }
}

impl Hook {
    pub fn expressions(&self) -> &[Expression] {
        match &self.kind {
            HookKind::Call(call) => &call.arguments,
            HookKind::Set(_, value) => slice::from_ref(value),
            HookKind::Raise(_) => &[],
        }
    }
}
