//! Holding an interactor on its seat.

use playhouse_collision::Character;
use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{ObjectHandle, SeatView};
use playhouse_math::{UP, Vec3, axis_angle, float};
use serde::{Deserialize, Serialize};

use super::{InteractExt, Interactor, interactor};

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

pub(super) fn update(world: &mut World) -> Result {
    for entity in interactor::active(world) {
        let me = world.get::<Interactor>(entity)?;
        let (was, seat) = (me.seated, world.interactables().seat_of(&me.actor));
        let now = match (was, seat) {
            (None, None) => continue,
            (_, Some(seat)) => Some(hold(world, entity, was, &seat)?),
            (Some(was), None) => {
                world.transform_mut(entity)?.position = was.standing;
                None
            }
        };
        if was.is_some() != now.is_some() && world.has::<Character>(entity) {
            world.set_component_enabled::<Character>(entity, now.is_none())?;
        }
        world.get_mut::<Interactor>(entity)?.seated = now;
    }
    Ok(())
}

fn hold(world: &mut World, entity: Entity, was: Option<Seated>, view: &SeatView) -> Result<Seated> {
    let (seat, pose) = ((view.seat.object(), view.seat.index()), world.transform(entity)?);
    let height = match (was, world.try_get::<Character>(entity)) {
        (Some(was), _) => was.height,
        (None, Some(body)) => body.radius + body.height / 2.0 + 0.02,
        (None, None) => pose.position.y - view.exit.y,
    };
    let facing = || float::atan2(-pose.forward().x, -pose.forward().z);
    let turn = view.yaw - was.filter(|was| was.seat == seat).map_or_else(facing, |was| was.yaw);
    if turn != 0.0 {
        world.transform_mut(entity)?.rotation = axis_angle(UP, turn) * pose.rotation;
    }
    let offset = view.eye - interactor::eye(world, entity)?.position;
    if offset.norm() > 1e-5 {
        world.transform_mut(entity)?.position += offset;
    }
    Ok(Seated { seat, yaw: view.yaw, standing: view.exit + UP * height, height })
}
