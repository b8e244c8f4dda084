//! The nodes of a tree.

use std::slice;
use std::sync::Arc;

use aicc_runtime::format::NodeKind;

use super::{Call, Event, Expression, ExpressionKind, Hook, HookKind, ListFields, NodeParameter, Place, Token, Use};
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
    /// A mention of a node parameter, with its position. The expansion puts the argument in its place.
    Parameter(usize, Arc<NodeParameter>),
    /// An `If`, or a condition by itself.
    If(Expression),
    /// With its `within`, unless that is written as 0 or left out.
    Got(Arc<Event>, Option<Expression>),
    Chance(Expression),
    Wait(Expression),
    WaitUntil(Expression),
    /// A lasting action.
    Action(Call),
    Hook(Hook),
    Best(ListFields),
    Succeed,
    Fail,
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Composite {
    Sequence,
    Steps,
    Resume,
    Selector,
    TryInOrder,
    Shuffle,
    Cycle,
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
    ForEach(ListFields),
    Timeout(Expression),
    Cooldown(Expression, CooldownStart),
    MaxSuccesses(Expression),
    Commit,
    Finally(Vec<Hook>),
    Every(Expression, Vec<Hook>),
    Named(String),
    WithToken(Arc<Token>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CooldownStart {
    OnAnyEnd,
    OnSuccess,
}

/// The fields of any node, for the passes that treat all kinds alike. Its identity in a save is a hash of these.
#[derive(Clone, Copy, Default)]
pub struct Contents<'a> {
    /// Those that it runs itself, so a `Use` has none.
    pub children: &'a [Node],
    /// The weight or score of each child.
    pub scores: &'a [Expression],
    /// Its duration or its count.
    pub limit: Option<&'a Expression>,
    /// Its other expressions.
    pub values: &'a [Expression],
    /// Its hooks, or the hook that it is.
    pub hooks: &'a [Hook],
    /// The label of a `Named`, the path of a `Use`, or the name of a token, a list or what a leaf is about.
    pub label: &'a str,
    /// The word that it was given in place of a default one.
    pub choice: Option<&'static str>,
}

impl Node {
    pub fn kind(&self) -> NodeKind {
        match &self.form {
            Form::Composite(Composite::Sequence, _) => NodeKind::Sequence,
            Form::Composite(Composite::Steps, _) => NodeKind::Steps,
            Form::Composite(Composite::Resume, _) => NodeKind::Resume,
            Form::Composite(Composite::Selector, _) => NodeKind::Selector,
            Form::Composite(Composite::TryInOrder, _) => NodeKind::TryInOrder,
            Form::Composite(Composite::Shuffle, _) => NodeKind::Shuffle,
            Form::Composite(Composite::Cycle, _) => NodeKind::Cycle,
            Form::Composite(Composite::Parallel, _) => NodeKind::Parallel,
            Form::Composite(Composite::Any, _) => NodeKind::Any,
            Form::Composite(Composite::Race, _) => NodeKind::Race,
            Form::Random { .. } => NodeKind::Random,
            Form::Utility { .. } => NodeKind::Utility,
            Form::Decorated(decorator, _) => decorator.kind(),
            Form::Use(_) => NodeKind::Use,
            Form::If(_) => NodeKind::If,
            Form::Got(..) => NodeKind::Got,
            Form::Chance(_) => NodeKind::Chance,
            Form::Wait(_) => NodeKind::Wait,
            Form::WaitUntil(_) => NodeKind::WaitUntil,
            // A node that is not known may do whatever an action may.
            Form::Action(_) | Form::Parameter(..) => NodeKind::Action,
            Form::Hook(Hook { kind: HookKind::Call(_), .. }) => NodeKind::Instant,
            Form::Hook(Hook { kind: HookKind::Set(..), .. }) => NodeKind::Set,
            Form::Hook(Hook { kind: HookKind::Raise(_), .. }) => NodeKind::Raise,
            Form::Best(_) => NodeKind::Best,
            Form::Hook(Hook { kind: HookKind::When { .. }, .. }) => NodeKind::When,
            Form::Succeed => NodeKind::Succeed,
            Form::Fail => NodeKind::Fail,
            Form::Hold => NodeKind::Hold,
        }
    }

    pub fn contents(&self) -> Contents<'_> {
        let none = Contents::default();
        match &self.form {
            Form::Composite(_, children) => Contents { children, ..none },
            Form::Random { weights, nodes } => Contents { children: nodes, scores: weights, ..none },
            Form::Utility { scores, nodes, inertia } => {
                Contents { children: nodes, scores, values: slice::from_ref(inertia), ..none }
            }
            Form::Decorated(decorator, child) => Contents { children: slice::from_ref(child), ..decorator.contents() },
            Form::Use(used) => Contents { values: &used.arguments, label: &used.path, ..none },
            Form::Parameter(_, parameter) => Contents { label: &parameter.declaration.name, ..none },
            Form::If(value @ Expression { kind: ExpressionKind::Ask(call), .. }) => {
                Contents { values: slice::from_ref(value), label: &call.function.declaration.name, ..none }
            }
            Form::If(it) | Form::Chance(it) | Form::WaitUntil(it) => Contents { values: slice::from_ref(it), ..none },
            Form::Got(event, within) => Contents { values: within.as_slice(), label: &event.declaration.name, ..none },
            Form::Wait(seconds) => Contents { limit: Some(seconds), ..none },
            Form::Action(call) => Contents { values: &call.arguments, label: &call.function.declaration.name, ..none },
            Form::Hook(hook) => Contents { hooks: slice::from_ref(hook), label: hook.name(), ..none },
            Form::Best(fields) => fields.contents(),
            Form::Succeed | Form::Fail | Form::Hold => none,
        }
    }

    /// The variable that a `Best` or a `ForEach` sets.
    pub(crate) fn item_variable(&self) -> Option<&Place> {
        match &self.form {
            Form::Best(fields) | Form::Decorated(Decorator::ForEach(fields), _) => Some(fields.variable()),
            _ => None,
        }
    }

    /// The node and all that are written inside it, arguments included, parents first.
    pub fn with_descendants(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            match &node.form {
                Form::Use(used) => waiting.extend(used.nodes.iter().flatten().rev()),
                _ => waiting.extend(node.contents().children.iter().rev()),
            }
            Some(node)
        })
    }

    /// Its hooks or the hook that it is, with all that those hold.
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        Hook::with_inner(self.contents().hooks)
    }

    /// The expressions that stand in the node itself and in its hooks, not in its children.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let Contents { scores, limit, values, .. } = self.contents();
        scores.iter().chain(limit).chain(values).chain(self.hooks().flat_map(Hook::expressions))
    }
}

