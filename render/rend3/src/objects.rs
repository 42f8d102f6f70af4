//! Keeps one rend3 object for each drawn instance, touching only those that changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Mat4;
use playhouse_math::Mat3;
use playhouse_render::backend::{Frame, InstanceData, MaterialData};
use playhouse_render::{MaterialKind, SharedMesh, UvSet};
use rend3::Renderer;
use rend3::types::{
    MaterialHandle, MeshHandle, Object, ObjectHandle, ObjectMeshKind, Skeleton, SkeletonHandle,
};
use rend3_routine::pbr::Transparency;
use rend3_routine::skinning::GpuSkinningInput;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::backend::to_glam;
use crate::materials::{self, MaterialKey, Materials};
use crate::meshes::{self, MeshKey};

/// The most objects that share one rend3 material; see [`MaterialKey::shard`].
const SHARD: u32 = 512;

#[derive(Default)]
pub(crate) struct Objects {
    slots: Vec<Option<Placed>>,
    /// Billboards and posed meshes, which can change while their instance does not.
    restless: BTreeSet<u32>,
    billboard: Mat3,
    /// `None` marks a mesh that cannot be drawn.
    meshes: FxHashMap<MeshKey, Option<Arc<MeshHandle>>>,
    materials: Materials,
    /// Whether an object has gone since the last sweep.
    littered: bool,
}

struct Placed {
    object: ObjectHandle,
    skin: Option<(SkeletonHandle, Vec<Mat4>)>,
    mesh: Arc<MeshHandle>,
    material: Arc<MaterialHandle>,
    transform: Mat4,
}

impl Objects {
    pub fn update(&mut self, renderer: &Renderer, frame: &Frame<'_>, billboard: &Mat3) {
        let turned = std::mem::replace(&mut self.billboard, *billboard) != *billboard;
        let count = frame.instances.len();
        self.littered |= self.slots.len() > count;
        self.slots.resize_with(count, || None);
        self.restless.split_off(&(count as u32));

        let changed: FxHashSet<_> = frame.meshes.changes().map(|(slot, _)| slot).collect();
        let held = self.meshes.len();
        if !changed.is_empty() {
            self.meshes.retain(|key, _| !changed.contains(&key.slot));
        }
        if self.materials.update(renderer, frame) || self.meshes.len() < held {
            (0..count as u32).for_each(|slot| self.sync(renderer, frame, slot));
        } else {
            let runs = frame.changed_instances.iter().cloned();
            runs.flatten().for_each(|slot| self.sync(renderer, frame, slot));
            if turned || frame.poses_changed {
                let restless: Vec<_> = self.restless.iter().copied().collect();
                restless.into_iter().for_each(|slot| self.sync(renderer, frame, slot));
            }
        }

        if std::mem::take(&mut self.littered) {
            self.meshes.retain(|_, mesh| mesh.as_ref().is_none_or(|m| Arc::strong_count(m) > 1));
            self.materials.sweep();
        }
    }

    /// Makes rend3's object agree with one instance.
    fn sync(&mut self, renderer: &Renderer, frame: &Frame<'_>, slot: u32) {
        let Some(instance) = frame.instances.get(slot as usize) else { return };
        let old = self.slots[slot as usize].take();
        let was = old.as_ref().map(|placed| placed.object.get_raw().idx);
        let new = self.place(renderer, frame, slot, old);
        self.littered |= was.is_some() && was != new.as_ref().map(|new| new.object.get_raw().idx);
        if new.is_some() && instance.flags & (InstanceData::BILLBOARD | InstanceData::POSED) != 0 {
            self.restless.insert(slot);
        } else {
            self.restless.remove(&slot);
        }
        self.slots[slot as usize] = new;
    }

