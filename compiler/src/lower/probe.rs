//! The points at which a blob for tools reports what it does.

use aicc_runtime::Status;
use aicc_runtime::format::{Instruction, NodeId, Register, Target, TransitionId};

use super::value::FIRST;
use super::{Detail, Lowering};
use crate::base::Span;
use crate::expand::{ExpandedTransition, ScopeId, Scoped};
use crate::model::{Site, Type};

/// What the runtime's `Observation::Probe` means.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The node, transition or value.
    pub site: Site,
    /// What happened there.
    pub kind: ProbeKind,
}

/// Nodes and transitions have the numbers that the [`Expansion`](crate::expand::Expansion) and the blob give them.
#[derive(Clone, Debug)]
pub enum ProbeKind {
    /// The node gave its result for this tick.
    Ticked(NodeId, Status),
    /// The node is passed over, because its front shows that it would fail.
    Closed(NodeId),
    /// The transition's trigger came, and its `after` and `when` are about to be looked at.
    Considered(TransitionId),
    /// It is not enabled.
    Refused(TransitionId, RefusedBecause),
    /// It is enabled. One of another layer, or a polled interrupt, may still win over it.
    Picked(TransitionId),
    /// It is being taken: its states are left, and its `do` comes next.
    Taken(TransitionId),
    /// A variable, answer or other input was read, and the observation carries it. It belongs to the next `Ticked`,
    /// `Closed`, `Refused` or `Picked`.
    Saw(Type),
}

/// Why a transition whose trigger came is not enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusedBecause {
    /// Its `after` has not passed.
    TooEarly,
    /// Its `when` is false.
    Untrue,
    /// Its `when` has not been true for its `held`.
    NotHeld,
    /// It would leave a locked state.
    Locked,
    /// It is an interrupt, and its target is active.
    Arrived,
    /// It is an interrupt, and would leave the target of an earlier one that holds.
    HeldBack,
}

impl Lowering<'_> {
    pub(super) fn probe_node(&mut self, kind: ProbeKind, node: NodeId, next: Target) -> Target {
        self.probe(kind, self.expansion[node].scope, self.expansion[node].written.span, FIRST, next)
    }

    pub(super) fn probe_transition(&mut self, kind: ProbeKind, at: &ExpandedTransition<'_>, next: Target) -> Target {
        self.probe(kind, at.scope, at.written.span, FIRST, next)
    }

    /// Reports an input that has just been read into a register.
    pub(super) fn saw(&mut self, Scoped { expression, scope }: Scoped<'_>, value: Register, next: Target) -> Target {
        self.probe(ProbeKind::Saw(expression.ty.clone()), scope, expression.span, value, next)
    }

    /// Reports an input that has just been branched on.
    pub(super) fn saw_answer(&mut self, input: Scoped<'_>, answer: bool, free: Register, next: Target) -> Target {
        if self.detail != Detail::Probes {
            return next;
        }
        let next = self.saw(input, free, next);
        self.constant(answer, free, next)
    }

    fn probe(&mut self, kind: ProbeKind, scope: ScopeId, span: Span, value: Register, next: Target) -> Target {
        if self.detail != Detail::Probes {
            return next;
        }
        self.probes.push(Probe { site: self.expansion.site(scope, span), kind });
        self.code.push(Instruction::Probe { probe: self.probes.len() as u32 - 1, value, next })
    }
}
