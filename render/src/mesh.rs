//! A shape with a material.

use serde::{Deserialize, Serialize};

use crate::{
    Color, Geometry, Material, MaterialKind, MeshData, RenderError, Shader, Side, Texture,
};

/// A shape with a material. Meshes that differ only in size, colour or opacity are drawn together.
///
/// ```
/// use playhouse_render::{Color, Mesh};
///
/// let mut ball = Mesh::sphere(0.5).color(Color::CRIMSON).roughness(0.4).shadows();
/// ball.opacity = 0.5;
/// assert!(ball.cast_shadow && ball.receive_shadow);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Mesh"))]
pub struct Mesh {
    /// The shape. Default: a one-metre cube.
    pub geometry: Geometry,
    /// The look.
    pub material: Material,
    /// Whether it keeps its position and scale but takes the camera's rotation. Default: false.
    pub billboard: bool,
    /// Whether it blocks lights that cast shadows. Default: false.
    pub cast_shadow: bool,
    /// Whether shadows fall on it. Default: false.
    pub receive_shadow: bool,
    /// Lower layers are drawn first, among the opaque meshes and among the transparent ones.
    /// Depth still decides what is hidden. Default: 0.
    pub layer: i32,
    /// Whether it is drawn. Default: true.
    pub visible: bool,
    /// From 0 to 1; multiplied by the material's. Default: 1.
    pub opacity: f32,
}

impl Default for Mesh {
    fn default() -> Self {
        Self::new(Geometry::default())
    }
}

impl Mesh {
    /// A shape with the default material.
    pub fn new(geometry: impl Into<Geometry>) -> Self {
        Self {
            geometry: geometry.into(),
            material: Material::default(),
            billboard: false,
            cast_shadow: false,
            receive_shadow: false,
            layer: 0,
            visible: true,
            opacity: 1.0,
        }
    }

    /// A cube with sides this long.
    pub fn cube(size: f32) -> Self {
        Self::new(Geometry::cuboid(size, size, size))
    }

    /// A box with these sizes along X, Y and Z.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::new(Geometry::cuboid(width, height, depth))
    }

    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Geometry::sphere(radius))
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(Geometry::cylinder(radius, height))
    }

    /// A cone along Y with its tip at the top.
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::new(Geometry::cone(radius, height))
    }

    /// A capsule along Y whose tube is `height` long.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(Geometry::capsule(radius, height))
    }

    /// A rectangle in the XY plane that faces +Z.
    pub fn plane(width: f32, height: f32) -> Self {
        Self::new(Geometry::plane(width, height))
    }

    /// A mesh of the game's own vertices. Clones of the result share them.
    ///
    /// # Errors
    /// When the data is inconsistent; see [`SharedMesh::new`](crate::SharedMesh::new).
    pub fn custom(data: MeshData) -> Result<Self, RenderError> {
        Geometry::custom(data).map(Self::new)
    }

    /// Sets how finely a sphere or cylinder is divided.
    #[must_use]
    pub fn segments(mut self, count: u32) -> Self {
        self.geometry = self.geometry.segments(count);
        self
    }

    /// Replaces the whole material.
    #[must_use]
    pub fn material(mut self, material: Material) -> Self {
        self.material = material;
        self
    }

    /// Sets the base colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.material.color = color;
        self
    }

    /// Sets the light that the surface gives off.
    #[must_use]
    pub fn emissive(mut self, color: Color) -> Self {
        self.material.emissive = color;
        self
    }

    /// Sets how metallic the surface is, from 0 to 1.
    #[must_use]
    pub fn metalness(mut self, metalness: f32) -> Self {
        self.material.metalness = metalness;
        self
    }

    /// Sets how rough the surface is, from 0 to 1.
    #[must_use]
    pub fn roughness(mut self, roughness: f32) -> Self {
        self.material.roughness = roughness;
        self
    }

    /// Sets the texture that multiplies the base colour.
    #[must_use]
    pub fn map(mut self, texture: impl Into<Texture>) -> Self {
        self.material.map = Some(texture.into());
        self
    }

    /// Sets the material's shader.
    #[must_use]
    pub fn shader(mut self, shader: impl Into<Shader>) -> Self {
        self.material.shader = Some(shader.into());
        self
    }

    /// Draws the triangles' edges in place of their faces.
    #[must_use]
    pub fn wireframe(mut self) -> Self {
        self.material.wireframe = true;
        self
    }

    /// Shades each triangle as a flat facet.
    #[must_use]
    pub fn flat_shading(mut self) -> Self {
        self.material.flat_shading = true;
        self
    }

    /// Draws both sides of each triangle.
    #[must_use]
    pub fn double_sided(mut self) -> Self {
        self.material.side = Side::Double;
        self
    }

    /// Ignores the lights, and shows the colour and map as they are.
    #[must_use]
    pub fn unlit(mut self) -> Self {
        self.material.kind = MaterialKind::Basic;
        self
    }

    /// Turns the mesh to face the camera.
    #[must_use]
    pub fn billboard(mut self) -> Self {
        self.billboard = true;
        self
    }

    /// Makes the mesh cast shadows.
    #[must_use]
    pub fn cast_shadow(mut self) -> Self {
        self.cast_shadow = true;
        self
    }

    /// Makes shadows fall on the mesh.
    #[must_use]
    pub fn receive_shadow(mut self) -> Self {
        self.receive_shadow = true;
        self
    }

    /// Makes the mesh both cast and receive shadows.
    #[must_use]
    pub fn shadows(mut self) -> Self {
        (self.cast_shadow, self.receive_shadow) = (true, true);
        self
    }

    crate::drawable::setters!();
}
