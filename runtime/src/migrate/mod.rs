//! Moves an agent onto an edited behaviour. A reload and a restore are the same move.
//!
//! Once for a pair of programs, `matching` pairs their nodes and states, and `plan` turns that into copies. For each
//! agent, `placing` then writes where it stands in the new behaviour, the old program ends what does not go on, the
//! variables are copied, and the new program begins what is missing.

mod bookmarks;
mod copy;
mod draft;
mod events;
pub mod forecast;
mod group;
mod handles;
mod held;
mod matching;
mod members;
mod placing;
mod plan;
mod renames;
mod report;
mod restore;
mod resume;
mod save;
mod tokens;
mod variables;

use alloc::vec::Vec;

pub(crate) use draft::restore;
pub use draft::{Draft, Tracked};
pub use group::{restore_group, save_group};
pub(crate) use members::{Occupant, SavedIndex};
pub(crate) use plan::Migration;
pub use report::{Loss, LossKind, Reloaded};
pub(crate) use restore::{OpenSave, Restore, SavedAgent};
pub(crate) use save::begin_save;
pub use save::{Actions, Save};

use self::copy::Copier;
use self::placing::{Ending, Placement};
use crate::engine::Machine;
use crate::format::{Cell, EntryPointKind, History, Interface, NodeId, StateId, StateKind};
use crate::host::Waiting;
use crate::memory::{AgentStorage, Layout};
use crate::{Behaviour, Bindings, Dispatch, Time};

/// An agent as it leaves its old program.
#[derive(Clone, Copy)]
pub(crate) struct SourceAgent<'a> {
    pub layout: Layout<'a>,
    pub agent: &'a [u8],
    pub seed: u64,
    /// The time on the clock that it ran under.
    pub then: Time,
    pub actions: Actions,
}

impl SourceAgent<'_> {
    /// Whether it has been started, and has not ended or been stopped since.
    fn is_running(&self) -> bool {
        if self.layout.blob.is_graph() {
            self.layout.is_active(self.agent, StateId::ROOT)
        } else {
            self.layout.running_in(self.agent, NodeId::ROOT).is_some()
        }
    }
}

/// Moves running agents from one behaviour to an edit of it.
pub(crate) struct Reload<'a, S> {
    old: &'a Behaviour<S>,
    new: &'a Behaviour<S>,
    migration: &'a Migration,
}

impl<S: Bindings> Reload<'_, S> {
    pub fn between<R>(old: &Behaviour<S>, new: &Behaviour<S>, job: impl FnOnce(Reload<'_, S>) -> R) -> R {
        new.with_migration(old.fingerprint(), old.layout(), |migration| job(Reload { old, new, migration }))
    }

    /// Fills `moved` with the bytes that `agent` has under the new behaviour.
    pub fn apply<H: ?Sized>(&self, agent: &mut [u8], moved: &mut [u8], seed: u64, host: &mut H, now: Time) -> Reloaded
    where
        S: Dispatch<H>,
    {
        let Reload { old, new, migration } = *self;
        let (layout, actions) = (old.layout(), Actions::Resume);
        let source = SourceAgent { layout, agent, seed, then: now, actions };
        let was_running = source.is_running();
        let (mut placement, report) = migration.place(source, new.layout(), moved, now);
        if !placement.endings.is_empty() {
            old.with_machine(agent, host, now, |machine| placement.endings.drain(..).for_each(|it| end(machine, it)));
        }
        // Hooks on the way out may have set variables.
        let source = SourceAgent { layout, agent, seed, then: now, actions };
        let mut report = migration.copy_variables(source, new.layout(), moved, now, report);
        migration.follow_params(new, moved, host, now);
        if was_running && (new.blob().is_graph() || placement.has_work()) {
            report.fault = new
                .with_machine(moved, host, now, |machine| migration.arrive(machine, new.layout().schema, &placement));
        }
        report
    }

    /// Adds waiting events to the end of `bytes`, as the new behaviour's schema has them.
    pub fn carry_events(&self, waiting: Waiting<'_>, bytes: &mut Vec<u8>) -> Reloaded {
        self.migration.carry_events(self.old.layout(), waiting, bytes)
    }
}

impl Placement {
    /// Whether a tree has any code to run.
    fn has_work(&self) -> bool {
        !(self.endings.is_empty() && self.started.is_empty() && self.resumptions.is_empty() && self.tokens.is_empty())
    }
}

