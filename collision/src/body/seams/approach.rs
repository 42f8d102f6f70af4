//! Foreseeing whether a seam will push a body in the coming step.

use parry3d::math::{Pose, Vector};
use parry3d::query::details::NormalConstraints;
use parry3d::query::{DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::Shape;
use rapier3d::geometry::{ColliderHandle, ContactManifold};
use rapier3d::pipeline::PhysicsWorld;

use super::Neighbours;
use super::surface::{CONTACT_GAP, ContactPoint};

/// A seam that would change a body's speed by less than this, in m/s, is left alone.
const SLIGHT_PUSH: f32 = 0.01;
/// The solver pushes apart what overlaps by more than this, in metres.
const ALLOWED_OVERLAP: f32 = 0.005;
/// The sine of an angle that no rocking body gives to a contact in the middle of a face.
const PLAINLY_WRONG: f32 = 0.2;

/// A body's collider at the start of a step, and what may set it moving.
pub(super) struct Approach<'a> {
    pub world: &'a PhysicsWorld,
    pub handle: ColliderHandle,
    pub neighbours: &'a Neighbours,
    /// The velocities of whatever may hit it.
    pub strikers: Vec<Vector>,
}

impl Approach<'_> {
    /// Whether the contacts that rapier is about to find with the obstacle `handle`, which moves at
    /// `velocity`, would push the body at a seam.
    pub fn is_pushed_by_seam(&self, handle: ColliderHandle, velocity: Vector) -> Option<bool> {
        let (world, dt) = (self.world, self.world.integration_parameters.dt);
        let collider = &world.colliders[self.handle];
        let body = &world.bodies[collider.parent()?];
        let pose = body.position() * collider.position_wrt_parent()?;
        let (surfaces, obstacle) = self.neighbours.surfaces(collider, pose, handle)?;
        let travel = body.linvel().length() * dt;
        let prediction = CONTACT_GAP.max(travel.min(body.soft_ccd_prediction()));
        // A body that is held against a seam has no speed to show for it, only the last impulse.
        let pair = world.narrow_phase.contact_pair(self.handle, handle);
        let held = pair.map_or(Vector::ZERO, |pair| pair.total_impulse() / body.mass());

        let pushes = |(normal, mut points): (Vector, Vec<ContactPoint>)| {
            points.retain(|point| point.distance < CONTACT_GAP + travel);
            let Some(plane) = surfaces.under_false_contact(obstacle, normal, &points) else {
                return false;
            };
            // The part of the normal that is wrong.
            let lean = normal.reject_from_normalized(plane.normal);
            let is_plainly_wrong = lean.length() > PLAINLY_WRONG;
            let was_pushed = is_plainly_wrong && held.dot(lean).abs() > SLIGHT_PUSH;
            let pull = world.gravity.reject_from_normalized(plane.normal) * body.gravity_scale();
            points.iter().any(|point| {
                let own = body.velocity_at_point(point.on_body) + pull * dt;
                let room = point.distance.max(0.0) + (point.distance + ALLOWED_OVERLAP).min(0.0);
                let is_pushed = |moving: Vector| {
                    let push = -moving.dot(normal) - room / dt;
                    // A push counts if sliding causes it, or if it goes sideways.
                    push.min((-moving.dot(lean)).max(push * lean.length())) > SLIGHT_PUSH
                };
                (was_pushed || self.strikers.iter().chain([&own]).any(|&v| is_pushed(v - velocity)))
                    && (is_plainly_wrong || surfaces.is_seam(&plane, point.on_obstacle))
            })
        };
        Some(self.contacts(pose, handle, prediction)?.into_iter().any(pushes))
    }

    /// Each contact that rapier will find between the body at `pose` and `obstacle`: its normal,
    /// which points at the body, and its points.
    fn contacts(
        &self,
        pose: Pose,
        obstacle: ColliderHandle,
        prediction: f32,
    ) -> Option<Vec<(Vector, Vec<ContactPoint>)>> {
        let colliders = &self.world.colliders;
        let pair = self.world.narrow_phase.contact_pair(self.handle, obstacle);
        let body_is_first = pair.is_some_and(|pair| pair.collider1 == self.handle);
        let mut sides = [
            (*colliders[obstacle].position(), colliders[obstacle].shape()),
            (pose, colliders[self.handle].shape()),
        ];
        if body_is_first {
            sides.reverse();
        }
        let [(first, a), (second, b)] = sides;
        // Parry starts from its last answer, and may give another one without it.
        let (last, relative) = (pair.map_or(&[][..], |it| it.manifolds()), first.inv_mul(&second));
        let mesh = colliders[obstacle].shape().as_trimesh();
        let mut manifolds = if mesh.is_some() { Vec::new() } else { last.to_vec() };
        let parry = DefaultQueryDispatcher;
        parry.contact_manifolds(&relative, a, b, prediction, &mut manifolds, &mut None).ok()?;
        // For a mesh it finds that answer through a private cache, so each triangle is done again.
        let triangle_of =
            |it: &ContactManifold| if body_is_first { it.subshape2 } else { it.subshape1 };
        for new in &mut manifolds {
            let index = triangle_of(new);
            let old = last.iter().find(|old| triangle_of(old) == index);
            let (Some(mesh), Some(old)) = (mesh, old) else { continue };
            let (triangle, normals) =
                (mesh.triangle(index), mesh.triangle_normal_constraints(index));
            let normals = normals.as_ref().map(|it| it as &dyn NormalConstraints);
            let ((a, of_a), (b, of_b)): ((&dyn Shape, _), (&dyn Shape, _)) = if body_is_first {
                ((a, None), (&triangle, normals))
            } else {
                ((&triangle, normals), (b, None))
            };
            new.clone_from(old);
            parry
                .contact_manifold_convex_convex(&relative, a, b, of_a, of_b, prediction, new)
                .ok()?;
        }
        let in_world = |manifold: &ContactManifold| {
            let points = manifold.points.iter().map(|point| {
                let (a, b) = (first * point.local_p1, second * point.local_p2);
                let (on_body, on_obstacle) = if body_is_first { (a, b) } else { (b, a) };
                ContactPoint { on_body, on_obstacle, distance: point.dist }
            });
            let normal = first.rotation * manifold.local_n1;
            (if body_is_first { -normal } else { normal }, points.collect())
        };
        Some(manifolds.iter().map(in_world).collect())
    }
}
