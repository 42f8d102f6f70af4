//! Lines around things: the inside of a slightly larger copy, which shows only past their edges.

use playhouse_math::float::acos;
use playhouse_math::{Mat3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::EffectFrame;
use super::numbers::{FAR, Limits, setters};
use super::pass::Kept;
use crate::backend::InstanceData;
use crate::{
    AlphaMode, Color, Material, Mesh, MeshData, RenderError, SceneHandle, SharedMesh, Side,
    Topology,
};

/// A sharp corner reaches out by at most this many widths.
const LONGEST_MITRE: f32 = 2.0;

/// By the identity of a mesh and its scale in widths: that mesh, which keeps its identity, and its hull.
pub(super) type Hulls = Kept<(usize, [u32; 3]), (SharedMesh, SharedMesh)>;

/// A line around an opaque mesh, model or node tree, which follows its animation. What is nearer
/// hides it, and what is flat or see-through has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Outline", check = Self::check))]
pub struct Outline {
    /// It is unlit. Default: white.
    pub color: Color,
    /// In metres. Default: 0.025.
    pub width: f32,
}

impl Default for Outline {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Outline {
    /// An outline of this colour.
    pub fn new(color: Color) -> Self {
        Self { color, width: 0.025 }
    }

    setters!(width: f32);

    /// Looks for what would keep it from being drawn.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<(), RenderError> {
        let limits = Limits("an outline");
        limits.numbers("width", &[self.width], 0.0..=FAR).and(limits.colors("color", &[self.color]))
    }
}

impl EffectFrame<'_> {
    /// Draws a line around what a handle names, as it is placed and posed now.
    ///
    /// # Errors
    /// When the handle is stale.
    pub fn outline(&mut self, outline: &Outline, around: SceneHandle) -> Result<(), RenderError> {
        self.settle();
        let slots = self.scene.slots_of(around)?;
        if self.accepts(outline.check()) && outline.width > 1e-6 {
            slots.into_iter().for_each(|slot| _ = self.outline_instance(outline, slot as usize));
        }
        Ok(())
    }

    /// `None` if it is hidden, or is of a kind that has no outline.
    fn outline_instance(&mut self, outline: &Outline, slot: usize) -> Option<()> {
        let (instances, poses) = (&mut self.scene.instances, &self.scene.poses);
        let (data, extent) = (instances.data[slot], instances.extents[slot]);
        let shown = data.has(InstanceData::DRAWN) && !data.has(InstanceData::BILLBOARD);
        // The whole of a hull would show through glass.
        let mode = instances.resources.materials.get(data.material)?.alpha_mode;
        let shown = shown && data.color[3] == 1.0 && mode == AlphaMode::Opaque;
        let mesh = instances.resources.meshes.get(data.mesh);
        let mesh = mesh.filter(|mesh| shown && mesh.topology == Topology::Triangles)?;

        let (axes, posed) = (axes_of(&data.rows), data.has(InstanceData::POSED));
        let skin = match mesh.joints.first().filter(|_| posed) {
            Some(joints) => {
                let first = data.pose as usize + mesh.morph_targets.len().div_ceil(4);
                axes_of(poses.get(first + 3 * usize::from(joints[0])..)?.first_chunk()?)
            }
            None => Mat3::identity(),
        };
        // Scales within a sixteenth of each other share a hull.
        let rounded = |scale: f32| (scale.clamp(1e-9, 1e9).to_bits() + (1 << 19)) & (!0 << 20);
        let scale = (axes * skin).data.0.map(|it| rounded(Vec3::from(it).norm() / outline.width));
        let make = || (mesh.clone(), hull(mesh, scale.map(f32::from_bits).into()));
        let hull = self.pass.hulls.get((mesh.identity(), scale), make).1.clone();

        let mut material = Material::basic().color(outline.color).side(Side::Back);
        material.tone_mapped = false;
        let template =
            self.pass.copies.template(instances, &Mesh::new(hull).material(material), posed);
        let [x, y, z] = axes.data.0.map(Vec3::from);
        let origin = Vec3::from(data.rows.map(|row| row[3]));
        let half = Vec3::from(extent.half).add_scalar(LONGEST_MITRE * outline.width);
        let mut copy =
            template.copy([x, y, z, origin], template.color(), (extent.center.into(), half));
        copy.0.pose = data.pose;
        let copies = &mut self.pass.copies;
        copies.leaders.push((copies.list.len(), slot as u32));
        copies.list.push(copy);
        Some(())
    }
}

fn axes_of(rows: &[[f32; 4]; 3]) -> Mat3 {
    Mat3::from_fn(|row, column| rows[row][column])
}

/// The mesh with each face moved out by what is one unit once it is multiplied by `scale`.
/// Vertices at one place move together, so that it does not split at hard edges.
fn hull(mesh: &SharedMesh, scale: Vec3) -> SharedMesh {
    let grain = (mesh.bounds().size().max() * 1e-5).max(1e-20);
    let mut places = FxHashMap::default();
    let welded: Vec<usize> = (mesh.positions.iter())
        .map(|position| {
            let next = places.len();
            *places.entry(position.map(|it| (it / grain).round() as i64)).or_insert(next)
        })
        .collect();

    // For each corner of each face: its place, the face's normal and the angle there.
    let mut corners = Vec::new();
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let at = triangle.map(|it| welded[it as usize]);
        let points =
            triangle.map(|it| Vec3::from(mesh.positions[it as usize]).component_mul(&scale));
        let face = (points[1] - points[0]).cross(&(points[2] - points[0])).try_normalize(0.0);
        let Some(face) = face.filter(|_| at[0] != at[1] && at[1] != at[2] && at[2] != at[0]) else {
            continue;
        };
        corners.extend((0..3).map(|it| {
            let [a, b] = [1, 2].map(|on| (points[(it + on) % 3] - points[it]).normalize());
            (at[it], face, acos(a.dot(&b).clamp(-1.0, 1.0)))
        }));
    }
    let mut normals = vec![Vec3::zeros(); places.len()];
    corners.iter().for_each(|&(at, face, angle)| normals[at] += face * angle);
    for normal in &mut normals {
        let is_sound = normal.norm() > 1e-6 && normal.norm().is_finite();
        *normal = if is_sound { normal.normalize() } else { Vec3::zeros() };
    }
    let mut cosines = vec![1.0_f32; places.len()];
    corners.iter().for_each(|&(at, face, _)| cosines[at] = cosines[at].min(normals[at].dot(&face)));

    let moved = mesh.positions.iter().zip(welded).map(|(&position, at)| {
        let out = normals[at] / cosines[at].max(1.0 / LONGEST_MITRE);
        Vec3::from(position) + out.component_div(&scale)
    });
    let mut data = MeshData::new(moved).indices(mesh.indices.iter().copied());
    (data.joints, data.weights) = (mesh.joints.clone(), mesh.weights.clone());
    data.morph_targets.clone_from(&mesh.morph_targets);
    data.morph_targets.iter_mut().for_each(|it| (it.normals, it.tangents) = Default::default());
    SharedMesh::from_checked(data)
}
