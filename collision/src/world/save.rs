//! The stored form of a world. It lists everything in order of id and leaves out slots and search
//! structures, so equal worlds give equal bytes.

use std::collections::BTreeMap;

use playhouse_math::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::update::Touch;
use super::{ColliderId, CollisionWorld, Entry};
use crate::character::Footing;
use crate::geometry::Solid;
use crate::{ColliderRef, ColliderShape, Contact, Manifold, MeshFit, limits};

const VERSION: u32 = 1;

#[cfg(feature = "dynamics")]
type SavedBodies<Id> = crate::body::SavedBodies<Id>;

/// Stands in for bodies where they are not built in, and refuses a save that has any.
#[cfg(not(feature = "dynamics"))]
#[derive(Serialize)]
struct SavedBodies<Id>(#[serde(skip)] std::marker::PhantomData<Id>, ());

#[cfg(not(feature = "dynamics"))]
impl<'de, Id> Deserialize<'de> for SavedBodies<Id> {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("the save has rigid bodies; turn on the `dynamics` feature"))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "CollisionWorld")]
struct Saved<Id> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    gravity: Vec3,
    /// Each hull and mesh once, however many colliders have it, and each capsule that follows the
    /// size of its character.
    shapes: Vec<ColliderShape>,
    /// Each with the index of its shape in `shapes`, if that is where it is.
    colliders: Vec<(Entry<Id>, Option<u32>)>,
    contacts: Vec<Contact<Id>>,
    reported: Vec<([ColliderRef<Id>; 2], Manifold)>,
    characters: Vec<(Id, Option<Footing<Id>>)>,
    bodies: Option<SavedBodies<Id>>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        version => Err(de::Error::custom(format_args!(
            "the collision world is of version {version}, and this build reads version {VERSION}; \
             open it with a newer build"
        ))),
    }
}

impl<Id: ColliderId + Serialize> Serialize for CollisionWorld<Id> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut shapes, mut indices) = (Vec::new(), BTreeMap::new());
        let slots = self.colliders().into_iter().filter_map(|who| self.slot(who.collider));
        let colliders = slots.map(|slot| {
            let mut entry = self.entries[slot as usize].clone();
            let shape = &mut entry.collider.shape;
            let index = shape.digest().map(|digest| {
                let shape = std::mem::replace(shape, ColliderShape::Fitted(MeshFit::Exact));
                *indices.entry(digest).or_insert_with(|| {
                    shapes.push(shape);
                    shapes.len() as u32 - 1
                })
            });
            let index = index.or_else(|| {
                entry.follows_character.then(|| {
                    shapes.push(entry.collider.shape.clone());
                    shapes.len() as u32 - 1
                })
            });
            (entry, index)
        });
        Saved {
            version: VERSION,
            gravity: self.gravity,
            colliders: colliders.collect(),
            shapes,
            contacts: self.contacts().copied().collect(),
            reported: self.contacts.reported.iter().map(|(&key, &hit)| (key, hit)).collect(),
            characters: self.characters.iter().map(|(&id, &footing)| (id, footing)).collect(),
            #[cfg(feature = "dynamics")]
            bodies: self.bodies.save().map_err(serde::ser::Error::custom)?,
            #[cfg(not(feature = "dynamics"))]
            bodies: None,
        }
        .serialize(serializer)
    }
}

impl<'de, Id: ColliderId + Deserialize<'de>> Deserialize<'de> for CollisionWorld<Id> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::restore(Saved::deserialize(deserializer)?).map_err(|cause| {
            de::Error::custom(format_args!("the saved collision world is damaged: {cause}"))
        })
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    fn restore(saved: Saved<Id>) -> Result<Self, Box<dyn std::error::Error>> {
        let mut world = Self::new();
        world.set_gravity(saved.gravity)?;
        for (id, footing) in saved.characters {
            footing.as_ref().map_or(Ok(()), Footing::check).map_err(|it| it.of("character", id))?;
            world.characters.insert(id, footing);
        }
        #[cfg(feature = "dynamics")]
        if let Some(bodies) = saved.bodies {
            world.bodies = bodies.restore()?;
        }

        for (mut entry, shape) in saved.colliders {
            let id = entry.who.collider;
            if let Some(index) = shape {
                let shape = saved.shapes.get(index as usize).ok_or("a shape is missing")?;
                entry.collider.shape = shape.clone();
                entry.follows_character = matches!(shape, ColliderShape::Capsule { .. });
            }
            if world.slot(id).is_some() || entry.path_start.is_some() != entry.collider.swept {
                return Err(format!("collider {id:?} contradicts itself").into());
            }
            // A centre may lie as far again from a position that is itself at the limit.
            let start = entry.path_start.unwrap_or_default() / 4.0;
            let solid = limits::vector("the start of its path", start)
                .and(entry.mount.as_deref().map_or(Ok(()), limits::transform))
                .and_then(|()| {
                    Solid::new(&entry.collider.shape, entry.collider.offset, &entry.transform)
                })
                .map_err(|fault| fault.of("collider", id))?;
            world.store(entry, solid);
        }
        world.broad.tidy();
        if let Some(id) = world.characters.keys().find(|&&id| world.slot(id).is_none()) {
            return Err(format!("character {id:?} has no collider").into());
        }

        let finite =
            |hit: &Manifold| (hit.normal + hit.point).sum().is_finite() && hit.depth.is_finite();
        let contacts = saved.contacts.iter().map(|contact| (contact.key(), contact.manifold));
        if !saved.contacts.is_sorted_by(|a, b| a.key() < b.key())
            || !contacts
                .chain(saved.reported.iter().copied())
                .all(|([a, b], hit)| a < b && finite(&hit))
        {
            return Err("its contacts are out of order or not finite".into());
        }
        let touches = saved.contacts.into_iter().map(|contact| Touch { contact, slots: [0; 2] });
        world.contacts.current = touches.collect();
        world.contacts.orphaned = true;
        world.contacts.reported = saved.reported.into_iter().collect();
        Ok(world)
    }
}
