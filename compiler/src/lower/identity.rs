//! The hashes by which a reload tells a node again. Saves hold them, so what goes into them is part of the format.

use aicc_runtime::format::{Identity, Name, action_shape, hash, hash_on, hash_word, short_hash};
use aicc_runtime::{Vec2, Vec3};

use super::Lowering;
use crate::expand::{ExpandedNode, ExpandedState, Expansion, Scoped};
use crate::model::{Call, Constant, Contents, ExpressionKind, Form, Hook, Node, Operation};

#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    fn of(word: &str) -> Hash {
        Hash(hash(&[])).word(word)
    }

    fn word(self, word: &str) -> Hash {
        Hash(hash_word(self.0, word))
    }

    fn number(self, number: u32) -> Hash {
        Hash(hash_on(self.0, &number.to_le_bytes()))
    }

    fn finish(self) -> u32 {
        short_hash(self.0)
    }

    fn expression(mut self, expansion: &Expansion<'_>, value: Scoped<'_>) -> Hash {
        value.expression.walk(&mut |part| self = self.part_in(expansion, value.part(part)));
        self
    }

    /// A state goes by its path in the whole behaviour, which stays the same when it moves to another file.
    fn part_in(self, expansion: &Expansion<'_>, Scoped { expression, scope }: Scoped<'_>) -> Hash {
        match &expression.kind {
            kind @ (ExpressionKind::In(state) | ExpressionKind::CameFrom(state)) => {
                self.part(kind).word(&expansion.path(expansion.state_in(scope, state.id)))
            }
            kind => self.part(kind),
        }
    }

    fn part(self, kind: &ExpressionKind) -> Hash {
        match kind {
            ExpressionKind::Literal(constant) => self.word(&wire_text(constant)),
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
                Operation::Unary(operator) => hash.word(operator.wire_name()),
                Operation::Binary(operator, _) => hash.word(operator.wire_name()),
                Operation::Swapped(operator, _) => hash.word("Swapped").word(operator.wire_name()),
            }),
            ExpressionKind::All(terms) => self.word("&&").number(terms.len() as u32),
            ExpressionKind::Any(terms) => self.word("||").number(terms.len() as u32),
            ExpressionKind::If(_) => self.word("if"),
            ExpressionKind::Ternary(operator, _) => self.word(operator.wire_name()),
            ExpressionKind::Def(_) => self,
            ExpressionKind::Random(_) => self.word("random"),
            ExpressionKind::DeltaTime => self.word("dt"),
            ExpressionKind::TimeInState(_) => self.word("time_in_state"),
            ExpressionKind::In(_) => self.word("in"),
            ExpressionKind::CameFrom(_) => self.word("came_from"),
        }
    }
}

/// A literal as it is hashed. It is apart from `Display`, so that traces may change and old saves still match.
fn wire_text(constant: &Constant) -> String {
    let float = |value: f32| if value % 1.0 == 0.0 { format!("{value}.0") } else { value.to_string() };
    match constant {
        Constant::Bool(value) => value.to_string(),
        Constant::Int(value) => value.to_string(),
        Constant::Float(value) => float(*value),
        Constant::Vec2(Vec2 { x, y }) => format!("vec2({}, {})", float(*x), float(*y)),
        Constant::Vec3(Vec3 { x, y, z }) => format!("vec3({}, {}, {})", float(*x), float(*y), float(*z)),
        Constant::Handle(handle) => handle.id().map_or("none".into(), |id| id.to_string()),
        Constant::Text(text) => format!("{text:?}"),
        Constant::Variant(of, position) => of.variants.get(*position).map_or("", |variant| &variant.name).into(),
    }
}

/// An `after`, or the `when` of a `held`, with its arguments in place, since it begins again if one of those changes.
pub(super) fn of_guard<'a>(expansion: &Expansion<'a>, guard: Scoped<'a>) -> u32 {
    let mut hash = Hash::of("");
    expansion.walk(guard, &mut |part| hash = hash.part_in(expansion, part));
    hash.finish()
}

/// All that a state does on entry, on exit and in between, apart from its tree. The states that it asks about are left
/// out, since one of them may be itself under another name.
pub(super) fn of_hooks(state: &ExpandedState<'_>) -> u32 {
    let lists = (state.enter().map(|(hooks, _)| ("enter", hooks)))
        .chain(state.update().map(|(hooks, _)| ("update", hooks)))
        .chain(state.exit().map(|(hooks, _)| ("exit", hooks)))
        .chain(state.phases().map(|(phase, (hooks, _))| (phase.name.as_str(), hooks)));
    let mut hash = Hash::of("");
    for (list, hook) in lists.flat_map(|(list, hooks)| Hook::with_inner(hooks).map(move |hook| (list, hook))) {
        hash = hash.word(list).word(hook.name());
        for expression in hook.expressions() {
            expression.walk(&mut |part| match part.kind {
                ExpressionKind::In(_) | ExpressionKind::CameFrom(_) => {}
                ref kind => hash = hash.part(kind),
            });
        }
    }
    hash.finish()
}

/// The node by itself, without numbers and expressions.
fn shape(node: &Node) -> Hash {
    let Contents { label, choice, .. } = node.contents();
    if let Form::Action(call) = &node.form {
        let memory = call.function.memory().iter().map(|field| (&*field.declaration.name, field.ty.runtime()));
        return Hash(action_shape(label, memory));
    }
    let words = node.hooks().map(Hook::name).chain(choice);
    words.fold(Hash::of(node.kind().wire_name()).word(label), Hash::word)
}

impl Lowering<'_> {
    /// One for each node, in order.
    pub(super) fn identities(&mut self) -> Vec<Identity> {
        let count = self.expansion.node_ids().count();
        let mut all = vec![Identity { exact: 0, shape: 0, label: Name::NONE }; count];
        for id in self.expansion.node_ids().rev() {
            let node @ ExpandedNode { written, children, .. } = &self.expansion[id];
            let mut shape = shape(written);
            let mut exact =
                written.expressions().fold(shape, |hash, value| hash.expression(self.expansion, node.scoped(value)));
            // A `Use` stays the same however its file is edited.
            for child in children.iter().filter(|_| !matches!(written.form, Form::Use(_))) {
                let child = all[usize::from(child.0) - 1];
                (exact, shape) = (exact.number(child.exact), shape.number(child.shape));
            }
            let label = self.name(written.contents().label);
            all[usize::from(id.0) - 1] = Identity { exact: exact.finish(), shape: shape.finish(), label };
        }
        all
    }
}
