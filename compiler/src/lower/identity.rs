//! The hashes by which a reload tells a node again. Saves hold them, so what goes into them is part of the format.

use aicc_runtime::format::{Identity, NodeId, hash, hash_on};

use super::Lowering;
use crate::model::{Call, CooldownStart, Decorator, Expression, ExpressionKind, Form, Hook, HookKind, Node, Operation};

#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    fn of(word: &str) -> Hash {
        Hash(hash(&[])).word(word)
    }

    /// No text holds the byte that ends each word.
    fn word(self, word: &str) -> Hash {
        Hash(hash_on(hash_on(self.0, word.as_bytes()), &[0xff]))
    }

    fn number(self, number: u32) -> Hash {
        Hash(hash_on(self.0, &number.to_le_bytes()))
    }

    fn finish(self) -> u32 {
        (self.0 ^ self.0 >> 32) as u32
    }

    fn expression(mut self, expression: &Expression) -> Hash {
        expression.walk(&mut |part| self = self.part(&part.kind));
        self
    }

    fn part(self, kind: &ExpressionKind) -> Hash {
        match kind {
            ExpressionKind::Literal(constant) => self.word(&constant.to_string()),
            ExpressionKind::Const(declared) => self.word(&declared.declaration.name),
            ExpressionKind::Variable(place) => self.word(place.name()),
            ExpressionKind::Parameter(_, parameter) => self.word(&parameter.declaration.name),
            ExpressionKind::EventField(event, field) => {
                self.word(&event.declaration.name).word(&event.fields[*field].declaration.name)
            }
            ExpressionKind::Ask(Call { function, .. }) | ExpressionKind::Running(function) => {
                self.word(&function.declaration.name)
            }
            ExpressionKind::Apply(_, operations) => operations.iter().fold(self, |hash, operation| match operation {
                Operation::Unary(operator) => hash.word(operator.name()),
                Operation::Binary(operator, _) => hash.word(operator.name()),
                Operation::Swapped(operator, _) => hash.word("Swapped").word(operator.name()),
            }),
            ExpressionKind::All(terms) => self.word("&&").number(terms.len() as u32),
            ExpressionKind::Any(terms) => self.word("||").number(terms.len() as u32),
            ExpressionKind::Random(_) => self.word("random"),
            ExpressionKind::DeltaTime => self.word("dt"),
            ExpressionKind::TimeInState(_) => self.word("time_in_state"),
            ExpressionKind::In(state) => self.word("in").word(&state.path),
            ExpressionKind::CameFrom(state) => self.word("came_from").word(&state.path),
        }
    }
}

pub(super) fn of_expression(expression: &Expression) -> u32 {
    Hash::of("").expression(expression).finish()
}

fn name_in(hook: &Hook) -> &str {
    match &hook.kind {
        HookKind::Call(call) => &call.function.declaration.name,
        HookKind::Set(place, _) => place.name(),
        HookKind::Raise(event) => &event.declaration.name,
    }
}

fn label(node: &Node) -> &str {
    match &node.form {
        Form::Decorated(Decorator::Named(label), _) => label,
        Form::Use(used) => &used.path,
        Form::Action(call) | Form::If(Expression { kind: ExpressionKind::Ask(call), .. }) => {
            &call.function.declaration.name
        }
        Form::Got(event) => &event.declaration.name,
        Form::Hook(hook) => name_in(hook),
        _ => "",
    }
}

/// The node by itself, without numbers and expressions.
fn shape(node: &Node) -> Hash {
    let hash = node.hooks().iter().map(name_in).fold(Hash::of(node.kind().name()).word(label(node)), Hash::word);
    match &node.form {
        // An action whose memory has changed is another action.
        Form::Action(call) => (call.function.memory().iter())
            .fold(hash, |hash, field| hash.word(&field.declaration.name).word(&field.ty.to_string())),
        Form::Decorated(Decorator::Cooldown(_, CooldownStart::OnSuccess), _) => hash.word("OnSuccess"),
        _ => hash,
    }
}

impl Lowering<'_> {
    /// One for each node, in order.
    pub(super) fn identities(&mut self) -> Vec<Identity> {
        let mut backwards: Vec<Identity> = Vec::new();
        let last = self.outline.ids().count();
        for id in self.outline.ids().rev() {
            let node = self.outline[id].node;
            let mut shape = shape(node);
            let mut exact = node.expressions().fold(shape, Hash::expression);
            // A `Use` stays the same however its file is edited.
            let children = if matches!(node.form, Form::Use(_)) { Vec::new() } else { self.outline.children(id) };
            for child in children.into_iter().map(|NodeId(number)| backwards[last - usize::from(number)]) {
                (exact, shape) = (exact.number(child.exact), shape.number(child.shape));
            }
            let label = self.name(label(node));
            backwards.push(Identity { exact: exact.finish(), shape: shape.finish(), label });
        }
        backwards.reverse();
        backwards
    }
}
