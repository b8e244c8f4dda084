//! A schema's events, as Bevy's observers see them.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::{Agent, Character};

/// Sends an event to the entity's agent when triggered, for code that cannot borrow the [`Agent`], such
/// as another agent's action. An entity that has no such agent ignores it.
#[derive(EntityEvent)]
pub struct Tell<C: Character> {
    /// The entity that has the agent.
    pub entity: Entity,
    /// What its next tick gets.
    pub event: C::Event,
}

/// An event that a behaviour raised and its host passed to [`Actor::announce`](crate::Actor::announce).
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct Raised<C: Character> {
    /// The entity that has the agent.
    pub entity: Entity,
    /// What was raised.
    pub event: C::Event,
}

pub(crate) fn deliver<C: Character>(tell: On<Tell<C>>, mut agents: Query<&mut Agent<C>, Allow<Disabled>>) {
    if let Ok(mut agent) = agents.get_mut(tell.entity) {
        agent.send(tell.event);
    }
}
