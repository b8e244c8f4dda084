//! Which operator of the interpreter each written one is, for the types on its sides.

use aicc_runtime::format::{Binary, Unary};

use super::ExpressionChecker;
use super::def::add_term;
use crate::base::{Code, Problem, Span, quoted};
use crate::check::Symbol;
use crate::check::names::Wanted;
use crate::check::read::{Term, a_type};
use crate::model::{Expression, ExpressionKind, Operation, Type};
use crate::syntax::expression::{self as written, Link, Operator};

impl ExpressionChecker<'_> {
    pub fn chain(
        &mut self,
        first: &written::Expression,
        links: &[Link],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expression> {
        match links {
            [link, ..] if matches!(link.operator, Operator::And | Operator::Or) => self.logic(first, links, span),
            [link] if is_comparison(link.operator) => self.comparison(first, link, span),
            _ => self.arithmetic(first, links, hint, span),
        }
    }

    fn logic(&mut self, first: &written::Expression, links: &[Link], span: Span) -> Option<Expression> {
        let (mut terms, operator, mut is_whole) = (Vec::new(), links.first()?, true);
        let is_all = operator.operator == Operator::And;
        for operand in std::iter::once(first).chain(links.iter().map(|link| &link.operand)).map(Term::Inner) {
            let term = self.term(operand, None);
            match self.truth(term, "each side of", operator.span) {
                Some(term) => add_term(&mut terms, is_all, term, operand.name().is_some()),
                None => is_whole = false,
            }
        }
        let join = if is_all { ExpressionKind::All } else { ExpressionKind::Any };
        is_whole.then(|| Expression { span, ty: Type::Bool, kind: join(terms) })
    }

    fn truth(&mut self, operand: Option<Expression>, relation: &str, operator: Span) -> Option<Expression> {
        match operand? {
            operand if operand.ty == Type::Bool => Some(operand),
            operand => {
                self.mismatch(&operand, &Type::Bool, &format!("{relation} `{}`", self.file.text(operator).trim()))
            }
        }
    }

    fn comparison(&mut self, first: &written::Expression, link: &Link, span: Span) -> Option<Expression> {
        if let Some(problem) = self.negation_without_brackets(first, link) {
            return self.file.refuse(problem);
        }
        let sides = self.pair([Term::Inner(first), Term::Inner(&link.operand)]);
        self.combine(sides, link, span)
    }

    /// Two values that should be of one type. Each says what a literal or a variant in the other's place means.
    pub(super) fn pair(&mut self, mut terms: [Term<'_>; 2]) -> [Option<Expression>; 2] {
        let is_reversed = self.needs_hint(terms[0]);
        terms.rotate_left(usize::from(is_reversed));
        let mut sides = [self.term(terms[0], None), None];
        // Without the hint, a good literal or variant could look like a second mistake.
        if sides[0].is_some() || !self.needs_hint(terms[1]) {
            sides[1] = self.term(terms[1], sides[0].as_ref().map(|side| &side.ty));
        }
        sides.rotate_left(usize::from(is_reversed));
        sides
    }

    /// The problem with `not health < 20`, which reads well but negates `health` alone.
    fn negation_without_brackets(&self, first: &written::Expression, link: &Link) -> Option<Problem> {
        let written::ExpressionKind::Not(operand) = &first.kind else { return None };
        let not = self.file.text(Span { end: operand.span.start, ..first.span });
        let ty = Term::Inner(operand).name().and_then(|name| self.names.peek(name.text, Wanted::Value)?.ty());
        let is_equality = matches!(link.operator, Operator::Equal | Operator::NotEqual);
        if not.starts_with('(') || ty.map_or(is_equality, |ty| ty == Type::Bool) {
            return None;
        }
        let (operand_alone, comparison) = (quoted(self.file.text(operand.span)), operand.span.to(link.operand.span));
        let message = format!("`{}` applies to {operand_alone} alone, not to the comparison", not.trim());
        let fix = format!("{not}({})", self.file.text(comparison));
        let help = format!("put the comparison in brackets: {}", quoted(&fix));
        Some(Problem::new(Code::WrongType, first.span.to(comparison), message, help).with_fix(fix))
    }

    fn needs_hint(&self, term: Term<'_>) -> bool {
        let is_variant = |name: &str| matches!(self.names.peek(name, Wanted::Value), Some(Symbol::Variant(..)));
        term.is_number() || term.name().is_some_and(|name| is_variant(name.text))
    }

    fn arithmetic(
        &mut self,
        first: &written::Expression,
        links: &[Link],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expression> {
        let hint = hint.filter(|hint| **hint == Type::Float);
        let mut value = self.term(Term::Inner(first), hint);
        for link in links {
            let is_float = value.as_ref().is_none_or(|value| value.ty != Type::Int);
            let right = self.term(Term::Inner(&link.operand), if is_float { Some(&Type::Float) } else { hint });
            value = self.combine([value, right], link, span);
        }
        value
    }

    fn combine(&mut self, [left, right]: [Option<Expression>; 2], link: &Link, span: Span) -> Option<Expression> {
        let (left, right) = (left?, right?);
        let (left_type, right_type) = (left.ty.clone(), right.ty.clone());
        if let Some(value) = binary(left, link.operator, right) {
            return Some(value.at(span));
        }
        let symbol = self.file.text(link.span);
        let message = format!("`{symbol}` does not work on {} and {}", a_type(&left_type), a_type(&right_type));
        let either = |test: fn(&Type) -> bool| test(&left_type) || test(&right_type);
        let help = match link.operator {
            Operator::Equal | Operator::NotEqual if either(|ty| *ty == Type::Handle) => {
                "compare a `Handle` with `none` or with another `Handle`"
            }
            Operator::Equal | Operator::NotEqual if either(|ty| *ty == Type::Bool) => {
                "compare values of one type; what is true or false can also stand alone, or after `!`"
            }
            Operator::Equal | Operator::NotEqual if either(|ty| *ty == Type::Text) => {
                "compare values of one type; names and variants are written without `'`"
            }
            Operator::Equal | Operator::NotEqual => "compare values of one type",
            operator if is_comparison(operator) && either(is_vector) => {
                "compare its `length(..)`, or a part such as `.x`"
            }
            operator if is_comparison(operator) => "only numbers have an order; `==` and `!=` work on any type",
            _ if either(is_vector) => "add or subtract vectors of one size, and multiply or divide them by a number",
            _ if either(|ty| *ty == Type::Bool) => {
                "arithmetic needs numbers; join what is true or false with `&&` or `||`"
            }
            _ => "arithmetic needs numbers or vectors",
        };
        self.file.fail(Code::WrongType, link.span, message, help)
    }

    pub fn negation(&mut self, operand: &written::Expression, hint: Option<&Type>, span: Span) -> Option<Expression> {
        let operand = self.term(Term::Inner(operand), hint)?;
        let operator = match operand.ty {
            Type::Int => Unary::NegateInt,
            Type::Float => Unary::NegateFloat,
            Type::Vec2 | Type::Vec3 => Unary::NegateVector,
            _ => return self.mismatch(&operand, &Type::Float, "what follows `-`"),
        };
        let ty = operand.ty.clone();
        Some(operand.then(Operation::Unary(operator), ty).at(span))
    }

    pub fn inversion(&mut self, operand: &written::Expression, span: Span) -> Option<Expression> {
        let operator = Span { end: operand.span.start, ..span };
        let operand = self.term(Term::Inner(operand), None);
        Some(self.truth(operand, "what follows", operator)?.then(Operation::Unary(Unary::Not), Type::Bool).at(span))
    }
}

fn is_comparison(operator: Operator) -> bool {
    use Operator::*;
    matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Float)
}

pub fn is_vector(ty: &Type) -> bool {
    matches!(ty, Type::Vec2 | Type::Vec3)
}

/// Applies the first operator to two `Int`s, and the second to any other two numbers.
pub fn on_numbers(left: Expression, (on_ints, on_floats): (Binary, Binary), right: Expression) -> Expression {
    if left.ty == Type::Int && right.ty == Type::Int {
        left.then(Operation::Binary(on_ints, right), Type::Int)
    } else {
        left.widened().then(Operation::Binary(on_floats, right.widened()), Type::Float)
    }
}

/// `None` if the operator does not take these types.
fn binary(left: Expression, operator: Operator, right: Expression) -> Option<Expression> {
    use Binary::*;
    if is_comparison(operator) {
        return compare(left, operator, right);
    } else if is_number(&left.ty) && is_number(&right.ty) {
        return Some(match operator {
            Operator::Add => on_numbers(left, (AddInt, AddFloat), right),
            Operator::Subtract => on_numbers(left, (SubtractInt, SubtractFloat), right),
            Operator::Multiply => on_numbers(left, (MultiplyInt, MultiplyFloat), right),
            Operator::Remainder => on_numbers(left, (RemainderInt, RemainderFloat), right),
            _ => left.widened().then(Operation::Binary(DivideFloat, right.widened()), Type::Float),
        });
    }
    let ty = [&left.ty, &right.ty].into_iter().find(|ty| is_vector(ty))?.clone();
    let operation = match operator {
        Operator::Add if left.ty == right.ty => Operation::Binary(AddVector, right),
        Operator::Subtract if left.ty == right.ty => Operation::Binary(SubtractVector, right),
        Operator::Multiply if is_number(&left.ty) => Operation::Swapped(MultiplyVector, right),
        Operator::Multiply if is_number(&right.ty) => Operation::Binary(MultiplyVector, right.widened()),
        Operator::Divide if is_number(&right.ty) => Operation::Binary(DivideVector, right.widened()),
        _ => return None,
    };
    Some(left.widened().then(operation, ty))
}

fn compare(left: Expression, operator: Operator, right: Expression) -> Option<Expression> {
    use Binary::*;
    let (left, right) = if left.ty == right.ty { (left, right) } else { (left.widened(), right.widened()) };
    let (equal, order) = match left.ty {
        _ if left.ty != right.ty => return None,
        Type::Int => (Same, Some((LessInt, AtMostInt))),
        Type::Float => (EqualFloat, Some((LessFloat, AtMostFloat))),
        Type::Vec2 => (EqualVec2, None),
        Type::Vec3 => (EqualVec3, None),
        _ => (Same, None),
    };
    let operation = match operator {
        Operator::Less => Operation::Binary(order?.0, right),
        Operator::LessOrEqual => Operation::Binary(order?.1, right),
        Operator::Greater => Operation::Swapped(order?.0, right),
        Operator::GreaterOrEqual => Operation::Swapped(order?.1, right),
        _ => Operation::Binary(equal, right),
    };
    let verdict = left.then(operation, Type::Bool);
    Some(if operator == Operator::NotEqual { verdict.then(Operation::Unary(Unary::Not), Type::Bool) } else { verdict })
}
