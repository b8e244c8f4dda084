//! Generates graphs. They are drawn freely, and `mend` then takes out what is not allowed.

use super::Generator;
use crate::ast::{History, Hook, State, StateId, Target, Transition, Trigger};
use crate::schema;
use crate::value::Status;

/// Names that recur under several parents, so that looking one up takes the rules.
const COMMON_NAMES: [&str; 2] = ["Idle", "Busy"];

/// Layers and locks each make the order in which guards are asked unspecified.
#[derive(Clone, Copy)]
pub struct Features {
    pub layers: bool,
    pub locks: bool,
}

impl Generator {
    /// A graph of `size` states.
    pub(super) fn graph(&mut self, size: usize) -> State {
        let features = Features { layers: self.percent(60), locks: self.percent(50) };
        let mut graph = State::default();
        self.add_children(&mut graph, size, features);
        self.scope.states = ids(&graph);
        self.furnish(&mut graph, &[], features);
        graph
    }

    pub(super) fn empty_state(&mut self) -> State {
        let id = StateId(self.serial());
        State { id, name: self.state_name(), ..State::default() }
    }

    pub(super) fn state_name(&mut self) -> String {
        format!("S{}", self.serial())
    }

    fn add_children(&mut self, parent: &mut State, size: usize, features: Features) {
        if size == 0 {
            return;
        }
        parent.layered = features.layers && size >= 4 && self.percent(45);
        let count = if parent.layered { self.pick(&[1, 2, 2, 2, 3]) } else { self.pick(&[1, 2, 2, 3, 3, 4]).min(size) };
        let mut shares = self.shares(size, count);
        if !parent.layered && count > 1 && self.percent(50) {
            // A leaf beside a deep state gives history somewhere to come back from.
            shares[0] += std::mem::replace(&mut shares[count - 1], 1) - 1;
            self.rng.shuffle(&mut shares);
        }
        let is_top = parent.name.is_empty();
        for (position, share) in shares.into_iter().enumerate() {
            let mut child = self.empty_state();
            if let Some(name) = COMMON_NAMES.get(position).filter(|_| !is_top && self.percent(20)) {
                child.name = name.to_string();
            }
            self.add_children(&mut child, share - 1, features);
            parent.children.push(child);
        }
    }

    /// Gives a state and its descendants everything but children.
    pub(super) fn furnish(&mut self, state: &mut State, siblings: &[StateId], features: Features) {
        let inside = ids(state);
        let is_leaf = inside.is_empty();
        state.initial = self.maybe(if is_leaf { 0 } else { 30 }, |this| this.pick(&inside));
        state.enter = self.some_hooks(30);
        state.update = self.some_hooks(12);
        state.exit = self.some_hooks(25);
        let phase = |phase| Some((phase, self.maybe(12, Self::hooks)?));
        state.phases = schema::PHASES.into_iter().filter_map(phase).collect();
        state.tree = self.maybe(if is_leaf { 45 } else { 15 }, |this| {
            let size = this.pick(&[1, 1, 1, 3, 8]);
            this.node(size)
        });
        let may_lock = features.locks && !siblings.is_empty();
        state.locked = self.maybe(if may_lock { 25 } else { 0 }, |this| this.without_writes(Self::guard));
        state.is_final = self.loaded_roll(3) == 0;

        let transition = |this: &mut Self| this.transition(state, siblings, features);
        let transitions = self.maybe(if is_leaf { 92 } else { 60 }, |this| this.several(4, transition));
        let interrupts = self.maybe(if is_leaf { 5 } else { 35 }, |this| this.several(3, transition));
        (state.transitions, state.interrupts) = (transitions.unwrap_or_default(), interrupts.unwrap_or_default());

        let children: Vec<StateId> = state.children.iter().map(|child| child.id).collect();
        state.children.iter_mut().for_each(|child| self.furnish(child, &children, features));
    }

    fn some_hooks(&mut self, likelihood: u32) -> Vec<Hook> {
        self.maybe(likelihood, Self::hooks).unwrap_or_default()
    }

    pub(super) fn transition(&mut self, source: &State, siblings: &[StateId], features: Features) -> Transition {
        let on = self.trigger(source);
        let (when_percent, after_percent) = match on {
            Trigger::Polled => (60, 45),
            Trigger::Immediately => (85, 15),
            _ => (20, 8),
        };
        let after = self.maybe(after_percent, Self::duration);
        let askings_are_specified = !features.layers && !features.locks && after.is_none();
        let when = self.maybe(when_percent, |this| match on {
            Trigger::Immediately => this.without_writes(Self::changing_guard),
            _ if askings_are_specified => this.guard(),
            _ => this.without_writes(Self::guard),
        });
        let held = self.grace_period(if when.is_some() { 25 } else { 0 });
        if !matches!(on, Trigger::Polled | Trigger::Immediately) && self.percent(12) {
            return Transition { on, when, held, after, hooks: self.hooks(), ..Transition::default() };
        }
        // An `Immediately` that stays in its source would run away whenever it is enabled.
        let to = self.target(source, siblings, on == Trigger::Immediately);
        Transition {
            on,
            when,
            held,
            after,
            to: Some(to),
            hooks: self.some_hooks(25),
            history: self.maybe(45, |this| this.pick(&[History::Shallow, History::Deep])),
            reenter: self.percent(15),
            force: features.locks && self.percent(15),
        }
    }

    fn trigger(&mut self, source: &State) -> Trigger {
        match self.roll(20) {
            0..=4 if source.tree.is_some() => Trigger::TreeResult(self.pick(&[Status::Success, Status::Failure])),
            3..=7 if !source.children.is_empty() => Trigger::Done,
            8 => Trigger::Immediately,
            9..=13 => Trigger::Polled,
            _ => {
                let mut events = self.several(2, |this| this.pick_from(schema::EVENTS).name);
                events.dedup();
                Trigger::Events(events)
            }
        }
    }

    fn target(&mut self, source: &State, siblings: &[StateId], avoids_source: bool) -> Target {
        let others: Vec<StateId> = siblings.iter().copied().filter(|id| *id != source.id).collect();
        let inside = ids(source);
        match self.roll(20) {
            0..=2 if !siblings.is_empty() => Target::Previous,
            3..=10 if !others.is_empty() => Target::State(self.pick(&others)),
            _ if avoids_source && !others.is_empty() => Target::State(self.pick(&others)),
            11..=14 if !inside.is_empty() => Target::State(self.pick(&inside)),
            _ => Target::State(self.scope.states[self.rng.usize(..self.scope.states.len())]),
        }
    }
}

/// The states inside this one.
pub fn ids(state: &State) -> Vec<StateId> {
    state.descendants().iter().map(|(_, inner)| inner.id).collect()
}
