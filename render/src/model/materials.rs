//! Changing the materials of one instance, or of one of its nodes.

use std::collections::BTreeMap;
use std::ops::Range;

use playhouse_math::__sort::CompactSort;
use serde::{Deserialize, Serialize, Serializer};

use super::data::ModelData;
use super::parts::Part;
use crate::{Color, Material, MaterialKind, Mesh, ModelInstance, RenderError, Shader};

/// How much brighter than white an unlit surface is made to flash, since its map multiplies that.
const UNLIT_FLASH: f32 = 3.0;

/// What one [`ModelInstance`] changes about the materials of its model, or of a branch of it.
///
/// Where several apply to a mesh their tints multiply, the strongest flash shows, and the nearest
/// replacement and the nearest shader are used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MaterialOverride {
    /// Multiplies the base colours, alpha included. Default: white.
    pub tint: Color,
    /// Covers the surfaces whatever the light, as far as its alpha says. Default: transparent.
    pub flash: Color,
    /// What is drawn in place of the model's materials. Default: `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replacement: Option<Material>,
    /// The shader of each material, which keeps its own colours and maps. Default: `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shader: Option<Shader>,
}

impl Default for MaterialOverride {
    fn default() -> Self {
        Self { tint: Color::WHITE, flash: Color::TRANSPARENT, replacement: None, shader: None }
    }
}

impl MaterialOverride {
    fn changes_anything(&self) -> bool {
        self.tint != Color::WHITE
            || self.flash != Color::TRANSPARENT
            || self.replacement.is_some()
            || self.shader.is_some()
    }
}

/// The overrides of an instance by node, and that of the whole under the empty name. Those that
/// change nothing are neither saved nor compared.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Overrides(BTreeMap<String, MaterialOverride>);

impl Overrides {
    fn iter(&self) -> impl Iterator<Item = (&String, &MaterialOverride)> {
        self.0.iter().filter(|(_, it)| it.changes_anything())
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}

impl PartialEq for Overrides {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Serialize for Overrides {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
    }
}

/// Materials. None of these changes the model, or any other instance of it.
impl ModelInstance {
    /// Multiplies the base colour of every material.
    #[must_use]
    pub fn tint(mut self, tint: Color) -> Self {
        self.materials_mut().tint = tint;
        self
    }

    /// Gives every material a shader, under which it keeps its own colours and maps.
    #[must_use]
    pub fn shader(mut self, shader: impl Into<Shader>) -> Self {
        self.materials_mut().shader = Some(shader.into());
        self
    }

    /// The tint, flash and replacement of all its materials.
    pub fn materials(&self) -> MaterialOverride {
        self.node_materials("")
    }

    /// The tint, flash and replacement of all its materials, to change.
    pub fn materials_mut(&mut self) -> &mut MaterialOverride {
        self.materials.0.entry(String::new()).or_default()
    }

    /// What has been written through [`node_materials_mut`](Self::node_materials_mut).
    pub fn node_materials(&self, node: &str) -> MaterialOverride {
        self.materials.0.get(node).cloned().unwrap_or_default()
    }

    /// The tint, flash and replacement of the materials at and under a node, to change.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn node_materials_mut(&mut self, node: &str) -> Result<&mut MaterialOverride, RenderError> {
        self.model.find_node(&self.model.data(), node)?;
        Ok(self.materials.0.entry(node.into()).or_default())
    }

    /// The [variant](crate::Model::variant_names) of the model's materials that is drawn.
    pub fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }

    /// Draws one of the model's [variants](crate::Model::variant_names), or with `None` its usual
    /// materials.
    ///
    /// # Errors
    /// If the model has no such variant.
    pub fn set_variant(&mut self, variant: Option<&str>) -> Result<(), RenderError> {
        let known = self.model.variant_names();
        if let Some(name) = variant.filter(|name| !known.iter().any(|it| it == name)) {
            return Err(self.model.lacks("material variant", name, known));
        }
        self.variant = variant.map(Into::into);
        Ok(())
    }

    pub(crate) fn material_overrides(&self) -> impl Iterator<Item = &MaterialOverride> {
        self.materials.0.values()
    }
}

