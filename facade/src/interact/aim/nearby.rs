//! Finding the `Usable`s around a point, without visiting the rest.

use playhouse_components::{Entity, World};
use playhouse_math::{MatrixExt, Vec3};

use crate::interact::usable::Usable;
use crate::objects::nearby::{self, Spot};
use crate::objects::with_cache;

/// A cache of where the points of `Usable`s are.
pub(in crate::interact) type Nearby = nearby::Nearby<Usable, 4>;

pub(super) fn point_of(world: &World, entity: Entity) -> Option<Vec3> {
    Some(world.world_matrix(entity).ok()?.apply_to_point(world.try_get::<Usable>(entity)?.point))
}

pub(super) fn refresh(world: &mut World) {
    if world.count::<Usable>() > 0 {
        with_cache(world, |world, nearby: &mut Nearby| {
            nearby.catch_up(world, |_, it, matrix| Some(Spot::at(matrix.apply_to_point(it.point))))
        });
    }
}

/// Every `Usable` whose point is within about `radius`.
pub(super) fn around(world: &World, center: Vec3, radius: f32) -> Vec<Entity> {
    let nearby = world.try_resource::<Nearby>().filter(|_| world.count::<Usable>() > 0);
    nearby.map(|it| it.around(center, radius)).unwrap_or_default()
}
