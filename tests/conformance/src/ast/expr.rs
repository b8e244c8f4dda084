//! Expressions.

use super::StateId;
use crate::value::{Name, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Value),
    /// A variable, a constant or a parameter.
    Name(Name),
    Dt,
    EventData {
        event: Name,
        field: Name,
    },
    /// A condition or a query.
    Ask(Call),
    /// Of the items in a list.
    Count(Call),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    /// `.x`, `.y` or `.z`, by index.
    Component(Box<Expr>, usize),
    Function(Function, Vec<Expr>),
    /// The test, and two values of just the same type.
    If(Box<[Expr; 3]>),
    TimeInState,
    In(StateId),
    CameFrom(StateId),
    /// Only in a scenario's `Assert`.
    Running(Name),
}

impl Expr {
    pub fn int(number: i32) -> Expr {
        Expr::Literal(Value::Int(number))
    }

    pub fn float(number: f32) -> Expr {
        Expr::Literal(Value::Float(number))
    }

    pub fn binary(left: Expr, operator: Operator, right: Expr) -> Expr {
        Expr::Binary(Box::new(left), operator, Box::new(right))
    }
}

/// Something that the schema declares, with the arguments that are given, in the order of its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: Name,
    pub args: Vec<(Name, Expr)>,
}

impl Call {
    pub fn arg(&self, param: Name) -> Option<&Expr> {
        self.args.iter().find(|(name, _)| *name == param).map(|(_, arg)| arg)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Min,
    Max,
    Clamp,
    Int,
    Length,
    Distance,
    Vec2,
    Vec3,
    Random,
    Sign,
    Sqrt,
    Lerp,
    MoveTowards,
    Dot,
    Normalize,
}
