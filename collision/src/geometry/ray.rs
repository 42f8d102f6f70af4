//! Rays and points against one solid.

use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};

use super::{Form, Polytope, Solid};

/// The stretch of a line that lies inside a convex shape, narrowed by one boundary at a time.
struct Span {
    enter: f32,
    exit: f32,
    /// Of the boundary at `enter`; not always of unit length.
    normal: Vector,
}

impl Span {
    const ALL: Self = Self { enter: f32::MIN, exit: f32::MAX, normal: Vector::ZERO };

    /// Keeps what is behind a plane, given the origin's height over it and the rate of climb.
    #[inline]
    fn behind(mut self, normal: Vector, height: f32, climb: f32) -> Option<Self> {
        if climb < 0.0 {
            let enter = height / -climb;
            if enter > self.enter {
                (self.enter, self.normal) = (enter, normal);
            }
        } else if climb > 0.0 {
            self.exit = self.exit.min(-height / climb);
        } else if height > 0.0 {
            return None;
        }
        (self.enter <= self.exit).then_some(self)
    }

    #[inline]
    fn slab(self, axis: Vector, half: f32, origin: f32, direction: f32) -> Option<Self> {
        self.behind(axis, origin - half, direction)?.behind(-axis, -origin - half, -direction)
    }

    /// The part within `radius` of zero, measured from the nearest approach to keep its precision.
    #[inline]
    fn within(radius: f32, origin: Vector, direction: Vector) -> Option<Self> {
        let rate = direction.length_squared();
        if rate < 1e-20 {
            return (origin.length_squared() <= radius * radius).then_some(Self::ALL);
        }
        let middle = -origin.dot(direction) / rate;
        let nearest = origin + direction * middle;
        let room = radius * radius - nearest.length_squared();
        (room >= 0.0).then(|| {
            let half = (room / rate).sqrt();
            Self { enter: middle - half, exit: middle + half, normal: nearest - direction * half }
        })
    }

    #[inline]
    fn tube(radius: f32, origin: Vector, direction: Vector) -> Option<Self> {
        Self::within(radius, origin.with_y(0.0), direction.with_y(0.0))
    }

    #[inline]
    fn capsule(half_height: f32, radius: f32, origin: Vector, direction: Vector) -> Option<Self> {
        let side = Self::tube(radius, origin, direction)?.slab(
            Vector::Y,
            half_height,
            origin.y,
            direction.y,
        );
        let ends = [-half_height, half_height]
            .map(|y| Self::within(radius, origin - Vector::Y * y, direction));
        let parts = ends.into_iter().chain([side]).flatten().filter(|part| part.exit >= 0.0);
        parts.min_by(|a, b| a.enter.total_cmp(&b.enter))
    }

    fn hull(hull: &Polytope, origin: Vector, direction: Vector) -> Option<Self> {
        hull.planes.iter().try_fold(Self::ALL, |span, &(normal, point)| {
            span.behind(normal, (origin - point).dot(normal), direction.dot(normal))
        })
    }
}

impl Solid {
    /// The distance and surface normal at which a ray with a unit direction enters, within `limit`.
    #[inline]
    pub fn raycast(&self, origin: Vector, direction: Vector, limit: f32) -> Option<(f32, Vector)> {
        let inverse = self.pose.rotation.inverse();
        let local = || (inverse * (origin - self.pose.translation), inverse * direction);
        let span = match self.form {
            Form::Round { half_height: 0.0, radius } => {
                let span = Span::within(radius, origin - self.pose.translation, direction)?;
                return finish(&span, direction, limit, |normal| normal);
            }
            Form::Round { half_height, radius } => {
                let (from, along) = local();
                Span::capsule(half_height, radius, from, along)?
            }
            Form::Cuboid { half } => {
                let (from, along) = local();
                Span::ALL
                    .slab(Vector::X, half.x, from.x, along.x)?
                    .slab(Vector::Y, half.y, from.y, along.y)?
                    .slab(Vector::Z, half.z, from.z, along.z)?
            }
            Form::Cylinder { half_height, radius } => {
                let (from, along) = local();
                Span::tube(radius, from, along)?.slab(Vector::Y, half_height, from.y, along.y)?
            }
            Form::Hull(ref hull) => {
                let (from, along) = local();
                Span::hull(hull, from, along)?
            }
            Form::Mesh(ref mesh) => {
                let (from, along) = local();
                let reach = (limit * 1.001 + 1e-3).min(f32::MAX);
                let hit =
                    mesh.cast_local_ray_and_get_normal(&Ray::new(from, along), reach, false)?;
                let normal = hit.normal * -hit.normal.dot(along).signum();
                Span { enter: hit.time_of_impact, exit: f32::MAX, normal }
            }
        };
        finish(&span, direction, limit, |normal| self.pose.rotation * normal)
    }

    /// Whether `point` is inside or on the surface. A mesh has no inside.
    pub fn contains(&self, point: Vector) -> bool {
        let point = self.pose.inverse_transform_point(point);
        match self.form {
            Form::Round { half_height, radius } => {
                point.distance(Vector::Y * point.y.clamp(-half_height, half_height)) <= radius
            }
            Form::Cuboid { half } => point.abs().cmple(half).all(),
            Form::Cylinder { half_height, radius } => {
                point.y.abs() <= half_height && point.with_y(0.0).length() <= radius
            }
            Form::Hull(ref hull) => Span::hull(hull, point, Vector::ZERO).is_some(),
            Form::Mesh(_) => false,
        }
    }
}

#[inline]
fn finish(
    span: &Span,
    direction: Vector,
    limit: f32,
    to_world: impl FnOnce(Vector) -> Vector,
) -> Option<(f32, Vector)> {
    if span.exit <= 0.0 || span.enter > limit {
        None
    } else if span.enter < 0.0 {
        Some((0.0, -direction))
    } else {
        Some((span.enter.abs(), to_world(span.normal).normalize_or(-direction)))
    }
}
