//! Expresses our three materials as rend3's one.

use std::collections::hash_map;
use std::sync::Arc;

use glam::{Mat3, Vec3, Vec4};
use playhouse_render::backend::{Frame, MapData, MaterialData};
use playhouse_render::{AlphaMode, MaterialKind, Wrap};
use rend3::Renderer;
use rend3::types::{MaterialHandle, TextureHandle};
use rend3_routine::pbr::{
    AlbedoComponent, AoMRTextures, MaterialComponent, NormalTexture, NormalTextureYDirection,
    PbrMaterial, Transparency,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lights;
use crate::textures::{self, Layout, TextureKey};

/// What tells one rend3 material from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MaterialKey {
    pub slot: u32,
    /// The bits of the linear colour and the opacity.
    pub color: [u32; 4],
    pub vertex_colors: bool,
    /// rend3 removes an object by searching all those of its material, so no material gets many.
    pub shard: u32,
}

/// The materials and textures that rend3 holds for us. Objects keep them alive.
#[derive(Default)]
pub(crate) struct Materials {
    entries: FxHashMap<MaterialKey, Entry>,
    textures: Textures,
    /// The ambient light and the exposure that are baked into the entries.
    light: (Vec3, f32),
}

struct Entry {
    handle: Arc<MaterialHandle>,
    source: MaterialData,
    textures: Vec<Arc<TextureHandle>>,
}

type Textures = FxHashMap<TextureKey, Arc<TextureHandle>>;

impl Materials {
    /// Takes in changed images, materials and light. Returns whether that dropped a material that
    /// objects may be using.
    pub fn update(&mut self, renderer: &Renderer, frame: &Frame<'_>) -> bool {
        let images: FxHashSet<_> = frame.images.changes().map(|(slot, _)| slot).collect();
        if !images.is_empty() {
            self.textures.retain(|key, _| !images.contains(&key.slot));
        }
        let changed: FxHashSet<_> = frame.materials.changes().map(|(slot, _)| slot).collect();
        let light = (lights::ambient(frame), frame.exposure);
        let relit = std::mem::replace(&mut self.light, light) != light;
        if changed.is_empty() && !relit {
            return false;
        }
        let before = self.entries.len();
        self.entries.retain(|key, entry| {
            let kept = frame.materials.get(key.slot) == Some(&entry.source);
            if kept && (relit || changed.contains(&key.slot)) {
                let (material, used) =
                    describe(renderer, frame, &mut self.textures, key, &entry.source);
                renderer.update_material(&entry.handle, material);
                entry.textures = used;
            }
            kept
        });
        self.entries.len() < before
    }

    pub fn get(
        &mut self,
        renderer: &Renderer,
        frame: &Frame<'_>,
        key: MaterialKey,
        source: &MaterialData,
    ) -> &Arc<MaterialHandle> {
        let entry = self.entries.entry(key).or_insert_with(|| {
            let (material, textures) = describe(renderer, frame, &mut self.textures, &key, source);
            let handle = Arc::new(renderer.add_material(material));
            Entry { handle, source: source.clone(), textures }
        });
        &entry.handle
    }

    /// Lets go of what no object uses.
    pub fn sweep(&mut self) {
        self.entries.retain(|_, entry| Arc::strong_count(&entry.handle) > 1);
        self.textures.retain(|_, handle| Arc::strong_count(handle) > 1);
    }
}

pub(crate) fn transparency(material: &MaterialData, opacity: f32) -> Transparency {
    if opacity < 1.0 || matches!(material.alpha_mode, AlphaMode::Blend | AlphaMode::Add) {
        Transparency::Blend
    } else if material.alpha_cutoff > 0.0 {
        Transparency::Cutout { cutout: material.alpha_cutoff }
    } else {
        Transparency::Opaque
    }
}

/// The maps that are drawn. rend3 lays them all as the first is laid.
pub(crate) fn maps(material: &MaterialData) -> impl Iterator<Item = &MapData> + Clone {
    let MaterialData { map, emissive_map, metalness_roughness_map, normal_map, .. } = material;
    [map, emissive_map, metalness_roughness_map, normal_map].into_iter().flatten()
}

