//! Values, whether they are written as RON or inside a string.
//!
//! The functions that recurse hand all else to helpers, which keeps the deepest expression within a small stack.

mod builtin;
mod call;
mod choice;
mod def;
mod list;
mod name;
mod operator;
mod used_variable;
mod variable;

use aicc_runtime::Handle;
use aicc_runtime::format::Unary;

pub use self::variable::TypeUse;
use crate::base::limits::{EXPRESSION_BRACKETS, EXPRESSION_LEVELS};
use crate::base::{Code, Problem, Span, abridged, quoted};
use crate::check::names::{NameResolver, Scope};
use crate::check::read::{CallSite, NameRef, Reader, Term, described, example, variants};
use crate::check::size::Size;
use crate::model::{Constant, Expression, ExpressionKind, Operation, Type};
use crate::syntax::expression::{self as written, Argument, ExpressionKind as Written};
use crate::syntax::{Name, Number, Value, ValueKind, as_duration};

impl Expression {
    fn literal(constant: Constant, span: Span) -> Expression {
        Expression { span, ty: constant.ty(), kind: ExpressionKind::Literal(constant) }
    }

    /// Does one more thing to the value, without making the expression deeper if it can.
    fn then(self, operation: Operation, ty: Type) -> Expression {
        let span = operation.operand().map_or(self.span, |operand| self.span.to(operand.span));
        let kind = match self.kind {
            ExpressionKind::Apply(first, mut operations) => {
                operations.push(operation);
                ExpressionKind::Apply(first, operations)
            }
            _ => ExpressionKind::Apply(Box::new(self), vec![operation]),
        };
        Expression { span, ty, kind }
    }

    /// An `Int` as a `Float`, and anything else as it is.
    fn widened(self) -> Expression {
        match (&self.ty, &self.kind) {
            (_, ExpressionKind::Literal(Constant::Int(whole))) => {
                Self::literal(Constant::Float(*whole as f32), self.span)
            }
            (Type::Int, _) => self.then(Operation::Unary(Unary::Widen), Type::Float),
            _ => self,
        }
    }

    fn at(self, span: Span) -> Expression {
        Expression { span, ..self }
    }
}

/// Checks the expressions of one schema, one behaviour or the steps of a scenario.
pub struct ExpressionChecker<'a> {
    pub file: &'a Reader<'a>,
    pub names: NameResolver<'a>,
    pub size: Size,
    /// The expressions that were worked out for constants and defaults, and the defs that were put in place.
    pub folded: Vec<Expression>,
}

impl<'a> ExpressionChecker<'a> {
    pub fn new(file: &'a Reader<'a>, scope: Scope) -> Self {
        ExpressionChecker { file, names: NameResolver { file, scope }, size: Size::default(), folded: Vec::new() }
    }

    /// A whole value of a behaviour, which counts towards its size. Messages call its place `role`.
    pub fn value(&mut self, value: &Value, ty: &Type, role: &str) -> Option<Expression> {
        let expression = self.typed(Term::Ron(value), ty, role)?;
        self.size.count_values(self.file, [&expression])?;
        Some(expression)
    }

    pub fn duration(&mut self, value: &Value, role: &str) -> Option<Expression> {
        self.file.offer_fix(value, as_duration);
        let seconds = self.value(value, &Type::Float, role)?;
        let fixed = match seconds.constant() {
            Some(Constant::Float(fixed)) if fixed < 0.0 || fixed.is_nan() => fixed,
            _ => return Some(seconds),
        };
        let written = quoted(self.file.text(seconds.span));
        let message = match seconds.kind {
            ExpressionKind::Literal(_) => format!("a duration cannot be {written}"),
            _ if fixed.is_nan() => format!("a duration must be a number, but {written} is NaN"),
            _ => format!("a duration cannot be negative, but {written} is {fixed}"),
        };
        let help = "write 0 or more seconds, `random(1, 3)` for a time between two, or `inf` for ever";
        self.file.fail(Code::NumberOutOfRange, value.span, message, help)
    }

    pub fn count(&mut self, value: &Value, role: &str) -> Option<Expression> {
        let times = self.value(value, &Type::Int, role)?;
        match times.kind {
            ExpressionKind::Literal(Constant::Int(literal @ ..=0)) => {
                let help = "write 1 or more; `Forever`, `UntilSuccess` and `UntilFailure` go on without a count";
                self.file.fail(Code::CountBelowOne, times.span, format!("`{role}` cannot be {literal}"), help)
            }
            _ => Some(times),
        }
    }

