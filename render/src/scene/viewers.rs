//! Things in the world that show the world: mirrors, and cameras that feed screens.

use serde::{Deserialize, Serialize};

use crate::{Camera, Color, Image};

/// A flat mirror: a rectangle in its transform's XY plane that reflects what is on its +Z side.
///
/// It costs one more view of the scene while it is in sight. Mirrors do not show in one another.
///
/// ```
/// use playhouse_math::pos;
/// use playhouse_render::{Mirror, Scene};
///
/// let mut scene = Scene::new();
/// scene.add(&Mirror::new(0.6, 0.9), pos(0.0, 1.5, -2.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Mirror"))]
pub struct Mirror {
    /// Size along X, in metres. Default: 1.
    pub width: f32,
    /// Size along Y, in metres. Default: 1.
    pub height: f32,
    /// Multiplies the reflection. Default: white.
    pub tint: Color,
    /// The most pixels along either side of the reflection, up to 4096. It has fewer when the
    /// mirror is small in the picture. Default: 1024.
    pub resolution: u32,
    /// As for a [`Mesh`](crate::Mesh). Default: 0.
    pub layer: i32,
    /// Whether it is drawn. Default: true.
    pub visible: bool,
    /// From 0 to 1. Default: 1.
    pub opacity: f32,
}

impl Default for Mirror {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

impl Mirror {
    /// A clear mirror of this size, in metres.
    pub fn new(width: f32, height: f32) -> Self {
        Self {
            width,
            height,
            tint: Color::WHITE,
            resolution: 1024,
            layer: 0,
            visible: true,
            opacity: 1.0,
        }
    }

    /// Sets the colour that multiplies the reflection.
    #[must_use]
    pub fn tint(mut self, color: Color) -> Self {
        self.tint = color;
        self
    }

    /// Sets the most pixels along either side of the reflection.
    #[must_use]
    pub fn resolution(mut self, pixels: u32) -> Self {
        self.resolution = pixels;
        self
    }

    crate::drawable::setters!();
}

/// A camera whose picture takes the place of an image wherever that is a base or emissive map.
///
/// It is drawn only while such a surface is in sight, at the image's size (up to 4096 pixels a
/// side). The image's own pixels never change, and show while the camera is not `visible`. The
/// camera sees neither mirrors nor the screens of texture cameras.
///
/// ```
/// use playhouse_math::{ORIGIN, pos};
/// use playhouse_render::{Camera, Color, Image, Mesh, Scene, TextureCamera};
///
/// let feed = Image::filled(160, 120, Color::BLACK)?;
/// let mut scene = Scene::new();
/// scene.add(&TextureCamera::new(Camera::default(), &feed), pos(0.0, 3.0, 3.0).looking_at(ORIGIN));
/// scene.add(&Mesh::plane(0.4, 0.3).unlit().map(&feed), pos(5.0, 1.0, 0.0));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.TextureCamera"))]
pub struct TextureCamera {
    /// The lens.
    #[serde(default)]
    pub camera: Camera,
    /// The image that its picture stands in for.
    pub target: Image,
    /// Whether it is switched on. Default: true.
    #[serde(default = "switched_on")]
    pub visible: bool,
}

fn switched_on() -> bool {
    true
}

impl TextureCamera {
    /// A camera whose picture stands in for `target`.
    pub fn new(camera: Camera, target: &Image) -> Self {
        Self { camera, target: target.clone(), visible: true }
    }

    /// Starts it switched off.
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { visible: false, ..self }
    }
}
