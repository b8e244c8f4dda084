//! Counts and lists the game's agents for the page, a share of them in each frame.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::Range;

use super::agents::Outbox;
use super::name_of;
use crate::studio::protocol::{AgentId, Census, ContentHash, Count, Listed, Part, Query};
use crate::{Behaviour, Bindings, View};

/// How many agents are looked at in one frame of a game that is not paused.
const AGENTS_A_FRAME: usize = 1024;

/// Which version of which behaviour some agents run.
#[derive(Clone, Copy)]
pub(super) struct Row(usize);

/// A census in progress.
pub(super) struct Counter {
    /// With its label in lower case.
    query: Query,
    census: Census,
    /// How many of the listed have just the label that is searched for. They come first.
    exact_matches: usize,
    /// For each of the census's counts.
    parts: Vec<BTreeMap<Part, u32>>,
    /// The positions that this frame looks at, among the agents that the query is about.
    share: Range<usize>,
    /// The position of the next agent to be added in this frame.
    position: usize,
}

impl Counter {
    pub fn new(query: Query) -> Counter {
        let query = Query { label: query.label.to_lowercase(), ..query };
        Counter { query, census: Census::default(), exact_matches: 0, parts: Vec::new(), share: 0..0, position: 0 }
    }

    pub fn begin_frame(&mut self, is_paused: bool) {
        self.share = self.share.end..if is_paused { usize::MAX } else { self.share.end + AGENTS_A_FRAME };
        self.position = 0;
    }

    /// Takes in `count` agents whose indices are below `bound`, and gives the indices to [count](Self::count) now.
    pub fn take_share<S: Bindings>(
        &mut self,
        behaviour: &Behaviour<S>,
        count: usize,
        bound: usize,
        outbox: &mut Outbox,
    ) -> (Row, Range<usize>) {
        let (name, version, counts) =
            (name_of(behaviour), ContentHash(behaviour.content_hash), &mut self.census.counts);
        let row = counts.iter().position(|it| it.version == version && it.behaviour == name).unwrap_or_else(|| {
            outbox.introduce(behaviour);
            counts.push(Count { behaviour: name.to_string(), version, agents: 0, parts: Vec::new() });
            self.parts.push(BTreeMap::new());
            counts.len() - 1
        });
        if self.query.behaviour.as_ref().is_some_and(|wanted| *wanted != name) {
            // Only their number is wanted, and the first frame tells that.
            counts[row].agents += if self.share.start == 0 { count as u32 } else { 0 };
            return (Row(row), 0..0);
        }
        let first = self.position;
        self.position += bound;
        (Row(row), self.share.start.saturating_sub(first)..self.share.end.saturating_sub(first).min(bound))
    }

    pub fn count(&mut self, Row(row): Row, id: AgentId, agent: View<'_>, label: &dyn Display) {
        let (query, census) = (&self.query, &mut self.census);
        let count = &mut census.counts[row];
        count.agents += 1;
        let mut is_in_part = query.part.is_none();
        if query.behaviour.is_some() {
            let states = agent.active_states().map(|state| Part::State(state.id.0));
            for part in states.chain(agent.running_nodes().map(|node| Part::Node(node.id.0))) {
                *self.parts[row].entry(part).or_default() += 1;
                is_in_part |= query.part == Some((count.version, part));
            }
        }
        let searched = (is_in_part && !query.label.is_empty()).then(|| label.to_string().to_lowercase());
        if !is_in_part || searched.as_ref().is_some_and(|label| !label.contains(&query.label)) {
            return;
        }
        census.matches += 1;
        let is_exact = searched.is_some_and(|label| label == query.label);
        let place = if is_exact { self.exact_matches } else { census.listed.len() };
        if place < Census::MOST_LISTED {
            let (label, behaviour) = (label.to_string(), count.behaviour.clone());
            census.listed.insert(place, Listed { id, label, behaviour, doing: doing(agent) });
            census.listed.truncate(Census::MOST_LISTED);
            self.exact_matches += usize::from(is_exact);
        }
    }

    /// Whether this frame has reached the last agent.
    pub fn is_done(&self) -> bool {
        self.position <= self.share.end
    }

    pub fn finish(mut self) -> Census {
        self.census.counts.iter_mut().zip(self.parts).for_each(|(count, parts)| count.parts.extend(parts));
        self.census.counts.retain(|count| count.agents > 0);
        self.census
    }
}

/// The names of an agent's innermost active states, or else those of its running actions.
fn doing(agent: View<'_>) -> String {
    let states = agent.layout.blob.states();
    let innermost = agent.active_states().filter(|it| !states.children(it.id).any(|child| agent.is_active(child)));
    let mut names = Vec::from_iter(innermost.map(|state| state.path.name()));
    if names.is_empty() {
        names.extend(agent.running_nodes().filter(|node| node.is_action).map(|node| node.name));
    }
    names.join(", ")
}
