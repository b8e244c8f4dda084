//! Finds the states and nodes that could be active at once and no longer can, such as layers that became alternatives.
//!
//! To go on, each needs the states and nodes around it in the new behaviour to choose the child that leads to it. Two
//! are rivals if they need one parent to choose different children.

use alloc::collections::BTreeMap;

use super::{Forecast, Part};
use crate::format::{NodeId, NodeKind, StateId, StateKind};

/// By a new parent and its child, an old part that needs that choice.
type Choices = BTreeMap<(Part, Part), Part>;

/// Each old part that would have to give way, with one that it would give way to.
pub(super) fn find(forecast: &Forecast<'_>) -> BTreeMap<Part, Part> {
    let mut search = Search { forecast, rivals: BTreeMap::new() };
    if forecast.old.blob.is_graph() {
        search.state(StateId::ROOT);
    } else {
        search.node(NodeId::ROOT);
    }
    search.rivals
}

/// Goes through the old behaviour in the order in which an agent is placed, where the first to choose wins.
struct Search<'a> {
    forecast: &'a Forecast<'a>,
    rivals: BTreeMap<Part, Part>,
}

impl Search<'_> {
    fn state(&mut self, state: StateId) -> Choices {
        let (old, new) = (self.forecast.old.blob.states(), self.forecast.new.blob.states());
        let mut choices = Choices::new();
        let Some(row) = old.row(state) else { return choices };
        for child in old.children_reversed(state) {
            let inner = self.state(child);
            self.add(&mut choices, inner, row.kind == StateKind::Layers);
        }
        let tree = self.node(row.tree);
        self.add(&mut choices, tree, true);

        let path = self.forecast.heir(state).into_iter().flat_map(|heir| new.lineage(heir));
        let chosen = path.filter(|&it| new.row(new.parent(it)).is_some_and(|parent| parent.kind != StateKind::Layers));
        let own = chosen.map(|it| ((Part::State(new.parent(it)), Part::State(it)), Part::State(state)));
        self.add(&mut choices, own.collect(), true);
        choices
    }

    fn node(&mut self, node: NodeId) -> Choices {
        let (old, new) = (self.forecast.old.blob.nodes(), self.forecast.new.blob.nodes());
        let mut choices = Choices::new();
        let Some(row) = old.row(node) else { return choices };
        for child in old.children_reversed(node) {
            let inner = self.node(child);
            self.add(&mut choices, inner, row.kind.is_parallel());
        }
        if old.subtree(node).count == 1 && self.can_run(node) {
            let path = self.forecast.partner(node).into_iter().flat_map(|partner| new.lineage(partner));
            let chosen = path.filter(|&it| new.row(new.parent(it)).is_some_and(|parent| !parent.kind.is_parallel()));
            choices.extend(chosen.map(|it| ((Part::Node(new.parent(it)), Part::Node(it)), Part::Node(node))));
        }
        choices
    }

    fn can_run(&self, leaf: NodeId) -> bool {
        let kind = self.forecast.old.blob.nodes().row(leaf).map(|row| row.kind);
        matches!(kind, Some(NodeKind::Action | NodeKind::Wait | NodeKind::WaitUntil | NodeKind::Hold))
    }

    fn add(&mut self, earlier: &mut Choices, later: Choices, are_active_at_once: bool) {
        for (&(parent, child), &loser) in later.iter().filter(|_| are_active_at_once) {
            let mut of_parent = earlier.range((parent, Part::State(StateId(0)))..).take_while(|(it, _)| it.0 == parent);
            if let Some((_, &winner)) = of_parent.find(|(it, _)| it.1 != child) {
                self.rivals.insert(loser, winner);
            }
        }
        earlier.extend(later);
    }
}
