//! The expressions that designers write inside strings.

mod lexer;
mod mistakes;
mod parser;

pub use self::parser::parse;
use super::{Name, Number};
use crate::base::Span;

/// An expression, before names and types are known.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    /// Its place in the file, not in the string.
    pub span: Span,
    /// What it is.
    pub kind: ExpressionKind,
}

/// The forms of an [`Expression`].
#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionKind {
    /// `true` or `false`.
    Bool(bool),
    /// A number. A minus directly before it is part of it, so that the least `Int` can be written.
    Number(Number),
    /// `'text'`
    Text(String),
    /// A bare name.
    Name(String),
    /// `value.x.y`, `Stance.Crouch`, `hit.amount` or `Combat.Melee`. Without a base it is `.Idle`.
    Members(Option<Box<Expression>>, Vec<Name>),
    /// `name(a, b)` or `name(x: a, y: b)`.
    Call(Name, Vec<Argument>),
    /// `-value`
    Negate(Box<Expression>),
    /// `!value` or `not value`
    Not(Box<Expression>),
    /// Operators of one precedence, grouped from the left. A list, so that a long sum is not a deep tree.
    Chain(Box<Expression>, Vec<Link>),
}

/// One argument of a call.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// `None` if it is positional.
    pub name: Option<Name>,
    /// Its value.
    pub value: Expression,
}

/// An operator of a chain, and its right side.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The operator.
    pub operator: Operator,
    /// Where the operator is.
    pub span: Span,
    /// Its right side.
    pub operand: Expression,
}

/// An operator with two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}
