//! Code for the nodes that keep a bookmark among their children: `Resume`, `Shuffle` and `Cycle`.

use aicc_runtime::format::{
    Bookmark, Cell, EntryPoint, EntryPointKind, IdRange, Instruction, LoopStart, NodeId, NodeKind, Role, Target,
};

use super::Lowering;
use super::composite::ChildStarts;
use super::tree::Exits;
use super::value::FIRST;

impl Lowering<'_> {
    /// A `Resume`. Its bookmark moves on as each child succeeds, so a halt need not write anything.
    pub(super) fn resumable_steps(&mut self, node: NodeId, exits: Exits) -> Target {
        let (children, place) = (&self.expansion[node].children, self.memory.bookmarks[&node].place);
        let [mut next, failure] = [exits.success, exits.failure].map(|next| self.set_cell(place, Cell::IDLE, next));
        let at = |position| IdRange::only(Bookmark::child(position).bits);
        // An edit may have removed the last child after it was halted.
        let mut cases = vec![(at(children.len()), next)];
        for (position, &child) in children.iter().enumerate().skip(1).rev() {
            let start = self.node(child, exits.finishing(next, failure));
            cases.push((at(position), start));
            next = self.set_cell(place, Bookmark::child(position), start);
        }
        cases.reverse();
        // The first child is noted only once it runs, so that an agent can sleep while it keeps failing.
        let failure = self.code.dispatch(place, &[(at(0), failure)], exits.failure);
        let noted = self.set_cell(place, Bookmark::child(0), exits.running);
        let running = self.code.dispatch(place, &[(at(0), exits.running)], noted);
        let first = self.node(children[0], Exits { success: next, failure, running, ..exits });
        self.code.dispatch(place, &cases, first)
    }

    /// Goes to `yes` if the node is a `Resume` that is past its first child, whether it runs or was halted.
    pub(super) fn if_resuming(&mut self, node: NodeId, yes: Target, no: Target) -> Target {
        if self.expansion[node].kind != NodeKind::Resume {
            return no;
        }
        let at_the_top = IdRange::between(Cell::IDLE.bits, Bookmark::child(1).bits);
        self.code.dispatch(self.memory.bookmarks[&node].place, &[(at_the_top, no)], yes)
    }

    /// A `Shuffle` or a `Cycle`: a loop that picks a child which has not been tried, and comes back if that fails.
    pub(super) fn try_each_once(&mut self, node: NodeId, exits: Exits) -> Target {
        let (children, Bookmark { place, tried, .. }) = (&self.expansion[node].children, self.memory.bookmarks[&node]);
        let (mut starts, mut ends) = (ChildStarts::new(), Vec::new());
        for (index, &child) in children.iter().enumerate().rev() {
            let (position, no) = (index as u16, exits.failure);
            let another = self.code.push(Instruction::TryAnother { tried, position, start: LoopStart(no), no });
            let [success, failure] =
                [exits.success, another].map(|next| self.set_cell(place, Bookmark::child(index), next));
            starts.push((child, self.node(child, exits.finishing(success, failure))));
            ends.push(another);
        }
        starts.reverse();

        let (count, jumps) = (children.len() as u16, self.code.table(starts.iter().map(|&(_, start)| start)));
        let next = self.code.push(Instruction::Choose { index: FIRST, jumps, otherwise: exits.failure });
        let pick = match self.expansion[node].kind {
            NodeKind::Cycle => Instruction::NextUntried { to: FIRST, tried, count, place, next },
            _ => Instruction::DrawUntried { to: FIRST, tried, count, generator: self.implicit(Role::Generator), next },
        };
        let pick = self.code.push(pick);
        ends.into_iter().for_each(|end| self.code.close_loop(end, pick));
        self.tables.entry_points.push(EntryPoint { node, kind: EntryPointKind::NextChild, code: pick });
        let entering = self.code.push(Instruction::ClearTried { tried, count, next: pick });
        self.resume(node, &starts, entering)
    }
}
