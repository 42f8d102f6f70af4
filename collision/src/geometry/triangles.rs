//! Surfaces as triangles, for whatever works on meshes, such as baking a navigation mesh.

use std::f32::consts::{FRAC_PI_2, TAU};

use parry3d::math::Vector;
use playhouse_math::float::{cos, sin};

use super::{Form, Solid};

/// Corners around a curved shape.
const SIDES: u8 = 16;
/// Bands from the equator of a round end to its pole.
const BANDS: u8 = 4;

impl Solid {
    /// Calls `triangle` for each triangle of the surface, in world space. Those of a convex shape
    /// run counter-clockwise as seen from outside.
    pub fn triangles(&self, triangle: &mut dyn FnMut([Vector; 3])) {
        let mut triangle =
            |corners: [Vector; 3]| triangle(corners.map(|it| self.pose.transform_point(it)));
        match self.form {
            Form::Round { half_height, radius } => {
                let end = (0..BANDS).map(|band| {
                    let angle = FRAC_PI_2 * f32::from(band) / f32::from(BANDS);
                    (radius * cos(angle), half_height + radius * sin(angle))
                });
                lathe(end.chain([(0.0, half_height + radius)]).collect(), &mut triangle);
            }
            Form::Cylinder { half_height, radius } => {
                lathe(vec![(radius, half_height), (0.0, half_height)], &mut triangle);
            }
            Form::Cuboid { half } => {
                for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                    let [out, u, v] = [0, 1, 2].map(|nth| Vector::AXES[(axis + nth) % 3] * half);
                    let (out, u) = (out * sign, u * sign);
                    triangle([out - u - v, out + u - v, out + u + v]);
                    triangle([out - u - v, out + u + v, out - u + v]);
                }
            }
            Form::Hull(ref hull) => {
                for corners in &hull.triangles {
                    triangle(corners.map(|corner| hull.shape.points()[corner as usize]));
                }
            }
            Form::Mesh(ref mesh) => mesh.triangles().for_each(|it| triangle([it.a, it.b, it.c])),
        }
    }
}

/// Turns a profile about Y. `top` has the radius and height of each ring from the middle upwards,
/// and the bottom half mirrors it.
fn lathe(top: Vec<(f32, f32)>, triangle: &mut impl FnMut([Vector; 3])) {
    let bottom = top.iter().rev().map(|&(radius, height)| (radius, -height));
    let mut rings: Vec<_> = bottom.chain(top.iter().copied()).collect();
    rings.dedup();
    let corner = |(radius, height): (f32, f32), side: u8| {
        let angle = TAU * f32::from(side % SIDES) / f32::from(SIDES);
        Vector::new(radius * sin(angle), height, radius * cos(angle))
    };
    for (&low, &high) in rings.iter().zip(&rings[1..]) {
        for side in 0..SIDES {
            if low.0 > 0.0 {
                triangle([corner(low, side), corner(low, side + 1), corner(high, side + 1)]);
            }
            if high.0 > 0.0 {
                triangle([corner(low, side), corner(high, side + 1), corner(high, side)]);
            }
        }
    }
}
