//! Moving the objects that are characters and bodies.

#[cfg(feature = "dynamics")]
use playhouse_collision::Body;
use playhouse_collision::Character;
use playhouse_components::{Active, Context, Enabled, Entity, Result, World};
use playhouse_math::{MatrixExt, ORIGIN, Transform};

use super::mirror::Mirror;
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
        rotation = world.world_transform(parent)?.rotation.inverse() * rotation;
    }
    let old = world.transform(entity)?;
    if (old.position, old.rotation) != (position, rotation) {
        *world.transform_mut(entity)? = Transform { position, rotation, ..old };
    }
    Ok(())
}

pub(super) fn move_characters(world: &mut World, mirror: &mut Mirror, dt: f32) -> Result {
    let walkers =
        world.query_ref::<(Entity, &Character)>().filter::<(Active, Enabled<Character>)>();
    let walkers: Vec<_> =
        walkers.into_iter().map(|(entity, character)| (entity, *character)).collect();
    if walkers.is_empty() {
        return Ok(());
    }
    let mut failures = Failures::default();
    for (entity, before) in walkers {
        // One with no twin has been shrunk to nothing, or was reported when it was refused.
        let Some(from) = mirror.collision.transform(entity) else { continue };
        let mut character = before;
        match mirror.collision.move_character(entity, &mut character, dt.min(LONGEST_MOVE)) {
            Ok(to) if to == from => {}
            Ok(to) => put(world, entity, &to)?,
            Err(error) => {
                // A bad velocity is reported once.
                character.walk(ORIGIN);
                failures.note(Err(error).with_context(|| world.describe(entity)));
            }
        }
        if character != before {
            *world.get_mut(entity)? = character;
        }
    }
    // Characters push bodies.
    #[cfg(feature = "dynamics")]
    failures.note(copy_bodies(world, mirror));
    failures.finish()
}

/// Brings the `Body` components up to date with their twins.
#[cfg(feature = "dynamics")]
fn copy_bodies(world: &mut World, mirror: &Mirror) -> Result {
    for (entity, body) in mirror.collision.bodies() {
        if !world.is_paused(entity) && world.try_get(entity).is_some_and(|old: &Body| old != body) {
            *world.get_mut(entity)? = *body;
        }
    }
    Ok(())
}

/// Advances the bodies by one fixed step.
#[cfg(feature = "dynamics")]
pub(crate) fn step(world: &mut World, dt: f32) -> Result {
    super::with_mirror(world, |world, mirror| {
        mirror.collision.step(dt)?;
        copy_bodies(world, mirror)?;
        let collision = &mirror.collision;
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
