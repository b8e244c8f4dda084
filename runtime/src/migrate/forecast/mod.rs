//! Tells what any save of one behaviour could lose in another, without a save at hand. It is for `aicc check`.

mod groups;
mod rivals;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::bookmarks::BookmarkPlan;
use super::copy::CopyOp;
use super::held::HeldPlan;
use super::renames::Renames;
use super::{Loss, LossKind, Migration};
use crate::format::{Container, EntryKind, Item, NodeId, NodeKind, Role, StateId, StateKind, Unary};
use crate::memory::{Layout, Located};
use crate::{Behaviour, Bindings, Type};

/// Two versions of a behaviour, matched as a restore would match them.
pub struct Forecast<'a> {
    old: Layout<'a>,
    new: Layout<'a>,
    migration: Migration,
    renames: Renames<'a>,
    /// By the root of each old tree.
    old_owners: BTreeMap<NodeId, StateId>,
    /// The `Got`s that keep events.
    old_inboxes: BTreeSet<NodeId>,
    new_inboxes: BTreeSet<NodeId>,
}

/// A state or a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Part {
    State(StateId),
    Node(NodeId),
}

/// Something that an agent may hold, and that would not be carried over.
pub struct PossibleLoss<'a> {
    /// As a restore would report it.
    pub loss: Loss,
    /// Why.
    pub cause: Cause<'a>,
}

/// Why something would be lost. The states and nodes in it are those of the old behaviour.
#[allow(missing_docs)]
pub enum Cause<'a> {
    /// Nothing is known to be this state, though another may stand in its place.
    StateGone(StateId),
    NodeGone(NodeId),
    /// The action's memory has other fields, or the action is instant now.
    ActionChanged(NodeId),
    /// The `Resume` or `Cycle` has none of the children left by which its place could be told.
    ChildrenGone(NodeId),
    /// The `Got` no longer has a `within`.
    WithinGone(NodeId),
    /// This state had a transition with `held`, whose `when` no such transition has now.
    HeldGone(StateId),
    /// The node is now in the tree of a state that may not be active.
    MovedAway(NodeId),
    /// The two could be active at once and now cannot, so `winner` goes on alone.
    Rivalry {
        loser: Part,
        winner: Part,
    },
    /// The variable is gone, or its values do not convert to its new type. `name` is what it would be called now.
    Variable {
        name: &'a str,
        ty: Option<Type<'a>>,
        is_on_blackboard: bool,
    },
    /// The variable that is now called `name` was a `Float` and is an `Int`.
    Fraction {
        name: &'a str,
    },
    /// The parameter is gone, or not every value of it converts to its new type. `name` is what it would be called now.
    Param {
        name: &'a str,
    },
    /// No group is known to be this one, so its saves are refused. `successor` is new, and has some of its items.
    GroupGone {
        name: &'a str,
        successor: Option<&'a str>,
    },
    /// The group has nothing by this name. `successor` is a variable of the same type that takes no other's value.
    GroupVariableGone {
        name: &'a str,
        successor: Option<&'a str>,
    },
    /// The enum that is now called `enumeration` lacks `variant`, and has gained `successor`.
    Variant {
        enumeration: &'a str,
        variant: &'a str,
        successor: Option<&'a str>,
    },
}

impl<'a> Forecast<'a> {
    /// Matches the two.
    pub fn new<S: Bindings>(old: &'a Behaviour<S>, new: &'a Behaviour<S>) -> Self {
        let (migration, old, new) = (Migration::new(old.layout(), new), old.layout(), new.layout());
        let old_owners = old.blob.states().iter().map(|row| row.tree).zip(old.blob.states().ids()).collect();
        let [old_inboxes, new_inboxes] =
            [old, new].map(|it| it.variables().filter(|it| it.role == Role::Inbox).map(|it| it.owner).collect());
        Forecast { old, new, migration, renames: Renames::new(old, new), old_owners, old_inboxes, new_inboxes }
    }

    /// The tables of the old behaviour, and those of the new one.
    pub fn blobs(&self) -> (Container<'a>, Container<'a>) {
        (self.old.blob, self.new.blob)
    }

    /// The state that an agent goes on in: the old one as it is now, or what has replaced it.
    pub fn heir(&self, old: StateId) -> Option<StateId> {
        self.migration.matches.states.heir(old)
    }

    /// What an old node is now.
    pub fn partner(&self, old: NodeId) -> Option<NodeId> {
        self.migration.matches.nodes.new_of(old)
    }

