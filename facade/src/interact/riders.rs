//! Entities of the game's own that move with a part.

use playhouse_components::{Actor, Context, Entity, Hooks, Result, World};
use playhouse_interactables::{ObjectHandle, PartSpec};
use playhouse_math::Transform;
use serde::{Deserialize, Serialize};

use super::links::{simulation, simulation_mut};
use super::object::Interactive;
use crate::Component;
use crate::objects::travel;

/// Moves an attachment or a child of an [`Interactive`] with one of its parts: a mesh, a light, a
/// collider or anything else. Spawn it with the transform that it has while the part is closed.
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.OnPart")]
#[serde(default)]
pub struct OnPart {
    #[component(skip)]
    pub(super) part: String,
    /// Its transform with the part closed, taken when it first moves.
    #[component(skip)]
    rest: Option<Transform>,
}

impl OnPart {
    /// Rides on the part with this id.
    pub fn new(part: impl Into<String>) -> Self {
        Self { part: part.into(), rest: None }
    }
}

impl Hooks for OnPart {
    fn begin(&mut self, me: &mut Actor) -> Result {
        let (entity, world) = (me.id(), me.world_mut());
        let above = travel::above(world, entity);
        let handle = above.and_then(|above| world.try_get::<Interactive>(above)?.handle());
        let handle = handle.context("it needs an `Interactive` above it; attach it to one")?;
        simulation(world).find::<PartSpec>((handle, &self.part))?;
        simulation_mut(world).mark_changed(handle)?;
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        Some(self.part.clone())
    }
}

/// Moves the riders of one object. One whose part is gone after a reload stays where it is.
pub(super) fn update(world: &mut World, owner: Entity, handle: ObjectHandle) -> Result {
    let below = world.attachments(owner).chain(world.children(owner));
    for rider in below.filter(|&entity| world.has::<OnPart>(entity)).collect::<Vec<_>>() {
        let (sim, on) = (simulation(world), world.get::<OnPart>(rider)?);
        let Ok(part) = sim.find::<PartSpec>((handle, &on.part)) else { continue };
        let (rest, motion) = (
            on.rest.unwrap_or(world.transform(rider)?),
            sim.member(part)?.matrix(sim.part_t(part)?),
        );
        world.get_mut::<OnPart>(rider)?.rest = Some(rest);
        *world.transform_mut(rider)? = Transform::from_matrix(&(motion * rest.matrix()));
    }
    Ok(())
}
