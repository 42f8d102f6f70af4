//! Moving the objects that are characters and bodies.

#[cfg(feature = "dynamics")]
use playhouse_collision::Body;
use playhouse_collision::Character;
use playhouse_components::{Active, Context, Enabled, Entity, Result, World};
use playhouse_math::{BACK, Mat4, MatrixExt, ORIGIN, Quat, Transform, UP, Vec3, look_rotation};

use super::sync::PhysicsCopy;
use crate::error::Failures;
use crate::motion::travel;

/// The most seconds that a character moves for in one frame.
const LONGEST_MOVE: f32 = 1e6;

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
pub(super) fn same_rotation(a: &Quat, b: &Quat, tolerance: f32) -> bool {
    (a.coords - b.coords).amax().min((a.coords + b.coords).amax()) <= tolerance
}

pub(super) fn move_characters(world: &mut World, copy: &mut PhysicsCopy, dt: f32) -> Result {
    let walkers =
        world.query_ref::<(Entity, &Character)>().filter::<(Active, Enabled<Character>)>();
    let walkers: Vec<_> =
        walkers.into_iter().map(|(entity, character)| (entity, *character)).collect();
    if walkers.is_empty() {
        return Ok(());
    }
    let mut failures = Failures::default();
    for (entity, before) in walkers {
        // One that the collision world lacks is scaled to nothing, or was refused with an error.
        let Some(from) = copy.collision.transform(entity) else { continue };
        let mut character = before;
        match copy.collision.move_character_keeping_collider(
            entity,
            &mut character,
            dt.min(LONGEST_MOVE),
        ) {
            Ok(to) if to == from => {}
            Ok(to) => put(world, entity, &to)?,
            Err(error) => {
                // Stopping it keeps a bad velocity from failing every later frame too.
                character.walk(ORIGIN);
                failures.note(Err(error).with_context(|| world.describe(entity)));
            }
        }
        if character != before {
            *world.get_mut(entity)? = character;
        }
    }
    // Bodies that the characters pushed have new velocities.
    #[cfg(feature = "dynamics")]
    failures.note(copy_bodies(world, copy));
    failures.finish()
}

/// Brings the `Body` components up to date with the collision world.
#[cfg(feature = "dynamics")]
fn copy_bodies(world: &mut World, copy: &PhysicsCopy) -> Result {
    for (entity, body) in copy.collision.bodies() {
        if !world.is_paused(entity) && world.try_get(entity).is_some_and(|old: &Body| old != body) {
            *world.get_mut(entity)? = *body;
        }
    }
    Ok(())
}

/// Advances the bodies by one fixed step.
#[cfg(feature = "dynamics")]
pub(crate) fn step(world: &mut World, dt: f32) -> Result {
    super::with_copy(world, |world, copy| {
        copy.collision.step(dt)?;
        copy_bodies(world, copy)?;
        let collision = &copy.collision;
        let mut moved = Vec::new();
        for (entity, _) in collision.bodies().filter(|&(entity, _)| !world.is_paused(entity)) {
            let place = collision.transform(entity);
            // Writing to a child at rest would only add rounding.
            if let Some(place) = place.filter(|_| place != collision.interpolated(entity, 0.0)) {
                let depth = travel::lineage(world, entity).count();
                moved.push((depth, entity, place));
            }
        }
        // A child's place is relative to its parent's, so parents go first.
        moved.sort_by_key(|&(depth, ..)| depth);
        moved.iter().try_for_each(|(_, entity, place)| put(world, *entity, place))
    })
}
