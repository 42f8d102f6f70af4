//! Holding an interactor on its seat.

use playhouse_collision::Character;
use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{ObjectHandle, SeatView};
use playhouse_math::{UP, Vec3, axis_angle, float};
use serde::{Deserialize, Serialize};

use super::eye::eye;
use super::links::simulation_mut;
use crate::objects::put;
use crate::objects::travel;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seated {
    seat: (ObjectHandle, usize),
    /// The seat's yaw last frame, so that the sitter turns with it.
    yaw: f32,
    /// Where the entity goes on getting up, even if the seat is gone by then.
    standing: Vec3,
    /// How far the entity's origin is above its feet.
    height: f32,
}

/// Frees the seat of an interactor that ends, and lets its entity walk again.
pub(super) fn leave(world: &mut World, entity: Entity, actor: &str, was: Seated) -> Result {
    simulation_mut(world).stand(actor);
    if world.is_alive(entity) { get_up(world, entity, was) } else { Ok(()) }
}

fn get_up(world: &mut World, entity: Entity, was: Seated) -> Result {
    travel::place(world, entity, was.standing)?;
    set_walking(world, entity, true)
}

fn set_walking(world: &mut World, entity: Entity, on: bool) -> Result {
    if world.has::<Character>(entity) {
        world.set_component_enabled::<Character>(entity, on)?;
    }
    Ok(())
}

/// Puts an entity on its seat, keeps it there or gets it up, and returns how it sits now.
pub(super) fn update(
    world: &mut World,
    entity: Entity,
    was: Option<Seated>,
    seat: Option<&SeatView>,
) -> Result<Option<Seated>> {
    let Some(seat) = seat else {
        return was.map_or(Ok(()), |was| get_up(world, entity, was)).map(|()| None);
    };
    let now = hold(world, entity, was, seat)?;
    if was.is_none() {
        set_walking(world, entity, false)?;
    }
    Ok(Some(now))
}

fn hold(world: &mut World, entity: Entity, was: Option<Seated>, view: &SeatView) -> Result<Seated> {
    let (seat, pose) = ((view.seat.object(), view.seat.index()), world.world_transform(entity)?);
    let height = match (was, world.try_get::<Character>(entity)) {
        (Some(was), _) => was.height,
        (None, Some(body)) => body.radius + body.height / 2.0 + 0.02,
        (None, None) => pose.position.y - view.exit.y,
    };
    let facing = || float::atan2(-pose.forward().x, -pose.forward().z);
    let turn = view.yaw - was.filter(|was| was.seat == seat).map_or_else(facing, |was| was.yaw);
    if turn != 0.0 {
        put(world, entity, &pose.with_rotation(axis_angle(UP, turn) * pose.rotation))?;
    }
    let offset = view.eye - eye(world, entity)?.position;
    if offset.norm() > 1e-5 {
        travel::place(world, entity, pose.position + offset)?;
    }
    Ok(Seated { seat, yaw: view.yaw, standing: view.exit + UP * height, height })
}
