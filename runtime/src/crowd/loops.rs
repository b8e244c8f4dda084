//! One instruction for a whole group: a loop around the interpreter's own method, compiled once for each opcode.

use super::agenda::{Agenda, Group};
use super::comparison::{Comparing, compare};
use super::seat::Seat;
use super::sweep::{STUCK, Sweep};
use super::{Hosts, SIZE};
use crate::Dispatch;
use crate::format::*;
use crate::glue::{ANY_ACTION, Specialised};
use crate::machine::{Blank, Machine};

/// The machine in the loops.
pub(super) type Swift<'a, 's, S, G> = Machine<'a, S, Seat<'s, G>, Blank<false>>;

macro_rules! define_advance {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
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

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'_, S, G> {
    with_instructions!(define_advance);

    /// Counts the strays, whom it leaves for [`Agenda::sort_strays`].
    pub fn carry_out(&mut self, instruction: Instruction, agenda: &mut Agenda, group: Group) -> usize {
        if compare(instruction, self.seats.columns, self.seats.row_bytes, Split { agenda, group }).is_some() {
            return 0;
        }
        match instruction {
            // Without optimisation each version would hold the code of every action.
            Instruction::Act { function, .. } | Instruction::Call { function, .. } if const { !cfg!(debug_assertions) } =>
            {
                let (bindings, mut strayed) = (self.bindings, 0);
                bindings
                    .specialise(function, Calling { sweep: self, agenda, group, instruction, strayed: &mut strayed });
                strayed
            }
            _ => self.advance(agenda, group, instruction),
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
