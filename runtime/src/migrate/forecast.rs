//! Tells what any save of one behaviour could lose in another, without a save at hand. It is for `aicc check`.

use alloc::vec::Vec;

use super::copy::CopyOp;
use super::resume::Resumption;
use super::{Loss, LossKind, Migration};
use crate::format::{NodeId, NodeKind, StateId, Unary};
use crate::{Behaviour, Bindings};

/// Something that an agent may hold, and that would not be carried over.
pub struct PossibleLoss {
    /// As a restore would report it.
    pub loss: Loss,
    /// What it is in the old behaviour.
    pub of: Lost,
    /// What stands nearest to its place in the new behaviour.
    pub near: Option<Near>,
}

/// A part of the old behaviour.
#[allow(missing_docs)]
pub enum Lost {
    Node(NodeId),
    State(StateId),
    /// The variable is gone, or has a type that its values do not convert to.
    Variable,
    /// The variable is an `Int` now, so it drops its fraction.
    Fraction,
    /// The variable's enum lacks the variant that was at this position.
    Variant(usize),
}

/// A part of the new behaviour.
#[allow(missing_docs)]
pub enum Near {
    Node(NodeId),
    State(StateId),
}

/// Everything that restoring a save of `old` into `new` could drop, by the matching that a restore uses.
pub fn possible_losses<S: Bindings>(old: &Behaviour<S>, new: &Behaviour<S>) -> Vec<PossibleLoss> {
    let migration = Migration::new(old.layout(), new);
    let (old, new, matches) = (old.blob(), new.blob(), &migration.matches);
    let mut losses = Vec::new();

    let near_state = |state| old.states().lineage(state).find_map(|it| matches.states.heir(it)).map(Near::State);
    for state in old.states().ids().skip(1).filter(|&state| matches.states.new_of(state).is_none()) {
        losses.push(PossibleLoss { loss: Loss::of_state(old, state), of: Lost::State(state), near: near_state(state) });
    }
    for (node, row) in old.nodes().ids().zip(old.nodes().iter()) {
        let kind = match row.kind {
            NodeKind::Cooldown => LossKind::Cooldown,
            NodeKind::Action | NodeKind::Wait => LossKind::Action,
            kind if kind.counts() => LossKind::Count,
            _ => continue,
        };
        if migration.survivor(old, node, new).is_none() {
            let place =
                matches.nodes.new_of(node).or_else(|| Some(Resumption::after(old, new, &matches.nodes, node)?.node));
            let root = old.nodes().lineage(node).last();
            let state = || old.states().ids().zip(old.states().iter()).find(|(_, row)| Some(row.tree) == root);
            let near = place.map(Near::Node).or_else(|| near_state(state()?.0));
            losses.push(PossibleLoss { loss: Loss::of_node(kind, old, node), of: Lost::Node(node), near });
        }
    }

    let of_variable = |loss: &Loss, of| PossibleLoss { loss: loss.clone(), of, near: None };
    losses.extend(migration.variables.lost.iter().map(|loss| of_variable(loss, Lost::Variable)));
    for op in &migration.variables.copies {
        match op {
            CopyOp::Convert { there: Unary::Truncate, loss, .. } => losses.push(of_variable(loss, Lost::Fraction)),
            CopyOp::Variant { numbers, loss, .. } => {
                let gone = numbers.iter().enumerate().filter(|(_, number)| number.is_none());
                losses.extend(gone.map(|(position, _)| of_variable(loss, Lost::Variant(position))));
            }
            _ => {}
        }
    }
    losses
}
