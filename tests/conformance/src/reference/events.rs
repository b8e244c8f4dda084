//! How a tree sees events: `Got`, and the nodes that are tried once for each.

use std::collections::HashMap;

use super::agent::{Agent, Site};
use super::game::literal_arg;
use super::tree::NodeIndex;
use crate::ast::{Call, Composite, Decorator, Node};
use crate::schema;
use crate::value::{Name, Value};

/// By event and field.
pub type EventData = HashMap<(Name, Name), Value>;

/// A `Sequence`, `Steps` or `Resume` whose first child other than tests is a `Got`.
pub struct Handler {
    event: Name,
    /// The handler around it.
    outer: Option<usize>,
    /// What the nodes inside it read of its event.
    data: EventData,
}

pub fn handled_event(node: &Node) -> Option<Name> {
    let Node::Composite(Composite::Sequence | Composite::Steps | Composite::Resume, nodes) = node else { return None };
    awaited_event(nodes.iter().find(|child| !child.is_test())?)
}

fn awaited_event(node: &Node) -> Option<Name> {
    match node {
        Node::Got(event, _) => Some(event),
        Node::Decorated(Decorator::Named(_), inner) => awaited_event(inner),
        Node::Use(subtree, _) => awaited_event(&subtree.root),
        _ => None,
    }
}

fn data_of(event: &Call) -> impl Iterator<Item = ((Name, Name), Value)> {
    schema::signature(event.name).params.iter().map(|field| {
        let value = literal_arg(event, field.name).expect("an event is sent with all its data");
        ((event.name, field.name), value.widened_to(field.ty))
    })
}

impl Agent<'_> {
    /// Gives the site of the handler and of what is inside it.
    pub fn add_handler(&mut self, event: Name, site: Site) -> Site {
        self.handlers.push(Handler { event, outer: site.handler, data: EventData::new() });
        site.in_handler(Some(self.handlers.len() - 1))
    }

    fn handler_of(&self, event: Name, site: Site) -> Option<usize> {
        std::iter::successors(site.handler, |&id| self.handlers[id].outer).find(|&id| self.handlers[id].event == event)
    }

    pub fn receive_data(&mut self, event: &Call) {
        self.event_data.extend(data_of(event));
    }

    /// Has what is inside the handler at `site` read this event's data.
    pub fn show_data(&mut self, event: &Call, site: Site) {
        if let Some(id) = self.handler_of(event.name, site) {
            self.handlers[id].data.extend(data_of(event));
        }
    }

    pub fn read_data(&self, event: Name, field: Name, site: Site) -> Value {
        let data = self.handler_of(event, site).map_or(&self.event_data, |id| &self.handlers[id].data);
        data.get(&(event, field)).copied().unwrap_or_else(|| {
            let declared = schema::signature(event).params.iter().find(|param| param.name == field);
            declared.expect("the event has the field").ty.zero()
        })
    }

    pub fn keep_data(&mut self, event: Name, site: Site) {
        if let Some(id) = self.handler_of(event, site) {
            self.handlers[id].data = self.event_data.clone();
        }
    }

    pub fn got(&mut self, id: NodeIndex, event: Name, site: Site) -> bool {
        let has_got = self.sent.iter().any(|sent| sent.name == event)
            || self.raised.contains(event)
            || self.reminded.contains(&(id, event));
        if has_got {
            self.keep_data(event, site);
        } else {
            self.failed_gots.push((id, event));
        }
        has_got
    }

    /// At the end of a tick.
    pub fn remind(&mut self) {
        self.reminded = std::mem::take(&mut self.failed_gots);
        self.reminded.retain(|(_, event)| self.raised.contains(event));
    }

    /// Tries a handler with each of its events that was sent, or else once, until a try returns true.
    pub fn any_try(&mut self, handler: NodeIndex, event: Name, mut attempt: impl FnMut(&mut Self) -> bool) -> bool {
        if let Some(got) = self.keeping_got(handler) {
            return self.any_try_of_kept(got, attempt);
        }
        let site = self.nodes[handler].site;
        let sent: Vec<&Call> = self.sent.iter().copied().filter(|sent| sent.name == event).collect();
        if sent.is_empty() || !self.being_tried.insert(event) {
            self.keep_data(event, site);
            return attempt(self);
        }
        let is_decided = sent.iter().any(|one| {
            self.receive_data(one);
            self.keep_data(event, site);
            attempt(self)
        });
        self.being_tried.remove(event);
        sent.iter().for_each(|one| self.receive_data(one));
        is_decided
    }
}
