//! Pointing a node of a model at something in the world.

use playhouse_components::{Actor, EndReason, Entity, Ref, Result, World};
use playhouse_math::{MatrixExt, ORIGIN, Vec3};
use playhouse_render::{AimTarget, ModelInstance};
use serde::{Deserialize, Serialize};

use super::{closing, eased, model_with};
use crate::Component;
use crate::motion::check::{check_amount, check_vector};
use crate::objects::travel;

/// Turns a node of its object's model, such as a head or a turret, towards an object or a point.
///
/// It eases in, and eases out when it has neither. For several nodes, attach one for each: a spine
/// at half weight and a head at full. Change one with `modify`.
///
/// ```
/// use playhouse::{animation::*, prelude::*};
///
/// let model = Model::builder().node("head", pos(0.0, 1.0, 0.0));
/// let model = model.child("head", "nose", pos(0.0, 0.0, 1.0)).build()?;
/// let mut engine = Engine::builder().level("yard", |_| Ok(())).headless()?;
/// let bird = engine.world_mut().spawn(pos(4.0, 1.0, 3.0))?.id();
/// let cat = engine.world_mut().spawn((ModelInstance::new(&model), AimBone::new("head").target(bird)))?.id();
/// engine.advance(90)?;
/// let nose = engine.world().get::<ModelInstance>(cat)?.node_matrix("nose").unwrap().position();
/// assert!((nose - vec3(0.8, 1.0, 0.6)).norm() < 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.AimBone", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct AimBone {
    node: String,
    /// The object that it points at. Default: none.
    pub target: Ref,
    /// Metres from the target's position, in world space. Default: zero.
    pub offset: Vec3,
    /// The point of the world that it points at while it has no target. Default: `None`.
    pub point: Option<Vec3>,
    /// The way that the node points while the model is at rest, in the model's space. Default: +Z,
    /// which is the front of a glTF model.
    pub front: Vec3,
    /// The most that it turns from where its clips have it, in radians. Default: 1.3, as a neck can.
    pub limit: f32,
    /// How much of the turn it makes, from 0 to 1. Default: 1.
    pub weight: f32,
    /// The seconds in which it makes 63% of a turn. Default: 0.1.
    pub lag: f32,
    /// Where it is pointing in the model's space, and at what weight.
    now: Option<(Vec3, f32)>,
}

impl Default for AimBone {
    fn default() -> Self {
        Self::new("")
    }
}

impl AimBone {
    /// Points a node at nothing yet.
    pub fn new(node: &str) -> Self {
        Self {
            node: node.into(),
            target: Ref::default(),
            offset: ORIGIN,
            point: None,
            front: Vec3::z(),
            limit: 1.3,
            weight: 1.0,
            lag: 0.1,
            now: None,
        }
    }

    /// Points it at an object.
    #[must_use]
    pub fn target(self, target: Entity) -> Self {
        Self { target: Ref::to(target), ..self }
    }

    /// Sets where it points, in metres from its target.
    #[must_use]
    pub fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// Points it at a point of the world.
    #[must_use]
    pub fn point(self, point: Vec3) -> Self {
        Self { point: Some(point), ..self }
    }

    /// Sets the way that the node points while the model is at rest.
    #[must_use]
    pub fn front(self, front: Vec3) -> Self {
        Self { front, ..self }
    }

    /// Sets the most that it turns, in radians.
    #[must_use]
    pub fn limit(self, limit: f32) -> Self {
        Self { limit, ..self }
    }

    /// Sets how much of the turn it makes.
    #[must_use]
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Sets how slowly it turns, in seconds.
    #[must_use]
    pub fn lag(self, lag: f32) -> Self {
        Self { lag, ..self }
    }

    fn validate(&self) -> Result {
        check_vector("the aim's offset", self.offset)?;
        check_vector("the aim's point", self.point.unwrap_or(ORIGIN))?;
        check_vector("the aim's front", self.front)?;
        check_amount("the aim's limit", self.limit)?;
        check_amount("the aim's lag", self.lag)?;
        if !(0.0..=1.0).contains(&self.weight) {
            return Err(
                format!("the aim's weight is {}; use a number from 0 to 1", self.weight).into()
            );
        }
        Ok(())
    }

    pub(super) fn summary(&self) -> String {
        format!("{}, {:.0}%", self.node, 100.0 * self.now.map_or(0.0, |now| now.1))
    }

    fn model(&self, world: &World, entity: Entity) -> Result<Entity> {
        model_with(world, world.owner(entity).unwrap_or(entity), [self.node.as_str()].into_iter())
    }

    pub(super) fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
        if let Ok(model) = self.model(me.world(), me.id()) {
            me.world_mut().get_mut::<ModelInstance>(model)?.release_node(&self.node);
        }
        Ok(())
    }
}

pub(super) fn update(world: &mut World, entity: Entity, dt: f32) -> Result {
    let aim = world.get::<AimBone>(entity)?;
    aim.validate()?;
    let model = aim.model(world, entity)?;
    let goal = match aim.target.get() {
        Some(target) => Some(travel::position(world, target)? + aim.offset),
        None => aim.point,
    };
    let to_model = world.world_matrix(model)?.try_inverse();
    let goal = goal.zip(to_model).map(|(goal, to_model)| to_model.apply_to_point(goal));
    let Some((point, weight)) = aim.now.or(goal.map(|goal| (goal, 0.0))) else { return Ok(()) };
    let share = closing(aim.lag, dt);
    let point = point.zip_map(&goal.unwrap_or(point), |from, goal| eased(from, goal, share));
    let weight = eased(weight, if goal.is_some() { aim.weight } else { 0.0 }, share);

    let now = (weight > 0.0 || goal.is_some()).then_some((point, weight));
    let target = AimTarget::at(point).front(aim.front).limit(aim.limit).weight(weight);
    let node = aim.node.clone();
    let instance = world.get_mut::<ModelInstance>(model)?;
    match now {
        Some(_) => instance.aim(&node, target)?,
        None => instance.release_node(&node),
    }
    world.modify(entity, |aim: &mut AimBone| aim.now = now)
}
