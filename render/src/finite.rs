//! Finding NaN and infinity in what is drawn.
//!
//! Drawing survives such numbers, by leaving the thing out or using a default, so only these
//! checks tell the game that it made a mistake.

use playhouse_math::{Mat4, Transform};

use crate::looks::{Looks, Probe, SkySource};
use crate::{
    AlphaMode, Camera, Color, Environment, Fog, Font, Geometry, Light, Material, Mesh, Mirror,
    ModelInstance, Node, NodeContent, RenderError, SceneItem, Shape, ShapeKind, Sprite, Text,
    TextureCamera,
};

type Checked = Result<(), RenderError>;

/// A field that is made of numbers.
trait Numbers {
    fn all_finite(&self) -> bool;
}

impl Numbers for f32 {
    fn all_finite(&self) -> bool {
        self.is_finite()
    }
}

impl Numbers for [f32] {
    fn all_finite(&self) -> bool {
        self.iter().fold(true, |all, number| all & number.is_finite())
    }
}

impl Numbers for Color {
    fn all_finite(&self) -> bool {
        self.to_array().all_finite()
    }
}

impl<T: Numbers> Numbers for Option<T> {
    fn all_finite(&self) -> bool {
        self.as_ref().is_none_or(T::all_finite)
    }
}

/// Returns an error that names the first of an item's fields that is not finite. A field is read
/// from `$value`, unless an expression is given for it.
macro_rules! require_finite {
    ($item:literal, $value:ident: $($field:ident $(= $numbers:expr)?),+) => {$(
        if !require_finite!(@read $value, $field $(, $numbers)?).all_finite() {
            return Err(not_finite(concat!($item, "'s ", stringify!($field))));
        }
    )+};
    (@read $value:ident, $field:ident) => { $value.$field };
    (@read $value:ident, $field:ident, $numbers:expr) => { $numbers };
}

#[cold]
fn not_finite(place: &str) -> RenderError {
    RenderError::NotFinite { place: place.into() }
}

/// A limit, unless it is the infinity that stands for having none.
fn bounded(limit: f32) -> Option<f32> {
    (limit != f32::INFINITY).then_some(limit)
}

const TRANSFORM: &str = "the transform of a camera, a light or something drawn";

/// Checks the transform of a camera, a light or something drawn, as drawing does before it warns.
///
/// # Errors
/// If it holds NaN or infinity.
pub fn check_transform(transform: &Transform) -> Result<(), RenderError> {
    if transform.is_finite() { Ok(()) } else { Err(not_finite(TRANSFORM)) }
}

#[inline]
pub(crate) fn check_matrix(matrix: &Mat4) -> Checked {
    // Times zero, every finite number is zero and no other is.
    let [x, y, z, w] = matrix.data.0;
    let zeroed = |column: [f32; 4]| wide::f32x4::from(column) * 0.0;
    let sum = (zeroed(x) + zeroed(y)) + (zeroed(z) + zeroed(w));
    if sum.simd_eq(wide::f32x4::ZERO).all() { Ok(()) } else { Err(not_finite(TRANSFORM)) }
}

impl Camera {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field that is NaN or infinite. `far` may be infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a camera", self: fov, ortho_height, near, far = bounded(self.far));
        Ok(())
    }
}

impl TextureCamera {
    /// Checks its lens.
    ///
    /// # Errors
    /// As [`Camera::check`].
    pub fn check(&self) -> Result<(), RenderError> {
        self.camera.check()
    }
}

impl Light {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field that is NaN or infinite. `distance` may be infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a light", self: color, ground, intensity, decay, angle, penumbra);
        require_finite!("a light", self: distance = bounded(self.distance), shadow_strength);
        Ok(())
    }
}

impl Environment {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field, of it or its fog, that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("the environment", self: background, exposure);
        match self.fog {
            Some(Fog::Linear { color, near, far }) => {
                require_finite!("the fog", self: color = color, near = near, far = far);
            }
            Some(Fog::Exponential { color, density }) => {
                require_finite!("the fog", self: color = color, density = density);
            }
            None => {}
        }
        Ok(())
    }
}

impl Looks {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field, of it or its parts, that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("the picture", self: fade);
        if let Some(sky) = &self.sky {
            require_finite!("the sky", sky: intensity, rotation);
            match sky.source {
                SkySource::Panorama(_) => {}
                SkySource::Gradient { top, horizon, ground } => {
                    require_finite!("the sky", sky: top = top, horizon = horizon, ground = ground);
                }
                SkySource::Daylight { ground } => {
                    require_finite!("the sky", sky: ground = ground);
                }
            }
        }
        if let Some(bloom) = self.bloom {
            require_finite!("the bloom", bloom: intensity, threshold, spread);
        }
        if let Some(occlusion) = self.ambient_occlusion {
            require_finite!("the ambient occlusion", occlusion: radius, strength, direct);
        }
        if let Some(grade) = self.grade {
            require_finite!("the grade", grade: warmth, saturation, contrast, shadows, highlights);
        }
        if let Some(vignette) = self.vignette {
            require_finite!("the vignette", vignette: color, strength, radius);
        }
        Ok(())
    }
}

