//! Standing a model's feet on the ground under them.

use playhouse_collision::{Character, CollisionFilter};
use playhouse_components::{Actor, EndReason, Entity, Result, World};
use playhouse_math::{DOWN, MatrixExt, Ray, UP, Vec3, VectorExt};
use playhouse_render::ModelInstance;
use serde::{Deserialize, Serialize};

use super::{closing, eased, model_with};
use crate::motion::check::check_amount;
use crate::objects::{body_of, lineage};
use crate::{CollisionExt, Component};

/// The upward part of the normal of the steepest ground that a foot tilts to: 50 degrees.
const STEEPEST: f32 = 0.64;

/// Stands the feet of its object's model on steps and slopes, by bending the legs.
///
/// The model's origin must be at the level of its soles. Each foot looks for a solid collider
/// straight under it; while the object's `Character` is off the ground, the clips are left alone.
///
/// ```
/// use playhouse::{animation::*, prelude::*};
///
/// let model = Model::builder().node("hip", pos(0.0, 1.0, 0.0));
/// let model = model.child("hip", "knee", pos(0.0, -0.5, 0.0)).child("knee", "foot", pos(0.0, -0.5, 0.0));
/// let mut engine = Engine::builder().level("stairs", |_| Ok(())).headless()?;
/// engine.world_mut().spawn(Collider::cuboid(1.0, 0.4, 1.0).solid())?;
/// let stork = (ModelInstance::new(&model.build()?), PlantFeet::new(["foot"]));
/// let stork = engine.world_mut().spawn(stork)?.id();
/// engine.advance(60)?;
/// let foot = engine.world().get::<ModelInstance>(stork)?.node_matrix("foot").unwrap().position();
/// assert!((foot.y - 0.2).abs() < 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.PlantFeet", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct PlantFeet {
    feet: Vec<String>,
    /// How far above and below the model's origin a foot looks for ground, in metres. Default: 0.4.
    pub reach: f32,
    /// The seconds in which a foot closes 63% of the gap to new ground. Default: 0.05.
    pub lag: f32,
    /// The height and normal that each foot stands on, in the model's space.
    grounds: Vec<(f32, Vec3)>,
}

impl Default for PlantFeet {
    fn default() -> Self {
        Self { feet: Vec::new(), reach: 0.4, lag: 0.05, grounds: Vec::new() }
    }
}

impl PlantFeet {
    /// Plants these nodes. Each is an ankle, with the knee and the hip as the two nodes above it.
    pub fn new<'a>(feet: impl IntoIterator<Item = &'a str>) -> Self {
        Self { feet: feet.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Sets how far a foot looks for ground, in metres.
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Sets how slowly a foot follows the ground, in seconds.
    #[must_use]
    pub fn lag(self, lag: f32) -> Self {
        Self { lag, ..self }
    }

    fn validate(&self) -> Result {
        if self.feet.is_empty() {
            return Err("it has no feet; name the nodes of the model's ankles".into());
        }
        check_amount("the reach of the feet", self.reach)?;
        Ok(check_amount("the lag of the feet", self.lag)?)
    }

    pub(super) fn summary(&self) -> String {
        self.feet.join(", ")
    }

    fn model(&self, world: &World, entity: Entity) -> Result<Entity> {
        let object = world.owner(entity).unwrap_or(entity);
        model_with(world, object, self.feet.iter().map(String::as_str))
    }

    pub(super) fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
        if let Ok(model) = self.model(me.world(), me.id()) {
            let instance = me.world_mut().get_mut::<ModelInstance>(model)?;
            self.feet.iter().for_each(|foot| instance.release_node(foot));
        }
        Ok(())
    }
}

pub(super) fn update(world: &mut World, entity: Entity, dt: f32) -> Result {
    let plant = world.get::<PlantFeet>(entity)?;
    plant.validate()?;
    let (model, share) = (plant.model(world, entity)?, closing(plant.lag, dt));
    let mut grounds = Vec::new();
    for (index, foot) in plant.feet.iter().enumerate() {
        let (height, normal) = plant.grounds.get(index).copied().unwrap_or((0.0, UP));
        let (to_height, to_normal) =
            ground_under(world, model, foot, plant.reach).unwrap_or((0.0, UP));
        let normal = normal.zip_map(&to_normal, |from, goal| eased(from, goal, share));
        grounds.push((eased(height, to_height, share), normal));
    }

    let feet = plant.feet.clone();
    let instance = world.get_mut::<ModelInstance>(model)?;
    let is_level = grounds.iter().all(|ground| *ground == (0.0, UP));
    for (foot, &(height, normal)) in feet.iter().zip(&grounds) {
        if is_level {
            instance.release_node(foot)
        } else {
            instance.plant_foot(foot, height, normal)?
        }
    }
    world.get_mut::<PlantFeet>(entity)?.grounds = grounds;
    Ok(())
}

/// The height and normal of the ground under a foot, in the model's space.
fn ground_under(world: &World, model: Entity, foot: &str, reach: f32) -> Option<(f32, Vec3)> {
    let body = body_of(world, model);
    if world.try_get::<Character>(body).is_some_and(|character| !character.is_grounded()) {
        return None;
    }
    let to_world = world.world_matrix(model).ok()?;
    let foot = world.try_get::<ModelInstance>(model)?.node_matrix(foot)?.position();
    let down = to_world.apply_to_vector(DOWN).normalize_or_zero();
    let ray = Ray::new(to_world.apply_to_point(foot - UP * foot.y) - down * reach, down);
    let floors = CollisionFilter::new().solid_only().matching(|it| {
        !world.has::<Character>(it.owner) && lineage(world, it.collider).all(|part| part != body)
    });
    // A ray that starts inside a wall hits it at once.
    let hit = world.raycast(ray, 2.0 * reach, &floors).filter(|hit| hit.distance > 0.0)?;
    let normal = to_world.transpose().apply_to_vector(hit.normal).normalize_or_zero();
    let height = to_world.try_inverse()?.apply_to_point(hit.point).y;
    height.is_finite().then_some((height, if normal.y < STEEPEST { UP } else { normal }))
}
