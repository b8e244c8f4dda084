//! Carries over the timers of `held`. A timer says how long its `when` has been true, so it follows that expression.

use alloc::vec;
use alloc::vec::Vec;

use super::Loss;
use super::copy::{Copier, CopyOp, offset};
use super::matching::{Pairing, StateMatches, pair_by_key};
use crate::format::{Container, Field, HeldTimer, StateId};
use crate::memory::cell;

/// What becomes of one old timer.
pub(super) struct HeldPlan {
    pub old: HeldTimer,
    pub new: Option<HeldTimer>,
}

impl HeldPlan {
    pub fn all(old: Container<'_>, new: Container<'_>, states: &StateMatches) -> Vec<HeldPlan> {
        let mut plans: Vec<_> = old.held_timers().iter().map(|old| HeldPlan { old, new: None }).collect();
        let timers: Vec<_> = new.held_timers().iter().collect();
        let mut is_filled = vec![false; timers.len()];
        // First within each state, and then those that have moved to another.
        for (by_state, pairing) in [(true, Pairing::Any), (false, Pairing::SameCount)] {
            let key = |timer: &HeldTimer, state: Option<StateId>| (timer.identity, by_state.then_some(state));
            let before = plans.iter().enumerate().filter(|(_, plan)| plan.new.is_none());
            let before = before.map(|(index, plan)| (key(&plan.old, states.new_of(plan.old.state)), index));
            let after = timers.iter().enumerate().filter(|&(index, _)| !is_filled[index]);
            let after = after.map(|(index, timer)| (key(timer, Some(timer.state)), index));
            for (before, after) in pair_by_key(before, after, pairing) {
                (plans[before].new, is_filled[after]) = (Some(timers[after]), true);
            }
        }
        plans
    }

    /// Runs once the new states are active. The timers of those that are `entered` begin with them.
    pub fn carry(&self, copier: &mut Copier<'_>, entered: &[StateId]) {
        let (old, before) = (copier.old, self.old);
        if !old.layout.is_active(old.agent, before.state) || cell(old.agent, before.cell) != HeldTimer::STARTED {
            return;
        }
        let stays = |state| copier.blob.states().is_active(copier.agent, state) && !entered.contains(&state);
        let Some(after) = self.new.filter(|after| stays(after.state)) else {
            // If its state is lost too, only that is reported.
            if copier.states.new_of(before.state).is_some_and(stays) {
                copier.report.lose(Loss::of_held(old.layout.blob, &before));
            }
            return;
        };
        copier.put(after.cell, HeldTimer::STARTED);
        copier.write(&[CopyOp::Stamp { from: offset(before.since()), to: offset(after.since()) }]);
        if after.computed {
            let seconds =
                if before.computed { f32::read_at(old.agent, offset(before.limit())) } else { before.seconds };
            seconds.write_at(copier.agent, offset(after.limit()));
        }
    }
}
