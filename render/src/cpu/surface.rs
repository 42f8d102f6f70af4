//! A visible primitive's attributes, ready to interpolate.
//!
//! They are worked out only once a tile knows that the primitive shows, and from its unclipped
//! corners, so hidden triangles cost nothing here and clipping never touches an attribute.

use playhouse_math::Vec3;
use playhouse_math::nalgebra::Vector3;
use wide::f32x4;

use super::binning::Triangle;
use super::pass::{Draw, Pass};
use super::vertex::{Columns, PosedMesh, xyz};
use crate::backend::InstanceData;
use crate::{Topology, UvSet};

/// A value at the first corner, and how much more it is at the second and at the third.
pub(super) type Attribute = [f32; 3];

#[derive(Debug, Default)]
pub(super) struct Surface {
    /// Three planes over the tile's pixels, as X slope, Y slope and constant. The first two over
    /// the third are the perspective-correct shares of the second and third corners.
    pub planes: [[f32; 3]; 3],
    pub position: [Attribute; 3],
    pub normal: [Attribute; 3],
    /// Whether the normal varies.
    pub curved: bool,
    pub tangent: [Attribute; 3],
    pub bitangent: [Attribute; 3],
    /// The vertex colours alone.
    pub color: [Attribute; 4],
    pub instance_color: [f32; 4],
    pub uvs: [[Attribute; 2]; 2],
    /// How much the instance enlarges its mesh, if that is glass.
    pub scale: f32,
    pub for_shader: ForShader,
    placed: Option<Placed>,
}

/// What only a user's shader reads of a primitive.
#[derive(Debug, Default)]
pub(super) struct ForShader {
    pub local: [Attribute; 3],
    pub custom: [Attribute; 4],
    pub origin: [f32; 3],
    /// The tile's first pixel.
    pub tile: [f32; 2],
    /// -1 for a back face, and otherwise 1.
    pub side: f32,
}

/// The matrices of the instance that was seen last.
#[derive(Clone, Copy, Debug)]
struct Placed {
    slot: u32,
    to_world: Columns,
    to_clip: Columns,
    /// Turns normals, and changes their length.
    normals: Columns,
    handedness: f32,
}

impl Placed {
    fn new(pass: &Pass<'_>, slot: u32) -> Self {
        let instance = &pass.frame.instances[slot as usize];
        let to_world = Columns::of_instance(instance, &pass.billboard);
        let [x, y, z] = each([0, 1, 2], |column| Vec3::from(xyz(to_world.0[column])));
        let shrink = 1.0 / x.amax().max(y.amax()).max(z.amax());
        let [x, y, z] = each([x, y, z], |axis| axis * shrink);
        let handedness = if instance.has(InstanceData::MIRRORED) { -1.0 } else { 1.0 };
        let [x, y, z] = each([y.cross(&z), z.cross(&x), x.cross(&y)], |column| {
            f32x4::from([column.x, column.y, column.z, 0.0]) * handedness
        });
        let normals = Columns([x, y, z, f32x4::ZERO]);
        Self {
            slot,
            to_world,
            to_clip: Columns::new(&pass.to_clip).times(&to_world),
            normals,
            handedness,
        }
    }
}

/// An array's `map`, which for these closures is not inlined.
#[inline(always)]
fn each<T, U>([a, b, c]: [T; 3], mut work: impl FnMut(T) -> U) -> [U; 3] {
    [work(a), work(b), work(c)]
}

#[inline(always)]
fn attributes<const N: usize>([a, b, c]: [[f32; N]; 3]) -> [Attribute; N] {
    let mut all = [[0.0; 3]; N];
    for (at, attribute) in all.iter_mut().enumerate() {
        *attribute = [a[at], b[at] - a[at], c[at] - a[at]];
    }
    all
}

/// Turns three normals at once, and makes each `side` long.
#[inline(always)]
fn turned(matrix: &Columns, [a, b, c]: [[f32; 3]; 3], side: f32) -> [[f32; 3]; 3] {
    let [x, y, z, _] =
        f32x4::transpose([matrix.vector(a), matrix.vector(b), matrix.vector(c), f32x4::ZERO]);
    let shrink = f32x4::ONE / (x * x + y * y + z * z).max(f32x4::splat(1e-36)).sqrt();
    let [x, y, z] = each([x, y, z], |axis| (axis * shrink * side).to_array());
    each([0, 1, 2], |corner| [x[corner], y[corner], z[corner]])
}

fn unit(vector: Vec3) -> Vec3 {
    vector * (1.0 / vector.norm_squared().max(1e-36).sqrt())
}

impl Surface {
    /// Forgets the last instance, whose matrices belong to another pass.
    pub fn reset(&mut self) {
        self.placed = None;
    }

