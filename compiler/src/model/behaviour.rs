//! What trees and graphs have in common.

use std::sync::Arc;

use super::{Constant, Declaration, Expression, Graph, Node, Parameter, Passing, Rename, Schema, State, Variable};
use crate::base::{Source, Span};

#[derive(Debug)]
pub struct Behaviour {
    pub source: Arc<Source>,
    /// The word `Tree` or `Graph`.
    pub span: Span,
    pub schema: Arc<Schema>,
    pub consts: Vec<Arc<Const>>,
    pub vars: Vec<Arc<Variable>>,
    pub defs: Vec<Arc<Def>>,
    /// Those of its `params` that are values.
    pub parameters: Vec<Arc<Parameter>>,
    pub node_parameters: Vec<Arc<NodeParameter>>,
    /// For each node parameter, what runs if no user gives one.
    pub node_defaults: Vec<Option<Node>>,
    /// What is written but stands nowhere else in the model: its `consts` and defaults, and the names of defs that it reads.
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

/// One of a behaviour's `params` that takes a node.
#[derive(Debug)]
pub struct NodeParameter {
    pub declaration: Declaration,
    pub has_default: bool,
}

/// Another file with its arguments: the tree of a `Use`, or the graph of a state's `use`.
#[derive(Debug)]
pub struct Use {
    /// The `Use`, or the path after `use`.
    pub span: Span,
    /// As it is written, but with forward slashes.
    pub path: String,
    pub behaviour: Arc<Behaviour>,
    /// As those of a [`Call`](super::Call).
    pub arguments: Vec<Expression>,
    /// The brackets of its `args`, which is also where the defaults among them stand.
    pub arguments_span: Span,
    /// For each node parameter, the node that is given.
    pub nodes: Vec<Option<Node>>,
}

/// One of a behaviour's `defs`.
#[derive(Debug)]
pub struct Def {
    pub declaration: Declaration,
    /// It points to the defs that it reads, so it stays small however they multiply.
    pub value: Expression,
    /// How many operands and operators it has once it is written out.
    pub operations: usize,
    /// How deep it then is.
    pub levels: usize,
}

impl Behaviour {
    /// Whether it runs without a user to give it arguments, and so gets a blob.
    pub fn stands_alone(&self) -> bool {
        self.parameters.iter().all(|parameter| matches!(parameter.passing, Passing::Optional(_)))
            && self.node_parameters.iter().all(|parameter| parameter.has_default)
    }

    /// The states that are written in its file. A tree has none.
    pub fn states(&self) -> &[State] {
        if let Body::Graph(graph) = &self.body { &graph.states } else { &[] }
    }

    /// The nodes that are written in its body, arguments included, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let root = if let Body::Tree(root) = &self.body { Some(root) } else { None };
        root.into_iter().chain(self.states().iter().flat_map(State::roots)).flat_map(Node::with_descendants)
    }
}
