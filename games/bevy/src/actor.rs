//! How conditions and actions reach the world.

use aicc_runtime::{Bindings, Dispatch};
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryItem};
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamItem};

use crate::Raised;

/// Says what the conditions and actions of a schema may touch. Implement it for the `Schema` of a generated module.
///
/// The two types follow the rules for the parameters of one system, and neither may read or write this schema's
/// [`Agent`](crate::Agent) or [`Recorder`](crate::Recorder), or write its [`TickInterval`](crate::TickInterval).
pub trait Character:
    Bindings<Event: Copy + Send + Sync, Phase: Copy + Send + Sync>
    + for<'a, 'w, 's> Dispatch<Actor<'a, 'w, 's, Self>>
    + Default
    + Send
    + Sync
    + 'static
{
    /// Components of the agent's own entity, as in a `Query`. An entity that does not match is not run.
    type Data: IterQueryData + 'static;
    /// The rest of the world, such as resources and queries of other entities.
    type Param: SystemParam + 'static;
}

/// One entity and the world around it, for the length of one call to its agent. Implement the generated `Host` for it.
#[non_exhaustive]
pub struct Actor<'a, 'w, 's, C: Character> {
    /// The entity that has the agent.
    pub entity: Entity,
    /// Its [`Character::Data`].
    pub data: QueryItem<'a, 's, C::Data>,
    /// The [`Character::Param`].
    pub param: &'a mut SystemParamItem<'w, 's, C::Param>,
    /// Those of a halt may be applied when the entity is gone, so use `try_insert` and `try_remove` there.
    pub commands: &'a mut Commands<'w, 's>,
}

impl<C: Character> Actor<'_, '_, '_, C> {
    /// Triggers [`Raised`] on the entity. Call it from the host's `event_raised`.
    pub fn announce(&mut self, event: C::Event) {
        self.commands.trigger(Raised::<C> { entity: self.entity, event });
    }
}

/// What the actors of one system share.
#[derive(SystemParam)]
pub(crate) struct Stage<'w, 's, C: Character> {
    param: StaticSystemParam<'w, 's, <C as Character>::Param>,
    commands: Commands<'w, 's>,
}

impl<'w, 's, C: Character> Stage<'w, 's, C> {
    pub fn actor<'a>(&'a mut self, entity: Entity, data: QueryItem<'a, 's, C::Data>) -> Actor<'a, 'w, 's, C> {
        Actor { entity, data, param: &mut self.param, commands: &mut self.commands }
    }
}
