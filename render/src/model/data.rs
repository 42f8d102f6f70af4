//! A checked model, with the tables that make posing it quick.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use playhouse_math::__sort::CompactSort;

use super::definition::{Clip, Definition};
use super::details::Details;
use super::parts::{Part, Parts};
use super::reach::Reach;
use crate::{AssetId, Geometry, Image, Mesh, SharedMesh};

#[derive(Debug, Default)]
pub(crate) struct ModelData {
    pub(super) definition: Definition,
    pub(super) details: Details,
    /// The vertices of each mesh of each group.
    pub(super) surfaces: Vec<Vec<Surface>>,
    plain_parts: Parts,
    /// With every copy of each instanced mesh, if there are any.
    instanced_parts: Option<Parts>,
    pub(super) node_names: Names,
    clip_names: Names,
    /// For each node, the first after it that is not under it.
    branch_ends: Vec<usize>,
    /// Where each node's morph weights lie among those of a pose.
    pub(super) weight_ranges: Vec<Range<usize>>,
    /// Where each skin's matrices lie among those of a pose.
    pub(super) joint_ranges: Vec<Range<usize>>,
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
    /// What is saved in place of each image file. It is kept, so that a save holds each only once.
    saved_images: Mutex<BTreeMap<AssetId, Image>>,
}

#[derive(Debug)]
pub(super) struct Surface {
    pub vertices: SharedMesh,
    pub reach: Reach,
    /// The mesh as authored, if that differs. Tangents are slow to make, so this waits for a use.
    authored: OnceLock<Option<Box<Mesh>>>,
}

