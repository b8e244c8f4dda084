//! aicc, in each of the forms that a game can use.

use aicc_runtime::{Agent, Behaviour, Crowd, Time};

use super::Engine;
use crate::inputs::Columns;
use crate::trace::Trace;

pub const AGENTS: &str = "aicc";
pub const CROWD: &str = "aicc-crowd";

/// An engine whose agents can move to an edited behaviour.
pub trait Reloading<I: Columns>: Engine<I> {
    const NAME: &str;

    fn spawn(behaviour: &Behaviour<I::Schema>, agents: usize) -> Self;

    fn reload(&mut self, edited: &Behaviour<I::Schema>, traces: &mut [Trace], now: Time);
}

/// Agents that own their memory, as components of an ECS would.
pub struct Agents<I: Columns>(Vec<Agent<I::Schema>>);

impl<I: Columns> Reloading<I> for Agents<I> {
    const NAME: &str = AGENTS;

    fn spawn(behaviour: &Behaviour<I::Schema>, agents: usize) -> Self {
        Agents((0..agents as u64).map(|seed| behaviour.spawn(seed)).collect())
    }

    fn reload(&mut self, edited: &Behaviour<I::Schema>, traces: &mut [Trace], now: Time) {
        for (agent, trace) in self.0.iter_mut().zip(traces) {
            agent.reload(edited, trace, now);
        }
    }
}

impl<I: Columns> Engine<I> for Agents<I> {
    fn write(&mut self, inputs: &I) {
        self.0.iter_mut().zip(inputs.rows()).for_each(|(agent, senses)| I::set(agent.blackboard_mut(), senses));
    }

    fn tick(&mut self, traces: &mut [Trace], now: Time) {
        for (agent, trace) in self.0.iter_mut().zip(traces) {
            agent.tick(trace, now, &[]);
        }
    }
}

/// Agents side by side in one buffer that the game owns.
pub struct Flat<I: Columns> {
    program: Behaviour<I::Schema>,
    memory: Vec<u8>,
}

impl<I: Columns> Flat<I> {
    pub fn spawn(program: &Behaviour<I::Schema>, agents: usize) -> Self {
        let mut memory = vec![0; agents * program.agent_size()];
        for (agent, seed) in memory.chunks_exact_mut(program.agent_size()).zip(0..) {
            program.spawn_in(agent, seed).expect("a chunk is the size of an agent");
        }
        Flat { program: program.clone(), memory }
    }
}

impl<I: Columns> Engine<I> for Flat<I> {
    fn write(&mut self, inputs: &I) {
        let program = &*self.program;
        for (agent, senses) in self.memory.chunks_exact_mut(program.agent_size()).zip(inputs.rows()) {
            I::set(program.blackboard_mut(agent), senses);
        }
    }

    fn tick(&mut self, traces: &mut [Trace], now: Time) {
        let program = &*self.program;
        for (agent, trace) in self.memory.chunks_exact_mut(program.agent_size()).zip(traces) {
            program.tick(agent, trace, now, &[]);
        }
    }
}

/// A crowd.
pub struct Together<I: Columns>(Crowd<I::Schema>);

impl<I: Columns> Reloading<I> for Together<I> {
    const NAME: &str = CROWD;

    fn spawn(behaviour: &Behaviour<I::Schema>, agents: usize) -> Self {
        let mut crowd = Crowd::new(behaviour);
        for seed in 0..agents as u64 {
            crowd.spawn(seed);
        }
        Together(crowd)
    }

    fn reload(&mut self, edited: &Behaviour<I::Schema>, traces: &mut [Trace], now: Time) {
        _ = self.0.reload(edited, traces, now);
    }
}

impl<I: Columns> Engine<I> for Together<I> {
    fn write(&mut self, inputs: &I) {
        inputs.fill(&mut self.0);
    }

    fn tick(&mut self, traces: &mut [Trace], now: Time) {
        _ = self.0.tick(traces, now);
    }
}
