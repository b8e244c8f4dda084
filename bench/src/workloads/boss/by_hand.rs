//! The boss with `if` and `match`.

use aicc_runtime::{Status, Text, Time};

use super::{CHASE, Host, ROAM, SLAM, STRIKE, SUMMON, Senses, WIND_UP};
use super::{chase, play, roam, slam, strike, summon, wind_up};
use crate::clock::deadline;
use crate::trace::Trace;
use crate::workloads::ByHand;

const STILL: u64 = Text::id_of("Still");
const MOVING: u64 = Text::id_of("Moving");

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Guard,
    Rage,
}

#[derive(Clone, Copy, PartialEq)]
enum Plan {
    Barrage,
    Melee,
    Chase,
    Roam,
}

/// The branch of a stunned boss, which has no plan.
const STUNNED: usize = 4;

#[derive(Default)]
pub struct Ogre {
    stage: Stage,
    is_stunned: bool,
    is_moving: bool,
    running: Option<Plan>,
    /// Whether the running plan's first action, the wind-up or the slam, is over.
    is_first_done: bool,
    /// The memory of the running plan's two actions.
    ticks: [i32; 2],
    stun_ends: Time,
    barrage_ready: Time,
    /// One for each stage.
    melee_ready: [Time; 2],
}

impl ByHand for Ogre {
    type Senses = Senses;

    fn spawn(trace: &mut Trace) -> Self {
        play(trace, STILL);
        Ogre::default()
    }

    #[inline(always)]
    fn think(&mut self, senses: &Senses, trace: &mut Trace, now: Time) -> usize {
        self.change_state(senses, trace, now);
        if self.is_moving != (senses.speed > 1.0) {
            self.is_moving = !self.is_moving;
            play(trace, if self.is_moving { MOVING } else { STILL });
        }
        let branch = if self.is_stunned { STUNNED } else { self.fight(senses, trace, now) as usize };
        if self.is_moving {
            trace.footsteps(senses.speed);
        }
        branch
    }
}

impl Ogre {
    #[inline(always)]
    fn change_state(&mut self, senses: &Senses, trace: &mut Trace, now: Time) {
        let stage = if senses.health < 50.0 { Stage::Rage } else { Stage::Guard };
        if self.is_stunned {
            if now >= self.stun_ends {
                self.is_stunned = false;
                self.enter(self.stage, trace);
            }
        } else if senses.poise < 3.0 {
            self.halt(trace, now);
            trace.stagger();
            (self.is_stunned, self.stun_ends) = (true, deadline(now, 250));
        } else if stage != self.stage {
            self.halt(trace, now);
            self.enter(stage, trace);
        }
    }

    fn enter(&mut self, stage: Stage, trace: &mut Trace) {
        self.stage = stage;
        if stage == Stage::Rage {
            trace.roar();
        }
    }

    #[inline(always)]
    fn fight(&mut self, senses: &Senses, trace: &mut Trace, now: Time) -> Plan {
        let is_raging = self.stage == Stage::Rage;
        let (range, pace) = if is_raging { (6.0, 4.0) } else { (4.0, 2.0) };
        // A running plan's cooldown was over when it started, so it still is.
        let plan = if is_raging && senses.distance <= 8.0 && now >= self.barrage_ready {
            Plan::Barrage
        } else if senses.distance <= range && now >= self.melee_ready[self.stage as usize] {
            Plan::Melee
        } else if is_raging || senses.distance <= 12.0 {
            Plan::Chase
        } else {
            Plan::Roam
        };
        let starting = self.running != Some(plan);
        if starting {
            self.halt(trace, now);
            (self.running, self.is_first_done, self.ticks) = (Some(plan), false, [0; 2]);
        }
        let status = match plan {
            Plan::Barrage => self.barrage(senses, starting, trace),
            Plan::Melee => self.melee(if is_raging { 30.0 - senses.health * 0.25 } else { 10.0 }, starting, trace),
            Plan::Chase => chase(trace, starting, pace),
            Plan::Roam => roam(trace, starting),
        };
        if status != Status::Running {
            self.end(now);
        }
        plan
    }

    /// The summons outlasts the slam, so its result is the pair's.
    #[inline(always)]
    fn barrage(&mut self, senses: &Senses, starting: bool, trace: &mut Trace) -> Status {
        if !self.is_first_done {
            self.is_first_done = slam(trace, starting, &mut self.ticks[0], senses.distance + 1.0) == Status::Success;
        }
        summon(trace, starting, &mut self.ticks[1])
    }

    #[inline(always)]
    fn melee(&mut self, damage: f32, starting: bool, trace: &mut Trace) -> Status {
        let is_winding_up = !self.is_first_done;
        if is_winding_up && wind_up(trace, starting, &mut self.ticks[0]) == Status::Running {
            return Status::Running;
        }
        self.is_first_done = true;
        strike(trace, is_winding_up, &mut self.ticks[1], damage)
    }

    fn halt(&mut self, trace: &mut Trace, now: Time) {
        match self.running {
            Some(Plan::Barrage) => {
                trace.halt::<SUMMON>();
                if !self.is_first_done {
                    trace.halt::<SLAM>();
                }
            }
            Some(Plan::Melee) if self.is_first_done => trace.halt::<STRIKE>(),
            Some(Plan::Melee) => trace.halt::<WIND_UP>(),
            Some(Plan::Chase) => trace.halt::<CHASE>(),
            Some(Plan::Roam) => trace.halt::<ROAM>(),
            None => (),
        }
        self.end(now);
    }

    /// Starts the running plan's cooldown, if it has one.
    fn end(&mut self, now: Time) {
        match self.running.take() {
            Some(Plan::Barrage) => self.barrage_ready = deadline(now, 1_000),
            Some(Plan::Melee) => self.melee_ready[self.stage as usize] = deadline(now, 500),
            _ => (),
        }
    }
}
