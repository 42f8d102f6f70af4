//! `yard`: 1,600 things on a floor, under a sun with shadows and 16 lamps.

use playhouse::prelude::*;
use playhouse_render::ImageTolerance;

use super::cubes::{Spin, spin, turn};
use super::frames::{beside_bevy, cpu_beside_gpu};
use crate::harness;

fn yard(world: &mut World) -> Result {
    world.spawn((Camera::perspective(60.0), pos(0.0, 6.0, 24.0).looking_at(ORIGIN)))?;
    let sun = Light::directional().intensity(2.0).cast_shadow();
    world.spawn((sun, pos(3.0, 5.0, 4.0).looking_at(ORIGIN)))?;
    for index in 0..16_u8 {
        let (column, row) = (f32::from(index % 4), f32::from(index / 4));
        let lamp = Light::point().intensity(20.0).distance(8.0);
        world.spawn((lamp, pos(column * 10.0 - 15.0, 2.0, row * 10.0 - 15.0)))?;
    }
    world.spawn((Mesh::cuboid(90.0, 0.2, 90.0).shadows(), pos(0.0, -0.6, 0.0)))?;
    for index in 0..1600_u16 {
        let (column, row) = (index % 40, index / 40);
        let shape =
            if (column + row) % 2 == 0 { Mesh::cube(1.0) } else { Mesh::sphere(0.5).segments(16) };
        let color = Color::hsl(f32::from(index % 7) * 360.0 / 7.0, 0.6, 0.5);
        let place = pos(f32::from(column) * 2.0 - 39.0, 0.0, f32::from(row) * 2.0 - 39.0);
        let mut thing = world.spawn((shape.color(color).shadows(), place))?;
        if index % 10 == 0 {
            thing.insert(Spin(spin()))?;
        }
    }
    Ok(())
}

/// Walks the camera round the middle of the yard, at 7 m/s.
fn circle(mut cameras: Query<(&mut Transform, &Camera)>) {
    cameras.for_each(|(place, _)| {
        *place = Transform::at(axis_angle(UP, 0.005) * place.position).looking_at(ORIGIN);
    });
}

fn game() -> EngineBuilder {
    Engine::builder()
        .size(960, 540)
        .background(Color::BLACK)
        .shadows(true)
        .register::<Spin>()
        .setup(|world| world.add_system(Stage::UPDATE, turn))
        .level("yard", yard)
}

/// `yard`.
pub fn gpu() -> harness::Result {
    beside_bevy("yard", game)
}

/// `cpu_yard_moving`.
pub fn cpu_moving() -> harness::Result {
    let game = || game().setup(|world| world.add_system(Stage::UPDATE, circle));
    cpu_beside_gpu(game, ImageTolerance::default().channel(8).outliers(0.03))
}
