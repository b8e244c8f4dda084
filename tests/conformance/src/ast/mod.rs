//! Behaviours and scenarios as data.

mod expr;
mod graph;
mod scenario;
mod tree;
mod walk;

pub use expr::{Call, Expr, Function, Operator};
pub use graph::{History, State, StateId, Target, Transition, Trigger};
pub use scenario::{Replacement, Scenario, Step, Style};
pub use tree::{Composite, CooldownStart, Decorator, Hook, Items, Node, Subtree};

use crate::value::{Name, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    pub declarations: Declarations,
    pub body: Body,
}

impl Behaviour {
    /// Its states in the order of the file, each with its path.
    pub fn states(&self) -> Vec<(String, &State)> {
        if let Body::Graph(graph) = &self.body { graph.descendants() } else { Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Tree(Node),
    Graph(Box<State>),
}

/// The names that one file adds to those of the schema.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    pub params: Vec<Param>,
    pub consts: Vec<(Name, Value)>,
    pub vars: Vec<Variable>,
}

impl Declarations {
    pub fn param(&self, name: Name) -> Param {
        *self.params.iter().find(|param| param.name == name).expect("the parameter is declared")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variable {
    /// A name, a type and a default.
    Plain(Name, Type, Option<Value>),
    Timer(Name),
}

impl Variable {
    pub fn name(&self) -> Name {
        let (Variable::Plain(name, ..) | Variable::Timer(name)) = self;
        name
    }

    pub fn ty(&self) -> Type {
        match self {
            Variable::Plain(_, ty, _) => *ty,
            Variable::Timer(_) => Type::Float,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Param {
    pub name: Name,
    pub ty: Type,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    Required,
    Optional(Value),
    Out,
}
