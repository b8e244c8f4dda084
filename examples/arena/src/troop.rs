//! All the agents of one schema: spawning, running, stopping and reloading them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use aicc_compiler::Format;
use aicc_compiler::watch::{self, Watcher, Watching};
use aicc_runtime::{Agent, Behaviour, Fault, Recorder, Reloaded, Time, View};
use anyhow::Context;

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
    watcher: Watcher<S>,
    behaviour: Behaviour<S>,
    /// Ordered, so that agents take their turns alike in every run.
    agents: BTreeMap<BodyId, Agent<S>>,
    /// Why the file on disk is not the one that runs.
    refusal: Option<String>,
    /// From the watcher's thread: all the file's warnings, whenever they change.
    changed_warnings: Receiver<String>,
    warnings: String,
    /// The first fault since the behaviour was loaded.
    fault: Option<String>,
    recorded: Option<(BodyId, Recorder<S>)>,
}

impl<S: Role> Troop<S> {
    pub fn watch(schema: S, trees: &Path, schemas: &Path) -> anyhow::Result<Self> {
        let path = trees.join(S::KIND.file());
        let (sender, changed_warnings) = mpsc::channel();
        let watcher = watch::Builder::new()
            .schemas(schemas)
            .on_warnings(move |_, warnings| {
                _ = sender.send(warnings.iter().map(|it| it.render(Format::Full { color: false })).collect());
            })
            .start(schema, [path], Watching::Events)?;
        // The first news is the file as it stands now.
        let behaviour = watcher.news().context("the watcher did not read its file")?.behaviour?;
        Ok(Troop {
            watcher,
            behaviour,
            agents: BTreeMap::new(),
            refusal: None,
            warnings: changed_warnings.try_recv().unwrap_or_default(),
            changed_warnings,
            fault: None,
            recorded: None,
        })
    }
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

    /// Records this body's agent if it is one of the troop's, and no other.
    fn record(&mut self, body: BodyId, kind: Kind);

    fn recording(&self) -> Option<(Kind, Vec<u8>)>;

    fn view(&self, body: BodyId, now: Time) -> Option<View<'_>>;

    fn problem(&self) -> Option<&str>;

    fn warnings(&self) -> Option<&str>;
}

impl<S: Role> AnyTroop for Troop<S> {
    fn enlist(&mut self, world: &World) {
        for body in world.all(S::KIND) {
            self.agents.entry(body.id).or_insert_with(|| self.behaviour.spawn(body.seed));
        }
    }

    fn run(&mut self, stage: Stage, world: &mut World) {
        let now = world.now();
        for (&id, agent) in &mut self.agents {
            let recorder = self.recorded.as_mut().filter(|(body, _)| *body == id).map(|(_, recorder)| recorder);
            let fault = S::run(stage, Mind { agent, recorder }, &mut Actor { id, world }, now);
            self.fault = self.fault.take().or_else(|| Some(describe(&self.behaviour, fault?)));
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
        // Warnings may change in a save that leaves the blob as it was, and so brings no news.
        if let Some(warnings) = self.changed_warnings.try_iter().last() {
            self.warnings = warnings;
        }
        match self.watcher.news()?.behaviour {
            Ok(edited) => {
                let (now, mut total) = (world.now(), Reloaded::default());
                for (&id, agent) in &mut self.agents {
                    total += agent.reload(&edited, &mut Actor { id, world }, now);
                }
                self.fault = total.fault.map(|fault| describe(&edited, fault));
                self.refusal = None;
                self.behaviour = edited;
                Some(Report { kind: S::KIND, at: Instant::now(), agents: self.agents.len(), total })
            }
            Err(refusal) => {
                self.refusal = Some(refusal.to_string());
                None
            }
        }
    }

    fn record(&mut self, body: BodyId, kind: Kind) {
        if self.recorded.as_ref().is_none_or(|&(recorded, _)| recorded != body) {
            self.recorded = (kind == S::KIND).then(|| (body, Recorder::new(recording::BYTES)));
        }
    }

    fn recording(&self) -> Option<(Kind, Vec<u8>)> {
        self.recorded.as_ref().map(|(_, recorder)| (S::KIND, recorder.to_bytes()))
    }

    fn view(&self, body: BodyId, now: Time) -> Option<View<'_>> {
        Some(self.agents.get(&body)?.view(now))
    }

    fn problem(&self) -> Option<&str> {
        self.refusal.as_deref().or(self.fault.as_deref())
    }

    fn warnings(&self) -> Option<&str> {
        // While the file is refused, they quote a text that is gone.
        (self.refusal.is_none() && !self.warnings.is_empty()).then(|| self.warnings.trim_end())
    }
}

fn describe<S: Role>(behaviour: &Behaviour<S>, fault: Fault) -> String {
    format!("{}: {}", S::KIND.file(), behaviour.explain(fault))
}
