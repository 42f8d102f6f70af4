//! A checked model, with the tables that make posing it quick.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::definition::{Clip, Definition};
use super::reach::Reach;
use crate::{AssetId, Geometry, Image, Mesh, SharedMesh};

/// The most meshes, joints and morph targets in a model, counted at every node that draws them.
const MAX_POSED_ITEMS: usize = 1 << 22;
/// The most triangle corners, line ends and points in a model, counted likewise.
const MAX_DRAWN_VERTICES: usize = 1 << 28;

#[derive(Debug, Default)]
pub(crate) struct ModelData {
    pub(super) definition: Definition,
    /// The vertices of each mesh of each group.
    surfaces: Vec<Vec<Surface>>,
    pub(super) parts: Vec<Part>,
    pub(super) node_names: Names,
    clip_names: Names,
    /// Where each node's morph weights lie among those of a pose.
    pub(super) weight_ranges: Vec<Range<usize>>,
    /// Where each skin's matrices lie among those of a pose.
    pub(super) joint_ranges: Vec<Range<usize>>,
    pub(super) triangle_count: usize,
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
    /// What is saved in place of each image file. It is kept, so that a save holds each only once.
    saved_images: Mutex<BTreeMap<AssetId, Image>>,
}

#[derive(Debug)]
pub(super) struct Surface {
    pub vertices: SharedMesh,
    pub reach: Reach,
}

/// One mesh at one node.
#[derive(Debug)]
pub(super) struct Part {
    pub node: usize,
    group: usize,
    member: usize,
    pub skin: Option<usize>,
}

impl ModelData {
    pub(super) fn new(mut definition: Definition) -> Result<Self, String> {
        definition.check()?;
        for clip in &mut definition.clips {
            clip.tracks.sort_by_key(|track| track.node);
        }
        let surface = |mesh: &Mesh| {
            let vertices = match &mesh.geometry {
                Geometry::Custom(vertices) => vertices.clone(),
                shape => SharedMesh::new(shape.to_mesh_data()).map_err(|e| e.to_string())?,
            };
            Ok(Surface { reach: Reach::new(&vertices), vertices })
        };
        let groups = definition.meshes.iter();
        let surfaces = groups.map(|group| group.meshes.iter().map(surface).collect());
        let mut data = Self {
            surfaces: surfaces.collect::<Result<_, String>>()?,
            node_names: Names::new(definition.nodes.iter().map(|node| node.name.as_str())),
            clip_names: Names::new(definition.clips.iter().map(|clip| clip.name.as_str())),
            weight_ranges: end_to_end(definition.nodes.iter().map(|node| node.weights.len())),
            joint_ranges: end_to_end(definition.skins.iter().map(|skin| skin.joints.len())),
            definition,
            ..Self::default()
        };
        data.list_parts()?;
        Ok(data)
    }

    fn list_parts(&mut self) -> Result<(), String> {
        let (mut items, mut drawn) = (0, 0);
        for (index, node) in self.definition.nodes.iter().enumerate() {
            let Some(group) = node.mesh else { continue };
            let fault = |cause| format!("{}: {cause}", self.definition.label(index));
            for (member, Surface { vertices, .. }) in self.surfaces[group].iter().enumerate() {
                let skin = node.skin.filter(|_| !vertices.joints.is_empty());
                let joints = skin.map(|skin| self.joint_ranges[skin].len());
                if let Some(joints) = joints.filter(|&joints| vertices.joint_count() > joints) {
                    let highest = vertices.joint_count() - 1;
                    let cause = format!("joint {highest} is out of range (its skin has {joints})");
                    return Err(fault(cause));
                }
                let targets = vertices.morph_targets.len();
                if targets > node.weights.len() {
                    return Err(fault(format!("its {targets} morph targets need a weight each")));
                }
                items += 1 + targets + joints.unwrap_or(0);
                drawn += vertices.indices.len();
                if items > MAX_POSED_ITEMS || drawn > MAX_DRAWN_VERTICES {
                    return Err(format!(
                        "it draws over {MAX_DRAWN_VERTICES} vertices, or over {MAX_POSED_ITEMS} \
                         meshes, joints and morph targets; split it"
                    ));
                }
                self.triangle_count += vertices.triangle_count();
                self.parts.push(Part { node: index, group, member, skin });
            }
        }
        Ok(())
    }

    /// The definition as a save holds it. What came from a file is saved whole, so the images
    /// that it shares with its asset source are saved by their pixels, and not by their paths.
    pub(super) fn saved_definition(&self) -> Definition {
        let mut definition = self.definition.clone();
        if self.files.is_empty() {
            return definition;
        }
        let mut saved = self.saved_images.lock().unwrap_or_else(PoisonError::into_inner);
        let meshes = definition.meshes.iter_mut().flat_map(|group| &mut group.meshes);
        for texture in meshes.flat_map(|mesh| mesh.material.textures_mut()) {
            if texture.image.asset_path().is_some() {
                let pathless = saved.entry(texture.image.id()).or_default();
                pathless.replace(&texture.image);
                texture.image = pathless.clone();
            }
        }
        definition
    }

    pub(super) fn mesh(&self, part: &Part) -> &Mesh {
        &self.definition.meshes[part.group].meshes[part.member]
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

/// Finds nodes or clips by name. The second one called `leg` answers to `leg#2`, and so on.
#[derive(Debug, Default)]
pub(super) struct Names {
    indices: BTreeMap<String, usize>,
    keys: Vec<Option<String>>,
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
            let key = if *count == 1 { name.to_owned() } else { format!("{name}#{count}") };
            let free = !name.is_empty() && *indices.entry(key.clone()).or_insert(index) == index;
            free.then_some(key)
        };
        let keys = names.enumerate().map(key).collect();
        Self { indices, keys }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The name that finds an item.
    pub fn key(&self, index: usize) -> Option<&str> {
        self.keys[index].as_deref()
    }
}
