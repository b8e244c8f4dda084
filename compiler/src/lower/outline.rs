//! A behaviour's nodes in pre-order, with each `Use` expanded, and what is known of each before any code exists.

use std::ops::{Index, IndexMut};

use aicc_runtime::format::{NodeId, NodeKind, Raw, Run, StateId};

use crate::model::{Behaviour, Body, CooldownStart, Decorator, Expression, ExpressionKind, Form, Node, Place};

/// The behaviour itself, or one `Use` of a subtree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(pub usize);

impl ScopeId {
    pub const TOP: ScopeId = ScopeId(0);
}

pub(crate) struct Scope<'a> {
    pub behaviour: &'a Behaviour,
    /// The `Use`, and its path.
    pub owner: Option<(NodeId, &'a str)>,
    caller: ScopeId,
    arguments: &'a [Expression],
}

/// An expression, and the scope whose variables and parameters it means.
#[derive(Clone, Copy)]
pub(crate) struct Scoped<'a> {
    pub expression: &'a Expression,
    pub scope: ScopeId,
}

impl Scoped<'_> {
    /// A part of the same expression.
    pub fn part(self, expression: &Expression) -> Scoped<'_> {
        Scoped { expression, scope: self.scope }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub node: &'a Node,
    pub kind: NodeKind,
    pub scope: ScopeId,
    pub parent: NodeId,
    /// The node and all inside it.
    pub run: Run,
    /// The root of its lane.
    pub lane: NodeId,
    pub is_test: bool,
    /// It can give `Running`.
    pub can_run: bool,
    pub holds_commit: bool,
    /// Halting it may run hooks or start a cooldown.
    pub holds_cleanup: bool,
    /// What may be running in its lane while it is tried, in the later branches of the `Selector`s around it.
    pub rivals: Rivals,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rivals {
    None,
    /// Halting them only tells the game.
    Plain,
    WithCleanup,
}

impl<'a> Placed<'a> {
    pub fn end(&self) -> u16 {
        self.run.first + self.run.count
    }

    /// All inside the node.
    pub fn inside(&self) -> Run {
        Run::between(self.run.first + 1, self.end())
    }

    pub fn scoped(&self, expression: &'a Expression) -> Scoped<'a> {
        Scoped { expression, scope: self.scope }
    }

    fn as_rival(&self) -> Rivals {
        match (self.can_run, self.holds_cleanup) {
            (false, _) => Rivals::None,
            (true, false) => Rivals::Plain,
            (true, true) => Rivals::WithCleanup,
        }
    }
}

pub(crate) struct Outline<'a> {
    nodes: Vec<Placed<'a>>,
    pub scopes: Vec<Scope<'a>>,
    /// For each state, the root of its tree, if it has one.
    pub state_trees: Vec<NodeId>,
}

impl<'a> Index<NodeId> for Outline<'a> {
    type Output = Placed<'a>;

    fn index(&self, node: NodeId) -> &Placed<'a> {
        &self.nodes[usize::from(node.0) - 1]
    }
}

impl IndexMut<NodeId> for Outline<'_> {
    fn index_mut(&mut self, node: NodeId) -> &mut Self::Output {
        &mut self.nodes[usize::from(node.0) - 1]
    }
}

impl<'a> Outline<'a> {
    /// `defaults` stand in for the arguments of the behaviour's own parameters.
    pub fn new(behaviour: &'a Behaviour, defaults: &'a [Expression]) -> Self {
        let top = Scope { behaviour, owner: None, caller: ScopeId::TOP, arguments: defaults };
        let mut outline = Outline { nodes: Vec::new(), scopes: vec![top], state_trees: Vec::new() };
        let mut place = |root| outline.place(root, ScopeId::TOP, NodeId::NONE);
        match &behaviour.body {
            Body::Tree(root) => _ = place(root),
            Body::Graph(graph) => {
                let trees = graph.states.iter().map(|state| state.tree.as_ref().map_or(NodeId::NONE, &mut place));
                outline.state_trees = trees.collect();
            }
        }
        outline.ids().for_each(|node| outline.find_rivals_of_children(node));
        outline
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (1..=self.nodes.len() as u16).map(NodeId)
    }

