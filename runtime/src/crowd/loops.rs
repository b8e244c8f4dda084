//! One instruction for a whole group: a loop around the interpreter's own method, compiled once for each opcode and
//! for each action.

use super::agenda::{Agenda, Group, STUCK};
use super::comparison::{Comparing, compare};
use super::seat::Seat;
use super::sweep::Sweep;
use super::{Hosts, SIZE};
use crate::Dispatch;
use crate::format::*;
use crate::glue::{ANY_ACTION, Specialised};
use crate::machine::{Blank, Light, Machine};

macro_rules! define_advance {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        #[inline(always)]
        fn advance(&mut self, agenda: &mut Agenda<'_>, group: Group, instruction: Instruction) {
            match instruction {
                $(Instruction::$name { $($field),* } => {
                    apart(move || {
                        // The last operand is always a target: `next`, `no`, `otherwise` or `running`.
                        let (.., last) = ($($field,)*);
                        let targets = [yes_of(Instruction::$name { $($field),* }), last];
                        self.each::<{ ways(Opcode::$name) }>(agenda, group, targets, move |machine| machine.$method($($field),*).into())
                    })
                })*
            }
        }
    };
}

/// Gives a loop a function of its own, and so all the processor's registers.
#[inline(never)]
fn apart(job: impl FnOnce()) {
    job();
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

    /// Sends each agent of a group on from its instruction, or to [`STUCK`].
    #[inline(always)]
    pub fn carry_out(&mut self, instruction: Instruction, agenda: &mut Agenda<'_>, group: Group) {
        if compare(instruction, self.seats.columns, self.seats.row_bytes, Split { agenda, group }).is_some() {
            return;
        }
        match instruction {
            // Without optimisation each version would hold the code of every action.
            Instruction::Act { function, .. } | Instruction::Call { function, .. } if const { !cfg!(debug_assertions) } =>
            {
                self.bindings.specialise(function, Calling { sweep: self, agenda, group, instruction });
            }
            _ => self.advance(agenda, group, instruction),
        }
    }

    #[inline(always)]
    fn each<const WAYS: u8>(
        &mut self,
        agenda: &mut Agenda<'_>,
        group: Group,
        [yes, last]: [Target; 2],
        step: impl Fn(&mut Light<'_, S, Seat<'_, G>>) -> Option<Target>,
    ) {
        let (blob, bindings, now, mut seats) = (self.blob, self.bindings, self.now, self.seats.reborrow());
        let mut step = |index| {
            let agent = seats.seat(index);
            step(&mut Machine { blob, bindings, agent, now, sent: &[], notes: Blank }).unwrap_or(STUCK)
        };
        match WAYS {
            ONE_WAY => agenda.advance(group, last, step),
            TWO_WAYS => agenda.split(group, yes, last, |index| step(index) != last),
            _ => agenda.scatter(group, step),
        }
    }
}

/// Looks up each agent of a group in the column.
struct Split<'s, 'a> {
    agenda: &'s mut Agenda<'a>,
    group: Group,
}

impl Comparing for Split<'_, '_> {
    #[inline(never)]
    fn compare<T: Copy>(self, values: &[T; SIZE], holds: impl Fn(T) -> bool, yes: Target, no: Target) {
        self.agenda.split(self.group, yes, no, |index| holds(values[index]));
    }
}

/// Calls one action for each agent of a group.
struct Calling<'c, 's, 'a, S, G: ?Sized> {
    sweep: &'c mut Sweep<'s, S, G>,
    agenda: &'c mut Agenda<'a>,
    group: Group,
    instruction: Instruction,
}

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Specialised for Calling<'_, '_, '_, S, G> {
    #[inline(always)]
    fn run<const ACTION: u16>(self) {
        let Calling { sweep, agenda, group, instruction } = self;
        let known = |function| if ACTION == ANY_ACTION { function } else { FunctionId(ACTION) };
        match instruction {
            Instruction::Act { lane, node, function, success, failure, running } => {
                apart(move || {
                    sweep.each::<ONE_WAY>(agenda, group, [STUCK, running], move |machine| {
                        machine.act(lane, node, known(function), success, failure, running)
                    })
                });
            }
            Instruction::Call { function, next } => {
                apart(move || {
                    sweep.each::<ONE_WAY>(agenda, group, [STUCK, next], move |machine| {
                        Some(machine.call(known(function), next))
                    })
                });
            }
            _ => {}
        }
    }
}
