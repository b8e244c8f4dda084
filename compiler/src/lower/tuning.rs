//! The behaviour's own `params`, which its agents hold so that the game can tune them.

use aicc_runtime::format::{Role, Slot};

use super::Lowering;
use crate::expand::{ScopeId, Scoped};
use crate::model::{ExpressionKind, Place};

impl Lowering<'_> {
    /// Gives each a row, and a slot after those of the `vars`, which is where its argument points.
    pub(super) fn declare_params(&mut self) {
        for parameter in &self.expansion[ScopeId::TOP].behaviour.parameters {
            let slot = parameter.tunable_default().map_or(Slot::NONE, |default| {
                let mut row = self.variable_row(&parameter.declaration.name, Role::Param, Some(&parameter.ty));
                self.give_default(&mut row, default);
                row.slot = self.memory.reserve(row.bytes());
                self.tables.variables.push(row);
                row.slot
            });
            self.memory.variables[ScopeId::TOP.0].push(slot);
        }
    }

    /// Whether only tuning can change a value. As a duration or a count it is then worked out again even while it
    /// runs, so that tuning it or editing its default takes hold at once, as an edit to a constant does.
    pub(super) fn follows_tuning(&self, value: Scoped<'_>) -> bool {
        let first_param = self.expansion[ScopeId::TOP].behaviour.vars.len();
        let (mut reads_param, mut reads_more) = (false, false);
        self.expansion.walk(value, &mut |part| match &part.expression.kind {
            ExpressionKind::Variable(Place::Own(at, _)) if part.scope == ScopeId::TOP && *at >= first_param => {
                reads_param = true;
            }
            kind => reads_more |= !kind.is_fixed(),
        });
        reads_param && !reads_more
    }
}
