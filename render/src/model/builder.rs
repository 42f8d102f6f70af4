//! Models made in code.

use std::collections::BTreeMap;

use playhouse_math::{Mat4, MatrixExt, Transform, Vec3};

use super::definition::{Clip, Definition, MeshGroup, NodeDefinition, Skin, Track, depth_first};
use super::details::Details;
use super::pose::is_mirroring;
use super::skinning::{nearest_bones, strongest_four};
use crate::{AnimationClip, Geometry, Mesh, MeshData, Model, RenderError, Topology};

/// Makes a [`Model`] out of named nodes, meshes and clips.
///
/// A node must be added before anything else names it. The first mistake is reported by
/// [`build`](Self::build).
///
/// ```
/// use playhouse_math::{Euler, pos};
/// use playhouse_render::{AnimationClip, Color, Interpolation, Mesh, Model, ModelInstance};
///
/// let lean = |roll| Euler { roll, ..Euler::default() };
/// let sway = [(0.0, lean(-0.6)), (1.0, lean(0.6)), (2.0, lean(-0.6))];
/// let worm = Model::builder()
///     .node("base", pos(0.0, 0.0, 0.0))
///     .child("base", "neck", pos(0.0, 0.5, 0.0))
///     .skin(Mesh::capsule(0.1, 0.8).color(Color::PINK), pos(0.0, 0.5, 0.0), ["base", "neck"])
///     .mesh_at("neck", pos(0.0, 0.4, -0.1), Mesh::sphere(0.03).color(Color::BLACK))
///     .clip(AnimationClip::new("sway").rotation("neck", Interpolation::Smooth, sway))
///     .build()?;
///
/// let swaying = ModelInstance::new(&worm).playing("sway")?;
/// assert!(swaying.bounds().max.x > 0.3);
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ModelBuilder {
    definition: Definition,
    names: BTreeMap<String, usize>,
    /// The rest pose of each node, in model space.
    matrices: Vec<Mat4>,
    mistake: Option<String>,
}

impl ModelBuilder {
    /// Adds a node at the top of the model.
    pub fn node(self, name: &str, transform: Transform) -> Self {
        self.attempt(|this| this.add_node(None, name, transform).map(drop))
    }

    /// Adds a node under another, with a transform in the space of that one.
    pub fn child(self, parent: &str, name: &str, transform: Transform) -> Self {
        self.attempt(|this| this.add_node(Some(this.find(parent)?), name, transform).map(drop))
    }

    /// Gives a node a mesh that moves rigidly with it, and whose morph targets become the node's.
    /// A node can have several.
    pub fn mesh(self, node: &str, mesh: Mesh) -> Self {
        self.attempt(|this| this.find(node).map(|node| this.add_mesh(node, mesh)))
    }

    /// Gives a node a mesh that moves rigidly with it, at an offset in the space of the node.
    pub fn mesh_at(self, node: &str, offset: Transform, mesh: Mesh) -> Self {
        self.attempt(|this| {
            let holder = this.add_node(Some(this.find(node)?), "", offset)?;
            this.add_mesh(holder, mesh);
            Ok(())
        })
    }

