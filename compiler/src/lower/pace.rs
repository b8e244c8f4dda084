//! Code by which a loop's `Wait`s count from each other's deadlines, so that its rate does not depend on the tick rate.

use aicc_runtime::format::{IdRange, NodeId, NodeKind, Pace, Role, Slot, Target};

use super::Lowering;
use crate::expand::Expansion;

/// The node, or what its `Named`s and `Use`s stand for.
pub(super) fn unwrapped(expansion: &Expansion<'_>, mut node: NodeId) -> NodeId {
    while matches!(expansion[node].kind, NodeKind::Named | NodeKind::Use) {
        node = expansion[node].children[0];
    }
    node
}

/// The steps of a loop's round: its child, or the children of the `Sequence`, `Steps` or `Resume` that is.
fn steps(expansion: &Expansion<'_>, repeating: NodeId) -> Vec<NodeId> {
    let child = unwrapped(expansion, expansion[repeating].children[0]);
    if !expansion[child].kind.is_steps() {
        return vec![child];
    }
    expansion[child].children.iter().map(|&step| unwrapped(expansion, step)).collect()
}

impl Lowering<'_> {
    pub(super) fn place_paces(&mut self) {
        let expansion = self.expansion;
        for node in expansion.node_ids().filter(|&node| expansion[node].properties.is_loop()) {
            let mut waits = steps(expansion, node);
            waits.retain(|&step| expansion[step].kind == NodeKind::Wait);
            if !waits.is_empty() {
                let pace = self.add_variable("", Role::Pace, None, node);
                self.paces.extend(waits.into_iter().chain([node]).map(|user| (user, pace)));
            }
        }
    }

    fn pace(&self, node: NodeId) -> Slot {
        self.paces.get(&node).copied().unwrap_or(Slot::NONE)
    }

    /// As a loop is entered.
    pub(super) fn reset_pace(&mut self, repeating: NodeId, next: Target) -> Target {
        self.set_cell(self.pace(repeating), Pace::NONE, next)
    }

    /// As a loop's round ends, and another will follow.
    pub(super) fn carry_pace(&mut self, repeating: NodeId, next: Target) -> Target {
        let pace = self.pace(repeating);
        let [dropped, carried] = [Pace::NONE, Pace::LAST_ROUND].map(|value| self.set_cell(pace, value, next));
        let ended = IdRange::between(Pace::JUST_ENDED.bits, Pace::THIS_ROUND.bits + 1);
        self.code.dispatch(pace, &[(IdRange::only(Pace::LAST_ROUND.bits), dropped), (ended, carried)], next)
    }

    /// As a loop's child is left running. A `Wait` sets the pace anew when it ends, so only other steps need this.
    pub(super) fn suspend_pace(&mut self, repeating: NodeId, next: Target) -> Target {
        let (expansion, pace) = (self.expansion, self.pace(repeating));
        let takes_time = |step: NodeId| expansion[step].can_run && expansion[step].kind != NodeKind::Wait;
        if pace == Slot::NONE || !steps(expansion, repeating).into_iter().any(takes_time) {
            return next;
        }
        let cases = [(Pace::LAST_ROUND, Pace::NONE), (Pace::JUST_ENDED, Pace::THIS_ROUND)]
            .map(|(before, after)| (IdRange::only(before.bits), self.set_cell(pace, after, next)));
        self.code.dispatch(pace, &cases, next)
    }
}
