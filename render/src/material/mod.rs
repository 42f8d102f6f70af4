//! How surfaces look.

mod physical;
mod texture;

use serde::{Deserialize, Serialize};

pub use physical::Physical;
pub use texture::{Sampler, Texture, TextureFilter, UvSet, Wrap};

use crate::{Color, RenderError, Shader, ShaderValue};

/// How a surface answers light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MaterialKind {
    /// Physically based, with metalness, roughness and highlights.
    #[default]
    Standard,
    /// Matte, with no highlights. Cheaper to draw.
    Lambert,
    /// Unlit: the colour and map alone.
    Basic,
}

/// Which faces of a mesh are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The outside.
    #[default]
    Front,
    /// The inside.
    Back,
    /// Both.
    Double,
}

/// What the alpha of a material's map and vertex colours does.
///
/// In every mode a surface is blended once its opacity is below 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing, while the surface is fully opaque.
    #[default]
    Opaque,
    /// Cuts holes, in the shadow too, where alpha is below this: leaves, fences.
    Mask(f32),
    /// Blends the surface over what is behind, and hides nothing drawn later: glass, smoke.
    Blend,
    /// Adds the surface to what is behind, and hides nothing drawn later: flames, glows.
    Add,
}

/// The look of a [`Mesh`](crate::Mesh). The default is white, matte and physically based.
///
/// ```
/// use playhouse_render::{Color, Material, Mesh};
///
/// let brass = Material::standard().color(Color::GOLD).metalness(0.8).roughness(0.3);
/// let knob = Mesh::sphere(0.04).material(brass);
/// assert_eq!(knob.material.roughness, 0.3);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename(serialize = "Material+physical+shader+softness"))]
#[non_exhaustive]
pub struct Material {
    /// How it answers light. Default: standard.
    pub kind: MaterialKind,
    /// The base colour. Its alpha multiplies `opacity`, or under [`AlphaMode::Mask`] the alpha
    /// that is tested. Default: white.
    pub color: Color,
    /// Light that a lit surface gives off; it lights nothing else. Default: black.
    pub emissive: Color,
    /// Multiplies `emissive`. Default: 1.
    pub emissive_intensity: f32,
    /// From 0 (paint, wood, cloth) to 1 (bare metal). Default: 0.
    pub metalness: f32,
    /// From 0 (polished) to 1 (matte). Default: 1.
    pub roughness: f32,
    /// Multiplies `color`; read as sRGB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Texture>,
    /// Multiplies `emissive`; read as sRGB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emissive_map: Option<Texture>,
    /// Green multiplies `roughness` and blue multiplies `metalness`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metalness_roughness_map: Option<Texture>,
    /// Normals in tangent space: red points to the image's right and green to its top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal_map: Option<Texture>,
    /// Multiplies the tilt of `normal_map`. Default: 1.
    pub normal_scale: f32,
    /// Red multiplies ambient and hemisphere light.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occlusion_map: Option<Texture>,
    /// How much of `occlusion_map` applies, from 0 to 1. Default: 1.
    pub occlusion_strength: f32,
    /// From 0 to 1; multiplied by the mesh's. Default: 1.
    pub opacity: f32,
    /// What the alpha of `map` and of vertex colours does. Default: opaque.
    pub alpha_mode: AlphaMode,
    /// Whether triangles are drawn as their edges, one pixel wide. Default: false.
    pub wireframe: bool,
    /// Whether each triangle is shaded as a flat facet. Default: false.
    pub flat_shading: bool,
    /// Which faces are drawn. Default: the front.
    pub side: Side,
    /// Whether the scene's fog covers it. Default: true.
    pub fog: bool,
    /// Whether the scene's tone mapping applies to it. Default: true.
    pub tone_mapped: bool,
    /// A standard material's index of refraction, varnish and glassiness. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical: Option<Box<Physical>>,
    /// WGSL that moves its vertices and changes its surface. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shader: Option<Shader>,
    /// A blended surface fades out within this many metres of what is solid behind it, so that
    /// smoke or water has no hard line where it meets the ground. Morphed and skinned meshes do
    /// not. Default: 0.
    #[serde(skip_serializing_if = "is_zero")]
    pub softness: f32,
}

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

impl Default for Material {
    fn default() -> Self {
        Self {
            kind: MaterialKind::Standard,
            color: Color::WHITE,
            emissive: Color::BLACK,
            emissive_intensity: 1.0,
            metalness: 0.0,
            roughness: 1.0,
            map: None,
            emissive_map: None,
            metalness_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            opacity: 1.0,
            alpha_mode: AlphaMode::Opaque,
            wireframe: false,
            flat_shading: false,
            side: Side::Front,
            fog: true,
            tone_mapped: true,
            physical: None,
            shader: None,
            softness: 0.0,
        }
    }
}

