//! The systems and observers that run the agents of one schema.

use std::collections::BTreeMap;

use aicc_runtime::Reloaded;
use bevy_asset::Assets;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter};
use bevy_ecs::system::SystemParam;
use bevy_time::{Time, Virtual};

use crate::actor::Stage;
use crate::{Actor, Agent, Behaviour, Character, Tell};

/// The agents of one schema, with all that their actors borrow.
#[derive(SystemParam)]
pub(crate) struct Cast<'w, 's, C: Character, F: QueryFilter + 'static = ()> {
    agents: Query<'w, 's, (Entity, &'static mut Agent<C>, <C as Character>::Data), F>,
    stage: Stage<'w, 's, C>,
}

impl<C: Character> Cast<'_, '_, C> {
    fn each(&mut self, mut job: impl FnMut(Mut<Agent<C>>, &mut Actor<C>)) {
        for (entity, agent, data) in &mut self.agents {
            job(agent, &mut self.stage.actor(entity, C::Data::shrink(data)));
        }
    }
}

/// Asks each agent instead of reading asset events, which a schedule that skips frames would miss.
pub(crate) fn prepare<C: Character>(mut cast: Cast<C>, behaviours: Res<Assets<Behaviour<C>>>, time: Res<Time>) {
    // One line for each behaviour, however many agents it has.
    let mut totals = BTreeMap::<String, Reloaded>::new();
    cast.each(|mut agent, actor| {
        if agent.is_stopping() {
            agent.stop(actor);
        }
        if let Some(behaviour) = behaviours.get(agent.behaviour()).filter(|behaviour| !agent.runs(behaviour)) {
            agent.adopt(behaviour, actor, time.elapsed().into());
            if let Some(report) = agent.last_reload().filter(|report| !report.lost.is_empty()) {
                let file = agent.behaviour().path().map_or_else(|| "a behaviour".into(), ToString::to_string);
                *totals.entry(file).or_default() += report.clone();
            }
        }
    });
    for (file, total) in totals {
        log::warn!("agents that moved onto {file} could not keep everything: {total}");
    }
}

pub(crate) fn tick<C: Character>(mut cast: Cast<C>, time: Res<Time>) {
    let now = time.elapsed().into();
    cast.each(|mut agent, actor| agent.tick(actor, now));
}

pub(crate) fn phase<C: Character>(phase: C::Phase) -> impl Fn(Cast<C>) {
    move |mut cast| cast.each(|mut agent, actor| agent.phase(actor, phase))
}

/// A clock that stands still is not enough: actions would still be called, and transitions taken.
pub(crate) fn time_runs(time: Res<Time<Virtual>>) -> bool {
    !time.was_paused()
}

pub(crate) fn deliver<C: Character>(tell: On<Tell<C>>, mut agents: Query<&mut Agent<C>, Allow<Disabled>>) {
    if let Ok(mut agent) = agents.get_mut(tell.entity) {
        agent.send(tell.event);
    }
}

/// Stops an agent at the last moment at which it can have an actor.
///
/// It hears of entities that are no agents too, and at times when the game may lack the schema's `Param`.
pub(crate) fn stop_on<C: Character, E: EntityEvent>(
    loss: On<E>,
    cast: Option<Cast<C, Allow<Disabled>>>,
    agents: Query<(), (With<Agent<C>>, Allow<Disabled>)>,
) {
    let entity = loss.event_target();
    match cast {
        Some(mut cast) => {
            if let Ok((_, mut agent, data)) = cast.agents.get_mut(entity) {
                agent.stop(&mut cast.stage.actor(entity, C::Data::shrink(data)));
            }
        }
        None if agents.contains(entity) => {
            log::warn!("the agent of {entity} cannot be halted, since its schema's `Param` is not available");
        }
        None => {}
    }
}
