//! The last steps of a migration, once an agent has been placed: its variables, and what the new program runs.

use alloc::vec::Vec;

use super::copy::Copier;
use super::placing::{Ending, Placement};
use super::{Migration, Reloaded, SourceAgent};
use crate::engine::Machine;
use crate::format::{Cell, EntryPointKind, History, Interface, StateId, StateKind};
use crate::memory::{AgentStorage, Layout};
use crate::{Behaviour, Dispatch, Time};

impl Migration {
    pub(super) fn copy_variables(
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
    pub(super) fn follow_params<S: Dispatch<H>, H: ?Sized>(
        &self,
        new: &Behaviour<S>,
        agent: &mut [u8],
        host: &mut H,
        now: Time,
    ) {
        if self.has_tuned_limits {
            new.with_machine(agent, host, now, |machine| machine.follow_params(new.layout()));
        }
    }

    /// On the new program, for an agent that was running: begins what is missing, and settles.
    pub(super) fn arrive<S: Dispatch<A::Host>, A: AgentStorage>(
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
