//! Finds what is legal but seldom meant.
//!
//! One cause gives one warning. A tree is looked at with its subtrees in place, but a warning belongs to the file that
//! holds the node which makes it a mistake, so the users of a subtree do not repeat what is said in the subtree.

mod allow;
mod comparison;
mod constant;
mod graph;
#[cfg(test)]
mod tests;
mod tree;
mod unused;

use std::collections::HashSet;
use std::sync::Arc;

use self::allow::Allowances;
use self::tree::Trees;
use crate::base::{Problem, Source};
use crate::model::{Behaviour, Body, Expression, Form, Hook, Node, State};
use crate::syntax::Document;

/// The warnings of one file, given the name clashes of the schema that it is, or the behaviours that are written in it.
///
/// For a file with errors there are none of those, and only its `allow` comments are looked at.
pub(crate) fn file(
    source: &Source,
    document: &Document,
    name_clashes: Vec<Problem>,
    behaviours: &[Arc<Behaviour>],
) -> Vec<Problem> {
    let (allowances, mut warnings) = Allowances::read(source.text(), document);
    warnings.extend(name_clashes);
    for behaviour in behaviours {
        let stand_ins = tree::stand_ins(behaviour);
        let trees = Trees::new(behaviour, &stand_ins);
        warnings.extend(trees.warnings());
        warnings.extend(constant::warnings(behaviour));
        // The steps of a scenario may read what a behaviour inside it does not.
        if behaviour.span.start == document.root.span.start {
            warnings.extend(unused::warnings(behaviour));
        }
        if let Body::Graph(graph) = &behaviour.body {
            warnings.extend(graph::warnings(graph, &trees, source.text()));
        }
    }
    let mut seen = HashSet::new();
    warnings.retain(|warning| !allowances.silence(warning) && seen.insert((warning.code, warning.span)));
    warnings
}

/// The nodes that stand in the behaviour's own file.
fn written_nodes(behaviour: &Behaviour) -> impl Iterator<Item = &Node> {
    let mut waiting: Vec<&Node> = match &behaviour.body {
        Body::Tree(root) => vec![root],
        Body::Graph(graph) => graph.states.iter().filter_map(|state| state.tree.as_ref()).collect(),
    };
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        if !matches!(node.form, Form::Use(_)) {
            waiting.extend(node.children());
        }
        Some(node)
    })
}

/// The hooks of a graph's states and transitions, and their other values.
fn written_in_states(behaviour: &Behaviour) -> (impl Iterator<Item = &Hook>, impl Iterator<Item = &Expression>) {
    let states = states_of(behaviour);
    let guards = states.iter().flat_map(|state| state.all_transitions()).flat_map(|it| it.when.iter().chain(&it.after));
    (states.iter().flat_map(|state| state.hooks()), guards.chain(states.iter().flat_map(|state| &state.locked)))
}

fn states_of(behaviour: &Behaviour) -> &[State] {
    if let Body::Graph(graph) = &behaviour.body { &graph.states } else { &[] }
}
