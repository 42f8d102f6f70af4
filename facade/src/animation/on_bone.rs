//! Objects that ride on a node of a model.

use playhouse_components::{Context, Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{Transform, Vec3};
use playhouse_render::ModelInstance;
use serde::{Deserialize, Serialize};

use super::model_with;
use crate::Component;
use crate::objects::{lineage, put, running, travel};

/// Keeps a child or an attachment at a node of its object's model: a sword in a hand.
///
/// It takes the node's position and rotation, and keeps its own scale.
///
/// ```
/// use playhouse::{animation::*, prelude::*};
///
/// let model = Model::builder().node("hand", pos(0.5, 1.0, 0.0)).build()?;
/// let mut engine = Engine::builder().level("yard", |_| Ok(())).headless()?;
/// let mut knight = engine.world_mut().spawn(ModelInstance::new(&model))?;
/// let grip = OnBone::new("hand").offset(pos(0.0, 0.4, 0.0));
/// let sword = knight.spawn_child((Mesh::cuboid(0.05, 1.0, 0.05), grip))?.id();
/// engine.advance(1)?;
/// assert_eq!(engine.world().transform(sword)?.position, vec3(0.5, 1.4, 0.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.OnBone", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct OnBone {
    /// The node.
    pub node: String,
    /// A position, in metres whatever the model's scale, and a rotation, both along the node's
    /// axes. Default: none.
    pub offset: Transform,
}

impl OnBone {
    /// Stays exactly at a node.
    pub fn new(node: &str) -> Self {
        Self { node: node.into(), offset: Transform::IDENTITY }
    }

    /// Sets its place along the node's axes.
    #[must_use]
    pub fn offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }

    fn validate(&self) -> Result {
        if self.offset.is_finite() { Ok(()) } else { Err("its offset is NaN or infinite".into()) }
    }

    pub(super) fn summary(&self) -> String {
        self.node.clone()
    }
}

/// Places each rider after any that carries it.
pub(super) fn update(world: &mut World) -> Result {
    let mut riders = running::<OnBone>(world);
    riders.sort_by_cached_key(|&rider| lineage(world, rider).count());
    let mut failures = Failures::default();
    for rider in riders {
        let placed = place(world, rider);
        failures.note(placed.with_context(|| format!("the OnBone of {}", world.describe(rider))));
    }
    failures.finish()
}

fn place(world: &mut World, rider: Entity) -> Result {
    let on = world.get::<OnBone>(rider)?;
    on.validate()?;
    let object = travel::above(world, rider)
        .context("it is part of no object; make it a child or an attachment of one with a model")?;
    let model = model_with(world, object, [on.node.as_str()].into_iter())?;
    let node = world.get::<ModelInstance>(model)?.node_matrix(&on.node).unwrap_or_default();
    let bone = Transform::from_matrix(&(world.world_matrix(model)? * node));
    let place = bone.with_scale(Vec3::repeat(1.0)).compose(&on.offset);
    if place.is_finite() { put(world, rider, &place) } else { Ok(()) }
}
