//! A convex hull, in the forms that contacts and rays need.

use std::sync::Arc;

use parry3d::math::Vector;
use parry3d::shape::ConvexPolyhedron;
use playhouse_math::__sort::CompactSort;

use super::quickhull::{Facet, facets};
use crate::error::Fault;
use crate::limits;

/// How many times a hull is rebuilt without the corners that only rounding made.
const TRIMS: usize = 6;

pub(crate) struct Polytope {
    pub shape: Arc<ConvexPolyhedron>,
    /// A unit normal and a point for each plane around it. The faces of `shape` will not do for
    /// rays, as it joins neighbours that are nearly flush, and so all of a smooth curve.
    pub planes: Vec<(Vector, Vector)>,
    /// Indices into the points of `shape`, counter-clockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// About how long it is.
    pub size: f32,
}

impl Polytope {
    pub fn new(points: &[Vector]) -> Result<Self, Fault> {
        Self::around(points.to_vec()).ok_or(Fault::Shape(
            "the points enclose no volume; give at least four that are not in one plane",
        ))
    }

    fn around(mut points: Vec<Vector>) -> Option<Self> {
        let (length, thickness) = measure(&points)?;
        if thickness <= (length * 1e-5).max(limits::MIN_SIZE) {
            return None;
        }
        let farthest = points.iter().map(|point| point.abs().max_element()).fold(0.0, f32::max);
        let rounding = (length * 2e-5 + farthest * 4.0 * f32::EPSILON).min(thickness * 0.005);
        let mut hull = facets(&points)?;
        for _ in 0..TRIMS {
            let Some(kept) = without_slivers(&points, &hull, rounding) else { break };
            (hull, points) = (facets(&kept)?, kept);
        }

        let mut planes: Vec<_> =
            hull.iter().map(|facet| (facet.normal(), points[facet.corners[0]])).collect();
        planes.compact_sort_by_key(|(normal, _)| normal.to_array().map(f32::to_bits));
        planes.dedup_by_key(|(normal, _)| *normal);

        // The solver needs a face, and a dense enough ball is joined into one with no rim.
        loop {
            let (shape, triangles) = polyhedron(&points, &hull)?;
            if !shape.faces().is_empty() {
                return Some(Self { shape: Arc::new(shape), planes, triangles, size: length });
            }
            points = shape.points().iter().copied().step_by(2).collect();
            hull = facets(&points)?;
        }
    }
}

/// The length and the thickness of a tetrahedron grown from extreme points.
fn measure(points: &[Vector]) -> Option<(f32, f32)> {
    let first = *points.first()?;
    let farthest = |measure: &dyn Fn(Vector) -> f32| {
        let offsets = points.iter().map(|&point| point - first);
        offsets.max_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
    };
    let edge = farthest(&|offset| offset.length_squared());
    let along = edge.normalize_or_zero();
    let normal = along.cross(farthest(&|offset| along.cross(offset).length_squared()));
    let normal = normal.normalize_or_zero();
    Some((edge.length(), normal.dot(farthest(&|offset| normal.dot(offset).abs())).abs()))
}

/// The corners of `hull`, less those within `rounding` of an edge between two that are kept.
/// `None` if that is all of them.
fn without_slivers(points: &[Vector], hull: &[Facet], rounding: f32) -> Option<Vec<Vector>> {
    let mut kept = vec![None; points.len()];
    for facet in hull {
        let [tip, from, to] = widest_first(points, facet);
        let (base, side) = (points[to] - points[from], points[tip] - points[from]);
        let is_sliver = base.normalize_or_zero().cross(side).length() < rounding;
        if is_sliver && kept[tip].is_none() && kept[from] != Some(false) && kept[to] != Some(false)
        {
            [kept[tip], kept[from], kept[to]] = [false, true, true].map(Some);
        }
    }
    let corners = corners(hull).into_iter().filter(|&corner| kept[corner] != Some(false));
    kept.contains(&Some(false)).then(|| corners.map(|corner| points[corner]).collect())
}

/// A facet's corners from the one across from its longest edge, where a normal is the most exact.
fn widest_first(points: &[Vector], facet: &Facet) -> [usize; 3] {
    let [a, b, c] = facet.corners;
    let base = |[_, from, to]: [usize; 3]| points[from].distance_squared(points[to]);
    let wider = |best, next| if base(next) > base(best) { next } else { best };
    [[b, c, a], [c, a, b]].into_iter().fold([a, b, c], wider)
}

/// In order, each once.
fn corners(hull: &[Facet]) -> Vec<usize> {
    let mut corners: Vec<_> = hull.iter().flat_map(|facet| facet.corners).collect();
    corners.sort_unstable();
    corners.dedup();
    corners
}

fn polyhedron(points: &[Vector], hull: &[Facet]) -> Option<(ConvexPolyhedron, Vec<[u32; 3]>)> {
    let corners = corners(hull);
    let place = |corner| corners.partition_point(|&other| other < corner) as u32;
    let triangles: Vec<_> = hull.iter().map(|it| widest_first(points, it).map(place)).collect();
    let points = corners.iter().map(|&it| points[it]).collect();
    Some((ConvexPolyhedron::from_convex_mesh(points, &triangles)?, triangles))
}
