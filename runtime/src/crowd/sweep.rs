//! Runs code for many agents at once. It goes forward through the code once, and carries out each instruction for
//! all the agents that have reached it, with the same method that an agent alone would use.

use alloc::vec::Vec;

use super::agenda::{Agenda, Group};
use super::comparison::{Comparing, compare};
use super::seat::{Seat, Seats};
use super::set::Set;
use super::sleep::{self, Sleepers};
use super::{Hosts, SIZE};
use crate::format::*;
use crate::machine::{Blank, Machine};
use crate::{Dispatch, Fault, Status, Time};

pub(super) struct Sweep<'a, S, G: ?Sized> {
    pub blob: Container<'a>,
    pub bindings: &'a S,
    pub now: Time,
    pub seats: Seats<'a, G>,
    /// Where the results of a tick go. A phase has none.
    pub statuses: Option<&'a mut [Status; SIZE]>,
    pub sleepers: &'a mut Sleepers,
    pub faults: &'a mut Vec<(u16, Fault)>,
}

/// Where an agent goes that needs notes for the instruction at hand. No jump leads back to the first instruction.
pub(super) const STUCK: Target = Target(0);

/// The machine in the loops.
pub(super) type Swift<'a, 's, S, G> = Machine<'a, S, Seat<'s, G>, Blank<false>>;

macro_rules! define_advance {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        /// Carries out an instruction for each agent of a group, and counts the strays.
        fn advance(&mut self, agenda: &mut Agenda, group: Group, instruction: Instruction) -> usize {
            match instruction {
                $(Instruction::$name { $($field),* } => {
                    const IS_TOSS_UP: bool = is_toss_up(Opcode::$name);
                    // The last operand is always a target: `next`, `no`, `otherwise` or `running`.
                    let (.., last) = ($($field,)*);
                    self.each::<IS_TOSS_UP>(agenda, group, last, move |machine| machine.$method($($field),*).into())
                })*
            }
        }
    };
}

/// Whether the instruction only looks at an agent, and sends neighbours different ways.
const fn is_toss_up(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::If | Opcode::IfCell | Opcode::Switch | Opcode::Choose | Opcode::IfPassed)
}

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'_, S, G> {
    with_instructions!(define_advance);

    pub fn run(&mut self, agenda: &mut Agenda, agents: Set, start: Target) {
        self.sift(agenda, agents, start);
        while let Some(mut group) = agenda.next() {
            let Some(instruction) = self.blob.code().get(group.target.0 as usize) else {
                self.finish(agenda.agents(group), group);
                continue;
            };
            if !agenda.has_room() {
                agenda.agents(group).iter().for_each(|&index| self.go_on_alone(index, group.target, &[]));
                continue;
            }
            group.is_still &= sleep::is_still(instruction, self.seats.row_bytes as usize);
            if compare(instruction, self.seats.columns, self.seats.row_bytes, Split { agenda, group }).is_none() {
                let strayed = self.advance(agenda, group, instruction);
                if strayed > 0 {
                    self.see_to_strays(agenda, group, strayed);
                }
            }
        }
    }

    #[inline(never)]
    fn each<const IS_TOSS_UP: bool>(
        &mut self,
        agenda: &mut Agenda,
        group: Group,
        last: Target,
        step: impl Fn(&mut Swift<'_, '_, S, G>) -> Option<Target> + Copy,
    ) -> usize {
        let step = self.stepper(step);
        if IS_TOSS_UP { agenda.scatter(group, step) } else { agenda.advance(group, last, step) }
    }

    /// Gives where `step` sends the agent at an index.
    #[inline(always)]
    pub fn stepper(&mut self, step: impl Fn(&mut Swift<'_, '_, S, G>) -> Option<Target>) -> impl FnMut(u16) -> Target {
        let (blob, bindings, now, mut seats) = (self.blob, self.bindings, self.now, self.seats.reborrow());
        move |index| {
            step(&mut Machine { blob, bindings, agent: seats.seat(index), now, sent: &[], notes: Blank })
                .unwrap_or(STUCK)
        }
    }

    #[inline(never)]
    fn see_to_strays(&mut self, agenda: &mut Agenda, group: Group, strayed: usize) {
        let or_here = |target| if target == STUCK { group.target } else { target };
        agenda.sort_strays(group, strayed).for_each(|(index, target)| self.go_on_alone(index, or_here(target), &[]));
        if let Some(stuck) = agenda.take_at(STUCK) {
            agenda.agents(stuck).iter().for_each(|&index| self.go_on_alone(index, group.target, &[]));
        }
    }

    /// The rest of one agent's tick or phase.
    #[inline(never)]
    pub fn go_on_alone(&mut self, index: u16, position: Target, sent: &[S::Event]) {
        let (blob, bindings, now) = (self.blob, self.bindings, self.now);
        let mut machine = Machine { blob, bindings, agent: self.seats.seat(index), now, sent, notes: Blank };
        let mut exit = machine.run_lightly(position);
        if !exit.is_exit() {
            let fault;
            (exit, fault) = machine.finish(exit);
            self.faults.extend(fault.map(|fault| (index, fault)));
        }
        self.sleepers.asleep.remove(index.into());
        if let Some(statuses) = &mut self.statuses {
            statuses[usize::from(index) % SIZE] = exit.status();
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
            let agent = self.seats.seat(index);
            let machine =
                Machine { blob: self.blob, bindings: self.bindings, agent, now: self.now, sent: &[], notes: Blank };
            if let Some((_, alarm)) = sleep::rehearse(machine).filter(|&(exit, _)| exit == group.target) {
                self.sleepers.sleep(index.into(), alarm);
            }
        }
    }
}

/// Looks up each agent of a group in the column.
struct Split<'a> {
    agenda: &'a mut Agenda,
    group: Group,
}

impl Comparing for Split<'_> {
    #[inline(never)]
    fn compare<T: Copy>(self, values: &[T; SIZE], holds: impl Fn(T) -> bool, yes: Target, no: Target) {
        self.agenda.split(self.group, yes, no, |index| holds(values[index]));
    }
}
