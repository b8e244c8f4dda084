//! The component, and what each system does to one.

use std::fmt;
use std::time::Duration;

use aicc_runtime::{self as aicc, Actions, Fault, Reloaded, Save, Status, Time, Value, ValueError, View};
use bevy_asset::Handle;
use bevy_ecs::prelude::*;

use crate::change::{Change, OwnedValue};
use crate::draft::Draft;
use crate::interval::Pace;
use crate::{Actor, Behaviour, Character, TickInterval};

/// Runs a behaviour on its entity, from when the asset has loaded.
///
/// Despawning the entity, removing the component or inserting another in its place halts what runs. Bevy cannot see an
/// assignment through `&mut Agent`, which therefore halts nothing: use [`set_behaviour`](Agent::set_behaviour).
#[derive(Component)]
pub struct Agent<C: Character> {
    behaviour: Handle<Behaviour<C>>,
    life: Life<C>,
    inbox: Vec<C::Event>,
    /// The time of the schedule that ticks it. Phases, reloads and stops use it too, so that the clocks of other
    /// schedules cannot turn the agent's back.
    now: Time,
    pace: Pace,
    status: Option<Status>,
    is_stopping: bool,
    last_reload: Option<Reloaded>,
}

enum Life<C> {
    Waiting { draft: Draft, seed: Option<u64>, save: Option<(Save, Actions)>, changes: Vec<(String, Change)> },
    Started(aicc::Agent<C>),
}

impl<C: Character> Agent<C> {
    /// An agent with its variables at their defaults, whose random numbers follow from its entity's id.
    pub fn new(behaviour: Handle<Behaviour<C>>) -> Self {
        let life = Life::Waiting { draft: Draft::new(&C::default()), seed: None, save: None, changes: Vec::new() };
        Agent {
            behaviour,
            life,
            inbox: Vec::new(),
            now: Time::ZERO,
            pace: Pace::default(),
            status: None,
            is_stopping: false,
            last_reload: None,
        }
    }

    /// Seeds the random numbers of an agent that has not started.
    #[must_use]
    pub fn with_seed(mut self, value: u64) -> Self {
        if let Life::Waiting { seed, .. } = &mut self.life {
            *seed = Some(value);
        }
        self
    }

    /// Has an agent that has not started go on from a save, variables included. If the save is refused, that is logged
    /// and the agent starts afresh.
    #[must_use]
    pub fn with_save(mut self, value: Save, actions: Actions) -> Self {
        if let Life::Waiting { save, .. } = &mut self.life {
            *save = Some((value, actions));
        }
        self
    }

    /// The behaviour that it runs or waits for.
    pub fn behaviour(&self) -> &Handle<Behaviour<C>> {
        &self.behaviour
    }

    /// Moves it onto another behaviour as a reload would. The present one runs until that has loaded.
    pub fn set_behaviour(&mut self, behaviour: Handle<Behaviour<C>>) {
        self.behaviour = behaviour;
    }

    /// Its variables.
    pub fn blackboard(&self) -> C::Blackboard<&[u8]> {
        match &self.life {
            Life::Waiting { draft, .. } => C::blackboard(&*draft.0),
            Life::Started(agent) => agent.blackboard(),
        }
    }

    /// Its variables, which can be set before the behaviour has loaded.
    pub fn blackboard_mut(&mut self) -> C::Blackboard<&mut [u8]> {
        match &mut self.life {
            Life::Waiting { draft, .. } => C::blackboard(&mut *draft.0),
            Life::Started(agent) => agent.blackboard_mut(),
        }
    }

