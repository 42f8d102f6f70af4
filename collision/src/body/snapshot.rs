//! The stored form of bodies.
//!
//! Bodies are plain data. Beside them goes the solver's own memory (contact impulses, sleep
//! timers), which is what makes a loaded world go on bit for bit. That part is opaque and carries
//! the name of its layout, so a build with another solver can drop it and still open the save.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::flat;
use super::set::{Bodies, Record};
use super::solver::Solver;
use crate::{ColliderId, limits};

/// Names the serialised form of `Solver`, which any release of rapier may change. Raise the last
/// number whenever our part of it changes.
fn layout() -> String {
    format!("rapier {}/2", rapier3d::VERSION)
}

/// As [`layout`], for a solver that is followed by its joints.
fn joined_layout() -> String {
    format!("{} with joints/1", layout())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedBodies<Id> {
    bodies: Vec<(Id, Record)>,
    #[serde(rename = "last_twin")]
    last_solver_id: u64,
    solver: Option<Memory>,
}

#[derive(Serialize, Deserialize)]
struct Memory {
    layout: String,
    /// The solver trusts its own indices, so it must never see damaged ones.
    checksum: u64,
    bytes: Bytes,
}

fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |sum, &byte| {
        (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl Memory {
    fn of(solver: &Solver) -> Result<Self, String> {
        let (layout, bytes) = if solver.links.is_empty() {
            (layout(), flat::to_bytes(solver))
        } else {
            (
                joined_layout(),
                flat::to_bytes(&(solver, &solver.links, &solver.world.impulse_joints)),
            )
        };
        let bytes = bytes.map_err(|error| error.to_string())?;
        Ok(Self { layout, checksum: checksum(&bytes), bytes: Bytes(bytes) })
    }

    fn open(&self) -> Result<Option<Box<Solver>>, &'static str> {
        if checksum(&self.bytes.0) != self.checksum {
            return Err("the solver's memory fails its checksum");
        }
        if self.layout == joined_layout() {
            let parts = flat::from_bytes::<(Box<Solver>, _, _)>(&self.bytes.0).ok();
            return Ok(parts.map(|(mut solver, links, joints)| {
                (solver.links, solver.world.impulse_joints) = (links, joints);
                solver
            }));
        }
        Ok((self.layout == layout()).then(|| flat::from_bytes(&self.bytes.0).ok()).flatten())
    }
}

impl<Id: ColliderId> Bodies<Id> {
    /// `None` for a world that has never stepped a body and has none.
    pub fn save(&self) -> Result<Option<SavedBodies<Id>>, String> {
        if self.records.is_empty() && self.solver.is_none() && self.last_solver_id == 0 {
            return Ok(None);
        }
        let mut solver = self.solver.clone();
        if let Some(solver) = solver.as_mut().filter(|_| self.owed_steps > 0) {
            Arc::make_mut(solver).idle(self.owed_steps);
        }
        Ok(Some(SavedBodies {
            bodies: self.order.iter().map(|id| (*id, self.records[id])).collect(),
            last_solver_id: self.last_solver_id,
            solver: solver.as_deref().map(Memory::of).transpose()?,
        }))
    }
}

impl<Id: ColliderId> SavedBodies<Id> {
    pub fn restore(self) -> Result<Bodies<Id>, Box<dyn std::error::Error>> {
        for (id, Record { body, transform, previous, .. }) in &self.bodies {
            let checked =
                body.check().and(limits::transform(transform)).and(limits::transform(previous));
            checked.map_err(|fault| fault.of("body", id))?;
        }
        let solver = self.solver.as_ref().map_or(Ok(None), Memory::open)?;
        Ok(Bodies {
            order: Arc::new(self.bodies.iter().map(|it| it.0).collect()),
            restless: self.bodies.iter().map(|it| (it.0, 0)).collect(),
            records: Arc::new(self.bodies.into_iter().collect()),
            unsure: solver.as_deref().map(Solver::contents).unwrap_or_default(),
            solver: solver.map(Arc::from),
            last_solver_id: self.last_solver_id,
            ..Bodies::default()
        })
    }
}

/// Stores a rapier world without its joints, which are stored after it if there are any, and its
/// soft bodies, which are always empty and would take a long time to compile.
pub(super) mod rigid_part {
    use rapier3d::pipeline::PhysicsWorld;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(
        world: &PhysicsWorld,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let PhysicsWorld { gravity, islands, broad_phase, narrow_phase, bodies, colliders, .. } =
            world;
        (gravity, islands, broad_phase, narrow_phase, bodies, colliders).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<PhysicsWorld, D::Error> {
        let (gravity, islands, broad_phase, narrow_phase, bodies, colliders) =
            Deserialize::deserialize(deserializer)?;
        Ok(PhysicsWorld {
            gravity,
            islands,
            broad_phase,
            narrow_phase,
            bodies,
            colliders,
            ..PhysicsWorld::new()
        })
    }
}

/// Stored as bytes by formats that have them, and as a list by the rest.
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(Self(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_vec()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut bytes: A) -> Result<Self, A::Error> {
        while let Some(byte) = bytes.next_element()? {
            self.0.push(byte);
        }
        Ok(self)
    }
}