/// The layout that is baked into every map, and the transform that goes with it.
fn mapping(frame: &Frame<'_>, material: &MaterialData) -> (Layout, Mat3) {
    let mut images =
        maps(material).filter_map(|map| Some((map, textures::source(frame, map.image)?.0)));
    let Some((first, image)) = images.next() else { return (Layout::REPEATED, Mat3::IDENTITY) };
    let mut layout = Layout::new(first, image);
    if images.any(|(_, other)| layout.placement(other) != layout.placement(image)) {
        layout.wrap = layout.wrap.map(|wrap| if wrap == Wrap::Clamp { Wrap::Repeat } else { wrap });
    }
    let (scale, offset) = layout.placement(image);
    let [u, v] = first.transform;
    let transform = Mat3::from_cols_array_2d(&[u, v, [0.0, 0.0, 1.0]]).transpose();
    (layout, Mat3::from_scale_angle_translation(scale, 0.0, offset) * transform)
}

/// The material, and the textures that it reads.
fn describe(
    renderer: &Renderer,
    frame: &Frame<'_>,
    cache: &mut Textures,
    key: &MaterialKey,
    source: &MaterialData,
) -> (PbrMaterial, Vec<Arc<TextureHandle>>) {
    let color = Vec4::from(key.color.map(f32::from_bits));
    let transparency = transparency(source, color.w);
    let (layout, uv_transform0) = mapping(frame, source);
    let mut used = Vec::new();
    let mut texture = |map: &Option<MapData>| {
        let map = map.as_ref()?;
        let is_base = source.map.is_some_and(|base| base.image == map.image);
        let key = TextureKey::new(map, layout, transparency == Transparency::Opaque, is_base);
        if let hash_map::Entry::Vacant(vacant) = cache.entry(key) {
            let (image, srgb) = textures::source(frame, key.slot)?;
            let baked = textures::bake(image, srgb, key, renderer.limits.max_texture_dimension_2d)?;
            vacant.insert(Arc::new(renderer.add_texture_2d(baked)));
        }
        used.push(Arc::clone(&cache[&key]));
        Some(TextureHandle::clone(&cache[&key]))
    };

    let unlit = source.kind == MaterialKind::Basic;
    let standard = source.kind == MaterialKind::Standard;
    let exposure = if source.tone_mapped { frame.exposure } else { 1.0 };
    let value = if unlit { color * Vec3::splat(exposure).extend(1.0) } else { color };
    let base = texture(&source.map);
    let metalness = if standard { source.metalness } else { 0.0 };

    // rend3's ambient light is only a floor under the rest. Emitting it instead makes it add up,
    // wherever one emissive term can express both.
    let emissive = Vec3::from(source.emissive) * exposure;
    let ambient = lights::ambient(frame) * color.truncate();
    // A standard surface mirrors some of it uncoloured, unless it is metal: 4% when it is smooth,
    // and about 1.5% when it is rough.
    let share = 0.04 - 0.025 * source.roughness * source.roughness;
    let mirrored = if standard { share * (1.0 - metalness) } else { 0.0 };
    let sheen = (lights::ambient(frame) - ambient) * mirrored;
    let (value_emitted, map_emitted) = match (texture(&source.emissive_map), &base) {
        (None, None) if !key.vertex_colors => (emissive + ambient + sheen, None),
        (None, Some(base)) if !key.vertex_colors && emissive == Vec3::ZERO => {
            (ambient, Some(base.clone()))
        }
        (map, _) => (emissive, map),
    };

    let material = PbrMaterial {
        albedo: match (base, key.vertex_colors) {
            (None, false) => AlbedoComponent::Value(value),
            (None, true) => AlbedoComponent::ValueVertex { value, srgb: false },
            (Some(texture), false) => AlbedoComponent::TextureValue { texture, value },
            // rend3 ignores a value beside both, so the mesh has it baked in.
            (Some(texture), true) => AlbedoComponent::TextureVertex { texture, srgb: false },
        },
        emissive: match map_emitted {
            Some(texture) => MaterialComponent::TextureValue { texture, value: value_emitted },
            None => MaterialComponent::Value(value_emitted),
        },
        normal: texture(&source.normal_map).map_or(NormalTexture::None, |texture| {
            NormalTexture::Tricomponent(texture, NormalTextureYDirection::Up)
        }),
        aomr_textures: AoMRTextures::SwizzledSplit {
            ao_texture: None,
            mr_texture: texture(&source.metalness_roughness_map),
        },
        metallic_factor: Some(metalness),
        roughness_factor: Some(if standard { source.roughness.max(0.045) } else { 1.0 }),
        // 0.5 is rend3's 4% at normal incidence, and 0 leaves no highlight at all.
        reflectance: MaterialComponent::Value(if standard { 0.5 } else { 0.0 }),
        transparency,
        uv_transform0,
        unlit,
        ..PbrMaterial::default()
    };
    (material, used)
}
