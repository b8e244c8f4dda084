//! Pairs the states of two graphs, by their names and then by their places.

use alloc::vec;
use alloc::vec::Vec;

use super::{Pairing, Pairs, pair_by_key};
use crate::format::{Container, NodeId, Routine, State, StateId};
use crate::limits;
use crate::migrate::renames::Renames;

pub(in crate::migrate) struct StateMatches {
    /// Each old state with the one that its agents go on in.
    heirs: Pairs<State>,
    /// By old state: its heir only stands in its place, so the one is left and the other entered.
    is_replaced: Vec<bool>,
}

impl StateMatches {
    /// For what has no states.
    pub fn none() -> StateMatches {
        StateMatches { heirs: Pairs::none(0, 0), is_replaced: Vec::new() }
    }

    pub fn new(
        old: Container<'_>,
        new: Container<'_>,
        renames: &Renames<'_>,
        is_same_tree: impl Fn(NodeId, NodeId) -> bool,
    ) -> StateMatches {
        let (old_states, new_states) = (old.states(), new.states());
        let mut matcher = Matcher { old, new, pairs: Pairs::none(old_states.len(), new_states.len()) };
        let mut is_replaced = vec![false; old_states.len() + 1];
        if old.is_graph() && new.is_graph() {
            matcher.pairs.insert(StateId::ROOT, StateId::ROOT);
            matcher.pairs.insert_all(old_states.ids().filter_map(|id| Some((id, renames.state(id)?))));
            let [before, after] = [old, new].map(|blob| blob.states().ids().map(move |id| (name(blob, id), id)));
            matcher.pairs.insert_all(pair_by_key(before, after, Pairing::Unique));
        }
        // Each round gets at least a level deeper.
        for _ in 0..2 * limits::DEPTH {
            if matcher.pair_by_name_within_ancestors() {
                continue;
            }
            let replacements = matcher.replacements();
            if !matcher.pairs.insert_all(replacements.iter().copied()) {
                break;
            }
            for (before, after) in replacements {
                let trees = old_states.row(before).zip(new_states.row(after)).map(|(a, b)| (a.tree, b.tree));
                let is_renamed =
                    matcher.have_same_hooks(before, after) && trees.is_some_and(|(a, b)| is_same_tree(a, b));
                is_replaced[usize::from(before.0)] = !is_renamed;
            }
        }
        StateMatches { heirs: matcher.pairs, is_replaced }
    }

    /// The state that an agent goes on in: this one as it is now, or what has replaced it.
    #[inline]
    pub fn heir(&self, old: StateId) -> Option<StateId> {
        self.heirs.new_of(old)
    }

    #[inline]
    pub fn new_of(&self, old: StateId) -> Option<StateId> {
        self.heir(old).filter(|_| !self.is_replaced[usize::from(old.0)])
    }

    #[inline]
    pub fn old_of(&self, new: StateId) -> Option<StateId> {
        self.heirs.old_of(new).filter(|old| !self.is_replaced[usize::from(old.0)])
    }
}

fn name(blob: Container<'_>, state: StateId) -> &str {
    blob.states().row(state).map_or("", |row| blob.strings().get(row.name))
}

struct Matcher<'a> {
    old: Container<'a>,
    new: Container<'a>,
    pairs: Pairs<State>,
}

impl Matcher<'_> {
    /// The old or the new states that are not paired yet.
    fn unpaired(&self, is_old: bool) -> impl Iterator<Item = (Container<'_>, StateId)> {
        let blob = if is_old { self.old } else { self.new };
        blob.states().ids().filter(move |&id| self.paired(is_old, id).is_none()).map(move |id| (blob, id))
    }

    /// The state's number in the new graph, if it is paired.
    fn paired(&self, is_old: bool, id: StateId) -> Option<StateId> {
        if is_old { self.pairs.new_of(id) } else { self.pairs.old_of(id).and(Some(id)) }
    }

    /// Pairs states of one name under the same parent, or else within the same ancestor. Returns whether there were any.
    fn pair_by_name_within_ancestors(&mut self) -> bool {
        [1, limits::DEPTH + 1].into_iter().any(|levels| {
            let this = &*self;
            let [old, new] = [true, false].map(|is_old| {
                this.unpaired(is_old).filter_map(move |(blob, id)| {
                    let ancestor =
                        blob.states().lineage(id).skip(1).take(levels).find_map(|it| this.paired(is_old, it))?;
                    Some(((ancestor, name(blob, id)), id))
                })
            });
            let found = pair_by_key(old, new, Pairing::Unique);
            self.pairs.insert_all(found)
        })
    }

    /// Each state that is the only one gone among its siblings, with the only new one, if that stands in its place.
    fn replacements(&self) -> Vec<(StateId, StateId)> {
        let (old_states, new_states) = (self.old.states(), self.new.states());
        let [old, new] = [true, false].map(|is_old| {
            self.unpaired(is_old)
                .filter_map(move |(blob, id)| Some((self.paired(is_old, blob.states().parent(id))?, id)))
        });
        let mut found = pair_by_key(old, new, Pairing::Unique);
        found.retain(|&(before, after)| {
            let (old_parent, new_parent) = (old_states.parent(before), new_states.parent(after));
            let is_kept_sibling = |old| self.pairs.new_of(old).is_some_and(|new| new_states.parent(new) == new_parent);
            let was_sibling = |new| self.pairs.old_of(new).is_some_and(|old| old_states.parent(old) == old_parent);
            let old_place = old_states.children(old_parent).filter(|&it| it < before && is_kept_sibling(it)).count();
            let new_place = new_states.children(new_parent).filter(|&it| it < after && was_sibling(it)).count();
            // A state that is put around its siblings, or taken from around its children, replaces nothing.
            let mut new_inside = (after.0..).map(StateId).take_while(|&it| new_states.subtree(after).contains(it.0));
            let mut old_inside = (before.0..).map(StateId).take_while(|&it| old_states.subtree(before).contains(it.0));
            old_place == new_place
                && new_inside.all(|it| self.pairs.old_of(it).is_none_or(|old| old_states.is_inside(old, before)))
                && old_inside.all(|it| self.pairs.new_of(it).is_none_or(|new| new_states.is_inside(new, after)))
        });
        found
    }

    /// Format version 1 tells only whether a state has `enter` and `exit` hooks.
    fn have_same_hooks(&self, before: StateId, after: StateId) -> bool {
        let sides = [(self.old, before), (self.new, after)];
        if let [Some(old), Some(new)] = sides.map(|(blob, id)| blob.state_hooks().get(usize::from(id.0) - 1)) {
            return old == new;
        }
        let has_hooks = |row: State| [row.enter, row.exit].map(|hooks| hooks != Routine::NONE);
        let [old, new] = sides.map(|(blob, id)| blob.states().row(id).map(has_hooks));
        old == new
    }
}