/// On the old program.
fn end<S: Dispatch<A::Host>, A: AgentStorage>(old: &mut Machine<'_, S, A>, ending: Ending) {
    match ending {
        Ending::Halt(node) => old.halt_alone(node),
        Ending::Finally(node) => _ = old.blob.nodes().row(node).map(|row| old.run_routine(row.cleanup)),
        Ending::Exit(state) => _ = old.blob.states().row(state).map(|row| old.exit_alone(state, &row)),
    }
}

/// The bytes that an agent has under another build of the same source. Nothing runs.
pub(crate) fn copy_to_build<R: Bindings, S: Bindings>(
    old: &Behaviour<R>,
    agent: &[u8],
    build: &Behaviour<S>,
    now: Time,
) -> Vec<u8> {
    let (layout, mut memory) = (old.layout(), build.zeroed_agent());
    let source = SourceAgent { layout, agent, seed: 0, then: now, actions: Actions::Resume };
    build.with_migration(old.fingerprint(), layout, |migration| {
        let (_, report) = migration.place(source, build.layout(), &mut memory, now);
        migration.copy_variables(source, build.layout(), &mut memory, now, report);
    });
    memory
}

impl Migration {
    fn copy_variables(
        &self,
        old: SourceAgent<'_>,
        new: Layout<'_>,
        agent: &mut [u8],
        now: Time,
        report: Reloaded,
    ) -> Reloaded {
        let mut copier = Copier { old, states: &self.matches.states, blob: new.blob, agent, now, report };
        copier.write(&self.variables.copies);
        self.variables.lost.iter().for_each(|loss| copier.report.lose(loss.clone()));
        Reloaded { variables_reset: self.variables.reset, ..copier.report }
    }

    /// Computes again what is made of parameters, since an edit may have changed it or their defaults.
    fn follow_params<S: Dispatch<H>, H: ?Sized>(&self, new: &Behaviour<S>, agent: &mut [u8], host: &mut H, now: Time) {
        if self.has_tuned_limits {
            new.with_machine(agent, host, now, |machine| machine.follow_params(new.layout()));
        }
    }

    /// On the new program, for an agent that was running: begins what is missing, and settles.
    fn arrive<S: Dispatch<A::Host>, A: AgentStorage>(
        &self,
        new: &mut Machine<'_, S, A>,
        game: Interface<'_>,
        placement: &Placement,
    ) {
        let (blob, nodes) = (new.blob, new.blob.nodes());
        // A save has no code, so in a restore the `Finally` nodes that are still there stand in for the old ones.
        for ending in &placement.endings {
            if let Ending::Finally(old) = *ending
                && let Some(row) = self.matches.nodes.new_of(old).and_then(|node| nodes.row(node))
            {
                new.run_routine(row.cleanup);
            }
        }
        placement.tokens.settle(new, game);
        for code in placement.started.iter().filter_map(|&node| blob.entry_point(node, EntryPointKind::Limit)) {
            new.run(code);
        }
        if blob.is_graph() {
            placement.done.iter().for_each(|&state| new.queue_done(state));
            for delay in &self.new_delays {
                if new.is_active(delay.state) && !placement.entered.contains(&delay.state) {
                    new.run_routine(delay.compute);
                }
            }
            enter_missing(new, StateId::ROOT, &placement.entered);
        }
        for place in placement.resumptions.iter().rev() {
            let holder = place.holder(nodes);
            let (Some(row), Some(code)) = (nodes.row(holder), blob.entry_point(place.node, place.kind)) else {
                continue;
            };
            // One that came before may have ended a parallel node around this one.
            if new.agent.cell(row.lane) == Cell::unstarted(holder) {
                let past_lanes = nodes.lineage(holder).filter_map(|it| blob.entry_point(it, EntryPointKind::PastLane));
                new.agent.put(row.lane, Cell::IDLE);
                new.run_to_next_node(code, &past_lanes.collect::<Vec<_>>());
            }
        }
        new.settle();
    }
}

/// Runs the `enter` hooks of the states that are `entered`, and enters by default wherever nothing is active.
fn enter_missing<S: Dispatch<A::Host>, A: AgentStorage>(
    new: &mut Machine<'_, S, A>,
    state: StateId,
    entered: &[StateId],
) {
    let states = new.blob.states();
    let Some(row) = states.active_row(new.agent.own(), state) else { return new.enter_by_default(state) };
    if entered.contains(&state) {
        new.enter_alone(state, &row);
    }
    if row.kind == StateKind::Layers {
        return states.children(state).for_each(|layer| enter_missing(new, layer, entered));
    }
    match new.next_active_child(state, StateId::NONE) {
        Some((child, _)) => enter_missing(new, child, entered),
        None => new.enter_below(state, state, History::Default),
    }
}
