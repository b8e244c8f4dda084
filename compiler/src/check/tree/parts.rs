//! Builds the model of a built-in node from its checked fields.

use std::sync::Arc;

use crate::model::{
    Composite, Constant, CooldownStart, Decorator, Event, Expression, ExpressionKind, Form, Hook, ListFields, Node,
    Token,
};
use crate::vocabulary::NodeKind;

/// The checked fields of a built-in node, by kind and in order.
#[derive(Default)]
pub struct Parts {
    pub nodes: Vec<Node>,
    pub values: Vec<Expression>,
    pub hooks: Vec<Hook>,
    pub label: Option<String>,
    pub starts: Option<CooldownStart>,
    pub event: Option<Arc<Event>>,
    pub token: Option<Arc<Token>>,
    /// The form of an option has been explained, which does for the others too.
    pub has_odd_option: bool,
}

impl Parts {
    /// Every kind is named here, so that a new one does not compile until it has a form.
    pub fn assemble(self, kind: NodeKind) -> Option<Form> {
        let Parts { mut nodes, mut values, hooks, label, starts, event, token, .. } = self;
        nodes.shrink_to_fit();
        let mut decorated = |decorator| Some(Form::Decorated(decorator, Box::new(nodes.pop()?)));
        match kind {
            NodeKind::Sequence => Some(Form::Composite(Composite::Sequence, nodes)),
            NodeKind::Steps => Some(Form::Composite(Composite::Steps, nodes)),
            NodeKind::Resume => Some(Form::Composite(Composite::Resume, nodes)),
            NodeKind::Selector => Some(Form::Composite(Composite::Selector, nodes)),
            NodeKind::TryInOrder => Some(Form::Composite(Composite::TryInOrder, nodes)),
            NodeKind::Shuffle => Some(Form::Composite(Composite::Shuffle, nodes)),
            NodeKind::Cycle => Some(Form::Composite(Composite::Cycle, nodes)),
            NodeKind::Parallel => Some(Form::Composite(Composite::Parallel, nodes)),
            NodeKind::Any => Some(Form::Composite(Composite::Any, nodes)),
            NodeKind::Race => Some(Form::Composite(Composite::Race, nodes)),
            NodeKind::Random => (values.len() == nodes.len()).then_some(Form::Random { weights: values, nodes }),
            NodeKind::Utility => {
                let inertia = values.pop()?;
                (values.len() == nodes.len()).then_some(Form::Utility { scores: values, nodes, inertia })
            }
            NodeKind::Not => decorated(Decorator::Not),
            NodeKind::AlwaysSucceed => decorated(Decorator::AlwaysSucceed),
            NodeKind::AlwaysFail => decorated(Decorator::AlwaysFail),
            NodeKind::Repeat => decorated(Decorator::Repeat(values.pop()?)),
            NodeKind::Retry => decorated(Decorator::Retry(values.pop()?)),
            NodeKind::Forever => decorated(Decorator::Forever),
            NodeKind::UntilSuccess => decorated(Decorator::UntilSuccess),
            NodeKind::UntilFailure => decorated(Decorator::UntilFailure),
            NodeKind::ForEach => decorated(Decorator::ForEach(ListFields::new(values))),
            NodeKind::Timeout => decorated(Decorator::Timeout(values.pop()?)),
            NodeKind::Cooldown => decorated(Decorator::Cooldown(values.pop()?, starts?)),
            NodeKind::MaxSuccesses => decorated(Decorator::MaxSuccesses(values.pop()?)),
            NodeKind::Commit => decorated(Decorator::Commit),
            NodeKind::WithToken => decorated(Decorator::WithToken(token?)),
            NodeKind::Finally => decorated(Decorator::Finally(hooks)),
            NodeKind::Every => decorated(Decorator::Every(values.pop()?, hooks)),
            NodeKind::Named => decorated(Decorator::Named(label?)),
            NodeKind::If => values.pop().map(Form::If),
            NodeKind::Got => {
                let is_zero =
                    |within: &Expression| matches!(within.kind, ExpressionKind::Literal(Constant::Float(0.0)));
                Some(Form::Got(event?, values.pop().filter(|within| !is_zero(within))))
            }
            NodeKind::Chance => values.pop().map(Form::Chance),
            NodeKind::Wait => values.pop().map(Form::Wait),
            NodeKind::WaitUntil => values.pop().map(Form::WaitUntil),
            NodeKind::Best => Some(Form::Best(ListFields::new(values))),
            NodeKind::Succeed => Some(Form::Succeed),
            NodeKind::Fail => Some(Form::Fail),
            NodeKind::Hold => Some(Form::Hold),
            // These have checks of their own, and never get here.
            NodeKind::Use | NodeKind::Set | NodeKind::Raise | NodeKind::When | NodeKind::Action | NodeKind::Instant => {
                None
            }
        }
    }
}
