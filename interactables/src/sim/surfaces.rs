//! The boxes of an object that a gaze can hit.

use playhouse_math::{Aabb, Mat4, MatrixExt, Quat, Ray, Vec3, vec3};

use crate::geometry::turn_y;
use crate::{ObjectSpec, VisualShape, VisualSpec};

/// A visual, or another box, with each place where it is repeated.
#[derive(Debug)]
pub(crate) struct Surface {
    /// The index of the part that it rides on.
    pub part: Option<usize>,
    /// About each of `places`, before `rotation`.
    bounds: Aabb,
    rotation: Quat,
    places: Places,
}

/// A visual may be repeated thousands of times, so its places are not listed.
#[derive(Debug)]
enum Places {
    One(Vec3),
    OfVisual(Box<VisualSpec>),
}

impl Surface {
    pub(crate) fn all_of(spec: &ObjectSpec) -> Vec<Self> {
        let index =
            |id: &Option<String>| spec.parts.iter().position(|it| Some(&it.id) == id.as_ref());
        // The size of a model is in its file, which the simulation does not read.
        let visuals = spec.visuals.iter().filter(|visual| visual.model.is_none());
        let mut surfaces: Vec<_> = visuals
            .map(|visual| Self {
                part: index(&visual.part),
                bounds: bounds_of(visual),
                rotation: visual.rotation(),
                places: Places::OfVisual(Box::new(visual.clone())),
            })
            .collect();
        // A collider is often one rough box around shelves and drawers, so visuals come first.
        let is_drawn = |part: &Option<String>| {
            let mut visuals = spec.visuals.iter().filter(|visual| visual.part == *part).peekable();
            visuals.peek().is_some() && visuals.all(|visual| visual.model.is_none())
        };
        surfaces.extend(spec.colliders.iter().filter(|it| !is_drawn(&it.part)).map(|collider| {
            Self {
                part: index(&collider.part),
                bounds: Aabb::from_center(Vec3::zeros(), collider.half),
                rotation: turn_y(collider.ry),
                places: Places::One(collider.center),
            }
        }));
        surfaces.extend(spec.parts.iter().enumerate().filter_map(|(index, part)| {
            let [x0, y0, z0, x1, y1, z1] = part.bounds?;
            Some(Self {
                part: Some(index),
                bounds: Aabb::new(vec3(x0, y0, z0), vec3(x1, y1, z1)),
                rotation: Quat::identity(),
                places: Places::One(Vec3::zeros()),
            })
        }));
        surfaces.retain(|surface| !surface.bounds.is_empty());
        surfaces
    }

    fn places(&self) -> impl Iterator<Item = Vec3> {
        let (one, visual) = match &self.places {
            Places::One(place) => (Some(*place), None),
            Places::OfVisual(visual) => (None, Some(visual)),
        };
        one.into_iter().chain(visual.into_iter().flat_map(|visual| visual.positions()))
    }

    /// No point of it is further than this from the object's origin, however its part stands.
    pub(crate) fn radius(&self, spec: &ObjectSpec) -> f32 {
        let corner = self.bounds.min.abs().sup(&self.bounds.max.abs()).norm();
        let part = self.part.map(|index| &spec.parts[index]);
        let pivot = part.map_or(Vec3::zeros(), |part| part.pivot);
        let arm = self.places().map(|place| (place - pivot).norm()).fold(0.0, f32::max) + corner;
        part.map_or(arm, |part| {
            let open = part.motion.pose(1.0);
            pivot.norm() + open.position.norm() + arm * open.scale.amax().max(1.0)
        })
    }

    /// How far along a ray it is first entered. `frame` takes the object's coordinates to the ray's.
    pub(crate) fn hit(&self, ray: &Ray, frame: &Mat4) -> Option<f32> {
        let (inverse, unturn) = (frame.try_inverse()?, self.rotation.inverse());
        let (origin, step) =
            (inverse.apply_to_point(ray.origin), inverse.apply_to_vector(ray.direction));
        let entries = self.places().filter_map(|place| {
            Ray::new(unturn * (origin - place), unturn * step).hit_aabb(&self.bounds)
        });
        // A box around the eye, such as a shower's, is not something that it looks at.
        let nearest = entries.filter(|&entry| entry > 0.0).reduce(f32::min)?;
        Some(nearest / step.norm())
    }
}

fn bounds_of(visual: &VisualSpec) -> Aabb {
    let size = visual.center_and_size().1;
    if visual.shape != VisualShape::Lathe {
        return Aabb::from_center(Vec3::zeros(), size / 2.0);
    }
    let rims = visual.profile.iter().flat_map(|&[r, y]| [vec3(r, y, r), vec3(-r, y, -r)]);
    Aabb::from_points(rims.map(|point| point.component_mul(&size)))
}
