//! What a reload or a restore tells the game.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::ops::AddAssign;

use crate::format::{Container, HeldTimer, NodeId, NodeKind, StateId};
use crate::{Fault, StatePath};

/// What a reload or a restore did to an agent. Those of many agents can be added up with `+=`.
///
/// It displays as one line, which names the fault and everything that was lost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// Running actions, waits and loops that go on where they were.
    pub nodes_kept: usize,
    /// Running actions, waits and loops that do not.
    pub lanes_restarted: usize,
    /// Active states that stay active.
    pub states_kept: usize,
    /// Active states that were left.
    pub states_left: usize,
    /// Variables that are new or changed their type, and so have their defaults.
    pub variables_reset: usize,
    /// Everything that the agent had and now has not, sorted by kind and name.
    pub lost: Vec<Loss>,
    /// The first fault while the graph settled, or the one that kept a crowd from moving.
    pub fault: Option<Fault>,
}

/// Something that a reload or a restore had to drop. It displays as a phrase, such as "the variable `gold`".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What sort of thing it was.
    pub kind: LossKind,
    /// What the old behaviour called it: `gold`, `Combat.Melee`, or `MaxSuccesses(give_sword) in Shop`.
    pub name: String,
    /// How many of them were lost. For a crowd or a sum of reports, that is over all the agents.
    pub times: usize,
}

/// The sorts of [`Loss`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LossKind {
    /// The count of a `MaxSuccesses`, or of a `Repeat`, `Retry` or `ForEach` that was under way.
    Count,
    /// A `Cooldown` that was still waiting.
    Cooldown,
    /// A variable's value, or the fraction of a `Float` that became an `Int`.
    Variable,
    /// A state that was active, or that history would have returned to.
    State,
    /// An action, a wait or a loop that was running.
    Action,
    /// Where a halted `Resume` or a `Cycle` would have begun, or which children a `Shuffle` had tried.
    Place,
    /// Events that a `Got` was keeping.
    Event,
    /// The time for which the `when` of a transition with `held` had been true.
    Held,
    /// The value that the game had given a parameter, or its fraction if that became an `Int`.
    Tuning,
    /// An event that was [sent](crate::Agent::send), and that the schema no longer has in that form.
    WaitingEvent,
}

impl Loss {
    pub(super) fn new(kind: LossKind, name: impl fmt::Display) -> Loss {
        Loss { kind, name: name.to_string(), times: 1 }
    }

    pub(super) fn of_state(blob: Container<'_>, state: StateId) -> Loss {
        Loss::new(LossKind::State, StatePath::new(blob, state))
    }

    pub(super) fn of_held(blob: Container<'_>, timer: &HeldTimer) -> Loss {
        let path = |state| StatePath::new(blob, state);
        let source = if timer.state == StateId::ROOT { String::new() } else { format!("{} ", path(timer.state)) };
        let target = if timer.target == StateId::NONE { "..".into() } else { path(timer.target).to_string() };
        Loss::new(LossKind::Held, format_args!("{source}-> {target}"))
    }

    /// Names a node by its kind, by its label or else the first name inside it, and by the state whose tree it is in.
    pub(super) fn of_node(kind: LossKind, blob: Container<'_>, node: NodeId) -> Loss {
        let (nodes, states) = (blob.nodes(), blob.states());
        let kind_of = |id| nodes.row(id).map_or(NodeKind::Action, |row| row.kind);
        let label = |id| blob.identity(id).map_or("", |identity| blob.strings().get(identity.label));
        let around = Some(nodes.parent(node)).filter(|&parent| kind_of(parent) == NodeKind::Named);
        let inside = (node.0..=u16::MAX).take_while(|&id| nodes.subtree(node).contains(id)).map(NodeId);
        let name = match around.into_iter().chain(inside).find(|&id| !label(id).is_empty()) {
            _ if kind_of(node) == NodeKind::Action => label(node).into(),
            Some(id) if kind_of(id) == NodeKind::Named => format!("{}({:?})", kind_of(node).name(), label(id)),
            Some(id) => format!("{}({})", kind_of(node).name(), label(id)),
            None => kind_of(node).name().into(),
        };
        let root = nodes.lineage(node).last();
        match states.ids().zip(states.iter()).skip(1).find(|(_, row)| Some(row.tree) == root) {
            Some((state, _)) => Loss::new(kind, format_args!("{name} in {}", StatePath::new(blob, state))),
            None => Loss::new(kind, name),
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            LossKind::Count => "the count of",
            LossKind::Cooldown => "the wait of",
            LossKind::Variable => "the variable",
            LossKind::State => "the state",
            LossKind::Action => "the running",
            LossKind::Place => "the place of",
            LossKind::Event => "the events kept by",
            LossKind::Held => "the time held for",
            LossKind::Tuning => "the tuning of",
            LossKind::WaitingEvent => "the waiting event",
        };
        write!(f, "{what} `{}`", self.name)?;
        if self.times > 1 { write!(f, " ({} times)", self.times) } else { Ok(()) }
    }
}

impl Reloaded {
    pub(super) fn lose(&mut self, loss: Loss) {
        match self.lost.binary_search_by(|known| (known.kind, &known.name).cmp(&(loss.kind, &loss.name))) {
            Ok(index) => self.lost[index].times += loss.times,
            Err(index) => self.lost.insert(index, loss),
        }
    }
}

impl AddAssign for Reloaded {
    fn add_assign(&mut self, other: Reloaded) {
        self.nodes_kept += other.nodes_kept;
        self.lanes_restarted += other.lanes_restarted;
        self.states_kept += other.states_kept;
        self.states_left += other.states_left;
        self.variables_reset += other.variables_reset;
        other.lost.into_iter().for_each(|loss| self.lose(loss));
        self.fault = self.fault.or(other.fault);
    }
}

impl fmt::Display for Reloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reloaded { nodes_kept, lanes_restarted, states_kept, states_left, variables_reset, .. } = self;
        write!(f, "nodes: {nodes_kept} kept, {lanes_restarted} restarted; ")?;
        write!(f, "states: {states_kept} kept, {states_left} left; variables: {variables_reset} reset")?;
        self.fault.iter().try_for_each(|fault| write!(f, "; fault: {fault}"))?;
        (self.lost.iter().enumerate())
            .try_for_each(|(index, loss)| write!(f, "{}{loss}", if index == 0 { "; lost: " } else { ", " }))
    }
}
