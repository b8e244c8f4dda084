//! Works out once, for a pair of programs, which bytes of an agent go where.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::bookmarks::BookmarkPlan;
use super::copy::{CopyOp, offset};
use super::events::EventPlans;
use super::held::HeldPlan;
use super::matching::Matches;
use super::renames::Renames;
use super::variables::VariablePlan;
use super::{Loss, LossKind};
use crate::format::{
    Container, Delay, EntryKind, EntryPointKind, Field, IdRange, Item, Node, NodeId, NodeKind, Slot, State, StateId,
    StateKind, Table, Tally,
};
use crate::memory::Layout;
use crate::{Bindings, Program, Type};

/// How to move agents from one program to another.
pub(crate) struct Migration {
    pub(super) matches: Matches,
    /// A new agent, with the defaults of all that is not carried over.
    pub(super) fresh: Vec<u8>,
    pub(super) variables: VariablePlan,
    pub(super) events: EventPlans,
    /// Cooldowns, counts of successes and history, which an agent has wherever it is.
    pub(super) always: Vec<CopyOp>,
    /// By new node.
    pub(super) nodes: Vec<NodePlan>,
    /// By new state, for when it stays active.
    pub(super) while_active: Vec<Vec<CopyOp>>,
    /// By old node, the timers and counts that no new node takes over.
    pub(super) dropped: BTreeMap<NodeId, Tally>,
    /// By old node.
    pub(super) bookmarks: BTreeMap<NodeId, BookmarkPlan>,
    pub(super) held: Vec<HeldPlan>,
    /// Whether a duration or a count of the new program is made of parameters.
    pub(super) has_tuned_limits: bool,
    /// Computed delays that the old behaviour did not have.
    pub(super) new_delays: Vec<Delay>,
    /// The new states that hold a final one, the inner ones first.
    pub(super) may_be_done: Vec<StateId>,
}

#[derive(Default)]
pub(super) struct NodePlan {
    /// The state whose tree it is in.
    pub state: Option<StateId>,
    /// For when it goes on running.
    pub kept: Vec<CopyOp>,
    /// For when it comes to stand around something that does.
    pub started: Vec<CopyOp>,
}

fn holds_final(states: Table<'_, State>, state: StateId) -> bool {
    states.children(state).any(|child| states.row(child).is_some_and(|row| row.is_final) || holds_final(states, child))
}

fn one_for_each<T: Default>(count: usize) -> Vec<T> {
    core::iter::repeat_with(T::default).take(count + 1).collect()
}

impl Migration {
    pub fn new<S: Bindings, B: AsRef<[u8]>>(old: Layout<'_>, program: &Program<S, B>) -> Migration {
        let new = program.layout();
        let mut fresh = vec![0; program.agent_size()];
        let _right_size = program.spawn_in(&mut fresh, 0);
        let renames = Renames::new(old, new);
        let matches = Matches::new(old, new, &renames);
        let mut migration = Migration {
            variables: VariablePlan::new(old, new, &matches, &renames),
            events: EventPlans::new(old, new, &renames),
            bookmarks: BTreeMap::new(),
            held: HeldPlan::all(old.blob, new.blob, &matches.states),
            has_tuned_limits: new.blob.entry_points().iter().any(|row| row.kind == EntryPointKind::TunedLimit),
            matches,
            fresh,
            always: Vec::new(),
            nodes: one_for_each(new.blob.nodes().len()),
            while_active: one_for_each(new.blob.states().len()),
            dropped: old.blob.tallies().iter().map(|tally| (tally.node, tally)).collect(),
            new_delays: Vec::new(),
            may_be_done: Vec::new(),
        };
        migration.plan_tallies(new.blob);
        migration.plan_bookmarks(old.blob, new.blob);
        migration.plan_actions(old, new, &renames);
        migration.plan_states(old.blob, new.blob);
        migration.plan_delays(old.blob, new.blob);
        migration
    }

    /// What a running node goes on as. An action whose memory has other fields cannot go on.
    #[inline]
    pub(super) fn survivor(&self, old: Container<'_>, node: NodeId, new: Container<'_>) -> Option<NodeId> {
        let partner = self.matches.nodes.new_of(node)?;
        let (before, after) = (old.nodes().row(node)?.kind, new.nodes().row(partner)?.kind);
        let has_same_memory = before != NodeKind::Action || old.identity(node)?.shape == new.identity(partner)?.shape;
        (before == after && has_same_memory).then_some(partner)
    }

    fn plan_tallies(&mut self, new: Container<'_>) {
        for after in new.tallies().iter() {
            let Some(Node { kind, .. }) = new.nodes().row(after.node) else { continue };
            let (plan, to, limit) = (&mut self.nodes[usize::from(after.node.0)], offset(after.slot), after.limit(kind));
            if !kind.remembers() {
                plan.started.push(if kind.counts() { CopyOp::Word { to, word: 0 } } else { CopyOp::Now { to } });
                // For a blob of version 1, which has no code to compute the limit by itself.
                let word = if kind.counts() { 1 } else { f32::INFINITY.to_bits() };
                plan.started.extend(after.computed.then(|| CopyOp::Word { to: offset(limit), word }));
            }
            let Some(before) = self.matches.nodes.old_of(after.node).and_then(|old| self.dropped.remove(&old)) else {
                continue;
            };
            let (ops, from) = (if kind.remembers() { &mut self.always } else { &mut plan.kept }, offset(before.slot));
            ops.push(if kind.counts() {
                CopyOp::Bytes { from, to, length: i32::SIZE }
            } else {
                CopyOp::Stamp { from, to }
            });
            let (from, to) = (offset(before.limit(kind)), offset(limit));
            match (before.computed, after.computed) {
                (true, true) => ops.push(CopyOp::Bytes { from, to, length: u32::SIZE }),
                (false, true) => ops.push(CopyOp::Word { to, word: before.constant }),
                (_, false) => {}
            }
        }
    }

