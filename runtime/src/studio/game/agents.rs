//! One pass over the game's agents, which attaches their taps, counts them, and serves the one that is followed.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use super::census::Counter;
use super::change::{Edit, edit_for};
use super::name_of;
use super::tap::Watch;
use crate::studio::protocol::{AgentId, Change, ContentHash, Present, Report, Version};
use crate::{Agent, Behaviour, Bindings, Crowd, Member, Time};

/// A page that asks for changes without ever polling is not told of more than this many.
const MOST_ANSWERS: usize = 256;

/// What the page has yet to be told.
#[derive(Default)]
pub(super) struct Outbox {
    pub report: Report,
    /// The versions that it has been sent.
    known: Vec<(ContentHash, String)>,
}

impl Outbox {
    /// Sends a version of a behaviour, unless the page has it.
    pub fn introduce<S: Bindings>(&mut self, behaviour: &Behaviour<S>) {
        let key = (ContentHash(behaviour.content_hash), name_of(behaviour).into_owned());
        if !self.known.contains(&key) {
            let (blob, schema) = (behaviour.unlinked_blob().into(), behaviour.bindings().schema().into());
            self.report.versions.push(Version { behaviour: key.1.clone(), content_hash: key.0, blob, schema });
            self.known.push(key);
        }
    }

    pub fn answer_change(&mut self, result: Result<(), String>) {
        if self.report.changes.len() < MOST_ANSWERS {
            self.report.changes.push(result);
        }
    }
}

/// Takes the game's agents and crowds in [`Link::update`](super::Link::update).
///
/// Add them in the same order each time, since many agents are counted over several frames.
pub struct Agents<'a> {
    pub(super) now: Time,
    pub(super) watch: &'a Arc<Watch>,
    pub(super) counter: Option<&'a mut Counter>,
    pub(super) outbox: &'a mut Outbox,
    /// The agent that is followed, until it has been added.
    pub(super) missing: Option<AgentId>,
    /// For that agent.
    pub(super) change: Option<Change>,
    pub(super) wants_present: bool,
}

impl Agents<'_> {
    /// Gives the time of the agents that are added next, if they run by another clock than the one given to `update`.
    pub fn set_time(&mut self, now: Time) {
        self.now = now;
    }

    /// Adds an agent, with what the page should call it. The label is formatted only if it is needed.
    pub fn add<S: Bindings>(&mut self, agent: &mut Agent<S>, label: impl Display) {
        agent.tap.attach(self.watch, &agent.behaviour);
        let (id, now) = (agent.tap.id(0), self.now);
        if self.missing.take_if(|followed| *followed == id).is_some() {
            self.apply_change(&agent.behaviour.clone(), |edit| edit.apply(agent, now));
            self.describe(agent, &label);
        }
        if let Some(counter) = &mut self.counter {
            let (row, indices) = counter.take_share(&agent.behaviour, 1, 1, self.outbox);
            indices.for_each(|_| counter.count(row, id, agent.view(now), &label));
        }
    }

    /// Adds every member of a crowd. `label` is called only for those whose label is needed.
    pub fn add_crowd<S: Bindings, L: Display>(&mut self, crowd: &mut Crowd<S>, label: impl Fn(Member) -> L) {
        let (behaviour, now) = (crowd.behaviour().clone(), self.now);
        crowd.change_tap(|tap| tap.attach(self.watch, &behaviour));
        if let Some(member) = self.missing.and_then(|followed| crowd.member_at(crowd.tap.index_of(followed)?)) {
            self.missing = None;
            self.apply_change(&behaviour, |edit| edit.apply_to_member(crowd, member, now));
            crowd.agent(member).inspect(|agent| self.describe(agent, &fmt::from_fn(|f| label(member).fmt(f))));
        }
        if let Some(counter) = &mut self.counter {
            let (row, indices) = counter.take_share(&behaviour, crowd.len(), crowd.index_bound(), self.outbox);
            for member in indices.filter_map(|index| crowd.member_at(index)) {
                let Some(view) = crowd.view(member, now) else { continue };
                counter.count(row, crowd.tap.id(member.index()), view, &fmt::from_fn(|f| label(member).fmt(f)));
            }
        }
    }

    fn apply_change<S: Bindings>(
        &mut self,
        behaviour: &Behaviour<S>,
        apply: impl FnOnce(Edit<'_>) -> Result<(), crate::ValueError>,
    ) {
        if let Some(change) = self.change.take() {
            let result = edit_for(&change, behaviour).and_then(apply);
            self.outbox.answer_change(result.map_err(|error| error.to_string()));
        }
    }

    fn describe<S: Bindings>(&mut self, agent: &Agent<S>, label: &dyn Display) {
        if self.wants_present {
            self.outbox.introduce(&agent.behaviour);
            self.outbox.report.present = Some(Present {
                label: label.to_string(),
                behaviour: name_of(&agent.behaviour).into(),
                version: ContentHash(agent.behaviour.content_hash),
                now: self.now.as_nanos(),
                save: agent.save(self.now).as_ref().into(),
            });
        }
    }
}

impl fmt::Debug for Agents<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agents").finish_non_exhaustive()
    }
}