impl Probe {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a probe", self: size = self.size.as_slice(), fade, intensity);
        Ok(())
    }
}

impl Mesh {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field, of it or its material, that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        let size = match self.geometry {
            Geometry::Cuboid { width, height, depth } => [width, height, depth],
            Geometry::Sphere { radius, .. } => [radius; 3],
            Geometry::Cylinder { radius_top, radius_bottom, height, .. } => {
                [radius_top, radius_bottom, height]
            }
            Geometry::Capsule { radius, height } => [radius, height, radius],
            Geometry::Plane { width, height } => [width, height, 0.0],
            Geometry::Custom(_) => [0.0; 3],
        };
        require_finite!("a mesh", self: size = size, opacity);
        self.material.check()
    }
}

impl Material {
    fn check(&self) -> Checked {
        self.shader.iter().try_for_each(crate::Shader::check_material)?;
        require_finite!("a material", self: color, opacity, emissive, emissive_intensity, softness);
        require_finite!("a material", self: metalness, roughness, normal_scale, occlusion_strength);
        if let AlphaMode::Mask(cutoff) = self.alpha_mode {
            require_finite!("a material", self: cutoff = cutoff);
        }
        let mut physical_maps = [None; 7];
        if let Some(it) = &self.physical {
            require_finite!("a material", it: ior, specular, specular_color, clearcoat);
            require_finite!("a material", it: clearcoat_roughness, clearcoat_normal_scale);
            require_finite!("a material", it: transmission, thickness, attenuation_color);
            require_finite!("a material", it: attenuation_distance = bounded(it.attenuation_distance));
            physical_maps = crate::scene::physical_textures(it);
        }
        for map in crate::scene::textures(self).into_iter().chain(physical_maps).flatten() {
            require_finite!("a texture", map: rotation, offset = map.offset.as_slice());
            require_finite!("a texture", map: scale = map.scale.as_slice());
        }
        Ok(())
    }
}

impl Mirror {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a mirror", self: width, height, tint, opacity);
        Ok(())
    }
}

impl ModelInstance {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// If its opacity, or a number of its material overrides, is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a model instance", self: opacity);
        for change in self.material_overrides() {
            require_finite!("a model instance", change: tint, flash);
            change.replacement.iter().try_for_each(Material::check)?;
            change.shader.iter().try_for_each(crate::Shader::check_material)?;
        }
        Ok(())
    }
}

impl Node {
    /// Looks through the tree for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first node, and the field of it or its content, that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        self.iter().try_for_each(|node| {
            node.check_alone().map_err(|error| match error {
                RenderError::NotFinite { place } => {
                    not_finite(&format!("in node {:?}, {place}", node.name))
                }
                other => other,
            })
        })
    }

    fn check_alone(&self) -> Checked {
        if !self.transform.is_finite() {
            return Err(not_finite("the node's transform"));
        }
        require_finite!("the node", self: opacity);
        match &self.content {
            NodeContent::Empty => Ok(()),
            NodeContent::Mesh(mesh) => mesh.check(),
            NodeContent::Light(light) => light.check(),
            NodeContent::Model(model) => model.check(),
        }
    }
}

impl SceneItem<'_> {
    pub(crate) fn check(self) -> Checked {
        match self {
            Self::Mesh(mesh) => mesh.check(),
            Self::Light(light) => light.check(),
            Self::Model(model) => model.check(),
            Self::Node(node) => node.check(),
            Self::Mirror(mirror) => mirror.check(),
            Self::TextureCamera(camera) => camera.check(),
            Self::Probe(probe) => probe.check(),
        }
    }
}

impl Text {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    /// [`Fonts::check_family`](crate::Fonts::check_family) checks the font's family.
    ///
    /// # Errors
    /// Names the first field that is NaN or infinite. `wrap` may be infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a text", self: fill, letter_spacing, outline, outline_width, opacity);
        require_finite!("a text", self: wrap = self.wrap.and_then(bounded));
        self.font.check()
    }
}

impl Font {
    pub(crate) fn check(&self) -> Checked {
        require_finite!("a text", self: size, line_height);
        Ok(())
    }
}

impl Sprite {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a sprite", self: width, height, anchor = self.anchor.as_slice());
        require_finite!("a sprite", self: tint, opacity);
        if let Some(part) = self.source {
            require_finite!("a sprite", self: source = [part.x, part.y, part.width, part.height]);
        }
        Ok(())
    }
}

impl Shape {
    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// Names the first field that is NaN or infinite.
    pub fn check(&self) -> Result<(), RenderError> {
        require_finite!("a shape", self: fill, stroke, stroke_width, opacity);
        match self.kind {
            ShapeKind::Rect { width, height } => {
                require_finite!("a shape", self: width = width, height = height);
            }
            ShapeKind::RoundedRect { width, height, radius } => {
                require_finite!("a shape", self: width = width, height = height, radius = radius);
            }
            ShapeKind::Circle { radius } => {
                require_finite!("a shape", self: radius = radius);
            }
            ShapeKind::Polygon { ref points } => {
                for point in points {
                    require_finite!("a shape", self: corner = point.as_slice());
                }
            }
        }
        Ok(())
    }
}
