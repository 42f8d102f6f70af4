//! Cuts the part of a scene's surfaces that lies in a decal's box.

use playhouse_math::{Aabb, Mat3, Mat4, Vec3};

use super::pass::Kept;
use super::pattern::fall;
use crate::backend::InstanceData;
use crate::scene::Instances;
use crate::{AlphaMode, MeshData, SharedMesh, Side, Topology};

/// The metres by which a decal floats, so that its surface does not show through.
const LIFT: f32 = 0.003;
/// It fades out between these cosines of a surface's slant, where its picture would be smeared.
const SLANT: [f32; 2] = [0.15, 0.4];
/// Its box is cut into layers at these heights, so that vertex alpha can fade the outer two.
const HEIGHTS: [f32; 4] = [-0.5, -0.3, 0.3, 0.5];

#[derive(Debug, Default)]
pub(super) struct Projections {
    /// By the bits of the matrix from a unit cube to the box.
    pub kept: Kept<[[u32; 4]; 4], Option<Cut>>,
    /// The last frame of the scene whose changes have all been noticed.
    seen: u64,
    /// The instances that take decals and may have changed since.
    changed: Vec<(u32, Aabb)>,
}

#[derive(Debug)]
pub(super) struct Cut {
    /// By ascending slot.
    surfaces: Vec<Surface>,
    mesh: Option<SharedMesh>,
}

#[derive(Debug)]
struct Surface {
    slot: u32,
    rows: [[f32; 4]; 3],
    mesh: SharedMesh,
    side: Side,
}

/// The mesh and the drawn side of an instance that takes decals.
fn surface_of(instances: &Instances, slot: u32) -> Option<(&SharedMesh, Side)> {
    let (data, resources) = (&instances.data[slot as usize], &instances.resources);
    let shifting = InstanceData::EFFECT | InstanceData::BILLBOARD | InstanceData::POSED;
    if data.flags & (shifting | InstanceData::DRAWN) != InstanceData::DRAWN || data.color[3] < 1.0 {
        return None;
    }
    let (mesh, material) =
        (resources.meshes.get(data.mesh)?, resources.materials.get(data.material)?);
    let solid = material.alpha_mode == AlphaMode::Opaque && !material.wireframe;
    (solid && mesh.topology == Topology::Triangles).then_some((mesh, material.side))
}

impl Projections {
    /// Comes once in a frame, before its first cut.
    pub fn notice_changes(&mut self, instances: &Instances) {
        let mut runs = Vec::new();
        instances.list_changed(std::mem::replace(&mut self.seen, instances.frame - 1), &mut runs);
        let slots = runs.into_iter().flatten().filter(|&it| surface_of(instances, it).is_some());
        self.changed.clear();
        self.changed.extend(slots.map(|slot| (slot, instances.extents[slot as usize].aabb())));
    }

    /// The surfaces in the box that `matrix` makes of a unit cube, about its centre.
    pub fn cut(&mut self, matrix: &Mat4, instances: &Instances) -> Option<SharedMesh> {
        let bounds = Aabb::from_center(Vec3::zeros(), Vec3::repeat(0.5)).transformed(matrix);
        let kept = self.kept.get(matrix.data.0.map(|column| column.map(f32::to_bits)), || None);
        let is_as_it_was = |old: &Surface| {
            let now = surface_of(instances, old.slot).map(|(mesh, side)| (mesh.identity(), side));
            now == Some((old.mesh.identity(), old.side))
                && instances.data[old.slot as usize].rows == old.rows
        };
        kept.take_if(|cut| {
            let is_new =
                |slot: &u32| cut.surfaces.binary_search_by_key(slot, |it| it.slot).is_err();
            !cut.surfaces.iter().all(is_as_it_was)
                || self.changed.iter().any(|(slot, it)| it.intersects(&bounds) && is_new(slot))
        });
        kept.get_or_insert_with(|| Cut::new(matrix, &bounds, instances)).mesh.clone()
    }
}

impl Cut {
    fn new(matrix: &Mat4, bounds: &Aabb, instances: &Instances) -> Self {
        let near = (0..).zip(&instances.extents).filter(|(_, it)| it.aabb().intersects(bounds));
        let surfaces = near.filter_map(|(slot, _)| {
            let (mesh, side) = surface_of(instances, slot)?;
            Some(Surface {
                slot,
                rows: instances.data[slot as usize].rows,
                mesh: mesh.clone(),
                side,
            })
        });
        let (surfaces, mut data) = (surfaces.collect::<Vec<_>>(), MeshData::default());
        let to_world: Mat3 = matrix.fixed_view::<3, 3>(0, 0).into();
        if let Some(to_box) = to_world.try_inverse() {
            let cutter = Cutter { to_world, to_box, centre: matrix.column(3).xyz() };
            surfaces.iter().for_each(|surface| cutter.add(surface, &mut data));
        }
        Self { surfaces, mesh: SharedMesh::new(data).ok().filter(|it| !it.positions.is_empty()) }
    }
}

