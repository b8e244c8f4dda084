//! The nodes of a tree.

use super::{Call, Declarations, Expr};
use crate::schema::Token;
use crate::value::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Composite(Composite, Vec<Node>),
    Random(Vec<(Expr, Node)>),
    Utility {
        options: Vec<(Expr, Node)>,
        inertia: Option<Expr>,
    },
    Decorated(Decorator, Box<Node>),
    Use(Box<Subtree>, Vec<(Name, Expr)>),
    If(Expr),
    Condition(Call),
    /// With its `within`.
    Got(Name, Option<Expr>),
    Chance(Expr),
    Wait(Expr),
    WaitUntil(Expr),
    Action(Call),
    Hook(Hook),
    Best {
        items: Items,
        score: Expr,
        filter: Option<Expr>,
    },
    Succeed,
    Fail,
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Composite {
    Sequence,
    Steps,
    Resume,
    Selector,
    TryInOrder,
    Shuffle,
    Cycle,
    Parallel,
    Any,
    Race,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decorator {
    Not,
    AlwaysSucceed,
    AlwaysFail,
    Repeat(Expr),
    Retry(Expr),
    Forever,
    UntilSuccess,
    UntilFailure,
    ForEach(Items),
    Timeout(Expr),
    Cooldown(Expr, CooldownStart),
    MaxSuccesses(Expr),
    Commit,
    WithToken(Token),
    Finally(Vec<Hook>),
    Every(Expr, Vec<Hook>),
    Named(String),
}

/// A list, and the variable that its items pass through.
#[derive(Clone, Debug, PartialEq)]
pub struct Items {
    /// An [`Expr::Name`], as an `Out` argument is.
    pub into: Expr,
    pub among: Call,
}

impl Items {
    pub fn variable(&self) -> Name {
        let Expr::Name(variable) = self.into else { panic!("items go into a variable") };
        variable
    }
}

impl Decorator {
    pub fn around(self, node: Node) -> Node {
        Node::Decorated(self, Box::new(node))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CooldownStart {
    OnAnyEnd,
    OnSuccess,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hook {
    Instant(Call),
    Set(Name, Expr),
    Raise(Name),
    When(Expr, Vec<Hook>, Vec<Hook>),
}

/// The contents of the file that a `Use` names. Equal subtrees are printed as one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Subtree {
    pub declarations: Declarations,
    pub root: Node,
}

impl Node {
    pub fn is_test(&self) -> bool {
        match self {
            Node::Condition(_) | Node::If(_) => true,
            Node::Composite(Composite::Sequence | Composite::Selector, nodes) => nodes.iter().all(Node::is_test),
            Node::Decorated(Decorator::Not | Decorator::Named(_), node) => node.is_test(),
            Node::Use(subtree, _) => subtree.root.is_test(),
            _ => false,
        }
    }
}
