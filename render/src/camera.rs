//! Lenses, and the conversions between the world and the picture.

use playhouse_math::{FORWARD, Mat4, Quat, Ray, Transform, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

/// How a [`Camera`] flattens the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    #[default]
    Perspective,
    /// Things keep their size at any distance.
    Orthographic,
}

/// A lens. It looks along its transform's forward axis, -Z, and takes its aspect from the picture.
///
/// ```
/// use playhouse_math::{ORIGIN, pos, vec2};
/// use playhouse_render::Camera;
///
/// let view = Camera::perspective(50.0).view(&pos(0.0, 0.0, 10.0), vec2(640.0, 360.0));
/// assert_eq!(view.world_to_logical(ORIGIN).position, vec2(320.0, 180.0));
/// assert!(view.logical_to_ray(vec2(320.0, 180.0)).direction.z < -0.999);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Camera"))]
pub struct Camera {
    /// Default: perspective.
    pub projection: Projection,
    /// A perspective camera's vertical field of view, in degrees. Default: 60.
    pub fov: f32,
    /// How many metres an orthographic camera sees from top to bottom. Default: `None`, which is
    /// one metre for each logical unit of the picture's height.
    pub ortho_height: Option<f32>,
    /// Nothing nearer is drawn, in metres. Default: 0.1.
    pub near: f32,
    /// Nothing farther is drawn, in metres. It may be infinite. Default: 1000.
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: Projection::Perspective,
            fov: 60.0,
            ortho_height: None,
            near: 0.1,
            far: 1000.0,
        }
    }
}

impl Camera {
    /// A perspective camera with this vertical field of view, in degrees.
    pub fn perspective(fov: f32) -> Self {
        Self { fov, ..Self::default() }
    }

    /// An orthographic camera that sees this many metres from top to bottom.
    pub fn orthographic(height: f32) -> Self {
        Self { projection: Projection::Orthographic, ortho_height: Some(height), ..Self::default() }
    }

    /// Sets the distance of the near plane.
    #[must_use]
    pub fn near(mut self, metres: f32) -> Self {
        self.near = metres;
        self
    }

    /// Sets the distance of the far plane.
    #[must_use]
    pub fn far(mut self, metres: f32) -> Self {
        self.far = metres;
        self
    }

    /// What this camera sees from `pose`, whose scale is ignored, in a picture of `size` logical
    /// units. Numbers out of range are brought into it, and NaN counts as the default.
    pub fn view(&self, pose: &Transform, size: Vec2) -> CameraView {
        let within = |value: f32, min: f32, max: f32, default: f32| {
            (if value.is_nan() { default } else { value }).clamp(min, max)
        };
        let size = size.map(|side| within(side, 1e-6, 1e9, 1.0));
        let (least, fov, top) = match self.projection {
            Projection::Perspective => (1e-6, within(self.fov, 1e-3, 179.0, 60.0), 0.0),
            Projection::Orthographic => {
                (-1e9, 0.0, within(self.ortho_height.unwrap_or(size.y), 1e-6, 1e9, size.y) / 2.0)
            }
        };
        let near = within(self.near, least, 1e9, 0.1);
        CameraView {
            projection: self.projection,
            position: pose.position,
            rotation: pose.rotation,
            fov,
            near,
            far: within(self.far, near + near.abs() * 1e-4 + 1e-6, 1e12, 1000.0),
            half_extents: vec2(top * size.x / size.y, top),
            size,
        }
    }
}

/// A camera's pose and projection at one moment, made by [`Camera::view`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraView {
    /// Perspective or orthographic.
    pub projection: Projection,
    /// Where the camera is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// The vertical field of view in degrees; 0 for an orthographic camera.
    pub fov: f32,
    /// The distance of the near plane.
    pub near: f32,
    /// The distance of the far plane.
    pub far: f32,
    /// How far an orthographic camera sees to each side and up and down, in metres; zero for a
    /// perspective camera.
    pub half_extents: Vec2,
    /// The size of the picture, in logical units.
    pub size: Vec2,
}

