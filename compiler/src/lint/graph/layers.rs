//! Transitions that leave a whole set of layers, and so restart those that they do not lead into.

use std::collections::HashMap;

use crate::base::{Code, Problem, listed, quoted};
use crate::expand::{ExpandedState, ExpandedTransition, Expansion, ScopeId};
use crate::model::{StateId, StateKind};

pub(super) fn warnings(graph: &Expansion) -> Vec<Problem> {
    let mut affected_layers: HashMap<StateId, Vec<StateId>> = HashMap::new();
    let warning = |transition: &ExpandedTransition| {
        let target = transition.target()?;
        let domain = certain_domain(graph, transition, target).filter(|&it| graph[it].kind == StateKind::Layers)?;
        let layers = affected_layers.entry(domain).or_insert_with(|| {
            graph[domain].children.iter().copied().filter(|&layer| notices_restart(&graph[layer])).collect()
        });
        let others: Vec<StateId> = layers.iter().copied().filter(|&layer| !graph.is_within(target, layer)).collect();
        let names = listed(others.iter().map(|&layer| &*graph[layer].declaration.name), "and");
        let noun = if others.len() == 1 { "layer" } else { "layers" };
        let message = format!("this transition also restarts the {noun} {names}");
        (!others.is_empty()).then(|| {
            Problem::new(
                Code::RestartsOtherLayers,
                transition.written.span,
                message,
                help(graph, transition, domain, target),
            )
        })
    };
    graph.transitions().filter(|it| it.scope == ScopeId::TOP).filter_map(warning).collect()
}

/// The state inside which the transition leaves everything, unless that depends on what is active or it is never taken.
fn certain_domain(graph: &Expansion, transition: &ExpandedTransition, target: StateId) -> Option<StateId> {
    let (source, reenter) = (transition.source, transition.written.reenter);
    let mut above_target = graph.lineage(target).skip(1);
    let shared = graph.lineage(target).find(|&state| graph.is_within(source, state))?;
    let is_target_active = shared == target || {
        let mut between = graph.lineage(target).take_while(|&state| state != shared);
        between.all(|state| graph[graph[state].parent].kind == StateKind::Layers)
    };
    if transition.is_interrupt && !reenter && is_target_active {
        None
    } else if shared != source || target == source {
        above_target.find(|&state| graph.is_within(source, state))
    } else if reenter && !transition.is_interrupt && source != StateId::ROOT {
        Some(graph[source].parent)
    } else {
        above_target.next().filter(|_| is_target_active)
    }
}

/// Whether anything would be different for leaving the layer and entering it again.
fn notices_restart(layer: &ExpandedState) -> bool {
    let has_hooks = layer.enter().chain(layer.exit()).any(|(hooks, _)| !hooks.is_empty());
    has_hooks
        || !layer.children.is_empty()
        || layer.tree.is_some()
        || layer.all_transitions().any(|it| it.after().or(it.held()).is_some())
}

fn help(graph: &Expansion, transition: &ExpandedTransition, domain: StateId, target: StateId) -> String {
    let layer = graph.lineage(target).find(|&state| graph[state].parent == domain).unwrap_or(target);
    let name = quoted(&graph[layer].declaration.name);
    if !graph.is_within(transition.source, layer) && !graph.is_within(layer, transition.source) {
        format!(
            "move the transition into {name}; it can test `in(..)` there, or wait for an event that this layer raises"
        )
    } else if target != layer {
        format!("remove `reenter`, which leaves {name} itself, and with it every layer")
    } else if graph[layer].kind == StateKind::States {
        format!("to restart {name} alone, lead to a state inside it")
    } else {
        format!("to restart {name} alone, move what it holds into a state inside it, and lead to that")
    }
}
