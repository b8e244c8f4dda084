//! Finds the agents whose ticks would change nothing until a timer runs out, and keeps them out of the sweeps.

use alloc::boxed::Box;

use super::SIZE;
use super::set::AgentSet;
use crate::engine::Light;
use crate::format::{Cell, Field, Instruction, Nanos, Property, Target};
use crate::memory::AgentStorage;
use crate::{Dispatch, Time};

const END: Time = Time::from_nanos(u64::MAX);

#[derive(Clone)]
pub(super) struct Sleepers {
    pub asleep: AgentSet,
    wake_times: Box<[Time; SIZE]>,
    /// For each word of the set, a time before which none of its agents wakes.
    earliest: [Time; SIZE / 64],
    last_tick: Time,
}

impl Sleepers {
    pub fn new() -> Sleepers {
        Sleepers {
            asleep: AgentSet::default(),
            wake_times: Box::new([END; _]),
            earliest: [END; _],
            last_tick: Time::ZERO,
        }
    }

    pub fn sleep(&mut self, index: usize, wake_time: Time) {
        self.asleep.insert(index);
        self.wake_times[index] = wake_time;
        self.earliest[index / 64] = self.earliest[index / 64].min(wake_time);
    }

    pub fn wake_due(&mut self, now: Time) {
        // Under a clock that has gone back, a time that had passed may not have.
        if now < core::mem::replace(&mut self.last_tick, now) {
            self.asleep = AgentSet::default();
        }
        let words = self.asleep.0.iter_mut().zip(&mut self.earliest).zip(self.wake_times.chunks_exact(64));
        for ((asleep, earliest), wake_times) in words.filter(|((_, earliest), _)| **earliest <= now) {
            *earliest = END;
            for (bit, &wake_time) in wake_times.iter().enumerate() {
                *asleep &= !(u64::from(wake_time <= now) << bit);
                *earliest = (*earliest).min(if wake_time <= now { END } else { wake_time });
            }
        }
    }
}

/// Whether an instruction may be part of a tick that does nothing, and that depends on nothing but the time.
pub(super) fn is_idle(instruction: Instruction, own_bytes: usize) -> bool {
    // `TakePicks` and `Settle` find nothing to do, or the tick would have had a `Begin`.
    let reads_blackboard =
        matches!(instruction, Instruction::Load { variable, .. } if variable.0 as usize >= own_bytes);
    instruction.opcode().is(Property::IDLE) && !reads_blackboard
}

/// Tries the agent's next tick. If that does nothing, returns its exit and the time until which that stays so.
pub(super) fn dry_run<S: Dispatch<A::Host>, A: AgentStorage>(mut machine: Light<'_, S, A>) -> Option<(Target, Time)> {
    let (mut position, mut wake_time) = (machine.blob.summary().quiet_tick, END);
    while let Some(encoded) = machine.blob.encoded_at(position) {
        let instruction = Instruction::read(encoded);
        let (agent, now) = (&machine.agent, machine.now);
        let mut wake_at = |since, duration| {
            if !agent.stamp(since).has_passed(duration, now) {
                wake_time = wake_time.min(agent.stamp(since).deadline(duration));
            }
        };
        let must_hold = match instruction {
            _ if !is_idle(instruction, agent.own().len()) => return None,
            // The clock has gone back past this timer, and only a real tick may start it again.
            Instruction::IfPassed { since, .. } | Instruction::IfPassedIn { since, .. }
                if agent.stamp(since).is_after(now) =>
            {
                return None;
            }
            // Its note would be gone by the end of the tick. If it is due instead, `Remind` shows that.
            // An inbox is empty here, or the tick would have had a `DropOldEvents`.
            Instruction::IfGotOrDue { no, .. } | Instruction::IfInInbox { no, .. } => {
                position = no;
                continue;
            }
            Instruction::Remind { first, count, .. }
                if agent.own().iter().skip(first.0 as usize).take(count.into()).any(|&reminder| reminder != 0) =>
            {
                return None;
            }
            Instruction::Park { lane, node, .. } => Some((lane, Cell::running(node))),
            Instruction::ParkAt { lane, node, .. } => Some((lane, Cell::running(machine.node_in(node)))),
            Instruction::IfPassed { since, duration, .. } => {
                wake_at(since, duration);
                None
            }
            Instruction::IfPassedIn { since, seconds, .. } => {
                wake_at(since, Nanos::from_seconds(machine.register(seconds)));
                None
            }
            _ => None,
        };
        if must_hold.is_some_and(|(slot, cell)| agent.cell(slot) != cell) {
            return None;
        }
        position = machine.step(encoded)?;
    }
    Some((position, wake_time))
}