    pub fn state_tree(&self, state: StateId) -> NodeId {
        self.state_trees[usize::from(state.0) - 1]
    }

    pub fn children(&self, parent: NodeId) -> Vec<NodeId> {
        let within = |number: u16| (number < self[parent].end()).then_some(NodeId(number));
        std::iter::successors(within(parent.0 + 1), |&child| within(self[child].end())).collect()
    }

    fn place(&mut self, node: &'a Node, scope: ScopeId, parent: NodeId) -> NodeId {
        use NodeKind::*;
        let (id, kind) = (NodeId(self.nodes.len() as u16 + 1), node.kind());
        let starts_lane = parent == NodeId::NONE || self[parent].kind.is_parallel();
        let mut placed = Placed {
            node,
            kind,
            scope,
            parent,
            run: Run::only(id.0),
            lane: if starts_lane { id } else { self[parent].lane },
            is_test: Node::may_be_test(kind),
            can_run: matches!(
                kind,
                Action | Wait | WaitUntil | Hold | Repeat | Retry | Forever | UntilSuccess | UntilFailure
            ),
            holds_commit: kind == Commit,
            holds_cleanup: matches!(
                node.form,
                Form::Decorated(Decorator::Finally(_) | Decorator::Cooldown(_, CooldownStart::OnAnyEnd), _)
            ),
            rivals: Rivals::None,
        };
        self.nodes.push(placed);
        let mut inner = scope;
        if let Form::Use(used) = &node.form {
            inner = ScopeId(self.scopes.len());
            let owner = Some((id, used.path.as_str()));
            self.scopes.push(Scope { behaviour: &used.tree, owner, caller: scope, arguments: &used.arguments });
        }
        for child in node.children() {
            let child = self.place(child, inner, id);
            let child = &self[child];
            placed.run.count += child.run.count;
            placed.is_test &= child.is_test;
            placed.can_run |= child.can_run;
            placed.holds_commit |= child.holds_commit;
            placed.holds_cleanup |= child.holds_cleanup;
        }
        self[id] = placed;
        id
    }

    fn find_rivals_of_children(&mut self, parent: NodeId) {
        let Placed { kind, mut rivals, .. } = self[parent];
        if kind.is_parallel() {
            return;
        }
        for child in self.children(parent).into_iter().rev() {
            self[child].rivals = rivals;
            if kind == NodeKind::Selector {
                rivals = rivals.max(self[child].as_rival());
            }
        }
    }

    /// Follows a parameter to its argument, through any number of subtrees.
    pub fn resolve<'e>(&self, mut value: Scoped<'e>) -> Scoped<'e>
    where
        'a: 'e,
    {
        while let ExpressionKind::Parameter(position, _) | ExpressionKind::Variable(Place::Lent(position, _)) =
            value.expression.kind
        {
            value = self.argument(value.scope, position);
        }
        value
    }

    pub fn argument(&self, scope: ScopeId, position: usize) -> Scoped<'a> {
        let Scope { caller, arguments, .. } = self.scopes[scope.0];
        Scoped { expression: &arguments[position], scope: caller }
    }

    /// The value, if with its arguments in place it is the same on every tick.
    pub fn constant(&self, value: Scoped<'_>) -> Option<Raw> {
        let value = self.resolve(value);
        value.expression.evaluate(&mut |input| match input.kind {
            ExpressionKind::Parameter(..) => self.constant(value.part(input)),
            _ => None,
        })
    }

    /// Whether computing the value calls the game.
    pub fn asks(&self, value: Scoped<'_>) -> bool {
        let mut asks = false;
        value.expression.walk(&mut |part| match part.kind {
            ExpressionKind::Ask(_) => asks = true,
            ExpressionKind::Parameter(..) => asks = asks || self.asks(self.resolve(value.part(part))),
            _ => {}
        });
        asks
    }
}
