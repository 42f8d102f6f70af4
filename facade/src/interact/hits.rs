//! Damage to vulnerable objects from projectiles, blasts and thrown bodies.

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{Interactables, PartSpec, PlacedObject};
use playhouse_math::Vec3;

use super::links::{entity_of, simulation, simulation_mut};
use super::part_colliders::{object_of, part_of};
use crate::{Blast, Struck};

fn can_be_hurt(world: &World, object: &PlacedObject) -> bool {
    !object.spec().damage.is_empty()
        && simulation(world).is_vulnerable(object.handle()).unwrap_or(false)
        && entity_of(world, object.handle()).is_some_and(|entity| world.is_enabled(entity))
}

/// The damage target that a hit on a part, or else on the body, goes to: that part's, or else the
/// object's own, or else the first that is no part.
fn target_of<'o>(object: &'o PlacedObject, part: Option<&PartSpec>) -> Option<&'o str> {
    let spec = object.spec();
    let targets = || spec.damage.iter().map(|it| it.target.as_str());
    (targets().find(|&it| part.is_some_and(|part| part.id == it)))
        .or_else(|| targets().find(|&it| it == "self"))
        .or_else(|| targets().find(|&it| spec.parts.iter().all(|part| part.id != it)))
}

/// Damages the object that a collider belongs to, and says whether it could be damaged.
pub(super) fn strike(world: &mut World, collider: Entity, damage: f32) -> Result<bool> {
    let sim = simulation(world);
    let object = object_of(world, collider).and_then(|it| sim.get(it.handle()?));
    let Some(object) = object.filter(|it| damage > 0.0 && can_be_hurt(world, it)) else {
        return Ok(false);
    };
    let part = part_of(world, collider).and_then(|part| sim.member(part).ok());
    let Some(target) = target_of(object, part).map(str::to_owned) else { return Ok(false) };
    let handle = object.handle();
    simulation_mut(world).damage(handle, &target, damage)?;
    Ok(true)
}

pub(super) fn on_struck(world: &mut World, hit: &Struck) -> Result {
    hit.collider.map_or(Ok(()), |collider| strike(world, collider, hit.damage).map(drop))
}

/// How far a point is from a damage target: from the nearest solid that counts for it, or from
/// its middle.
fn distance(sim: &Interactables, object: &PlacedObject, target: &str, from: Vec3) -> Result<f32> {
    let solids = sim.colliders_of(object.handle())?.into_iter().filter(|solid| {
        target_of(object, solid.part.and_then(|part| sim.member(part).ok())) == Some(target)
    });
    let gaps = solids.map(|solid| {
        let local = solid.rotation.inverse() * (from - solid.center);
        (local.abs() - solid.half).sup(&Vec3::zeros()).norm()
    });
    Ok(gaps.fold((sim.damage_position(object.handle(), target)? - from).norm(), f32::min))
}

pub(super) fn on_blast(world: &mut World, blast: &Blast) -> Result {
    if blast.damage <= 0.0 {
        return Ok(());
    }
    let (sim, mut hits) = (simulation(world), Vec::new());
    for object in
        sim.damageable_near(blast.center, blast.radius).filter(|it| can_be_hurt(world, it))
    {
        for target in object.spec().damage.iter().map(|it| &it.target) {
            let share = distance(sim, object, target, blast.center)? / blast.radius;
            if share <= 1.0 {
                let damage = blast.damage * (1.0 - blast.falloff * share);
                hits.push((object.handle(), target.clone(), damage));
            }
        }
    }
    for (object, target, damage) in hits {
        simulation_mut(world).damage(object, &target, damage)?;
    }
    Ok(())
}
