//! Moving the objects that are characters and bodies.

use std::ops::Bound::{Excluded, Unbounded};

#[cfg(feature = "dynamics")]
use playhouse_collision::Body;
use playhouse_collision::Character;
use playhouse_components::{Context, Entity, Result, World};
use playhouse_math::ORIGIN;

use super::sync::PhysicsCopy;
use crate::objects::{is_switched_on, put};
use playhouse_kernel::Failures;

/// The most seconds that a character moves for in one frame.
const LONGEST_MOVE: f32 = 1e6;

/// Moves the characters in order, but for those that stand still.
pub(super) fn move_characters(world: &mut World, copy: &mut PhysicsCopy, dt: f32) -> Result {
    let (mut failures, mut after, mut any_moved) = (Failures::default(), Unbounded, false);
    loop {
        // One that has just moved may have come up to one that is later in the order.
        copy.walkers.extend(copy.collision.take_disturbed_characters());
        let Some(&entity) = copy.walkers.range((after, Unbounded)).next() else { break };
        after = Excluded(entity);
        if !is_switched_on::<Character>(world, entity) {
            copy.walkers.remove(&entity);
        } else if world.is_active(entity) {
            any_moved = true;
            failures.note(move_character(world, copy, entity, dt));
        }
    }
    if any_moved {
        // Bodies that the characters pushed have new velocities.
        #[cfg(feature = "dynamics")]
        failures.note(copy_bodies(world, copy));
    }
    failures.finish()
}

fn move_character(world: &mut World, copy: &mut PhysicsCopy, entity: Entity, dt: f32) -> Result {
    // One that the collision world lacks is scaled to nothing, or was refused with an error.
    let Some(from) = copy.collision.transform(entity) else { return Ok(()) };
    let before = *world.get::<Character>(entity)?;
    let mut character = before;
    let moved = copy.collision.move_character_keeping_collider(
        entity,
        &mut character,
        dt.min(LONGEST_MOVE),
    );
    match &moved {
        Ok(to) if *to != from => put(world, entity, to)?,
        // A move of no length does not look at what the character has been told.
        Ok(_) if dt >= 1e-6 && copy.collision.is_standing_still(entity) => {
            copy.walkers.remove(&entity);
        }
        Ok(_) => {}
        // Stopping it keeps a bad velocity from failing every later frame too.
        Err(_) => character.walk(ORIGIN),
    }
    if character != before {
        *world.get_mut(entity)? = character;
    }
    moved.map(drop).with_context(|| world.describe(entity))
}

/// Brings the `Body` components up to date with the collision world.
#[cfg(feature = "dynamics")]
fn copy_bodies(world: &mut World, copy: &PhysicsCopy) -> Result {
    for (entity, body) in copy.collision.restless_bodies() {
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

    let breaks = super::with_copy(world, |world, copy| {
        joints::copy_in(world, copy)?;
        copy.collision.step(dt)?;
        joints::copy_out(world, &copy.collision, copy.collision.restless_joints())?;
        copy_bodies(world, copy)?;
        let collision = &copy.collision;
        let mut moved = Vec::new();
        for (entity, _) in
            collision.restless_bodies().filter(|&(entity, _)| !world.is_paused(entity))
        {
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
        joints::find_breaks(world, copy)
    })?;
    joints::announce_breaks(world, breaks)
}
