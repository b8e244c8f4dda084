//! A graph's tick, settling, and entering and leaving one state.

use std::collections::VecDeque;

use super::agent::{Agent, Site};
use super::time::{Countdown, Nanos};
use super::tree::NodeIndex;
use crate::ast::{Call, State, StateId, Target};
use crate::value::{Name, Status};

/// A state's position in the file.
pub type StateIndex = usize;

pub const GRAPH: StateIndex = 0;
const MAX_STEPS: usize = 256;
const MAX_WAITING: usize = 256;

pub struct PlacedState<'a> {
    pub state: &'a State,
    pub parent: Option<StateIndex>,
    pub children: Vec<StateIndex>,
    path: String,
    tree: Option<NodeIndex>,
    pub active: bool,
    pub entered_at: Nanos,
    /// The `after` of each interrupt, then of each transition.
    pub delays: Vec<Option<Countdown>>,
    /// In the same order, the `held` of each whose `when` was true when last watched.
    pub held: Vec<Option<Countdown>>,
    /// The child that is active, or was when this state was left.
    pub latest_child: Option<StateIndex>,
    child_before: Option<StateIndex>,
    /// Where `Previous` leads from this state's children.
    pub child_to_return_to: Option<StateIndex>,
}

/// What a step is taken on.
#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    Poll,
    Immediately,
    /// From the game.
    Sent(Name),
    Raised(Name),
    TreeResult(StateIndex, Status),
    Done(StateIndex),
}

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Signal>,
    overflowed: bool,
}

impl Queue {
    pub fn push(&mut self, signal: Signal) {
        self.waiting.push_back(signal);
        self.overflowed |= self.waiting.len() > MAX_WAITING;
    }

    fn drop_signals_of(&mut self, left: StateIndex) {
        self.waiting.retain(|signal| !matches!(signal, Signal::TreeResult(s, _) | Signal::Done(s) if *s == left));
    }
}

impl<'a> Agent<'a> {
    pub fn place_state(&mut self, state: &'a State, parent: Option<StateIndex>) -> StateIndex {
        let id = self.states.len();
        let path = match parent {
            None | Some(GRAPH) => state.name.clone(),
            Some(parent) => format!("{}.{}", self.states[parent].path, state.name),
        };
        let tree = state.tree.as_ref().map(|root| self.place_node(root, Site::in_state(id)));
        self.states.push(PlacedState {
            state,
            parent,
            children: Vec::new(),
            path,
            tree,
            active: false,
            entered_at: 0,
            delays: Vec::new(),
            held: Vec::new(),
            latest_child: None,
            child_before: None,
            child_to_return_to: None,
        });
        self.states[id].children = state.children.iter().map(|child| self.place_state(child, Some(id))).collect();
        id
    }

    pub fn tick_graph(&mut self, sent: &[&Call]) -> Status {
        if !self.states[GRAPH].active {
            self.enter(GRAPH);
            self.entered_by_default(GRAPH).into_iter().for_each(|id| self.enter(id));
        }
        self.settle();
        for event in sent {
            self.receive_data(event);
            self.step(Signal::Sent(event.name));
            self.settle();
        }
        self.active_states().into_iter().for_each(|id| self.watch_held(id));
        self.step(Signal::Poll);
        self.settle();
        self.drop_old_events();
        for id in self.active_states() {
            let PlacedState { state, tree, .. } = self.states[id];
            self.run_hooks(&state.update, Site::in_state(id));
            if let Some(result @ (Status::Success | Status::Failure)) = tree.map(|root| self.tick_node(root)) {
                self.queue.push(Signal::TreeResult(id, result));
            }
        }
        self.settle();
        if self.is_done(GRAPH) { Status::Success } else { Status::Running }
    }

    pub fn run_phase(&mut self, phase: &str) {
        for id in self.active_states() {
            if let Some((_, hooks)) = self.states[id].state.phases.iter().find(|(name, _)| *name == phase) {
                self.run_hooks(hooks, Site::in_state(id));
            }
        }
        self.settle();
    }

    pub fn stop_graph(&mut self) {
        self.active_states().into_iter().rev().for_each(|id| self.leave(id));
        self.queue = Queue::default();
    }

