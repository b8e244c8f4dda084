//! Prints states and transitions.

use super::Printer;
use super::ron::{Fields, Ron};
use crate::ast::{Expr, Hook, Node, State, StateId, Target, Transition, Trigger};
use crate::value::{Name, Type};

/// What decides how the name of a state is looked up at the place being printed.
pub struct Surroundings<'a> {
    paths: Vec<(String, &'a State)>,
    siblings: &'a [State],
}

impl<'a> Surroundings<'a> {
    /// Those of a file whose graph is `root`.
    pub fn of(root: &'a State) -> Self {
        Surroundings { paths: root.descendants(), siblings: &[] }
    }

    pub fn has(&self, id: StateId) -> bool {
        self.paths.iter().any(|(_, state)| state.id == id)
    }
}

/// The fields of a state that one file has: all of them, unless the state uses a graph.
#[derive(Clone, Copy, Debug, Default)]
pub struct Portion<'a> {
    pub children: &'a [State],
    pub tree: Option<&'a Node>,
    pub initial: Option<StateId>,
    pub locked: Option<&'a Expr>,
    pub enter: &'a [Hook],
    pub update: &'a [Hook],
    pub exit: &'a [Hook],
    pub phases: &'a [(Name, Vec<Hook>)],
    pub transitions: &'a [Transition],
    pub interrupts: &'a [Transition],
}

impl<'a> Portion<'a> {
    fn whole(state: &'a State) -> Self {
        let State { children, enter, update, exit, phases, transitions, interrupts, .. } = state;
        let (tree, initial, locked) = (state.tree.as_ref(), state.initial, state.locked.as_ref());
        Portion { children, tree, initial, locked, enter, update, exit, phases, transitions, interrupts }
    }
}

impl<'a> Printer<'a> {
    pub fn graph(&mut self, graph: &'a State) -> Fields {
        self.surroundings = Some(Surroundings::of(graph));
        let mut whole = Portion::whole(graph);
        let mut entries = self.take_entries(graph, &mut whole.interrupts);
        let mut fields = self.state(graph, whole, &[], &mut entries);
        fields.extend(self.transitions("entries", entries));
        fields
    }

    /// `ways_in` are its parent's interrupts, of which a graph that it uses may take the first as its entries.
    pub fn state(
        &mut self,
        state: &'a State,
        mut own: Portion<'a>,
        siblings: &'a [State],
        ways_in: &mut &'a [Transition],
    ) -> Fields {
        self.stand_among(siblings);
        let mut fields = self.graph_elsewhere(state, &mut own, ways_in);
        if let Some((_, initial)) = state.descendants().iter().find(|(_, inner)| Some(inner.id) == own.initial) {
            fields.push(("initial", self.name(&initial.name)));
        }
        if !own.children.is_empty() {
            let children = own.children.iter().map(|child| {
                let mut fields = self.state(child, Portion::whole(child), &state.children, &mut own.interrupts);
                fields.extend(child.is_final.then(|| ("final", Ron::atom(true))));
                (child.name.as_str(), Ron::named("", self.whim.shuffled(fields)))
            });
            fields.push((if state.layered { "layers" } else { "states" }, Ron::map(children)));
        }
        self.stand_among(siblings);
        for (key, hooks) in [("enter", own.enter), ("update", own.update), ("exit", own.exit)] {
            fields.extend((!hooks.is_empty()).then(|| (key, self.hooks(hooks))));
        }
        if !own.phases.is_empty() {
            fields.push(("phases", Ron::map(own.phases.iter().map(|(phase, hooks)| (*phase, self.hooks(hooks))))));
        }
        fields.extend(own.tree.map(|root| ("tree", self.node(root))));
        fields.extend(self.transitions("transitions", own.transitions));
        fields.extend(self.transitions("interrupts", own.interrupts));
        fields.extend(own.locked.map(|lock| ("locked", self.value_or_parameter(lock, Type::Bool))));
        fields
    }

    fn stand_among(&mut self, siblings: &'a [State]) {
        self.surroundings.as_mut().expect("states stand in a graph").siblings = siblings;
    }

    pub fn transitions(&mut self, key: &'static str, list: &[Transition]) -> Option<(&'static str, Ron)> {
        (!list.is_empty()).then(|| (key, Ron::list(list.iter().map(|item| self.transition(item)))))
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
            ("when", transition.when.as_ref().map(|when| self.value_or_parameter(when, Type::Bool))),
            (
                "held",
                transition
                    .when
                    .as_ref()
                    .and(transition.held.as_ref())
                    .map(|it| self.value_or_parameter(it, Type::Float)),
            ),
            ("after", transition.after.as_ref().map(|after| self.value_or_parameter(after, Type::Float))),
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
        if (is_sibling || is_unique) && !prefers_path {
            state.name.clone()
        } else if is_unique || path.contains('.') {
            path.clone()
        } else {
            format!(".{path}")
        }
    }

    fn find_state(&self, id: StateId) -> &(String, &'a State) {
        let mut paths = self.surroundings.iter().flat_map(|surroundings| &surroundings.paths);
        paths.find(|(_, state)| state.id == id).expect("every reference is to a state that exists")
    }
}
