//! The floor, the wall, the pillars and the lights.

use std::f32::consts::TAU;

use playhouse::prelude::*;

pub const RADIUS: f32 = 14.0;
const NIGHT: Color = Color::hex(0x0d1024);
const STONE: Color = Color::hex(0x565f92);
const GLOW: Color = Color::hex(0x4fd8ff);

/// A place on a circle around the middle, facing it.
pub fn around(turns: f32, radius: f32, height: f32) -> Transform {
    let (sin, cos) = float::sin_cos(turns * TAU);
    pos(sin * radius, height, cos * radius).looking_at(UP * height)
}

pub fn build(world: &mut World) -> Result {
    world.environment_mut().background = NIGHT;
    world.spawn(Light::hemisphere().color(Color::hex(0xb9c4ff)).ground(NIGHT).intensity(1.5))?;
    let moon = Light::directional().color(Color::hex(0xffe9d0)).intensity(2.3).cast_shadow();
    world.spawn((moon, pos(-7.0, 12.0, 5.0).looking_at(ORIGIN)))?;

    world.spawn((Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -0.5, 0.0)))?;
    let stone =
        |mesh: Mesh, color| mesh.material(Material::lambert()).color(color).receive_shadow();
    for (column, row) in (-8..=8).flat_map(|column| (-8..=8).map(move |row| (column, row))) {
        let middle = vec3(column as f32 * 2.0, -0.15, row as f32 * 2.0);
        if middle.norm() < RADIUS + 1.3 {
            let light = world.rng().range(0.0..0.2) + (1.0 - middle.norm() / RADIUS) * 0.45;
            let color = Color::hex(0x262b52).lerp(Color::hex(0x59649f), light.max(0.0));
            world.spawn((stone(Mesh::cuboid(1.92, 0.3, 1.92), color), Transform::at(middle)))?;
        }
    }
    for step in 0..28 {
        let block = stone(Mesh::cuboid(3.7, 1.0, 2.4), Color::hex(0x343a68)).cast_shadow();
        let fence = Collider::cuboid(3.7, 8.0, 2.4).solid();
        let mut wall =
            world.spawn((block, fence, around(step as f32 / 28.0, RADIUS + 1.2, 0.5)))?;
        let gate = step % 7 == 0;
        let strip =
            Mesh::cuboid(2.6, 0.08, 0.16).unlit().color(if gate { Color::HOT_PINK } else { GLOW });
        wall.attach(strip)?.offset(pos(0.0, 0.52, -1.05));
    }
    for step in 0..4 {
        let shaft =
            stone(Mesh::cylinder(0.95, 2.0).segments(8), STONE).flat_shading().cast_shadow();
        let place = around((step as f32 + 0.5) / 4.0, 7.5, 1.0);
        let mut pillar =
            world.spawn((shaft, Collider::cylinder(0.95, 2.0).solid(), place, "pillar"))?;
        let gem = Mesh::sphere(0.45)
            .segments(4)
            .flat_shading()
            .color(GLOW)
            .emissive(Color::hex(0x1478a8));
        let bob = Tween::position(UP * 2.0, 1.4).easing(Easing::InOutSine).yoyo().forever();
        pillar.attach((gem.cast_shadow(), pos(0.0, 1.65, 0.0), Velocity::spinning(UP), bob))?;
    }
    Ok(())
}
