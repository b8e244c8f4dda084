//! The squad: three behaviours of one schema, a group that they share, and queries that give lists.

use std::time::Duration;

use aicc_runtime::{Call, Fault, Handle, List, Status, Text, Time, Vec2};

use super::{Actor, Mind, Role, Stage};
use crate::world::{BARRELS, FIELD, FRAME, Trace, is_clear};

include!(concat!(env!("OUT_DIR"), "/shooter.rs"));

const SIGHT: f32 = 12.0;
const MAGAZINE: i32 = 6;
const SHOT_TIME: Duration = Duration::from_millis(350);
const SHOT_DAMAGE: f32 = 3.0;
/// How near to the player a shot must land.
const SHOT_RADIUS: f32 = 0.7;
const RELOAD_TIME: Duration = Duration::from_millis(1500);
const FUSE: Duration = Duration::from_secs(1);
const BLAST_RADIUS: f32 = 2.5;
const BLAST_DAMAGE: f32 = 15.0;
/// A barrel hides nobody from a player who is nearer to it than this.
const FLANKED: f32 = 4.0;
/// How far behind a barrel a shooter crouches, and how much room it takes there.
const CROUCH: f32 = 1.4;

impl Role for Schema {
    fn run(stage: Stage, mut agent: Mind<'_, Self>, actor: &mut Actor<'_>, now: Time) -> Option<Fault> {
        if stage != Stage::Think {
            return None;
        }
        let mut blackboard = agent.blackboard_mut();
        blackboard.set_health(actor.body().health);
        blackboard.set_position(to_aicc(actor.body().position));
        blackboard.set_ammo((MAGAZINE - actor.body().shots).max(0));
        let hit = actor.body_mut().wound.take().map(|damage| Event::Hit { damage });
        agent.tick(actor, now, hit.as_slice()).fault
    }
}

fn to_aicc(spot: glam::Vec2) -> Vec2 {
    spot.to_array().into()
}

/// A behaviour may compute any spot, so this is the nearest on the field.
fn on_field(spot: Vec2) -> glam::Vec2 {
    glam::Vec2::from_array(spot.into()).max(glam::Vec2::ZERO).min(FIELD)
}

fn barrel(cover: Handle) -> Option<glam::Vec2> {
    BARRELS.get(usize::try_from(cover.id()?).ok()?).copied()
}

impl Actor<'_> {
    /// The side of a barrel that is away from where the squad believes the player to be.
    fn behind(&self, barrel: glam::Vec2) -> glam::Vec2 {
        barrel + (barrel - on_field(self.world.squad.last_seen())).normalize_or_zero() * CROUCH
    }

    /// Whether an action has gone on for this long.
    fn has_lasted(&mut self, call: &Call<'_>, time: Duration) -> bool {
        if call.starting {
            self.body_mut().next_swing = call.now + time;
        }
        call.now >= self.body().next_swing
    }

    fn hurt_player_near(&mut self, spot: glam::Vec2, radius: f32, damage: f32) {
        let victim = self.world.player().filter(|it| it.is_grounded() && it.position.distance(spot) <= radius);
        if let Some(victim) = victim.map(|player| player.id) {
            self.world.hurt(victim, damage, self.id);
        }
    }
}

impl Host for Actor<'_> {
    fn squad(&mut self) -> Option<&mut AnySquad> {
        Some(&mut self.world.squad)
    }

    fn sees_player(&self, at: &mut Vec2) -> bool {
        let player =
            self.world.player().filter(|it| !self.world.is_shielded(it) && self.body().distance_to(it) < SIGHT);
        let seen = player.filter(|player| is_clear(self.body().position, player.position));
        seen.inspect(|player| *at = to_aicc(player.position)).is_some()
    }

    fn exposed(&self, cover: Handle) -> bool {
        let Some(barrel) = barrel(cover) else { return true };
        let mut others = self.world.bodies().filter(|body| body.kind.is_in_squad() && body.id != self.id);
        self.world.player().is_some_and(|player| player.position.distance(barrel) < FLANKED)
            || others.any(|other| other.position.distance(self.behind(barrel)) < CROUCH)
    }

    fn covers(&self, items: &mut List<Handle>, radius: f32) {
        let near = (0..).zip(BARRELS).filter(|(_, barrel)| barrel.distance(self.body().position) <= radius);
        items.extend(near.map(|(number, _)| Handle::new(number)));
    }

    fn position_of(&self, cover: Handle) -> Vec2 {
        to_aicc(barrel(cover).map_or(self.body().position, |barrel| self.behind(barrel)))
    }

    /// Round the field, each from another corner.
    fn route(&self, items: &mut List<Vec2>) {
        let corners = [[0.35, 0.15], [0.9, 0.15], [0.9, 0.85], [0.35, 0.85]].map(glam::Vec2::from_array);
        let round = corners.iter().cycle().skip(self.id.0 as usize % corners.len()).take(corners.len());
        items.extend(round.map(|corner| to_aicc(FIELD * *corner)));
    }

    fn play(&mut self, clip: Text<'_>) {
        self.body_mut().play(clip.as_str());
    }

    fn move_to(&mut self, _: Call<'_>, to: Vec2, speed: f32) -> Status {
        let way = on_field(to) - self.body().position;
        if way.length() <= (speed * FRAME.as_secs_f32()).max(0.3) {
            return Status::Success;
        }
        self.body_mut().walk(way.normalize_or_zero(), speed);
        Status::Running
    }

    fn shoot(&mut self, call: Call<'_>, at: Vec2, spread: f32) -> Status {
        if call.starting {
            let from = self.body().position;
            let error = (self.world.random.f32() * 2.0 - 1.0) * spread.to_radians();
            let to = on_field(to_aicc(from + glam::Vec2::from_angle(error).rotate(on_field(at) - from)));
            self.body_mut().shots = self.body().shots.saturating_add(1);
            self.world.mark(Trace::Shot { to }, from, Duration::from_millis(100));
            self.hurt_player_near(to, SHOT_RADIUS, SHOT_DAMAGE);
        }
        if self.has_lasted(&call, SHOT_TIME) { Status::Success } else { Status::Running }
    }

    fn reload(&mut self, call: Call<'_>) -> Status {
        if !self.has_lasted(&call, RELOAD_TIME) {
            return Status::Running;
        }
        self.body_mut().shots = 0;
        Status::Success
    }

    fn throw_grenade(&mut self, call: Call<'_>, at: Vec2) -> Status {
        if call.starting {
            self.world.mark(Trace::Grenade { radius: BLAST_RADIUS }, on_field(at), FUSE);
        }
        if !self.has_lasted(&call, FUSE) {
            return Status::Running;
        }
        self.world.shake_ground(on_field(at), BLAST_RADIUS);
        self.hurt_player_near(on_field(at), BLAST_RADIUS, BLAST_DAMAGE);
        Status::Success
    }

    fn taunt(&mut self, _: Call<'_>) -> Status {
        self.body_mut().cry = Some("over here!");
        Status::Running
    }

    fn halt_taunt(&mut self) {
        self.body_mut().cry = None;
    }
}
