//! Who enters the field and when, and the score.

use std::time::Duration;

use aicc_runtime::Time;
use glam::Vec2;

use super::{Body, BodyId, Controls, FIELD, Kind, World};

/// Between a death and the next player or boss.
const INTERLUDE: Duration = Duration::from_secs(3);
const REINFORCEMENTS_EVERY: Duration = Duration::from_secs(4);
/// How long a new player stays shielded after first touching the controls.
const HEAD_START: Duration = Duration::from_millis(1500);

/// How the game stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// Each boss begins a round.
    pub round: usize,
    /// The points of the present life.
    pub score: u32,
    /// The most points of any life.
    pub best: u32,
    /// How often the player has died.
    pub deaths: u32,
    /// `None` until a new player moves, so that one can leave the game running and edit files in peace.
    shielded_until: Option<Time>,
    next_player: Time,
    next_boss: Time,
    next_reinforcements: Time,
}

impl Progress {
    /// Whether the player has yet to touch the controls in this life.
    pub fn is_waiting(&self) -> bool {
        self.shielded_until.is_none()
    }

    fn quota(&self, kind: Kind) -> usize {
        match kind {
            Kind::Goblin => 3 + self.round,
            Kind::Elite | Kind::Rookie => 1,
            _ => self.round,
        }
    }
}

impl World {
    pub(crate) fn is_shielded(&self, body: &Body) -> bool {
        body.kind == Kind::Player && self.progress.shielded_until.is_none_or(|until| self.now < until)
    }

    pub(super) fn keep_the_field_stocked(&mut self) {
        if self.player().is_none() && self.now >= self.progress.next_player {
            self.spawn(Kind::Player, FIELD * Vec2::new(0.2, 0.5));
            (self.progress.score, self.progress.shielded_until) = (0, None);
        } else if self.controls != Controls::default() {
            self.progress.shielded_until.get_or_insert(self.now + HEAD_START);
        }
        if self.all(Kind::Boss).next().is_none() && self.now >= self.progress.next_boss {
            self.progress.round += 1;
            self.enter(Kind::Boss);
            self.reinforce(usize::MAX);
        } else if self.now >= self.progress.next_reinforcements {
            self.reinforce(1);
        }
    }

    /// Brings in up to `most` of each kind that is short of its quota.
    fn reinforce(&mut self, most: usize) {
        self.progress.next_reinforcements = self.now + REINFORCEMENTS_EVERY;
        for kind in [Kind::Goblin, Kind::Shooter, Kind::Elite, Kind::Rookie, Kind::Hunter] {
            let missing = self.progress.quota(kind).saturating_sub(self.all(kind).count());
            (0..missing.min(most)).for_each(|_| self.enter(kind));
        }
    }

    /// Newcomers enter in the half of the field where the player is not.
    fn enter(&mut self, kind: Kind) {
        let spot = FIELD * Vec2::new(self.random.f32() * 0.4, self.random.f32());
        let player_is_west = self.player().is_none_or(|player| player.position.x < FIELD.x / 2.0);
        self.spawn(kind, if player_is_west { FIELD - spot } else { spot });
    }

    pub(super) fn count_death(&mut self, victim: Kind, killer: BodyId) {
        let (points, healing) = match victim {
            Kind::Goblin | Kind::Rookie => (10, 5.0),
            Kind::Hunter | Kind::Shooter | Kind::Elite => (25, 10.0),
            Kind::Boss => {
                self.progress.next_boss = self.now + INTERLUDE;
                (200, 50.0)
            }
            Kind::Player => {
                self.progress.next_player = self.now + INTERLUDE;
                self.progress.deaths += 1;
                return;
            }
        };
        if self[killer].kind == Kind::Player {
            self[killer].heal(healing);
            self.progress.score += points;
            self.progress.best = self.progress.best.max(self.progress.score);
        }
    }
}
