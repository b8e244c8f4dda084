//! Finds the agents whose ticks would change nothing until a timer runs out, and keeps them out of the sweeps.

use alloc::boxed::Box;

use super::SIZE;
use super::set::Set;
use crate::format::*;
use crate::machine::{Light, Subject};
use crate::{Dispatch, Time};

const END: Time = Time::from_nanos(u64::MAX);

#[derive(Clone)]
pub(super) struct Sleepers {
    pub asleep: Set,
    alarms: Box<[Time; SIZE]>,
    /// For each word of the set, a time before which none of its alarms rings.
    earliest: [Time; SIZE / 64],
    last_tick: Time,
}

impl Sleepers {
    pub fn new() -> Sleepers {
        Sleepers { asleep: Set::default(), alarms: Box::new([END; _]), earliest: [END; _], last_tick: Time::ZERO }
    }

    pub fn sleep(&mut self, index: usize, alarm: Time) {
        self.asleep.insert(index);
        self.alarms[index] = alarm;
        self.earliest[index / 64] = self.earliest[index / 64].min(alarm);
    }

    pub fn ring(&mut self, now: Time) {
        // Under a clock that has gone back, a time that had passed may not have.
        if now < core::mem::replace(&mut self.last_tick, now) {
            self.asleep = Set::default();
        }
        let words = self.asleep.0.iter_mut().zip(&mut self.earliest).zip(self.alarms.chunks_exact(64));
        for ((asleep, earliest), alarms) in words.filter(|((_, earliest), _)| **earliest <= now) {
            *earliest = END;
            for (bit, &alarm) in alarms.iter().enumerate() {
                *asleep &= !(u64::from(alarm <= now) << bit);
                *earliest = (*earliest).min(if alarm <= now { END } else { alarm });
            }
        }
    }
}

/// Whether an instruction may be part of a tick that does nothing, and that depends on nothing but the time.
pub(super) fn is_still(instruction: Instruction, own_bytes: usize) -> bool {
    use Instruction::*;
    match instruction {
        Load { variable, .. } => (variable.0 as usize) < own_bytes,
        IfCell { .. }
        | Switch { .. }
        | IfCommitted { .. }
        | IfPassed { .. }
        | IfPassedIn { .. }
        | IfGot { .. }
        | Constant { .. }
        | Park { .. }
        | ParkAt { .. } => true,
        // With nothing picked or queued, and no `Immediately` transitions, or the tick would have had a `Begin`.
        TakePicks { .. } | Settle { .. } => true,
        _ => false,
    }
}

/// Rehearses the agent's next tick. If that does nothing, gives its exit and the time until which that stays so.
pub(super) fn rehearse<S: Dispatch<A::Host>, A: Subject>(mut machine: Light<'_, S, A>) -> Option<(Target, Time)> {
    let (mut position, mut alarm) = (machine.blob.summary().quiet_tick, END);
    while let Some(encoded) = machine.blob.encoded_at(position) {
        let instruction = Instruction::read(encoded);
        let (agent, now) = (&machine.agent, machine.now);
        let mut set_alarm = |since, duration| {
            if !agent.stamp(since).has_passed(duration, now) {
                alarm = alarm.min(agent.stamp(since).deadline(duration));
            }
        };
        let must_hold = match instruction {
            _ if !is_still(instruction, agent.own().len()) => return None,
            Instruction::Park { lane, node, .. } => Some((lane, Cell::running(node))),
            Instruction::ParkAt { lane, node, .. } => Some((lane, Cell::running(machine.node_in(node)))),
            Instruction::IfPassed { since, duration, .. } => {
                set_alarm(since, duration);
                None
            }
            Instruction::IfPassedIn { since, seconds, .. } => {
                set_alarm(since, Nanos::from_seconds(machine.register(seconds)));
                None
            }
            _ => None,
        };
        if must_hold.is_some_and(|(slot, cell)| agent.cell(slot) != cell) {
            return None;
        }
        position = machine.step(encoded)?;
    }
    Some((position, alarm))
}