    pub fn settle(&mut self) {
        let mut steps = 0;
        while !self.queue.overflowed {
            let mut picks = self.pick(Signal::Immediately);
            while picks.is_empty() {
                let Some(oldest) = self.queue.waiting.pop_front() else { return };
                picks = self.pick(oldest);
            }
            steps += 1;
            if steps > MAX_STEPS {
                break;
            }
            self.take(&picks);
        }
        self.queue = Queue::default();
        self.game.log("fault");
    }

    /// Asks the `Immediately` guards and the locks one more time, so these must not have `Out` arguments.
    pub fn is_at_rest(&mut self) -> bool {
        self.pick(Signal::Immediately).is_empty()
    }

    pub fn enter(&mut self, id: StateIndex) {
        let PlacedState { state, parent, .. } = self.states[id];
        let entered = &mut self.states[id];
        (entered.active, entered.entered_at) = (true, self.now);
        (entered.latest_child, entered.child_before, entered.child_to_return_to) = (None, None, None);
        if let Some(parent) = parent {
            self.note_new_child(parent, id);
            self.game.log(format_args!("enter {}", self.states[id].path));
        }
        let site = Site::in_state(id);
        self.run_hooks(&state.enter, site);
        let afters = state.all_transitions().map(|transition| transition.after.as_ref());
        self.states[id].delays = afters.map(|after| after.map(|s| self.countdown(s, site))).collect();
        self.states[id].held = vec![None; state.all_transitions().count()];
        self.watch_held(id);
        if let Some(parent) = parent.filter(|_| state.is_final) {
            self.announce_done(parent);
        }
    }

    /// Asks the `when` of each transition with `held`.
    fn watch_held(&mut self, id: StateIndex) {
        let site = Site::in_state(id);
        for (position, transition) in self.states[id].state.all_transitions().enumerate() {
            let (Some(when), Some(held)) = (&transition.when, &transition.held) else { continue };
            self.states[id].held[position] = match self.evaluate(when, site).bool() {
                true => self.states[id].held[position].or_else(|| Some(self.countdown(held, site))),
                false => None,
            };
        }
    }

    fn note_new_child(&mut self, parent: StateIndex, child: StateIndex) {
        if self.states[parent].state.layered {
            return;
        }
        let Some(old) = self.states[parent].latest_child.replace(child).filter(|old| *old != child) else { return };
        self.states[parent].child_before = Some(old);
        if self.states[old].state.all_transitions().all(|transition| transition.to != Some(Target::Previous)) {
            self.states[parent].child_to_return_to = Some(old);
        }
    }

    fn announce_done(&mut self, id: StateIndex) {
        self.queue.push(Signal::Done(id));
        if let Some(parent) = self.states[id].parent.filter(|&p| self.states[p].state.layered && self.is_done(p)) {
            self.announce_done(parent);
        }
    }

    pub fn leave(&mut self, id: StateIndex) {
        let PlacedState { state, tree, .. } = self.states[id];
        if let Some(root) = tree {
            self.halt(root);
        }
        if id != GRAPH {
            self.game.log(format_args!("exit {}", self.states[id].path));
        }
        self.run_hooks(&state.exit, Site::in_state(id));
        self.states[id].active = false;
        self.queue.drop_signals_of(id);
    }

    fn is_done(&self, id: StateIndex) -> bool {
        let PlacedState { state, children, .. } = &self.states[id];
        if state.layered {
            children.iter().all(|&layer| self.is_done(layer))
        } else {
            children.iter().any(|&child| self.states[child].active && self.states[child].state.is_final)
        }
    }

    pub fn came_from(&self, id: StateIndex) -> bool {
        let parent = self.states[id].parent.map(|parent| &self.states[parent]);
        parent.is_some_and(|parent| parent.active && parent.child_before == Some(id))
    }

    pub fn active_states(&self) -> Vec<StateIndex> {
        (0..self.states.len()).filter(|&id| self.states[id].active).collect()
    }

    pub fn state_index(&self, id: StateId) -> StateIndex {
        self.states.iter().position(|placed| placed.state.id == id).expect("every reference is to a state that exists")
    }
}
