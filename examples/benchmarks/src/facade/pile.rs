//! A whole undrawn frame of awake bodies, beside a bare step of rapier.

use playhouse::prelude::*;
use rapier3d::prelude as rapier;

use crate::harness::{self, Outcome, agree, race, time};

const BODIES: usize = 2_000;
const STEP: f64 = 0.02;
/// Steps before the timing, in which the boxes land on each other.
const FALL: u32 = 60;

/// Five layers, each shifted so that it falls on the edges of the one below.
fn places() -> impl Iterator<Item = Vec3> {
    (0..BODIES).map(|n| {
        let (x, z, layer) = ((n % 20) as f32, (n / 20 % 20) as f32, (n / 400) as f32);
        vec3(x * 1.3 + layer * 0.45, 0.6 + layer * 1.3, z * 1.3 + layer * 0.35)
    })
}

/// A small push on every box in every step, one way and then the other, keeps it awake.
fn shake(step: u32) -> f32 {
    if step.is_multiple_of(2) { 0.01 } else { -0.01 }
}

fn ours() -> Result<Engine> {
    let level = |world: &mut World| {
        world.spawn((Collider::cuboid(200.0, 1.0, 200.0).solid(), pos(0.0, -0.5, 0.0)))?;
        let cube = || (Mesh::cube(1.0), Collider::cuboid(1.0, 1.0, 1.0), Body::dynamic());
        world.spawn_batch(places().map(|at| (cube(), Transform::at(at)))).map(drop)
    };
    Engine::builder().clock(Clock::constant(STEP)).level("pile", level).headless()
}

fn peer() -> rapier::PhysicsWorld {
    let mut world = rapier::PhysicsWorld::new();
    world.gravity = rapier::Vector::new(0.0, -20.0, 0.0);
    world.integration_parameters.dt = STEP as f32;
    let floor = rapier::ColliderBuilder::cuboid(100.0, 0.5, 100.0);
    world.insert_collider(floor.translation(rapier::Vector::new(0.0, -0.5, 0.0)), None);
    for at in places() {
        let body = rapier::RigidBodyBuilder::dynamic().angular_damping(0.05);
        world.insert(
            body.translation(rapier::Vector::new(at.x, at.y, at.z)),
            rapier::ColliderBuilder::cuboid(0.5, 0.5, 0.5),
        );
    }
    world
}

pub fn pile() -> harness::Result {
    let (mut engine, mut world, mut our_steps, mut peer_steps) = (ours()?, peer(), 0, 0);
    let mut our_side = || {
        our_steps += 1;
        for body in engine.world_mut().query::<&mut Body>() {
            body.velocity.x += shake(our_steps);
        }
        time(|| engine.advance(1).expect("the frame runs"))
    };
    let mut peer_side = || {
        peer_steps += 1;
        for (_, body) in world.bodies.iter_mut() {
            body.set_linvel(body.linvel() + rapier::Vector::X * shake(peer_steps), true);
        }
        time(|| world.step_with_events(&(), &()))
    };
    for _ in 0..FALL {
        our_side();
        peer_side();
    }
    let [ours_ms, peer_ms] = race(61, [&mut our_side, &mut peer_side]);
    let awake =
        engine.world().query_ref::<&Body>().into_iter().filter(|it| !it.is_asleep()).count();
    agree("the bodies awake", [awake, world.islands.num_active_bodies()], [BODIES; 2])?;
    Ok(Outcome::new(ours_ms).peer("a bare rapier3d step", peer_ms))
}
