//! The points at which a blob for tools reports what it does.

use aicc_runtime::Status;
use aicc_runtime::format::{NodeId, StateId};

use crate::model::{Site, Type};

/// What the runtime's `Observation::Probe` means.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The node, transition or value.
    pub site: Site,
    /// What happened there.
    pub kind: ProbeKind,
}

/// Nodes are numbered as in the blob: from 1 in pre-order, with each `Use` expanded and the states' trees in turn.
/// A transition is a position in its state's [`all_transitions`](crate::model::State::all_transitions).
#[derive(Clone, Debug)]
pub enum ProbeKind {
    /// The node gave its result for this tick.
    Ticked(NodeId, Status),
    /// The node is passed over, because its front shows that it would fail.
    Closed(NodeId),
    /// The transition's trigger came, and its `after` and `when` are about to be looked at.
    Considered(StateId, usize),
    /// They did not hold, or a lock held it back.
    Refused(StateId, usize),
    /// It is enabled. One of another layer may still win over it.
    Picked(StateId, usize),
    /// It is being taken: its states are left, and its `do` comes next.
    Taken(StateId, usize),
    /// A variable, answer or other input was read, and the observation carries it. It belongs to the next `Ticked`,
    /// `Closed`, `Refused` or `Picked`.
    Saw(Type),
}
