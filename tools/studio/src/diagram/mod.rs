//! What there is to draw of a behaviour: its states, transitions and nodes as one tree, with subtrees expanded.

mod building;
mod reading;
mod wording;

use std::ops::Index;

use aicc_compiler::model::{Behaviour, Site, StateId};
use aicc_runtime::format::{NodeId, NodeKind};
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
    /// In pre-order.
    pub parts: Vec<Part>,
    nodes: Vec<PartId>,
    /// Each state, with its interrupts and transitions.
    states: Vec<(PartId, Vec<PartId>)>,
}

pub struct Part {
    pub parent: Option<PartId>,
    pub children: Vec<PartId>,
    pub shape: Shape,
    /// A node's kind or function, a state's name, or where a transition leads.
    pub name: String,
    /// A node's fields, what is special about a state, or what a transition waits for.
    pub detail: String,
    pub site: Site,
    pub reading: Reading,
}

pub enum Shape {
    Node {
        kind: NodeKind,
        /// Its weight or score, if it is an option.
        worth: Option<String>,
    },
    State {
        /// Such as `enter`, and what is done then.
        hooks: Vec<(String, String)>,
    },
    /// Holds the interrupts, or the transitions, of a state that has states inside it.
    AnyState,
    Transition {
        /// Absent for `Previous`, and for one that only runs hooks.
        target: Option<PartId>,
    },
}

/// Kinds of nodes that are drawn alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Composite,
    Decorator,
    Subtree,
    Test,
    Action,
    Hook,
}

impl Family {
    pub fn of(kind: NodeKind) -> Family {
        use NodeKind::*;
        match kind {
            Sequence | Steps | Selector | TryInOrder | Parallel | Any | Race | Random | Utility => Family::Composite,
            Named | Use => Family::Subtree,
            If | Got | Chance => Family::Test,
            Action | Wait | WaitUntil | Hold => Family::Action,
            Instant | Set | Raise | Succeed | Fail => Family::Hook,
            _ => Family::Decorator,
        }
    }

    pub fn name(self) -> &'static str {
        ["composite", "decorator", "subtree", "test", "action", "hook"][self as usize]
    }
}

impl Index<PartId> for Diagram {
    type Output = Part;

    fn index(&self, part: PartId) -> &Part {
        &self.parts[part.0]
    }
}

impl Diagram {
    pub fn new(behaviour: &Behaviour) -> Diagram {
        building::build(behaviour)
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
        self.states[usize::from(state.0) - 1].0
    }

    /// By its position among the state's interrupts and transitions.
    pub fn transition(&self, source: StateId, position: usize) -> PartId {
        self.states[usize::from(source.0) - 1].1[position]
    }
}

impl Part {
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
