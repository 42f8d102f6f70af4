//! What a level is made of: solids, gates and links.

use std::sync::Arc;

use playhouse_math::{Aabb, Transform, Vec3, vec3};

use crate::NavSettings;

/// Something to walk on and around, as triangles in world space with any winding.
/// Clones share their triangles.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub(crate) triangles: Arc<[[Vec3; 3]]>,
    /// A point inside it, if it is convex.
    pub(crate) middle: Option<Vec3>,
}

impl Solid {
    /// A surface of any shape, such as terrain. It has two sides and no inside.
    pub fn surface(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self { triangles: triangles.into_iter().collect(), middle: None }
    }

    /// The convex volume that these triangles close. Nobody stands inside it.
    pub fn convex(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let Self { triangles, .. } = Self::surface(triangles);
        let sum: playhouse_math::nalgebra::Vector3<f64> =
            triangles.iter().flatten().map(|corner| corner.cast::<f64>()).sum();
        let middle = (sum / (triangles.len().max(1) * 3) as f64).cast();
        Self { triangles, middle: Some(middle) }
    }

    /// A box of this full width, height and depth.
    pub fn cuboid(size: Vec3, transform: Transform) -> Self {
        const FACES: [[usize; 4]; 6] =
            [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        let corner = |index: usize| {
            let side = Vec3::from_fn(|axis, _| (index >> axis & 1) as f32 - 0.5);
            transform.apply_to_point(side.component_mul(&size))
        };
        let halves = FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        Self::convex(halves.map(|triangle| triangle.map(corner)))
    }

    /// The unit normal of a triangle: outwards if this is convex, and otherwise upwards.
    pub(crate) fn normal(&self, &[a, b, c]: &[Vec3; 3]) -> Option<Vec3> {
        let normal = (b - a).cross(&(c - a)).try_normalize(1e-12)?;
        let depth = self.middle.map_or(0.0, |middle| normal.dot(&(a - middle)));
        let side = if depth.abs() > 1e-4 { depth } else { normal.y };
        Some(if side < 0.0 { -normal } else { normal })
    }
}

/// Boxes that may or may not be in the way, such as the leaf of a door. Each query gives a gate
/// its own [`Passage`](crate::Passage), so opening one bakes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gate {
    /// Half the size of each box, and its unscaled place.
    pub(crate) boxes: Vec<(Vec3, Transform)>,
}

impl Gate {
    /// A gate of one box of this full width, height and depth.
    pub fn cuboid(size: Vec3, transform: Transform) -> Self {
        Self::default().and(size, transform)
    }

    /// Adds a box.
    #[must_use]
    pub fn and(mut self, size: Vec3, transform: Transform) -> Self {
        let half = size.component_mul(&transform.scale).abs() / 2.0;
        self.boxes.push((half, transform.with_scale(Vec3::repeat(1.0))));
        self
    }

    /// Whether a walker with its feet here would touch it above the height of a step.
    pub fn touches(&self, feet: Vec3, walker: &NavSettings) -> bool {
        let high = feet.y + walker.height;
        let low = (feet.y + walker.step_height).min(high);
        self.boxes.iter().any(|(half, place)| {
            let probe = vec3(feet.x, place.position.y.max(low).min(high), feet.z);
            let local = place.rotation.inverse() * (probe - place.position);
            let nearest = place.position + place.rotation * local.sup(&-half).inf(half);
            (low - 1e-3..=high + 1e-3).contains(&nearest.y)
                && (nearest - feet).xz().norm() <= walker.radius
        })
    }

    pub(crate) fn bounds(&self) -> impl Iterator<Item = Aabb> {
        let around = |(half, place): &(Vec3, Transform)| {
            Aabb::from_center(Vec3::zeros(), *half).transformed(&place.matrix())
        };
        self.boxes.iter().map(around)
    }
}

/// A way between two places that is not walked, such as a jump or a lift.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Where it starts. There must be somewhere to stand within [`Link::REACH`].
    pub from: Vec3,
    /// Where it ends, likewise.
    pub to: Vec3,
    /// Whether it also leads back. Default: false.
    pub both_ways: bool,
}

impl Link {
    /// How far an end may be from the mesh, in metres.
    pub const REACH: f32 = 1.0;

    /// A link that leads one way. It costs its length, and the price that a query gives it.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self { from, to, both_ways: false }
    }

    /// Makes it lead back too.
    #[must_use]
    pub fn both_ways(self) -> Self {
        Self { both_ways: true, ..self }
    }
}
