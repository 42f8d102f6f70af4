//! Gaining and losing speed.

use playhouse_collision::Character;
use playhouse_math::Vec3;

/// Walks a character for `dt` seconds, while its `velocity` changes towards `wish` at `rate` m/s².
pub(super) fn accelerate(
    body: &mut Character,
    velocity: &mut Vec3,
    wish: Vec3,
    rate: f32,
    dt: f32,
) {
    let (end, mean) = approach(without_blocked_part(*velocity, wish, body), wish, rate, dt);
    body.walk(mean);
    *velocity = end;
}

/// Changes a velocity towards `wish` at `rate` m/s² for `dt` seconds. Returns where it ends, and
/// its mean over that time, which covers the same ground however time is cut into frames.
fn approach(from: Vec3, wish: Vec3, rate: f32, dt: f32) -> (Vec3, Vec3) {
    let (gap, change) = (from.metric_distance(&wish), rate * dt);
    if change == 0.0 {
        (from, from)
    } else if gap <= change {
        (wish, wish + (from - wish) * (gap / change / 2.0))
    } else {
        let to = from + (wish - from) * (change / gap);
        (to, (from + to) / 2.0)
    }
}

/// Drops the speed that a wall has been taking, once the player stops pushing that way. Otherwise it
/// would have to brake from a speed that it never had, and would seem to stick.
fn without_blocked_part(velocity: Vec3, wish: Vec3, body: &Character) -> Vec3 {
    let lost = body.walking() + body.momentum() - body.velocity();
    let lost = Vec3::new(lost.x, 0.0, lost.z);
    match lost.try_normalize(0.1) {
        Some(into) if wish.dot(&into) <= 0.0 => {
            velocity - into * velocity.dot(&into).clamp(0.0, lost.norm())
        }
        _ => velocity,
    }
}
