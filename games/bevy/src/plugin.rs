//! Puts one schema's assets, systems and observers into an app.

use std::any::TypeId;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem};

use crate::agent::Replaced;
use crate::ticking::{self, Job, MakeSystem};
use crate::{Agent, Character, asset, events, lifecycle};

/// Loads the behaviours and runs the agents of one schema. Add one for each, after Bevy's asset and time plugins.
///
/// # Panics
///
/// When it is added to an app that has no `AssetPlugin` yet.
pub struct AgentPlugin<C: Character> {
    schedule: InternedScheduleLabel,
    phases: Vec<(C::Phase, InternedScheduleLabel)>,
    make_system: MakeSystem<C::Phase>,
}

/// The systems of every [`AgentPlugin`]. Those that share a schedule run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentSystems {
    /// Starts, restarts and reloads agents, also while virtual time is paused.
    Prepare,
    /// Ticks them.
    Tick,
    /// Runs their phases.
    Phase,
}

/// One of a schema's phases, by its place among the plugin's.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct NthPhase(TypeId, usize);

impl<C: Character> Default for AgentPlugin<C> {
    /// Ticks in `Update` on one thread, and runs no phases.
    fn default() -> Self {
        AgentPlugin { schedule: Update.intern(), phases: Vec::new(), make_system: ticking::serial::<C> }
    }
}

impl<C: Character> AgentPlugin<C> {
    /// Ticks in this schedule, by its `Time`.
    #[must_use]
    pub fn tick_in(self, schedule: impl ScheduleLabel) -> Self {
        AgentPlugin { schedule: schedule.intern(), ..self }
    }

    /// Runs a phase in this schedule. Phases that share one run in the order in which they were given.
    #[must_use]
    pub fn phase_in(mut self, schedule: impl ScheduleLabel, phase: C::Phase) -> Self {
        self.phases.push((phase, schedule.intern()));
        self
    }

    /// Shares ticks and phases among the threads of Bevy's `ComputeTaskPool`. Commands keep their order.
    ///
    /// It compiles only if [`Character::Param`] writes nothing: actions change their own `data`, and the rest of the
    /// world by `commands`.
    #[must_use]
    pub fn in_parallel(self) -> Self
    where
        C::Param: ReadOnlySystemParam,
        for<'w, 's> QueryItem<'w, 's, C::Data>: Send,
        for<'w, 's> SystemParamItem<'w, 's, C::Param>: Send,
    {
        AgentPlugin { make_system: ticking::parallel::<C>, ..self }
    }

    fn add_systems(&self, app: &mut App) {
        let system = |job, app: &mut App| (self.make_system)(job, app.world_mut()).run_if(ticking::time_runs);
        let prepare = lifecycle::prepare::<C>.in_set(AgentSystems::Prepare);
        let tick = system(Job::Tick, app).in_set(AgentSystems::Tick);
        app.configure_sets(self.schedule, (AgentSystems::Prepare, AgentSystems::Tick, AgentSystems::Phase).chain());
        app.add_systems(self.schedule, (prepare, tick));
        if is_fixed(self.schedule) {
            let prepare = lifecycle::prepare_in_pause::<C>.run_if(not(ticking::time_runs));
            app.add_systems(RunFixedMainLoop, prepare.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        }

        let nth = |place| NthPhase(TypeId::of::<C>(), place);
        for (place, &(phase, schedule)) in self.phases.iter().enumerate() {
            let system = system(Job::Phase(phase), app).in_set(AgentSystems::Phase);
            app.add_systems(schedule, system.in_set(nth(place)));
            if let Some(earlier) = self.phases[..place].iter().rposition(|&(_, other)| other == schedule) {
                app.configure_sets(schedule, nth(place).after(nth(earlier)));
            }
        }
    }
}

impl<C: Character> Plugin for AgentPlugin<C> {
    fn build(&self, app: &mut App) {
        asset::register::<C>(app);
        app.init_resource::<Replaced<C>>();
        self.add_systems(app);
        add_observers::<C>(app.world_mut());
        #[cfg(feature = "studio")]
        crate::studio::register::<C>(app);
    }
}

fn is_fixed(schedule: InternedScheduleLabel) -> bool {
    [FixedFirst.intern(), FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern(), FixedLast.intern()]
        .contains(&schedule)
}

fn add_observers<C: Character>(world: &mut World) {
    world.add_observer(events::deliver::<C>);
    let agent = world.register_component::<Agent<C>>();
    world.spawn(Observer::new(lifecycle::stop_on::<C, Discard>).with_component(agent));

    // Once the entity has lost one of these there can be no actor, and what runs could never be halted.
    let needed: Vec<_> = world.query::<C::Data>().component_access().with_filters().collect();
    if !needed.is_empty() {
        world.spawn(Observer::new(lifecycle::stop_on::<C, Remove>).with_components(needed));
    }
}
