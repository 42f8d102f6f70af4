//! The camera that the picture is drawn through.

use playhouse_components::Entity;
use playhouse_math::{Aabb, Ray, Transform, Vec2, Vec3, pos, vec2};
use playhouse_render::{Camera, CameraView, LogicalPoint};
use serde::{Deserialize, Serialize};

/// Which [`Camera`] component the [`View`] copies at the end of each frame.
///
/// While there is none to copy, the view stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ViewTarget {
    /// The first enabled one in the world, in spawn order.
    #[default]
    FirstCamera,
    /// The first enabled one on this object or its attachments.
    Object(Entity),
    /// None: the game places the view itself.
    Free,
}

/// The level's point of view, read with [`world.view()`](crate::GameExt::view).
///
/// Spawn an object with a [`Camera`] and the view follows it. Each level starts at (0, 0, 10),
/// facing the origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// Where it is and which way it faces. The scale plays no part.
    pub transform: Transform,
    /// The lens.
    pub camera: Camera,
    /// What it follows.
    pub target: ViewTarget,
    /// The box that its position is kept in. Default: none.
    pub bounds: Option<Aabb>,
    pub(crate) size: Vec2,
    /// The size that the field has grown to, to fill the window. It is no part of the state.
    #[serde(skip)]
    pub(crate) filled: Option<Vec2>,
}

impl View {
    /// The size of the field in logical units, unless the builder says otherwise.
    pub(crate) const SIZE: (u32, u32) = (960, 540);

    pub(crate) fn new(size: Vec2) -> Self {
        let (camera, target) = Default::default();
        Self { transform: pos(0.0, 0.0, 10.0), camera, target, bounds: None, size, filled: None }
    }

    /// Follows the camera of `object`.
    pub fn follow(&mut self, object: Entity) {
        self.target = ViewTarget::Object(object);
    }

    /// The size of the field in logical units. It follows the window's shape under
    /// [`WindowFit::Fill`](crate::settings::WindowFit::Fill).
    pub fn size(&self) -> Vec2 {
        self.filled.unwrap_or(self.size)
    }

    /// Where a point of the world lies in the picture.
    pub fn world_to_logical(&self, point: Vec3) -> LogicalPoint {
        self.snapshot().world_to_logical(point)
    }

    /// The ray through a point of the picture.
    pub fn logical_to_ray(&self, point: Vec2) -> Ray {
        self.snapshot().logical_to_ray(point)
    }

    /// The pose and projection as they are now.
    pub fn snapshot(&self) -> CameraView {
        self.camera.view(&self.transform, self.size())
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new(vec2(Self::SIZE.0 as f32, Self::SIZE.1 as f32))
    }
}
