//! What a node or a transition reads, so that a debugger can tell which values were behind its result.

use aicc_compiler::base::text::source_text;
use aicc_compiler::base::{Source, Span, printable};
use aicc_compiler::expand::{Expansion, ScopeId};
use aicc_compiler::model::{Constant, Expression, ExpressionKind, Node, Site};
use aicc_runtime::format::Raw;

/// The value of each parameter of a scope, if that is the same on every tick.
pub(super) fn fixed_arguments(expansion: &Expansion<'_>, scope: ScopeId) -> Vec<Option<Constant>> {
    let fixed = |position| {
        let value = expansion.resolve(expansion.argument(scope, position));
        value.expression.constant().or_else(|| Some(value.expression.ty.decode(expansion.constant(value)?)))
    };
    (0..expansion[scope].behaviour.parameters.len()).map(fixed).collect()
}

fn argument_of(arguments: &[Option<Constant>], input: &Expression) -> Option<Raw> {
    let ExpressionKind::Parameter(position, _) = input.kind else { return None };
    arguments.get(position)?.as_ref().map(Constant::raw)
}

/// A value that a run read, and where.
pub struct Seen {
    pub site: Site,
    pub value: Constant,
}

#[derive(Default)]
pub struct Reading {
    /// Of its own expressions.
    spans: Vec<Span>,
    /// It reads an argument that is computed, and so is seen at a `Use` around it.
    pub takes_arguments: bool,
    /// The constants and fixed arguments that it names. No run reports those.
    pub constants: Vec<(String, Constant)>,
    /// The weights or scores of its options, and the arguments to work them out with.
    worths: Vec<Expression>,
    arguments: Vec<Option<Constant>>,
}

impl Reading {
    pub(super) fn of<'a>(expressions: impl Iterator<Item = &'a Expression>, arguments: &[Option<Constant>]) -> Reading {
        let mut reading = Reading::default();
        for expression in expressions {
            reading.spans.push(expression.span);
            expression.walk(&mut |input| reading.note(input, arguments));
        }
        reading
    }

    pub(super) fn of_node(node: &Node, arguments: &[Option<Constant>]) -> Reading {
        let (reading, worths) = (Reading::of(node.expressions(), arguments), node.contents().scores.to_vec());
        if worths.is_empty() { reading } else { Reading { worths, arguments: arguments.to_vec(), ..reading } }
    }

    fn note(&mut self, input: &Expression, arguments: &[Option<Constant>]) {
        use aicc_compiler::model::Place::Lent;
        match &input.kind {
            ExpressionKind::Const(declared) => {
                self.constants.push((printable(&declared.declaration.name), declared.value.clone()));
            }
            ExpressionKind::Parameter(position, parameter) | ExpressionKind::Variable(Lent(position, parameter)) => {
                match arguments.get(*position) {
                    Some(Some(value)) => self.constants.push((printable(&parameter.declaration.name), value.clone())),
                    _ => self.takes_arguments = true,
                }
            }
            _ => {}
        }
    }

    /// Whether a place in the part's own file lies in one of its expressions.
    pub fn covers(&self, place: Span) -> bool {
        self.spans.iter().any(|span| span.start <= place.start && place.end <= span.end)
    }

    /// What each option came to, as far as `seen` tells, unless it is written as a number.
    pub fn worths(&self, source: &Source, seen: &[Seen]) -> Vec<(String, Constant)> {
        let mut input = |input: &Expression| {
            let read = seen.iter().rfind(|seen| seen.site.span == input.span).map(|seen| seen.value.raw());
            read.or_else(|| argument_of(&self.arguments, input))
        };
        let computed = self.worths.iter().filter(|worth| worth.constant().is_none());
        let worked_out = computed.filter_map(|worth| Some((worth, worth.evaluate(&mut input)?)));
        worked_out.map(|(worth, raw)| (source_text(source, worth.span), worth.ty.decode(raw))).collect()
    }
}
