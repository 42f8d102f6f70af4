//! What distance, direction and walls do to a sound.

use playhouse_collision::{Character, ColliderRef, CollisionFilter};
use playhouse_components::{Entity, World};
use playhouse_math::{Ray, Transform, UP, Vec3, float};

use super::playback::Playback;
use crate::objects::travel::{lineage, walks};
use crate::{CollisionExt, View};

/// The channel that sound travels on. A collider that ignores it muffles nothing.
const CHANNEL: &str = "sound";
/// How far a sound that is straight to one side moves to that ear. At 1 the other would hear nothing.
const WIDEST_PAN: f32 = 0.9;
/// Nearer than this many metres a sound moves to the middle, so that it does not jump across.
const HEAD: f32 = 0.5;
/// A sound may be this many metres into a collider, as a footstep is into the floor.
const SKIN: f32 = 0.15;
/// Sound bends round what ends within this many metres of its straight way.
const BEND: f32 = 0.7;
/// How muffled a sound is that has to bend, and one behind several walls. Behind one it is 1.
const BENT: f32 = 0.3;
const THICKEST: f32 = 1.5;
/// The share of a sound's volume that one wall lets through, and the frequency above which it dulls.
const THROUGH_A_WALL: f32 = 0.35;
const WALL_HERTZ: f32 = 900.0;
const OPEN_HERTZ: f32 = 24_000.0;

/// The ears, which are where the view is.
pub(super) struct Listener {
    pub pose: Transform,
}

impl Listener {
    pub fn of(world: &World) -> Self {
        let pose = world.try_resource::<View>().map(|view| view.transform);
        Self { pose: pose.filter(Transform::is_finite).unwrap_or(Transform::IDENTITY) }
    }

    /// A point of the world in the listener's own space.
    pub fn beside(&self, point: Vec3) -> Vec3 {
        self.pose.rotation.inverse() * (point - self.pose.position)
    }

    /// How muffled a sound from `point` is, from 0 to [`THICKEST`].
    pub fn muffling(&self, world: &World, point: Vec3, object: Option<Entity>) -> f32 {
        let ears = self.pose.position;
        // A body carries its parts' sounds as its own, but a level's walls do not.
        let is_own = |it: Entity| {
            object.is_some_and(|object| {
                it == object
                    || world.owner(object) == Some(it)
                    || (walks(world, it) && lineage(world, object).any(|above| above == it))
            })
        };
        let solids = || {
            let muffles =
                |it: ColliderRef<Entity>| !world.has::<Character>(it.owner) && !is_own(it.owner);
            CollisionFilter::new().on_channel(CHANNEL).solid_only().matching(muffles)
        };
        let Some(way) = (point - ears).try_normalize(SKIN) else { return 0.0 };
        let hits = world.raycast_all(Ray::new(ears, way), (point - ears).norm() - SKIN, &solids());
        // A camera that has strayed into a collider hears as if that were not there.
        let (around, walls) = hits.split_at(hits.partition_point(|hit| hit.distance <= 0.0));
        let Some(first) = walls.first() else { return 0.0 };

        let others = solids().matching(|it| around.iter().all(|hit| hit.collider != it.collider));
        let is_clear = |from: Vec3, to: Vec3, spare: f32| {
            (to - from).try_normalize(1e-4).is_none_or(|way| {
                world.raycast(Ray::new(from, way), (to - from).norm() - spare, &others).is_none()
            })
        };
        let side = way.cross(&UP).try_normalize(0.1).unwrap_or_else(Vec3::x);
        let before_it = ears + way * (first.distance - 0.05).max(0.0);
        let mut corners =
            [side, -side, side.cross(&way)].into_iter().map(|it| before_it + it * BEND);
        if corners.any(|corner| is_clear(corner, point, SKIN) && is_clear(ears, corner, 0.0)) {
            return BENT;
        }
        if walls.len() > 1 { THICKEST } else { 1.0 }
    }
}

/// The share of its volume that a sound keeps at this distance: half for each doubling, and eased
/// to nothing at the end of its range.
pub(super) fn falloff(distance: f32, Playback { near, far, .. }: &Playback) -> f32 {
    if distance <= *near {
        return 1.0;
    }
    let gone = (distance - near) / (far - near);
    if gone < 1.0 { near / distance * (1.0 - gone * gone) } else { 0.0 }
}

/// The gains of the two ears for a point in the listener's space. Their power is the same all round.
pub(super) fn pan(point: Vec3) -> [f32; 2] {
    let right = WIDEST_PAN * point.x / point.norm().max(HEAD);
    [(1.0 - right).sqrt(), (1.0 + right).sqrt()]
}

/// The gain, and the frequency above which it is dulled, of a sound that is this muffled.
pub(super) fn muffled(muffling: f32) -> (f32, Option<f32>) {
    if muffling <= 0.0 {
        return (1.0, None);
    }
    let cutoff = OPEN_HERTZ * float::powf(WALL_HERTZ / OPEN_HERTZ, muffling.sqrt());
    (float::powf(THROUGH_A_WALL, muffling), Some(cutoff))
}