impl ListFields {
    fn contents(&self) -> Contents<'_> {
        Contents { values: self.expressions(), label: &self.list().function.declaration.name, ..Contents::default() }
    }
}

impl Decorator {
    fn contents(&self) -> Contents<'_> {
        use Decorator::*;
        let none = Contents::default();
        match self {
            Not | AlwaysSucceed | AlwaysFail | Forever | UntilSuccess | UntilFailure | Commit => none,
            Repeat(it) | Retry(it) | MaxSuccesses(it) | Timeout(it) => Contents { limit: Some(it), ..none },
            Cooldown(it, CooldownStart::OnAnyEnd) => Contents { limit: Some(it), ..none },
            Cooldown(it, CooldownStart::OnSuccess) => Contents { limit: Some(it), choice: Some("OnSuccess"), ..none },
            Finally(hooks) => Contents { hooks, ..none },
            Every(it, hooks) => Contents { limit: Some(it), hooks, ..none },
            ForEach(fields) => fields.contents(),
            Named(label) => Contents { label, ..none },
            WithToken(token) => Contents { label: &token.declaration.name, ..none },
        }
    }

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
            Decorator::ForEach(_) => NodeKind::ForEach,
            Decorator::Timeout(_) => NodeKind::Timeout,
            Decorator::Cooldown(..) => NodeKind::Cooldown,
            Decorator::MaxSuccesses(_) => NodeKind::MaxSuccesses,
            Decorator::Commit => NodeKind::Commit,
            Decorator::Finally(_) => NodeKind::Finally,
            Decorator::Every(..) => NodeKind::Every,
            Decorator::Named(_) => NodeKind::Named,
            Decorator::WithToken(_) => NodeKind::WithToken,
        }
    }
}
