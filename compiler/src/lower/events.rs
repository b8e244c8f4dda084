//! Code by which a tree sees every event: each one that the game sent, and those that it raises after it has looked.
//!
//! A *handler* is a `Sequence`, `Steps` or `Resume` whose first child other than tests is a `Got`, labelled or not.

use std::collections::{BTreeMap, HashMap, HashSet};

use aicc_runtime::format::{EventId, Instruction, LoopStart, NodeId, NodeKind, Register, Role, Slot, Target};

use super::Lowering;
use super::pace::unwrapped;
use super::tree::Exits;
use crate::model::{Composite, Event, ExpressionKind, Form, HookKind};

#[derive(Clone, Copy)]
pub(super) struct Handler {
    node: NodeId,
    event: EventId,
    /// It may be left running or has an inbox, so what is inside it reads its own copy of the event's data.
    keeps_data: bool,
    /// That of its `Got`, whose events it goes through in place of the game's.
    inbox: Option<Slot>,
}

/// Whether a `Got` with an inbox uses up the event that it finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Take,
    Peek,
}

/// The bytes by which the `Got`s of events that the behaviour raises learn of one that came too late.
#[derive(Default)]
pub(super) struct Reminders {
    by_node: HashMap<NodeId, Slot>,
    /// An event's lie side by side: the first, and how many.
    by_event: Vec<(EventId, Slot, u16)>,
}

