//! The component, and what each system does to one.

mod replaced;
mod scene;

use std::fmt;

use aicc_runtime::{
    self as aicc, Actions, Draft, Fault, Reloaded, Save, Status, Time, Tracked, Value, ValueError, View,
};
use bevy_asset::{AssetPath, Handle};
use bevy_ecs::prelude::*;
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};

pub(crate) use self::replaced::Replaced;
use crate::interval::Pace;
use crate::{Actor, Behaviour, Character, TickInterval};

/// Runs a behaviour on its entity, from when the asset has loaded. Whatever it is given before then is kept.
///
/// Despawning the entity, removing the component or inserting another in its place halts what runs. An assignment
/// through `&mut Agent` does so in the next [`Prepare`](crate::AgentSystems::Prepare), unless the new agent resumes a save.
///
/// It is cloned and serialised as its behaviour and its [`save`](Agent::save), from which the copy resumes. Scenes hold
/// it once the app has called `register_type::<Agent<C>>()`.
#[derive(Component, Reflect)]
#[component(map_entities)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize, type_path = false)]
pub struct Agent<C: Character> {
    behaviour: Handle<Behaviour<C>>,
    life: Life<C>,
    /// The time of the schedule that ticks it. Phases, reloads and stops use it too, so that the clocks of other
    /// schedules cannot turn the agent's back.
    now: Time,
    pace: Pace,
    status: Option<Status>,
    last_reload: Option<Box<Reloaded>>,
}

type_path_from_name!(Agent);

/// What is seldom there is boxed, since several systems go through all agents on every frame.
enum Life<C: Character> {
    /// One that was deserialised has a `path` in place of a handle, until a system can load that.
    Waiting { draft: Box<Draft<C>>, path: Option<Box<AssetPath<'static>>> },
    Started {
        agent: aicc::Agent<C>,
        is_stopping: bool,
        /// The one that it last ran for.
        entity: Entity,
        /// Where it goes when it is dropped.
        replaced: Replaced<C>,
    },
}

impl<C: Character> Agent<C> {
    /// An agent with its variables at their defaults, whose random numbers follow from its entity's id.
    pub fn new(behaviour: Handle<Behaviour<C>>) -> Self {
        let life = Life::Waiting { draft: Box::new(Draft::new(C::default())), path: None };
        Agent { behaviour, life, now: Time::ZERO, pace: Pace::default(), status: None, last_reload: None }
    }

    /// Seeds the random numbers of an agent that has not started, and its turn in a [`TickInterval`].
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        if let Life::Waiting { draft, .. } = &mut self.life {
            draft.set_seed(seed);
        }
        self
    }

    /// Has an agent that has not started go on from a save, whose variables it has at once. If the save is refused,
    /// that is logged and the agent starts afresh.
    #[must_use]
    pub fn with_save(mut self, save: Save, actions: Actions) -> Self {
        if let Life::Waiting { draft, .. } = &mut self.life {
            draft.restore(save, actions);
        }
        self
    }

    /// The behaviour that it runs or waits for. One from a scene's file has it from the next
    /// [`Prepare`](crate::AgentSystems::Prepare) on.
    pub fn behaviour(&self) -> &Handle<Behaviour<C>> {
        &self.behaviour
    }

    /// Moves it onto another behaviour as a reload would. The present one runs until that has loaded.
    pub fn set_behaviour(&mut self, behaviour: Handle<Behaviour<C>>) {
        self.behaviour = behaviour;
        if let Life::Waiting { path, .. } = &mut self.life {
            *path = None;
        }
    }

    /// Its variables.
    pub fn blackboard(&self) -> C::Blackboard<&[u8]> {
        match &self.life {
            Life::Waiting { draft, .. } => draft.blackboard(),
            Life::Started { agent, .. } => agent.blackboard(),
        }
    }

