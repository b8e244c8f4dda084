//! States and transitions.

use super::{Expr, Hook, Node};
use crate::value::{Name, Status};

/// What references to a state hold, so that it can be renamed, and each reference spelt in several ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateId(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub id: StateId,
    pub name: String,
    pub children: Vec<State>,
    /// Whether the children are `layers` rather than `states`.
    pub layered: bool,
    pub initial: Option<StateId>,
    pub enter: Vec<Hook>,
    pub update: Vec<Hook>,
    pub exit: Vec<Hook>,
    pub phases: Vec<(Name, Vec<Hook>)>,
    pub tree: Option<Node>,
    pub transitions: Vec<Transition>,
    pub interrupts: Vec<Transition>,
    pub locked: Option<Expr>,
    pub is_final: bool,
}

impl State {
    /// The states inside this one in the order of the file, each with its path from here.
    pub fn descendants(&self) -> Vec<(String, &State)> {
        let mut found = Vec::new();
        for child in &self.children {
            found.push((child.name.clone(), child));
            found
                .extend(child.descendants().into_iter().map(|(path, state)| (format!("{}.{path}", child.name), state)));
        }
        found
    }

    pub fn all_transitions(&self) -> impl Iterator<Item = &Transition> {
        self.interrupts.iter().chain(&self.transitions)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transition {
    pub on: Trigger,
    pub when: Option<Expr>,
    pub held: Option<Expr>,
    pub after: Option<Expr>,
    pub to: Option<Target>,
    pub hooks: Vec<Hook>,
    pub history: Option<History>,
    pub reenter: bool,
    pub force: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Trigger {
    #[default]
    Polled,
    Events(Vec<Name>),
    TreeResult(Status),
    Done,
    Immediately,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    State(StateId),
    Previous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    Shallow,
    Deep,
}
