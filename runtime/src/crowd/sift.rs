//! The start of a sweep. While the code only looks and many agents go the same way, they stay a mask, and each
//! instruction is tried on the whole chunk. That takes vector code for comparisons, and no lists at all.

use super::agenda::{Agenda, MOST_WAYS};
use super::comparison::{Comparing, compare};
use super::loops::Swift;
use super::set::Set;
use super::sweep::Sweep;
use super::{Hosts, SIZE};
use crate::Dispatch;
use crate::format::{Instruction, Target};

/// Comparing a whole column costs about as much as looking up this many agents in it.
const DENSE: usize = SIZE / 8;

/// The same for the agents' own memory, which is not in columns.
const DENSE_IN_ROWS: usize = SIZE * 3 / 4;

/// Agents at one instruction.
#[derive(Clone, Copy)]
struct Mask {
    agents: Set,
    count: usize,
    target: Target,
    is_still: bool,
}

/// Masks that are yet to be looked at. They share no agent, so there are few.
struct Sieve<'a> {
    agenda: &'a mut Agenda,
    masks: [Option<Mask>; SIZE / DENSE],
}

impl Sieve<'_> {
    fn add(&mut self, agents: Set, target: Target, is_still: bool) {
        let count = agents.len();
        match self.masks.iter_mut().find(|mask| mask.is_none()) {
            Some(free) if count >= DENSE => *free = Some(Mask { agents, count, target, is_still }),
            _ => self.agenda.admit(&agents, target, is_still),
        }
    }

    /// Parts a mask by the agenda's spare targets, and gives whom it has not sent on.
    #[inline(never)]
    fn part(&mut self, mask: &Mask) -> Set {
        let mut left = mask.agents;
        for _ in 0..MOST_WAYS / 2 {
            let targets = self.agenda.spare_targets();
            let Some(target) = left.first().map(|index| targets[index]) else { break };
            let others = left.without(&Set::of(targets, |other| other == target));
            self.add(left.without(&others), target, mask.is_still);
            left = others;
        }
        left
    }
}

struct Compare<'s, 'a>(&'s mut Sieve<'a>, &'s Set);

impl Comparing for Compare<'_, '_> {
    #[inline(never)]
    fn compare<T: Copy>(self, values: &[T; SIZE], holds: impl Fn(T) -> bool, yes: Target, no: Target) {
        let Compare(sieve, agents) = self;
        let failed = agents.without(&Set::of(values, holds));
        sieve.add(agents.without(&failed), yes, false);
        sieve.add(failed, no, false);
    }
}

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'_, S, G> {
    /// Puts every agent on the agenda, as far into the code as masks can take it.
    pub fn sift(&mut self, agenda: &mut Agenda, agents: Set, start: Target) {
        let mut sieve = Sieve { agenda, masks: [None; _] };
        sieve.add(agents, start, true);
        while let Some(mask) = sieve.masks.iter_mut().find_map(Option::take) {
            let instruction = self.blob.instruction_at(mask.target).filter(|_| sieve.agenda.has_room());
            let left = instruction.map_or(mask.agents, |instruction| self.sift_by(instruction, &mut sieve, &mask));
            sieve.agenda.admit(&left, mask.target, mask.is_still);
        }
    }

    /// Gives the agents that must meet the instruction in a list after all.
    fn sift_by(&mut self, instruction: Instruction, sieve: &mut Sieve<'_>, mask: &Mask) -> Set {
        if compare(instruction, self.seats.columns, self.seats.row_bytes, Compare(sieve, &mask.agents)).is_some() {
            return Set::default();
        }
        match instruction {
            Instruction::Begin { always_settles: false, next, .. } => {
                let new = mask.agents.without(&self.begun);
                sieve.add(mask.agents.without(&new), next, mask.is_still);
                new
            }
            Instruction::Switch { cell, first, jumps, otherwise } if mask.count >= DENSE_IN_ROWS => {
                let targets = sieve.agenda.spare_targets();
                self.look_at_all(targets, move |machine| machine.switch(cell, first, jumps, otherwise).into());
                sieve.part(mask)
            }
            _ => mask.agents,
        }
    }

    /// `step` must change nothing, since it is also taken for agents that are not there.
    #[inline(never)]
    fn look_at_all(&mut self, targets: &mut [Target; SIZE], step: impl Fn(&mut Swift<'_, '_, S, G>) -> Option<Target>) {
        let count = self.seats.rows.len().checked_div(self.seats.row_bytes as usize).unwrap_or(SIZE);
        let mut step = self.stepper(step);
        targets.iter_mut().take(count).enumerate().for_each(|(index, target)| *target = step(index as u16));
    }
}
