//! Exact bounds and triangles, found by deforming every vertex.

use playhouse_math::{Aabb, Mat4, MatrixExt, Vec3};

use super::instance::ModelInstance;
use super::mixer::Mixer;
use super::pose::{Pose, is_mirroring};
use crate::{MeshData, RenderError, Topology};

/// Collects the meshes of a model or a tree, once their vertices are placed.
pub(super) trait Measure {
    fn add(&mut self, mesh: &MeshData, positions: &[Vec3], matrix: &Mat4);

    fn add_rigid(&mut self, mesh: &MeshData, matrix: &Mat4) {
        self.add(mesh, &deform(mesh, matrix, &[], &[]), matrix);
    }

    /// Adds the visible parts of an instance, or only those at and under the node `top`.
    fn add_instance(&mut self, instance: &ModelInstance, matrix: &Mat4, top: Option<&str>) {
        let mut pose = Pose::default();
        instance.pose_into(&mut pose);
        let Some(data) = pose.data() else { return };
        let top = top.and_then(|top| data.node_names.find(top));
        let chosen = top.map_or(0..usize::MAX, |top| data.branch(top));
        for posed in pose.parts().filter(|posed| posed.visible && chosen.contains(&posed.node)) {
            let (mesh, matrix) = (posed.vertices, matrix * posed.matrix);
            self.add(mesh, &deform(mesh, &matrix, posed.joints, posed.weights), &matrix);
        }
    }
}

/// The index of each vertex that a mesh draws, in order.
fn drawn_vertices(mesh: &MeshData) -> impl Iterator<Item = u32> {
    let count = if mesh.indices.is_empty() { mesh.positions.len() } else { mesh.indices.len() };
    (0..count).map(|corner| mesh.indices.get(corner).copied().unwrap_or(corner as u32))
}

fn deform(mesh: &MeshData, matrix: &Mat4, joints: &[Mat4], weights: &[f32]) -> Vec<Vec3> {
    let mut positions: Vec<Vec3> = mesh.positions.iter().map(|&point| point.into()).collect();
    for (target, &weight) in mesh.morph_targets.iter().zip(weights).filter(|(_, w)| **w != 0.0) {
        for (position, &displacement) in positions.iter_mut().zip(&target.positions) {
            *position += Vec3::from(displacement) * weight;
        }
    }
    if !joints.is_empty() {
        for ((position, indices), pulls) in
            positions.iter_mut().zip(&mesh.joints).zip(&mesh.weights)
        {
            let pulled = |(&joint, &pull): (&u16, &f32)| {
                joints[usize::from(joint)].apply_to_point(*position) * pull
            };
            *position = indices.iter().zip(pulls).map(pulled).sum();
        }
    }
    positions.iter_mut().for_each(|position| *position = matrix.apply_to_point(*position));
    positions
}

fn is_finite(point: &Vec3) -> bool {
    point.iter().all(|value| value.is_finite())
}

impl Measure for Aabb {
    fn add(&mut self, mesh: &MeshData, positions: &[Vec3], _: &Mat4) {
        let drawn = drawn_vertices(mesh).map(|vertex| positions[vertex as usize]);
        *self = drawn.filter(is_finite).fold(*self, |bounds, point| bounds.including(point));
    }
}

impl Measure for MeshData {
    fn add(&mut self, mesh: &MeshData, positions: &[Vec3], matrix: &Mat4) {
        if mesh.topology != Topology::Triangles || !positions.iter().all(is_finite) {
            return;
        }
        // Leaves out vertices that no triangle uses, which would swell a convex hull.
        let mut renumbered = vec![None; positions.len()];
        let first = self.indices.len();
        for vertex in drawn_vertices(mesh).map(|vertex| vertex as usize) {
            self.indices.push(*renumbered[vertex].get_or_insert_with(|| {
                self.positions.push(positions[vertex].into());
                self.positions.len() as u32 - 1
            }));
        }
        if is_mirroring(matrix) {
            self.indices[first..].chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
        }
    }
}

/// Measuring. These visit every vertex, so they suit loading and fitting more than every frame.
impl ModelInstance {
    /// The smallest box in model space around the visible meshes as they are now posed, lines and
    /// points included. It is empty if there are none.
    pub fn bounds(&self) -> Aabb {
        self.measure(None)
    }

    /// The visible triangles as they are now posed, for fitting a collider: positions in model
    /// space, and indices that run counter-clockwise seen from the front.
    pub fn triangles(&self) -> MeshData {
        self.measure(None)
    }

    /// [`bounds`](Self::bounds) of one node and those under it, still in model space.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn node_bounds(&self, node: &str) -> Result<Aabb, RenderError> {
        self.model.find_node(&self.model.data(), node).map(|_| self.measure(Some(node)))
    }

    /// [`triangles`](Self::triangles) of one node and those under it, still in model space.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn node_triangles(&self, node: &str) -> Result<MeshData, RenderError> {
        self.model.find_node(&self.model.data(), node).map(|_| self.measure(Some(node)))
    }

    fn measure<M: Measure + Default>(&self, top: Option<&str>) -> M {
        let mut measure = M::default();
        measure.add_instance(self, &Mat4::identity(), top);
        measure
    }
}

/// Where one node of a model is, and what it holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeLayout {
    /// The name that finds it, or else empty.
    pub name: String,
    /// The place of its parent in the list, which is before its own.
    pub parent: Option<usize>,
    /// Its origin, in the model's space.
    pub origin: Vec3,
    /// The box around its own mesh, without its children's; empty if it has none.
    pub bounds: Aabb,
}

impl ModelInstance {
    /// Every node as it is posed now, in the model's space.
    pub fn layout(&self) -> Vec<NodeLayout> {
        let mut pose = Pose::default();
        self.pose_into(&mut pose);
        let Some(data) = pose.data() else { return Vec::new() };
        let mixer = Mixer::new(self, data);
        let mut nodes: Vec<_> = (data.definition.nodes.iter().enumerate())
            .map(|(index, node)| NodeLayout {
                name: if node.name.is_empty() { "" } else { data.node_names.key(index) }.to_owned(),
                parent: node.parent,
                origin: mixer.matrix(index).position(),
                bounds: Aabb::EMPTY,
            })
            .collect();
        for posed in pose.parts().filter(|posed| posed.visible) {
            let mesh = posed.vertices;
            let positions = deform(mesh, &posed.matrix, posed.joints, posed.weights);
            nodes[posed.node].bounds.add(mesh, &positions, &posed.matrix);
        }
        nodes
    }
}
