//! Runs code for many agents at once. It goes forward through the code once, and carries out each instruction for
//! all the agents that have reached it, with the same method that an agent alone would use.

use alloc::vec::Vec;

use super::Hosts;
use super::agent_ref::{AgentRef, ChunkAgents};
use super::results::Results;
use super::set::AgentSet;
use super::sleep::{self, Sleepers};
use super::worklist::{Group, NEEDS_SCRATCH, Route, Worklist};
use crate::engine::{Light, Machine};
use crate::format::{Container, Target};
use crate::host::Sent;
use crate::{Dispatch, Fault, Outcome, Time};

pub(super) struct Sweep<'a, S, G: ?Sized> {
    pub blob: Container<'a>,
    pub bindings: &'a S,
    pub now: Time,
    pub storage: ChunkAgents<'a, G>,
    /// Where the results of a tick go. A phase has none.
    pub results: Option<&'a mut Results>,
    pub sleepers: &'a mut Sleepers,
    pub faults: &'a mut Vec<(u16, Fault)>,
}

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'_, S, G> {
    pub fn run(&mut self, worklist: &mut Worklist<'_>, agents: AgentSet, start: Target) {
        self.partition(worklist, &agents, Route { target: start, is_idle: true });
        let mut position = start;
        while let Some(group) = worklist.next(position) {
            position = group.route.target;
            self.run_group(worklist, group);
        }
        for target in Target::EXITS {
            for is_idle in [true, false] {
                if let Some(group) = worklist.take(Route { target, is_idle }).filter(|group| group.route != Route::DONE)
                {
                    self.finish(worklist.agents(group), group.route);
                }
            }
        }
    }

    #[inline(always)]
    fn run_group(&mut self, worklist: &mut Worklist<'_>, mut group: Group) {
        let target = group.route.target;
        let Some(instruction) = self.blob.instruction_at(target) else { return };
        group.route.is_idle = group.route.is_idle && sleep::is_idle(instruction, self.storage.row_bytes as usize);
        self.run_instruction(instruction, worklist, group);
        if let Some(stuck) = worklist.take(group.route.to(NEEDS_SCRATCH)) {
            worklist.agents(stuck).for_each(|index| self.finish_alone(index, target, None));
        }
    }

    #[inline(always)]
    fn machine<'m>(&'m mut self, index: usize, sent: Option<&'m Sent<'m, S::Event>>) -> Light<'m, S, AgentRef<'m, G>> {
        Machine::new(self.blob, self.bindings, self.storage.agent_ref(index), self.now, sent)
    }

    /// Runs the rest of one agent's tick or phase, as if it were not in a crowd.
    #[inline(never)]
    pub fn finish_alone(&mut self, index: usize, position: Target, sent: Option<&Sent<'_, S::Event>>) {
        let Outcome { status, fault } = self.machine(index, sent).run_to_end(position);
        self.faults.extend(fault.map(|fault| (index as u16, fault)));
        match &mut self.results {
            Some(results) => results.note(index, status),
            None => self.sleepers.asleep.remove(index),
        }
    }

    fn finish(&mut self, agents: impl Iterator<Item = usize> + Clone, route: Route) {
        let Some(results) = &mut self.results else {
            if !route.is_idle {
                agents.for_each(|index| self.sleepers.asleep.remove(index));
            }
            return;
        };
        agents.clone().for_each(|index| results.note(index, route.target.status()));
        for index in agents.take_while(|_| route.is_idle) {
            let next_tick = sleep::dry_run(self.machine(index, None));
            if let Some((_, wake_time)) = next_tick.filter(|&(exit, _)| exit == route.target) {
                self.sleepers.sleep(index, wake_time);
            }
        }
    }
}
