//! The nodes, each with what follows from those inside it and around it.

use std::ops::Index;

use aicc_runtime::format::{IdRange, NodeId, NodeKind, StateId};

use super::{Expansion, Owner, Properties, ScopeId, Scoped};
use crate::model::{Body, Expression, Form, Node};

pub struct ExpandedNode<'a> {
    pub written: &'a Node,
    pub kind: NodeKind,
    pub properties: Properties,
    pub scope: ScopeId,
    pub parent: NodeId,
    /// The child of a `Use` is the root of its subtree.
    pub children: Vec<NodeId>,
    /// The node and all inside it.
    pub ids: IdRange,
    /// The root of its lane.
    pub lane: NodeId,
    /// It only asks, so a `Sequence` checks it again while a later child runs.
    pub is_test: bool,
    /// It can give `Running`.
    pub can_run: bool,
    pub holds_commit: bool,
    /// Halting it may run hooks, start a cooldown or give a token back.
    pub holds_cleanup: bool,
    pub preemptible: Preemptible,
}

/// What may be running in a node's lane while the node is tried, in later branches of the `Selector`s around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preemptible {
    Nothing,
    /// Halting it only tells the game.
    Plain,
    WithCleanup,
}

impl<'a> ExpandedNode<'a> {
    /// Its descendants.
    pub fn inside(&self) -> IdRange {
        IdRange::between(self.ids.first + 1, self.ids.end())
    }

    pub fn scoped(&self, expression: &'a Expression) -> Scoped<'a> {
        Scoped { expression, scope: self.scope }
    }

    /// Its duration or its count.
    pub fn limit(&self) -> Option<Scoped<'a>> {
        self.written.contents().limit.map(|limit| self.scoped(limit))
    }
}

impl<'a> Index<NodeId> for Expansion<'a> {
    type Output = ExpandedNode<'a>;

    fn index(&self, node: NodeId) -> &ExpandedNode<'a> {
        &self.nodes[usize::from(node.0) - 1]
    }
}

impl<'a> Expansion<'a> {
    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (1..=self.nodes.len() as u16).map(NodeId)
    }

    /// The node and all inside it.
    pub fn within(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (node.0..self[node].ids.end()).map(NodeId)
    }

    /// The nodes around a node, innermost first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let parent = |&node: &NodeId| Some(self[node].parent).filter(|&parent| parent != NodeId::NONE);
        std::iter::successors(parent(&node), parent)
    }

    fn node_mut(&mut self, node: NodeId) -> &mut ExpandedNode<'a> {
        &mut self.nodes[usize::from(node.0) - 1]
    }

    pub(super) fn add_node(&mut self, written: &'a Node, scope: ScopeId, parent: NodeId) -> NodeId {
        let (written, scope) = self.resolve_node(written, scope);
        let (id, kind, properties) = (NodeId(self.nodes.len() as u16 + 1), written.kind(), Properties::of(written));
        let starts_lane = parent == NodeId::NONE || self[parent].kind.is_parallel();
        self.nodes.push(ExpandedNode {
            written,
            kind,
            properties,
            scope,
            parent,
            children: Vec::new(),
            ids: IdRange::only(id.0),
            lane: if starts_lane { id } else { self[parent].lane },
            is_test: properties.may_be_test,
            can_run: properties.runs_itself,
            holds_commit: kind == NodeKind::Commit,
            holds_cleanup: properties.cleanup.is_some(),
            preemptible: Preemptible::Nothing,
        });
        let (children, scope) = if let Form::Use(used) = &written.form
            && let Body::Tree(root) = &used.behaviour.body
        {
            (std::slice::from_ref(root), self.add_scope(Owner { used, node: id, state: StateId::NONE }, scope))
        } else {
            (written.contents().children, scope)
        };
        for child in children {
            let child = self.add_node(child, scope, id);
            let ExpandedNode { ids, is_test, can_run, holds_commit, holds_cleanup, .. } = self[child];
            let node = self.node_mut(id);
            node.children.push(child);
            node.ids.count += ids.count;
            node.is_test &= is_test;
            node.can_run |= can_run;
            node.holds_commit |= holds_commit;
            node.holds_cleanup |= holds_cleanup;
        }
        id
    }

    pub(super) fn mark_preemptible(&mut self) {
        for parent in self.node_ids() {
            let ExpandedNode { kind, properties, mut preemptible, .. } = self[parent];
            for child in self[parent].children.clone().into_iter().rev().filter(|_| !kind.is_parallel()) {
                let child = self.node_mut(child);
                child.preemptible = preemptible;
                if properties.preempts && child.can_run {
                    let own = if child.holds_cleanup { Preemptible::WithCleanup } else { Preemptible::Plain };
                    preemptible = preemptible.max(own);
                }
            }
        }
    }
}
