//! Works out which variable of an edited behaviour takes the value of which old one.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use super::copy::{CopyOp, offset};
use super::matching::{Matches, Pairing, pair_by_key};
use super::renames::Renames;
use super::{Loss, LossKind};
use crate::Type;
use crate::format::{Inbox, NodeId, Role, Slot, StateId, Unary, Variable};
use crate::limits::KEPT_EVENTS;
use crate::memory::{Layout, Located};

/// What a migration does with the variables. It is the same for every agent.
#[derive(Default)]
pub(super) struct VariablePlan {
    pub copies: Vec<CopyOp>,
    /// How many of the new ones begin at their defaults.
    pub reset: usize,
    /// The old ones whose values go nowhere.
    pub lost: Vec<Loss>,
}

impl VariablePlan {
    pub fn new<'a>(old: Layout<'a>, new: Layout<'a>, matches: &Matches, renames: &Renames<'a>) -> VariablePlan {
        let old_blob = old.blob;
        let (old, new): (Vec<_>, Vec<_>) = (old.variables().collect(), new.variables().collect());
        let mut is_carried = vec![false; old.len()];
        let mut plan = VariablePlan::default();
        for (after, source) in new.iter().zip(sources(&old, &new, matches, renames)) {
            match (source.filter(|&index| plan.copy(&old[index], after, renames)), after.role) {
                (Some(index), _) => is_carried[index] = true,
                (None, Role::Generator) => plan.copies.push(CopyOp::Seed { to: after.offset }),
                (None, Role::Clock) => plan.copies.push(CopyOp::Now { to: after.stamp_offset() }),
                (None, Role::Declared | Role::Timer) => plan.reset += 1,
                // A node that is running without a copy of its event's data has been reading the latest.
                (None, Role::Payload) => {
                    let is_latest = |it: &&Located<'_>| (it.role, it.owner) == (Role::Payload, NodeId::NONE);
                    if let Some(latest) = old.iter().filter(is_latest).find(|it| it.name == after.name) {
                        plan.copy(latest, after, renames);
                    }
                }
                (None, Role::Pace | Role::Reminder | Role::Ticket | Role::Inbox | Role::InboxField | Role::Param) => {}
            }
        }
        for (dropped, _) in old.iter().zip(is_carried).filter(|(_, is_carried)| !is_carried) {
            match dropped.role {
                Role::Param => plan.copies.push(tuned(dropped, None)),
                Role::Inbox => {
                    let loss = Loss::of_node(LossKind::Event, old_blob, dropped.owner);
                    plan.copies.push(CopyOp::DropInbox { from: dropped.offset, loss });
                }
                _ => plan.lost.extend(dropped.is_declared().then(|| loss_of(dropped))),
            }
        }
        plan
    }

    /// Returns false if the old value cannot be given the new type.
    pub fn copy<'a>(&mut self, old: &Located<'a>, new: &Located<'a>, renames: &Renames<'a>) -> bool {
        if new.role == Role::Inbox {
            let stamp = |inbox: &Located<'_>, position| offset(Inbox::stamp(Slot(inbox.offset as u32), position));
            self.copies.extend((0..KEPT_EVENTS).map(|it| CopyOp::Stamp { from: stamp(old, it), to: stamp(new, it) }));
        }
        let nth = |it: &Located<'a>, position| Located { offset: it.offset + position * it.width.bytes(), ..*it };
        let values = if new.role == Role::InboxField { KEPT_EVENTS } else { 1 };
        (0..values).all(|position| self.copy_value(&nth(old, position), &nth(new, position), renames))
    }

    fn copy_value<'a>(&mut self, old: &Located<'a>, new: &Located<'a>, renames: &Renames<'a>) -> bool {
        match conversion(old, new, renames, loss_of(old)) {
            None => return false,
            Some(value) if new.role == Role::Param => self.copies.push(tuned(old, Some((value, new)))),
            Some(CopyOp::Bytes { from, to, length }) => self.copy_bytes(from, to, length),
            Some(value) => self.copies.push(value),
        }
        if matches!(new.role, Role::Timer | Role::Clock | Role::Pace) {
            self.copies.push(CopyOp::Stamp { from: old.stamp_offset(), to: new.stamp_offset() });
        }
        true
    }

    fn copy_bytes(&mut self, from: usize, to: usize, bytes: usize) {
        match self.copies.last_mut() {
            // A blackboard that did not change is one copy.
            Some(CopyOp::Bytes { from: last_from, to: last_to, length })
                if (*last_from + *length, *last_to + *length) == (from, to) =>
            {
                *length += bytes;
            }
            _ => self.copies.push(CopyOp::Bytes { from, to, length: bytes }),
        }
    }
}

