//! One step of a graph: which transitions are picked, and which states they leave and enter.

use std::iter::successors;

use super::agent::{Agent, Site};
use super::graph::{GRAPH, Signal, StateIndex};
use super::time;
use crate::ast::{History, Target, Transition, Trigger};

#[derive(Clone, Copy)]
pub struct Pick<'a> {
    source: StateIndex,
    transition: &'a Transition,
    route: Option<Route>,
}

/// A transition in its list.
#[derive(Clone, Copy)]
struct Listed<'a> {
    pick: Pick<'a>,
    list: List,
    /// Its position among its state's delays.
    delay: usize,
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
        let interrupts = upwards.iter().rev().map(|&source| (source, List::Interrupts));
        let order: Vec<Vec<Listed>> = (interrupts.chain(upwards.iter().map(|&source| (source, List::Transitions))))
            .map(|(source, list)| self.list(source, list))
            .collect();
        let pick = order.iter().find_map(|list| self.first_enabled(list, signal, None))?;
        if !matches!(signal, Signal::Sent(_)) || pick.route.is_none() {
            return Some(pick);
        }
        for list in &order[..upwards.len()] {
            let own_place = list.iter().position(|listed| std::ptr::eq(listed.pick.transition, pick.transition));
            let earlier = &list[..own_place.unwrap_or(list.len())];
            let polled = self.first_enabled(earlier, Signal::Poll, Some(pick));
            if polled.is_some() || own_place.is_some() {
                return polled.or(Some(pick));
            }
        }
        Some(pick)
    }

    fn list(&self, source: StateIndex, list: List) -> Vec<Listed<'a>> {
        let state = self.states[source].state;
        let (transitions, first_delay) = match list {
            List::Interrupts => (&state.interrupts, 0),
            List::Transitions => (&state.transitions, state.interrupts.len()),
        };
        let listed = |(transition, delay): (&'a Transition, usize)| {
            let route = transition.to.map(|to| self.route(source, to, transition.reenter && list == List::Transitions));
            Listed { pick: Pick { source, transition, route }, list, delay }
        };
        transitions.iter().zip(first_delay..).map(listed).collect()
    }

    /// With a `rival`, only among those that would leave a state which that would.
    fn first_enabled(&mut self, list: &[Listed<'a>], signal: Signal, rival: Option<Pick>) -> Option<Pick<'a>> {
        let is_poll = signal == Signal::Poll && rival.is_none();
        for (position, &listed @ Listed { pick, .. }) in list.iter().enumerate() {
            let is_wanted = rival.is_none_or(|rival| self.clash(pick, rival));
            let has_arrived =
                listed.list == List::Interrupts && pick.route.is_some_and(|route| self.states[route.target].active);
            if !(listens(&pick.transition.on, pick.source, signal)
                && (is_wanted || has_arrived)
                && self.holds(listed, is_poll))
            {
                continue;
            }
            let can_be_taken = is_wanted
                && (pick.transition.reenter || !has_arrived)
                && !self.is_held_back(pick, &list[..position])
                && !self.is_locked_out(pick);
            if can_be_taken || has_arrived {
                return can_be_taken.then_some(pick);
            }
        }
        None
    }

    fn holds(&mut self, Listed { pick: Pick { source, transition, .. }, delay, .. }: Listed, is_poll: bool) -> bool {
        if let Some(mut after) = self.states[source].delays[delay] {
            time::elapsed(&mut self.states[source].entered_at, self.now);
            after.since = self.states[source].entered_at;
            if !after.has_passed(self.now) {
                return false;
            }
        }
        let Some(when) = &transition.when else { return true };
        // In the polled step, a `when` with `held` has just been asked.
        let is_true = is_poll && transition.held.is_some() || self.evaluate(when, Site::in_state(source)).bool();
        let (timer, now) = (&mut self.states[source].held[delay], self.now);
        is_true && (transition.held.is_none() || timer.as_mut().is_some_and(|timer| timer.has_passed(now)))
    }

    /// Whether it would leave the target of an earlier interrupt that waits for no event, and holds. One with the same
    /// trigger would have ended the search.
    fn is_held_back(&mut self, pick: Pick, earlier: &[Listed]) -> bool {
        let left = self.left_by(pick);
        earlier.iter().any(|&listed| {
            let on = &listed.pick.transition.on;
            listed.list == List::Interrupts
                && matches!(on, Trigger::Polled | Trigger::Immediately)
                && *on != pick.transition.on
                && listed.pick.route.is_some_and(|route| left.contains(&route.target))
                && self.holds(listed, false)
        })
    }

    fn clash(&self, one: Pick, other: Pick) -> bool {
        let left = self.left_by(one);
        self.left_by(other).iter().any(|id| left.contains(id))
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
            let clashes = |earlier: &Pick| self.clash(*earlier, later);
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
        Trigger::Events(events) => {
            matches!(signal, Signal::Sent(event) | Signal::Raised(event) if events.contains(&event))
        }
        Trigger::TreeResult(result) => signal == Signal::TreeResult(source, *result),
        Trigger::Done => signal == Signal::Done(source),
    }
}
