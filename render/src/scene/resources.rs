//! The meshes, materials and images that instances share.

use std::sync::Arc;

use playhouse_math::Vec3;

use super::keys::{MaterialKey, ShapeKey, alpha_cutoff, textures};
use super::physical;
use super::pool::Pool;
use crate::backend::{ImageData, InstanceData, MapData, MaterialData};
use crate::shader::Bound;
use crate::{AssetId, Image, Material, Mesh, Shader, SharedMesh, Texture};

/// Instances that can be drawn in one call, unless their matrices differ in handedness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group {
    pub mesh: u32,
    pub material: u32,
    pub style: Style,
}

/// The part of a [`Group`] that is neither mesh nor material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub layer: i32,
    /// The [`InstanceData`](crate::backend::InstanceData) flags that do not depend on the matrix.
    pub flags: u32,
    /// Whether the opacity is below 1.
    pub translucent: bool,
}

/// Keyed by the image and whether it is read as sRGB.
type Images = Pool<(AssetId, bool), ImageData>;

#[derive(Debug, Default)]
pub(crate) struct Resources {
    pub groups: Pool<Group, Group>,
    pub meshes: Pool<ShapeKey, SharedMesh>,
    pub materials: Pool<MaterialKey, MaterialData>,
    pub images: Images,
    /// The image behind each slot of `images`, with the version last seen.
    sources: Vec<Option<(Image, u64)>>,
}

impl Resources {
    /// The group of a mesh, and the scale of its shape. It takes the place of `old`.
    pub(super) fn regroup(
        &mut self,
        old: Option<u32>,
        mesh: &Mesh,
        style: Style,
        frame: u64,
    ) -> (u32, Vec3) {
        let (shape, scale) = ShapeKey::of(&mesh.geometry);
        let look = MaterialKey::of(&mesh.material);
        if let Some(old) = old
            && let Some(group) = self.groups.get(old)
            && group.style == style
            && self.meshes.key(group.mesh) == Some(&shape)
            && self.materials.key(group.material) == Some(&look)
        {
            return (old, scale);
        }
        let Self { groups, meshes, materials, images, sources } = self;
        let add_map = |texture: &Texture, srgb| lay(images, frame, texture, srgb);
        let group = Group {
            mesh: meshes.acquire(&shape, frame, || shape.build(&mesh.geometry)),
            material: materials.acquire(&look, frame, || resolve(&mesh.material, add_map)),
            style,
        };
        sources.resize(images.values.len(), None);
        if groups.find(&group).is_some() {
            // The group is already a user of both.
            meshes.release(group.mesh);
            materials.release(group.material);
        }
        let slot = groups.acquire(&group, frame, || group);
        if let Some(old) = old {
            self.release(old, frame);
        }
        (slot, scale)
    }

    pub(super) fn release(&mut self, group: u32, frame: u64) {
        self.groups.release(group);
        // A scene that is changed but never drawn must not grow.
        if self.groups.unused_count() > 4096 {
            self.sweep(frame);
        }
    }

    /// Holds the textures of a shader that is no material's, until [`release_maps`](Self::release_maps).
    pub(super) fn bind(&mut self, shader: &Shader, frame: u64) -> Bound {
        let bound = Bound::new(shader, |texture, srgb| lay(&mut self.images, frame, texture, srgb));
        self.sources.resize(self.images.values.len(), None);
        bound
    }

    pub(super) fn release_maps(&mut self, bound: &Bound) {
        bound.held.iter().for_each(|map| self.images.release(map.image));
    }

    /// How far an instance's shader may move its vertices.
    pub(super) fn reach(&self, instance: &InstanceData) -> f32 {
        let material =
            instance.has(InstanceData::SHADED).then(|| self.materials.get(instance.material));
        material.flatten().and_then(|it| it.shader.as_ref()).map_or(0.0, |shader| shader.reach)
    }

    /// Frees what nothing uses.
    pub(super) fn sweep(&mut self, frame: u64) {
        let Self { groups, meshes, materials, images, .. } = self;
        groups.sweep(frame, |group| {
            meshes.release(group.mesh);
            materials.release(group.material);
        });
        meshes.sweep(frame, drop);
        materials.sweep(frame, |material| {
            material.all_maps().for_each(|map| images.release(map.image));
        });
        images.sweep(frame, drop);
        for (slot, source) in (0..).zip(&mut self.sources) {
            source.take_if(|_| images.get(slot).is_none());
        }
    }

