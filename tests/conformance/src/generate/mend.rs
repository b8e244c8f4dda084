//! Makes a graph legal after it was drawn, edited or shrunk, by taking out what is not.

use crate::ast::{Behaviour, Body, Expr, State, StateId, Target, Transition, Trigger};

pub fn mend(behaviour: &mut Behaviour) {
    behaviour.for_each_state(&mut mend_structure);
    let Body::Graph(graph) = &behaviour.body else { return };
    let graph = State::clone(graph);
    let states: Vec<&State> = graph.descendants().into_iter().map(|(_, state)| state).collect();
    let find = |id: StateId| states.iter().find(|state| state.id == id);
    // The siblings of a state that takes turns with them, itself included: not those of a layer or of the graph.
    let alternatives = |id: StateId| {
        let mut parents = states.iter().copied().chain([&graph]).filter(|parent| !parent.layered);
        parents.find(|parent| parent.children.iter().any(|child| child.id == id)).map(|parent| &parent.children)
    };

    behaviour.for_each_state(&mut |state| {
        let source = find(state.id).copied().unwrap_or(&graph);
        let siblings = alternatives(source.id);
        let mut keep = |transition: &mut Transition| {
            let target_exists = match transition.to {
                Some(Target::State(id)) => find(id).is_some(),
                Some(Target::Previous) => siblings.is_some(),
                None => !transition.hooks.is_empty(),
            };
            if matches!(transition.to, Some(Target::State(id)) if find(id).is_some_and(|to| to.children.is_empty())) {
                transition.history = None;
            }
            target_exists && suits_trigger(transition, source, siblings.map_or(&[], Vec::as_slice))
        };
        state.transitions.retain_mut(&mut keep);
        state.interrupts.retain_mut(&mut keep);
    });
    behaviour.for_each_own_expr(&mut |expr| match *expr {
        Expr::In(id) | Expr::CameFrom(id) if find(id).is_none() => *expr = Expr::Name("busy"),
        Expr::CameFrom(id) if alternatives(id).is_none() => *expr = Expr::In(id),
        _ => {}
    });
}

fn mend_structure(state: &mut State) {
    state.layered &= !state.children.is_empty();
    state.is_final &= state.children.is_empty() && !state.name.is_empty();
    state.children.iter_mut().for_each(|child| child.is_final &= !state.layered);
    state.phases.retain(|(_, hooks)| !hooks.is_empty());
    let inside = state.descendants();
    let is_unambiguous = |initial: &StateId| {
        let found = inside.iter().find(|(_, inner)| inner.id == *initial);
        found.is_some_and(|(_, found)| inside.iter().filter(|(_, inner)| inner.name == found.name).count() == 1)
    };
    state.initial = state.initial.filter(|initial| !state.layered && is_unambiguous(initial));
}

fn suits_trigger(transition: &Transition, source: &State, siblings: &[State]) -> bool {
    match transition.on {
        Trigger::TreeResult(_) => source.tree.is_some(),
        Trigger::Done => can_be_done(source),
        // Unguarded ones lead only from a leaf to a later leaf beside it, and so form no cycle.
        Trigger::Immediately if matches!(transition.when, None | Some(Expr::Literal(_))) => {
            let mut later = siblings.iter().skip_while(|sibling| sibling.id != source.id).skip(1);
            source.children.is_empty()
                && later.any(|sibling| sibling.children.is_empty() && transition.to == Some(Target::State(sibling.id)))
        }
        _ => true,
    }
}

pub fn can_be_done(state: &State) -> bool {
    let mut children = state.children.iter();
    if state.layered { children.all(can_be_done) } else { children.any(|child| child.is_final) }
}
