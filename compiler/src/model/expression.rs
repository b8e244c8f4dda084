//! Typed expressions, whose operators are the interpreter's own.

use std::sync::Arc;

use aicc_runtime::format::{Binary, Data, NodeId, Raw, StateId, Ternary, Unary};

use super::{Const, Constant, Declaration, Def, Event, Function, Parameter, Type, Variable};
use crate::base::Span;

#[derive(Clone, Debug)]
pub struct Expression {
    pub span: Span,
    pub ty: Type,
    pub kind: ExpressionKind,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    /// Also a default that stands in for an argument.
    Literal(Constant),
    Const(Arc<Const>),
    /// Only in another def or in a scenario. Everywhere else the checker has put the expression in its place.
    Def(Arc<Def>),
    Variable(Place),
    /// One of the tree's `params` that is not `Out`, with its position.
    Parameter(usize, Arc<Parameter>),
    /// A field of the latest such event, by position.
    EventField(Arc<Event>, usize),
    /// Of a condition or a query. The value of a list is its `count`.
    Ask(Call),
    /// A value, and what is done to it in turn. A list, so that a long sum is not a deep tree.
    Apply(Box<Expression>, Vec<Operation>),
    /// `a && b && c`
    All(Vec<Expression>),
    /// `a || b || c`
    Any(Vec<Expression>),
    /// The test, and the values for true and for false, which both have the type of the whole.
    If(Box<[Expression; 3]>),
    Ternary(Ternary, Box<[Expression; 3]>),
    /// Between two `Float`s.
    Random(Box<[Expression; 2]>),
    DeltaTime,
    TimeInState(StateName),
    In(StateName),
    CameFrom(StateName),
    /// Only in a scenario's `Assert`.
    Running(Arc<Function>),
}

/// Widening is an operation too, so both sides of an operator always have the types that it takes.
#[derive(Clone, Debug)]
pub enum Operation {
    Unary(Unary),
    /// The value so far is the left side.
    Binary(Binary, Expression),
    /// The value so far is the right side, as for `a > b`, which is `b < a`.
    Swapped(Binary, Expression),
}

/// Something that can be set.
#[derive(Clone, Debug)]
pub enum Place {
    Blackboard(Arc<Variable>),
    Group(Arc<Variable>),
    /// One of the behaviour's `vars`, with its position.
    Own(usize, Arc<Variable>),
    /// One of the tree's `params` that is `Out`, with its position.
    Out(usize, Arc<Parameter>),
    /// Only in a scenario: one of the `vars` of the file that a `Use` node or a state uses. The other id is `NONE`.
    Used {
        node: NodeId,
        state: StateId,
        variable: Arc<Variable>,
    },
}

#[derive(Clone, Debug)]
pub struct StateName {
    /// [`StateId::NONE`] for the state that gets the graph's `entries`, which only its user knows.
    pub id: StateId,
    /// Its whole path, which is empty for the graph itself.
    pub path: Arc<str>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: Arc<Function>,
    /// One for each parameter, in their order and of their types. That of an `Out` parameter is a
    /// [`Variable`](ExpressionKind::Variable), which may be a timer only if it goes to a subtree.
    pub arguments: Vec<Expression>,
}

impl Place {
    pub fn ty(&self) -> &Type {
        match self {
            Place::Blackboard(variable) | Place::Group(variable) | Place::Own(_, variable) => &variable.ty,
            Place::Out(_, parameter) => &parameter.ty,
            Place::Used { variable, .. } => &variable.ty,
        }
    }

    pub fn declaration(&self) -> &Declaration {
        match self {
            Place::Blackboard(variable) | Place::Group(variable) | Place::Own(_, variable) => &variable.declaration,
            Place::Out(_, parameter) => &parameter.declaration,
            Place::Used { variable, .. } => &variable.declaration,
        }
    }

    pub fn name(&self) -> &str {
        &self.declaration().name
    }
}

