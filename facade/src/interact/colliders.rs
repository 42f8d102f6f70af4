//! An object's solid boxes, as attachments with colliders.

use std::collections::BTreeMap;

use playhouse_collision::{Collider, ColliderRef, CollisionFilter};
use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{Interactables, MemberKey, ObjectHandle, ObjectSpec, PartSpec};
use playhouse_math::{Transform, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::links::{find_entity, simulation};
use crate::CollisionExt;
use crate::objects::travel;

/// The thinnest that a box is made, in metres.
const THINNEST: f32 = 1e-3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Solids {
    /// The revision of the spec that they were made for.
    revision: Option<u32>,
    /// Each box's attachment and size, by id.
    attachments: BTreeMap<String, (Entity, Vec3)>,
}

impl Solids {
    pub fn clear(&mut self, world: &mut World) -> Result {
        std::mem::take(&mut self.attachments)
            .into_values()
            .try_for_each(|(entity, _)| world.destroy(entity))
    }

    /// The id of the part that one of the attachments rides on.
    pub fn part_of<'s>(&self, collider: Entity, spec: &'s ObjectSpec) -> Option<&'s String> {
        let (id, _) = self.attachments.iter().find(|(_, (entity, _))| *entity == collider)?;
        if let Some(named) = spec.colliders.iter().find(|it| it.id == *id) {
            return named.part.as_ref();
        }
        let index: usize = id.strip_prefix("visual.")?.split('.').next()?.parse().ok()?;
        spec.visuals.get(index)?.part.as_ref()
    }

    /// Makes the attachments of a new spec, or moves those that ride on parts.
    pub fn update(&mut self, world: &mut World, owner: Entity, handle: ObjectHandle) -> Result {
        let object = simulation(world).object(handle)?;
        let (spec, placement) = (object.spec(), object.placement());
        let carried = spec.colliders.iter().any(|collider| collider.part.is_some())
            || spec.visuals.iter().any(|visual| visual.solid && visual.part.is_some());
        let is_new = self.revision.replace(object.revision()) != Some(object.revision());
        if is_new {
            self.clear(world)?;
        } else if !carried {
            return Ok(());
        }

        let mut left = std::mem::take(&mut self.attachments);
        for solid in simulation(world).colliders_of(handle)? {
            let size = (solid.half * 2.0).sup(&Vec3::repeat(THINNEST));
            let collider = || Collider::cuboid(size.x, size.y, size.z).solid();
            let offset = Transform::at(placement.to_local(solid.center))
                .with_rotation(placement.rotation().inverse() * solid.rotation);
            let entity = match left.remove(&solid.id).filter(|&(entity, _)| world.is_alive(entity))
            {
                None => world.attach(owner, (collider(), offset))?.id(),
                Some((entity, old_size)) => {
                    if solid.part.is_some() && world.transform(entity)? != offset {
                        *world.transform_mut(entity)? = offset;
                    }
                    if size != old_size {
                        world.insert(entity, collider())?;
                    }
                    entity
                }
            };
            self.attachments.insert(solid.id, (entity, size));
        }
        left.into_values().try_for_each(|(entity, _)| world.destroy(entity))
    }
}

pub(super) fn fit_part(
    world: &mut World,
    part: impl MemberKey<PartSpec>,
    height: f32,
) -> Result<f32> {
    if !height.is_finite() {
        return Err(format!("cannot fit a part at a height of {height}; use a finite one").into());
    }
    let part = simulation(world).find(part)?;
    let y = simulation(world).object(part.object())?.placement().position.y + height;
    let walls = CollisionFilter::new().solid_only().ignore(find_entity(world, part.object())?);
    world.with_resource(|world, sim: &mut Interactables| {
        let is_still = |it: &ColliderRef<Entity>| !travel::walks(world, it.owner);
        let blocked = |x, z| world.overlap_point(vec3(x, y, z), &walls).iter().any(is_still);
        Ok(sim.fit_sweep(part, blocked)?)
    })
}
