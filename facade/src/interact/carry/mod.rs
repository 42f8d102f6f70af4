//! Picking up, carrying, turning, dropping and throwing bodies.
//!
//! A carried body stays dynamic. Before each fixed step its velocity is steered towards a place in
//! front of the eye, so the solver still stops it at walls.

#[cfg(feature = "dynamics")]
mod grip;
#[cfg(feature = "dynamics")]
mod hands;
#[cfg(feature = "dynamics")]
mod portable;
#[cfg(feature = "dynamics")]
mod steering;
#[cfg(feature = "dynamics")]
mod thrown;

use playhouse_collision::Collider;
use playhouse_components::{Entity, World};
use playhouse_math::Aabb;

#[cfg(not(feature = "dynamics"))]
pub(super) use self::without_bodies::*;
#[cfg(feature = "dynamics")]
pub(super) use self::{
    grip::{check_free, grab, is_offered, is_too_heavy, let_go, throw},
    hands::{actions, held, holder_of},
    portable::{any_portable, is_portable, name_of},
    steering::{check_grips, room_for, steer, turn},
    thrown::Thrown,
};
#[cfg(feature = "dynamics")]
pub use self::{
    hands::{Grabbed, Hands, LetGo, LetGoReason},
    portable::Portable,
};
use crate::CollisionExt;

/// The box around the colliders of an object, less its triggers unless it has nothing else.
pub(super) fn bounds(world: &World, object: Entity) -> Option<Aabb> {
    let around = |triggers: bool| {
        let parts = std::iter::once(object).chain(world.descendants(object));
        let parts = parts
            .filter(|&it| world.try_get::<Collider>(it).is_some_and(|it| it.trigger == triggers));
        parts.filter_map(|it| world.collider_bounds(it)).reduce(|a, b| a.union(&b))
    };
    around(false).or_else(|| around(true))
}

/// With no rigid bodies, nothing is ever carried.
#[cfg(not(feature = "dynamics"))]
mod without_bodies {
    use playhouse_components::{Entity, World};

    pub fn held(_: &World, _: Entity) -> Option<Entity> {
        None
    }

    pub fn holder_of(_: &World, _: Entity) -> Option<Entity> {
        None
    }

    pub fn name_of(_: &World, _: Entity) -> Option<&str> {
        None
    }

    pub fn any_portable(_: &World) -> bool {
        false
    }

    pub fn is_portable(_: &World, _: Entity) -> bool {
        false
    }

    pub fn is_offered(_: &World, _: Entity, _: Entity) -> bool {
        false
    }

    pub fn is_too_heavy(_: &World, _: Entity, _: Entity) -> bool {
        false
    }
}
