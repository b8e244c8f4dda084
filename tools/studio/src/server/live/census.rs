//! Has the game count and list its agents over and over. A game answers one query at a time, so they take turns.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use aicc_runtime::studio::protocol::{self, AgentId, ContentHash, Count, Listed, Query};
use serde_json::{Value, json};

use super::shown_text;
use crate::server::messages::{AgentName, Browsing, Wide};

/// Between two rounds of queries.
const REST: Duration = Duration::from_millis(250);

#[derive(Clone)]
enum Purpose {
    /// The agents that the page lists. Without a search, that counts their states and nodes too.
    List,
    Count,
    Find(AgentName),
}

#[derive(Default)]
pub struct Census {
    pub browsing: Browsing,
    /// The rest of this round, last first.
    round: Vec<Purpose>,
    asked: Option<Purpose>,
    rests_until: Option<Instant>,
    /// One for each version that has agents.
    pub counts: Vec<Count>,
    /// With the number that match. It is absent until the game has answered for what the page browses.
    list: Option<(Vec<Listed>, u32)>,
}

impl Census {
    pub fn new(browsing: Browsing) -> Census {
        Census { browsing, ..Census::default() }
    }

    pub fn browse(&mut self, browsing: Browsing) {
        *self = Census { counts: std::mem::take(&mut self.counts), ..Census::new(browsing) };
    }

    /// The next query, if one is due. `missing` are the agents to look for.
    pub fn next_query(&mut self, missing: impl Iterator<Item = AgentName>) -> Option<Query> {
        if self.asked.is_some() || self.round.is_empty() && self.rests_until.is_some_and(|end| Instant::now() < end) {
            return None;
        }
        let Browsing { behaviour, label, spot } = &self.browsing;
        if self.round.is_empty() {
            self.round.extend((behaviour.is_some() && !label.is_empty()).then_some(Purpose::Count));
            self.round.extend(missing.map(Purpose::Find).chain([Purpose::List]));
        }
        // No behaviour has an empty name, and the agents of those that a query does not name cost the game nothing.
        let of_behaviour = Query { behaviour: Some(behaviour.clone().unwrap_or_default()), ..Query::default() };
        Some(match self.asked.insert(self.round.pop()?) {
            Purpose::List => Query {
                behaviour: of_behaviour.behaviour.filter(|_| label.is_empty() || spot.is_some()),
                label: label.clone(),
                part: spot.map(|spot| (ContentHash(spot.version.0), spot.part)),
            },
            Purpose::Count => of_behaviour,
            Purpose::Find(name) => {
                Query { behaviour: Some(name.behaviour.clone()), label: name.label.clone(), part: None }
            }
        })
    }

    /// Takes in the answer to the last query, and gives the agent that this was looking for, if it is there.
    pub fn hear(&mut self, census: protocol::Census) -> Option<(AgentName, AgentId)> {
        self.rests_until = Some(Instant::now() + REST);
        let protocol::Census { counts, listed, matches } = census;
        match self.asked.take()? {
            Purpose::Find(name) => return listed.iter().find(|it| it.label == name.label).map(|it| (name, it.id)),
            Purpose::Count => self.counts = counts,
            Purpose::List => {
                self.list = Some((listed, matches));
                if self.browsing.label.is_empty() || self.browsing.behaviour.is_none() {
                    self.counts = counts;
                }
            }
        }
        None
    }

    /// The versions of a behaviour that have agents.
    pub fn versions_of(&self, behaviour: &str) -> impl Iterator<Item = &Count> {
        self.counts.iter().filter(move |count| count.behaviour == behaviour)
    }

    /// As `Census` in page/client.js.
    pub fn json(&self) -> Value {
        let mut behaviours = BTreeMap::<_, u64>::new();
        self.counts
            .iter()
            .for_each(|count| *behaviours.entry(&count.behaviour).or_default() += u64::from(count.agents));
        let version = |it: &Count| json!({ "version": Wide(it.version.0), "agents": it.agents, "parts": it.parts });
        let list = self.list.as_ref().map(|(agents, matches)| {
            let agents = Vec::from_iter(agents.iter().map(listed_json));
            json!({ "agents": agents, "matches": matches })
        });
        let browsed = self.browsing.behaviour.iter().flat_map(|behaviour| self.versions_of(behaviour));
        json!({
            "type": "census",
            "behaviours": Vec::from_iter(behaviours),
            "browsing": self.browsing,
            "versions": Vec::from_iter(browsed.map(version)),
            "list": list,
        })
    }
}

fn listed_json(Listed { id, label, behaviour, doing }: &Listed) -> Value {
    json!({ "id": Wide(id.0), "label": shown_text(label), "behaviour": behaviour, "doing": shown_text(doing) })
}
