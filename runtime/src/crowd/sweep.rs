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
use crate::glue::{ANY_ACTION, Specialised};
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
                    const WAYS: u8 = ways(Opcode::$name);
                    // The last operand is always a target: `next`, `no`, `otherwise` or `running`.
                    let (.., last) = ($($field,)*);
                    let step = move |machine: &mut Swift<'_, '_, S, G>| machine.$method($($field),*).into();
                    self.each::<WAYS>(agenda, group, [yes_of(instruction), last], step)
                })*
            }
        }
    };
}

const ONE_WAY: u8 = 1;
const TWO_WAYS: u8 = 2;
const MANY_WAYS: u8 = 3;

/// How many ways neighbours are likely to go from an instruction.
const fn ways(opcode: Opcode) -> u8 {
    match opcode {
        Opcode::If | Opcode::IfCell | Opcode::IfPassed | Opcode::IfPassedIn => TWO_WAYS,
        Opcode::Switch | Opcode::Choose => MANY_WAYS,
        _ => ONE_WAY,
    }
}

#[inline(always)]
fn yes_of(instruction: Instruction) -> Target {
    use Instruction::{If, IfCell, IfPassed, IfPassedIn};
    match instruction {
        If { yes, .. } | IfCell { yes, .. } | IfPassed { yes, .. } | IfPassedIn { yes, .. } => yes,
        _ => STUCK,
    }
}

/// Fewer agents than this at an instruction are done sooner one by one.
fn few(instruction: Instruction) -> usize {
    match instruction {
        Instruction::Switch { .. } | Instruction::Choose { .. } => 128,
        _ => 16,
    }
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
            if !agenda.has_room() || agenda.agents(group).len() < few(instruction) && !group.is_still {
                self.go_on_alone(agenda.agents(group), group.target, &[]);
                continue;
            }
            group.is_still &= sleep::is_still(instruction, self.seats.row_bytes as usize);
            if compare(instruction, self.seats.columns, self.seats.row_bytes, Split { agenda, group }).is_none() {
                let mut strayed = 0;
                match instruction {
                    // Without optimisation each version would hold the code of every action.
                    Instruction::Act { function, .. } | Instruction::Call { function, .. }
                        if const { !cfg!(debug_assertions) } =>
                    {
                        self.bindings.specialise(
                            function,
                            Calling { sweep: self, agenda, group, instruction, strayed: &mut strayed },
                        );
                    }
                    _ => strayed = self.advance(agenda, group, instruction),
                }
                if strayed > 0 {
                    self.see_to_strays(agenda, group, strayed);
                }
            }
        }
    }

    #[inline(never)]
    fn each<const WAYS: u8>(
        &mut self,
        agenda: &mut Agenda,
        group: Group,
        [yes, last]: [Target; 2],
        step: impl Fn(&mut Swift<'_, '_, S, G>) -> Option<Target> + Copy,
    ) -> usize {
        let mut step = self.stepper(step);
        match WAYS {
            ONE_WAY => agenda.advance(group, last, step),
            TWO_WAYS => {
                agenda.split(group, yes, last, |index| step(index as u16) != last);
                0
            }
            _ => agenda.scatter(group, step),
        }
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

    /// Those who are stuck mostly have only an action to halt, so they try again on a machine that can do that.
    #[inline(never)]
    fn see_to_strays(&mut self, agenda: &mut Agenda, group: Group, strayed: usize) {
        let Some(stuck) = self.regroup(agenda, group, strayed) else { return };
        let Some(encoded) = self.blob.encoded().get(group.target.0 as usize) else { return };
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

/// Calls one action for each agent of a group.
struct Calling<'c, 'a, S, G: ?Sized> {
    sweep: &'c mut Sweep<'a, S, G>,
    agenda: &'c mut Agenda,
    group: Group,
    instruction: Instruction,
    strayed: &'c mut usize,
}

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Specialised for Calling<'_, '_, S, G> {
    fn run<const ACTION: u16>(self) {
        let Calling { sweep, agenda, group, instruction, strayed } = self;
        let known = |function| if ACTION == ANY_ACTION { function } else { FunctionId(ACTION) };
        *strayed = match instruction {
            Instruction::Act { lane, node, function, success, failure, running } => {
                sweep.each::<ONE_WAY>(agenda, group, [STUCK, running], move |machine| {
                    machine.act(lane, node, known(function), success, failure, running)
                })
            }
            Instruction::Call { function, next } => {
                sweep.each::<ONE_WAY>(agenda, group, [STUCK, next], move |machine| {
                    Some(machine.call(known(function), next))
                })
            }
            _ => 0,
        };
    }
}
