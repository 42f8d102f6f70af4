//! The entity of each object, and keeping the two in step.

use playhouse_components::{
    Actor, Context, EndReason, Entity, Hooks, Result, World, WorldMatrices,
};
use playhouse_interactables::{ObjectHandle, ObjectSpec, PlacedObject, Placement};
use playhouse_math::{Mat4, MatrixExt, Transform, UP, Vec3, float};
use serde::{Deserialize, Serialize};

use super::colliders::Solids;
use super::packs::FileCheck;
use super::{InteractExt, Links, entity_of, riders};
use crate::error::Failures;
use crate::motion::travel;
use crate::{Component, GameExt};

/// Puts an object spec into the world, at its entity's position and yaw.
///
/// Its visuals, lights, effects and mirrors are drawn, its colliders block, and its
/// [events](playhouse_interactables::InteractEvent) are emitted at the entity. Moving the entity
/// moves the object, and destroying it removes it. It cannot be tilted or scaled.
///
/// ```
/// use playhouse::interactables::*;
/// use playhouse::prelude::*;
///
/// let gate = ObjectSpec::new("gate")
///     .part(PartSpec::new("leaf", Motion::hinge(1.5)).label("prompt.gate"))
///     .visual(VisualSpec::new().bounds([0.0, 0.0, 0.0, 1.0, 1.2, 0.05]).part("leaf").solid(true));
/// let mut engine = Engine::builder()
///     .level("yard", move |world| {
///         world.spawn((Interactive::new(gate.clone()).with_id("gate"), pos(2.0, 0.0, 0.0)))?;
///         Ok(world.interactables_mut().set_part("gate:leaf", 1.0)?)
///     })
///     .headless()?;
/// engine.advance(30)?;
/// assert!(engine.world().interactables().is_open("gate:leaf")?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.Interactive")]
#[serde(default)]
pub struct Interactive {
    #[component(skip)]
    id: String,
    #[component(skip)]
    type_name: String,
    /// Until play begins; then the simulation has it.
    #[component(skip)]
    spec: Option<Box<ObjectSpec>>,
    #[component(skip)]
    handle: Option<ObjectHandle>,
    /// The object's placement and the entity's world matrix when the two last agreed.
    #[component(skip)]
    agreed: (Placement, Mat4),
    #[component(skip)]
    pub(super) solids: Solids,
}

impl Interactive {
    /// An object of this spec.
    pub fn new(spec: ObjectSpec) -> Self {
        Self { type_name: spec.type_name.clone(), spec: Some(Box::new(spec)), ..Self::default() }
    }

    /// Sets its id in the simulation, which also seeds its loot. Default: its type and a number.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Its id in the simulation.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its handle in the simulation, once play has begun.
    pub fn handle(&self) -> Option<ObjectHandle> {
        self.handle
    }

    /// For an object that is in the simulation already.
    fn of(object: &PlacedObject) -> Self {
        let (id, type_name) = (object.id().to_owned(), object.spec().type_name.clone());
        Self { id, type_name, handle: Some(object.handle()), ..Self::default() }
    }

    fn enter(&mut self, world: &mut World, matrix: &Mat4) -> Result<ObjectHandle> {
        let spec =
            self.spec.as_deref().context("it has no spec; make it with `Interactive::new`")?;
        let placement = placement_of(matrix)?;
        FileCheck::new(&*world.assets().source()).visuals(&spec.visuals)?;
        while self.id.is_empty() {
            let count = &mut world.resource_or_default::<Links>().unnamed;
            *count += 1;
            let id = format!("{}_{count}", spec.type_name);
            self.id = if world.interactables().get(&id).is_none() { id } else { String::new() };
        }
        let handle = world.interactables_mut().add(&self.id, spec, placement)?;
        self.spec = None;
        Ok(handle)
    }
}

