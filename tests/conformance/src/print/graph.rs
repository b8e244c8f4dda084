//! Prints states and transitions.

use super::Printer;
use super::ron::{Fields, Ron};
use crate::ast::{State, StateId, Target, Transition, Trigger};

/// What decides how the name of a state is looked up at the place being printed.
pub struct Surroundings<'a> {
    paths: Vec<(String, &'a State)>,
    siblings: &'a [State],
}

impl<'a> Printer<'a> {
    pub fn graph(&mut self, graph: &'a State) -> Fields {
        self.surroundings = Some(Surroundings { paths: graph.descendants(), siblings: &[] });
        self.state(graph, &[])
    }

    fn state(&mut self, state: &'a State, siblings: &'a [State]) -> Fields {
        let mut fields = Fields::new();
        if let Some((_, initial)) = state.descendants().iter().find(|(_, inner)| Some(inner.id) == state.initial) {
            fields.push(("initial", self.name(&initial.name)));
        }
        if !state.children.is_empty() {
            let children = state.children.iter().map(|child| {
                let fields = self.state(child, &state.children);
                (child.name.as_str(), Ron::named("", self.whim.shuffled(fields)))
            });
            fields.push((if state.layered { "layers" } else { "states" }, Ron::map(children)));
        }
        self.surroundings.as_mut().expect("states stand in a graph").siblings = siblings;
        for (key, hooks) in [("enter", &state.enter), ("update", &state.update), ("exit", &state.exit)] {
            fields.extend((!hooks.is_empty()).then(|| (key, self.hooks(hooks))));
        }
        if !state.phases.is_empty() {
            fields.push(("phases", Ron::map(state.phases.iter().map(|(phase, hooks)| (*phase, self.hooks(hooks))))));
        }
        fields.extend(state.tree.iter().map(|root| ("tree", self.node(root))));
        for (key, list) in [("transitions", &state.transitions), ("interrupts", &state.interrupts)] {
            fields.extend((!list.is_empty()).then(|| (key, Ron::list(list.iter().map(|item| self.transition(item))))));
        }
        fields.extend(state.locked.iter().map(|lock| ("locked", self.value(lock))));
        fields.extend(state.is_final.then(|| ("final", Ron::atom(true))));
        fields
    }

    fn transition(&mut self, transition: &Transition) -> Ron {
        let on = match &transition.on {
            Trigger::Polled => None,
            Trigger::Events(events) if events.len() == 1 && !self.whim.one_in(3) => Some(Ron::atom(events[0])),
            Trigger::Events(events) => Some(Ron::list(events.iter().map(Ron::atom))),
            Trigger::TreeResult(result) => Some(Ron::variant(result)),
            word @ (Trigger::Done | Trigger::Immediately) => Some(Ron::variant(word)),
        };
        let fields = [
            ("on", on),
            ("when", transition.when.as_ref().map(|when| self.value(when))),
            ("after", transition.after.as_ref().map(|after| self.value(after))),
            ("to", transition.to.map(|to| self.target(to))),
            ("do", (!transition.hooks.is_empty()).then(|| self.hooks(&transition.hooks))),
            ("history", transition.history.map(Ron::variant)),
            ("reenter", transition.reenter.then(|| Ron::atom(true))),
            ("force", transition.force.then(|| Ron::atom(true))),
        ];
        let given = fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        Ron::named("", self.whim.shuffled(given))
    }

    fn target(&mut self, target: Target) -> Ron {
        let Target::State(id) = target else { return Ron::variant(target) };
        let name = if self.whim.one_in(4) { format!(".{}", self.find_state(id).0) } else { self.state_name(id) };
        self.name(&name)
    }

    /// The bare name where that finds the state, else its whole path.
    pub fn state_name(&mut self, id: StateId) -> String {
        let prefers_path = self.whim.one_in(3);
        let (path, state) = self.find_state(id);
        let Surroundings { paths, siblings } = self.surroundings.as_ref().expect("only a graph names states");
        let is_sibling = siblings.iter().any(|sibling| sibling.id == id);
        let is_unique = paths.iter().filter(|(_, other)| other.name == state.name).count() == 1;
        if (is_sibling || is_unique) && !prefers_path { state.name.clone() } else { path.clone() }
    }

    fn find_state(&self, id: StateId) -> &(String, &'a State) {
        let mut paths = self.surroundings.iter().flat_map(|surroundings| &surroundings.paths);
        paths.find(|(_, state)| state.id == id).expect("every reference is to a state that exists")
    }
}
