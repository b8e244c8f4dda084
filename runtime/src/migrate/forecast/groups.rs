//! What the saves of the groups that a behaviour uses could lose.

use alloc::vec::Vec;

use super::{Cause, Forecast, PossibleLoss};
use crate::group::GroupLayout;
use crate::memory::Located;
use crate::migrate::group::{GroupPlan, located};
use crate::migrate::{Loss, LossKind};

impl<'a> Forecast<'a> {
    pub(super) fn add_groups(&self, losses: &mut Vec<PossibleLoss<'a>>) {
        let [old, new] = [self.old, self.new].map(|layout| GroupLayout::all(layout.schema));
        for (&name, before) in &old {
            if let Some((_, after)) = new.iter().find(|(new, _)| self.renames.is_group(name, new)) {
                self.add_group_variables(before, after, losses);
                continue;
            }
            let has_namesakes = |after: &GroupLayout<'_>| {
                let is_old = |item| before.items.iter().any(|(old, _)| old.split_name().1 == item);
                after.items.iter().any(|(new, _)| is_old(new.split_name().1))
            };
            let successor = new.iter().find(|(new, after)| !old.contains_key(*new) && has_namesakes(after));
            let cause = Cause::GroupGone { name, successor: successor.map(|(&new, _)| new) };
            losses.push(PossibleLoss { loss: Loss::new(LossKind::Variable, name), cause });
        }
    }

    fn add_group_variables(
        &self,
        before: &GroupLayout<'a>,
        after: &GroupLayout<'a>,
        losses: &mut Vec<PossibleLoss<'a>>,
    ) {
        let plan = GroupPlan::new(before, after, &self.renames);
        let variable = |from| plan.kept.iter().find(|(old, _)| old.offset == from).map(|(old, new)| (new.name, old.ty));
        plan.variables.copies.iter().for_each(|op| self.add_conversion(op, variable, losses));
        let is_kept = |it: &Located<'_>| plan.kept.iter().any(|(_, new)| new.name == it.name);
        let mut gained = Vec::from_iter(after.items.iter().copied().filter_map(located).filter(|it| !is_kept(it)));
        for (old, heir) in &plan.lost {
            let cause = match heir {
                Some(heir) => Cause::Variable { name: heir.name(), ty: old.ty, is_on_blackboard: true },
                None => {
                    let position = gained.iter().position(|new| (new.ty, new.role) == (old.ty, old.role));
                    Cause::GroupVariableGone { name: old.name, successor: position.map(|it| gained.remove(it).name) }
                }
            };
            losses.push(PossibleLoss { loss: Loss::new(LossKind::Variable, old.name), cause });
        }
    }
}
