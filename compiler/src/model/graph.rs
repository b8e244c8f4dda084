//! States and their transitions.

use std::ops::Index;
use std::sync::Arc;

pub use aicc_runtime::format::{Ending, History, StateId, StateKind};

use super::{Declaration, Event, Expression, Hook, Node, Use};
use crate::base::Span;

#[derive(Debug)]
pub struct Graph {
    /// Those that are written in the file, in its order, from the graph itself.
    pub states: Vec<State>,
}

#[derive(Debug)]
pub struct State {
    /// Ids count from the file's own [`StateId::ROOT`], with the states of the graphs that it uses in place.
    pub id: StateId,
    /// The graph itself has the empty name.
    pub declaration: Declaration,
    /// From its name to its closing bracket.
    pub span: Span,
    pub kind: StateKind,
    /// The graph that it takes its children, its tree and more from.
    pub used: Option<Use>,
    /// Those that are written in it.
    pub children: Vec<StateId>,
    /// The descendant that its `initial` names.
    pub initial: Option<StateId>,
    pub enter: Vec<Hook>,
    pub update: Vec<Hook>,
    pub exit: Vec<Hook>,
    pub phases: Vec<(Arc<Declaration>, Vec<Hook>)>,
    pub tree: Option<Node>,
    /// Only the graph itself has any.
    pub entries: Vec<Transition>,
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
    /// Only with a `when`.
    pub held: Option<Expression>,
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
        &self.states[self.states.partition_point(|earlier| earlier.id < state)]
    }
}

impl Transition {
    /// Its `after`, `when` and `held`.
    pub fn guards(&self) -> impl Iterator<Item = &Expression> + Clone {
        [&self.after, &self.when, &self.held].into_iter().flatten()
    }

    /// Whether this ending of its state triggers it.
    pub(crate) fn is_on(&self, ending: Ending) -> bool {
        let is_it = |signal: &Signal| matches!(signal, Signal::Ending(it) if *it == ending);
        matches!(&self.on, Trigger::Signals(signals) if signals.iter().any(is_it))
    }
}

impl State {
    /// Its entries, its interrupts, then its transitions.
    pub fn all_transitions(&self) -> impl DoubleEndedIterator<Item = &Transition> {
        self.entries.iter().chain(&self.interrupts).chain(&self.transitions)
    }

    /// Its tree, or the nodes that it gives to the graph that it uses.
    pub fn roots(&self) -> impl Iterator<Item = &Node> {
        self.tree.iter().chain(self.used.iter().flat_map(|used| used.nodes.iter().flatten()))
    }

    /// Every hook of the state and of its transitions, also inside a `When`, but not those in its tree.
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        let in_phases = self.phases.iter().map(|(_, hooks)| hooks);
        let in_transitions = self.all_transitions().map(|transition| &transition.hooks);
        [&self.enter, &self.update, &self.exit]
            .into_iter()
            .chain(in_phases)
            .chain(in_transitions)
            .flat_map(|list| Hook::with_inner(list))
    }
}