impl ModelData {
    pub(super) fn new(mut definition: Definition, details: Details) -> Result<Self, String> {
        definition.check()?;
        details.check(&definition)?;
        for clip in &mut definition.clips {
            clip.tracks.compact_sort_by_key(|track| track.node);
        }
        let surface = |mesh: &Mesh| {
            let vertices = match &mesh.geometry {
                Geometry::Custom(vertices) => vertices.clone(),
                shape => SharedMesh::new(shape.to_mesh_data()).map_err(|e| e.to_string())?,
            };
            Ok(Surface { reach: Reach::new(&vertices), vertices, authored: OnceLock::new() })
        };
        let mut branch_ends: Vec<_> = (1..=definition.nodes.len()).collect();
        for (index, node) in definition.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                branch_ends[parent] = branch_ends[parent].max(branch_ends[index]);
            }
        }
        let groups = definition.meshes.iter();
        let surfaces = groups.map(|group| group.meshes.iter().map(surface).collect());
        let mut data = Self {
            surfaces: surfaces.collect::<Result<_, String>>()?,
            node_names: Names::new(definition.nodes.iter().map(|node| node.name.as_str())),
            clip_names: Names::new(definition.clips.iter().map(|clip| clip.name.as_str())),
            branch_ends,
            weight_ranges: end_to_end(definition.nodes.iter().map(|node| node.weights.len())),
            joint_ranges: end_to_end(definition.skins.iter().map(|skin| skin.joints.len())),
            definition,
            details,
            ..Self::default()
        };
        data.plain_parts = Parts::new(&data, |_| &[])?;
        data.list_instances()?;
        Ok(data)
    }

    fn list_instances(&mut self) -> Result<(), String> {
        if self.details.nodes.iter().all(|node| node.instances.is_empty()) {
            return Ok(());
        }
        match Parts::new(self, |node| self.details.node(node).map_or(&[], |it| &it.instances[..])) {
            Ok(parts) => self.instanced_parts = Some(parts),
            Err(cause) if self.details.always_authored => return Err(cause),
            Err(cause) => {
                self.details.nodes.iter_mut().for_each(|node| node.instances.clear());
                self.warnings.push(format!("its instances are left out, since with them {cause}"));
            }
        }
        Ok(())
    }

    /// The model as a save holds it. What came from a file is saved whole, so the images that it
    /// shares with its asset source are saved by their pixels, and not by their paths.
    pub(super) fn saved(&self) -> (Definition, Details) {
        let (mut definition, mut details) = (self.definition.clone(), self.details.clone());
        if self.files.is_empty() {
            return (definition, details);
        }
        let mut saved = self.saved_images.lock().unwrap_or_else(PoisonError::into_inner);
        let meshes = definition.meshes.iter_mut().flat_map(|group| &mut group.meshes);
        let materials = meshes.map(|mesh| &mut mesh.material).chain(&mut details.materials);
        for texture in materials.flat_map(|material| material.textures_mut()) {
            if texture.image.asset_path().is_some() {
                let pathless = saved.entry(texture.image.id()).or_default();
                pathless.replace(&texture.image);
                texture.image = pathless.clone();
            }
        }
        (definition, details)
    }

    pub(super) fn parts(&self, authored: bool) -> &Parts {
        self.instanced_parts.as_ref().filter(|_| authored).unwrap_or(&self.plain_parts)
    }

    /// A node and those under it.
    pub(super) fn branch(&self, node: usize) -> Range<usize> {
        node..self.branch_ends[node]
    }

    /// The two nodes above one, the upper first.
    pub(super) fn limb(&self, end: usize) -> Option<[usize; 2]> {
        let lower = self.definition.nodes[end].parent?;
        Some([self.definition.nodes[lower].parent?, lower])
    }

    pub(super) fn mesh(&self, group: usize, member: usize, authored: bool) -> &Mesh {
        let plain = &self.definition.meshes[group].meshes[member];
        if !authored {
            return plain;
        }
        let made = &self.surfaces[group][member].authored;
        made.get_or_init(|| self.authored_mesh(group, member)).as_deref().unwrap_or(plain)
    }

    fn authored_mesh(&self, group: usize, member: usize) -> Option<Box<Mesh>> {
        let plain = &self.definition.meshes[group].meshes[member];
        let (vertices, details) = (&self.surfaces[group][member].vertices, &self.details);
        let own = details.mesh(group, member);
        let material = own.and_then(|own| own.material).map(|index| &details.materials[index]);
        let changed = if vertices.tangents.is_empty() {
            let variants = own.into_iter().flat_map(|own| own.variants.values());
            let variants = variants.map(|&index| &details.materials[index]);
            let mut materials = [material.unwrap_or(&plain.material)].into_iter().chain(variants);
            let normal_map = materials.find_map(|material| material.normal_map.as_ref());
            normal_map.and_then(|map| vertices.with_tangents(map.uv_set))
        } else {
            own.filter(|own| !own.morph_targets.is_empty()).map(|own| {
                let mut data = (**vertices).clone();
                for (target, offsets) in data.morph_targets.iter_mut().zip(&own.morph_targets) {
                    target.tangents.clone_from(&offsets.tangents);
                }
                data
            })
        };
        let geometry = changed.and_then(|data| Geometry::custom(data).ok());
        (geometry.is_some() || material.is_some()).then(|| {
            Box::new(Mesh {
                geometry: geometry.unwrap_or_else(|| plain.geometry.clone()),
                material: material.unwrap_or(&plain.material).clone(),
                ..plain.clone()
            })
        })
    }

    pub(super) fn surface(&self, part: &Part) -> &Surface {
        &self.surfaces[part.group][part.member]
    }

    pub(super) fn clip(&self, name: &str) -> Option<&Clip> {
        Some(&self.definition.clips[self.clip_names.find(name)?])
    }

    /// The name of each morph target of a node, or else its index.
    pub(super) fn target_names(&self, node: usize) -> impl Iterator<Item = Cow<'_, str>> {
        let node = &self.definition.nodes[node];
        let names = node.mesh.map_or(&[][..], |mesh| &self.definition.meshes[mesh].target_names);
        (0..node.weights.len()).map(|target| match names.get(target) {
            Some(name) if !name.is_empty() => name.into(),
            _ => target.to_string().into(),
        })
    }
}

fn end_to_end(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |length| {
        end += length;
        end - length..end
    };
    lengths.map(range).collect()
}

/// Finds nodes or clips by name. The second one called `leg` answers to `leg#2`, and so on, and one
/// without a name to `#` and its index.
#[derive(Debug, Default)]
pub(super) struct Names {
    indices: BTreeMap<String, usize>,
    keys: Vec<String>,
}

impl Names {
    fn new<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut indices = BTreeMap::new();
        for (index, name) in names.clone().enumerate().filter(|(_, name)| !name.is_empty()) {
            indices.entry(name.to_owned()).or_insert(index);
        }
        let mut counts = BTreeMap::new();
        let key = |(index, name): (usize, &'a str)| {
            let count = counts.entry(name).or_insert(0_usize);
            *count += 1;
            let mut key = match *count {
                _ if name.is_empty() => format!("#{index}"),
                1 => name.to_owned(),
                count => format!("{name}#{count}"),
            };
            // The file may have given that very name to another.
            while *indices.entry(key.clone()).or_insert(index) != index {
                key.push('#');
            }
            key
        };
        let keys = names.enumerate().map(key).collect();
        Self { indices, keys }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The name that finds an item.
    pub fn key(&self, index: usize) -> &str {
        &self.keys[index]
    }
}
