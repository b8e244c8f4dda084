//! Works out once, for a pair of programs, which bytes of an agent go where.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::matching::Matches;
use crate::format::{
    Container, Delay, EntryKind, Field, Interface, Item, Node, NodeId, Role, Slot, State, StateId, StateKind, Table,
};
use crate::memory::{Layout, Located};
use crate::{Bindings, Program, Type};

/// One thing to write into the new agent. Offsets `from` are in the old one.
pub(super) enum CopyOp {
    Bytes {
        from: usize,
        to: usize,
        length: usize,
    },
    /// Keeps its age, whichever clock the new agent is under.
    Stamp {
        from: usize,
        to: usize,
    },
    Now {
        to: usize,
    },
    Word {
        to: usize,
        word: u32,
    },
    Seed {
        to: usize,
    },
    /// Gives each old variant's new number.
    Variant {
        from: usize,
        to: usize,
        numbers: Vec<Option<u32>>,
    },
    /// A cell that remembers a state.
    State {
        from: usize,
        to: usize,
    },
    /// The cell for `Previous`, which never leads to a state that has a `to: Previous` of its own.
    Previous {
        from: usize,
        to: usize,
    },
}

/// How to move agents from one program to another.
pub(crate) struct Migration {
    pub(super) matches: Matches,
    /// A new agent, with the defaults of all that is not carried over.
    pub(super) fresh: Vec<u8>,
    pub(super) always: Vec<CopyOp>,
    /// By the number of the old node.
    pub(super) while_running: Vec<Vec<CopyOp>>,
    /// By the number of the old state.
    pub(super) while_active: Vec<Vec<CopyOp>>,
    /// Computed delays that the old behaviour did not have.
    pub(super) new_delays: Vec<Delay>,
    /// The old and new numbers of the surviving states that hold a final one, the inner ones first.
    pub(super) may_be_done: Vec<(StateId, StateId)>,
    pub(super) variables_reset: usize,
}

fn at(slot: Slot) -> usize {
    slot.0 as usize
}

fn holds_final(states: Table<'_, State>, state: StateId) -> bool {
    states.children(state).any(|child| states.row(child).is_some_and(|row| row.is_final) || holds_final(states, child))
}

/// The new number of each old variant of an enum.
fn variant_numbers(name: &str, old: Interface<'_>, new: Interface<'_>) -> Vec<Option<u32>> {
    let variants = old.find(EntryKind::Enum, name).into_iter().flat_map(|item| item.members());
    let enumeration = new.find(EntryKind::Enum, name);
    variants.map(|variant| Some(enumeration?.member(variant.name())?.entry.link.0)).collect()
}

impl Migration {
    pub fn new<S: Bindings, B: AsRef<[u8]>>(old: Layout<'_>, program: &Program<S, B>) -> Migration {
        let new = program.layout();
        let mut fresh = vec![0; program.agent_size()];
        let _right_size = program.spawn_in(&mut fresh, 0);
        let lists = |count: usize| core::iter::repeat_with(Vec::new).take(count + 1).collect();
        let mut migration = Migration {
            matches: Matches::new(old.blob, new.blob),
            fresh,
            always: Vec::new(),
            while_running: lists(old.blob.nodes().len()),
            while_active: lists(old.blob.states().len()),
            new_delays: Vec::new(),
            may_be_done: Vec::new(),
            variables_reset: 0,
        };
        migration.plan_variables(old, new);
        migration.plan_tallies(old.blob, new.blob);
        migration.plan_actions(old, new);
        migration.plan_states(old.blob, new.blob);
        migration.plan_delays(old.blob, new.blob);
        migration.plan_endings(old.blob, new.blob);
        migration
    }

    fn plan_variables(&mut self, old: Layout<'_>, new: Layout<'_>) {
        let mut known = BTreeMap::new();
        for variable in old.variables() {
            let owner =
                if variable.owner == NodeId::NONE { Some(NodeId::NONE) } else { self.matches.node(variable.owner) };
            known.insert((owner, variable.name, variable.role), variable);
        }
        for variable in new.variables() {
            let to = variable.offset;
            let before = known.get(&(Some(variable.owner), variable.name, variable.role));
            match (before.filter(|before| before.ty == variable.ty), variable.role) {
                (Some(before), _) => self.plan_variable(before, &variable, old.schema, new.schema),
                (None, Role::Generator) => self.always.push(CopyOp::Seed { to }),
                (None, Role::Clock) => self.always.push(CopyOp::Now { to: variable.stamp_offset() }),
                (None, Role::Declared | Role::Timer) => self.variables_reset += 1,
                (None, Role::Payload) => {}
            }
        }
    }

    fn plan_variable(
        &mut self,
        old: &Located<'_>,
        new: &Located<'_>,
        old_schema: Interface<'_>,
        schema: Interface<'_>,
    ) {
        let (from, to) = (old.offset, new.offset);
        if let Some(Type::Enum(name)) = new.ty {
            return self.always.push(CopyOp::Variant { from, to, numbers: variant_numbers(name, old_schema, schema) });
        }
        match self.always.last_mut() {
            // A blackboard that did not change is one copy.
            Some(CopyOp::Bytes { from: last_from, to: last_to, length })
                if (*last_from + *length, *last_to + *length) == (from, to) =>
            {
                *length += new.width.bytes();
            }
            _ => self.always.push(CopyOp::Bytes { from, to, length: new.width.bytes() }),
        }
        if matches!(new.role, Role::Timer | Role::Clock) {
            self.always.push(CopyOp::Stamp { from: old.stamp_offset(), to: new.stamp_offset() });
        }
    }

