//! The events that a `Got` with `within` keeps until it gets them.

use super::agent::Agent;
use super::events::handled_event;
use super::time::{Countdown, Nanos};
use super::tree::NodeIndex;
use crate::ast::{Call, Node};
use crate::value::Name;

const MOST_KEPT: usize = 8;

#[derive(Clone, Copy)]
pub struct KeptEvent<'a> {
    came: Nanos,
    /// `None` if it was raised.
    sent: Option<&'a Call>,
    /// The handler is being tried with this one.
    is_tried: bool,
}

impl<'a> Agent<'a> {
    pub fn keep_event(&mut self, name: Name, sent: Option<&'a Call>) {
        for placed in &mut self.nodes {
            if matches!(placed.node, Node::Got(event, Some(_)) if *event == name) {
                placed.kept.push(KeptEvent { came: self.now, sent, is_tried: false });
            }
        }
    }

    /// Comes before the trees are ticked.
    pub fn drop_old_events(&mut self) {
        for id in 0..self.nodes.len() {
            let Node::Got(event, Some(within)) = self.nodes[id].node else { continue };
            if self.reminded.contains(&(id, event)) {
                continue;
            }
            let (seconds, now) = (self.evaluate(within, self.nodes[id].site).float(), self.now);
            self.nodes[id].kept.retain_mut(|kept| {
                kept.came = kept.came.min(now);
                !Countdown::new(kept.came, seconds).is_overdue(now)
            });
        }
    }

    /// Comes after each tick.
    pub fn drop_surplus_events(&mut self) {
        for placed in &mut self.nodes {
            placed.kept.drain(..placed.kept.len().saturating_sub(MOST_KEPT));
        }
    }

    pub fn has_kept(&mut self, got: NodeIndex, event: Name) -> bool {
        // The manual leaves open at which point of a tick the surplus goes.
        self.unspecified |= self.nodes[got].kept.len() > MOST_KEPT;
        if self.nodes[got].kept.is_empty() {
            self.failed_gots.push((got, event));
        }
        !self.nodes[got].kept.is_empty()
    }

    pub fn take_kept(&mut self, got: NodeIndex, event: Name) -> bool {
        let has_kept = self.has_kept(got, event);
        match self.nodes[got].kept.iter().position(|kept| kept.is_tried) {
            Some(tried) => _ = self.nodes[got].kept.remove(tried),
            None if has_kept => {
                self.nodes[got].kept.remove(0);
                self.keep_data(event, self.nodes[got].site);
            }
            None => {}
        }
        has_kept
    }

    /// A handler's `Got`, if that has a `within`.
    pub fn keeping_got(&self, handler: NodeIndex) -> Option<NodeIndex> {
        handled_event(self.nodes[handler].node)?;
        let mut got = self.nodes[handler].children.iter().copied().find(|&child| !self.nodes[child].node.is_test())?;
        while let [labelled] = self.nodes[got].children[..] {
            got = labelled;
        }
        matches!(self.nodes[got].node, Node::Got(_, Some(_))).then_some(got)
    }

    /// Tries a handler with each event that its `Got` keeps, or else once, until a try returns true.
    pub fn any_try_of_kept(&mut self, got: NodeIndex, mut attempt: impl FnMut(&mut Self) -> bool) -> bool {
        let (count, mut position) = (self.nodes[got].kept.len(), 0);
        self.unspecified |= count > MOST_KEPT;
        if count == 0 {
            return attempt(self);
        }
        (0..count).any(|_| {
            self.nodes[got].kept[position].is_tried = true;
            if let Some(sent) = self.nodes[got].kept[position].sent {
                self.show_data(sent, self.nodes[got].site);
            }
            let is_decided = attempt(self);
            if let Some(untaken) = self.nodes[got].kept.iter_mut().find(|kept| kept.is_tried) {
                (untaken.is_tried, position) = (false, position + 1);
            }
            is_decided
        })
    }
}
