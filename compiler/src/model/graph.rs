//! States and their transitions.

use std::ops::Index;
use std::sync::Arc;

pub use aicc_runtime::format::{Ending, History, StateId, StateKind};

use super::{Declaration, Event, Expression, Hook, Node};
use crate::base::Span;

#[derive(Debug)]
pub struct Graph {
    /// In the order of the file, from [`StateId::ROOT`], which is the graph itself. These ids count within
    /// the file: those of a blob come from the expansion.
    pub states: Vec<State>,
}

#[derive(Debug)]
pub struct State {
    /// The graph itself has the empty name.
    pub declaration: Declaration,
    /// From its name to its closing bracket.
    pub span: Span,
    /// Its whole path, such as `Combat.Melee`.
    pub path: Arc<str>,
    /// [`StateId::NONE`] for the graph.
    pub parent: StateId,
    pub kind: StateKind,
    pub children: Vec<StateId>,
    /// The descendant that its `initial` names.
    pub initial: Option<StateId>,
    pub enter: Vec<Hook>,
    pub update: Vec<Hook>,
    pub exit: Vec<Hook>,
    pub phases: Vec<(Arc<Declaration>, Vec<Hook>)>,
    pub tree: Option<Node>,
    pub interrupts: Vec<Transition>,
    pub transitions: Vec<Transition>,
    pub locked: Option<Expression>,
    pub is_final: bool,
}

#[derive(Debug)]
pub struct Transition {
    pub span: Span,
    pub on: Trigger,
    pub when: Option<Expression>,
    pub after: Option<Expression>,
    pub to: Option<Destination>,
    /// Its `do`.
    pub hooks: Vec<Hook>,
    pub history: History,
    pub reenter: bool,
    pub force: bool,
}

#[derive(Debug)]
pub enum Trigger {
    Polled,
    Immediately,
    /// Any one of these.
    Signals(Vec<Signal>),
}

#[derive(Debug)]
pub enum Signal {
    Event(Arc<Event>),
    /// Of the transition's own state.
    Ending(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    State(StateId),
    Previous,
}

impl Index<StateId> for Graph {
    type Output = State;

    fn index(&self, state: StateId) -> &State {
        &self.states[usize::from(state.0) - 1]
    }
}

impl Graph {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (1..=self.states.len() as u16).map(StateId)
    }

    /// The state, its parent, and so on up to the graph.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| Some(self[state].parent).filter(|&parent| parent != StateId::NONE))
    }
}

impl Transition {
    /// Whether this ending of its state triggers it.
    pub fn is_on(&self, ending: Ending) -> bool {
        let is_it = |signal: &Signal| matches!(signal, Signal::Ending(it) if *it == ending);
        matches!(&self.on, Trigger::Signals(signals) if signals.iter().any(is_it))
    }
}

impl State {
    /// Its interrupts, then its transitions.
    pub fn all_transitions(&self) -> impl DoubleEndedIterator<Item = &Transition> {
        self.interrupts.iter().chain(&self.transitions)
    }

    /// Every hook of the state and of its transitions, but not those in its tree.
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        let in_phases = self.phases.iter().map(|(_, hooks)| hooks);
        let in_transitions = self.all_transitions().map(|transition| &transition.hooks);
        [&self.enter, &self.update, &self.exit].into_iter().chain(in_phases).chain(in_transitions).flatten()
    }

    /// The descendant that entering it by default leads to. Layers are all entered.
    pub fn default_target(&self) -> Option<StateId> {
        self.initial.or(self.children.first().copied().filter(|_| self.kind == StateKind::States))
    }
}
