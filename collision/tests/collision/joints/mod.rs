//! Joints, checked against what physics says they should do.

mod breaking;
mod ends;
mod kinds;
mod saves;

use playhouse_collision::{Body, Collider};
use playhouse_math::Vec3;

use crate::scenes::World;

type Joint = playhouse_collision::Joint<u32>;

const DT: f32 = 0.02;
const GRAVITY: f32 = 20.0;

fn add(world: &mut World, id: u32, collider: Collider, mass: f32, at: Vec3) {
    world.insert(id, collider, at).unwrap();
    world.insert_body(id, Body::dynamic().mass(mass).angular_damping(0.0), at).unwrap();
}

/// A world with one small ball, 1, and the joint 1 on it.
fn hung(mass: f32, at: Vec3, joint: Joint) -> World {
    let mut world = World::new();
    add(&mut world, 1, Collider::sphere(0.1), mass, at);
    world.insert_joint(1, 1, joint).unwrap();
    world
}

fn run(world: &mut World, seconds: f32) {
    (0..(seconds / DT).round() as u32).for_each(|_| world.step(DT).unwrap());
}

fn at(world: &World, id: u32) -> Vec3 {
    world.transform(id).unwrap().position
}

fn joint(world: &World) -> Joint {
    *world.joint(1).unwrap()
}
