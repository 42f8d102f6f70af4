//! The component that ties an entity to an object of the simulation.

#[cfg(feature = "dynamics")]
use playhouse_collision::{Body, BodyKind};
use playhouse_components::{Actor, Context, EndReason, Hooks, Result, World};
use playhouse_interactables::{ObjectHandle, ObjectSpec, PlacedObject, Placement};
use playhouse_math::{Mat4, MatrixExt, UP, Vec3, float};
use serde::{Deserialize, Serialize};

use super::colliders::Solids;
use super::extras::{self, Extras};
use super::file_check::FileCheck;
use super::links::{Links, entity_of, simulation, simulation_mut};
use super::model_nodes;
use crate::{Component, GameExt};

/// Puts an object spec into the world, at its entity's position and yaw.
///
/// Its visuals, lights, effects and mirrors are drawn, its colliders block, and its
/// [events](playhouse_interactables::InteractEvent) are emitted at the entity. Moving the entity
/// moves the object, and destroying it removes it. It cannot be tilted or scaled, so a dynamic
/// `Body` beside it or above it needs `lock_rotation`.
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
#[serde(default, rename(serialize = "Interactive+extras"))]
pub struct Interactive {
    #[component(skip)]
    id: String,
    #[component(skip)]
    pub(super) type_name: String,
    /// Kept only until play begins, when the simulation takes it.
    #[component(skip)]
    spec: Option<Box<ObjectSpec>>,
    #[component(skip)]
    pub(super) handle: Option<ObjectHandle>,
    /// The object's placement and the entity's world matrix when the two last agreed.
    #[component(skip)]
    pub(super) agreed: (Placement, Mat4),
    #[component(skip)]
    pub(super) solids: Solids,
    #[component(skip)]
    #[serde(skip_serializing_if = "Extras::is_empty")]
    pub(super) extras: Extras,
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
    pub(super) fn of(object: &PlacedObject) -> Self {
        let (id, type_name) = (object.id().to_owned(), object.spec().type_name.clone());
        Self { id, type_name, handle: Some(object.handle()), ..Self::default() }
    }

    fn add_to_simulation(&mut self, world: &mut World, matrix: &Mat4) -> Result<ObjectHandle> {
        let spec =
            self.spec.as_deref_mut().context("it has no spec; make it with `Interactive::new`")?;
        let placement = placement_of(matrix)?;
        let source = world.assets().source();
        FileCheck::new(&*source).visuals(&spec.visuals)?;
        extras::check(world, &spec.type_name, &spec.components)?;
        if spec.visuals.iter().any(|visual| visual.solid && visual.model.is_some()) {
            spec.fit_models(|path| model_nodes::read(&*source, path))?;
        }
        while self.id.is_empty() {
            let count = &mut world.resource_or_default::<Links>().unnamed;
            *count += 1;
            let id = format!("{}_{count}", spec.type_name);
            self.id = if simulation(world).get(&id).is_none() { id } else { String::new() };
        }
        let handle = simulation_mut(world).add(&self.id, spec, placement)?;
        self.spec = None;
        Ok(handle)
    }
}

impl Hooks for Interactive {
    fn begin(&mut self, me: &mut Actor) -> Result {
        let (entity, world) = (me.id(), me.world_mut());
        #[cfg(feature = "dynamics")]
        if crate::objects::travel::lineage(world, entity)
            .any(|it| world.try_get(it).is_some_and(can_tip_over))
        {
            world.remove::<Self>(entity)?;
            return Err(TIPS_OVER.into());
        }
        let matrix = world.world_matrix(entity)?;
        let handle = match self.handle {
            Some(handle) if entity_of(world, handle).is_none() => handle,
            Some(_) => {
                return Err(format!("{:?} has an entity; use `Interactive::new`", self.id).into());
            }
            None => self.add_to_simulation(world, &matrix)?,
        };
        self.handle = Some(handle);
        self.agreed = (simulation(world).object(handle)?.placement(), matrix);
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
        if !closing && simulation(world).get(handle).is_some() {
            simulation_mut(world).remove(handle)?;
        }
        self.solids.clear(world)
    }

    fn inspect(&self) -> Option<String> {
        let Placement { position: at, yaw } = self.agreed.0;
        let Self { id, type_name, .. } = self;
        Some(format!("{id} ({type_name}) at {:.2}, {:.2}, {:.2}, yaw {yaw:.2}", at.x, at.y, at.z))
    }
}

#[cfg(feature = "dynamics")]
const TIPS_OVER: &str = "an `Interactive` cannot be tilted, and a dynamic `Body` would tip it over; \
    set the body's `lock_rotation`, or use `Body::kinematic()`";

#[cfg(feature = "dynamics")]
fn can_tip_over(body: &Body) -> bool {
    body.kind == BodyKind::Dynamic && !body.lock_rotation
}

/// The begin hook of a `Body`. A conflict between the two types would also refuse upright bodies,
/// such as a lift's, which work.
#[cfg(feature = "dynamics")]
pub(super) fn refuse_tipping_body(body: &mut Body, me: &mut Actor) -> Result {
    let (entity, world) = (me.id(), me.world_mut());
    if can_tip_over(body)
        && world.try_get::<Interactive>(entity).is_some_and(|it| it.handle.is_some())
    {
        world.remove::<Body>(entity)?;
        return Err(TIPS_OVER.into());
    }
    Ok(())
}

pub(super) fn placement_of(matrix: &Mat4) -> Result<Placement> {
    let [right, up, front] = [Vec3::x(), UP, Vec3::z()].map(|axis| matrix.apply_to_vector(axis));
    let placement = Placement::at(matrix.position()).turned(float::atan2(front.x, front.z));
    let level = [(right, Vec3::x()), (up, UP), (front, Vec3::z())];
    if level.iter().all(|(found, axis)| (placement.rotation() * axis - found).norm() < 1e-3) {
        return Ok(placement);
    }
    Err("an interactive object cannot be tilted or scaled; give it only a position and a yaw"
        .into())
}
