//! Finding the camera that the view copies.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::PluginExt;
use playhouse_math::Transform;
use playhouse_render::Camera;

use super::point_of_view::{View, ViewTarget};

/// A resource that says where an object is drawn, for a plugin that draws objects between their
/// fixed steps. The view takes its camera's place from it. The physics plugin sets one.
#[derive(Clone, Copy, Debug)]
pub struct DrawnTransform(pub fn(&World, Entity) -> Result<Transform>);

/// The world's view after following its target.
pub(crate) fn followed(world: &World) -> View {
    let mut view = world.try_resource::<View>().cloned().unwrap_or_default();
    let enabled = |&(entity, _): &(Entity, &Camera)| world.is_component_enabled::<Camera>(entity);
    let chosen = match view.target {
        ViewTarget::FirstCamera => {
            let cameras = world.query_ref::<(Entity, &Camera)>().into_iter();
            cameras.filter(enabled).min_by_key(|&(entity, _)| world.order(entity))
        }
        ViewTarget::Object(object) => world.components_of::<Camera>(object).find(enabled),
        ViewTarget::Free => None,
    };
    if let Some((entity, camera)) = chosen
        && let Some(pose) = pose_of(world, entity)
    {
        view.transform = Transform::at(pose.position).with_rotation(pose.rotation);
        view.camera = *camera;
    }
    if let Some(bounds) = view.bounds.filter(|bounds| !bounds.is_empty()) {
        view.transform.position = bounds.closest_point(view.transform.position);
    }
    view
}

fn pose_of(world: &World, camera: Entity) -> Option<Transform> {
    let pose = match world.try_resource() {
        Some(DrawnTransform(drawn)) => drawn(world, camera).ok()?,
        None => world.world_transform(camera).ok()?,
    };
    if !pose.is_finite() {
        world.warn_once(format_args!(
            "the camera of {} has a transform that is NaN or infinite, so the view stays where it \
             was; look for a zero vector that is normalised or looked along",
            world.describe(camera)
        ));
    }
    Some(pose).filter(Transform::is_finite)
}
