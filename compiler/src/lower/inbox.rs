//! The inboxes in which `Got`s with `within` keep their events.

use aicc_runtime::format::{Data, IdRange, Inbox, InboxField, Instruction, NodeId, Role, Slot, Target};

use super::Lowering;
use super::value::FIRST;
use crate::expand::Scoped;
use crate::model::{Event, Form, Type};

impl<'a> Lowering<'a> {
    /// The event and the `within` of a `Got` that may keep events.
    fn keeping(&self, node: NodeId) -> Option<(&'a Event, Scoped<'a>)> {
        let Form::Got(event, Some(within)) = &self.expansion[node].written.form else { return None };
        let within = self.expansion[node].scoped(within);
        self.may_take_time(within).then_some((event, within))
    }

    /// Whether a duration is computed, or above 0.
    pub(super) fn may_take_time(&self, duration: Scoped<'a>) -> bool {
        self.expansion.constant(duration).is_none_or(|seconds| f32::from_raw(seconds) > 0.0)
    }

    pub(super) fn place_inboxes(&mut self) {
        for node in self.expansion.node_ids() {
            if let Some((event, _)) = self.keeping(node) {
                let slot = self.add_variable(&event.declaration.name, Role::Inbox, None, node);
                let inbox = Inbox { event: self.entries.event(event), slot };
                self.inboxes.insert(node, inbox);
                self.tables.inboxes.push(inbox);
            }
        }
    }

    /// Has the inbox of a handler, if it has one, keep a field of each event for the copy at `to`.
    pub(super) fn keep_in_inbox(&mut self, handler: NodeId, name: &str, field: u16, ty: &'a Type, to: Slot) {
        if let Some(got) = self.got_of(handler)
            && let Some(&Inbox { slot: inbox, .. }) = self.inboxes.get(&got)
        {
            let first = self.add_variable(name, Role::InboxField, Some(ty), got);
            self.tables.inbox_fields.push(InboxField { inbox, field, width: ty.width(), first, to });
        }
    }

    /// Comes before the trees on every tick, so that a clock which goes back can bring no old event to life.
    pub(super) fn drop_old_events(&mut self, mut next: Target) -> Target {
        for (node, Inbox { slot: inbox, .. }) in self.inboxes.clone() {
            let Some((_, within)) = self.keeping(node) else { continue };
            let reminder = self.reminders.of(node);
            let drop = self.code.push(Instruction::DropOldEvents { inbox, seconds: FIRST, reminder, next });
            let drop = self.value(within, FIRST, drop);
            // An inbox begins with its length.
            next = self.code.dispatch(inbox, &[(IdRange::only(0), next)], drop);
        }
        next
    }
}