    /// Whether a part of the new behaviour is none of the old one.
    pub fn is_new(&self, new: Part) -> bool {
        match new {
            Part::State(state) => self.migration.matches.states.old_of(state).is_none(),
            Part::Node(node) => self.migration.matches.nodes.old_of(node).is_none(),
        }
    }

    /// The names that the old variables would have now.
    pub fn variable_names(&self) -> BTreeSet<&'a str> {
        self.old.variables().map(|variable| self.renames.variable(variable.name)).collect()
    }

    /// The state whose tree holds an old node.
    pub fn owner(&self, old: NodeId) -> Option<StateId> {
        self.old_owners.get(&self.old.blob.nodes().lineage(old).last()?).copied()
    }

    /// What a report calls a state or a node of the old behaviour, if it holds anything that can be lost.
    ///
    /// A `Hold`, a `WaitUntil` and a loop that counts nothing do not: they are the same whenever they start.
    pub fn loss_of(&self, old: Part) -> Option<Loss> {
        let node = match old {
            Part::State(state) => return (state != StateId::ROOT).then(|| Loss::of_state(self.old.blob, state)),
            Part::Node(node) => node,
        };
        let kind = match self.old.blob.nodes().row(node)?.kind {
            NodeKind::Cooldown => LossKind::Cooldown,
            NodeKind::Action | NodeKind::Wait => LossKind::Action,
            NodeKind::Got if self.old_inboxes.contains(&node) => LossKind::Event,
            kind if kind.has_bookmark() => LossKind::Place,
            kind if kind.counts() => LossKind::Count,
            _ => return None,
        };
        Some(Loss::of_node(kind, self.old.blob, node))
    }

    /// Everything that restoring a save of the old behaviour could drop.
    pub fn losses(&self) -> Vec<PossibleLoss<'a>> {
        let (old, states) = (self.old.blob, &self.migration.matches.states);
        let gone = old.states().ids().filter(|&state| states.new_of(state).is_none());
        let gone = gone.map(|state| (Part::State(state), Cause::StateGone(state)));
        let nodes = old.nodes().ids().filter_map(|node| Some((Part::Node(node), self.cause_of_loss(node)?)));
        let rivals = rivals::find(self).into_iter().map(|(loser, winner)| (loser, Cause::Rivalry { loser, winner }));
        let parts = gone.chain(nodes).chain(rivals);
        let mut losses: Vec<_> =
            parts.filter_map(|(part, cause)| Some(PossibleLoss { loss: self.loss_of(part)?, cause })).collect();
        self.add_held_timers(&mut losses);
        self.add_variables(&mut losses);
        self.add_action_memory(&mut losses);
        self.add_groups(&mut losses);
        losses
    }

    fn cause_of_loss(&self, node: NodeId) -> Option<Cause<'a>> {
        let Some(partner) = self.partner(node) else { return Some(Cause::NodeGone(node)) };
        if self.migration.survivor(self.old.blob, node, self.new.blob).is_none() {
            return Some(Cause::ActionChanged(node));
        }
        if self.migration.bookmarks.get(&node).is_some_and(BookmarkPlan::may_lose_place) {
            return Some(Cause::ChildrenGone(node));
        }
        if self.old_inboxes.contains(&node) && !self.new_inboxes.contains(&partner) {
            return Some(Cause::WithinGone(node));
        }
        let kind = self.old.blob.nodes().row(node)?.kind;
        let is_kept_anywhere = kind.remembers() || matches!(kind, NodeKind::Resume | NodeKind::Cycle | NodeKind::Got);
        let home = self.migration.nodes[usize::from(partner.0)].state?;
        let is_at_home = self.owner(node).is_some_and(|owner| self.is_active_after(owner, home));
        (!is_kept_anywhere && !is_at_home).then_some(Cause::MovedAway(node))
    }

    /// Whether every agent that is in the state `old` is put in the state `new`.
    fn is_active_after(&self, old: StateId, new: StateId) -> bool {
        let (before, after) = (self.old.blob.states(), self.new.blob.states());
        let is_in_new = |state| self.heir(state).is_some_and(|heir| after.subtree(new).contains(heir.0));
        let is_layer = |state| before.row(before.parent(state)).is_some_and(|row| row.kind == StateKind::Layers);
        let is_always_beside =
            |state| before.lineage(state).take_while(|&it| !before.subtree(it).contains(old.0)).all(is_layer);
        before.lineage(old).any(is_in_new) || self.migration.matches.states.old_of(new).is_some_and(is_always_beside)
    }

    fn add_held_timers(&self, losses: &mut Vec<PossibleLoss<'a>>) {
        for HeldPlan { old, new } in &self.migration.held {
            let is_kept = new
                .is_some_and(|new| !self.is_new(Part::State(new.state)) && self.is_active_after(old.state, new.state));
            if !is_kept && self.migration.matches.states.new_of(old.state).is_some() {
                losses
                    .push(PossibleLoss { loss: Loss::of_held(self.old.blob, old), cause: Cause::HeldGone(old.state) });
            }
        }
    }

    fn add_variables(&self, losses: &mut Vec<PossibleLoss<'a>>) {
        let plan = &self.migration.variables;
        let by_name: BTreeMap<_, _> = self.old.variables().map(|it| ((it.name, it.role == Role::Param), it)).collect();
        let own_bytes = self.old.blob.summary().own_bytes as usize;
        let old = |loss: &Loss| by_name.get(&(loss.name.as_str(), loss.kind == LossKind::Tuning)).copied();
        for (loss, Located { name, ty, offset, .. }) in plan.lost.iter().filter_map(|loss| Some((loss, old(loss)?))) {
            let cause =
                Cause::Variable { name: self.renames.variable(name), ty, is_on_blackboard: offset >= own_bytes };
            losses.push(PossibleLoss { loss: loss.clone(), cause });
        }
        let by_offset: BTreeMap<_, _> = self.old.variables().map(|it| (it.offset, it)).collect();
        for op in &plan.copies {
            let op = if let CopyOp::Tuned { to: Some((value, _)), .. } = op { value } else { op };
            match op {
                CopyOp::Tuned { loss, .. } | CopyOp::Convert { there: Unary::Truncate, loss, .. }
                    if loss.kind == LossKind::Tuning =>
                {
                    let cause = old(loss).map(|it| Cause::Param { name: self.renames.variable(it.name) });
                    losses.extend(cause.map(|cause| PossibleLoss { loss: loss.clone(), cause }));
                }
                op => {
                    let variable = |from| by_offset.get(&from).map(|it| (self.renames.variable(it.name), it.ty));
                    self.add_conversion(op, variable, losses);
                }
            }
        }
    }

    /// Adds what one copy may drop of a value. `variable` gives the new name and the old type of that at an offset.
    fn add_conversion(
        &self,
        op: &CopyOp,
        variable: impl Fn(usize) -> Option<(&'a str, Option<Type<'a>>)>,
        losses: &mut Vec<PossibleLoss<'a>>,
    ) {
        match op {
            CopyOp::Convert { from, there: Unary::Truncate, loss, .. } => {
                let cause = variable(*from).map(|(name, _)| Cause::Fraction { name });
                losses.extend(cause.map(|cause| PossibleLoss { loss: loss.clone(), cause }));
            }
            CopyOp::Variant { from, loss, .. } => {
                self.add_variants(variable(*from).and_then(|(_, ty)| ty), loss, losses)
            }
            _ => {}
        }
    }

    fn add_action_memory(&self, losses: &mut Vec<PossibleLoss<'a>>) {
        let (old, new) = self.blobs();
        let going_on = old.nodes().ids().filter(|&node| self.migration.survivor(old, node, new).is_some());
        let actions = going_on.filter_map(|node| old.nodes().row(node)).filter(|row| row.kind == NodeKind::Action);
        let links: BTreeSet<usize> = actions.map(|row| row.action.0.into()).collect();
        let actions = self.old.schema.of_kind(EntryKind::Action).filter(|action| links.contains(&action.link()));
        for field in actions.flat_map(|action| action.memory()) {
            self.add_variants(field.ty(), &Loss::new(LossKind::Variable, field.name()), losses);
        }
    }

    /// Adds the variants that a value of this type could be, and that are gone.
    fn add_variants(&self, ty: Option<Type<'a>>, loss: &Loss, losses: &mut Vec<PossibleLoss<'a>>) {
        let Some(Type::Enum(name)) = ty else { return };
        let Some((old, new)) = self.old.schema.find(EntryKind::Enum, name).zip(self.renames.enumeration(name)) else {
            return;
        };
        let numbers = self.renames.variants(name);
        let mut gained = new.members().filter(|variant| !numbers.contains(&Some(variant.entry.link.0)));
        for (variant, _) in old.members().zip(&numbers).filter(|(_, number)| number.is_none()) {
            let successor = gained.next().as_ref().map(Item::name);
            let cause = Cause::Variant { enumeration: new.name(), variant: variant.name(), successor };
            losses.push(PossibleLoss { loss: loss.clone(), cause });
        }
    }
}
