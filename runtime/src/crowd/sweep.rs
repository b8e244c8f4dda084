//! Runs code for many agents at once. It goes forward through the code once, and carries out each instruction for
//! all the agents that have reached it, with the same method that an agent alone would use.

use alloc::vec::Vec;

use super::agenda::{Agenda, Group};
use super::seat::{Seat, Seats};
use super::set::Set;
use super::sleep::{self, Sleepers};
use super::{Hosts, SIZE};
use crate::format::*;
use crate::machine::{Blank, Light, Machine};
use crate::{Dispatch, Fault, Status, Time};

pub(super) struct Sweep<'a, S, G: ?Sized> {
    pub blob: Container<'a>,
    pub bindings: &'a S,
    pub now: Time,
    pub seats: Seats<'a, G>,
    /// Where the results of a tick go. A phase has none.
    pub statuses: Option<&'a mut [Status; SIZE]>,
    /// They have been ticked since their bytes were last replaced.
    pub begun: Set,
    pub sleepers: &'a mut Sleepers,
    pub faults: &'a mut Vec<(u16, Fault)>,
}

/// Where an agent goes that needs notes for the instruction at hand. No code lies in the header.
pub(super) const STUCK: Target = Target(0);

/// Fewer agents than this are done sooner one by one. A debug build keeps them together, so that the small crowds of
/// the tests reach the loops too.
const FEW: usize = if cfg!(debug_assertions) { 2 } else { 36 };

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'_, S, G> {
    pub fn run(&mut self, agenda: &mut Agenda, agents: Set, start: Target) {
        self.sift(agenda, agents, start);
        while let Some(mut group) = agenda.next() {
            let is_few = agenda.agents(group).len() < FEW && !group.is_still;
            if (is_few || !agenda.has_room()) && !group.target.is_exit() {
                self.go_on_alone(agenda.agents(group), group.target, &[]);
                continue;
            }
            let Some(instruction) = self.blob.instruction_at(group.target) else {
                self.finish(agenda.agents(group), group);
                continue;
            };
            group.is_still &= sleep::is_still(instruction, self.seats.row_bytes as usize);
            let strayed = self.carry_out(instruction, agenda, group);
            if strayed > 0 {
                self.see_to_strays(agenda, group, strayed);
            }
        }
    }

    /// Those who are stuck mostly have only an action to halt, so they try again on a machine that can do that.
    #[inline(never)]
    fn see_to_strays(&mut self, agenda: &mut Agenda, group: Group, strayed: usize) {
        let Some(stuck) = self.regroup(agenda, group, strayed) else { return };
        let Some(encoded) = self.blob.encoded_at(group.target) else { return };
        let strayed =
            agenda.scatter(stuck, |index| self.machine(index, &[]).step(encoded[0], encoded).unwrap_or(STUCK));
        if let Some(stuck) = self.regroup(agenda, stuck.at(group.target), strayed) {
            self.go_on_alone(agenda.agents(stuck), group.target, &[]);
        }
    }

    /// Puts those who strayed from a group on the agenda, and gives those who are stuck.
    fn regroup(&mut self, agenda: &mut Agenda, group: Group, strayed: usize) -> Option<Group> {
        let or_here = |target| if target == STUCK { group.target } else { target };
        agenda.sort_strays(group, strayed).for_each(|(index, target)| self.go_on_alone(&[index], or_here(target), &[]));
        agenda.take_at(STUCK)
    }

    #[inline(always)]
    fn machine<'m>(&'m mut self, index: u16, sent: &'m [S::Event]) -> Light<'m, S, Seat<'m, G>> {
        Machine {
            blob: self.blob,
            bindings: self.bindings,
            agent: self.seats.seat(index),
            now: self.now,
            sent,
            notes: Blank,
        }
    }

    /// The rest of the tick or phase of each of some agents in turn.
    #[inline(never)]
    pub fn go_on_alone(&mut self, agents: &[u16], position: Target, sent: &[S::Event]) {
        let (blob, bindings, now, mut seats) = (self.blob, self.bindings, self.now, self.seats.reborrow());
        for &index in agents {
            let mut exit =
                Machine { blob, bindings, agent: seats.seat(index), now, sent, notes: Blank }.run_lightly(position);
            if !exit.is_exit() {
                rarely();
                let fault;
                (exit, fault) =
                    Machine { blob, bindings, agent: seats.seat(index), now, sent, notes: Blank }.finish(exit);
                self.faults.extend(fault.map(|fault| (index, fault)));
            }
            match &mut self.statuses {
                Some(statuses) => statuses[usize::from(index) % SIZE] = exit.status(),
                None => self.sleepers.asleep.remove(index.into()),
            }
        }
    }

    fn finish(&mut self, agents: &[u16], group: Group) {
        let Some(statuses) = &mut self.statuses else {
            if !group.is_still {
                agents.iter().for_each(|&index| self.sleepers.asleep.remove(index.into()));
            }
            return;
        };
        // Every agent of a tick starts out as running.
        if group.target != Target::RUNNING {
            agents.iter().for_each(|&index| statuses[usize::from(index) % SIZE] = group.target.status());
        }
        for &index in if group.is_still { agents } else { &[] } {
            if let Some((_, alarm)) =
                sleep::rehearse(self.machine(index, &[])).filter(|&(exit, _)| exit == group.target)
            {
                self.sleepers.sleep(index.into(), alarm);
            }
        }
    }
}
