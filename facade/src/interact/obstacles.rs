//! Whether a body or a character is in the way of a moving part.

use playhouse_collision::{ColliderRef, ColliderShape, CollisionFilter};
use playhouse_components::{Entity, World};
use playhouse_interactables::{ColliderBox, PartStep};
use playhouse_math::{Transform, Vec3, VectorExt};

use super::links::entity_of;
use crate::CollisionExt;
use crate::objects::travel;

/// A part stops this many metres short, so that it never presses on what stops it. It is less
/// than the gap that a character keeps, so a part can slide past one.
const GAP: f32 = 0.003;
/// A part that already touches something goes on unless the cosine between its motion and the way
/// to that thing is over this. So it can move away, or slide under a load.
const HEAD_ON: f32 = 0.3;

pub(super) fn is_in_the_way(world: &World, step: &PartStep<'_>) -> bool {
    let Some(object) = entity_of(world, step.handle).filter(|&it| world.is_enabled(it)) else {
        return false;
    };
    let moves = |it: ColliderRef<Entity>| travel::walks(world, it.owner);
    let movers = CollisionFilter::new().solid_only().ignore(object).matching(moves);
    let touched = |solid: &ColliderBox| {
        let size = solid.half.add_scalar(GAP) * 2.0;
        let place = Transform::at(solid.center).with_rotation(solid.rotation);
        world.overlap_shape(&ColliderShape::Cuboid { size }, place, &movers)
    };
    step.before.iter().zip(step.after).any(|(before, after)| {
        touched(after).into_iter().any(|other| {
            let middle = world.collider_bounds(other.collider).map(|bounds| bounds.center());
            !touched(before).contains(&other)
                || middle.is_some_and(|it| approaches(before, after, it))
        })
    })
}

/// Whether the point of a box that is nearest to `point` moves towards it.
fn approaches(before: &ColliderBox, after: &ColliderBox, point: Vec3) -> bool {
    let local =
        (before.rotation.inverse() * (point - before.center)).sup(&-before.half).inf(&before.half);
    let share = local.component_div(&before.half.sup(&Vec3::repeat(1e-6)));
    let [from, to] =
        [before, after].map(|it| it.center + it.rotation * share.component_mul(&it.half));
    (to - from).normalize_or_zero().dot(&(point - from).normalize_or_zero()) > HEAD_ON
}
