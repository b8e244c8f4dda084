//! The nodes that go through the items of a list.

use super::agent::{Agent, Site};
use super::tree::NodeIndex;
use crate::ast::{Expr, Items};
use crate::value::{Status, Value};

impl Agent<'_> {
    pub fn tick_best(&mut self, items: &Items, score: &Expr, filter: Option<&Expr>, site: Site) -> Status {
        let variable = items.variable();
        let before = self.read(variable, site);
        let mut best: Option<(Value, f32)> = None;
        for &item in self.ask_for_list(&items.among, site) {
            self.assign(variable, item, site);
            if filter.is_none_or(|filter| self.evaluate(filter, site).bool()) {
                let score = self.evaluate(score, site).float();
                if !score.is_nan() && best.is_none_or(|(_, highest)| score > highest) {
                    best = Some((item, score));
                }
            }
        }
        self.assign(variable, before, site);
        let Some((winner, _)) = best else { return Status::Failure };
        self.interrupt();
        self.set(variable, winner, site);
        Status::Success
    }

    /// The item for the round that a `ForEach` has come to.
    pub fn next_item(&mut self, id: NodeIndex, items: &Items) -> Option<Value> {
        self.ask_for_list(&items.among, self.nodes[id].site).get(self.nodes[id].visit.rounds).copied()
    }

    /// Sets the variable for a round of a `ForEach`, unless no item is left.
    pub fn take_next_item(&mut self, id: NodeIndex, items: &Items) -> bool {
        let Some(item) = self.next_item(id, items) else { return false };
        self.interrupt();
        self.set(items.variable(), item, self.nodes[id].site);
        true
    }
}
