//! The stored form of a world. It lists everything in order of id and leaves out slots and search
//! structures, so equal worlds give equal bytes.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use playhouse_math::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::contact_list::{ContactList, Touch};
use super::hits::Reports;
use super::passing::pair;
use super::update::Contacts;
use super::{ColliderId, CollisionWorld, Entry};
use crate::character::Footing;
use crate::geometry::Solid;
use crate::{ColliderRef, ColliderShape, Contact, Manifold, MeshFit, limits};

/// The newest version. A world with no ties is still written as version 1, in the same bytes.
const VERSION: u32 = 2;

#[cfg(feature = "dynamics")]
use crate::body::{SavedBodies, SavedJoints};
#[cfg(not(feature = "dynamics"))]
type SavedJoints<Id> = SavedBodies<Id>;

/// Stands in for bodies where they are not built in, and refuses a save that has any.
#[cfg(not(feature = "dynamics"))]
#[derive(Serialize)]
struct SavedBodies<Id>(#[serde(skip)] PhantomData<Id>, ());

#[cfg(not(feature = "dynamics"))]
impl<'de, Id> Deserialize<'de> for SavedBodies<Id> {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("the save has bodies or joints; turn on the `dynamics` feature"))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename(serialize = "CollisionWorld+ties"), bound(deserialize = "Id: Deserialize<'de>"))]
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ties: Option<Ties<Id>>,
}

/// What version 2 adds: how objects are tied to each other.
#[derive(Serialize, Deserialize)]
struct Ties<Id> {
    passing: Vec<[Id; 2]>,
    joints: Option<SavedJoints<Id>>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Version(#[serde(deserialize_with = "known_version")] u32);

/// Reads either version. A format without field names cannot tell that the last field is absent,
/// so there the version decides.
struct AnyVersion<Id>(PhantomData<Id>);

impl<'de, Id: Deserialize<'de>> de::Visitor<'de> for AnyVersion<Id> {
    type Value = Saved<Id>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a collision world")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Saved<Id>, A::Error> {
        Saved::deserialize(de::value::MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Saved<Id>, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: de::SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| de::Error::custom("the world is cut short"))
        }
        let (Version(version), fields) = (next(&mut fields)?, &mut fields);
        Ok(Saved {
            version,
            gravity: next(fields)?,
            shapes: next(fields)?,
            colliders: next(fields)?,
            contacts: next(fields)?,
            reported: next(fields)?,
            characters: next(fields)?,
            bodies: next(fields)?,
            ties: if version == 1 { None } else { next(fields)? },
        })
    }
}

const FIELDS: &[&str] = &[
    "version",
    "gravity",
    "shapes",
    "colliders",
    "contacts",
    "reported",
    "characters",
    "bodies",
    "ties",
];

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        version @ 1..=VERSION => Ok(version),
        version => Err(de::Error::custom(format_args!(
            "the collision world is of version {version}, and this build reads up to version \
             {VERSION}; open it with a newer build"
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
        let ties = Ties {
            passing: self.passing_pairs().collect(),
            #[cfg(feature = "dynamics")]
            joints: self.save_joints(),
            #[cfg(not(feature = "dynamics"))]
            joints: None,
        };
        let ties = (!ties.passing.is_empty() || ties.joints.is_some()).then_some(ties);
        Saved {
            version: if ties.is_some() { VERSION } else { 1 },
            gravity: self.gravity,
            colliders: colliders.collect(),
            shapes,
            contacts: self.contacts().copied().collect(),
            reported: self.all_reported(),
            characters: self.characters.iter().map(|(&id, &footing)| (id, footing)).collect(),
            #[cfg(feature = "dynamics")]
            bodies: self.bodies.save().map_err(serde::ser::Error::custom)?,
            #[cfg(not(feature = "dynamics"))]
            bodies: None,
            ties,
        }
        .serialize(serializer)
    }
}

impl<'de, Id: ColliderId + Deserialize<'de>> Deserialize<'de> for CollisionWorld<Id> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = AnyVersion(PhantomData);
        Self::restore(deserializer.deserialize_struct("CollisionWorld", FIELDS, visitor)?).map_err(
            |cause| {
                de::Error::custom(format_args!("the saved collision world is damaged: {cause}"))
            },
        )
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
        if let Some(ties) = saved.ties {
            world.passing.asked = ties.passing.into_iter().map(|[a, b]| pair(a, b)).collect();
            #[cfg(feature = "dynamics")]
            ties.joints.map_or(Ok(()), |joints| world.restore_joints(joints))?;
        }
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
        world.contacts = Contacts::orphans(ContactList::from_sorted(&touches.collect::<Vec<_>>()));
        world.reports = Reports::loaded(saved.reported);
        Ok(world)
    }
}
