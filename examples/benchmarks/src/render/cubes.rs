//! The scene of `cubes`, `gpu_cubes` and `cpu_cubes`: a wall of 10,000 spinning cubes under one light.

use playhouse::prelude::*;
use playhouse_render::ImageTolerance;

use super::frames::{beside_bevy, cpu_beside_gpu};
use crate::harness;

pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 360;
pub const CUBE: f32 = 0.5;
pub const COLOR: Color = Color::rgb(0.9, 0.5, 0.2);
pub const INTENSITY: f32 = 3.0;

pub fn camera() -> Transform {
    pos(0.0, 0.0, 100.0)
}

pub fn sun() -> Transform {
    pos(3.0, 5.0, 8.0).looking_at(ORIGIN)
}

/// Where each cube starts.
pub fn places() -> impl Iterator<Item = Transform> {
    (0..10_000_u16).map(|index| {
        let (column, row) = (f32::from(index % 100), f32::from(index / 100));
        let rotation = axis_angle(vec3(1.0, 2.0, 3.0), f32::from(index) * 0.1);
        pos(column - 49.5, row - 49.5, 0.0).with_rotation(rotation)
    })
}

/// How far every cube turns in a frame.
pub fn spin() -> Quat {
    axis_angle(vec3(0.0, 1.0, 0.0), 1.0 / 60.0)
}

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
pub struct Spin(pub Quat);

pub fn turn(mut cubes: Query<(&mut Transform, &Spin)>) {
    cubes.for_each(|(place, spin)| place.rotate(spin.0));
}

fn wall(world: &mut World) -> Result {
    world.spawn((Camera::default(), camera()))?;
    world.spawn((Light::directional().intensity(INTENSITY), sun()))?;
    let cubes = places().map(|place| (Mesh::cube(CUBE).color(COLOR), place, Spin(spin())));
    world.spawn_batch(cubes).map(drop)
}

/// The scene as a game, in which each cube is an object.
pub fn game() -> EngineBuilder {
    Engine::builder()
        .size(WIDTH, HEIGHT)
        .antialiasing(Antialiasing::Off)
        .background(Color::BLACK)
        .register::<Spin>()
        .setup(|world| world.add_system(Stage::UPDATE, turn))
        .level("wall", wall)
}

/// `cubes`.
pub fn gpu() -> harness::Result {
    beside_bevy("cubes", game)
}

/// `cpu_cubes`.
pub fn cpu() -> harness::Result {
    cpu_beside_gpu(game, ImageTolerance::default().outliers(0.005))
}