    /// A value that is known without running anything.
    pub fn constant(&mut self, term: Term<'_>, ty: &Type, role: &str) -> Option<Constant> {
        let expression = self.argument_value(term, ty, role)?;
        self.fold(expression)
    }

    pub fn fold(&mut self, expression: Expression) -> Option<Constant> {
        // Where a scenario needs a fixed value, a parameter stands for its default.
        let default_of = |part: &Expression| match &part.kind {
            ExpressionKind::Parameter(_, it) if self.names.scope.is_scenario => it.tunable_default().map(Constant::raw),
            _ => None,
        };
        // Also where `&&` or `||` would skip it.
        let mut is_fixed = true;
        expression.walk(&mut |part| is_fixed &= part.kind.is_fixed() || default_of(part).is_some());
        let with_defaults = || expression.evaluate(&mut |part| default_of(part)).map(|raw| expression.ty.decode(raw));
        let Some(constant) = expression.constant().or_else(with_defaults).filter(|_| is_fixed) else {
            let message = "this can change while the behaviour runs, but a fixed value is needed here";
            let help = format!("use only literals, operators and `consts`, as in `{}`", example(&expression.ty));
            return self.file.fail(Code::OutOfPlace, expression.span, message, help);
        };
        if !self.names.scope.is_scenario {
            self.folded.push(expression);
        }
        Some(constant)
    }

    /// A value of this type, or one that widens to it.
    pub fn typed(&mut self, term: Term<'_>, ty: &Type, role: &str) -> Option<Expression> {
        let expression = self.term(term, Some(ty))?;
        self.coerce(expression, ty, role)
    }

    pub fn coerce(&mut self, expression: Expression, ty: &Type, role: &str) -> Option<Expression> {
        match (&expression.ty, ty) {
            (Type::Int, Type::Float) => Some(expression.widened()),
            (found, wanted) if found == wanted => Some(expression),
            _ => self.mismatch(&expression, ty, &if role.contains(' ') { role.into() } else { quoted(role) }),
        }
    }

    /// Looks for mistakes in a value whose type is unknown because of another. Alone, a name could be any variant.
    pub fn untyped(&mut self, term: Term<'_>) -> Option<Expression> {
        if term.is_number() || term.name().is_some() { None } else { self.term(term, Some(&Type::Float)) }
    }

    /// Reports that `what` needs another type than this value has.
    pub fn mismatch<T>(&mut self, found: &Expression, wanted: &Type, what: &str) -> Option<T> {
        let written = abridged(self.file.text(found.span));
        let is = match (&found.ty, wanted) {
            (Type::Float, Type::Int) => "can have a fraction (`Float`)".into(),
            _ => format!("is {}", described(&found.ty)),
        };
        let message = format!("{what} must be {}, but this {is}", described(wanted));
        let is_literal = matches!(found.kind, ExpressionKind::Literal(_));
        let help = match (&found.ty, wanted) {
            (_, Type::Bool) if is_literal => "write `true` or `false`".into(),
            (Type::Float, Type::Int) if is_literal => "write a number without a point".into(),
            (Type::Float, Type::Int) => format!("use a whole number, or drop the fraction with `int({written})`"),
            (Type::Int | Type::Float, Type::Bool) => format!("compare it, as in `\"{written} > 0\"`"),
            (Type::Handle, Type::Bool) => format!("compare it, as in `\"{written} != none\"`"),
            (Type::Enum(_), Type::Bool) => format!("compare it, as in `\"{written} == {}\"`", example(&found.ty)),
            (Type::Vec2 | Type::Vec3, Type::Float) => format!("take `length({written})`, or a part such as `.x`"),
            (_, Type::Handle) if self.names.scope.is_scenario => "write a whole number, or `none`".into(),
            (_, Type::Handle) => "only the game makes handles; write `none`, or a variable that holds one".into(),
            (_, Type::Enum(enumeration)) => format!("write {}", variants(enumeration)),
            _ => format!("write something like `{}`", example(wanted)),
        };
        self.file.fail(Code::WrongType, found.span, message, help)
    }

    /// Any value. The hint settles what a literal or a variant means, and is not enforced.
    pub fn term(&mut self, term: Term<'_>, hint: Option<&Type>) -> Option<Expression> {
        if self.size.is_exceeded {
            return None;
        } else if self.size.open_terms == EXPRESSION_LEVELS {
            return self.size.too_deep(self.file, term.span());
        }
        self.size.open_terms += 1;
        let expression = match term {
            Term::Ron(value) => self.ron_term(value, hint),
            Term::Inner(inner) => self.inner_term(inner, hint),
        };
        self.size.open_terms -= 1;
        expression
    }

