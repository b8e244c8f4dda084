//! The player in statig, which compiles a machine in rather than loading it.

use aicc_runtime::Time;
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{Host, Senses, State as Plain};
use crate::engines::Brain;
use crate::trace::Trace;

pub struct Tick<'a> {
    senses: &'a Senses,
    now: Time,
}

#[derive(Default)]
pub struct Hero;

pub fn spawn(trace: &mut Trace) -> InitializedStateMachine<Hero> {
    Hero.uninitialized_state_machine().init_with_context(trace)
}

impl Brain<Senses> for InitializedStateMachine<Hero> {
    #[inline]
    fn tick(&mut self, senses: &Senses, trace: &mut Trace, now: Time) {
        self.handle_with_context(&Tick { senses, now }, trace);
        // statig has no `update`. A second event would do, but a `match` is faster.
        match self.state() {
            State::Idle {} => trace.update_idle(),
            State::Run {} => trace.update_run(),
            State::Jump {} => trace.update_jump(),
            State::Attack { .. } => trace.update_attack(),
        }
    }
}

#[inline(always)]
fn step(from: Plain, attack_ends: Time, tick: &Tick<'_>) -> Outcome<State> {
    match from.next(tick.senses, attack_ends, tick.now) {
        None => Handled,
        Some(Plain::Idle) => Transition(State::idle()),
        Some(Plain::Run) => Transition(State::run()),
        Some(Plain::Jump) => Transition(State::jump()),
        Some(Plain::Attack) => Transition(State::attack(crate::clock::deadline(tick.now, super::ATTACK_MILLIS))),
    }
}

#[state_machine(initial = "State::idle()")]
impl Hero {
    #[state(entry_action = "enter_idle", exit_action = "exit_idle")]
    fn idle(context: &mut Trace, event: &Tick<'_>) -> Outcome<State> {
        // statig learns the context's type from a state, not from an action.
        let _ = context;
        step(Plain::Idle, Time::ZERO, event)
    }

    #[state(entry_action = "enter_run", exit_action = "exit_run")]
    fn run(event: &Tick<'_>) -> Outcome<State> {
        step(Plain::Run, Time::ZERO, event)
    }

    #[state(entry_action = "enter_jump", exit_action = "exit_jump")]
    fn jump(event: &Tick<'_>) -> Outcome<State> {
        step(Plain::Jump, Time::ZERO, event)
    }

    #[state(entry_action = "enter_attack", exit_action = "exit_attack")]
    fn attack(ends: &Time, event: &Tick<'_>) -> Outcome<State> {
        step(Plain::Attack, *ends, event)
    }

    #[action]
    fn enter_idle(context: &mut Trace) {
        context.enter_idle();
    }

    #[action]
    fn exit_idle(context: &mut Trace) {
        context.exit_idle();
    }

    #[action]
    fn enter_run(context: &mut Trace) {
        context.enter_run();
    }

    #[action]
    fn exit_run(context: &mut Trace) {
        context.exit_run();
    }

    #[action]
    fn enter_jump(context: &mut Trace) {
        context.enter_jump();
    }

    #[action]
    fn exit_jump(context: &mut Trace) {
        context.exit_jump();
    }

    #[action]
    fn enter_attack(context: &mut Trace) {
        context.enter_attack();
    }

    #[action]
    fn exit_attack(context: &mut Trace) {
        context.exit_attack();
    }
}
