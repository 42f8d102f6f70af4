//! Telling a seam in a flat surface from a real edge.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::{Pose, Vector};
use parry3d::shape::SupportMap;

use crate::geometry::{Piece, Plane, Solid, grown};

/// Faces are flush if their heights differ by no more than this, in metres...
const FLUSH: f32 = 0.001;
/// ...and the cosine between their normals is at least this, which is a quarter of a degree.
const PARALLEL: f32 = 0.999_99;
/// How far past an edge the surface is looked for, in metres. With `FLUSH` it is the widest crack.
const PAST_EDGE: f32 = 0.002;
/// A body that is this near to a surface, over or under it, is sliding on it. In metres.
const SLIDING: f32 = 0.01;
/// The solver makes contacts across a gap of up to this many metres.
pub(super) const CONTACT_GAP: f32 = 0.02;

/// The obstacles around one collider of a body, and that collider.
pub(super) struct Surfaces<'a> {
    pub obstacles: &'a [Solid],
    pub shape: &'a dyn SupportMap,
    pub pose: Pose,
}

/// One point of a contact between a body and an obstacle.
#[derive(Clone, Copy)]
pub(super) struct ContactPoint {
    pub on_body: Vector,
    pub on_obstacle: Vector,
    pub distance: f32,
}

impl Surfaces<'_> {
    /// `FLUSH`, and the rounding of positions this far from the origin.
    fn tolerance(&self) -> f32 {
        FLUSH + 5e-7 * self.pose.translation.abs().max_element()
    }

    /// The flat surface that a contact with `obstacle` is in the middle of, if the contact's
    /// `normal`, which points at the body, is not the surface's own.
    pub fn under_false_contact(
        &self,
        obstacle: &Solid,
        normal: Vector,
        points: &[ContactPoint],
    ) -> Option<Plane> {
        let least = points.iter().map(|point| point.distance).reduce(f32::min)?;
        let middle = |within: f32| {
            let chosen = points.iter().filter(|point| point.distance - least <= within);
            chosen.clone().map(|point| point.on_obstacle).sum::<Vector>() / chosen.count() as f32
        };
        let (deepest, tolerance) = (middle(PAST_EDGE), self.tolerance());
        let is_surface = |plane: &Plane| {
            let agreement = plane.normal.dot(normal);
            if !(-0.999..0.999_999_5).contains(&agreement)
                || points.iter().any(|point| plane.height(point.on_obstacle) > tolerance)
            {
                return false;
            }
            // A body that has landed hard has sunk in, but one that is mostly under is beside it.
            let [bottom, top] = plane.span(self.shape, &self.pose);
            let sunk = (-bottom).max(0.0);
            if sunk > (top - bottom) / 4.0 || plane.height(deepest) < -sunk - CONTACT_GAP {
                return false;
            }
            let lean = normal.reject_from_normalized(plane.normal).normalize_or_zero();
            // A body that leans on a real edge may touch the face behind it too.
            let deep = points.iter().filter(|point| point.distance - least <= PAST_EDGE);
            let ahead = deep.map(|it| (it.on_obstacle - deepest).dot(lean)).fold(0.0, f32::max);
            let goes_on = |at: Vector| self.goes_on(plane, obstacle, at + lean * ahead, lean);
            // On a strip that is narrower than the body, the deepest point is at its outer edge.
            let along_edge = || (middle(f32::MAX) - deepest).project_onto(plane.normal.cross(lean));
            goes_on(deepest) || agreement < 0.7 && goes_on(deepest + along_edge())
        };
        // The face may belong to another triangle, as far off as the body has sunk.
        let reach = CONTACT_GAP + (-least).max(0.0) + self.pose.translation.distance(deepest) / 2.0;
        let mut found = None;
        obstacle.pieces(&around(deepest, reach), |piece| {
            found = found.or_else(|| piece.find_face(is_surface));
        });
        found
    }

    /// Whether `obstacle` stays under `plane` at `point`, and the surface goes on towards `lean`.
    fn goes_on(&self, plane: &Plane, obstacle: &Solid, point: Vector, lean: Vector) -> bool {
        let (tolerance, past) = (self.tolerance(), plane.project(point) + lean * PAST_EDGE);
        // The sides that tiles turn to each other are flush too. Unlike a floor, they end or are
        // covered when followed along the edge towards the middle of the body.
        let edge = plane.normal.cross(lean);
        let inner = past + edge * edge.dot(self.pose.translation - past).clamp(-SLIDING, SLIDING);
        let rises = || {
            let mut rises = false;
            obstacle.pieces(&around(point, tolerance), |piece| {
                rises = rises || piece.top(plane) > tolerance && piece.is_near(point, tolerance);
            });
            rises
        };
        self.flush_pieces(plane, inner, tolerance) > 0
            && !rises()
            && self.count(inner + plane.normal * (3.0 * tolerance), tolerance, |_| true) == 0
    }

    /// Whether two pieces of the surface `plane` meet at `point`.
    pub fn is_seam(&self, plane: &Plane, point: Vector) -> bool {
        self.flush_pieces(plane, plane.project(point), PAST_EDGE + self.tolerance()) > 1
    }

    /// Whether the body, on its way to `end` through `path`, meets `obstacle` only as a further
    /// piece of a surface that it is sliding on.
    pub fn slides_onto(&self, obstacle: &Solid, end: &Pose, path: &Aabb) -> bool {
        let (tolerance, region) = (self.tolerance(), grown(path, SLIDING));
        let slides_on = |plane: &Plane| {
            let sunk_or_near = |[bottom, top]: [f32; 2]| (bottom - top) / 4.0..=SLIDING;
            let from = plane.span(self.shape, &self.pose);
            sunk_or_near(from).contains(&from[0])
                && plane.span(self.shape, end)[0] >= from[0].min(0.0) - SLIDING
        };
        let (mut planes, mut all_under) = (Vec::<Plane>::new(), true);
        obstacle.pieces(&region, |piece| {
            if !planes.iter().any(|plane| piece.top(plane) <= tolerance) {
                planes.extend(piece.find_face(slides_on));
            }
        });
        let mut meets_another = false;
        obstacle.pieces(&region, |piece| {
            let plane = planes.iter().find(|plane| piece.top(plane) <= tolerance);
            all_under &= plane.is_some();
            meets_another = meets_another
                || plane.is_some_and(|plane| self.has_flush_neighbour(&piece, plane, &region));
        });
        all_under && meets_another
    }

    /// Whether another piece in `region` lies against `piece`, with a face in `plane`.
    fn has_flush_neighbour(&self, piece: &Piece<'_>, plane: &Plane, region: &Aabb) -> bool {
        let (crack, mut touching) = (PAST_EDGE + self.tolerance(), 0);
        let bounds = grown(&piece.bounds(), crack);
        for obstacle in self.obstacles {
            obstacle.pieces(region, |other| {
                let counts = touching < 2
                    && other.bounds().intersects(&bounds)
                    && self.has_face_in(&other, plane, self.pose.translation)
                    && piece.gap(&other, crack).is_some();
                touching += usize::from(counts);
            });
        }
        // It has counted itself.
        touching > 1
    }

    fn flush_pieces(&self, plane: &Plane, point: Vector, within: f32) -> usize {
        self.count(point, within, |piece| self.has_face_in(piece, plane, point))
    }

    /// Heights are compared beside `near`, since a slight tilt adds up over a large face.
    fn has_face_in(&self, piece: &Piece<'_>, plane: &Plane, near: Vector) -> bool {
        let on = plane.project(near);
        let is_flush = |face: &Plane| {
            face.normal.dot(plane.normal) >= PARALLEL && face.height(on).abs() <= self.tolerance()
        };
        piece.find_face(is_flush).is_some()
    }

    /// How many pieces that `accept` takes are `within` so many metres of `point`.
    fn count(&self, point: Vector, within: f32, accept: impl Fn(&Piece<'_>) -> bool) -> usize {
        let (region, mut count) = (around(point, within), 0);
        for obstacle in self.obstacles {
            obstacle.pieces(&region, |piece| {
                let near = || piece.bounds().intersects(&region) && piece.is_near(point, within);
                count += usize::from(accept(&piece) && near());
            });
        }
        count
    }
}

fn around(point: Vector, distance: f32) -> Aabb {
    Aabb::from_half_extents(point, Vector::splat(distance))
}
