//! The points at which a blob for tools reports what it does.

use std::sync::Arc;

use aicc_runtime::Status;
use aicc_runtime::format::{Instruction, NodeId, Register, StateId, Target};

use super::outline::{ScopeId, Scoped};
use super::value::FIRST;
use super::{Detail, Lowering};
use crate::base::Span;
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
    /// It is not enabled.
    Refused(StateId, usize, Refusal),
    /// It is enabled. One of another layer may still win over it.
    Picked(StateId, usize),
    /// It is being taken: its states are left, and its `do` comes next.
    Taken(StateId, usize),
    /// A variable, answer or other input was read, and the observation carries it. It belongs to the next `Ticked`,
    /// `Closed`, `Refused` or `Picked`.
    Saw(Type),
}

/// Why a transition whose trigger came is not enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Its `after` has not passed.
    TooEarly,
    /// Its `when` is false.
    Untrue,
    /// It would leave a locked state.
    Locked,
    /// It is an interrupt, and its target is active.
    Arrived,
}

impl Lowering<'_> {
    pub(super) fn probe(&mut self, kind: ProbeKind, scope: ScopeId, span: Span, next: Target) -> Target {
        self.probe_register(kind, scope, span, FIRST, next)
    }

    /// Reports an input that has just been read into a register.
    pub(super) fn saw(&mut self, input: Scoped<'_>, value: Register, next: Target) -> Target {
        self.probe_register(
            ProbeKind::Saw(input.expression.ty.clone()),
            input.scope,
            input.expression.span,
            value,
            next,
        )
    }

    /// Reports an input that has just been branched on.
    pub(super) fn saw_answer(&mut self, input: Scoped<'_>, answer: bool, free: Register, next: Target) -> Target {
        if self.detail != Detail::Probes {
            return next;
        }
        let next = self.saw(input, free, next);
        self.constant(answer, free, next)
    }

    fn probe_register(&mut self, kind: ProbeKind, scope: ScopeId, span: Span, value: Register, next: Target) -> Target {
        if self.detail != Detail::Probes {
            return next;
        }
        let source = Arc::clone(&self.outline.scopes[scope.0].behaviour.source);
        self.probes.push(Probe { site: Site { source, span }, kind });
        self.code.push(Instruction::Probe { probe: self.probes.len() as u32 - 1, value, next })
    }
}