impl ExpressionKind {
    /// Whether it reads nothing that can change, apart from what the parts inside it do.
    pub(crate) fn is_fixed(&self) -> bool {
        use ExpressionKind::{All, Any, Apply, Const, If, Literal, Ternary};
        matches!(self, Literal(_) | Const(_) | Apply(..) | All(_) | Any(_) | If(_) | Ternary(..))
    }
}

impl Expression {
    /// Its value, if that is the same on every tick.
    pub fn constant(&self) -> Option<Constant> {
        match &self.kind {
            ExpressionKind::Literal(constant) => Some(constant.clone()),
            ExpressionKind::Const(declared) => Some(declared.value.clone()),
            // Bits would not do for a text.
            ExpressionKind::If(parts) => side_taken(parts, parts[0].constant()?.raw()).constant(),
            _ => self.evaluate(&mut |_| None).map(|raw| self.ty.decode(raw)),
        }
    }

    /// Works out literals, constants and operators, and asks `input` for all else, as far as it knows.
    pub fn evaluate(&self, input: &mut dyn FnMut(&Expression) -> Option<Raw>) -> Option<Raw> {
        match &self.kind {
            ExpressionKind::Literal(constant) => Some(constant.raw()),
            ExpressionKind::Const(declared) => Some(declared.value.raw()),
            ExpressionKind::Apply(first, operations) => {
                operations.iter().try_fold(first.evaluate(input)?, |value, operation| {
                    Some(match operation {
                        Operation::Unary(operator) => operator.apply(value),
                        Operation::Binary(operator, right) => operator.apply(value, right.evaluate(input)?),
                        Operation::Swapped(operator, left) => operator.apply(left.evaluate(input)?, value),
                    })
                })
            }
            ExpressionKind::All(terms) | ExpressionKind::Any(terms) => {
                let decisive = matches!(self.kind, ExpressionKind::Any(_));
                for term in terms {
                    if bool::from_raw(term.evaluate(input)?) == decisive {
                        return Some(decisive.to_raw());
                    }
                }
                Some((!decisive).to_raw())
            }
            ExpressionKind::If(parts) => side_taken(parts, parts[0].evaluate(input)?).evaluate(input),
            ExpressionKind::Ternary(operator, parts) => {
                Some(operator.apply(parts[0].evaluate(input)?, parts[1].evaluate(input)?, parts[2].evaluate(input)?))
            }
            _ => input(self),
        }
    }

    /// Visits it and everything inside it, in the order of evaluation but outer parts first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expression)) {
        visit(self);
        self.for_each_part(|part| part.walk(visit));
    }

    /// Visits the operands or arguments directly inside it, in the order of evaluation.
    pub fn for_each_part<'a>(&'a self, mut visit: impl FnMut(&'a Expression)) {
        match &self.kind {
            ExpressionKind::Apply(first, operations) => {
                visit(first);
                operations.iter().filter_map(Operation::operand).for_each(visit);
            }
            ExpressionKind::Ask(Call { arguments: parts, .. })
            | ExpressionKind::All(parts)
            | ExpressionKind::Any(parts) => parts.iter().for_each(visit),
            ExpressionKind::Random(ends) => ends.iter().for_each(visit),
            ExpressionKind::If(parts) | ExpressionKind::Ternary(_, parts) => parts.iter().for_each(visit),
            ExpressionKind::Def(def) => visit(&def.value),
            _ => {}
        }
    }
}

/// The value of an [`If`](ExpressionKind::If) whose test gave `answer`.
pub fn side_taken([_, if_true, if_false]: &[Expression; 3], answer: Raw) -> &Expression {
    if bool::from_raw(answer) { if_true } else { if_false }
}

impl Operation {
    pub fn operand(&self) -> Option<&Expression> {
        match self {
            Operation::Unary(_) => None,
            Operation::Binary(_, operand) | Operation::Swapped(_, operand) => Some(operand),
        }
    }
}
