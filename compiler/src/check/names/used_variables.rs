//! The `vars` of subtrees and used graphs, as a scenario names them.
//!
//! A name alone will do if it stands once. Otherwise states, labels and subtrees around the use come first, as in
//! `Left.visits`.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use aicc_runtime::format::{NodeId, NodeKind, StateId};

use crate::expand::{Expansion, default_arguments};
use crate::model::{Behaviour, Place, Variable};

#[derive(Default)]
pub struct UsedVariables {
    /// By [`StateId`], and after them by [`NodeId`].
    holders: Vec<Holder>,
    state_count: usize,
    holder_names: HashSet<String>,
    by_name: BTreeMap<String, Vec<Place>>,
}

/// A state or a node.
struct Holder {
    /// Empty if it has none.
    name: String,
    /// The position of the one around it.
    outer: Option<usize>,
}

impl UsedVariables {
    pub fn of(behaviour: &Behaviour) -> UsedVariables {
        let arguments = default_arguments(behaviour);
        let expansion = &Expansion::new(behaviour, &arguments);
        let states = expansion.state_ids().map(|state| &expansion[state]);
        let nodes = expansion.node_ids().map(|node| &expansion[node]);
        let scopes = expansion.scope_ids().filter_map(|scope| expansion[scope].owner);
        UsedVariables::new(
            states.map(|it| (&*it.declaration.name, it.parent, it.tree.unwrap_or(NodeId::NONE))),
            nodes.map(|it| (it.kind, it.written.contents().label, it.parent)),
            scopes.flat_map(|it| it.used.behaviour.vars.iter().map(move |var| (it.node, it.state, Arc::clone(var)))),
        )
    }

    /// Takes each state with its parent and its tree, each node with its label and its parent, and each variable with
    /// the `Use` or the state that it belongs to. A variant's variables come before those of its base.
    pub fn new<'n>(
        states: impl Iterator<Item = (&'n str, StateId, NodeId)>,
        nodes: impl Iterator<Item = (NodeKind, &'n str, NodeId)>,
        variables: impl Iterator<Item = (NodeId, StateId, Arc<Variable>)>,
    ) -> UsedVariables {
        let (mut all, mut seen) = (UsedVariables::default(), HashSet::new());
        for (node, state, variable) in variables {
            let name = variable.declaration.name.clone();
            if seen.insert((node, state, name.clone())) {
                all.by_name.entry(name).or_default().push(Place::Used { node, state, variable });
            }
        }
        if all.by_name.is_empty() {
            return all;
        }
        let mut state_of_tree = BTreeMap::new();
        for (name, parent, tree) in states {
            state_of_tree.insert(tree, all.holders.len());
            all.holders.push(Holder { name: name.into(), outer: all.position(NodeId::NONE, parent) });
        }
        all.state_count = all.holders.len();
        for ((kind, label, parent), id) in nodes.zip((1..).map(NodeId)) {
            let name = match kind {
                NodeKind::Named => label.into(),
                NodeKind::Use => Path::new(label).file_stem().unwrap_or_default().to_string_lossy().into(),
                _ => String::new(),
            };
            let outer = all.position(parent, StateId::NONE).or(state_of_tree.get(&id).copied());
            all.holders.push(Holder { name, outer });
        }
        all.holder_names = all.holders.iter().map(|holder| holder.name.clone()).collect();
        all
    }

    fn position(&self, node: NodeId, state: StateId) -> Option<usize> {
        let of_node = usize::from(node.0).checked_sub(1).map(|position| self.state_count + position);
        of_node.or(usize::from(state.0).checked_sub(1))
    }

    /// The names around a variable, innermost first.
    fn around(&self, place: &Place) -> impl Iterator<Item = &str> {
        let first = if let Place::Used { node, state, .. } = *place { self.position(node, state) } else { None };
        let holders =
            std::iter::successors(first.and_then(|it| self.holders.get(it)), |it| self.holders.get(it.outer?));
        holders.map(|holder| &*holder.name).filter(|name| !name.is_empty())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    pub fn is_holder(&self, name: &str) -> bool {
        self.holder_names.contains(name)
    }

    /// The variables of a name that have these around them, in this order. One that has no others wins.
    pub fn find(&self, holders: &[&str], name: &str) -> Vec<&Place> {
        let wanted = || holders.iter().rev().copied();
        let mut found: Vec<_> = self.by_name.get(name).into_iter().flatten().collect();
        found.retain(|place| {
            let mut around = self.around(place);
            wanted().all(|holder| around.any(|it| it == holder))
        });
        let exact: Vec<_> = found.iter().copied().filter(|place| self.around(place).eq(wanted())).collect();
        if exact.is_empty() { found } else { exact }
    }

    /// A variable's name after all those around it.
    pub fn whole_name(&self, place: &Place) -> String {
        let mut names: Vec<&str> = std::iter::once(place.name()).chain(self.around(place)).collect();
        names.reverse();
        names.join(".")
    }
}
