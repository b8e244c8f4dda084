//! Carries the events that wait for a tick over to another schema, by their names and those of their fields.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::copy::{Copier, CopyOp};
use super::matching::StateMatches;
use super::renames::Renames;
use super::variables::conversion;
use super::{Actions, Loss, LossKind, Migration, Reloaded, SourceAgent};
use crate::Time;
use crate::format::{EntryKind, EventId, Field, Item, NodeId, Role, StateId};
use crate::host::{Event, Waiting, WaitingEvent};
use crate::memory::{Layout, Located};

/// What a migration does with waiting events.
pub(super) struct EventPlans {
    /// By the old id.
    plans: BTreeMap<usize, EventPlan>,
    new_size: usize,
}

struct EventPlan {
    /// Its new id, and what fills its fields. `None` if it is gone, or a field has another type.
    heir: Option<(EventId, Vec<CopyOp>)>,
    /// For when it cannot be kept.
    loss: Loss,
    /// Its fields that are gone.
    lost_fields: Vec<Loss>,
}

impl EventPlans {
    pub fn new<'a>(old: Layout<'a>, new: Layout<'a>, renames: &Renames<'a>) -> EventPlans {
        let events: BTreeMap<_, _> = new.schema.of_kind(EntryKind::Event).map(|it| (it.name(), it)).collect();
        let plan = |event: Item<'a>| (event.link(), EventPlan::new(event, events.get(event.name()), renames));
        let plans = old.schema.of_kind(EntryKind::Event).map(plan).collect();
        EventPlans { plans, new_size: Waiting::event_size(new.schema) }
    }
}

impl EventPlan {
    fn new<'a>(old: Item<'a>, new: Option<&Item<'a>>, renames: &Renames<'a>) -> EventPlan {
        let mut lost_fields = Vec::new();
        let heir = new.and_then(|new| {
            let mut copies = Vec::new();
            for before in fields(old) {
                let loss = Loss::new(LossKind::Variable, format!("{}.{}", old.name(), before.name));
                match fields(*new).find(|after| after.name == before.name) {
                    Some(after) => copies.push(conversion(&before, &after, renames, loss)?),
                    None => lost_fields.push(loss),
                }
            }
            Some((EventId(new.link() as u16), copies))
        });
        EventPlan { heir, loss: Loss::new(LossKind::WaitingEvent, old.name()), lost_fields }
    }
}

/// Where each field of an event lies in a [`WaitingEvent`].
pub(super) fn fields(event: Item<'_>) -> impl Iterator<Item = Located<'_>> {
    event.members().enumerate().map(|(index, field)| Located {
        name: field.name(),
        owner: NodeId::NONE,
        state: StateId::NONE,
        role: Role::Payload,
        ty: field.ty(),
        offset: WaitingEvent::field_offset(index),
        width: field.width(),
    })
}

impl Migration {
    /// Adds the events that can be kept to the end of `bytes`, and reports the others.
    pub(super) fn carry_events(&self, old: Layout<'_>, waiting: Waiting<'_>, bytes: &mut Vec<u8>) -> Reloaded {
        let mut report = Reloaded::default();
        for event in waiting.iter() {
            // No behaviour could have heard an event that its schema lacks.
            let Some(plan) = self.events.plans.get(&event.id().0.into()) else { continue };
            // With a default in the place of a variant that is gone, it would be another event.
            let fits = |(_, copies): &&(_, Vec<CopyOp>)| !copies.iter().any(|copy| copy.lacks_variant(event.0));
            let Some((id, copies)) = plan.heir.as_ref().filter(fits) else {
                report.lose(plan.loss.clone());
                continue;
            };
            let start = bytes.len();
            bytes.resize(start + self.events.new_size, 0);
            id.write_at(bytes, start);
            let source =
                SourceAgent { layout: old, agent: event.0, seed: 0, then: Time::ZERO, actions: Actions::Resume };
            let (states, agent) = (&StateMatches::none(), &mut bytes[start..]);
            let mut copier = Copier { old: source, states, blob: old.blob, agent, now: Time::ZERO, report };
            copier.write(copies);
            report = copier.report;
            plan.lost_fields.iter().for_each(|loss| report.lose(loss.clone()));
        }
        report
    }
}