    /// Works out what `draw` reads of a triangle, for the tile whose first pixel is `origin`.
    pub fn load(
        &mut self,
        pass: &Pass<'_>,
        draw: &Draw<'_>,
        triangle: &Triangle,
        origin: [usize; 2],
    ) {
        let (source, mesh) = (triangle.source, draw.mesh);
        let instance = &pass.frame.instances[source.slot as usize];
        self.placed.take_if(|placed| placed.slot != source.slot);
        let placed = &*self.placed.get_or_insert_with(|| Placed::new(pass, source.slot));
        // A line or point is a triangle with corners repeated.
        let order = match draw.state.topology {
            Topology::Triangles => [0, 1, 2],
            Topology::Lines => [0, 1, 0],
            Topology::Points => [0, 0, 0],
        };
        let vertices =
            each(order, |corner| draw.indices[source.first_index as usize + corner] as usize);
        let (posed, moved) = (PosedMesh::new(pass.frame, mesh, instance), draw.moved(source.slot));
        let mut local = posed.positions(vertices);
        let side = if triangle.back_facing { -1.0 } else { 1.0 };
        if draw.shaded.is_some() {
            self.for_shader = ForShader {
                local: attributes(local),
                custom: attributes(each(vertices, |vertex| {
                    moved.map_or([0.0; 4], |it| it[vertex].custom)
                })),
                origin: xyz(placed.to_world.0[3]),
                tile: origin.map(|pixel| pixel as f32),
                side,
            };
            local = moved.map_or(local, |moved| each(vertices, |vertex| moved[vertex].position));
        }
        self.planes = planes(
            pass,
            draw,
            triangle,
            each(local, |point| placed.to_clip.point(point).to_array()),
            origin,
        );
        let world = each(local, |point| xyz(placed.to_world.point(point)));
        self.position = attributes(world);
        self.instance_color = instance.color;
        if !mesh.colors.is_empty() {
            self.color = attributes(each(vertices, |vertex| mesh.colors[vertex]));
        }
        for (set, list) in [&mesh.uvs, &mesh.uvs1].into_iter().enumerate() {
            if draw.uv_sets[set] {
                self.uvs[set] = attributes(each(vertices, |vertex| {
                    list.get(vertex).copied().unwrap_or_default()
                }));
            }
        }
        if let Some(moved) = moved {
            self.uvs[0] = attributes(each(vertices, |vertex| moved[vertex].uv));
        }
        if !draw.needs_normal() {
            return;
        }
        let [a, b, c] = each(local, Vec3::from);
        let rest = if draw.state.flat || mesh.normals.is_empty() {
            self.curved = false;
            [unit(b - a).cross(&unit(c - a)).into(); 3]
        } else {
            let [a, b, c] = match moved {
                Some(moved) => each(vertices, |vertex| moved[vertex].normal),
                None => posed.normals(vertices),
            };
            self.curved = a != b || a != c;
            [a, b, c]
        };
        let normals = turned(&placed.normals, rest, side);
        self.normal = attributes(normals);

        if draw.state.scales_thickness {
            self.scale = instance
                .rows
                .iter()
                .flat_map(|row| &row[..3])
                .map(|x| x * x / 3.0)
                .sum::<f32>()
                .sqrt();
        }
        let Some(map) = draw.bumps() else { return };
        let to_world = |vector: Vec3| unit(xyz(placed.to_world.vector(vector.into())).into());
        let frames = if mesh.tangents.is_empty() {
            // Along the map's U, and against its V, which points down the image.
            let [u, v] = self.uvs[usize::from(map.data.uv_set == UvSet::Second)];
            let [[u1, u2], [v1, v2]] =
                map.data.transform.map(|row| [1, 2].map(|at| row[0] * u[at] + row[1] * v[at]));
            let sign = (u1 * v2 - u2 * v1).signum() * side;
            let along =
                |first: f32, second: f32| to_world(unit((b - a) * first + (c - a) * second)) * sign;
            [[along(v2, -v1), along(u2, -u1)]; 3]
        } else {
            [0, 1, 2].map(|corner| {
                let (tangent, sign) = posed.tangent(vertices[corner]);
                let tangent = to_world(tangent.into());
                [
                    tangent * side,
                    Vec3::from(normals[corner]).cross(&tangent) * sign * placed.handedness,
                ]
            })
        };
        self.tangent = attributes(each(frames, |frame| frame[0].into()));
        self.bitangent = attributes(each(frames, |frame| frame[1].into()));
    }
}

/// Inverts the matrix of the corners' homogeneous pixel coordinates, which works as well for
/// corners behind the camera.
fn planes(
    pass: &Pass<'_>,
    draw: &Draw<'_>,
    triangle: &Triangle,
    clip: [[f32; 4]; 3],
    origin: [usize; 2],
) -> [[f32; 3]; 3] {
    const FIRST_CORNER: [[f32; 3]; 3] = [[0.0; 3], [0.0; 3], [0.0, 0.0, 1.0]];
    let (scale, offset) = pass.pixel_mapping();
    let [a, b, mut c] = each(clip, |clip| {
        let w = f64::from(clip[3]);
        let pixel = |axis: usize| {
            f64::from(clip[axis]) * f64::from(scale[axis])
                + w * (f64::from(offset[axis]) - origin[axis] as f64)
        };
        Vector3::new(pixel(0), pixel(1), w)
    });
    match draw.state.topology {
        Topology::Triangles => {}
        Topology::Lines => {
            // Nothing varies across the line's thickness, which is along its shorter axis.
            let spread = |[a, b, c]: [i32; 3]| a.max(b).max(c) - a.min(b).min(c);
            c[usize::from(spread(triangle.x) >= spread(triangle.y))] += 1.0;
        }
        Topology::Points => return FIRST_CORNER,
    }
    let [first, second, third] = [b.cross(&c), c.cross(&a), a.cross(&b)];
    let scale = 1.0 / first.dot(&a);
    if !scale.is_finite() {
        return FIRST_CORNER;
    }
    each([second, third, first + second + third], |plane| (plane * scale).cast::<f32>().into())
}
