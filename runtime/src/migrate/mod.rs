//! Moves an agent onto an edited behaviour, in three steps: the old program ends what is gone, the bytes of what
//! survives are carried over, and the new program enters what is missing.

mod copying;
mod matching;
mod plan;
mod save;

use core::fmt;
use core::ops::AddAssign;

pub(crate) use copying::SourceAgent;
pub(crate) use plan::Migration;
pub(crate) use save::restore;
pub use save::{Actions, Save};

use crate::engine::Machine;
use crate::format::{History, NodeId, StateId, StateKind};
use crate::memory::AgentStorage;
use crate::{Behaviour, Bindings, Dispatch, Fault, Time};

/// What a reload or a restore did to an agent. Those of many agents can be added up with `+=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// Running actions, waits and loops that go on where they were.
    pub nodes_kept: usize,
    /// Running nodes that are gone, so that their lanes start afresh.
    pub lanes_restarted: usize,
    /// Active states that stay active.
    pub states_kept: usize,
    /// Active states that are gone.
    pub states_left: usize,
    /// Variables that are new or changed their type, and so have their defaults.
    pub variables_reset: usize,
    /// The first fault while the graph settled.
    pub fault: Option<Fault>,
}

impl AddAssign for Reloaded {
    fn add_assign(&mut self, other: Reloaded) {
        self.nodes_kept += other.nodes_kept;
        self.lanes_restarted += other.lanes_restarted;
        self.states_kept += other.states_kept;
        self.states_left += other.states_left;
        self.variables_reset += other.variables_reset;
        self.fault = self.fault.or(other.fault);
    }
}

impl fmt::Display for Reloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reloaded { nodes_kept, lanes_restarted, states_kept, states_left, variables_reset, .. } = self;
        write!(f, "nodes: {nodes_kept} kept, {lanes_restarted} restarted; ")?;
        write!(f, "states: {states_kept} kept, {states_left} left; variables: {variables_reset} reset")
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
        let layout = old.layout();
        let before = SourceAgent { layout, agent, seed, then: now, actions: Actions::Resume };
        // An agent that was not running waits for its next tick.
        let graph_goes_on = new.blob().is_graph() && before.is_running();
        let mut report = migration.carry(before, new.blob(), moved, now);
        let newly_done = migration.newly_done(before, new.blob(), moved);
        if report.lanes_restarted + report.states_left > 0 || layout.blob.is_graph() != new.blob().is_graph() {
            // Hooks on the way out may set variables, so those are carried again.
            old.with_machine(agent, host, now, |machine| migration.retire(machine));
            let after = SourceAgent { layout, agent, seed, then: now, actions: Actions::Resume };
            migration.carry(after, new.blob(), moved, now);
        }
        if graph_goes_on {
            report.fault = new.with_machine(moved, host, now, |machine| migration.arrive(machine, &newly_done));
        }
        report
    }
}

impl Migration {
    /// On the old program: halts and leaves what does not survive.
    pub fn retire<S: Dispatch<A::Host>, A: AgentStorage>(&self, old: &mut Machine<'_, S, A>) {
        if old.blob.is_graph() { self.retire_state(old, StateId::ROOT) } else { self.retire_lane(old, NodeId::ROOT) }
    }

    fn retire_state<S: Dispatch<A::Host>, A: AgentStorage>(&self, old: &mut Machine<'_, S, A>, state: StateId) {
        let states = old.blob.states();
        let Some(row) = states.active_row(old.agent.own(), state) else { return };
        if self.matches.state(state).is_none() {
            return old.exit(state);
        }
        if row.kind == StateKind::Layers {
            states.children_reversed(state).for_each(|layer| self.retire_state(old, layer));
        } else if let Some((child, _)) = old.next_active_child(state, StateId::NONE) {
            self.retire_state(old, child);
        }
        self.retire_lane(old, row.tree);
    }

    fn retire_lane<S: Dispatch<A::Host>, A: AgentStorage>(&self, old: &mut Machine<'_, S, A>, root: NodeId) {
        let nodes = old.blob.nodes();
        let Some(running) = nodes.row(root).map(|row| old.agent.cell(row.lane).node()) else { return };
        if self.matches.node(running).is_none() {
            old.halt_lane(root);
        } else if nodes.subtree(root).contains(running.0)
            && nodes.row(running).is_some_and(|row| row.kind.is_parallel())
        {
            nodes.children_reversed(running).for_each(|lane| self.retire_lane(old, lane));
        }
    }

    /// On the new program, for a graph that goes on: enters the states that are missing, and settles.
    pub fn arrive<S: Dispatch<A::Host>, A: AgentStorage>(&self, new: &mut Machine<'_, S, A>, newly_done: &[StateId]) {
        newly_done.iter().for_each(|&state| new.queue_done(state));
        for delay in &self.new_delays {
            if new.is_active(delay.state) {
                new.run_routine(delay.compute);
            }
        }
        complete(new, StateId::ROOT);
        new.settle();
    }
}

fn complete<S: Dispatch<A::Host>, A: AgentStorage>(new: &mut Machine<'_, S, A>, state: StateId) {
    let states = new.blob.states();
    if !new.is_active(state) {
        return new.enter_by_default(state);
    }
    if states.row(state).is_some_and(|row| row.kind == StateKind::Layers) {
        return states.children(state).for_each(|layer| complete(new, layer));
    }
    match new.next_active_child(state, StateId::NONE) {
        Some((child, _)) => complete(new, child),
        None => new.enter_below(state, state, History::Default),
    }
}
