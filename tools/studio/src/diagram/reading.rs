//! What a node or a transition reads, so that a debugger can tell which values were behind its result.

use std::sync::Arc;

use aicc_compiler::base::text::source_text;
use aicc_compiler::base::{Source, Span, printable};
use aicc_compiler::model::{Constant, Expression, ExpressionKind, Form, Node, Site, Use};
use aicc_runtime::format::Raw;

/// The behaviour itself, or one `Use` of a subtree.
pub(super) struct Scope<'a> {
    pub source: &'a Arc<Source>,
    /// Those that are the same on every tick.
    pub arguments: Vec<Option<Constant>>,
}

impl Scope<'_> {
    pub fn inside<'u>(&self, used: &'u Use) -> Scope<'u> {
        let constant = |argument: &Expression| {
            let from_arguments = || argument.evaluate(&mut |input| argument_of(&self.arguments, input));
            match argument.kind {
                ExpressionKind::Parameter(position, _) => self.arguments.get(position).cloned().flatten(),
                _ => argument.constant().or_else(|| from_arguments().map(|raw| argument.ty.decode(raw))),
            }
        };
        Scope { source: &used.tree.source, arguments: used.arguments.iter().map(constant).collect() }
    }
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
    pub(super) fn of<'a>(expressions: impl Iterator<Item = &'a Expression>, scope: &Scope<'_>) -> Reading {
        let mut reading = Reading::default();
        for expression in expressions {
            reading.spans.push(expression.span);
            expression.walk(&mut |input| reading.note(input, scope));
        }
        reading
    }

    pub(super) fn of_node(node: &Node, scope: &Scope<'_>) -> Reading {
        let reading = Reading::of(node.expressions(), scope);
        match &node.form {
            Form::Random { weights: worths, .. } | Form::Utility { scores: worths, .. } => {
                Reading { worths: worths.clone(), arguments: scope.arguments.clone(), ..reading }
            }
            _ => reading,
        }
    }

    fn note(&mut self, input: &Expression, scope: &Scope<'_>) {
        use aicc_compiler::model::Place::Lent;
        match &input.kind {
            ExpressionKind::Const(declared) => {
                self.constants.push((printable(&declared.declaration.name), declared.value.clone()));
            }
            ExpressionKind::Parameter(position, parameter) | ExpressionKind::Variable(Lent(position, parameter)) => {
                match scope.arguments.get(*position) {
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
