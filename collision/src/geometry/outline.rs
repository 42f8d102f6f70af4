//! Wireframes, for looking at colliders.

use std::f32::consts::TAU;

use parry3d::math::Vector;
use playhouse_math::float::{cos, sin};

use super::{Form, Solid};

/// Lines in a whole circle.
const SIDES: u8 = 24;

impl Solid {
    /// Calls `line` with the two ends of each line of a wireframe, in world space.
    pub fn outline(&self, line: &mut dyn FnMut(Vector, Vector)) {
        let mut line = |a, b| line(self.pose.transform_point(a), self.pose.transform_point(b));
        match self.form {
            Form::Round { half_height, radius } => {
                tube(half_height, radius, &mut line);
                for side in [Vector::X, Vector::Z] {
                    for end in [Vector::Y, -Vector::Y] {
                        arc(end * half_height, side * radius, end * radius, SIDES / 2, &mut line);
                    }
                }
            }
            Form::Cylinder { half_height, radius } => tube(half_height, radius, &mut line),
            Form::Cuboid { half } => {
                for axis in 0..3 {
                    for (u, v) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
                        let mut corner = half;
                        corner[(axis + 1) % 3] *= u;
                        corner[(axis + 2) % 3] *= v;
                        line(corner, corner - Vector::AXES[axis] * (2.0 * half[axis]));
                    }
                }
            }
            Form::Hull(ref hull) => {
                let hull = &hull.shape;
                for face in hull.faces() {
                    let corners = &hull.vertices_adj_to_face()
                        [face.first_vertex_or_edge as usize..]
                        [..face.num_vertices_or_edges as usize];
                    // Two faces share each edge, and run along it in opposite directions.
                    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                        if a < b {
                            line(hull.points()[a as usize], hull.points()[b as usize]);
                        }
                    }
                }
            }
            Form::Mesh(ref mesh) => {
                for edge in mesh.triangles().flat_map(|triangle| triangle.edges()) {
                    line(edge.a, edge.b);
                }
            }
        }
    }
}

fn tube(half_height: f32, radius: f32, line: &mut impl FnMut(Vector, Vector)) {
    let (top, x, z) = (Vector::Y * half_height, Vector::X * radius, Vector::Z * radius);
    arc(top, x, z, SIDES, line);
    if half_height > 0.0 {
        arc(-top, x, z, SIDES, line);
        for side in [x, z, -x, -z] {
            line(side - top, side + top);
        }
    }
}

fn arc(center: Vector, u: Vector, v: Vector, sides: u8, line: &mut impl FnMut(Vector, Vector)) {
    let point = |side: u8| {
        let angle = TAU * f32::from(side) / f32::from(SIDES);
        center + u * cos(angle) + v * sin(angle)
    };
    for side in 0..sides {
        line(point(side), point(side + 1));
    }
}