impl Reminders {
    /// [`Slot::NONE`] if nothing raises the event of this `Got`.
    pub fn of(&self, got: NodeId) -> Slot {
        self.by_node.get(&got).copied().unwrap_or(Slot::NONE)
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn place_reminders(&mut self) {
        let expansion = self.expansion;
        let raised = expansion.hooks().filter_map(|hook| match &hook.kind {
            HookKind::Raise(event) => Some(&event.declaration.name),
            _ => None,
        });
        let raised: HashSet<_> = raised.collect();
        let mut gots: BTreeMap<_, Vec<NodeId>> = BTreeMap::new();
        for node in expansion.node_ids() {
            if let Form::Got(event, _) = &expansion[node].written.form
                && raised.contains(&event.declaration.name)
            {
                gots.entry((self.entries.event(event), &event.declaration.name)).or_default().push(node);
            }
        }
        for ((event, name), nodes) in gots {
            for &node in &nodes {
                let reminder = self.add_variable(name, Role::Reminder, None, node);
                self.reminders.by_node.insert(node, reminder);
            }
            self.reminders.by_event.push((event, self.reminders.by_node[&nodes[0]], nodes.len() as u16));
        }
    }

    /// What a tick does last.
    pub(super) fn end_tick(&mut self, exit: Target) -> Target {
        let remind = |next, &(event, first, count)| self.code.push(Instruction::Remind { event, first, count, next });
        let next = self.reminders.by_event.iter().fold(exit, remind);
        if self.inboxes.is_empty() { next } else { self.code.push(Instruction::FillInboxes { next }) }
    }

    pub(super) fn if_got(&mut self, node: NodeId, event: &'a Event, look: Look, mut yes: Target, no: Target) -> Target {
        let (event, inbox) = (self.entries.event(event), self.inboxes.get(&node).map(|inbox| inbox.slot));
        // A handler's own `Got` has its data from the inbox.
        if let Some(keeper) = self.keeper_of(event).filter(|&it| inbox.is_none() || self.got_of(it) != Some(node)) {
            yes = self.code.push(Instruction::KeepData { node: keeper, next: yes });
        }
        let (reminder, takes) = (self.reminders.of(node), look == Look::Take);
        self.code.push(match inbox {
            Some(inbox) => Instruction::IfInInbox { inbox, event, reminder, takes, yes, no },
            None if reminder != Slot::NONE => Instruction::IfGotOrDue { event, reminder, yes, no },
            None => Instruction::IfGot { event, yes, no },
        })
    }

    /// The node whose copy of an event's data the code at hand reads, unless it reads the latest.
    pub(super) fn keeper_of(&self, event: EventId) -> Option<NodeId> {
        let innermost = self.handlers.iter().rfind(|handler| handler.event == event)?;
        innermost.keeps_data.then_some(innermost.node)
    }

    /// The `Got` that makes a node a handler.
    pub(super) fn got_of(&self, node: NodeId) -> Option<NodeId> {
        let expanded = Some(&self.expansion[node]).filter(|it| self.version > 1 && it.kind.is_steps())?;
        let first = expanded.children.iter().copied().find(|&child| !self.expansion[child].is_test)?;
        Some(unwrapped(self.expansion, first)).filter(|&got| self.expansion[got].kind == NodeKind::Got)
    }

    fn handler(&mut self, node: NodeId) -> Option<Handler> {
        let got = self.got_of(node)?;
        let Form::Got(event, _) = &self.expansion[got].written.form else { return None };
        let inbox = self.inboxes.get(&got).map(|inbox| inbox.slot);
        let keeps_data = (self.expansion[node].can_run || inbox.is_some()) && !event.fields.is_empty();
        Some(Handler { node, event: self.entries.event(event), keeps_data, inbox })
    }

    fn with_handler(&mut self, handler: Handler, write: impl FnOnce(&mut Self) -> Target) -> Target {
        self.handlers.push(handler);
        let start = write(self);
        self.handlers.pop();
        start
    }

    /// For a node's code that is written apart from the rest of its tree.
    pub(super) fn with_handlers_around(&mut self, node: NodeId, write: impl FnOnce(&mut Self) -> Target) -> Target {
        let expansion = self.expansion;
        let mut around: Vec<_> = expansion.ancestors(node).filter_map(|outer| self.handler(outer)).collect();
        around.reverse();
        let before = std::mem::replace(&mut self.handlers, around);
        let start = write(self);
        self.handlers = before;
        start
    }

    /// A composite's code. That of a handler which is not running is a loop, with a try for each event.
    pub(super) fn try_for_each_event(&mut self, node: NodeId, composite: Composite, exits: Exits) -> Target {
        let Some(handler) = self.handler(node) else { return self.composite(node, composite, exits) };
        let [success, failure] = [true, false].map(|it| self.next_round(handler, it, exits.success, exits.failure));
        let running = self.stop_trying(handler, exits.running);
        let exits = Exits { success, failure, running, ..exits };
        let body = self.with_handler(handler, |this| this.composite(node, composite, exits));
        let mut round = body;
        // Otherwise its `Got` copies the data soon enough, and a tick without the event writes nothing.
        if handler.keeps_data && handler.inbox.is_none() && self.reads_data_before_got(node) {
            round = self.code.push(Instruction::KeepData { node, next: body });
        }
        let entering = self.each_event(handler, round, &[success, failure]);
        match composite {
            Composite::Resume => self.if_resuming(node, body, entering),
            _ => self.if_running(node, body, entering),
        }
    }

    /// Whether a composite is closed, which a handler is only if it is for each event.
    pub(super) fn if_closed_for_each_event(
        &mut self,
        node: NodeId,
        composite: Composite,
        free: Register,
        yes: Target,
        no: Target,
    ) -> Target {
        let Some(handler) = self.handler(node) else { return self.if_composite_closed(node, composite, free, yes, no) };
        let closed = self.next_round(handler, false, no, yes);
        let open = self.stop_trying(handler, no);
        let looking = Handler { keeps_data: handler.keeps_data && handler.inbox.is_some(), ..handler };
        let round = self.with_handler(looking, |this| this.if_composite_closed(node, composite, free, closed, open));
        self.each_event(handler, round, &[closed])
    }

    fn next_round(&mut self, handler: Handler, succeeded: bool, yes: Target, no: Target) -> Target {
        let (Handler { node, event, .. }, start) = (handler, LoopStart(no));
        self.code.push(match handler.inbox {
            Some(inbox) => Instruction::NextInInbox { inbox, event, succeeded, start, yes, no },
            None => Instruction::NextRound { node, succeeded, start, yes, no },
        })
    }

    fn stop_trying(&mut self, Handler { node, inbox, .. }: Handler, next: Target) -> Target {
        self.code.push(match inbox {
            Some(inbox) => Instruction::CloseInbox { inbox, next },
            None => Instruction::Break { node, next },
        })
    }

    /// Opens the loop whose round starts at `round`, and ends at one of these `NextRound`s.
    fn each_event(&mut self, Handler { node, event, inbox, .. }: Handler, round: Target, ends: &[Target]) -> Target {
        ends.iter().for_each(|&end| self.code.close_loop(end, round));
        self.code.push(match inbox {
            Some(inbox) => Instruction::OpenInbox { inbox, event, next: round },
            None => Instruction::EachEvent { node, event, next: round },
        })
    }

    fn reads_data_before_got(&self, handler: NodeId) -> bool {
        let expansion = self.expansion;
        let before_got =
            expansion.within(handler).map(|node| &expansion[node]).take_while(|it| it.kind != NodeKind::Got);
        let mut values = before_got.filter_map(|node| match &node.written.form {
            Form::If(value) => Some(node.scoped(value)),
            _ => None,
        });
        values.any(|value| expansion.find(value, |kind| matches!(kind, ExpressionKind::EventField(..))).is_some())
    }
}
