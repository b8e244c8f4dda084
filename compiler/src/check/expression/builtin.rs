//! Calls of the built-in functions.

use aicc_runtime::format::{Binary, Ternary, Unary};

use super::ExpressionChecker;
use super::operator::{is_number, is_vector, on_numbers};
use crate::base::Code;
use crate::check::Symbol;
use crate::check::names::{Space, Wanted};
use crate::check::read::{CallSite, Slot, Term, described};
use crate::model::{Expression, ExpressionKind, Operation, StateKind, Type};
use crate::vocabulary::{Builtin, Field, Kind, Words};

const MIN: (Binary, Binary) = (Binary::MinInt, Binary::MinFloat);
const MAX: (Binary, Binary) = (Binary::MaxInt, Binary::MaxFloat);

impl ExpressionChecker<'_> {
    pub fn builtin(&mut self, builtin: Builtin, call: &CallSite<'_>) -> Option<Expression> {
        let word = builtin.word();
        let terms = self.names.bind(call, &Slot::of_word(word)).terms;
        if matches!(builtin, Builtin::TimeInState | Builtin::In | Builtin::CameFrom | Builtin::Running) {
            return self.state_function(builtin, call, terms.first().copied().flatten());
        }
        if builtin == Builtin::Count {
            return Some(self.list(terms.first().copied().flatten()?)?.at(call.span));
        }
        let mut arguments = Vec::new();
        for (field, term) in word.fields.iter().zip(terms) {
            let argument = term.and_then(|term| self.term(term, Some(&Type::Float)));
            arguments.extend(self.of_kind(argument, field, word.name));
        }
        if arguments.len() == word.fields.len() { self.apply(builtin, arguments, call) } else { None }
    }

    fn of_kind(&mut self, argument: Option<Expression>, field: &Field, function: &str) -> Option<Expression> {
        let (argument, what) = (argument?, || format!("`{}` of `{function}`", field.name));
        match field.kind {
            Kind::Vector if !is_vector(&argument.ty) => {
                let message = format!("{} must be a vector, but this is {}", what(), described(&argument.ty));
                let help = "give it a `Vec2` or a `Vec3`; for numbers there are `abs`, `sign` and `*`";
                self.file.fail(Code::WrongType, argument.span, message, help)
            }
            Kind::Number if !is_number(&argument.ty) => self.mismatch(&argument, &Type::Float, &what()),
            Kind::NumberOrVector if !is_number(&argument.ty) && !is_vector(&argument.ty) => {
                let message =
                    format!("{} must be a number or a vector, but this is {}", what(), described(&argument.ty));
                self.file.fail(
                    Code::WrongType,
                    argument.span,
                    message,
                    "to choose between two values, write `if(test, a, b)`",
                )
            }
            _ => Some(argument),
        }
    }

    fn apply(&mut self, builtin: Builtin, arguments: Vec<Expression>, call: &CallSite<'_>) -> Option<Expression> {
        if let (Builtin::Distance | Builtin::Dot | Builtin::Lerp | Builtin::MoveTowards, [a, b, ..]) =
            (builtin, &arguments[..])
            && a.ty != b.ty
            && (is_vector(&a.ty) || is_vector(&b.ty))
        {
            let (word, wanted) = (builtin.word(), if is_vector(&a.ty) { &a.ty } else { &Type::Float });
            return self.mismatch(b, wanted, &format!("`{}` of `{}`", word.fields[1].name, word.name));
        }
        let first = arguments.first().map_or(Type::Float, |first| first.ty.clone());
        let (span, is_flat) = (call.span, first == Type::Vec2);
        let ty = builtin.returns().unwrap_or_else(|| if is_vector(&first) { first.clone() } else { Type::Float });
        let unary = |value: Expression, operator, ty| value.then(Operation::Unary(operator), ty);
        let join = |left: Expression, operator, right: Expression, ty| {
            left.widened().then(Operation::Binary(operator, right.widened()), ty)
        };
        let length = |vector, ty| unary(vector, if is_flat { Unary::Length2 } else { Unary::Length3 }, ty);
        let ternary = |operator, parts: [Expression; 3], ty| Expression {
            span,
            ty,
            kind: ExpressionKind::Ternary(operator, Box::new(parts.map(Expression::widened))),
        };
        let mut arguments = arguments.into_iter();
        let mut next = || arguments.next();
        let value = match builtin {
            Builtin::Abs if first == Type::Int => unary(next()?, Unary::AbsInt, ty),
            Builtin::Abs => unary(next()?, Unary::AbsFloat, first),
            Builtin::Sign => unary(next()?.widened(), Unary::Sign, ty),
            Builtin::SquareRoot => unary(next()?.widened(), Unary::SquareRoot, ty),
            Builtin::Min => on_numbers(next()?, MIN, next()?),
            Builtin::Max => on_numbers(next()?, MAX, next()?),
            Builtin::Clamp => on_numbers(on_numbers(next()?, MAX, next()?), MIN, next()?),
            Builtin::Int if first == Type::Int => next()?,
            Builtin::Int => unary(next()?, Unary::Truncate, ty),
            Builtin::Lerp => ternary(Ternary::Lerp, [next()?, next()?, next()?], ty),
            Builtin::MoveTowards => {
                let operator = match ty {
                    Type::Vec2 => Ternary::MoveTowards2,
                    Type::Vec3 => Ternary::MoveTowards3,
                    _ => Ternary::MoveTowards1,
                };
                ternary(operator, [next()?, next()?, next()?], ty)
            }
            Builtin::Length => length(next()?, ty),
            Builtin::Distance => length(join(next()?, Binary::SubtractVector, next()?, first), ty),
            Builtin::Dot => join(next()?, if is_flat { Binary::Dot2 } else { Binary::Dot3 }, next()?, ty),
            Builtin::Normalize => unary(next()?, if is_flat { Unary::Normalize2 } else { Unary::Normalize3 }, ty),
            Builtin::Vec2 => join(next()?, Binary::Join, next()?, ty),
            Builtin::Vec3 => join(join(next()?, Binary::Join, next()?, Type::Vec2), Binary::Extend, next()?, ty),
            Builtin::Random => {
                Expression { span, ty, kind: ExpressionKind::Random(Box::new([next()?.widened(), next()?.widened()])) }
            }
            Builtin::Nobody => Expression::literal(ty.zero(), span),
            Builtin::DeltaTime => Expression { span, ty, kind: ExpressionKind::DeltaTime },
            Builtin::TimeInState
            | Builtin::In
            | Builtin::CameFrom
            | Builtin::Running
            | Builtin::Count
            | Builtin::If => return None,
        };
        Some(value.at(span))
    }

    fn state_function(&mut self, builtin: Builtin, call: &CallSite<'_>, term: Option<Term<'_>>) -> Option<Expression> {
        let (span, name, ty) = (call.span, builtin.word().name, builtin.returns()?);
        if builtin == Builtin::Running {
            return self.running(call, term).map(|kind| Expression { span, ty, kind });
        }
        let Some(states) = self.names.scope.states.clone() else {
            if self.names.scope.is_scenario && self.names.scope.is_partial(Space::Value) {
                return None;
            }
            let message = format!("`{name}` is about states, and there are none here");
            let help = "it works only in the file of a `Graph`; a subtree can be given it as an argument";
            return self.file.fail(Code::OutOfPlace, call.name.span, message, help);
        };
        if builtin == Builtin::TimeInState {
            return Some(Expression { span, ty, kind: ExpressionKind::TimeInState(self.names.scope.timed_state()?) });
        }
        let state = self.names.state(term?, None)?;
        let kind = match builtin {
            Builtin::In => ExpressionKind::In(states.name(state)),
            _ if states[states[state].parent].kind == StateKind::Layers => {
                let message = format!("`{}` is a layer, so no state ever comes after it", states[state].path);
                return self.file.fail(Code::InvalidState, term?.span(), message, "name one of the states inside it");
            }
            _ => ExpressionKind::CameFrom(states.name(state)),
        };
        Some(Expression { span, ty, kind })
    }

    fn running(&mut self, call: &CallSite<'_>, term: Option<Term<'_>>) -> Option<ExpressionKind> {
        if !self.names.scope.is_scenario {
            let help = "keep track with a variable, or in a graph ask `in(State)`";
            let message = "`running` works only in a scenario's `Assert`";
            return self.file.fail(Code::OutOfPlace, call.name.span, message, help);
        }
        let name = self.file.term_name(term?, Kind::Action)?;
        if self.names.is_absent_from_blob(name, Wanted::Action) {
            return Some(ExpressionKind::Literal(Type::Bool.zero()));
        }
        let Symbol::Function(action) = self.names.resolve(name, Wanted::Action)? else { return None };
        Some(ExpressionKind::Running(action))
    }
}
