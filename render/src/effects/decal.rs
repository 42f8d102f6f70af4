//! Pictures that lie on whatever is under them.

use playhouse_math::{Transform, UP, Vec2, Vec3, look_rotation, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::numbers::{FAR, Limits, setters};
use super::{EffectFrame, Pattern};
use crate::finite::check_matrix;
use crate::{AlphaMode, Color, Material, Mesh, Placement, RenderError};

/// Decals come before all else that is see-through.
const FIRST_LAYER: i32 = i32::MIN / 2;

/// A picture that is cast down its own Y axis, with its top to the front, on the opaque meshes in
/// a box about its place. It wraps over their shapes. Skinned and morphed meshes take none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Decal", check = Self::check))]
pub struct Decal {
    /// The picture. Default: a splat.
    pub pattern: Pattern,
    /// Its sides along X and Z, in metres. Default: 1 by 1.
    pub size: Vec2,
    /// The metres that it reaches along Y, half to each side, fading at the ends. Default: half of
    /// its first size.
    pub depth: f32,
    /// Multiplies the picture and its alpha. Default: white.
    pub color: Color,
    /// From 0 (wet) to 1 (matte). Default: 1.
    pub roughness: f32,
    /// Whether it ignores the lights. Default: false.
    pub unlit: bool,
}

impl Default for Decal {
    fn default() -> Self {
        Self::new(Pattern::Splat, 1.0)
    }
}

impl Decal {
    /// A decal this many metres wide, in the proportions of its picture.
    pub fn new(pattern: impl Into<Pattern>, width: f32) -> Self {
        let pattern = pattern.into();
        let length = match &pattern {
            Pattern::Image(image) => width * image.height() as f32 / image.width() as f32,
            _ => width,
        };
        let (size, depth) = (vec2(width, length), width / 2.0);
        Self { pattern, size, depth, color: Color::WHITE, roughness: 1.0, unlit: false }
    }

    /// A soft, dark spot to put under a character's feet.
    pub fn shadow(width: f32) -> Self {
        Self::new(Pattern::Glow, width).color(Color::BLACK.with_alpha(0.7)).unlit()
    }

    /// Soot, as from a blast.
    pub fn scorch(width: f32) -> Self {
        Self::new(Pattern::Puff, width).color(Color::hex(0x0c0a08)).unlit()
    }

    /// The place of a decal on a surface with this outward normal. On a wall it is upright.
    pub fn on_surface(point: Vec3, normal: Vec3) -> Transform {
        let up = normal.try_normalize(1e-12).unwrap_or(UP);
        let top = if up.y.abs() > 0.999 { vec3(0.0, 0.0, -1.0) } else { UP };
        Transform::at(point).with_rotation(look_rotation(top - up * top.dot(&up), up))
    }

    setters!(depth: f32, color: Color, roughness: f32);
    setters!(switch unlit);

    /// Looks for what would keep it from being drawn.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<(), RenderError> {
        let limits = Limits("a decal");
        limits.numbers("size", self.size.as_slice(), 0.0..=FAR)?;
        limits.numbers("depth", &[self.depth], 0.0..=FAR)?;
        limits.numbers("roughness", &[self.roughness], 0.0..=1.0)?;
        limits.colors("color", &[self.color])
    }
}

impl EffectFrame<'_> {
    /// Draws a decal, over those before it. It is cut again only when it or what it lies on moves.
    pub fn decal(&mut self, decal: &Decal, place: impl Placement) {
        let matrix = place.to_matrix();
        if !self.accepts(decal.check().and(check_matrix(&matrix))) {
            return;
        }
        self.settle();
        let (projections, instances) = (&mut self.pass.projections, &self.scene.instances);
        if self.decals == 0 {
            projections.notice_changes(instances);
        }
        self.decals += 1;
        let sizes = vec3(decal.size.x, decal.depth, decal.size.y);
        let Some(cut) = projections.cut(&matrix.prepend_nonuniform_scaling(&sizes), instances)
        else {
            return;
        };
        let material = if decal.unlit { Material::basic() } else { Material::standard() };
        let material = material.map(decal.pattern.texture()).alpha_mode(AlphaMode::Blend);
        let mesh = Mesh::new(cut).material(material.color(decal.color).roughness(decal.roughness));
        let origin = matrix.column(3).xyz();
        self.mesh_at(&mesh.receive_shadow().layer(FIRST_LAYER + self.decals), origin);
    }
}