impl Material {
    /// A white, physically based material.
    pub fn standard() -> Self {
        Self::default()
    }

    /// A white, matte material with no highlights.
    pub fn lambert() -> Self {
        Self { kind: MaterialKind::Lambert, ..Self::default() }
    }

    /// A white, unlit material.
    pub fn basic() -> Self {
        Self::default().unlit()
    }

    /// Sets the base colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Sets the light that the surface gives off.
    #[must_use]
    pub fn emissive(mut self, color: Color) -> Self {
        self.emissive = color;
        self
    }

    /// Sets how metallic the surface is, from 0 to 1.
    #[must_use]
    pub fn metalness(mut self, metalness: f32) -> Self {
        self.metalness = metalness;
        self
    }

    /// Sets how rough the surface is, from 0 to 1.
    #[must_use]
    pub fn roughness(mut self, roughness: f32) -> Self {
        self.roughness = roughness;
        self
    }

    /// Sets the texture that multiplies the base colour.
    #[must_use]
    pub fn map(mut self, texture: impl Into<Texture>) -> Self {
        self.map = Some(texture.into());
        self
    }

    /// Draws the triangles' edges in place of their faces.
    #[must_use]
    pub fn wireframe(mut self) -> Self {
        self.wireframe = true;
        self
    }

    /// Shades each triangle as a flat facet.
    #[must_use]
    pub fn flat_shading(mut self) -> Self {
        self.flat_shading = true;
        self
    }

    /// Draws both sides of each triangle.
    #[must_use]
    pub fn double_sided(mut self) -> Self {
        self.side = Side::Double;
        self
    }

    /// Ignores the lights, and shows the colour and map as they are.
    #[must_use]
    pub fn unlit(mut self) -> Self {
        self.kind = MaterialKind::Basic;
        self
    }

    /// Sets the multiplier of the emissive colour.
    #[must_use]
    pub fn emissive_intensity(mut self, intensity: f32) -> Self {
        self.emissive_intensity = intensity;
        self
    }

    /// Sets the texture that multiplies the emissive colour.
    #[must_use]
    pub fn emissive_map(mut self, texture: impl Into<Texture>) -> Self {
        self.emissive_map = Some(texture.into());
        self
    }

    /// Sets the texture whose green multiplies roughness and whose blue multiplies metalness.
    #[must_use]
    pub fn metalness_roughness_map(mut self, texture: impl Into<Texture>) -> Self {
        self.metalness_roughness_map = Some(texture.into());
        self
    }

    /// Sets the tangent-space normal map.
    #[must_use]
    pub fn normal_map(mut self, texture: impl Into<Texture>) -> Self {
        self.normal_map = Some(texture.into());
        self
    }

    /// Sets the texture whose red dims ambient and hemisphere light.
    #[must_use]
    pub fn occlusion_map(mut self, texture: impl Into<Texture>) -> Self {
        self.occlusion_map = Some(texture.into());
        self
    }

    /// Sets the opacity, from 0 to 1.
    #[must_use]
    pub fn opacity(mut self, opacity: f32) -> Self {
        self.opacity = opacity;
        self
    }

    /// Sets what the alpha of the map and the vertex colours does.
    #[must_use]
    pub fn alpha_mode(mut self, mode: AlphaMode) -> Self {
        self.alpha_mode = mode;
        self
    }

    /// Sets [`softness`](field@Self::softness), in metres.
    #[must_use]
    pub fn softness(mut self, metres: f32) -> Self {
        self.softness = metres;
        self
    }

    /// Sets which faces are drawn.
    #[must_use]
    pub fn side(mut self, side: Side) -> Self {
        self.side = side;
        self
    }

    /// Sets the WGSL that moves its vertices and changes its surface.
    #[must_use]
    pub fn shader(mut self, shader: impl Into<Shader>) -> Self {
        self.shader = Some(shader.into());
        self
    }

    /// Sets a parameter of its shader.
    ///
    /// # Errors
    /// If it has no shader, or as [`Shader::set`].
    pub fn set_parameter(
        &mut self,
        name: &str,
        value: impl Into<ShaderValue>,
    ) -> Result<(), RenderError> {
        let Some(shader) = &mut self.shader else {
            let cause = format!("the material has no shader to set {name:?} on; give it one first");
            return Err(RenderError::Shader { file: None, place: None, cause });
        };
        shader.set(name, value)
    }

    /// The maps that it has.
    pub(crate) fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        let Self { map, emissive_map, metalness_roughness_map, normal_map, occlusion_map, .. } =
            self;
        [map, emissive_map, metalness_roughness_map, normal_map, occlusion_map]
            .into_iter()
            .chain(self.physical.iter_mut().flat_map(|physical| physical.textures_mut()))
            .flatten()
    }
}
