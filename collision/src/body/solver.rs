//! The bridge to rapier. Each step it is handed the bodies and their obstacles, and brings its
//! twins of them up to date: whatever it is not handed is gone.

use std::collections::{BTreeMap, BTreeSet};

use parry3d::math::{Pose, Vector};
use parry3d::shape::SharedShape;
use rapier3d::dynamics::{
    CoefficientCombineRule, MassProperties, RigidBodyBuilder, RigidBodyHandle,
};
use rapier3d::geometry::{ColliderBuilder, ColliderHandle, SolverFlags};
use rapier3d::pipeline::{ActiveHooks, PairFilterContext, PhysicsHooks, PhysicsWorld};
use serde::{Deserialize, Serialize};

use super::Body;
use crate::geometry::{Form, Gap, Polytope, Solid, in_range, inward, outward};
use crate::response::Stance;
use crate::{Collider, CollisionResponse};

/// An obstacle that goes further than this in a step, in metres, was put there and shoves nothing.
const LONGEST_SHOVE: f32 = 2.0;

/// One collider.
pub(super) struct Part<'a> {
    pub twin: u64,
    pub solid: &'a Solid,
    pub collider: &'a Collider,
    pub stance: Stance,
    pub friction: f32,
    pub bounce: f32,
}

/// One dynamic body. The step updates `body` and `pose`.
pub(super) struct Mass<'a> {
    pub body: Body,
    pub pose: Pose,
    pub put: bool,
    pub parts: Vec<Part<'a>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Solver {
    #[serde(with = "super::snapshot::rigid_part")]
    world: PhysicsWorld,
    /// Keyed by the twins of their parts.
    bodies: BTreeMap<Vec<u64>, RigidBodyHandle>,
    obstacles: BTreeMap<u64, Obstacle>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Obstacle {
    collider: ColliderHandle,
    /// A kinematic body to carry it, from the first time it moves.
    carrier: Option<RigidBodyHandle>,
    pose: Pose,
}

struct Responses<'a>(BTreeMap<u64, &'a Part<'a>>);

impl PhysicsHooks for Responses<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let part = |handle| self.0.get(&(pair.colliders.get(handle)?.user_data as u64));
        let (a, b) = (part(pair.collider1)?, part(pair.collider2)?);
        let response = a.stance.with(b.stance, || (&a.collider.answers, &b.collider.answers));
        (response == CollisionResponse::Block).then(SolverFlags::default)
    }
}

