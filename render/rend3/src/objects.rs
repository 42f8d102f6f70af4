//! Keeps one rend3 object for each drawn instance, touching only those that changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Mat4;
use playhouse_math::Mat3;
use playhouse_render::backend::{Frame, InstanceData, MaterialData};
use playhouse_render::{MaterialKind, SharedMesh, UvSet};
use rend3::Renderer;
use rend3::types::{MaterialHandle, MeshHandle, Object, ObjectHandle, ObjectMeshKind};
use rend3_routine::pbr::Transparency;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::backend::to_glam;
use crate::materials::{self, MaterialKey, Materials};
use crate::meshes::{self, MeshKey, Pose};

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
        let key = mesh_key(instance, shape, look, pose(frame, instance, shape)?);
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
            return Some(placed);
        }
        let object = renderer.add_object(Object {
            mesh_kind: ObjectMeshKind::Static(MeshHandle::clone(mesh)),
            material: MaterialHandle::clone(material),
            transform,
        });
        Some(Placed { object, mesh: mesh.clone(), material: material.clone(), transform })
    }
}

fn pose(frame: &Frame<'_>, instance: &InstanceData, mesh: &SharedMesh) -> Option<Pose> {
    if !instance.has(InstanceData::POSED) {
        return Some(Pose::default());
    }
    let targets = mesh.morph_targets.len();
    let pose = frame.poses.get(instance.pose as usize..)?;
    let (weights, rest) = pose.split_at_checked(targets.div_ceil(4))?;
    let joints: &[[[f32; 4]; 3]] = rest.as_chunks().0.get(..mesh.joint_count())?;
    Some(Pose {
        weights: bytemuck::cast_slice(weights)[..targets].to_vec(),
        joints: bytemuck::cast_slice(joints).to_vec(),
    })
}

fn mesh_key(
    instance: &InstanceData,
    mesh: &SharedMesh,
    material: &MaterialData,
    pose: Pose,
) -> MeshKey {
    let colored = !mesh.colors.is_empty();
    let transparency = materials::transparency(material, instance.color[3]);
    MeshKey {
        slot: instance.mesh,
        side: material.side,
        mirrored: instance.has(InstanceData::MIRRORED),
        flat: material.flat_shading && material.kind != MaterialKind::Basic,
        uv_set: materials::maps(material).next().map_or(UvSet::First, |map| map.uv_set),
        opaque: colored && transparency != Transparency::Blend,
        tint: (colored && material.map.is_some()).then(|| instance.color.map(f32::to_bits)),
        pose,
    }
}