    fn ron_term(&mut self, value: &Value, hint: Option<&Type>) -> Option<Expression> {
        match &value.kind {
            ValueKind::Text(_) => self.string(value.span, hint),
            ValueKind::Call(call) if call.name.is_some() => self.nested_call(&CallSite::of(value)?, hint),
            _ => self.ron_leaf(value, hint),
        }
    }

    fn ron_leaf(&mut self, value: &Value, hint: Option<&Type>) -> Option<Expression> {
        match &value.kind {
            ValueKind::Bool(truth) => Some(Expression::literal(Constant::Bool(*truth), value.span)),
            ValueKind::Number(number) => self.number(*number, value.span, hint),
            ValueKind::Name(text) => self.named_value(NameRef { text, span: value.span }, hint),
            _ => {
                let example = hint.map_or("1.5", example);
                let help = format!("write a name, an expression in quotes, or a literal like `{example}`");
                self.file.expected(value, &hint.map_or("a value".into(), described), help)
            }
        }
    }

    fn string(&mut self, literal: Span, hint: Option<&Type>) -> Option<Expression> {
        match written::parse(self.file.source.text(), literal) {
            Ok(inner) => self.inner_term(&inner, hint),
            Err(problem) => self.file.refuse(problem),
        }
    }

    fn inner_term(&mut self, inner: &written::Expression, hint: Option<&Type>) -> Option<Expression> {
        match &inner.kind {
            Written::Chain(first, links) => self.chain(first, links, hint, inner.span),
            Written::Call(name, arguments) => self.inner_call(name, arguments, hint, inner.span),
            Written::Members(base, names) => self.members(base.as_deref(), names, inner.span),
            Written::Negate(operand) => self.negation(operand, hint, inner.span),
            Written::Not(operand) => self.inversion(operand, inner.span),
            _ => self.inner_leaf(inner, hint),
        }
    }

    fn inner_leaf(&mut self, inner: &written::Expression, hint: Option<&Type>) -> Option<Expression> {
        let constant = match &inner.kind {
            Written::Bool(truth) => Constant::Bool(*truth),
            Written::Text(text) => Constant::Text(text.as_str().into()),
            Written::Number(number) => return self.number(*number, inner.span, hint),
            _ => return self.named_value(self.unbracketed(Term::Inner(inner).name()?), hint),
        };
        Some(Expression::literal(constant, inner.span))
    }

    /// The span of `(name)` takes in its brackets.
    fn unbracketed<'n>(&self, name: NameRef<'n>) -> NameRef<'n> {
        let start = self.file.text(name.span).find(name.text).map(|offset| name.span.range().start + offset);
        start.map_or(name, |start| NameRef { span: Span::from(start..start + name.text.len()), ..name })
    }

    fn inner_call(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expression> {
        self.nested_call(&CallSite::inner(name, arguments, span), hint)
    }

    /// The parser bounds the calls in one string, but not those around it.
    fn nested_call(&mut self, call: &CallSite<'_>, hint: Option<&Type>) -> Option<Expression> {
        if self.size.open_calls == EXPRESSION_BRACKETS {
            return self.size.too_many_brackets(self.file, call.name.span);
        }
        self.size.open_calls += 1;
        let expression = self.call_in_value(call, hint);
        self.size.open_calls -= 1;
        expression
    }

    fn number(&mut self, number: Number, span: Span, hint: Option<&Type>) -> Option<Expression> {
        let constant = match (number, hint) {
            (Number::Real { single, .. }, _) => Ok(Constant::Float(single)),
            (Number::Whole(whole), Some(Type::Handle)) if self.names.scope.is_scenario => {
                let handle = u64::try_from(whole).ok().map(Handle::new).filter(|&handle| handle != Handle::NONE);
                handle
                    .map(Constant::Handle)
                    .ok_or(("a `Handle`", "write `none`, or a number from 0 to 18446744073709551614"))
            }
            (Number::Whole(whole), _) => match i32::try_from(whole) {
                Ok(whole) => Ok(Constant::Int(whole)),
                Err(_) if hint == Some(&Type::Float) => Ok(Constant::Float(whole as f32)),
                Err(_) => Err(("an `Int`", "an `Int` is from -2147483648 to 2147483647; add `.0` to make a `Float`")),
            },
        };
        match constant {
            Ok(constant) => Some(Expression::literal(constant, span)),
            Err((ty, help)) => {
                let message = format!("{ty} cannot hold {}", quoted(self.file.text(span)));
                self.file.refuse(Problem::new(Code::NumberOutOfRange, span, message, help))
            }
        }
    }
}