fn loss_of(old: &Located<'_>) -> Loss {
    Loss::new(if old.role == Role::Param { LossKind::Tuning } else { LossKind::Variable }, old.name)
}

/// What gives the new variable the old one's value, if its type allows that. It reports `loss` if the value
/// does not come through whole.
pub(super) fn conversion<'a>(
    old: &Located<'a>,
    new: &Located<'a>,
    renames: &Renames<'a>,
    loss: Loss,
) -> Option<CopyOp> {
    let (from, to) = (old.offset, new.offset);
    let convert = |there, back| Some(CopyOp::Convert { from, to, there, back, loss: loss.clone() });
    match (old.ty, new.ty) {
        (Some(Type::Enum(before)), Some(Type::Enum(after)))
            if renames.enumeration(before).is_some_and(|renamed| renamed.name() == after) =>
        {
            Some(CopyOp::Variant { from, to, numbers: renames.variants(before), loss })
        }
        (Some(Type::Int), Some(Type::Float)) => convert(Unary::Widen, Unary::Truncate),
        (Some(Type::Float), Some(Type::Int)) => convert(Unary::Truncate, Unary::Widen),
        (before, after) if before != after || matches!(before, Some(Type::Enum(_))) => None,
        _ => Some(CopyOp::Bytes { from, to, length: new.width.bytes() }),
    }
}

/// A parameter is copied, or lost, only for the agents that have tuned it. The others take the new default.
fn tuned(old: &Located<'_>, new: Option<(CopyOp, &Located<'_>)>) -> CopyOp {
    let flag = |param: &Located<'_>| Variable::tuned_flag(param.offset, param.width);
    CopyOp::Tuned { from: flag(old), to: new.map(|(value, new)| (Box::new(value), flag(new))), loss: loss_of(old) }
}

/// For each new variable, the position of the old one that it was: of the same name in the same use of a file, or else anywhere,
/// as when its branch was moved to a file or out of one.
fn sources<'a>(
    old: &[Located<'a>],
    new: &[Located<'a>],
    matches: &Matches,
    renames: &Renames<'a>,
) -> Vec<Option<usize>> {
    let (mut sources, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    let new_owner = |&Located { owner, state, .. }: &Located<'_>| {
        let node = if owner == NodeId::NONE { owner } else { matches.nodes.new_of(owner)? };
        Some((node, if state == StateId::NONE { state } else { matches.states.heir(state)? }))
    };
    // An entry of a used file is not about a namesake that is still where it was.
    let present: BTreeSet<_> = new.iter().map(|it| (it.name, it.owner, it.state)).collect();
    let new_name = |it: &Located<'a>| match new_owner(it) {
        Some(user)
            if renames.is_renamed_only_elsewhere(it.name, user) && present.contains(&(it.name, user.0, user.1)) =>
        {
            it.name
        }
        _ => renames.variable(it.name),
    };
    for (by_owner, by_rename) in [(true, true), (false, true), (true, false), (false, false)] {
        // An inbox and its fields must stay together, so they go only with their `Got`.
        let needs_owner = |role| by_owner || matches!(role, Role::Inbox | Role::InboxField);
        let key = |name, role, owner: Option<(NodeId, StateId)>| (name, role, needs_owner(role).then_some(owner));
        // Those that an entry renames go first, since an old variable may have the name that one is given.
        let before = old.iter().enumerate().filter_map(|(index, it)| {
            let name = new_name(it);
            (!is_taken[index] && by_rename == (name != it.name)).then(|| (key(name, it.role, new_owner(it)), index))
        });
        let after = new.iter().enumerate().filter(|&(index, _)| sources[index].is_none());
        let after = after.map(|(index, it)| (key(it.name, it.role, Some((it.owner, it.state))), index));
        // From the end, since a behaviour's own variable wins over one that the schema has gained since.
        let pairing = if by_owner { Pairing::Any } else { Pairing::SameCount };
        for (before, after) in pair_by_key(before.rev(), after.rev(), pairing) {
            (sources[after], is_taken[before]) = (Some(before), true);
        }
    }
    sources
}
