//! The link to `aicc studio`: it lists the agents, and holds virtual time while the page has the game paused.

use std::path::PathBuf;
use std::sync::Arc;

use aicc_runtime::studio::{Agents, Link};
use bevy_app::{App, First, FixedLast, Plugin};
use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::name::NameOrEntity;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_time::{Fixed, Real, Time, TimeSystems, Virtual, time_system, update_virtual_time};

use crate::agent::Replaced;
use crate::{Agent, Character};

/// Lets `aicc studio` attach to the game, and shows it the agents of every [`AgentPlugin`](crate::AgentPlugin).
///
/// If the link cannot be opened, that is logged as a warning and the game runs without it.
pub struct StudioPlugin {
    name: String,
    folder: Option<PathBuf>,
    listers: Vec<Lister>,
}

/// Adds some of the world's agents to the page's list.
type Lister = Arc<dyn Fn(&mut World, &mut Agents<'_>) + Send + Sync>;

#[derive(Resource, Default)]
struct Listers(Vec<Lister>);

#[derive(Resource)]
struct Studio(Link);

impl StudioPlugin {
    /// The studio lists the game under this name.
    pub fn new(name: impl Into<String>) -> Self {
        StudioPlugin { name: name.into(), folder: None, listers: Vec::new() }
    }

    /// Also shows the crowds, or the runtime's own agents, that the game keeps in a resource or a component `T`.
    ///
    /// `list` is called for each `T`, which does not count as changed. It has the time of `Time<Virtual>`, so call
    /// [`Agents::set_time`] first for those that tick by another clock.
    #[must_use]
    pub fn with_agents_in<T: Component<Mutability = Mutable>>(mut self, list: fn(&mut T, &mut Agents<'_>)) -> Self {
        self.listers.push(Arc::new(move |world, agents| {
            let now = world.resource::<Time<Virtual>>().elapsed();
            for_each_in_order(world, |owner, _| {
                agents.set_time(now.into());
                list(owner, agents);
            });
        }));
        self
    }

    /// Lists the game in this folder, for tests.
    #[doc(hidden)]
    #[must_use]
    pub fn listed_in(self, folder: impl Into<PathBuf>) -> Self {
        StudioPlugin { folder: Some(folder.into()), ..self }
    }
}

impl Plugin for StudioPlugin {
    fn build(&self, app: &mut App) {
        let link = match &self.folder {
            Some(folder) => Link::open_in(folder, &self.name),
            None => Link::open(&self.name),
        };
        match link {
            Ok(link) => app.insert_resource(Studio(link)),
            Err(error) => return log::warn!("`aicc studio` cannot attach to this game: {error}"),
        };
        app.world_mut().get_resource_or_init::<Listers>().0.extend(self.listers.iter().cloned());
        app.add_systems(First, (update_link.before(TimeSystems), hold_time.in_set(TimeSystems).after(time_system)));
        app.add_systems(FixedLast, skip_fixed_steps);
    }
}

/// Has the studio show the agents of one schema, whichever of the two plugins is added first.
pub(crate) fn register<C: Character>(app: &mut App) {
    app.world_mut().get_resource_or_init::<Listers>().0.push(Arc::new(list_agents::<C>));
}

fn list_agents<C: Character>(world: &mut World, agents: &mut Agents<'_>) {
    let mut predecessors = world.resource::<Replaced<C>>().take_all();
    for_each_in_order(world, |agent: &mut Agent<C>, label| {
        // The page would stop following an entity that it missed while the new agent waits to start.
        let predecessor = predecessors.get_mut(&label.entity).map(|it| (&mut it.agent, it.now));
        if let Some((agent, now)) = agent.started_mut().or(predecessor) {
            agents.set_time(now);
            agents.add(agent, label);
        }
    });
    world.resource::<Replaced<C>>().lock().extend(predecessors);
}

/// The studio counts agents over several frames, and a query's order changes whenever an entity gains a component.
fn for_each_in_order<T: Component<Mutability = Mutable>>(
    world: &mut World,
    mut visit: impl FnMut(&mut T, QueryItem<'_, '_, NameOrEntity>),
) {
    let mut query = world.query_filtered::<(&mut T, NameOrEntity), Allow<Disabled>>();
    let mut rows = Vec::from_iter(query.iter_mut(world));
    // A stable sort is quick on the long runs that are in order already.
    rows.sort_by_key(|(_, label)| label.entity.index_u32());
    rows.into_iter().for_each(|(mut item, label)| visit(item.bypass_change_detection(), label));
}

fn update_link(world: &mut World) {
    let now = world.resource::<Time<Virtual>>().elapsed();
    world.resource_scope(|world, mut studio: Mut<Studio>| {
        studio.0.update(now.into(), |agents| {
            world.resource::<Listers>().0.clone().iter().for_each(|list| list(world, agents));
        });
    });
}

/// Makes this frame a paused one. The clock's own switch is left to the game, so neither can undo the other's pause.
fn hold_time(studio: Res<Studio>, mut clock: ResMut<Time<Virtual>>, mut time: ResMut<Time>, real: Res<Time<Real>>) {
    if !studio.0.is_paused() || clock.is_paused() {
        return;
    }
    let mut held = Time::new_with(*clock.context());
    held.set_wrap_period(clock.wrap_period());
    held.advance_to(clock.elapsed() - clock.delta());
    held.pause();
    update_virtual_time(&mut time, &mut held, &real);
    held.unpause();
    *clock = held;
}

/// A frame can hold several fixed steps, which would carry an agent past its breakpoint or its single step.
fn skip_fixed_steps(studio: Res<Studio>, mut clock: ResMut<Time<Fixed>>) {
    if studio.0.is_about_to_pause() {
        let rest = clock.overstep();
        clock.discard_overstep(rest);
    }
}
