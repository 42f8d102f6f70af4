//! Contacts and rays, beside rapier with its solver left out.

use std::collections::BTreeMap;
use std::hint::black_box;

use playhouse_collision::{Collider, CollisionFilter, CollisionWorld};
use playhouse_math::{Quat, Ray, Rng, Transform, Vec3, vec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::prelude as rapier;

use crate::harness::{Case, Outcome, Result, agree, race, time};

pub const CASES: &[Case] = &[("moving", moving), ("mostly_static", mostly_static), ("rays", rays)];

/// Cubic metres for each collider. Ten thousand of them then make about 2,300 touching pairs.
const ROOM: f32 = 14.5;
const DT: f32 = 1.0 / 60.0;
/// Frames in one timed round, so that work done only now and then is counted.
const FRAMES: usize = 10;
/// Pairs that touch by less than this, in metres, may be seen by one side only.
const GRAZE: f32 = 2e-3;

/// Spheres, boxes and capsules that drift and spin inside a cube.
#[derive(Clone)]
struct Swarm {
    side: f32,
    transforms: Vec<Transform>,
    /// An index into `transforms`, a velocity, and a turn per frame.
    movers: Vec<(usize, Vec3, Quat)>,
}

impl Swarm {
    fn new(count: usize, moving: usize) -> Self {
        let mut rng = Rng::new(6);
        let side = (count as f32 * ROOM).cbrt();
        let transforms = (0..count).map(|_| {
            let rotation = Quat::from_scaled_axis(rng.direction() * rng.range(0.0..3.0));
            Transform::at(anywhere(&mut rng, side)).with_rotation(rotation)
        });
        let transforms = transforms.collect();
        let movers = (0..count).step_by(count / moving).map(|index| {
            let velocity = rng.direction() * rng.range(1.0..4.0);
            (index, velocity, Quat::from_scaled_axis(rng.direction() * DT))
        });
        Self { side, transforms, movers: movers.collect() }
    }

    /// Moves on by a frame, and returns what moved.
    fn advance(&mut self) -> Vec<(usize, Transform)> {
        let moved = self.movers.iter_mut().map(|(index, velocity, turn)| {
            let transform = &mut self.transforms[*index];
            transform.position += *velocity * DT;
            transform.rotate(*turn);
            for axis in (0..3).filter(|&axis| !(0.0..self.side).contains(&transform.position[axis]))
            {
                velocity[axis] = velocity[axis].copysign(-transform.position[axis]);
            }
            (*index, *transform)
        });
        moved.collect()
    }

    fn ours(&self) -> Result<CollisionWorld<usize>> {
        let mut world = CollisionWorld::new();
        for (id, &transform) in self.transforms.iter().enumerate() {
            let collider = match id % 3 {
                0 => Collider::sphere(0.5),
                1 => Collider::cuboid(1.0, 1.0, 1.0),
                _ => Collider::capsule(0.35, 1.0),
            };
            world.insert(id, collider.solid(), transform)?;
        }
        black_box(world.update().count());
        Ok(world)
    }

    fn peer(&self) -> (rapier::PhysicsWorld, Vec<rapier::ColliderHandle>) {
        let mut world = rapier::PhysicsWorld::new();
        // It then looks no further ahead than we do.
        world.integration_parameters.normalized_prediction_distance = 0.0;
        if self.movers.len() * 2 < self.transforms.len() {
            // With no body at all it scans every pair; with one, only those of what has moved.
            world.insert_body(rapier::RigidBodyBuilder::fixed());
        }
        let handles = self.transforms.iter().enumerate().map(|(id, transform)| {
            let collider = match id % 3 {
                0 => rapier::ColliderBuilder::ball(0.5),
                1 => rapier::ColliderBuilder::cuboid(0.5, 0.5, 0.5),
                _ => rapier::ColliderBuilder::capsule_y(0.5, 0.35),
            };
            let collider = collider.active_collision_types(rapier::ActiveCollisionTypes::all());
            world.insert_collider(collider.position(pose(transform)).user_data(id as u128), None)
        });
        let handles = handles.collect();
        world.detect_collisions(&(), &());
        (world, handles)
    }
}

fn anywhere(rng: &mut Rng, side: f32) -> Vec3 {
    vec3(rng.next_f32(), rng.next_f32(), rng.next_f32()) * side
}

fn vector(vector: Vec3) -> rapier::Vector {
    rapier::Vector::new(vector.x, vector.y, vector.z)
}

fn pose(transform: &Transform) -> rapier::Pose {
    let rotation = rapier::Rotation::from_array(transform.rotation.coords.into());
    rapier::Pose::from_parts(vector(transform.position), rotation)
}

fn moving() -> Result {
    frames(Swarm::new(10_000, 10_000))
}

fn mostly_static() -> Result {
    frames(Swarm::new(100_000, 1_000))
}

/// Times one frame: writing the new poses, and finding every contact with its manifold. Ours is a
/// normal, a depth and one point, and comes with an event; rapier's has all the points that its
/// solver would need.
fn frames(swarm: Swarm) -> Result {
    let mut ours = swarm.ours()?;
    let (mut peer, handles) = swarm.peer();
    let (mut our_swarm, mut peer_swarm) = (swarm.clone(), swarm);
    let per_frame =
        |frame: &mut dyn FnMut() -> f64| (0..FRAMES).map(|_| frame()).sum::<f64>() / FRAMES as f64;

    let mut our_frame = || {
        let moved = our_swarm.advance();
        time(|| {
            for &(id, transform) in &moved {
                ours.set_transform(id, transform).expect("every pose is finite");
            }
            for event in ours.update() {
                black_box(event);
            }
        })
    };
    let mut peer_frame = || {
        let moved: Vec<_> =
            peer_swarm.advance().iter().map(|(id, at)| (handles[*id], pose(at))).collect();
        time(|| {
            for &(handle, pose) in &moved {
                peer.colliders[handle].set_position(pose);
            }
            peer.detect_collisions(&(), &());
        })
    };
    let [ours_ms, peer_ms] =
        race(21, [&mut || per_frame(&mut our_frame), &mut || per_frame(&mut peer_frame)]);

    let our_pairs: BTreeMap<_, _> =
        ours.contacts().map(|it| ([it.a.collider, it.b.collider], it.manifold.depth)).collect();
    let peer_pairs = peer.contact_pairs().filter_map(|pair| {
        let mut ids =
            [pair.collider1, pair.collider2].map(|it| peer.colliders[it].user_data as usize);
        ids.sort_unstable();
        Some((ids, -pair.find_deepest_contact()?.1.dist)).filter(|&(_, depth)| depth >= 0.0)
    });
    let peer_pairs: BTreeMap<_, _> = peer_pairs.collect();
    let missed = |by: &BTreeMap<_, _>, of: &BTreeMap<[usize; 2], f32>| -> Vec<_> {
        of.iter()
            .filter(|&(ids, &depth)| depth > GRAZE && !by.contains_key(ids))
            .map(|(&a, &b)| (a, b))
            .collect()
    };
    agree(
        "the pairs that one of them missed",
        missed(&our_pairs, &peer_pairs),
        missed(&peer_pairs, &our_pairs),
    )?;
    Ok(Outcome::new(ours_ms)
        .peer("rapier3d", peer_ms)
        .note(format!("{} touching pairs", our_pairs.len())))
}

fn rays() -> Result {
    const REACH: f32 = 100.0;
    let swarm = Swarm::new(100_000, 1);
    let (ours, (peer, _)) = (swarm.ours()?, swarm.peer());
    let mut rng = Rng::new(7);
    let rays: Vec<_> =
        (0..100_000).map(|_| Ray::new(anywhere(&mut rng, swarm.side), rng.direction())).collect();
    let peer_rays: Vec<_> = rays
        .iter()
        .map(|ray| rapier::Ray::new(vector(ray.origin), vector(ray.direction)))
        .collect();

    // Rapier improves its tree over many steps, so it is given one that is built from the top.
    let leaves =
        peer.colliders.iter().map(|(id, it)| (id.into_raw_parts().0 as usize, it.compute_aabb()));
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    let pipeline = rapier::QueryPipeline { bvh: &tree, ..peer.query_pipeline() };
    let filter = CollisionFilter::new();
    let (mut our_hits, mut peer_hits) = (Vec::new(), Vec::new());
    let mut our_side = || {
        our_hits.clear();
        let cast = |&ray| black_box(ours.raycast(ray, REACH, &filter)).map(|hit| hit.distance);
        time(|| our_hits.extend(rays.iter().map(cast)))
    };
    let mut peer_side = || {
        peer_hits.clear();
        let cast = |ray| {
            black_box(pipeline.cast_ray_and_get_normal(ray, REACH, true))
                .map(|hit| hit.1.time_of_impact)
        };
        time(|| peer_hits.extend(peer_rays.iter().map(cast)))
    };
    // It does less than the others, and counts as a peer all the same.
    let mut without_normals =
        || time(|| peer_rays.iter().filter_map(|ray| pipeline.cast_ray(ray, REACH, true)).count());
    let [ours_ms, peer_ms, bare_ms] =
        race(7, [&mut our_side, &mut peer_side, &mut without_normals]);

    let differ = |&(a, b): &(&Option<f32>, &Option<f32>)| {
        (a.unwrap_or(-1.0) - b.unwrap_or(-1.0)).abs() > 0.01
    };
    let different = our_hits.iter().zip(&peer_hits).filter(differ).count();
    // A ray that grazes a surface may hit it on one side only.
    agree("all but one ray in two thousand", different <= rays.len() / 2000, true)?;
    Ok(Outcome::new(ours_ms)
        .peer("rapier3d", peer_ms)
        .peer("rapier3d without normals", bare_ms)
        .note(format!("{different} grazing rays differ")))
}
