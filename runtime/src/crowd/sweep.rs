//! Runs code for many agents at once. It goes forward through the code once, and carries out each instruction for
//! all the agents that have reached it, with the same method that an agent alone would use.

use alloc::vec::Vec;

use super::Hosts;
use super::agenda::{Agenda, Group, STUCK, Way};
use super::results::Results;
use super::seat::{Seat, Seats};
use super::set::Set;
use super::sleep::{self, Sleepers};
use crate::format::*;
use crate::machine::{Blank, Light, Machine};
use crate::{Dispatch, Fault, Time};

pub(super) struct Sweep<'a, S, G: ?Sized> {
    pub blob: Container<'a>,
    pub bindings: &'a S,
    pub now: Time,
    pub seats: Seats<'a, G>,
    /// Where the results of a tick go. A phase has none.
    pub results: Option<&'a mut Results>,
    pub sleepers: &'a mut Sleepers,
    pub faults: &'a mut Vec<(u16, Fault)>,
}

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'_, S, G> {
    pub fn run(&mut self, agenda: &mut Agenda<'_>, agents: Set, start: Target) {
        self.sift(agenda, &agents, Way { target: start, is_still: true });
        let mut position = start;
        while let Some(group) = agenda.next(position) {
            position = group.way.target;
            self.see_to(agenda, group);
        }
        for target in Target::EXITS {
            for is_still in [true, false] {
                if let Some(group) = agenda.take(Way { target, is_still }).filter(|group| group.way != Way::DONE) {
                    self.finish(agenda.agents(group), group.way);
                }
            }
        }
    }

    #[inline(always)]
    fn see_to(&mut self, agenda: &mut Agenda<'_>, mut group: Group) {
        let target = group.way.target;
        let Some(instruction) = self.blob.instruction_at(target) else { return };
        group.way.is_still = group.way.is_still && sleep::is_still(instruction, self.seats.row_bytes as usize);
        self.carry_out(instruction, agenda, group);
        if let Some(stuck) = agenda.take(group.way.to(STUCK)) {
            agenda.agents(stuck).for_each(|index| self.go_on_alone(index, target, &[]));
        }
    }

    #[inline(always)]
    fn machine<'m>(&'m mut self, index: usize, sent: &'m [S::Event]) -> Light<'m, S, Seat<'m, G>> {
        let agent = self.seats.seat(index);
        Machine { blob: self.blob, bindings: self.bindings, agent, now: self.now, sent, notes: Blank }
    }

    /// The rest of one agent's tick or phase.
    #[inline(never)]
    pub fn go_on_alone(&mut self, index: usize, position: Target, sent: &[S::Event]) {
        let (exit, fault) = self.machine(index, sent).run_to_end(position);
        self.faults.extend(fault.map(|fault| (index as u16, fault)));
        match &mut self.results {
            Some(results) => results.note(index, exit.status()),
            None => self.sleepers.asleep.remove(index),
        }
    }

    fn finish(&mut self, agents: impl Iterator<Item = usize> + Clone, way: Way) {
        let Some(results) = &mut self.results else {
            if !way.is_still {
                agents.for_each(|index| self.sleepers.asleep.remove(index));
            }
            return;
        };
        agents.clone().for_each(|index| results.note(index, way.target.status()));
        for index in agents.take_while(|_| way.is_still) {
            let rehearsal = sleep::rehearse(self.machine(index, &[]));
            if let Some((_, alarm)) = rehearsal.filter(|&(exit, _)| exit == way.target) {
                self.sleepers.sleep(index, alarm);
            }
        }
    }
}