    /// Its variables, which can be set before the behaviour has loaded.
    pub fn blackboard_mut(&mut self) -> C::Blackboard<Tracked<'_>> {
        match &mut self.life {
            Life::Waiting { draft, .. } => draft.blackboard_mut(),
            Life::Started { agent, .. } => Tracked::blackboard_of(agent),
        }
    }

    /// Overrides one of the behaviour's `params` for this agent, from now on and through edits and saves.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or it has another type. Before the agent has started that is not known, so a
    /// mistake is then logged, and is among the losses in [`last_reload`](Agent::last_reload).
    pub fn tune<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), ValueError> {
        match &mut self.life {
            Life::Waiting { draft, .. } => draft.tune(name, value.into()),
            Life::Started { agent, .. } => agent.tune(name, value),
        }
    }

    /// Takes a [`tune`](Agent::tune) back, so that the parameter follows the file again.
    ///
    /// # Errors
    ///
    /// As [`tune`](Agent::tune).
    pub fn untune(&mut self, name: &str) -> Result<(), ValueError> {
        match &mut self.life {
            Life::Waiting { draft, .. } => draft.untune(name),
            Life::Started { agent, .. } => agent.untune(name)?,
        }
        Ok(())
    }

    /// Sets a variable of the blackboard or of the behaviour's `vars` by name.
    ///
    /// # Errors
    ///
    /// As [`tune`](Agent::tune).
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), ValueError> {
        match &mut self.life {
            Life::Waiting { draft, .. } => draft.set(name, value.into()),
            Life::Started { agent, .. } => agent.set(name, value, self.now),
        }
    }

    /// Keeps an event for its next tick.
    pub fn send(&mut self, event: C::Event) {
        match &mut self.life {
            Life::Waiting { draft, .. } => draft.send(event),
            Life::Started { agent, .. } => agent.send(event),
        }
    }

    /// Halts its actions and leaves its states, in the next [`Prepare`](crate::AgentSystems::Prepare). The tick after
    /// that starts afresh, with the variables kept.
    pub fn restart(&mut self) {
        match &mut self.life {
            Life::Waiting { draft, .. } => draft.stop(),
            Life::Started { is_stopping, .. } => *is_stopping = true,
        }
    }

    /// The result of its last tick. `None` before the first, and after it was stopped.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// What its latest reload or restore kept and lost. `None` if there has been neither, and its start lost nothing.
    pub fn last_reload(&self) -> Option<&Reloaded> {
        self.last_reload.as_deref()
    }

    /// Its states, running nodes, variables and `params`. `None` until it has started.
    pub fn view(&self) -> Option<View<'_>> {
        Some(self.started()?.view(self.now))
    }

    /// All of it, for [`with_save`](Agent::with_save). An agent that has not started saves what it was given.
    pub fn save(&self) -> Save {
        match &self.life {
            Life::Waiting { draft, .. } => draft.save(),
            Life::Started { agent, is_stopping: false, .. } => agent.save(self.now),
            Life::Started { agent, is_stopping: true, .. } => {
                let mut draft = Draft::new(C::default());
                draft.restore(agent.save(self.now), Actions::Resume);
                draft.stop();
                draft.save()
            }
        }
    }

    fn started(&self) -> Option<&aicc::Agent<C>> {
        if let Life::Started { agent, .. } = &self.life { Some(agent) } else { None }
    }

    /// With the time on its clock.
    pub(crate) fn started_mut(&mut self) -> Option<(&mut aicc::Agent<C>, Time)> {
        if let Life::Started { agent, .. } = &mut self.life { Some((agent, self.now)) } else { None }
    }

    pub(crate) fn resumes_a_save(&self) -> bool {
        matches!(&self.life, Life::Waiting { draft, .. } if draft.resumes_actions())
    }

    /// The path that it was deserialised with, until that has become a handle.
    pub(crate) fn path_to_load(&self) -> Option<&AssetPath<'static>> {
        if let Life::Waiting { path, .. } = &self.life { path.as_deref() } else { None }
    }

    pub(crate) fn is_stopping(&self) -> bool {
        matches!(self.life, Life::Started { is_stopping: true, .. })
    }

    pub(crate) fn runs(&self, behaviour: &Behaviour<C>) -> bool {
        self.started().is_some_and(|agent| agent.behaviour().fingerprint() == behaviour.0.fingerprint())
    }

    /// Starts it on a behaviour at the time `now`, or moves it over.
    pub(crate) fn adopt(&mut self, behaviour: &Behaviour<C>, actor: &mut Actor<C>, now: Time, replaced: &Replaced<C>) {
        let entity = actor.entity;
        let report = match &mut self.life {
            Life::Started { agent, .. } => Some(agent.reload(&behaviour.0, actor, self.now)),
            Life::Waiting { draft, .. } => {
                let (agent, report, refusal) = draft.start(&behaviour.0, entity.to_bits(), actor, now);
                if let Some(error) = refusal {
                    log::error!("the agent of {entity} starts afresh; its save was refused: {error}");
                }
                (self.now, self.pace) = (now, Pace::from_seed(agent.seed()));
                self.life = Life::Started { agent, is_stopping: false, entity, replaced: replaced.share() };
                report
            }
        };
        self.last_reload = report.map(Box::new);
        self.report(self.last_reload().and_then(|report| report.fault), entity);
    }

    /// Lets a frame pass. Tells whether a tick is due.
    pub(crate) fn advance(&mut self, time: &bevy_time::Time, interval: TickInterval) -> bool {
        self.now = time.elapsed().into();
        self.pace.advance(time.delta(), interval)
    }

    pub(crate) fn tick(&mut self, actor: &mut Actor<C>, recorder: Option<&mut aicc::Recorder<C>>) {
        let Life::Started { agent, entity, .. } = &mut self.life else { return };
        *entity = actor.entity;
        let outcome = match recorder {
            Some(recorder) => recorder.tick(agent, actor, self.now, &[]),
            None => agent.tick(actor, self.now, &[]),
        };
        self.status = Some(outcome.status);
        self.report(outcome.fault, actor.entity);
    }

    pub(crate) fn phase(&mut self, actor: &mut Actor<C>, phase: C::Phase, recorder: Option<&mut aicc::Recorder<C>>) {
        let Life::Started { agent, .. } = &mut self.life else { return };
        let fault = match recorder {
            Some(recorder) => recorder.phase(agent, actor, self.now, phase),
            None => agent.phase(actor, self.now, phase),
        };
        self.report(fault, actor.entity);
    }

    pub(crate) fn stop(&mut self, actor: &mut Actor<C>) {
        let Life::Started { agent, is_stopping, .. } = &mut self.life else { return };
        (self.status, *is_stopping) = (None, false);
        agent.stop(actor, self.now);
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
