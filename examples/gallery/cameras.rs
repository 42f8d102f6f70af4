//! A split screen with a minimap, a wand drawn over one side, and a sprite that shows a feed.

use playhouse::{cameras::*, prelude::*, shaders::*};

/// What the players see, what only the map sees, and what is held in the hand.
const WORLD: u32 = 1;
const MAP: u32 = 2;
const HAND: u32 = 4;

pub fn spawn(world: &mut World) -> Result {
    world.environment_mut().background = Color::hex(0x9cc7e8);
    world.spawn(Light::hemisphere().intensity(1.2))?;
    let sun = Light::directional().intensity(2.5).cast_shadow();
    world.spawn((sun, pos(-3.0, 6.0, 4.0).looking_at(ORIGIN)))?;
    let ground = Mesh::cuboid(40.0, 0.2, 40.0).color(Color::hex(0x7aa55c)).receive_shadow();
    world.spawn((ground, pos(0.0, -0.1, 0.0)))?;
    exhibits(world)?;

    let (left, right) = (Pane::new(0.0, 0.0, 0.498, 1.0), Pane::new(0.502, 0.0, 0.498, 1.0));
    let players =
        [(left, pos(0.0, 1.8, 7.0), Color::CRIMSON), (right, pos(9.0, 4.0, -9.0), Color::BLUE)];
    for (pane, place, color) in players {
        world.spawn((Camera::perspective(55.0), pane, place.looking_at(vec3(0.0, 1.0, -2.0))))?;
        world.spawn((Mesh::sphere(0.9).unlit().color(color), Visibility::masked(MAP), place))?;
    }
    let map = Pane::new(0.41, 0.02, 0.18, 0.32).order(2).mask(WORLD | MAP);
    world.spawn((
        Camera::orthographic(26.0),
        map,
        pos(0.0, 30.0, -2.99).looking_at(FORWARD * 3.0),
    ))?;

    let mut hand = Pane::overlay(HAND);
    hand.rect = left.rect;
    world.spawn((Camera::perspective(45.0), hand, pos(0.0, 50.0, 0.0)))?;
    let wand = Mesh::capsule(0.035, 0.5).color(Color::SADDLE_BROWN).roughness(0.4);
    let held = pos(0.24, 49.7, -0.9).with_rotation(axis_angle(vec3(-1.0, 0.0, 0.3), 0.9));
    world.spawn((wand, Visibility::masked(HAND), held))?;

    let feed = Image::filled(240, 135, Color::BLACK)?;
    let watching = pos(-4.0, 2.5, 3.5).looking_at(UP);
    world.spawn((TextureCamera::new(Camera::perspective(40.0), &feed), watching))?;
    world.spawn((Sprite::new(feed), pos(1140.0, 630.0, 0.0)))?;
    Ok(())
}

/// A toon ball, a dissolving one, and two rows whose far balls are coarser and paler.
fn exhibits(world: &mut World) -> Result {
    let toon =
        Material::lambert().shader(Shader::new(include_str!("../assets/shaders/toon.wgsl"))?);
    let ball = Mesh::sphere(0.9).segments(48).shadows();
    world.spawn((ball.clone().material(toon.color(Color::ORANGE)), pos(-1.1, 0.9, 0.0)))?;
    let burnt =
        Shader::new(include_str!("../assets/shaders/dissolve.wgsl"))?.with("amount", 0.5)?;
    world
        .spawn((ball.color(Color::SLATE_BLUE).double_sided().shader(burnt), pos(1.1, 0.9, 0.0)))?;

    let levels = [(32, Color::TEAL, 0.0..11.0), (6, Color::PALE_TURQUOISE, 11.0..f32::INFINITY)];
    for step in 0..14 {
        let mut post =
            world.spawn(pos([-3.0, 3.0][step % 2], 0.6, 2.0 - (step / 2) as f32 * 2.5))?;
        for (segments, color, range) in levels.clone() {
            let level = Mesh::sphere(0.6).segments(segments).color(color).shadows();
            post.attach((level, Visibility::within(range)))?;
        }
    }
    Ok(())
}
