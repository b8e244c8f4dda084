//! One step of a graph: which transitions are picked, and which states they leave and enter.

use std::iter::successors;

use super::agent::{Agent, Site};
use super::graph::{GRAPH, Signal, StateIndex};
use crate::ast::{History, Target, Transition, Trigger};

#[derive(Clone, Copy)]
pub struct Pick<'a> {
    source: StateIndex,
    transition: &'a Transition,
    route: Option<Route>,
}

#[derive(Clone, Copy)]
struct Route {
    domain: StateIndex,
    target: StateIndex,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Interrupts,
    Transitions,
}

impl<'a> Agent<'a> {
    pub fn step(&mut self, signal: Signal) {
        let picks = self.pick(signal);
        self.take(&picks);
    }

    pub fn pick(&mut self, signal: Signal) -> Vec<Pick<'a>> {
        let mut picks: Vec<Pick> = Vec::new();
        for leaf in self.active_states() {
            if self.states[leaf].children.is_empty()
                && let Some(pick) = self.pick_for_leaf(leaf, signal)
                && !picks.iter().any(|earlier| std::ptr::eq(earlier.transition, pick.transition))
            {
                picks.push(pick);
            }
        }
        self.without_clashes(picks)
    }

    fn pick_for_leaf(&mut self, leaf: StateIndex, signal: Signal) -> Option<Pick<'a>> {
        let upwards: Vec<StateIndex> = std::iter::once(leaf).chain(self.ancestors(leaf)).collect();
        let interrupt = upwards.iter().rev().find_map(|&source| self.first_enabled(source, List::Interrupts, signal));
        interrupt.or_else(|| upwards.iter().find_map(|&source| self.first_enabled(source, List::Transitions, signal)))
    }

    fn first_enabled(&mut self, source: StateIndex, list: List, signal: Signal) -> Option<Pick<'a>> {
        let state = self.states[source].state;
        let (transitions, first_delay) = match list {
            List::Interrupts => (&state.interrupts, 0),
            List::Transitions => (&state.transitions, state.interrupts.len()),
        };
        for (position, transition) in transitions.iter().enumerate() {
            let enabled = listens(&transition.on, source, signal)
                && self.states[source].delays[first_delay + position].has_passed(self.now)
                && transition.when.as_ref().is_none_or(|when| self.evaluate(when, Site::in_state(source)).bool());
            if !enabled {
                continue;
            }
            let route = transition.to.map(|to| self.route(source, to, transition.reenter && list == List::Transitions));
            let pick = Pick { source, transition, route };
            if list == List::Interrupts && route.is_some_and(|route| self.states[route.target].active) {
                return (transition.reenter && !self.is_locked_out(pick)).then_some(pick);
            }
            if !self.is_locked_out(pick) {
                return Some(pick);
            }
        }
        None
    }

    fn route(&self, source: StateIndex, to: Target, reenter: bool) -> Route {
        let target = match to {
            Target::State(id) => self.state_index(id),
            Target::Previous => self.previous(source),
        };
        let stays_inside = self.is_inside(target, source) && (!reenter || source == GRAPH);
        let is_domain =
            |&id: &StateIndex| if stays_inside { self.states[id].active } else { self.is_inside(source, id) };
        Route { domain: self.ancestors(target).find(is_domain).expect("the graph holds every state"), target }
    }

    fn previous(&self, source: StateIndex) -> StateIndex {
        let parent = self.states[source].parent.expect("the graph has no siblings");
        self.states[parent].child_to_return_to.unwrap_or_else(|| self.child_towards(parent, self.initial(parent)))
    }

    fn is_locked_out(&mut self, pick: Pick) -> bool {
        !pick.transition.force
            && self.left_by(pick).into_iter().any(|id| {
                let is_own = pick.source == id || self.is_inside(pick.source, id);
                let lock = self.states[id].state.locked.as_ref();
                !is_own && lock.is_some_and(|lock| self.evaluate(lock, Site::in_state(id)).bool())
            })
    }

    fn without_clashes(&self, picks: Vec<Pick<'a>>) -> Vec<Pick<'a>> {
        let mut kept: Vec<Pick> = Vec::new();
        for later in picks {
            let left = self.left_by(later);
            let clashes = |earlier: &Pick| self.left_by(*earlier).iter().any(|id| left.contains(id));
            if kept
                .iter()
                .filter(|earlier| clashes(earlier))
                .all(|earlier| self.is_inside(later.source, earlier.source))
            {
                kept.retain(|earlier| !clashes(earlier));
                kept.push(later);
            }
        }
        kept
    }

    pub fn take(&mut self, picks: &[Pick]) {
        let mut left: Vec<StateIndex> = picks.iter().flat_map(|pick| self.left_by(*pick)).collect();
        let mut entered: Vec<StateIndex> = picks.iter().flat_map(|pick| self.entered_by(*pick)).collect();
        left.sort_unstable();
        entered.sort_unstable();
        left.into_iter().rev().for_each(|id| self.leave(id));
        picks.iter().for_each(|pick| self.run_hooks(&pick.transition.hooks, Site::in_state(pick.source)));
        entered.into_iter().for_each(|id| self.enter(id));
    }

    fn left_by(&self, pick: Pick) -> Vec<StateIndex> {
        let Some(Route { domain, .. }) = pick.route else { return Vec::new() };
        (domain..self.states.len()).filter(|&id| self.states[id].active && self.is_inside(id, domain)).collect()
    }

    fn entered_by(&self, pick: Pick) -> Vec<StateIndex> {
        let Some(Route { domain, target }) = pick.route else { return Vec::new() };
        self.entered_towards(domain, target, pick.transition.history)
    }

    /// The states entered below `from` on the way to `target` and inside it, in the order of the file.
    fn entered_towards(&self, from: StateIndex, target: StateIndex, history: Option<History>) -> Vec<StateIndex> {
        if from == target {
            return history.map_or_else(|| self.entered_by_default(from), |depth| self.entered_by_history(from, depth));
        }
        let on_the_way = self.child_towards(from, target);
        self.entered_through(from, on_the_way, |child| {
            if child == on_the_way {
                self.entered_towards(child, target, history)
            } else {
                self.entered_by_default(child)
            }
        })
    }

    pub fn entered_by_default(&self, id: StateIndex) -> Vec<StateIndex> {
        if self.states[id].children.is_empty() { Vec::new() } else { self.entered_towards(id, self.initial(id), None) }
    }

    fn entered_by_history(&self, id: StateIndex, depth: History) -> Vec<StateIndex> {
        let placed = &self.states[id];
        let remembered = if placed.state.layered { placed.children.first().copied() } else { placed.latest_child };
        let Some(remembered) = remembered else { return self.entered_by_default(id) };
        self.entered_through(id, remembered, |child| match depth {
            History::Shallow => self.entered_by_default(child),
            History::Deep => self.entered_by_history(child, depth),
        })
    }

    /// `chosen`, or every child if they are layers, each followed by what is entered `below` it.
    fn entered_through(
        &self,
        parent: StateIndex,
        chosen: StateIndex,
        below: impl Fn(StateIndex) -> Vec<StateIndex>,
    ) -> Vec<StateIndex> {
        let placed = &self.states[parent];
        let entered = placed.children.iter().filter(|&&child| placed.state.layered || child == chosen);
        entered.flat_map(|&child| std::iter::once(child).chain(below(child))).collect()
    }

    fn initial(&self, id: StateIndex) -> StateIndex {
        self.states[id].state.initial.map_or(self.states[id].children[0], |initial| self.state_index(initial))
    }

    fn child_towards(&self, parent: StateIndex, descendant: StateIndex) -> StateIndex {
        let mut children = self.states[parent].children.iter().copied();
        children.find(|&child| child == descendant || self.is_inside(descendant, child)).expect("it is a descendant")
    }

    /// No state is inside itself.
    fn is_inside(&self, inner: StateIndex, outer: StateIndex) -> bool {
        self.ancestors(inner).any(|ancestor| ancestor == outer)
    }

    fn ancestors(&self, id: StateIndex) -> impl Iterator<Item = StateIndex> {
        successors(self.states[id].parent, |&id| self.states[id].parent)
    }
}

fn listens(trigger: &Trigger, source: StateIndex, signal: Signal) -> bool {
    match trigger {
        Trigger::Polled => signal == Signal::Poll,
        Trigger::Immediately => signal == Signal::Immediately,
        Trigger::Events(events) => events.iter().any(|event| signal == Signal::Event(event)),
        Trigger::TreeResult(result) => signal == Signal::TreeResult(source, *result),
        Trigger::Done => signal == Signal::Done(source),
    }
}
