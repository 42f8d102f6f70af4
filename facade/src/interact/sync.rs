//! Keeping each object of the simulation and its entity in step.

use std::collections::BTreeSet;

use playhouse_components::{Context, Entity, Result, World, WorldMatrices};
use playhouse_interactables::{ObjectHandle, Placement};
use playhouse_kernel::Failures;
use playhouse_math::Transform;

use super::extras::Extras;
use super::links::{Links, entity_of, simulation, simulation_mut};
use super::object::{Interactive, placement_of};
use super::riders;
use crate::objects::travel;

fn transform_of(placement: Placement) -> Transform {
    Transform::at(placement.position).with_rotation(placement.rotation())
}

/// Finds the entities that have moved. It is not saved: after a load it lists every entity, and
/// those that are where their objects are need nothing.
struct Moves {
    matrices: WorldMatrices,
    /// The entities that were put back last frame. A tween or a spinning parent tilts one anew
    /// every frame, and that is one mistake with one error.
    refused: BTreeSet<Entity>,
}

/// Moves the objects whose entities have moved.
pub(super) fn update_placements(world: &mut World) -> Result {
    if world.count::<Interactive>() == 0 {
        return Ok(());
    }
    let Moves { mut matrices, refused: reported } = world
        .remove_resource()
        .unwrap_or_else(|| Moves { matrices: WorldMatrices::new(), refused: BTreeSet::new() });
    matrices.update(world);
    let is_ours = |entity: &Entity| world.has::<Interactive>(*entity);
    let mut moved: Vec<_> = matrices.changed().iter().copied().filter(is_ours).collect();
    moved.sort_unstable();
    let (mut failures, mut refused) = (Failures::default(), BTreeSet::new());
    for entity in moved {
        let followed = follow(world, entity);
        if followed.is_err() {
            refused.insert(entity);
        }
        if !reported.contains(&entity) {
            failures
                .note(followed.with_context(|| format!("cannot move {}", world.describe(entity))));
        }
    }
    world.insert_resource(Moves { matrices, refused });
    failures.finish()
}

fn follow(world: &mut World, entity: Entity) -> Result {
    let (matrix, it) = (world.world_matrix(entity)?, world.get::<Interactive>(entity)?);
    let live = it.handle.filter(|&handle| simulation(world).get(handle).is_some());
    let (Some(handle), before) = (live.filter(|_| matrix != it.agreed.1), it.agreed.0) else {
        return Ok(());
    };
    let moved = placement_of(&matrix).and_then(|placement| {
        simulation_mut(world).move_object(handle, placement)?;
        world.get_mut::<Interactive>(entity)?.agreed = (placement, matrix);
        Ok(())
    });
    if moved.is_err() {
        place(world, entity, before)?;
    }
    moved
}

/// Puts an entity where its object is.
fn place(world: &mut World, entity: Entity, placement: Placement) -> Result {
    let above = travel::above(world, entity).map(|parent| world.world_matrix(parent));
    *world.transform_mut(entity)? = match above.transpose()?.and_then(|matrix| matrix.try_inverse())
    {
        Some(inverse) => Transform::from_matrix(&(inverse * placement.matrix())),
        None => transform_of(placement),
    };
    world.get_mut::<Interactive>(entity)?.agreed = (placement, world.world_matrix(entity)?);
    Ok(())
}

/// Spawns, updates and destroys entities to match what has changed in the simulation.
pub(super) fn update_entities(world: &mut World) -> Result {
    let mut failures = Failures::default();
    for handle in simulation_mut(world).drain_changed() {
        failures.note(refresh(world, handle));
    }
    let sim = simulation(world);
    if let Some(links) =
        world.try_resource::<Links>().filter(|links| links.entities.len() != sim.len())
    {
        let gone = links.entities.iter().filter(|(handle, _)| sim.get(**handle).is_none());
        for entity in gone.map(|(_, &entity)| entity).collect::<Vec<_>>() {
            failures.note(world.destroy(entity));
        }
    }
    failures.finish()
}

fn refresh(world: &mut World, handle: ObjectHandle) -> Result {
    let Some(object) = simulation(world).get(handle) else { return Ok(()) };
    let placement = object.placement();
    let Some(entity) = entity_of(world, handle) else {
        let list = (Interactive::of(object), transform_of(placement), object.id().to_owned());
        let entity = world.spawn(list)?.id();
        return give_extras(world, entity, handle);
    };
    let type_name = object.spec().type_name.clone();
    // Writing to the component is also what tells the scenery to draw the object again.
    let it = world.get_mut::<Interactive>(entity)?;
    it.type_name = type_name;
    let (mut solids, moved) = (std::mem::take(&mut it.solids), it.agreed.0 != placement);
    let updated = solids.update(world, entity, handle);
    world.get_mut::<Interactive>(entity)?.solids = solids;
    if moved {
        place(world, entity, placement)?;
    }
    updated.and(riders::update(world, entity, handle)).and(give_extras(world, entity, handle))
}

fn give_extras(world: &mut World, entity: Entity, handle: ObjectHandle) -> Result {
    let Some(object) = simulation(world).get(handle) else { return Ok(()) };
    if world.try_get::<Interactive>(entity).is_none_or(|it| it.extras.is_of(object.spec())) {
        return Ok(());
    }
    let (new, id) = (Extras::of(object.spec()), object.id().to_owned());
    let old = std::mem::replace(&mut world.get_mut::<Interactive>(entity)?.extras, new.clone());
    new.apply(world, entity, &old).with_context(|| format!("cannot give {id:?} its components"))
}
