//! What scenes and save files need of an agent: copies, serialisation, and the mapping of entities.

use aicc_runtime::{self as aicc, Actions, Save};
use bevy_asset::{AssetPath, Handle};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Agent, Life};
use crate::{Behaviour, Character};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Agent")]
struct Stored {
    behaviour: AssetPath<'static>,
    save: Save,
}

fn resumed<C: Character>(behaviour: Handle<Behaviour<C>>, to_load: Option<AssetPath<'static>>, save: Save) -> Agent<C> {
    let mut agent = Agent::new(behaviour).with_save(save, Actions::Resume);
    if let Life::Waiting { path, .. } = &mut agent.life {
        *path = to_load.map(Box::new);
    }
    agent
}

/// It goes by way of a save, so that a copy's timers stand still until it is spawned.
impl<C: Character> Clone for Agent<C> {
    fn clone(&self) -> Self {
        resumed(self.behaviour.clone(), self.path_to_load().cloned(), self.save())
    }
}

/// Fails if the behaviour was not loaded from a path.
impl<C: Character> Serialize for Agent<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(path) = self.path_to_load().or(self.behaviour.path()) else {
            return Err(ser::Error::custom("an agent's behaviour has no asset path; store its `save()` instead"));
        };
        Stored { behaviour: path.clone(), save: self.save() }.serialize(serializer)
    }
}

impl<'de, C: Character> Deserialize<'de> for Agent<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { behaviour, save } = Stored::deserialize(deserializer)?;
        Ok(resumed(Handle::default(), Some(behaviour), save))
    }
}

/// Takes every `Handle` in the agent for the bits of an entity.
impl<C: Character> MapEntities for Agent<C> {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let map = |handle: aicc::Handle| match handle.id().and_then(Entity::try_from_bits) {
            Some(entity) => aicc::Handle::new(mapper.get_mapped(entity).to_bits()),
            None => handle,
        };
        match &mut self.life {
            Life::Waiting { draft, .. } => draft.map_handles(map),
            Life::Started { agent, .. } => agent.map_handles(map),
        }
    }
}
