//! Scenarios, and the behaviours that they run.

mod agents;
mod blob;
mod reply;
mod step;

use std::sync::Arc;

use self::blob::blob_scope;
use crate::base::{Code, Span, quoted};
use crate::check::behaviour::check_behaviour;
use crate::check::expression::ExpressionChecker;
use crate::check::import::{BehaviourSummary, FileSummary, Imports, Parameters, Search};
use crate::check::names::{Scope, Space, UsedVariables};
use crate::check::read::{CallSite, Reader};
use crate::model::{Behaviour, Scenario, Subject};
use crate::syntax::expression::{self, ExpressionKind, Link, Operator};
use crate::syntax::{Number, Value, ValueKind};
use crate::vocabulary::{FileKind, Kind, Words};

/// Checks a scenario, and adds the behaviours that are written in it to `behaviours`.
pub fn check_scenario(imports: Imports, call: &CallSite<'_>, behaviours: &mut Vec<Arc<Behaviour>>) -> Option<Scenario> {
    let file = imports.file;
    let fields = file.named_fields(call, FileKind::Scenario.word());
    let values = ExpressionChecker::new(file, Scope::default());
    let mut checker = ScenarioChecker { file, imports, values, behaviours, latest_subject: None };
    let mut cast = checker.cast(call, &fields);
    let dt = fields.value("dt").and_then(|dt| interval(file, dt));
    let seed = fields.value("seed").and_then(|value| seed(file, value));
    let steps = fields.value("steps").and_then(|steps| checker.steps(&mut cast, steps));
    Some(Scenario { source: Arc::clone(file.source), agents: cast.agents?, dt: dt?, seed: seed?, steps: steps? })
}

struct ScenarioChecker<'a> {
    file: &'a Reader<'a>,
    imports: Imports<'a>,
    /// With the names of the behaviour that is running at the present step.
    values: ExpressionChecker<'a>,
    behaviours: &'a mut Vec<Arc<Behaviour>>,
    /// What was made of the subject that is written at this place, for the next agent that takes the same step.
    latest_subject: Option<(Span, (Scope, Option<Subject>))>,
}

impl<'a> ScenarioChecker<'a> {
    /// Checks a subject, and makes its names those of the steps that follow.
    fn switch_subject(&mut self, value: Option<&'a Value>) -> Option<Subject> {
        let latest = self.latest_subject.take().filter(|(span, _)| Some(*span) == value.map(|value| value.span));
        let found = latest.map(|(_, found)| found).or_else(|| self.subject(value?));
        self.latest_subject = value.map(|value| value.span).zip(found.clone());
        let (scope, subject) = found.unwrap_or_else(|| {
            let mut unknown = Scope::default();
            unknown.mark_all_partial();
            (unknown, None)
        });
        self.values = ExpressionChecker::new(self.file, Scope { is_scenario: true, lacks_schema: false, ..scope });
        subject
    }

    fn subject(&mut self, value: &'a Value) -> Option<(Scope, Option<Subject>)> {
        if let Some(call) = CallSite::bracketed(value) {
            let Some(kind @ (FileKind::Tree | FileKind::Graph)) = self.file.word(call.name) else {
                return self.file.expected_kind(value, Kind::Behaviour);
            };
            let behaviour = check_behaviour(self.imports, &call, kind);
            self.behaviours.extend(behaviour.model.clone());
            return Some(self.source_subject(&behaviour, call.name.span));
        } else if !matches!(value.kind, ValueKind::Text(_)) {
            return self.file.expected_kind(value, Kind::Behaviour);
        }
        let path = self.file.path(value)?;
        match self.imports.find(path, Search::Beside)? {
            FileSummary::Behaviour(behaviour) => Some(self.source_subject(&behaviour, path.span)),
            FileSummary::Blob(blob) => Some((blob_scope(self.file, &blob, path)?, Some(Subject::Blob(blob)))),
            other => self.imports.wrong_file(path, &other, "a scenario runs a `Tree`, a `Graph` or a blob"),
        }
    }

    fn source_subject(&mut self, behaviour: &BehaviourSummary, span: Span) -> (Scope, Option<Subject>) {
        let slots = behaviour.parameters.as_ref().map(Parameters::slots).unwrap_or_default();
        let subject = match slots.iter().find(|slot| slot.is_required()) {
            Some(parameter) => {
                let (noun, user) = match behaviour.is_tree {
                    true => ("tree", "Tree(schema: .., root: Use(path, (name: value)))"),
                    false => ("graph", "Graph(schema: .., use: path, args: (name: value))"),
                };
                let message =
                    format!("this {noun} needs an argument for `{}`, so it cannot run alone", parameter.name());
                self.file.fail(
                    Code::MissingField,
                    span,
                    message,
                    format!("run a small {noun} that gives it one: `{user}`"),
                )
            }
            None => behaviour.model.clone().map(Subject::Source),
        };
        let mut scope = behaviour.scope.clone();
        scope.used_variables = behaviour.model.as_deref().map(|model| Arc::new(UsedVariables::of(model)));
        // With an error, it is not known which variables its used files have.
        if behaviour.model.is_none() && behaviour.uses_files {
            scope.own_mut().mark_partial(&[Space::Value]);
        }
        if scope.first_need_of_schema.is_some() {
            scope.mark_all_partial();
        }
        (scope, subject)
    }
}

/// In 64 bits, unlike every other number.
fn interval(file: &Reader, value: &Value) -> Option<f64> {
    let seconds = match &value.kind {
        ValueKind::Number(number) => Some(double(*number)),
        ValueKind::Text(_) => match expression::parse(file.source.text(), value.span) {
            Ok(written) => fraction(&written),
            Err(problem) => return file.refuse(problem),
        },
        _ => None,
    };
    match seconds {
        Some(seconds) if seconds.is_finite() && seconds >= 0.0 => Some(seconds),
        Some(_) => {
            let message = format!("the time between ticks cannot be {}", quoted(file.text(value.span)));
            file.fail(Code::NumberOutOfRange, value.span, message, "write 0 or more seconds, such as `0.1`")
        }
        None => {
            let help = "write a number like `0.1`, or a fraction like `\"1 / 60\"`";
            file.expected(value, &Kind::Seconds.description(), help)
        }
    }
}

fn seed(file: &Reader, value: &Value) -> Option<u64> {
    let help = format!("write a whole number from 0 to {}", u64::MAX);
    match value.kind {
        ValueKind::Number(Number::Whole(whole)) => u64::try_from(whole)
            .ok()
            .or_else(|| file.fail(Code::NumberOutOfRange, value.span, format!("a seed cannot be {whole}"), help)),
        _ => file.expected(value, "a seed", help),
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
