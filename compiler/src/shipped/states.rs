//! Where to tell of a state that is gone, and which new one it may have become.

use aicc_runtime::forecast::Part;
use aicc_runtime::format::{Container, IdRange, NodeId, StateId};

use super::{ACCEPT, Advisor};
use crate::model::Site;

impl Advisor<'_> {
    /// Whether nothing is known to be an old state, so that all that is active in it is lost too.
    pub(super) fn is_lost_with_its_contents(&self, old: StateId) -> bool {
        let is_gone = self.forecast.heir(old).is_none_or(|heir| self.forecast.is_new(Part::State(heir)));
        old != StateId::ROOT && is_gone
    }

    pub(super) fn state_gone(&mut self, old: StateId) -> (Site, String) {
        let name = shortest_name(self.old, old);
        let Some(successor) = self.forecast.heir(old).or_else(|| self.likeliest_successor(old)) else {
            let help = format!("it is gone from here; if `{name}` has a new name, say so in `renamed`; {ACCEPT}");
            return (self.place_of_state(old), help);
        };
        self.offered_parts.insert(Part::State(successor));
        self.rename(&self.state_site(successor), &name, &shortest_name(self.new, successor))
    }

    /// The new state that holds what an old one held, or else the first new one among its siblings.
    fn likeliest_successor(&self, old: StateId) -> Option<StateId> {
        let (forecast, before, after) = (self.forecast, self.old.states(), self.new.states());
        let is_free = |&state: &StateId| {
            let is_heir = || before.ids().any(|it| forecast.heir(it) == Some(state));
            forecast.is_new(Part::State(state)) && !self.offered_parts.contains(&Part::State(state)) && !is_heir()
        };
        let by_children = before.children(old).filter_map(|child| Some(after.parent(forecast.heir(child)?)));
        let IdRange { first, count } = self.old.nodes().subtree(before.row(old)?.tree);
        let by_nodes = (first..).take(count.into()).filter_map(|node| {
            let root = self.new.nodes().lineage(forecast.partner(NodeId(node))?).last();
            self.expansion.state_ids().find(|&state| self.expansion[state].tree == root)
        });
        let siblings = forecast.heir(before.parent(old)).into_iter().flat_map(|parent| after.children(parent));
        let hooks = |blob: Container<'_>, state: StateId| blob.state_hooks().get(usize::from(state.0) - 1);
        let (alike, others): (Vec<_>, Vec<_>) = siblings.partition(|&it| hooks(self.new, it) == hooks(self.old, old));
        by_children.chain(by_nodes).chain(alike).chain(others).find(|it| *it != StateId::ROOT && is_free(it))
    }

    /// Where an old state is now. For one that is gone, that is the nearest of its siblings, or else a state around it.
    pub(super) fn place_of_state(&self, old: StateId) -> Site {
        let states = self.old.states();
        let nearest = states.lineage(old).find_map(|state| {
            let later = states.children(states.parent(state)).filter(|&it| it > state);
            let earlier = states.children_reversed(states.parent(state)).filter(|&it| it < state);
            [state].into_iter().chain(later).chain(earlier).find_map(|it| self.forecast.heir(it))
        });
        self.state_site(nearest.unwrap_or(StateId::ROOT))
    }
}

/// A state's name, after as many of those around it as it takes to mean no other state.
fn shortest_name(blob: Container<'_>, state: StateId) -> String {
    let states = blob.states();
    let names = |state| {
        let rows = states.lineage(state).filter(|&it| it != StateId::ROOT).filter_map(|it| states.row(it));
        rows.map(|row| blob.strings().get(row.name))
    };
    let shared = |other| names(other).zip(names(state)).take_while(|(one, other)| one == other).count();
    let needed = states.ids().filter(|&other| other != state).map(shared).max().unwrap_or(0) + 1;
    let mut path: Vec<_> = names(state).take(needed).collect();
    path.reverse();
    path.join(".")
}
