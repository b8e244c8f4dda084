//! Keeps a dropped agent until its entity's next agent starts.
//!
//! Bevy cannot observe an assignment through `&mut Agent`, so only the drop tells that there are actions to halt. The
//! studio also goes on following the entity from the old agent to the new one.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aicc_runtime::{self as aicc, Time};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

use super::{Agent, Life};
use crate::{Actor, Character};

/// The dropped agents of one schema, by the entity that each last ran for.
#[derive(Resource, Default)]
pub(crate) struct Replaced<C: Character>(Arc<Mutex<EntityHashMap<Predecessor<C>>>>);

impl<C: Character> Replaced<C> {
    pub(super) fn share(&self) -> Self {
        Replaced(Arc::clone(&self.0))
    }

    /// Do not hold the guard while the game's code runs, since that may drop an agent.
    pub fn lock(&self) -> MutexGuard<'_, EntityHashMap<Predecessor<C>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_all(&self) -> EntityHashMap<Predecessor<C>> {
        mem::take(&mut self.lock())
    }
}

pub(crate) struct Predecessor<C> {
    pub agent: aicc::Agent<C>,
    pub now: Time,
}

impl<C: Character> Predecessor<C> {
    pub fn stop(&mut self, actor: &mut Actor<C>) {
        self.agent.stop(actor, self.now);
    }
}

impl<C: Character> Drop for Agent<C> {
    fn drop(&mut self) {
        if let Life::Started { agent, entity, replaced, .. } = &self.life {
            let mut copy = agent.clone();
            copy.take_place_of(agent);
            replaced.lock().insert(*entity, Predecessor { agent: copy, now: self.now });
        }
    }
}
