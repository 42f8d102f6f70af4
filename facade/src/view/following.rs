//! Finding the camera that the view copies.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::PluginExt;
use playhouse_math::Transform;
use playhouse_render::{Camera, Pane};

use super::point_of_view::{View, ViewTarget};

/// A resource that says where an object is drawn, for a plugin that draws objects between their
/// fixed steps. The view takes its camera's place from it. The physics plugin sets one.
#[derive(Clone, Copy, Debug)]
pub struct DrawnTransform(fn(&World, Entity) -> Result<Transform>);

impl DrawnTransform {
    /// Has `place` answer for every object.
    pub fn new(place: fn(&World, Entity) -> Result<Transform>) -> Self {
        Self(place)
    }

    /// Where the object is drawn, in world space.
    ///
    /// # Errors
    /// If it does not exist.
    pub fn of(&self, world: &World, object: Entity) -> Result<Transform> {
        self.0(world, object)
    }
}

/// The world's view after following its target.
pub(crate) fn followed(world: &World) -> View {
    let mut view = world.try_resource::<View>().cloned().unwrap_or_default();
    if let Some((entity, camera)) = followed_camera(world, &view)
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

/// The camera that a view follows. Of several, one that fills the field comes before any with a pane.
pub(crate) fn followed_camera<'w>(world: &'w World, view: &View) -> Option<(Entity, &'w Camera)> {
    let enabled = |&(entity, _): &(Entity, &Camera)| world.is_component_enabled::<Camera>(entity);
    let rank = |entity: Entity| (world.has::<Pane>(entity), world.order(entity));
    match view.target {
        ViewTarget::FirstCamera => {
            let cameras = world.query_ref::<(Entity, &Camera)>().into_iter();
            cameras.filter(enabled).min_by_key(|&(entity, _)| rank(entity))
        }
        ViewTarget::Object(object) => world
            .components_of::<Camera>(object)
            .filter(enabled)
            .min_by_key(|&(it, _)| world.has::<Pane>(it)),
        ViewTarget::Free => None,
    }
}

pub(crate) fn pose_of(world: &World, camera: Entity) -> Option<Transform> {
    let pose = match world.try_resource::<DrawnTransform>() {
        Some(drawn) => drawn.of(world, camera).ok()?,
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
