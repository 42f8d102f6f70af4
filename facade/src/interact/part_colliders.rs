//! Which colliders move with which part.

use playhouse_collision::Collider;
use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{MemberHandle, PartSpec};

use super::links::{find_entity, simulation};
use super::object::Interactive;
use super::riders::OnPart;
use crate::objects::lineage;

/// The interactive object that a collider belongs to.
pub(super) fn object_of(world: &World, collider: Entity) -> Option<&Interactive> {
    lineage(world, collider).find_map(|it| world.try_get(it))
}

pub(super) fn part_of(world: &World, collider: Entity) -> Option<MemberHandle<PartSpec>> {
    let (object, sim) = (object_of(world, collider)?, simulation(world));
    let mut below = lineage(world, collider).take_while(|&it| !world.has::<Interactive>(it));
    let part = match below.find_map(|it| world.try_get::<OnPart>(it)) {
        Some(rider) => &rider.part,
        None => object.solids.part_of(collider, sim.get(object.handle?)?.spec())?,
    };
    sim.find((object.handle?, part)).ok()
}

pub(super) fn of_part(world: &World, part: MemberHandle<PartSpec>) -> Result<Vec<Entity>> {
    let below = world.descendants(find_entity(world, part.object())?);
    Ok(below.filter(|&it| world.has::<Collider>(it) && part_of(world, it) == Some(part)).collect())
}
