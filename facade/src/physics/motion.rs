//! Moving the objects that are characters and bodies.

#[cfg(feature = "dynamics")]
use playhouse_collision::Body;
use playhouse_collision::Character;
use playhouse_components::{Active, Context, Enabled, Entity, Result, World};
use playhouse_math::ORIGIN;

use super::sync::PhysicsCopy;
use crate::objects::put;
use playhouse_kernel::Failures;

/// The most seconds that a character moves for in one frame.
const LONGEST_MOVE: f32 = 1e6;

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
    if copy.collision.is_at_rest() {
        return Ok(());
    }
    for (entity, body) in copy.collision.bodies() {
        if !world.is_paused(entity) && world.try_get(entity).is_some_and(|old: &Body| old != body) {
            *world.get_mut(entity)? = *body;
        }
    }
    Ok(())
}

/// Advances the bodies by one fixed step.
#[cfg(feature = "dynamics")]
pub(super) fn step(world: &mut World, dt: f32) -> Result {
    use super::joints;

    let overloaded = super::with_copy(world, |world, copy| {
        joints::copy_in(world, copy)?;
        copy.collision.step(dt)?;
        if copy.collision.is_at_rest() {
            return Ok(Vec::new());
        }
        joints::copy_out(world, &copy.collision)?;
        copy_bodies(world, copy)?;
        let collision = &copy.collision;
        let mut moved = Vec::new();
        for (entity, _) in collision.bodies().filter(|&(entity, _)| !world.is_paused(entity)) {
            let place = collision.transform(entity);
            // Writing to a child at rest would only add rounding.
            if let Some(place) = place.filter(|_| place != collision.interpolated(entity, 0.0)) {
                let depth = crate::objects::lineage(world, entity).count();
                moved.push((depth, entity, place));
            }
        }
        // A child's place is relative to its parent's, so parents go first.
        moved.sort_by_key(|&(depth, ..)| depth);
        moved.iter().try_for_each(|(_, entity, place)| put(world, *entity, place))?;
        Ok(collision.newly_broken_joints().collect())
    })?;
    joints::announce_breaks(world, overloaded)
}
