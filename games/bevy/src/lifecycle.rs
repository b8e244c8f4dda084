//! The systems and observers that start, reload and stop the agents of one schema.

use std::collections::BTreeMap;

use aicc_runtime::Reloaded;
use bevy_asset::{AssetServer, Assets};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter};
use bevy_ecs::system::SystemParam;
use bevy_time::Time;

use crate::actor::Stage;
use crate::{Agent, Behaviour, Character};

/// The agents of one schema, with all that their actors borrow.
#[derive(SystemParam)]
pub(crate) struct Cast<'w, 's, C: Character, F: QueryFilter + 'static = ()> {
    agents: Query<'w, 's, (Entity, &'static mut Agent<C>, <C as Character>::Data), F>,
    stage: Stage<'w, 's, C>,
}

/// Asks each agent instead of reading asset events, which a schedule that skips frames would miss.
pub(crate) fn prepare<C: Character>(
    mut cast: Cast<C>,
    behaviours: Res<Assets<Behaviour<C>>>,
    server: Res<AssetServer>,
    time: Res<Time>,
) {
    // One line for each behaviour, however many agents it has.
    let mut totals = BTreeMap::<String, Reloaded>::new();
    for (entity, mut agent, data) in &mut cast.agents {
        let actor = &mut cast.stage.actor(entity, C::Data::shrink(data));
        if let Some(behaviour) = agent.path_to_load().map(|path| server.load(path)) {
            agent.set_behaviour(behaviour);
        }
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
    }
    for (file, total) in totals {
        log::warn!("agents that moved onto {file} could not keep everything: {total}");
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
