//! The systems that tick agents and run their phases, on one thread or on many.

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryItem};
use bevy_ecs::system::{BoxedSystem, ParamBuilder, SystemParam, SystemParamBuilder, SystemParamItem};
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_time::{Time, Virtual};

use crate::actor::Stage;
use crate::{Agent, Character, Recorder, TickInterval};

/// The most tasks of one system. More than there are threads, so that one slow batch holds up few agents.
const BATCHES: usize = 64;
/// Fewer agents than this are not worth a task.
const SMALLEST_BATCH: usize = 128;

type Row<C> = (
    Entity,
    &'static mut Agent<C>,
    Option<&'static TickInterval>,
    Option<&'static mut Recorder<C>>,
    <C as Character>::Data,
);

#[derive(SystemParam)]
struct Serial<'w, 's, C: Character> {
    agents: Query<'w, 's, Row<C>>,
    stage: Stage<'w, 's, C>,
}

#[derive(SystemParam)]
#[system_param(builder)]
struct Batches<'w, 's, C: Character> {
    agents: Query<'w, 's, Row<C>>,
    stages: Vec<Stage<'w, 's, C>>,
}

/// What a system does to each agent.
#[derive(Clone, Copy)]
pub(crate) enum Job<P> {
    Tick,
    Phase(P),
}

/// Makes the system for a job: [`serial`] or [`parallel`].
pub(crate) type MakeSystem<P> = fn(Job<P>, &mut World) -> BoxedSystem;

pub(crate) fn serial<C: Character>(job: Job<C::Phase>, _: &mut World) -> BoxedSystem {
    Box::new(IntoSystem::into_system(move |Serial { mut agents, mut stage }: Serial<C>, time: Res<Time>| {
        agents.iter_mut().for_each(|row| run(job, row, &mut stage, &time));
    }))
}

/// Each batch is a run of agents in the query's order, with a `Param` and a queue of commands to itself. Bevy applies
/// those in turn, so commands keep the order that [`serial`] gives them, which with `par_iter_mut` they would not.
pub(crate) fn parallel<C: Character>(job: Job<C::Phase>, world: &mut World) -> BoxedSystem
where
    for<'w, 's> QueryItem<'w, 's, C::Data>: Send,
    for<'w, 's> SystemParamItem<'w, 's, C::Param>: Send,
{
    let system = move |Batches { mut agents, mut stages }: Batches<C>, time: Res<Time>| {
        let (time, size) = (&*time, agents.count().div_ceil(BATCHES).max(SMALLEST_BATCH));
        let mut rows = agents.iter_mut();
        ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            for stage in &mut stages {
                let batch: Vec<_> = rows.by_ref().take(size).collect();
                if batch.is_empty() {
                    break;
                }
                scope.spawn(async move { batch.into_iter().for_each(|row| run(job, row, stage, time)) });
            }
        });
    };
    let batches = BatchesBuilder { agents: ParamBuilder, stages: vec![ParamBuilder; BATCHES] };
    Box::new((batches, ParamBuilder).build_state(world).build_system(system))
}

fn run<'s, C: Character>(
    job: Job<C::Phase>,
    row: QueryItem<'_, 's, Row<C>>,
    stage: &mut Stage<'_, 's, C>,
    time: &Time,
) {
    let (entity, mut agent, interval, recorder, data) = row;
    let interval = interval.copied().unwrap_or_default();
    if matches!(job, Job::Tick) && !agent.bypass_change_detection().advance(time, interval) {
        return;
    }
    let actor = &mut stage.actor(entity, C::Data::shrink(data));
    let recorder = recorder.map(|recorder| &mut recorder.into_inner().0);
    match job {
        Job::Tick => agent.tick(actor, recorder),
        Job::Phase(phase) => agent.phase(actor, phase, recorder),
    }
}

/// A run condition that is false in a frame that the game or the studio has paused. Agents do not tick then.
///
/// Give it to a system that ticks a crowd or the runtime's agents by hand. A clock that stands still is not enough for
/// those, since their actions would still be called and their transitions taken.
pub fn time_runs(time: Res<Time<Virtual>>) -> bool {
    !time.was_paused()
}
