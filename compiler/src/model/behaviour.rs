//! What trees and graphs have in common.

use std::sync::Arc;

use super::{Constant, Declaration, Expression, Graph, Node, Parameter, Passing, Rename, Schema, Variable};
use crate::base::{Source, Span};

#[derive(Debug)]
pub struct Behaviour {
    pub source: Arc<Source>,
    /// The word `Tree` or `Graph`.
    pub span: Span,
    pub schema: Arc<Schema>,
    pub consts: Vec<Arc<Const>>,
    pub vars: Vec<Arc<Variable>>,
    pub parameters: Vec<Arc<Parameter>>,
    /// What was written for its `consts` and defaults, which the rest of the model holds only as values.
    pub folded: Vec<Expression>,
    pub renamed: Vec<Rename>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Tree(Node),
    Graph(Graph),
}

/// One of a behaviour's `consts`.
#[derive(Debug)]
pub struct Const {
    pub declaration: Declaration,
    pub value: Constant,
}

impl Behaviour {
    /// Whether it runs without a `Use` to give it arguments, and so gets a blob.
    pub fn stands_alone(&self) -> bool {
        self.parameters.iter().all(|parameter| matches!(parameter.passing, Passing::Optional(_)))
    }
}
