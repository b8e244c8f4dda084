//! Code for `Best` and `ForEach`.

use aicc_runtime::format::{Binary, Instruction, NodeId, Routine, Target};

use super::Lowering;
use super::tree::Exits;
use super::value::{FIRST, above};
use super::variables::Stored;
use crate::model::ListFields;

impl<'a> Lowering<'a> {
    pub(super) fn best(&mut self, node: NodeId, fields: &'a ListFields, exits: Exits) -> Target {
        let expanded = &self.expansion[node];
        let (Some(into), Some([score, is_candidate])) =
            (self.place(fields.variable(), expanded.scope), fields.rating())
        else {
            return exits.failure;
        };
        let score = self.value(expanded.scoped(score), FIRST, Target::SUCCESS);
        let score = self.condition(expanded.scoped(is_candidate), FIRST, score, Target::FAILURE);
        // The instruction reaches only the agent's bytes, so a group's variable goes by way of some of those.
        let variable = into.in_place().unwrap_or_else(|| self.memory.reserve(into.width.bytes()).into());
        let own = Stored { address: variable, ..into };
        let chosen = self.set_chosen(node, fields, exits.success);
        let [score, yes, no] = [score, chosen, exits.failure].map(|next| self.copy(own, into, next));
        let (function, width, score) = (self.entries.function(&fields.list().function), into.width, Routine(score));
        let choose = self.code.push(Instruction::ChooseBest { function, variable, width, score, yes, no });
        let start = self.arguments(fields.list(), expanded.scope, FIRST, choose);
        self.copy(into, own, start)
    }

    fn copy(&mut self, from: Stored, to: Stored, next: Target) -> Target {
        if from.address == to.address {
            return next;
        }
        let next = self.store(to, FIRST, next);
        self.load(from, FIRST, next)
    }

    /// A `ForEach`, whose child's code starts at `child`. Its count is of the rounds that it has begun, so one that an
    /// edit puts around a running node skips no item.
    pub(super) fn for_each(&mut self, node: NodeId, fields: &'a ListFields, child: Target, exits: Exits) -> Target {
        let counted = self.count_one(node, child);
        let (yes, no) = (self.set_chosen(node, fields, counted), self.leave(node, exits.success));
        let (function, index) = (self.entries.function(&fields.list().function), self.memory.tallies[&node].slot);
        let choose = self.code.push(Instruction::ChooseItem { function, index, yes, no });
        let round = self.arguments(fields.list(), self.expansion[node].scope, FIRST, choose);
        let entering = self.reset_count(node, round);
        let entering = self.reset_pace(node, entering);
        let running = self.if_running(NodeId(node.0 + 1), child, round);
        self.if_running(node, running, entering)
    }

    /// After a round of a `ForEach` has succeeded: ends at once if that was the last, as a `Repeat` does.
    pub(super) fn end_item(&mut self, node: NodeId, fields: &'a ListFields, exits: Exits) -> Target {
        let (yes, no) = (self.leave(node, exits.success), self.between_rounds(node, exits));
        let next = self.code.push(Instruction::If { value: FIRST, yes, no });
        let next = self.binary(FIRST, Binary::AtMostInt, above(FIRST, 1), next);
        let next = self.load_count(node, above(FIRST, 1), next);
        self.value(self.expansion[node].scoped(fields.count()), FIRST, next)
    }

    /// Setting the variable is an effect, so what it interrupts is halted first, and sees the old value.
    fn set_chosen(&mut self, node: NodeId, fields: &'a ListFields, next: Target) -> Target {
        let Some(into) = self.place(fields.variable(), self.expansion[node].scope) else { return next };
        let next = self.write(into, FIRST, true, next);
        let next = self.code.push(Instruction::LoadChosen { to: FIRST, next });
        self.interrupt_from(node, next)
    }
}
