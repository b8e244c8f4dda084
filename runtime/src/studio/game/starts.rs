//! Finds the nodes that started in a tick.
//!
//! A node that ends within the tick leaves no mark in the game's blob. So the tick is run again, with the recorded
//! replies in place of the game, under a build from the studio that has probes.

use alloc::vec::Vec;
use std::sync::OnceLock;

use crate::dynamic::{self, GroupCall, Invocation, Schema};
use crate::format::{Item, NodeId, Raw};
use crate::host::{ListBuffer, Observation};
use crate::record::{Moment, Replies};
use crate::studio::protocol::ContentHash;
use crate::{Behaviour, Bindings, StateId, Status, Time};

/// One version of a behaviour, built with probes.
pub(super) struct Probed {
    pub version: ContentHash,
    blob: Vec<u8>,
    /// Under the game's schema, which is known once an agent has ticked.
    loaded: OnceLock<Option<Behaviour<Schema>>>,
}

impl Probed {
    pub fn new(version: ContentHash, blob: Vec<u8>) -> Probed {
        Probed { version, blob, loaded: OnceLock::new() }
    }

    /// Runs a moment again, which ran under `behaviour`.
    pub fn replay<S: Bindings>(&self, behaviour: &Behaviour<S>, moment: &[u8]) -> Option<Replayed> {
        let schema = behaviour.bindings().schema();
        let load = || Behaviour::load(Schema::new(schema.into()).ok()?, &self.blob).ok();
        // A game may have loaded one blob under several schemas.
        let build =
            self.loaded.get_or_init(load).clone().filter(|it| it.bindings().schema() == schema).or_else(load)?;
        let moment = Moment::read(moment, build.bindings(), behaviour.agent_size())?;
        let mut agent = moment.agent(behaviour, &build);
        let was_running = agent.view(moment.now).running_nodes().map(|node| (node.id, node.state)).collect();
        let mut host = ReplayHost { replies: moment.replies, observations: Vec::new() };
        moment.run(&mut agent, &mut host);
        Some(Replayed { was_running, observations: host.observations })
    }
}

pub(super) struct Replayed {
    /// Each with the state whose tree it is in.
    was_running: Vec<(NodeId, Option<StateId>)>,
    observations: Vec<Observation>,
}

impl Replayed {
    /// Whether a node gave a result other than by going on from the tick before. `probes` are those of its results.
    pub fn has_started(&self, node: u16, probes: &[u32]) -> bool {
        let mut running = self.was_running.iter().find(|(id, _)| id.0 == node);
        self.observations.iter().any(|observation| match *observation {
            Observation::Probe(probe, _) => probes.contains(&probe) && running.take().is_none(),
            Observation::Enter(entered) => {
                running.take_if(|(_, state)| *state == Some(entered));
                false
            }
            _ => false,
        })
    }
}

struct ReplayHost<'a> {
    replies: Replies<'a>,
    observations: Vec<Observation>,
}

impl dynamic::Host for ReplayHost<'_> {
    fn ask(&mut self, mut call: Invocation<'_>) -> Raw {
        self.replies.answer(&mut call)
    }

    fn list(&mut self, mut call: Invocation<'_>, items: &mut ListBuffer) {
        self.replies.list(&mut call, items);
    }

    fn call(&mut self, mut call: Invocation<'_>) {
        self.replies.answer(&mut call);
    }

    fn act(&mut self, mut call: Invocation<'_>, _: bool, _: Time, _: &mut [u8]) -> Status {
        self.replies.result(&mut call)
    }

    fn halt(&mut self, _: Item<'_>, _: &[u8]) {}

    fn group(&mut self, _: GroupCall<'_>) -> Raw {
        self.replies.group_answer()
    }

    fn observe(&mut self, _: &Schema, observation: Observation) {
        self.observations.push(observation);
    }
}
