//! Blows, and the marks that they leave on the screen.

use std::time::Duration;

use aicc_runtime::Time;
use glam::Vec2;

use super::{BodyId, Kind, World};

/// The sword sweeps all the way round, since a keyboard aims badly.
pub const SWORD_REACH: f32 = 3.0;
const SWORD_DAMAGE: f32 = 45.0;
/// What is left of a blow to the boss's front.
const DAMAGE_THROUGH_ARMOUR: f32 = 10.0;
const KNOCKBACK: f32 = 2.5;

/// Something that shows for a moment.
pub struct Mark {
    pub trace: Trace,
    pub position: Vec2,
    pub until: Time,
}

pub enum Trace {
    Shockwave { radius: f32 },
    Grenade { radius: f32 },
    Shot { to: Vec2 },
    Damage { amount: f32, victim: Kind },
    Corpse,
}

impl World {
    pub(crate) fn hurt(&mut self, victim: BodyId, damage: f32, attacker: BodyId) {
        let is_harmful = damage > 0.0;
        if !is_harmful || !self[victim].is_alive() || self.is_shielded(&self[victim]) {
            return;
        }
        let now = self.now;
        self[victim].hurt(damage, now);
        let (kind, position) = (self[victim].kind, self[victim].position);
        self.mark(Trace::Damage { amount: damage, victim: kind }, position, Duration::from_millis(600));
        if !self[victim].is_alive() {
            self.mark(Trace::Corpse, position, Duration::from_secs(3));
            self.count_death(kind, attacker);
        }
    }

    pub(crate) fn shake_ground(&mut self, position: Vec2, radius: f32) {
        self.mark(Trace::Shockwave { radius }, position, Duration::from_millis(150));
    }

    pub(crate) fn mark(&mut self, trace: Trace, position: Vec2, lasts: Duration) {
        self.marks.push(Mark { trace, position, until: self.now + lasts });
    }

    /// While the player's hitbox is open, it strikes each body in reach once.
    pub(super) fn swing_sword(&mut self) {
        let Some((player, struck)) = self.player().and_then(|body| Some((body, body.sword.as_ref()?))) else { return };
        let in_reach = self.bodies().filter(|body| body.id != player.id && player.reaches(body, SWORD_REACH));
        let victims: Vec<_> = in_reach.map(|body| body.id).filter(|id| !struck.contains(id)).collect();
        let player = player.id;
        for &victim in &victims {
            let way = self[player].way_to(&self[victim]);
            let (is_boss, is_from_the_front) = (self[victim].kind == Kind::Boss, self[victim].facing.dot(way) < 0.0);
            self.hurt(victim, if is_boss && is_from_the_front { DAMAGE_THROUGH_ARMOUR } else { SWORD_DAMAGE }, player);
            if !is_boss {
                self[victim].shift(way * KNOCKBACK);
            }
        }
        self[player].sword.get_or_insert_default().extend(victims);
    }
}
