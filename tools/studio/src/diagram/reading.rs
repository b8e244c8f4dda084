//! What a node or a transition reads, so that a debugger can tell which values were behind its result.

use std::collections::HashSet;
use std::sync::Arc;

use aicc_compiler::base::{Span, printable};
use aicc_compiler::expand::{Expansion, Scoped};
use aicc_compiler::model::{Constant, Expression, ExpressionKind, Place, Site, Use};
use aicc_runtime::format::Raw;

use super::wording::is_written;

/// A value that a run read, and where.
pub struct Seen {
    pub site: Site,
    pub value: Constant,
}

#[derive(Default)]
pub struct Reading {
    /// Of all parts of its expressions, which for a def lie outside it.
    spans: HashSet<Span>,
    /// Where each part of the computed arguments that it reads is written, which is where its value is seen.
    arguments: Vec<Site>,
    /// The constants and fixed arguments that it names. No run reports those.
    pub constants: Vec<(String, Constant)>,
    /// Where it names a fixed argument, and the value of that.
    fixed_arguments: Vec<(Span, Raw)>,
    /// The weights or scores of its options.
    pub worths: Vec<Expression>,
    /// What a `Utility` adds to the score of its running option.
    pub inertia: Option<Expression>,
}

impl Reading {
    pub(super) fn of<'a>(expansion: &Expansion<'_>, inputs: impl Iterator<Item = Scoped<'a>>) -> Reading {
        let mut reading = Reading::default();
        for input in inputs {
            input.expression.walk(&mut |part| reading.note(expansion, input.part(part)));
        }
        reading
    }

    /// Notes the values of the arguments that a use leaves out.
    pub(super) fn note_defaults(&mut self, used: &Use) {
        for (parameter, argument) in used.behaviour.parameters.iter().zip(&used.arguments) {
            let default = argument.constant().filter(|_| !is_written(argument, used.arguments_span));
            self.constants.extend(default.map(|value| (printable(&parameter.declaration.name), value)));
        }
    }

    fn note(&mut self, expansion: &Expansion<'_>, input: Scoped<'_>) {
        self.spans.insert(input.expression.span);
        match &input.expression.kind {
            ExpressionKind::Const(declared) => {
                self.constants.push((printable(&declared.declaration.name), declared.value.clone()));
            }
            ExpressionKind::Parameter(_, parameter) => {
                let Some(raw) = expansion.constant(input) else { return self.note_argument(expansion, input) };
                // The bits of a text do not spell it, so that comes from the argument itself.
                let value = expansion.simplify(input).expression.constant().unwrap_or_else(|| parameter.ty.decode(raw));
                self.constants.push((printable(&parameter.declaration.name), value));
                self.fixed_arguments.push((input.expression.span, raw));
            }
            ExpressionKind::Variable(Place::Out(..)) => self.note_argument(expansion, input),
            _ => {}
        }
    }

    /// If an input is a parameter, notes its argument and those that this is made of.
    fn note_argument(&mut self, expansion: &Expansion<'_>, input: Scoped<'_>) {
        if let ExpressionKind::Parameter(position, _) | ExpressionKind::Variable(Place::Out(position, _)) =
            input.expression.kind
        {
            let argument = expansion.argument(input.scope, position);
            argument.expression.walk(&mut |part| {
                self.arguments.push(expansion.site(argument.scope, part.span));
                self.note_argument(expansion, argument.part(part));
            });
        }
    }

    /// Whether a place in any file is a part of an argument that it reads.
    pub fn is_given(&self, place: &Site) -> bool {
        self.arguments.iter().any(|part| Arc::ptr_eq(&part.source, &place.source) && part.span == place.span)
    }

    /// Whether a place in the part's own file is a part of one of its expressions.
    pub fn covers(&self, place: Span) -> bool {
        self.spans.contains(&place)
    }

    /// What one of its expressions came to, as far as `seen` tells.
    pub fn value(&self, expression: &Expression, seen: &[Seen]) -> Option<Constant> {
        let mut input = |input: &Expression| {
            let read = seen.iter().rfind(|seen| seen.site.span == input.span).map(|seen| seen.value.raw());
            read.or_else(|| self.fixed_arguments.iter().find(|(span, _)| *span == input.span).map(|&(_, raw)| raw))
        };
        expression.evaluate(&mut input).map(|raw| expression.ty.decode(raw))
    }
}
