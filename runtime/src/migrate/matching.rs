//! Tells which node and state of an edited behaviour is which of the old one.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use crate::format::{Container, IdRange, Identity, NodeId, NodeKind, StateId};

/// Comparing siblings by their actions is quadratic, so beyond this many pairs they count as rewritten.
const MOST_PAIRS: usize = 250_000;

/// What each old node and state has become.
pub(super) struct Matches {
    nodes: Vec<NodeId>,
    states: Vec<StateId>,
}

impl Matches {
    pub fn new(old: Container<'_>, new: Container<'_>) -> Matches {
        let matches = Matches {
            nodes: vec![NodeId::NONE; old.nodes().len() + 1],
            states: vec![StateId::NONE; old.states().len() + 1],
        };
        let mut matcher = Matcher { old, new, matches };
        match (old.is_graph(), new.is_graph()) {
            (true, true) => matcher.pair_states(StateId::ROOT, StateId::ROOT),
            (false, false) => matcher.pair_trees(NodeId::ROOT, NodeId::ROOT),
            _ => {}
        }
        matcher.matches
    }

    #[inline]
    pub fn node(&self, old: NodeId) -> Option<NodeId> {
        self.nodes.get(usize::from(old.0)).copied().filter(|&new| new != NodeId::NONE)
    }

    #[inline]
    pub fn state(&self, old: StateId) -> Option<StateId> {
        self.states.get(usize::from(old.0)).copied().filter(|&new| new != StateId::NONE)
    }
}

#[derive(Clone, Copy)]
struct Sibling<'a> {
    id: NodeId,
    kind: NodeKind,
    identity: Identity,
    of: Container<'a>,
}

impl<'a> Sibling<'a> {
    fn new(of: Container<'a>, id: NodeId) -> Option<Self> {
        Some(Sibling { id, kind: of.nodes().row(id)?.kind, identity: of.identity(id)?, of })
    }

    fn label(&self) -> &'a str {
        self.of.strings().get(self.identity.label)
    }

    /// Whether, with no action in common, it is plainly not `other`: it is another action, label or file.
    fn differs_in_name(&self, other: &Sibling<'_>) -> bool {
        match self.kind {
            NodeKind::Action => true,
            NodeKind::Named | NodeKind::Use => self.label() != other.label(),
            _ => false,
        }
    }

    /// The actions inside it, in sorted order. An action's shape is its name and its memory.
    fn actions(&self) -> Vec<u32> {
        let IdRange { first, count } = self.of.nodes().subtree(self.id);
        let inside = (first..first + count).filter_map(|id| Sibling::new(self.of, NodeId(id)));
        let is_action = |node: &Sibling<'_>| matches!(node.kind, NodeKind::Action | NodeKind::Instant);
        let mut actions: Vec<u32> = inside.filter(is_action).map(|node| node.identity.shape).collect();
        actions.sort_unstable();
        actions
    }
}

/// The children of an old node and of what it has become, less those that are paired already.
struct Siblings<'a> {
    old: Vec<Sibling<'a>>,
    new: Vec<Sibling<'a>>,
    pairs: Vec<(NodeId, NodeId)>,
}