impl Solver {
    /// Returns the pairs of twins that pushed on each other.
    pub fn step(
        &mut self,
        masses: &mut [Mass<'_>],
        obstacles: &[Part<'_>],
        gravity: Vector,
        dt: f32,
    ) -> Vec<(u64, u64, Gap)> {
        if std::mem::replace(&mut self.world.gravity, gravity) != gravity {
            self.world.wake_up_all(true);
        }
        self.world.integration_parameters.dt = dt;
        self.match_obstacles(obstacles);
        let handles = self.match_bodies(masses);
        for (mass, &handle) in masses.iter().zip(&handles) {
            self.write(mass, handle, dt);
        }

        let parts = masses.iter().flat_map(|mass| &mass.parts).chain(obstacles);
        self.world.step_with_events(&Responses(parts.map(|part| (part.twin, part)).collect()), &());

        let (hits, grounded) = self.contacts();
        for (mass, &handle) in masses.iter_mut().zip(&handles) {
            self.read(mass, handle);
            mass.body.grounded = mass.parts.iter().any(|part| grounded.contains(&part.twin));
            if mass.parts.is_empty() {
                // With no parts it has no name to be found by, and nothing worth remembering.
                self.world.remove_body(handle);
            }
        }
        hits
    }

    fn match_obstacles(&mut self, parts: &[Part<'_>]) {
        let mut old = std::mem::take(&mut self.obstacles);
        for part in parts {
            let pose = part.solid.pose;
            let mut obstacle = match old.remove(&part.twin) {
                Some(obstacle) if obstacle.carrier.is_none() && obstacle.pose != pose => {
                    self.world.remove_collider(obstacle.collider);
                    let carrier = RigidBodyBuilder::kinematic_position_based().pose(obstacle.pose);
                    let (carrier, collider) =
                        self.world.insert(carrier, part.builder(part.shape()));
                    Obstacle { collider, carrier: Some(carrier), ..obstacle }
                }
                Some(obstacle) => obstacle,
                None => {
                    let builder = part.builder(part.shape()).position(pose);
                    Obstacle {
                        collider: self.world.insert_collider(builder, None),
                        carrier: None,
                        pose,
                    }
                }
            };
            if let Some(carrier) = obstacle.carrier.filter(|_| obstacle.pose != pose) {
                let carrier = &mut self.world.bodies[carrier];
                if obstacle.pose.translation.distance(pose.translation) > LONGEST_SHOVE {
                    carrier.set_position(pose, true);
                }
                carrier.set_next_kinematic_position(pose);
            }
            obstacle.pose = pose;
            self.obstacles.insert(part.twin, obstacle);
        }
        for gone in old.into_values() {
            self.world.remove_collider(gone.collider);
            if let Some(carrier) = gone.carrier {
                self.world.remove_body(carrier);
            }
        }
    }

    fn match_bodies(&mut self, masses: &[Mass<'_>]) -> Vec<RigidBodyHandle> {
        let mut old = std::mem::take(&mut self.bodies);
        let mut handles = Vec::with_capacity(masses.len());
        for mass in masses {
            let name: Vec<u64> = mass.parts.iter().map(|part| part.twin).collect();
            let handle = old.remove(&name).unwrap_or_else(|| self.build(mass));
            if !name.is_empty() {
                self.bodies.insert(name, handle);
            }
            handles.push(handle);
        }
        for gone in old.into_values() {
            self.world.remove_body(gone);
        }
        handles
    }

    fn build(&mut self, mass: &Mass<'_>) -> RigidBodyHandle {
        let mut builder = RigidBodyBuilder::dynamic().pose(mass.pose);
        if mass.body.lock_rotation {
            builder = builder.lock_rotations();
        }
        if mass.parts.iter().any(|part| part.collider.swept) {
            // Looking ahead is what stops two swept bodies, which rapier's own sweeps leave out.
            builder = builder.ccd_enabled(true).soft_ccd_prediction(10.0);
        }
        if mass.parts.is_empty() {
            let inertia = Vector::splat(mass.body.mass);
            builder = builder.additional_mass_properties(MassProperties::new(
                Vector::ZERO,
                mass.body.mass,
                inertia,
            ));
        }
        let handle = self.world.insert_body(builder);
        let shapes: Vec<_> = mass.parts.iter().map(Part::filled_shape).collect();
        let volume: f32 = shapes.iter().map(|shape| shape.mass_properties(1.0).mass()).sum();
        for (part, shape) in mass.parts.iter().zip(shapes) {
            let builder = part.builder(shape).density(mass.body.mass / volume.max(1e-18));
            let builder = builder.position(mass.pose.inv_mul(&part.solid.pose));
            self.world.insert_collider(
                builder.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS),
                Some(handle),
            );
        }
        self.world.bodies[handle].recompute_mass_properties_from_colliders(&self.world.colliders);
        handle
    }

    /// Passes on what the caller changed. Writing to a twin wakes it, so nothing else is written.
    fn write(&mut self, mass: &Mass<'_>, handle: RigidBodyHandle, dt: f32) {
        let PhysicsWorld { bodies, colliders, .. } = &mut self.world;
        let (body, twin) = (&mass.body, &bodies[handle]);
        let (velocity, spin) = (inward(body.velocity), inward(body.angular_velocity));
        let mut changed = mass.put
            || (twin.linvel(), twin.angvel()) != (velocity, spin)
            || (twin.linear_damping(), twin.angular_damping())
                != (body.damping, body.angular_damping)
            || twin.gravity_scale() != body.gravity_scale
            || [body.torque, body.twist, body.twist_impulse].map(inward) != [Vector::ZERO; 3];

        let rounding = 1e-4 + 2e-6 * mass.pose.translation.abs().max_element();
        for (part, &collider) in mass.parts.iter().zip(twin.colliders()) {
            let mount = mass.pose.inv_mul(&part.solid.pose);
            let kept = colliders[collider].position_wrt_parent().is_some_and(|old| {
                old.translation.abs_diff_eq(mount.translation, rounding)
                    && [mount.rotation, -mount.rotation]
                        .iter()
                        .any(|&new| old.rotation.abs_diff_eq(new, 1e-4))
            });
            if !kept {
                colliders[collider].set_position_wrt_parent(mount);
                changed = true;
            }
        }
        if !changed {
            return;
        }

        let twin = &mut bodies[handle];
        twin.wake_up(true);
        if mass.put {
            twin.set_position(mass.pose, true);
        }
        twin.set_linvel(velocity, true);
        twin.set_angvel(spin, true);
        twin.set_linear_damping(body.damping);
        twin.set_angular_damping(body.angular_damping);
        twin.set_gravity_scale(body.gravity_scale, true);
        let center = mass.pose.transform_point(twin.local_center_of_mass());
        let twist =
            inward(body.twist + body.torque * dt) - center.cross(inward(body.twist_impulse));
        twin.apply_torque_impulse(twist, true);
    }

    fn read(&mut self, mass: &mut Mass<'_>, handle: RigidBodyHandle) {
        let twin = &self.world.bodies[handle];
        let (pose, velocity, spin) = (*twin.position(), twin.linvel(), twin.angvel());
        let sound =
            twin.is_enabled() && pose.is_finite() && velocity.is_finite() && spin.is_finite();
        if sound && pose.rotation.length_squared() > 0.25 {
            mass.pose = if twin.is_sleeping() && mass.body.asleep { mass.pose } else { pose };
            mass.body.velocity = outward(in_range(velocity));
            mass.body.angular_velocity = outward(in_range(spin));
            mass.body.asleep = twin.is_sleeping();
        } else {
            // Extreme numbers broke the twin. The body stops where it was, and gets a new one.
            [mass.body.velocity, mass.body.angular_velocity] = [outward(Vector::ZERO); 2];
            self.bodies.retain(|_, other| *other != handle);
            self.world.remove_body(handle);
        }
    }

    /// The pairs that pushed on each other, and the twins that rest on something.
    fn contacts(&self) -> (Vec<(u64, u64, Gap)>, BTreeSet<u64>) {
        let (mut hits, mut grounded) = (Vec::new(), BTreeSet::new());
        for pair in self.world.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let colliders = &self.world.colliders;
            let (Some(a), Some(b)) = (colliders.get(pair.collider1), colliders.get(pair.collider2))
            else {
                continue;
            };
            let (first, second) = (a.user_data as u64, b.user_data as u64);
            let pushed = pair.total_impulse_magnitude() > 0.0;
            for manifold in pair.manifolds() {
                let near = manifold.points.iter().any(|point| point.dist < 0.02);
                let up = (a.rotation() * manifold.local_n1).y;
                if near && pushed && up.abs() > 0.7 {
                    grounded.insert(if up > 0.0 { second } else { first });
                }
            }
            let Some((manifold, contact)) = pair.find_deepest_contact().filter(|_| pushed) else {
                continue;
            };
            // The side that stands still is still where the touch was.
            let gap = if a.parent().is_none() {
                let normal = a.rotation() * manifold.local_n1;
                Gap { distance: contact.dist, normal, point: a.position() * contact.local_p1 }
            } else {
                let normal = b.rotation() * -manifold.local_n2;
                Gap { distance: contact.dist, normal, point: b.position() * contact.local_p2 }
            };
            if gap.normal.is_normalized() && gap.point.is_finite() && gap.distance.is_finite() {
                hits.push((first, second, gap));
            }
        }
        (hits, grounded)
    }
}

impl Part<'_> {
    fn builder(&self, shape: SharedShape) -> ColliderBuilder {
        ColliderBuilder::new(shape)
            .user_data(self.twin.into())
            .friction(self.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution(self.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
    }

    fn shape(&self) -> SharedShape {
        match self.solid.form {
            Form::Round { half_height: 0.0, radius } => SharedShape::ball(radius),
            Form::Round { half_height, radius } => SharedShape::capsule_y(half_height, radius),
            Form::Cuboid { half } => SharedShape::cuboid(half.x, half.y, half.z),
            Form::Cylinder { half_height, radius } => SharedShape::cylinder(half_height, radius),
            Form::Hull(ref hull) => SharedShape(hull.shape.clone()),
            Form::Mesh(ref mesh) => SharedShape(mesh.clone()),
        }
    }

    /// A shape with a volume: a mesh becomes its convex hull, thickened if it is flat.
    fn filled_shape(&self) -> SharedShape {
        let Form::Mesh(surface) = &self.solid.form else { return self.shape() };
        let hull = Polytope::new(surface.vertices()).or_else(|_| {
            let depth = 0.005_f32.max(surface.local_aabb().extents().length() * 1e-4);
            let side = surface.triangles().find_map(|it| it.normal()).unwrap_or(Vector::Y) * depth;
            Polytope::new(
                &surface
                    .vertices()
                    .iter()
                    .flat_map(|&it| [it - side, it + side])
                    .collect::<Vec<_>>(),
            )
        });
        hull.map_or_else(|_| SharedShape::ball(0.01), |hull| SharedShape(hull.shape))
    }
}
