//! Runs code for many agents at once. It goes forward through the code once, and carries out each instruction for
//! all the agents that have reached it, with the same method that an agent alone would use.

use super::agenda::{Agenda, Group};
use super::columns::Columnar;
use super::seat::Seat;
use super::sleep::{self, Sleepers};
use super::{Hosts, SIZE};
use crate::format::*;
use crate::machine::{Machine, within};
use crate::{Dispatch, Fault, Status};

/// What a sweep is for, and where its results go.
pub(super) enum Purpose<'a> {
    Tick { statuses: &'a mut [Status; SIZE] },
    Phase,
}

pub(super) struct Sweep<'a, S: Dispatch<G::Host>, G: Hosts + ?Sized> {
    pub machine: Machine<'a, S, Seat<'a, G>>,
    pub purpose: Purpose<'a>,
    pub sleepers: &'a mut Sleepers,
    pub faults: &'a mut alloc::vec::Vec<(u16, Fault)>,
}

macro_rules! define_advance {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        /// Carries out an instruction for each agent of a group.
        fn advance(&mut self, agenda: &mut Agenda, group: Group, instruction: Instruction) {
            match instruction {
                $(Instruction::$name { $($field),* } => {
                    // The last operand is always a target: `next`, `no`, `otherwise` or `running`.
                    let (.., likely) = ($($field,)*);
                    self.each(agenda, group, likely, |machine| machine.$method($($field),*))
                })*
            }
        }
    };
}

impl<'a, S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'a, S, G> {
    with_instructions!(define_advance);

    pub fn run(&mut self, agenda: &mut Agenda) {
        while let Some(mut group) = agenda.next() {
            let Some(instruction) = self.machine.blob.code().get(group.target.0 as usize) else {
                self.finish(agenda, group);
                continue;
            };
            group.is_still &= sleep::is_still(instruction, self.machine.agent.row_bytes);
            if self.compare_column(agenda, group, instruction).is_none() {
                self.advance(agenda, group, instruction);
            }
        }
    }

    /// The whole tick of an agent that has events.
    pub fn tick_alone(&mut self, index: usize, events: &'a [S::Event]) {
        (self.machine.agent.index, self.machine.sent) = (index, events);
        let status = self.go_on_alone(self.machine.blob.summary().tick).status();
        if let Purpose::Tick { statuses } = &mut self.purpose {
            statuses[index] = status;
        }
    }

    #[inline(never)]
    fn each(
        &mut self,
        agenda: &mut Agenda,
        group: Group,
        likely: Target,
        step: impl Fn(&mut Machine<'a, S, Seat<'a, G>>) -> Target,
    ) {
        agenda.advance(group, likely, |index| {
            self.machine.agent.index = index;
            let next = step(&mut self.machine);
            if self.machine.has_notes() { self.go_on_alone(next) } else { next }
        });
    }

    /// The machine holds raised events and picks for one agent only, so an agent that has any leaves its group.
    #[cold]
    #[inline(never)]
    fn go_on_alone(&mut self, position: Target) -> Target {
        let (exit, index) = (self.machine.run(position), self.machine.agent.index);
        self.sleepers.asleep.remove(index);
        self.faults.extend(self.machine.clear_notes().map(|fault| (index as u16, fault)));
        exit
    }

    /// A comparison of a blackboard variable finds its column once, and not for each agent.
    fn compare_column(&self, agenda: &mut Agenda, group: Group, instruction: Instruction) -> Option<()> {
        use Instruction::*;
        match instruction {
            IfFloat { variable, low, high, yes, no } => {
                self.split(agenda, group, variable, [no, yes], |value: f32| within(value, low, high))
            }
            IfMagnitude { variable, low, high, yes, no } => {
                self.split(agenda, group, variable, [no, yes], |value: f32| within(value.abs(), low, high))
            }
            IfInt { variable, low, high, yes, no } => {
                self.split(agenda, group, variable, [no, yes], |value: i32| within(value, low, high))
            }
            IfFlag { variable, yes, no } => self.split(agenda, group, variable, [no, yes], |value: bool| value),
            _ => None,
        }
    }

    #[inline(never)]
    fn split<T: Columnar>(
        &self,
        agenda: &mut Agenda,
        group: Group,
        variable: Address,
        targets: [Target; 2],
        holds: impl Fn(T) -> bool,
    ) -> Option<()> {
        let values = T::of(self.machine.agent.column(variable)?)?;
        agenda.advance(group, targets[0], |index| targets[usize::from(holds(values[index]))]);
        Some(())
    }

    fn finish(&mut self, agenda: &Agenda, group: Group) {
        let Purpose::Tick { statuses } = &mut self.purpose else {
            if !group.is_still {
                agenda.agents(group).for_each(|index| self.sleepers.asleep.remove(index));
            }
            return;
        };
        // Every agent of a tick starts out as running.
        if group.target != Target::RUNNING {
            agenda.agents(group).for_each(|index| statuses[index] = group.target.status());
        }
        if group.is_still {
            for index in agenda.agents(group) {
                self.machine.agent.index = index;
                if let Some((_, alarm)) = sleep::rehearse(&mut self.machine).filter(|&(exit, _)| exit == group.target) {
                    self.sleepers.sleep(index, alarm);
                }
            }
        }
    }
}