    fn plan_bookmarks(&mut self, old: Container<'_>, new: Container<'_>) {
        for plan in old.bookmarks().iter().filter_map(|it| BookmarkPlan::new(old, new, &self.matches.nodes, it)) {
            if let Some(after) = plan.new {
                self.nodes[usize::from(after.node.0)].kept.extend(plan.copy_tried());
            }
            self.bookmarks.insert(plan.old.node, plan);
        }
    }

    /// The memory of an action that goes on has the same fields, but its enums may be numbered differently.
    fn plan_actions<'a>(&mut self, old: Layout<'a>, new: Layout<'a>, renames: &Renames<'a>) {
        let actions: BTreeMap<_, _> = new.schema.of_kind(EntryKind::Action).map(|it| (it.link(), it)).collect();
        for (id, before) in old.blob.nodes().ids().zip(old.blob.nodes().iter()) {
            let Some(survivor) = self.survivor(old.blob, id, new.blob) else { continue };
            let Some(after) = new.blob.nodes().row(survivor) else { continue };
            let ops = &mut self.nodes[usize::from(survivor.0)].kept;
            for (field, at) in actions.get(&after.action.0.into()).into_iter().flat_map(Item::memory_layout) {
                let [from, to] = [before.lane, after.lane].map(|lane| offset(Node::action_memory(lane)) + at);
                if let Some(Type::Enum(name)) = field.ty() {
                    let loss = Loss::new(LossKind::Variable, field.name());
                    ops.push(CopyOp::Word { to, word: field.default().0[0] });
                    ops.push(CopyOp::Variant { from, to, numbers: renames.variants(name), loss });
                } else {
                    ops.push(CopyOp::Bytes { from, to, length: field.width().bytes() });
                }
            }
        }
    }

    fn plan_states(&mut self, old: Container<'_>, new: Container<'_>) {
        let (old, new, nodes) = (old.states(), new.states(), new.nodes());
        let takes_turns = |states: Table<'_, State>, row: &State| {
            states.row(row.parent).is_some_and(|parent| parent.kind == StateKind::States)
        };
        for (id, before) in old.ids().zip(old.iter()) {
            let Some(heir) = self.matches.states.heir(id) else { continue };
            let Some(after) = new.row(heir) else { continue };
            if before.history != Slot::NONE && after.history != Slot::NONE {
                self.always.push(CopyOp::History { from: before.history, parent: heir });
            }
            let ops = &mut self.while_active[usize::from(heir.0)];
            let (from, to) = (offset(before.since), offset(after.since));
            ops.push(if before.since == Slot::NONE { CopyOp::Now { to } } else { CopyOp::Stamp { from, to } });
            if takes_turns(old, &before) && takes_turns(new, &after) {
                ops.push(CopyOp::CameFrom { from: before.came_from(), to: after.came_from() });
                ops.push(CopyOp::Previous { from: before.previous(), to: after.previous() });
            }
            // The parent keeps `Previous` too, in case its active child is gone.
            if (before.kind, after.kind) == (StateKind::States, StateKind::States)
                && let (Some(old_child), Some(new_child)) = (old.row(StateId(id.0 + 1)), new.row(StateId(heir.0 + 1)))
            {
                ops.push(CopyOp::Previous { from: old_child.previous(), to: new_child.previous() });
            }
        }
        for (id, row) in new.ids().zip(new.iter()) {
            let IdRange { first, count } = nodes.subtree(row.tree);
            self.nodes[usize::from(first)..][..count.into()].iter_mut().for_each(|plan| plan.state = Some(id));
        }
        self.may_be_done = new.ids().filter(|&state| holds_final(new, state)).collect();
        self.may_be_done.sort_unstable_by_key(|&state| (new.row(state).map(|row| row.end), Reverse(state)));
    }

    fn plan_delays(&mut self, old: Container<'_>, new: Container<'_>) {
        let mut known: BTreeMap<_, Vec<Delay>> = BTreeMap::new();
        for delay in old.delays().iter().rev() {
            known.entry((self.matches.states.new_of(delay.state), delay.identity)).or_default().push(delay);
        }
        for after in new.delays().iter() {
            match known.get_mut(&(Some(after.state), after.identity)).and_then(Vec::pop) {
                Some(before) => {
                    let (from, to) = (offset(before.seconds), offset(after.seconds));
                    self.while_active[usize::from(after.state.0)].push(CopyOp::Bytes { from, to, length: f32::SIZE });
                }
                None => self.new_delays.push(after),
            }
        }
    }
}
