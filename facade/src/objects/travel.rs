//! Moving an object in world space, whatever kind of thing moves it.

use playhouse_collision::Character;
#[cfg(feature = "dynamics")]
use playhouse_collision::{Body, BodyKind};
use playhouse_components::{Actor, EndReason, Entity, Result, World};
use playhouse_math::{ORIGIN, Vec3, VectorExt};

/// Where the object is in the world.
pub(crate) fn position(world: &World, object: Entity) -> Result<Vec3> {
    Ok(world.world_transform(object)?.position)
}

/// The object's owner, or else its parent.
pub(crate) fn above(world: &World, object: Entity) -> Option<Entity> {
    world.owner(object).or_else(|| world.parent(object))
}

/// An object, and each that it is a part of.
pub(crate) fn lineage(world: &World, object: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(object), |&below| above(world, below))
}

/// Puts the object at a point of the world. Under a parent with no size it stays where it is.
pub(crate) fn place(world: &mut World, object: Entity, point: Vec3) -> Result {
    if !point.is_finite() {
        return Err(format!("cannot move to {:?}, which is not finite", point.as_slice()).into());
    }
    let local = match above(world, object) {
        Some(parent) => match world.world_matrix(parent)?.try_inverse() {
            Some(inverse) => inverse.transform_point(&point.into()).coords,
            None => return Ok(()),
        },
        None => point,
    };
    if local.is_finite() && local != world.transform(object)?.position {
        world.transform_mut(object)?.position = local;
    }
    Ok(())
}

/// Whether collision moves the object along the ground, at the velocity that it is given.
pub(crate) fn walks(world: &World, object: Entity) -> bool {
    #[cfg(feature = "dynamics")]
    if world.try_get::<Body>(object).is_some_and(|body| body.kind == BodyKind::Dynamic) {
        return true;
    }
    world.has::<Character>(object)
}

/// Covers `displacement` in the `dt` seconds of this frame.
pub(crate) fn go(world: &mut World, object: Entity, displacement: Vec3, dt: f32) -> Result {
    if walks(world, object) {
        if dt > 0.0 {
            walk(world, object, displacement / dt);
        }
        return Ok(());
    }
    let from = position(world, object)?;
    if displacement == ORIGIN { Ok(()) } else { place(world, object, from + displacement) }
}

/// Stops what [`go`] set walking.
pub(crate) fn halt(world: &mut World, object: Entity) {
    if walks(world, object) {
        walk(world, object, ORIGIN);
    }
}

/// The end hook of a component that sets its object walking.
pub(crate) fn halt_when_removed<T>(_: &mut T, me: &mut Actor, reason: EndReason) -> Result {
    if reason == EndReason::Removed {
        let object = me.id();
        halt(me.world_mut(), object);
    }
    Ok(())
}

fn walk(world: &mut World, object: Entity, velocity: Vec3) {
    // Borrowing one that already goes at this velocity would keep it from resting.
    let differs = |old: Vec3| old.xz().map(f32::to_bits) != velocity.xz().map(f32::to_bits);
    if world.try_get::<Character>(object).is_some_and(|it| differs(it.walking()))
        && let Some(character) = world.try_get_mut::<Character>(object)
    {
        character.walk(velocity);
    }
    #[cfg(feature = "dynamics")]
    if world.try_get::<Body>(object).is_some_and(|it| differs(it.velocity))
        && let Some(body) = world.try_get_mut::<Body>(object)
    {
        body.walk(velocity);
    }
}