    fn plan_tallies(&mut self, old: Container<'_>, new: Container<'_>) {
        let by_node: BTreeMap<_, _> = new.tallies().iter().map(|tally| (tally.node, tally)).collect();
        for before in old.tallies().iter() {
            let Some(after) = self.matches.node(before.node).and_then(|node| by_node.get(&node)) else { continue };
            let Some(Node { kind, .. }) = new.nodes().row(after.node) else { continue };
            let carries =
                if kind.remembers() { &mut self.always } else { &mut self.while_running[usize::from(before.node.0)] };
            let (from, to) = (at(before.slot), at(after.slot));
            carries.push(if kind.counts() {
                CopyOp::Bytes { from, to, length: i32::SIZE }
            } else {
                CopyOp::Stamp { from, to }
            });
            let (from, to) = (at(before.limit(kind)), at(after.limit(kind)));
            match (before.computed, after.computed) {
                (true, true) => carries.push(CopyOp::Bytes { from, to, length: u32::SIZE }),
                (false, true) => carries.push(CopyOp::Word { to, word: before.constant }),
                (_, false) => {}
            }
        }
    }

    /// An action whose memory has other fields is another node. Its enums may still be numbered differently.
    fn plan_actions(&mut self, old: Layout<'_>, new: Layout<'_>) {
        let actions: BTreeMap<_, _> = new.schema.of_kind(EntryKind::Action).map(|it| (it.link(), it)).collect();
        for (id, before) in old.blob.nodes().ids().zip(old.blob.nodes().iter()) {
            let Some(after) = self.matches.node(id).and_then(|node| new.blob.nodes().row(node)) else { continue };
            let carries = &mut self.while_running[usize::from(id.0)];
            for (field, offset) in actions.get(&after.action.0.into()).into_iter().flat_map(Item::memory_layout) {
                let [from, to] = [before.lane, after.lane].map(|lane| at(Node::action_memory(lane)) + offset);
                if let Some(Type::Enum(name)) = field.ty() {
                    carries.push(CopyOp::Word { to, word: field.default().0[0] });
                    carries.push(CopyOp::Variant { from, to, numbers: variant_numbers(name, old.schema, new.schema) });
                } else {
                    carries.push(CopyOp::Bytes { from, to, length: field.width().bytes() });
                }
            }
        }
    }

    fn plan_states(&mut self, old: Container<'_>, new: Container<'_>) {
        let (old, new) = (old.states(), new.states());
        for (id, before) in old.ids().zip(old.iter()) {
            let Some(new_id) = self.matches.state(id) else { continue };
            let Some(after) = new.row(new_id) else { continue };
            if before.history != Slot::NONE {
                self.always.push(CopyOp::State { from: at(before.history), to: at(after.history) });
            }
            let carries = &mut self.while_active[usize::from(id.0)];
            let (from, to) = (at(before.since), at(after.since));
            carries.push(if before.since == Slot::NONE { CopyOp::Now { to } } else { CopyOp::Stamp { from, to } });
            if old.row(before.parent).is_some_and(|parent| parent.kind == StateKind::States) {
                carries.push(CopyOp::State { from: at(before.came_from()), to: at(after.came_from()) });
            }
            // `Previous` is the parent's to remember, even if its active child is gone.
            if (before.kind, after.kind) == (StateKind::States, StateKind::States)
                && let (Some(old_child), Some(new_child)) = (old.row(StateId(id.0 + 1)), new.row(StateId(new_id.0 + 1)))
            {
                carries.push(CopyOp::Previous { from: at(old_child.previous()), to: at(new_child.previous()) });
            }
        }
    }

    fn plan_endings(&mut self, old: Container<'_>, new: Container<'_>) {
        let new = new.states();
        let survivors = old.states().ids().filter_map(|old| Some((old, self.matches.state(old)?)));
        self.may_be_done = survivors.filter(|&(_, state)| holds_final(new, state)).collect();
        self.may_be_done.sort_unstable_by_key(|&(_, state)| (new.row(state).map(|row| row.end), Reverse(state)));
    }

    fn plan_delays(&mut self, old: Container<'_>, new: Container<'_>) {
        let mut known: BTreeMap<_, Vec<Delay>> = BTreeMap::new();
        for delay in old.delays().iter().rev() {
            known.entry((self.matches.state(delay.state), delay.identity)).or_default().push(delay);
        }
        for after in new.delays().iter() {
            match known.get_mut(&(Some(after.state), after.identity)).and_then(Vec::pop) {
                Some(before) => {
                    let carry = CopyOp::Bytes { from: at(before.seconds), to: at(after.seconds), length: f32::SIZE };
                    self.while_active[usize::from(before.state.0)].push(carry);
                }
                None => self.new_delays.push(after),
            }
        }
    }
}