    fn place(
        &mut self,
        renderer: &Renderer,
        frame: &Frame<'_>,
        slot: u32,
        old: Option<Placed>,
    ) -> Option<Placed> {
        let instance = frame.instances.get(slot as usize).filter(|i| i.has(InstanceData::DRAWN))?;
        let (shape, look) =
            (frame.meshes.get(instance.mesh)?, frame.materials.get(instance.material)?);
        let (weights, mut joints) = pose(frame, instance, shape)?;
        let mut key = mesh_key(instance, shape, look, weights);
        if !can_skin(renderer) {
            key.skinned = false;
            key.joints = joints.drain(..).map(|m| m.to_cols_array().map(f32::to_bits)).collect();
        }
        let mesh = self.meshes.entry(key).or_insert_with_key(|key| {
            meshes::bake(shape, key).map(|baked| Arc::new(renderer.add_mesh(baked)))
        });
        let mesh = mesh.as_ref()?;
        let key = MaterialKey {
            slot: instance.material,
            color: instance.color.map(f32::to_bits),
            vertex_colors: !shape.colors.is_empty(),
            shard: slot / SHARD,
        };
        let material = self.materials.get(renderer, frame, key, look);
        let transform = to_glam(&instance.world_matrix(&self.billboard));

        let fits =
            |old: &Placed| Arc::ptr_eq(&old.mesh, mesh) && Arc::ptr_eq(&old.material, material);
        if let Some(mut placed) = old.filter(fits) {
            if std::mem::replace(&mut placed.transform, transform) != transform {
                renderer.set_object_transform(&placed.object, transform);
            }
            if let Some((skeleton, held)) = placed.skin.as_mut().filter(|skin| skin.1 != joints) {
                held.clone_from(&joints);
                renderer.set_skeleton_joint_matrices(skeleton, joints);
            }
            return Some(placed);
        }
        let skin = (!joints.is_empty()).then(|| {
            let skeleton =
                Skeleton { joint_matrices: joints.clone(), mesh: MeshHandle::clone(mesh) };
            (renderer.add_skeleton(skeleton), joints)
        });
        let object = renderer.add_object(Object {
            mesh_kind: match &skin {
                Some((skeleton, _)) => ObjectMeshKind::Animated(skeleton.clone()),
                None => ObjectMeshKind::Static(MeshHandle::clone(mesh)),
            },
            material: MaterialHandle::clone(material),
            transform,
        });
        Some(Placed { object, skin, mesh: mesh.clone(), material: material.clone(), transform })
    }
}

/// rend3 packs its skeletons closer together than some devices, Metal's among them, can bind them.
fn can_skin(renderer: &Renderer) -> bool {
    let alignment = renderer.limits.min_storage_buffer_offset_alignment as usize;
    size_of::<GpuSkinningInput>().is_multiple_of(alignment)
}

/// An instance's morph weights and joint matrices.
fn pose<'a>(
    frame: &Frame<'a>,
    instance: &InstanceData,
    mesh: &SharedMesh,
) -> Option<(&'a [f32], Vec<Mat4>)> {
    if !instance.has(InstanceData::POSED) {
        return Some((&[], Vec::new()));
    }
    let targets = mesh.morph_targets.len();
    let pose = frame.poses.get(instance.pose as usize..)?;
    let (weights, rest) = pose.split_at_checked(targets.div_ceil(4))?;
    let joints = rest.as_chunks().0.get(..mesh.joint_count())?.iter();
    let matrix = |&[x, y, z]: &[[f32; 4]; 3]| {
        Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose()
    };
    Some((&weights.as_flattened()[..targets], joints.map(matrix).collect()))
}

fn mesh_key(
    instance: &InstanceData,
    mesh: &SharedMesh,
    material: &MaterialData,
    weights: &[f32],
) -> MeshKey {
    let colored = !mesh.colors.is_empty();
    let transparency = materials::transparency(material, instance.color[3]);
    MeshKey {
        slot: instance.mesh,
        side: material.side,
        mirrored: instance.has(InstanceData::MIRRORED),
        flat: material.flat_shading && material.kind != MaterialKind::Basic,
        skinned: instance.has(InstanceData::POSED) && mesh.joint_count() > 0,
        uv_set: materials::maps(material).next().map_or(UvSet::First, |map| map.uv_set),
        opaque: colored && transparency != Transparency::Blend,
        tint: (colored && material.map.is_some()).then(|| instance.color.map(f32::to_bits)),
        weights: weights.iter().map(|weight| weight.to_bits()).collect(),
        joints: Vec::new(),
    }
}