    /// Notices repainted images, and makes exactly those in `targets` into render targets of the
    /// given sizes.
    pub(super) fn refresh_images(&mut self, targets: &[(u32, [u32; 2])], frame: u64) {
        let mut any = false;
        for (slot, source) in (0..).zip(&mut self.sources) {
            let Some(data) = &mut self.images.values[slot as usize] else { continue };
            let mut changed = false;
            if let ImageData::Pixels { image, .. } = data
                && source.as_ref().is_none_or(|(_, version)| *version != image.version())
            {
                *source = Some((image.clone(), image.version()));
                changed = true;
            }
            let wanted = targets.iter().find(|target| target.0 == slot).map(|target| target.1);
            let present = match *data {
                ImageData::Target { width, height } => Some([width, height]),
                ImageData::Pixels { .. } => None,
            };
            if let Some((image, _)) = source.as_ref().filter(|_| wanted != present) {
                *data = match wanted {
                    Some([width, height]) => ImageData::Target { width, height },
                    None => ImageData::Pixels { image: image.clone(), srgb: true },
                };
                changed = true;
            }
            if changed {
                self.images.touch(slot, frame);
                any = true;
            }
        }
        if any {
            let changed: Vec<u32> = self.images.changed_after(frame - 1).collect();
            for slot in 0..self.materials.values.len() as u32 {
                let reads = |map: &MapData| changed.binary_search(&map.image).is_ok();
                if self.materials.get(slot).is_some_and(|it| it.all_maps().any(reads)) {
                    self.materials.touch(slot, frame);
                }
            }
        }
    }
}

/// `value` held to `min..=max`, or `default` if it is NaN.
pub(crate) fn within(value: f32, min: f32, max: f32, default: f32) -> f32 {
    if value.is_nan() { default } else { value.clamp(min, max) }
}

/// Makes a texture a user of its image.
fn lay(images: &mut Images, frame: u64, texture: &Texture, srgb: bool) -> MapData {
    let pixels = || ImageData::Pixels { image: texture.image.clone(), srgb };
    MapData {
        image: images.acquire(&(texture.image.id(), srgb), frame, pixels),
        sampler: texture.sampler,
        uv_set: texture.uv_set,
        transform: uv_transform(texture),
    }
}

fn resolve(material: &Material, mut lay: impl FnMut(&Texture, bool) -> MapData) -> MaterialData {
    let mut colour_maps = [true, true].into_iter();
    let [map, emissive_map, metalness_roughness_map, normal_map, occlusion_map] =
        textures(material).map(|texture| {
            let srgb = colour_maps.next().is_some();
            texture.map(|texture| lay(texture, srgb))
        });
    let [r, g, b, _] = material.emissive.to_linear();
    MaterialData {
        emissive: [r, g, b]
            .map(|c| (c * within(material.emissive_intensity, 0.0, 1e9, 1.0)).min(1e9)),
        metalness: within(material.metalness, 0.0, 1.0, 0.0),
        roughness: within(material.roughness, 0.0, 1.0, 1.0),
        normal_scale: within(material.normal_scale, -1e6, 1e6, 1.0),
        occlusion_strength: within(material.occlusion_strength, 0.0, 1.0, 1.0),
        alpha_cutoff: alpha_cutoff(material),
        softness: within(material.softness, 0.0, 1e9, 0.0),
        map,
        emissive_map,
        metalness_roughness_map,
        normal_map,
        occlusion_map,
        fog: material.fog,
        tone_mapped: material.tone_mapped,
        kind: material.kind,
        alpha_mode: material.alpha_mode,
        side: material.side,
        wireframe: material.wireframe,
        flat_shading: material.flat_shading,
        physical: physical::of(material)
            .map(|it| Box::new(physical::resolve(it, material, &mut lay))),
        shader: material.shader.as_ref().map(|shader| Arc::new(Bound::new(shader, lay))),
    }
}

fn uv_transform(texture: &Texture) -> [[f32; 3]; 2] {
    let (sin, cos) = libm::sincosf(within(texture.rotation, -1e9, 1e9, 0.0));
    let scale = texture.scale.map(|value| within(value, -1e9, 1e9, 1.0));
    let offset = texture.offset.map(|value| within(value, -1e9, 1e9, 0.0));
    [[cos * scale.x, sin * scale.y, offset.x], [-sin * scale.x, cos * scale.y, offset.y]]
}