    /// Adds a mesh that bends with some nodes, its joints. `placement` puts it in the space of the
    /// model, around the joints' rest pose.
    ///
    /// If the mesh has [`joints`](MeshData::joints) and [`weights`](MeshData::weights), those
    /// index `joints`. Otherwise each vertex follows the bones nearest to it, where a joint's bones
    /// run to its children among `joints`, or onwards if it has none. A mesh bends only where it
    /// has vertices.
    pub fn skin<'a>(
        self,
        mesh: Mesh,
        placement: Transform,
        joints: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        self.named_skin("", mesh, placement, joints)
    }

    /// A [`skin`](Self::skin) with a node of its own, by whose name it can be hidden or morphed.
    pub fn named_skin<'a>(
        self,
        name: &str,
        mesh: Mesh,
        placement: Transform,
        joints: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        self.attempt(|this| {
            let joints = joints.into_iter().map(|joint| this.find(joint));
            let skin = this.bind(joints.collect::<Result<_, _>>()?)?;
            let mut vertices = mesh.geometry.to_mesh_data();
            place(&mut vertices, &placement.matrix());
            this.weigh(&mut vertices, &skin.joints);
            let geometry = Geometry::custom(vertices).map_err(|error| error.to_string())?;

            let node = this.add_node(None, name, Transform::IDENTITY)?;
            this.add_mesh(node, Mesh { geometry, ..mesh });
            this.definition.nodes[node].skin = Some(this.definition.skins.len());
            this.definition.skins.push(skin);
            Ok(())
        })
    }

    /// Names the morph targets of a node's meshes, in order.
    pub fn morph_target_names<'a>(
        self,
        node: &str,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        self.attempt(|this| {
            let node = this.find(node)?;
            this.group(node).target_names = names.into_iter().map(Into::into).collect();
            Ok(())
        })
    }

    /// Adds an animation clip.
    pub fn clip(self, AnimationClip { name, tracks }: AnimationClip) -> Self {
        self.attempt(|this| {
            if name.is_empty() || this.definition.clips.iter().any(|clip| clip.name == name) {
                return Err(format!("clip {name:?} needs a name that no other clip has"));
            }
            let mut clip = Clip { name, duration: 0.0, tracks: Vec::new() };
            for (node, property, curve) in tracks {
                let node =
                    this.find(&node).map_err(|why| format!("clip {:?}: {why}", clip.name))?;
                clip.duration = curve.times.iter().copied().fold(clip.duration, f32::max);
                clip.tracks.push(Track { node, property, curve });
            }
            this.definition.clips.push(clip);
            Ok(())
        })
    }

    /// Checks and finishes the model.
    ///
    /// # Errors
    /// If a name is unknown or used twice, a number is not finite, keys are out of order, or a
    /// vertex names a joint that its skin lacks.
    pub fn build(self) -> Result<Model, RenderError> {
        match self.mistake {
            Some(cause) => Err(RenderError::Model { file: None, cause }),
            None => {
                Model::from_definition(in_depth_first_order(self.definition), Details::default())
            }
        }
    }

    fn attempt(mut self, step: impl FnOnce(&mut Self) -> Result<(), String>) -> Self {
        if self.mistake.is_none() {
            self.mistake = step(&mut self).err();
        }
        self
    }

    fn find(&self, name: &str) -> Result<usize, String> {
        let found = self.names.get(name).copied();
        found.ok_or_else(|| format!("there is no node {name:?}; add it before naming it"))
    }

    fn add_node(
        &mut self,
        parent: Option<usize>,
        name: &str,
        transform: Transform,
    ) -> Result<usize, String> {
        let index = self.definition.nodes.len();
        if !name.is_empty() && self.names.insert(name.into(), index).is_some() {
            return Err(format!("two nodes are called {name:?}; rename one"));
        }
        let local = transform.matrix();
        self.matrices.push(parent.map_or(local, |parent| self.matrices[parent] * local));
        let node = NodeDefinition { name: name.into(), parent, transform, ..Default::default() };
        self.definition.nodes.push(node);
        Ok(index)
    }

    fn group(&mut self, node: usize) -> &mut MeshGroup {
        let Definition { nodes, meshes, .. } = &mut self.definition;
        let group = *nodes[node].mesh.get_or_insert_with(|| {
            meshes.push(MeshGroup::default());
            meshes.len() - 1
        });
        &mut meshes[group]
    }

    fn add_mesh(&mut self, node: usize, mesh: Mesh) {
        if let Geometry::Custom(vertices) = &mesh.geometry {
            let weights = &mut self.definition.nodes[node].weights;
            weights.resize(weights.len().max(vertices.morph_targets.len()), 0.0);
        }
        self.group(node).meshes.push(mesh);
    }

    /// A skin that leaves its meshes as they are while the joints are at rest.
    fn bind(&self, joints: Vec<usize>) -> Result<Skin, String> {
        if !(1..=usize::from(u16::MAX)).contains(&joints.len()) {
            return Err(format!("a skin has {} joints; give it from 1 to 65535", joints.len()));
        }
        let invert = |&joint: &usize| {
            let inverse = self.matrices[joint].try_inverse();
            inverse.filter(|matrix| matrix.iter().all(|x| x.is_finite())).ok_or_else(|| {
                let label = self.definition.label(joint);
                format!("{label} is a joint, so its transform must be finite and its scale not 0")
            })
        };
        Ok(Skin { inverse_binds: joints.iter().map(invert).collect::<Result<_, _>>()?, joints })
    }

    fn weigh(&self, vertices: &mut MeshData, joints: &[usize]) {
        for (indices, weights) in vertices.joints.iter_mut().zip(&mut vertices.weights) {
            (*indices, *weights) =
                strongest_four(&mut [0, 1, 2, 3].map(|i| (indices[i], weights[i])));
        }
        if vertices.joints.is_empty() {
            let parent = |node: &usize| self.definition.nodes[*node].parent;
            let describe = |joint: &usize| {
                let mut above = std::iter::successors(parent(joint), parent);
                let parent = above.find_map(|node| joints.iter().position(|&joint| joint == node));
                (self.matrices[*joint].position(), parent)
            };
            let skeleton: Vec<_> = joints.iter().map(describe).collect();
            (vertices.joints, vertices.weights) = nearest_bones(&vertices.positions, &skeleton);
        }
    }
}

