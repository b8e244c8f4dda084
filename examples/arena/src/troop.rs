//! All the agents of one behaviour: spawning, running, stopping and reloading them.

use std::collections::BTreeMap;
use std::time::Instant;

use aicc_runtime::studio::Agents;
use aicc_runtime::{Agent, Behaviour, Library, Recorder, Reloaded, Time, View};

use crate::recording::{self, Mind};
use crate::roles::{Actor, Role, Stage};
use crate::world::{BodyId, Kind, World};

/// What came of a good save.
#[derive(Clone, Debug)]
pub struct Report {
    /// Whose behaviour it was.
    pub kind: Kind,
    /// When the game took it up.
    pub at: Instant,
    /// How many agents moved onto it.
    pub agents: usize,
    /// What they kept and lost, added up.
    pub total: Reloaded,
}

/// One behaviour, and the agents that share it.
pub struct Troop<S> {
    kind: Kind,
    behaviour: Behaviour<S>,
    /// Ordered, so that agents take their turns alike in every run.
    agents: BTreeMap<BodyId, Agent<S>>,
    /// The first fault since the behaviour was loaded.
    fault: Option<String>,
    recorded: Option<(BodyId, Recorder<S>)>,
}

pub fn load<S: Role>(schema: S, kind: Kind, library: &Library) -> anyhow::Result<Box<dyn AnyTroop>> {
    let behaviour = library.behaviour(schema, kind.behaviour())?;
    Ok(Box::new(Troop { kind, behaviour, agents: BTreeMap::new(), fault: None, recorded: None }))
}

/// A [`Troop`] of any schema, so that the game can loop over them.
pub trait AnyTroop {
    /// Gives each new body an agent.
    fn enlist(&mut self, world: &World);

    /// Runs one stage of the frame for every agent.
    fn run(&mut self, stage: Stage, world: &mut World);

    /// Stops and drops the agents whose bodies have died.
    fn dismiss_the_dead(&mut self, world: &mut World);

    /// Moves every agent onto the file, if it was saved and is good.
    fn reload(&mut self, world: &mut World) -> Option<Report>;

    /// Shows the studio its agents.
    fn list(&mut self, studio: &mut Agents<'_>);

    /// Records this body's agent if it is one of the troop's, and no other.
    fn record(&mut self, body: BodyId, kind: Kind);

    fn recording(&self) -> Option<(Kind, Vec<u8>)>;

    fn view(&self, body: BodyId, now: Time) -> Option<View<'_>>;

    fn fault(&self) -> Option<String>;
}

impl<S: Role> AnyTroop for Troop<S> {
    fn enlist(&mut self, world: &World) {
        for body in world.all(self.kind) {
            self.agents.entry(body.id).or_insert_with(|| self.behaviour.spawn(body.seed));
        }
    }

    fn run(&mut self, stage: Stage, world: &mut World) {
        let now = world.now();
        for (&id, agent) in &mut self.agents {
            let recorder = self.recorded.as_mut().filter(|(body, _)| *body == id).map(|(_, recorder)| recorder);
            let fault = S::run(stage, Mind { agent, recorder }, &mut Actor { id, world }, now);
            self.fault = self.fault.take().or_else(|| Some(self.behaviour.explain(fault?).to_string()));
        }
    }

    fn dismiss_the_dead(&mut self, world: &mut World) {
        let now = world.now();
        self.agents.retain(|&id, agent| {
            let lives = world[id].is_alive();
            if !lives {
                // Dropping an agent tells nobody. Stopping it halts its actions and runs its exit hooks.
                agent.stop(&mut Actor { id, world }, now);
            }
            lives
        });
    }

    fn reload(&mut self, world: &mut World) -> Option<Report> {
        self.behaviour = self.behaviour.newer()?;
        let (now, mut total) = (world.now(), Reloaded::default());
        for (&id, agent) in &mut self.agents {
            total += agent.reload(&self.behaviour, &mut Actor { id, world }, now);
        }
        self.fault = total.fault.map(|fault| self.behaviour.explain(fault).to_string());
        Some(Report { kind: self.kind, at: Instant::now(), agents: self.agents.len(), total })
    }

    fn list(&mut self, studio: &mut Agents<'_>) {
        for (id, agent) in &mut self.agents {
            studio.add(agent, format_args!("{} {}", self.kind.name(), id.0));
        }
    }

    fn record(&mut self, body: BodyId, kind: Kind) {
        if self.recorded.as_ref().is_none_or(|&(recorded, _)| recorded != body) {
            self.recorded = (kind == self.kind).then(|| (body, Recorder::new(recording::BYTES)));
        }
    }

    fn recording(&self) -> Option<(Kind, Vec<u8>)> {
        self.recorded.as_ref().map(|(_, recorder)| (self.kind, recorder.to_bytes()))
    }

    fn view(&self, body: BodyId, now: Time) -> Option<View<'_>> {
        Some(self.agents.get(&body)?.view(now))
    }

    fn fault(&self) -> Option<String> {
        self.fault.as_ref().map(|fault| format!("{}.ron: {fault}", self.kind.behaviour()))
    }
}