    /// Overrides one of the behaviour's `params` for this agent, from now on and through edits and saves.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or it has another type. Before the agent has started that is not known, so the
    /// change waits until then, comes after any save, and is logged if it is refused.
    pub fn tune<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), ValueError> {
        self.change(name, Change::Tune(OwnedValue::new(value.into())?))
    }

    /// Takes a [`tune`](Agent::tune) back, so that the parameter follows the file again.
    ///
    /// # Errors
    ///
    /// As [`tune`](Agent::tune).
    pub fn untune(&mut self, name: &str) -> Result<(), ValueError> {
        self.change(name, Change::Untune)
    }

    /// Sets a variable of the blackboard or of the behaviour's `vars` by name.
    ///
    /// # Errors
    ///
    /// As [`tune`](Agent::tune).
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), ValueError> {
        self.change(name, Change::Set(OwnedValue::new(value.into())?))
    }

    /// Keeps an event for its next tick.
    pub fn send(&mut self, event: C::Event) {
        self.inbox.push(event);
    }

    /// Halts its actions and leaves its states, in the next [`Prepare`](crate::AgentSystems::Prepare). The tick after
    /// that starts afresh, with the variables kept.
    pub fn restart(&mut self) {
        self.is_stopping = true;
    }

    /// The result of its last tick. `None` before the first, and after it was stopped.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// What its latest reload or restore kept and lost. `None` if there has been neither.
    pub fn last_reload(&self) -> Option<&Reloaded> {
        self.last_reload.as_ref()
    }

    /// Its states, running nodes, variables and `params`. `None` until it has started.
    pub fn view(&self) -> Option<View<'_>> {
        Some(self.started()?.view(self.now))
    }

    /// All of it, for [`with_save`](Agent::with_save), but for events that wait. `None` until it has started.
    pub fn save(&self) -> Option<Save> {
        Some(self.started()?.save(self.now))
    }

    fn change(&mut self, name: &str, change: Change) -> Result<(), ValueError> {
        match &mut self.life {
            Life::Started(agent) => change.apply(name, agent, self.now),
            Life::Waiting { changes, .. } => {
                // A system may tune on every frame, and the asset may never load.
                changes.retain(|(earlier, _)| earlier != name);
                changes.push((name.into(), change));
                Ok(())
            }
        }
    }

    fn started(&self) -> Option<&aicc::Agent<C>> {
        if let Life::Started(agent) = &self.life { Some(agent) } else { None }
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    pub(crate) fn runs(&self, behaviour: &Behaviour<C>) -> bool {
        self.started().is_some_and(|agent| agent.behaviour().fingerprint() == behaviour.0.fingerprint())
    }

    /// Starts it on a behaviour at the time `now`, or moves it over.
    pub(crate) fn adopt(&mut self, behaviour: &Behaviour<C>, actor: &mut Actor<C>, now: Time) {
        let entity = actor.entity;
        match &mut self.life {
            Life::Started(agent) => self.last_reload = Some(agent.reload(&behaviour.0, actor, self.now)),
            Life::Waiting { draft, seed, save, changes } => {
                let seed = seed.unwrap_or(entity.to_bits());
                self.pace = Pace::from_seed(seed);
                let mut agent = behaviour.0.spawn(seed);
                draft.copy_to(behaviour.0.bindings(), &mut agent, now);
                if let Some((save, actions)) = save.take() {
                    match agent.restore(save, actions, actor, now) {
                        Ok(report) => self.last_reload = Some(report),
                        Err(error) => log::error!("the agent of {entity} starts afresh; its save was refused: {error}"),
                    }
                }
                for (name, change) in changes.drain(..) {
                    if let Err(error) = change.apply(&name, &mut agent, now) {
                        log::error!("the agent of {entity} starts without the change to `{name}`: {error}");
                    }
                }
                (self.life, self.now) = (Life::Started(agent), now);
            }
        }
        self.report(self.last_reload().and_then(|report| report.fault), entity);
    }

    /// Lets a frame pass. If a tick is due, gives the time since the last.
    pub(crate) fn advance(&mut self, time: &bevy_time::Time, interval: TickInterval) -> Option<Duration> {
        self.now = time.elapsed().into();
        self.pace.advance(time.delta(), interval)
    }

    pub(crate) fn tick(&mut self, actor: &mut Actor<C>) {
        let Life::Started(agent) = &mut self.life else { return };
        let outcome = agent.tick(actor, self.now, &self.inbox);
        self.inbox.clear();
        self.status = Some(outcome.status);
        self.report(outcome.fault, actor.entity);
    }

    pub(crate) fn phase(&mut self, actor: &mut Actor<C>, phase: C::Phase) {
        let Life::Started(agent) = &mut self.life else { return };
        let fault = agent.phase(actor, self.now, phase);
        self.report(fault, actor.entity);
    }

    pub(crate) fn stop(&mut self, actor: &mut Actor<C>) {
        (self.status, self.is_stopping) = (None, false);
        if let Life::Started(agent) = &mut self.life {
            agent.stop(actor, self.now);
        }
    }

    fn report(&self, fault: Option<Fault>, entity: Entity) {
        if let (Some(fault), Some(agent)) = (fault, self.started()) {
            let file = self.behaviour.path().map_or_else(String::new, |path| format!(" ({path})"));
            log::warn!("the agent of {entity}{file} had a fault: {}", agent.behaviour().explain(fault));
        }
    }
}

impl<C: Character> fmt::Debug for Agent<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("behaviour", &self.behaviour)
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}