impl<'a> Siblings<'a> {
    /// Pairs those with one key in order, if their number did not change.
    fn pair_by<K: Ord>(&mut self, key: impl Fn(&Sibling<'a>) -> Option<K>) {
        let mut alike: BTreeMap<_, [Vec<Sibling<'a>>; 2]> = BTreeMap::new();
        for (side, siblings) in [&mut self.old, &mut self.new].into_iter().enumerate() {
            for sibling in siblings.drain(..) {
                alike.entry((sibling.kind, key(&sibling))).or_default()[side].push(sibling);
            }
        }
        for ((_, key), [old, new]) in alike {
            if key.is_some() && old.len() == new.len() {
                self.pairs.extend(old.iter().zip(&new).map(|(old, new)| (old.id, new.id)));
            } else {
                self.old.extend(old);
                self.new.extend(new);
            }
        }
        self.old.sort_unstable_by_key(|sibling| sibling.id);
        self.new.sort_unstable_by_key(|sibling| sibling.id);
    }

    /// Pairs those of one kind with the most actions in common first. Ties are treated as look-alikes.
    fn pair_by_actions(&mut self) {
        if self.old.len() * self.new.len() > MOST_PAIRS {
            return;
        }
        let new_actions: Vec<_> = self.new.iter().map(Sibling::actions).collect();
        let mut by_score: BTreeMap<usize, Vec<(usize, usize)>> = BTreeMap::new();
        for (i, old) in self.old.iter().enumerate() {
            let old_actions = old.actions();
            for (j, _) in self.new.iter().enumerate().filter(|(_, new)| new.kind == old.kind) {
                let score = in_common(&old_actions, &new_actions[j]);
                if score > 0 || !old.differs_in_name(&self.new[j]) {
                    by_score.entry(score).or_default().push((i, j));
                }
            }
        }
        let (mut old_taken, mut new_taken) = (vec![false; self.old.len()], vec![false; self.new.len()]);
        for candidates in by_score.into_values().rev() {
            let mut suitors: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
            for (i, j) in candidates.into_iter().filter(|&(i, j)| !old_taken[i] && !new_taken[j]) {
                suitors.entry(i).or_default().push(j);
            }
            let mut rivals: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
            suitors.into_iter().for_each(|(i, suitors)| rivals.entry(suitors).or_default().push(i));
            for (new, old) in rivals {
                if old.len() == new.len() && new.iter().all(|&j| !new_taken[j]) {
                    self.pairs.extend(old.iter().zip(&new).map(|(&i, &j)| (self.old[i].id, self.new[j].id)));
                }
                old.into_iter().for_each(|i| old_taken[i] = true);
                new.into_iter().for_each(|j| new_taken[j] = true);
            }
        }
    }
}

/// The size of the intersection of two sorted lists.
fn in_common(mut left: &[u32], mut right: &[u32]) -> usize {
    let mut count = 0;
    while let ([l, left_rest @ ..], [r, right_rest @ ..]) = (left, right) {
        count += usize::from(l == r);
        (left, right) = (if l <= r { left_rest } else { left }, if r <= l { right_rest } else { right });
    }
    count
}

struct Matcher<'a> {
    old: Container<'a>,
    new: Container<'a>,
    matches: Matches,
}

impl Matcher<'_> {
    fn pair_states(&mut self, old: StateId, new: StateId) {
        let (old_states, new_states) = (self.old.states(), self.new.states());
        let (Some(old_row), Some(new_row)) = (old_states.row(old), new_states.row(new)) else { return };
        self.matches.states[usize::from(old.0)] = new;
        self.pair_trees(old_row.tree, new_row.tree);
        if old_row.kind != new_row.kind {
            return;
        }
        fn name(of: Container<'_>, state: StateId) -> Option<&str> {
            of.states().row(state).map(|row| of.strings().get(row.name))
        }
        let mut by_name: BTreeMap<_, _> =
            new_states.children(new).map(|child| (name(self.new, child), child)).collect();
        for child in old_states.children(old) {
            if let Some(counterpart) = by_name.remove(&name(self.old, child)) {
                self.pair_states(child, counterpart);
            }
        }
    }

    fn pair_trees(&mut self, old: NodeId, new: NodeId) {
        self.pair_nodes([old].into_iter(), [new].into_iter());
    }

    fn pair_nodes(&mut self, old: impl Iterator<Item = NodeId>, new: impl Iterator<Item = NodeId>) {
        let mut siblings = Siblings {
            old: old.filter_map(|id| Sibling::new(self.old, id)).collect(),
            new: new.filter_map(|id| Sibling::new(self.new, id)).collect(),
            pairs: Vec::new(),
        };
        siblings.pair_by(|node| (node.kind == NodeKind::Named).then(|| node.label()));
        siblings.pair_by(|node| Some(node.identity.exact));
        siblings.pair_by(|node| Some(node.identity.shape));
        siblings.pair_by_actions();
        for (old, new) in siblings.pairs {
            self.matches.nodes[usize::from(old.0)] = new;
            if self.old.nodes().subtree(old).count > 1 {
                self.pair_nodes(self.old.nodes().children(old), self.new.nodes().children(new));
            }
        }
    }
}
