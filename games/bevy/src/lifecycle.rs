//! The systems and observers that start, reload and stop the agents of one schema.

use std::collections::BTreeMap;
use std::time::Duration;

use aicc_runtime::Reloaded;
use bevy_asset::{AssetServer, Assets};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter};
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};

use crate::actor::Stage;
use crate::agent::Replaced;
use crate::{Agent, Behaviour, Character};

/// The agents of one schema, with all that their actors borrow.
#[derive(SystemParam)]
pub(crate) struct Cast<'w, 's, C: Character, F: QueryFilter + 'static = ()> {
    agents: Query<'w, 's, (Entity, &'static mut Agent<C>, <C as Character>::Data), F>,
    stage: Stage<'w, 's, C>,
}

/// What starting and reloading take besides the agents.
#[derive(SystemParam)]
pub(crate) struct Supplies<'w, 's, C: Character> {
    behaviours: Res<'w, Assets<Behaviour<C>>>,
    server: Res<'w, AssetServer>,
    replaced: Res<'w, Replaced<C>>,
    with_agent: WithAgent<'w, 's, C>,
}

type WithAgent<'w, 's, C> = Query<'w, 's, (), (With<Agent<C>>, Allow<Disabled>)>;

pub(crate) fn prepare<C: Character>(cast: Cast<C>, supplies: Supplies<C>, time: Res<Time>) {
    prepare_at(time.elapsed(), cast, supplies);
}

/// For agents of a fixed schedule, which does not run in a pause. The game may be in a state that lacks their `Param`.
pub(crate) fn prepare_in_pause<C: Character>(If(cast): If<Cast<C>>, supplies: Supplies<C>, time: Res<Time<Fixed>>) {
    prepare_at(time.elapsed(), cast, supplies);
}

/// Asks each agent instead of reading asset events, which a schedule that skips frames would miss.
fn prepare_at<C: Character>(now: Duration, mut cast: Cast<C>, supplies: Supplies<C>) {
    let Supplies { behaviours, server, replaced, with_agent } = supplies;
    let mut predecessors = replaced.take_all();
    predecessors.retain(|&entity, _| with_agent.contains(entity));
    // One line for each behaviour, however many agents it has.
    let mut totals = BTreeMap::<String, Reloaded>::new();
    for (entity, mut agent, data) in &mut cast.agents {
        let actor = &mut cast.stage.actor(entity, C::Data::shrink(data));
        // A game that resumes a save has restored what its actions set going, and a halt would undo that.
        if let Some(predecessor) = predecessors.get_mut(&entity).filter(|_| !agent.resumes_a_save()) {
            predecessor.stop(actor);
        }
        if let Some(behaviour) = agent.path_to_load().map(|path| server.load(path)) {
            agent.set_behaviour(behaviour);
        }
        if agent.is_stopping() {
            agent.stop(actor);
        }
        if let Some(behaviour) = behaviours.get(agent.behaviour()).filter(|behaviour| !agent.runs(behaviour)) {
            agent.adopt(behaviour, actor, now.into(), &replaced);
            if let Some(report) = agent.last_reload().filter(|report| !report.lost.is_empty()) {
                let file = agent.behaviour().path().map_or_else(|| "a behaviour".into(), ToString::to_string);
                *totals.entry(file).or_default() += report.clone();
            }
        }
        if !predecessors.is_empty()
            && let Some((successor, _)) = agent.bypass_change_detection().started_mut()
            && let Some(predecessor) = predecessors.remove(&entity)
        {
            successor.take_place_of(&predecessor.agent);
        }
    }
    replaced.lock().extend(predecessors);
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
    with_agent: WithAgent<C>,
    replaced: Res<Replaced<C>>,
) {
    let entity = loss.event_target();
    match cast {
        Some(mut cast) => {
            if let Ok((_, mut agent, data)) = cast.agents.get_mut(entity) {
                let actor = &mut cast.stage.actor(entity, C::Data::shrink(data));
                agent.stop(actor);
                let predecessor = replaced.lock().remove(&entity);
                if let Some(mut predecessor) = predecessor {
                    predecessor.stop(actor);
                    replaced.lock().insert(entity, predecessor);
                }
            }
        }
        None if with_agent.contains(entity) => {
            log::warn!("the agent of {entity} cannot be halted, since its schema's `Param` is not available");
        }
        None => {}
    }
}
