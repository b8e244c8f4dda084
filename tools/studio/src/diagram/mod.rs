//! What there is to draw of a behaviour: its states, transitions and nodes as one tree, with subtrees expanded.

mod building;
mod constants;
mod label;
mod outline;
mod reading;
mod wording;

use std::collections::{HashMap, HashSet};
use std::ops::Index;

pub use aicc_compiler::expand::Family;
use aicc_compiler::model::{Site, StateId, Subject};
use aicc_runtime::format::{NodeId, NodeKind, TransitionId};
pub use constants::NamedValue;
pub use label::{Label, is_number};
pub use reading::{Reading, Seen};

/// A position in [`Diagram::parts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub usize);

impl PartId {
    /// The root node of a tree, or the graph itself.
    pub const ROOT: PartId = PartId(0);
}

/// All text in it is [`printable`](aicc_compiler::base::printable).
#[derive(Default)]
pub struct Diagram {
    /// The name of the behaviour's file.
    pub title: String,
    /// It is of a blob, so it has no expressions, and a run tells only what is running or active.
    pub is_outline: bool,
    /// In pre-order.
    pub parts: Vec<Part>,
    pub constants: Vec<NamedValue>,
    pub returns: Vec<Return>,
    /// The events that some `Got` with `within` keeps for later.
    pub kept_events: HashSet<String>,
    nodes: Vec<PartId>,
    states: Vec<PartId>,
    transitions: HashMap<TransitionId, PartId>,
}

pub struct Part {
    pub parent: Option<PartId>,
    pub children: Vec<PartId>,
    pub shape: Shape,
    /// A node's kind or function, a state's name, or where a transition leads.
    pub name: String,
    /// A node's fields, what is special about a state, or what a transition waits for.
    pub detail: Label,
    pub site: Site,
    pub reading: Reading,
    /// The events that it waits for.
    pub events: Vec<String>,
}

/// A transition to `Previous`.
pub struct Return {
    pub row: PartId,
    pub source: StateId,
    /// Where it leads while no sibling is remembered.
    pub initial: StateId,
}

pub enum Shape {
    Node {
        kind: NodeKind,
        family: Family,
        /// Its weight or score, if it is an option.
        worth: Option<Label>,
    },
    State {
        /// Such as `enter`, and what is done then.
        hooks: Vec<(String, Label)>,
    },
    /// Holds the interrupts, or the transitions, of a state that has states inside it.
    AnyState,
    Transition {
        /// Absent for `Previous`, and for one that only runs hooks.
        target: Option<PartId>,
    },
}

impl Index<PartId> for Diagram {
    type Output = Part;

    fn index(&self, part: PartId) -> &Part {
        &self.parts[part.0]
    }
}

impl Diagram {
    pub fn of(subject: &Subject) -> Diagram {
        match subject {
            Subject::Source(behaviour) => Diagram::new(behaviour),
            Subject::Blob(blob) => Diagram::of_blob(blob),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = PartId> + use<> {
        (0..self.parts.len()).map(PartId)
    }

    /// The part, its parent, and so on up to the root.
    pub fn lineage(&self, part: PartId) -> impl Iterator<Item = PartId> {
        std::iter::successors(Some(part), |&part| self[part].parent)
    }

    pub fn node(&self, node: NodeId) -> PartId {
        self.nodes[usize::from(node.0) - 1]
    }

    pub fn state(&self, state: StateId) -> PartId {
        self.states[usize::from(state.0) - 1]
    }

    /// The part of each node, by its id less one.
    pub fn nodes(&self) -> &[PartId] {
        &self.nodes
    }

    /// The part of each state, by its id less one.
    pub fn states(&self) -> &[PartId] {
        &self.states
    }

    pub fn transition(&self, transition: TransitionId) -> PartId {
        self.transitions[&transition]
    }
}

impl Part {
    pub fn hooks(&self) -> &[(String, Label)] {
        if let Shape::State { hooks } = &self.shape { hooks } else { &[] }
    }

    pub fn worth(&self) -> Option<&Label> {
        if let Shape::Node { worth, .. } = &self.shape { worth.as_ref() } else { None }
    }

    /// Whether it is drawn as a card.
    pub fn is_card(&self) -> bool {
        matches!(self.shape, Shape::State { .. } | Shape::AnyState)
    }

    /// Its name and its detail, as they read together.
    pub fn label(&self) -> String {
        let Part { name, detail, .. } = self;
        match self.shape {
            _ if detail.is_empty() => name.clone(),
            Shape::Transition { .. } => format!("{detail} {name}").trim_end().into(),
            _ if detail.starts_with('(') => format!("{name}{detail}"),
            _ => format!("{name} {detail}"),
        }
    }
}