impl Hooks for Interactive {
    fn begin(&mut self, me: &mut Actor) -> Result {
        let (entity, world) = (me.id(), me.world_mut());
        let matrix = world.world_matrix(entity)?;
        let handle = match self.handle {
            Some(handle) if entity_of(world, handle).is_none() => handle,
            Some(_) => {
                return Err(format!("{:?} has an entity; use `Interactive::new`", self.id).into());
            }
            None => self.enter(world, &matrix)?,
        };
        self.handle = Some(handle);
        self.agreed = (world.interactables().object(handle)?.placement(), matrix);
        world.resource_or_default::<Links>().entities.insert(handle, entity);
        self.solids.update(world, entity, handle)
    }

    fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        let (entity, world) = (me.id(), me.world_mut());
        let Some(handle) = self.handle.filter(|&handle| entity_of(world, handle) == Some(entity))
        else {
            return Ok(());
        };
        world.resource_or_default::<Links>().entities.remove(&handle);
        let closing = matches!(reason, EndReason::LevelClosed | EndReason::WorldClosed);
        if !closing && world.interactables().get(handle).is_some() {
            world.interactables_mut().remove(handle)?;
        }
        self.solids.clear(world)
    }

    fn inspect(&self) -> Option<String> {
        let Placement { position: at, yaw } = self.agreed.0;
        let Self { id, type_name, .. } = self;
        Some(format!("{id} ({type_name}) at {:.2}, {:.2}, {:.2}, yaw {yaw:.2}", at.x, at.y, at.z))
    }
}

fn placement_of(matrix: &Mat4) -> Result<Placement> {
    let [right, up, front] = [Vec3::x(), UP, Vec3::z()].map(|axis| matrix.apply_to_vector(axis));
    let placement = Placement::at(matrix.position()).turned(float::atan2(front.x, front.z));
    let level = [(right, Vec3::x()), (up, UP), (front, Vec3::z())];
    if level.iter().all(|(found, axis)| (placement.rotation() * axis - found).norm() < 1e-3) {
        return Ok(placement);
    }
    Err("an interactive object cannot be tilted or scaled; give it only a position and a yaw"
        .into())
}

fn transform_of(placement: Placement) -> Transform {
    Transform::at(placement.position).with_rotation(placement.rotation())
}

/// Which entities have moved. It is not saved: after a load it lists them all, to no effect.
struct Moves(WorldMatrices);

/// Moves the objects whose entities have moved.
pub(super) fn follow_transforms(world: &mut World) -> Result {
    if world.count::<Interactive>() == 0 {
        return Ok(());
    }
    let Moves(mut matrices) =
        world.remove_resource().unwrap_or_else(|| Moves(WorldMatrices::new()));
    matrices.update(world);
    let is_ours = |entity: &Entity| world.has::<Interactive>(*entity);
    let mut moved: Vec<_> = matrices.changed().iter().copied().filter(is_ours).collect();
    world.insert_resource(Moves(matrices));
    moved.sort_unstable();
    let mut failures = Failures::default();
    for entity in moved {
        failures.note(
            follow(world, entity)
                .with_context(|| format!("cannot move {}", world.describe(entity))),
        );
    }
    failures.finish()
}

fn follow(world: &mut World, entity: Entity) -> Result {
    let (matrix, it) = (world.world_matrix(entity)?, world.get::<Interactive>(entity)?);
    let live = it.handle.filter(|&handle| world.interactables().get(handle).is_some());
    let (Some(handle), before) = (live.filter(|_| matrix != it.agreed.1), it.agreed.0) else {
        return Ok(());
    };
    let moved = placement_of(&matrix).and_then(|placement| {
        world.interactables_mut().move_object(handle, placement)?;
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
pub(super) fn catch_up(world: &mut World) -> Result {
    let mut failures = Failures::default();
    for handle in world.interactables_mut().drain_changed() {
        failures.note(refresh(world, handle));
    }
    let sim = world.interactables();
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
    let Some(object) = world.interactables().get(handle) else { return Ok(()) };
    let placement = object.placement();
    let Some(entity) = entity_of(world, handle) else {
        let list = (Interactive::of(object), transform_of(placement), object.id().to_owned());
        return world.spawn(list).map(drop);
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
    updated.and(riders::update(world, entity, handle))
}
