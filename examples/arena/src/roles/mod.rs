//! The game's side of each schema. Each module holds the code generated from one, and implements its `Host`.

pub mod boss;
pub mod goblin;
pub mod hunter;
pub mod player;
pub mod shooter;

use aicc_runtime::{Bindings, Dispatch, Fault, Time};
use glam::Vec2;

use crate::recording::Mind;
use crate::world::{Body, BodyId, World};

/// The distance to someone who is not there.
const FAR: f32 = 100.0;

/// The parts of a frame. All agents finish one before any starts the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Early,
    Think,
    Physics,
    Late,
}

/// A schema, and how the game drives its agents.
pub trait Role: Bindings + for<'w> Dispatch<Actor<'w>> + Clone + Send + Sync + 'static {
    /// Writes the blackboard, ticks, or runs a phase: whatever this role does in `stage`.
    fn run(stage: Stage, agent: Mind<'_, Self>, actor: &mut Actor<'_>, now: Time) -> Option<Fault>;
}

/// The host of one agent for one call: the world, as one body sees it.
///
/// Agents are kept outside the world, so a host can borrow all of it while its agent ticks.
pub struct Actor<'w> {
    pub id: BodyId,
    pub world: &'w mut World,
}

impl Actor<'_> {
    fn body(&self) -> &Body {
        &self.world[self.id]
    }

    fn body_mut(&mut self) -> &mut Body {
        &mut self.world[self.id]
    }

    fn distance_to_player(&self) -> f32 {
        self.world.player().map_or(FAR, |player| self.body().distance_to(player))
    }

    /// Zero while there is no player.
    fn way_to_player(&self) -> Vec2 {
        self.world.player().map_or(Vec2::ZERO, |player| self.body().way_to(player))
    }

    /// Whether the player was within `reach` and on the ground, and so was struck.
    fn strike_player(&mut self, reach: f32, damage: f32) -> bool {
        let victim = self.world.player().filter(|player| self.body().reaches(player, reach)).map(|player| player.id);
        victim.inspect(|&victim| self.world.hurt(victim, damage, self.id)).is_some()
    }
}
