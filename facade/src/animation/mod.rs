//! Blends, layers, events, root motion and bones: `use playhouse::animation::*;`.
//!
//! A [`ModelInstance`] does the posing, in its own space. The
//! components here connect it to the world: to other objects, and to the ground.

mod aim;
mod feet;
mod on_bone;
mod services;
mod steps;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::{Failures, FrameStage, InPause, Plugin, PluginId, Setup};
use playhouse_math::float;
use playhouse_render::ModelInstance;

pub use aim::AimBone;
pub use feet::PlantFeet;
pub use on_bone::OnBone;
pub use playhouse_render::{
    AimTarget, AnimationStep, ClipEvent, IkTarget, MaterialOverride, RootMotion,
};
pub use services::ActorAnimationExt;

use crate::draw::DrawPlugin;
use crate::objects::{each, models_of};
use crate::stages;
use crate::topics::{AnimationPlugin, PhysicsPlugin};

impl Plugin for AnimationPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>(), PluginId::of::<PhysicsPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let world = setup.world_mut();
        world.register::<AimBone>()?.inspect(AimBone::summary).end(AimBone::end);
        world.register::<PlantFeet>()?.inspect(PlantFeet::summary).end(PlantFeet::end);
        world.register::<OnBone>()?.inspect(OnBone::summary);
        // It runs whenever clips move on, as they do in the frame that ends a pause.
        setup.add_stage(FrameStage::new(stages::CLIP_EVENTS, steps::apply).in_pause(InPause::Run));
        setup.add_stage(FrameStage::new(stages::BONES, pose).in_pause(InPause::MarkedObjects));
        Ok(())
    }
}

fn pose(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(each::<PlantFeet>(world, |world, object| feet::update(world, object, dt)));
    failures.note(each::<AimBone>(world, |world, object| aim::update(world, object, dt)));
    failures.note(on_bone::update(world));
    failures.finish()
}

/// The entity with the model of an object that has all of `nodes`.
fn model_with<'a>(
    world: &World,
    object: Entity,
    nodes: impl Iterator<Item = &'a str> + Clone,
) -> Result<Entity> {
    let models = || models_of(world, object).filter(|&it| it == object || !world.has::<OnBone>(it));
    let lacking = |entity: Entity| {
        let model = &world.try_get::<ModelInstance>(entity)?.model;
        nodes.clone().find_map(|node| model.check_node(node).err())
    };
    models().find(|&entity| lacking(entity).is_none()).ok_or_else(|| {
        match models().find_map(lacking) {
            Some(error) => error.into(),
            None => format!(
                "{} has no ModelInstance on itself, an attachment or a child; give it one",
                world.describe(object)
            )
            .into(),
        }
    })
}

/// The share of a gap that closes in `dt`, if 63% of it does in `lag`.
fn closing(lag: f32, dt: f32) -> f32 {
    if lag > 0.0 { 1.0 - float::exp(-dt / lag) } else { 1.0 }
}

/// `share` of the way to `goal`, or `goal` itself once the rest could not be seen, so that a model
/// comes to rest.
fn eased(from: f32, goal: f32, share: f32) -> f32 {
    let value = float::lerp(from, goal, share);
    if (value - goal).abs() < 1e-4 { goal } else { value }
}
