//! Barrels stop sight and shots, but not feet.

use glam::{Vec2, vec2};

pub const BARRELS: [Vec2; 6] =
    [vec2(8.0, 4.0), vec2(18.0, 6.0), vec2(28.0, 4.0), vec2(8.0, 16.0), vec2(18.0, 14.0), vec2(28.0, 16.0)];
const RADIUS: f32 = 0.8;

/// Whether no barrel stands between two spots.
pub fn is_clear(from: Vec2, to: Vec2) -> bool {
    let (way, length) = ((to - from).normalize_or_zero(), from.distance(to));
    BARRELS.iter().all(|&barrel| barrel.distance(from + way * (barrel - from).dot(way).max(0.0).min(length)) > RADIUS)
}
