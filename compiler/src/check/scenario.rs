//! Scenarios, and the behaviours that they run.

use std::sync::Arc;

use super::behaviour::BehaviourOutline;
use super::fields::Application;
use super::scope::{Scope, Space};
use super::size::Size;
use super::{Checker, Outline};
use crate::base::{Code, Span, quoted};
use crate::check::Content;
use crate::model::{Passing, Scenario, Subject};
use crate::syntax::expression::{self, ExpressionKind, Link, Operator};
use crate::syntax::{Number, Value, ValueKind};
use crate::vocabulary::{FileKind, Kind, Words};

impl<'a> Checker<'a> {
    pub(super) fn scenario(&mut self, call: &Application<'a>) -> Option<Scenario> {
        let fields = self.named_fields(call, FileKind::Scenario.word());
        let subject = self.turn_to(fields.value("behaviour"));
        let dt = fields.value("dt").and_then(|dt| self.interval(dt));
        let seed = fields.value("seed").and_then(|seed| self.seed(seed));
        let steps = fields.value("steps").and_then(|steps| self.steps(steps));
        Some(Scenario { source: Arc::clone(self.source), subject: subject?, dt: dt?, seed: seed?, steps: steps? })
    }

    /// Checks a subject, and makes its names those of the steps that follow.
    pub(super) fn turn_to(&mut self, value: Option<&'a Value>) -> Option<Subject> {
        let (scope, subject) = value.and_then(|value| self.subject(value)).unwrap_or_else(|| {
            let mut unknown = Scope::default();
            unknown.own_mut().mark_partial(&Space::ALL);
            (unknown, None)
        });
        self.scope = Scope { is_game: true, lacks_schema: false, ..scope };
        self.size = Size::default();
        subject
    }

    fn subject(&mut self, value: &'a Value) -> Option<(Scope, Option<Subject>)> {
        if let Some(call) = Application::bracketed(value) {
            let Some(kind @ (FileKind::Tree | FileKind::Graph)) = self.word(call.name) else {
                return self.expected_kind(value, Kind::Behaviour);
            };
            let behaviour = self.behaviour(&call, kind);
            return Some(self.source_subject(&behaviour, call.name.span));
        } else if !matches!(value.kind, ValueKind::Text(_)) {
            return self.expected_kind(value, Kind::Behaviour);
        }
        let path = self.path(value)?;
        match self.file_at(path)? {
            Content::Source(Outline::Behaviour(behaviour)) => Some(self.source_subject(&behaviour, path.span)),
            Content::Blob(blob) => Some((self.blob_scope(&blob, path)?, Some(Subject::Blob(blob)))),
            other => self.wrong_file(path, &other, "a scenario runs a `Tree`, a `Graph` or a blob"),
        }
    }

    fn source_subject(&mut self, behaviour: &BehaviourOutline, span: Span) -> (Scope, Option<Subject>) {
        let required = behaviour.parameters.iter().flatten().find(|it| !matches!(it.passing, Passing::Optional(_)));
        let subject = match required {
            Some(parameter) => {
                let message =
                    format!("this tree needs an argument for `{}`, so it cannot run alone", parameter.declaration.name);
                let help = "run a small tree that gives it one: `Tree(schema: .., root: Use(path, (name: value)))`";
                self.fail(Code::MissingField, span, message, help)
            }
            None => behaviour.model.clone().map(Subject::Source),
        };
        let mut scope = behaviour.scope.clone();
        if scope.first_need_of_schema.is_some() {
            scope.own_mut().mark_partial(&Space::ALL);
        }
        (scope, subject)
    }

    /// In 64 bits, unlike every other number.
    fn interval(&mut self, value: &Value) -> Option<f64> {
        let seconds = match &value.kind {
            ValueKind::Number(number) => Some(double(*number)),
            ValueKind::Text(_) => match expression::parse(self.source.text(), value.span) {
                Ok(written) => fraction(&written),
                Err(problem) => return self.refuse(problem),
            },
            _ => None,
        };
        match seconds {
            Some(seconds) if seconds.is_finite() && seconds >= 0.0 => Some(seconds),
            Some(_) => {
                let message = format!("the time between ticks cannot be {}", quoted(self.text(value.span)));
                self.fail(Code::NumberOutOfRange, value.span, message, "write 0 or more seconds, such as `0.1`")
            }
            None => self.expected(
                value,
                &Kind::Seconds.description(),
                "write a number like `0.1`, or a fraction like `\"1 / 60\"`",
            ),
        }
    }

    fn seed(&mut self, value: &Value) -> Option<u64> {
        let help = format!("write a whole number from 0 to {}", u64::MAX);
        match value.kind {
            ValueKind::Number(Number::Whole(whole)) => u64::try_from(whole)
                .ok()
                .or_else(|| self.fail(Code::NumberOutOfRange, value.span, format!("a seed cannot be {whole}"), help)),
            _ => self.expected(value, "a seed", help),
        }
    }
}

fn double(number: Number) -> f64 {
    match number {
        Number::Whole(whole) => whole as f64,
        Number::Real { double, .. } => double,
    }
}

/// A number, or one divided by another.
fn fraction(written: &expression::Expression) -> Option<f64> {
    match &written.kind {
        ExpressionKind::Number(number) => Some(double(*number)),
        ExpressionKind::Chain(first, links) => match &links[..] {
            [Link { operator: Operator::Divide, operand, .. }] => Some(fraction(first)? / fraction(operand)?),
            _ => None,
        },
        _ => None,
    }
}