/// An instance's variant and overrides, resolved against the model as it is now.
pub(super) struct Repainting<'a> {
    data: &'a ModelData,
    variant: Option<usize>,
    /// The nodes that each applies to, outermost first.
    overrides: Vec<(Range<usize>, &'a MaterialOverride)>,
}

impl<'a> Repainting<'a> {
    /// `None` if the instance draws the model's own materials.
    pub fn new(instance: &'a ModelInstance, data: &'a ModelData) -> Option<Self> {
        let variants = &data.details.variants;
        let variant = instance.variant().and_then(|name| variants.iter().position(|it| it == name));
        let resolve = |(name, change): (&String, &'a MaterialOverride)| match name.as_str() {
            "" => Some((0..usize::MAX, change)),
            name => Some((data.branch(data.node_names.find(name)?), change)),
        };
        let mut overrides: Vec<_> = instance.materials.iter().filter_map(resolve).collect();
        overrides.compact_sort_by_key(|(nodes, _)| nodes.start);
        (variant.is_some() || !overrides.is_empty()).then_some(Self { data, variant, overrides })
    }

    /// The mesh of a part as the instance has it, if that is not `own`.
    pub fn mesh(&self, part: &Part, own: &Mesh) -> Option<Mesh> {
        let details = &self.data.details;
        let mut chosen = self.variant.and_then(|variant| {
            let material = details.mesh(part.group, part.member)?.variants.get(&variant)?;
            Some(&details.materials[*material])
        });
        let mut shader = None;
        let (mut tint, mut flash, mut changed) = ([1.0; 4], Color::TRANSPARENT, chosen.is_some());
        for (_, change) in self.overrides.iter().filter(|(nodes, _)| nodes.contains(&part.node)) {
            tint = multiplied(tint, change.tint.to_linear());
            flash = if change.flash.a > flash.a { change.flash } else { flash };
            shader = change.shader.as_ref().or(shader);
            (chosen, changed) = (change.replacement.as_ref().or(chosen), true);
        }
        changed.then(|| {
            let mut material = chosen.unwrap_or(&own.material).clone();
            material.shader = shader.cloned().or(material.shader);
            if tint != [1.0; 4] {
                material.color = Color::from_linear(multiplied(material.color.to_linear(), tint));
            }
            if flash.a > 0.0 {
                cover(&mut material, flash);
            }
            Mesh { material, ..own.clone() }
        })
    }
}

fn multiplied(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    [0, 1, 2, 3].map(|channel| a[channel] * b[channel])
}

/// Trades the light that a material reflects for light of its own.
fn cover(material: &mut Material, flash: Color) {
    let (share, glow, own) = (flash.a.min(1.0), flash.to_linear(), material.color.to_linear());
    let mix = |from: [f32; 4], from_scale: f32, to_scale: f32, alpha: f32| {
        let channel = |c: usize| from[c] * from_scale * (1.0 - share) + glow[c] * to_scale * share;
        Color::from_linear([channel(0), channel(1), channel(2), alpha])
    };
    if material.kind == MaterialKind::Basic {
        let boost = if material.map.is_some() { UNLIT_FLASH } else { 1.0 };
        material.color = mix(own, 1.0, boost, own[3]);
        return;
    }
    // A map of the emission would confine the flash to what glows already.
    let kept =
        if material.emissive_map.take().is_some() { 0.0 } else { material.emissive_intensity };
    material.color = mix(own, 1.0, 0.0, own[3]);
    (material.emissive, material.emissive_intensity) =
        (mix(material.emissive.to_linear(), kept, 1.0, 1.0), 1.0);
}