/// A place in the unit box, and the normal there in the world.
type Corner = (Vec3, Vec3);

struct Cutter {
    to_world: Mat3,
    to_box: Mat3,
    centre: Vec3,
}

impl Cutter {
    fn add(&self, surface: &Surface, data: &mut MeshData) {
        let (rows, mesh) = (&surface.rows, &surface.mesh);
        let axes = Mat3::from_fn(|row, column| rows[row][column]);
        let Some(normals) = axes.try_inverse().map(|inverse| inverse.transpose()) else { return };
        let origin = Vec3::from_fn(|row, _| rows[row][3]) - self.centre;
        let (to_box, shift) = (self.to_box * axes, self.to_box * origin);
        let places: Vec<_> =
            mesh.positions.iter().map(|&it| to_box * Vec3::from(it) + shift).collect();
        let up = self.to_box.row(1).transpose().normalize();
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| index as usize);
            let [a, b, c] = corners.map(|index| places[index]);
            if a.inf(&b).inf(&c).max() > 0.5 || a.sup(&b).sup(&c).min() < -0.5 {
                continue;
            }
            let [a, b, c] = corners.map(|index| Vec3::from(mesh.positions[index]));
            let Some(face) = (normals * (b - a).cross(&(c - a))).try_normalize(0.0) else {
                continue;
            };
            let way = match surface.side {
                Side::Front => 1.0,
                Side::Back => -1.0,
                Side::Double => face.dot(&up).signum(),
            };
            if face.dot(&up) * way < SLANT[0] {
                continue;
            }
            let corner = |index: usize| {
                let own = mesh.normals.get(index).map(|&it| normals * Vec3::from(it));
                (places[index], own.and_then(|it| it.try_normalize(0.0)).unwrap_or(face) * way)
            };
            let mut polygon = corners.map(corner).to_vec();
            if way * axes.determinant() < 0.0 {
                polygon.reverse();
            }
            let polygon = between(&between(&polygon, 0, [-0.5, 0.5]), 2, [-0.5, 0.5]);
            for layer in HEIGHTS.windows(2) {
                self.add_polygon(&between(&polygon, 1, [layer[0], layer[1]]), up, data);
            }
        }
    }

    fn add_polygon(&self, polygon: &[Corner], up: Vec3, data: &mut MeshData) {
        let first = data.positions.len() as u32;
        for &(place, normal) in polygon {
            let normal = normal.try_normalize(0.0).unwrap_or(up);
            let facing = 1.0 - fall(SLANT[0], SLANT[1], normal.dot(&up));
            let alpha = facing * fall(HEIGHTS[2], HEIGHTS[3], place.y.abs());
            data.positions.push((self.to_world * place + normal * LIFT).into());
            data.normals.push(normal.into());
            data.uvs.push([place.x + 0.5, place.z + 0.5]);
            data.colors.push([1.0, 1.0, 1.0, alpha]);
        }
        for third in first + 2..first + polygon.len() as u32 {
            data.indices.extend([first, third - 1, third]);
        }
    }
}

/// The part of a convex polygon between two planes across an axis; empty if that has no area.
fn between(polygon: &[Corner], axis: usize, [low, high]: [f32; 2]) -> Vec<Corner> {
    // What lies in the plane between two layers belongs to the upper one.
    if polygon.iter().all(|corner| corner.0[axis] >= high) {
        return Vec::new();
    }
    let kept = clip(&clip(polygon, |place| place[axis] - low), |place| high - place[axis]);
    if kept.len() < 3 { Vec::new() } else { kept }
}

/// The part of a convex polygon where `inside` is not negative.
fn clip(polygon: &[Corner], inside: impl Fn(Vec3) -> f32) -> Vec<Corner> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (inside(from.0), inside(to.0));
        if here >= 0.0 {
            kept.push(*from);
        }
        if here * there < 0.0 {
            let share = here / (here - there);
            kept.push((from.0.lerp(&to.0, share), from.1.lerp(&to.1, share)));
        }
    }
    kept
}
