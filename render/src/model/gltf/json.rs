//! The JSON document of a glTF file, as written. Nothing here has been checked yet.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};

/// An index, count or code. The format allows `12.0` and `1.2e1` for `12`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WholeVisitor;

        impl Visitor<'_> for WholeVisitor {
            type Value = Whole;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "a whole number from 0 to {}", u32::MAX)
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Whole, E> {
                u32::try_from(value)
                    .map(|value| Whole(value as usize))
                    .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(value), &self))
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Whole, E> {
                if f64::from(value as u32) == value {
                    Ok(Whole(value as usize))
                } else {
                    Err(E::invalid_value(de::Unexpected::Float(value), &self))
                }
            }
        }

        deserializer.deserialize_u64(WholeVisitor)
    }
}

/// A number that is finite as an `f32`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Real(pub f32);

impl TryFrom<f64> for Real {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let narrow = value as f32;
        if narrow.is_finite() { Ok(Self(narrow)) } else { Err(format!("{value:e} is too large")) }
    }
}

/// The numbers of an optional array, or the format's default for it.
pub(super) fn reals<const N: usize>(values: Option<[Real; N]>, default: [f32; N]) -> [f32; N] {
    values.map_or(default, |values| values.map(|value| value.0))
}

/// An optional number, or the format's default for it.
pub(super) fn real(value: Option<Real>, default: f32) -> f32 {
    value.map_or(default, |value| value.0)
}

/// The item that an index in the file points at.
pub(super) fn item<'a, T>(items: &'a [T], index: Whole, kind: &str) -> Result<&'a T, String> {
    items
        .get(index.0)
        .ok_or_else(|| format!("{kind} {} is out of range (the file has {})", index.0, items.len()))
}

/// The part that says whether the rest can be understood.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF object")]
pub(super) struct Header {
    pub asset: Option<Asset>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an asset object")]
pub(super) struct Asset {
    pub version: String,
    pub min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub(super) struct Document {
    pub accessors: Vec<Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<BufferView>,
    pub images: Vec<Image>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub samplers: Vec<Sampler>,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<Skin>,
    pub textures: Vec<Texture>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a buffer")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a buffer view")]
pub(super) struct BufferView {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an accessor")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
#[serde(expecting = "the sparse part of an accessor")]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "sparse indices")]
pub(super) struct SparseIndices {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "sparse values")]
pub(super) struct SparseValues {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
}

#[derive(Deserialize)]
#[serde(expecting = "a scene")]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a node")]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Whole>,
    pub matrix: Option<Box<[Real; 16]>>,
    pub translation: Option<[Real; 3]>,
    pub rotation: Option<[Real; 4]>,
    pub scale: Option<[Real; 3]>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub weights: Option<Vec<Real>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a skin")]
pub(super) struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(expecting = "a mesh")]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<Real>>,
    #[serde(default)]
    pub extras: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(expecting = "a mesh primitive")]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    pub mode: Option<Whole>,
    #[serde(default)]
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE", expecting = "the attributes of a primitive")]
pub(super) struct Attributes {
    pub position: Option<Whole>,
    pub normal: Option<Whole>,
    pub tangent: Option<Whole>,
    pub texcoord_0: Option<Whole>,
    pub texcoord_1: Option<Whole>,
    pub color_0: Option<Whole>,
    pub joints_0: Option<Whole>,
    pub weights_0: Option<Whole>,
    pub joints_1: Option<Whole>,
    pub weights_1: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE", expecting = "a morph target")]
pub(super) struct Target {
    pub position: Option<Whole>,
    pub normal: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a material")]
pub(super) struct Material {
    pub pbr_metallic_roughness: Surface,
    pub normal_texture: Option<TextureUse>,
    pub occlusion_texture: Option<TextureUse>,
    pub emissive_texture: Option<TextureUse>,
    pub emissive_factor: Option<[Real; 3]>,
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: Option<Real>,
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "metallic-roughness values")]
pub(super) struct Surface {
    pub base_color_factor: Option<[Real; 4]>,
    pub base_color_texture: Option<TextureUse>,
    pub metallic_factor: Option<Real>,
    pub roughness_factor: Option<Real>,
    pub metallic_roughness_texture: Option<TextureUse>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "the extensions of a material")]
pub(super) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<de::IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emissive_strength: Option<EmissiveStrength>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an emissive strength")]
pub(super) struct EmissiveStrength {
    pub emissive_strength: Option<Real>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a reference to a texture")]
pub(super) struct TextureUse {
    pub index: Whole,
    #[serde(default)]
    pub tex_coord: Whole,
    /// Of a normal map.
    pub scale: Option<Real>,
    /// Of an occlusion map.
    pub strength: Option<Real>,
    #[serde(default)]
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "the extensions of a texture")]
pub(super) struct TextureExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a texture transform")]
pub(super) struct TextureTransform {
    pub offset: Option<[Real; 2]>,
    pub rotation: Option<Real>,
    pub scale: Option<[Real; 2]>,
    pub tex_coord: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(expecting = "a texture")]
pub(super) struct Texture {
    pub sampler: Option<Whole>,
    pub source: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a sampler")]
pub(super) struct Sampler {
    pub mag_filter: Option<Whole>,
    pub min_filter: Option<Whole>,
    pub wrap_s: Option<Whole>,
    pub wrap_t: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an image")]
pub(super) struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(expecting = "an animation")]
pub(super) struct Animation {
    pub name: Option<String>,
    #[serde(default)]
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Deserialize)]
#[serde(expecting = "an animation channel")]
pub(super) struct Channel {
    pub sampler: Whole,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
#[serde(expecting = "the target of an animation channel")]
pub(super) struct ChannelTarget {
    pub node: Option<Whole>,
    pub path: String,
}

#[derive(Deserialize)]
#[serde(expecting = "an animation sampler")]
pub(super) struct AnimationSampler {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<String>,
}