/// Where a point of the world lies in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogicalPoint {
    /// In logical units from the top left. It means nothing for a point behind the camera.
    pub position: Vec2,
    /// From -1 on the near plane to 1 on the far plane.
    pub depth: f32,
    /// Whether the point is inside the camera's frustum.
    pub visible: bool,
}

impl CameraView {
    /// The matrix from the world to the camera's space.
    pub fn view_matrix(&self) -> Mat4 {
        self.rotation.inverse().to_homogeneous() * Mat4::new_translation(&-self.position)
    }

    /// The matrix from the camera's space to clip space, in which depth runs from 1 on the near
    /// plane to 0 on the far one.
    pub fn projection_matrix(&self) -> Mat4 {
        let half = self.half_window();
        match self.projection {
            Projection::Perspective => perspective(-half, half, self.near, self.far),
            Projection::Orthographic => orthographic(-half, half, self.near, self.far),
        }
    }

    /// Where a point of the world lies in the picture.
    pub fn world_to_logical(&self, point: Vec3) -> LogicalPoint {
        let local = self.rotation.inverse() * (point - self.position);
        let clip = self.projection_matrix() * local.push(1.0);
        let ndc = clip.xyz() / if clip.w.abs() < 1e-20 { 1e-20 } else { clip.w };
        LogicalPoint {
            position: vec2(1.0 + ndc.x, 1.0 - ndc.y).component_mul(&self.size) / 2.0,
            depth: 1.0 - 2.0 * ndc.z,
            visible: (self.near..=self.far).contains(&-local.z) && ndc.xy().amax() <= 1.0,
        }
    }

    /// The ray through a point of the picture. It starts at a perspective camera, or on an
    /// orthographic camera's near plane.
    pub fn logical_to_ray(&self, point: Vec2) -> Ray {
        let ndc = vec2(2.0 * point.x / self.size.x - 1.0, 1.0 - 2.0 * point.y / self.size.y);
        let side = ndc.component_mul(&self.half_window());
        let (start, direction) = match self.projection {
            Projection::Perspective => (Vec3::zeros(), vec3(side.x, side.y, -1.0).normalize()),
            Projection::Orthographic => (vec3(side.x, side.y, -self.near), FORWARD),
        };
        Ray { origin: self.position + self.rotation * start, direction: self.rotation * direction }
    }

    /// Half the size of what is seen one metre ahead.
    pub(crate) fn half_window(&self) -> Vec2 {
        match self.projection {
            Projection::Perspective => {
                vec2(self.size.x / self.size.y, 1.0) * libm::tanf(self.fov.to_radians() / 2.0)
            }
            Projection::Orthographic => self.half_extents,
        }
    }
}

/// Projects the window from `min` to `max`, one metre ahead, with reversed depth.
#[rustfmt::skip]
pub(crate) fn perspective(min: Vec2, max: Vec2, near: f32, far: f32) -> Mat4 {
    let (size, sum, slope) = (max - min, max + min, near / (far - near));
    Mat4::new(
        2.0 / size.x, 0.0, sum.x / size.x, 0.0,
        0.0, 2.0 / size.y, sum.y / size.y, 0.0,
        0.0, 0.0, slope, far * slope,
        0.0, 0.0, -1.0, 0.0,
    )
}

/// Projects the window from `min` to `max` in parallel, with reversed depth.
#[rustfmt::skip]
pub(crate) fn orthographic(min: Vec2, max: Vec2, near: f32, far: f32) -> Mat4 {
    let (size, sum, depth) = (max - min, max + min, far - near);
    Mat4::new(
        2.0 / size.x, 0.0, 0.0, -sum.x / size.x,
        0.0, 2.0 / size.y, 0.0, -sum.y / size.y,
        0.0, 0.0, 1.0 / depth, far / depth,
        0.0, 0.0, 0.0, 1.0,
    )
}
