//! Giving an object a position and rotation in world space, whatever parents it has.

use playhouse_components::{Entity, Result, World};
use playhouse_math::{BACK, Mat4, MatrixExt, Quat, Transform, UP, Vec3, look_rotation};

use super::travel;

/// Gives `entity` the position and rotation of `place`, which is in world space.
pub(crate) fn put(world: &mut World, entity: Entity, place: &Transform) -> Result {
    let (mut position, mut rotation) = (place.position, place.rotation);
    if let Some(parent) = travel::above(world, entity) {
        let Some(inverse) = world.world_matrix(parent)?.try_inverse() else { return Ok(()) };
        position = inverse.apply_to_point(position);
        rotation = local_rotation(world, entity, parent, rotation)?;
    }
    let old = world.transform(entity)?;
    if (old.position, old.rotation) != (position, rotation) {
        *world.transform_mut(entity)? = Transform { position, rotation, ..old };
    }
    Ok(())
}

/// The rotation that `entity` needs, under `parent`, for its world rotation to be `wanted`.
fn local_rotation(world: &World, entity: Entity, parent: Entity, wanted: Quat) -> Result<Quat> {
    let simple = world.world_transform(parent)?.rotation.inverse() * wanted;
    let scale = world.transform(entity)?.scale;
    let exact = if world.owner(entity).is_none() {
        rotation_through(&world.world_matrix(parent)?, scale, wanted)
    } else if let Some(above) = travel::above(world, parent) {
        // An attachment turns with its owner, and the owner's scale is applied along with its own.
        let owner = world.transform(parent)?;
        let scale = owner.scale.component_mul(&scale);
        rotation_through(&world.world_matrix(above)?, scale, wanted)
            .map(|together| owner.rotation.inverse() * together)
    } else {
        None
    };
    // Where nothing is mirrored or stretched the two agree, and replays have the simple one's bits.
    Ok(exact.filter(|exact| !same_rotation(exact, &simple, 5e-5)).unwrap_or(simple))
}

/// The rotation that, with `scale`, comes out of the matrix `parent` as `wanted`.
///
/// A world rotation is read from where a matrix takes the Z axis and then the Y axis, so this
/// takes those two back through the matrix. That holds for mirrors and uneven scales alike.
fn rotation_through(parent: &Mat4, scale: Vec3, wanted: Quat) -> Option<Quat> {
    let inverse = parent.try_inverse()?;
    let local = |axis: Vec3, factor: f32| {
        (inverse.apply_to_vector(wanted * axis) * factor.signum()).try_normalize(0.0)
    };
    let rotation = look_rotation(-local(BACK, scale.z)?, local(UP, scale.y)?);
    rotation.coords.iter().all(|it| it.is_finite()).then_some(rotation)
}

/// Whether no part of two quaternions differs by more than `tolerance`, whatever their signs.
pub(crate) fn same_rotation(a: &Quat, b: &Quat, tolerance: f32) -> bool {
    (a.coords - b.coords).amax().min((a.coords + b.coords).amax()) <= tolerance
}