/// Moves vertices, with their normals, tangents and morph targets, to another space.
fn place(mesh: &mut MeshData, matrix: &Mat4) {
    let for_normals = matrix.try_inverse().unwrap_or_else(Mat4::identity).transpose();
    let turn = |matrix: &Mat4, vector: [f32; 3]| matrix.apply_to_vector(vector.into());
    let unit = |vector: Vec3| vector.try_normalize(0.0).unwrap_or(vector);
    let mirrored = is_mirroring(matrix);
    for position in &mut mesh.positions {
        *position = matrix.apply_to_point((*position).into()).into();
    }
    for (vertex, normal) in mesh.normals.iter_mut().enumerate() {
        let turned = turn(&for_normals, *normal);
        let shrink = 1.0 / turned.norm().max(f32::MIN_POSITIVE);
        *normal = (turned * shrink).into();
        for offset in mesh.morph_targets.iter_mut().filter_map(|t| t.normals.get_mut(vertex)) {
            *offset = (turn(&for_normals, *offset) * shrink).into();
        }
    }
    for (vertex, [x, y, z, sign]) in mesh.tangents.iter_mut().enumerate() {
        let turned = turn(matrix, [*x, *y, *z]);
        for offset in mesh.morph_targets.iter_mut().filter_map(|t| t.tangents.get_mut(vertex)) {
            *offset = (turn(matrix, *offset) / turned.norm().max(f32::MIN_POSITIVE)).into();
        }
        [*x, *y, *z] = unit(turned).into();
        *sign = if mirrored { -*sign } else { *sign };
    }
    for offset in mesh.morph_targets.iter_mut().flat_map(|target| &mut target.positions) {
        *offset = turn(matrix, *offset).into();
    }
    if mirrored && mesh.topology == Topology::Triangles {
        mesh.indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
    }
}

fn in_depth_first_order(mut definition: Definition) -> Definition {
    let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); definition.nodes.len()]);
    for (index, node) in definition.nodes.iter().enumerate() {
        node.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
    }
    let order = depth_first(&roots, |node| children[node].iter().copied());
    let mut places = vec![0; order.len()];
    let mut nodes = Vec::new();
    for (place, (node, parent)) in order.into_iter().enumerate() {
        places[node] = place;
        let parent = parent.map(|parent| places[parent]);
        nodes.push(NodeDefinition { parent, ..std::mem::take(&mut definition.nodes[node]) });
    }
    let joints = definition.skins.iter_mut().flat_map(|skin| &mut skin.joints);
    let tracks = definition.clips.iter_mut().flat_map(|clip| &mut clip.tracks);
    joints.chain(tracks.map(|track| &mut track.node)).for_each(|node| *node = places[*node]);
    Definition { nodes, ..definition }
}
