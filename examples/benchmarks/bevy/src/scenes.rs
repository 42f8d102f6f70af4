//! The scenes of `../../src/render/cubes.rs` and `yard.rs`. Each returns its camera and its size.

use std::f32::consts::PI;

use bevy_asset::{Assets, Handle};
use bevy_camera::{Camera3d, PerspectiveProjection, Projection};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_light::{
    CascadeShadowConfigBuilder, DirectionalLight, DirectionalLightShadowMap, PointLight,
};
use bevy_math::primitives::{Cuboid, Sphere};
use bevy_math::{Quat, Vec3};
use bevy_mesh::{Mesh, Mesh3d, Meshable};
use bevy_pbr::{MeshMaterial3d, StandardMaterial};
use bevy_render::view::Msaa;
use bevy_transform::components::Transform;

/// How far a thing turns in a frame.
#[derive(Component)]
pub struct Spin(pub Quat);

fn spin() -> Spin {
    Spin(Quat::from_rotation_y(1.0 / 60.0))
}

fn facing_origin(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y)
}

fn camera(world: &mut World, place: Transform, samples: Msaa) -> Entity {
    let lens = PerspectiveProjection { fov: 60_f32.to_radians(), ..Default::default() };
    world.spawn((Camera3d::default(), Projection::Perspective(lens), samples, place)).id()
}

fn mesh(world: &mut World, shape: impl Into<Mesh>) -> Handle<Mesh> {
    world.resource_mut::<Assets<Mesh>>().add(shape)
}

fn matte(world: &mut World, base_color: Color) -> Handle<StandardMaterial> {
    let material = StandardMaterial { base_color, perceptual_roughness: 1.0, ..Default::default() };
    world.resource_mut::<Assets<StandardMaterial>>().add(material)
}

pub fn cubes(world: &mut World) -> (Entity, [u32; 2]) {
    let sun = DirectionalLight { illuminance: 3.0, ..Default::default() };
    world.spawn((sun, facing_origin(3.0, 5.0, 8.0)));
    let cube = mesh(world, Cuboid::from_length(0.5));
    let orange = matte(world, Color::srgb(0.9, 0.5, 0.2));
    world.spawn_batch((0..10_000_u16).map(|index| {
        let (column, row) = (f32::from(index % 100), f32::from(index / 100));
        let axis = Vec3::new(1.0, 2.0, 3.0).normalize();
        let place = Transform::from_xyz(column - 49.5, row - 49.5, 0.0)
            .with_rotation(Quat::from_axis_angle(axis, f32::from(index) * 0.1));
        (Mesh3d(cube.clone()), MeshMaterial3d(orange.clone()), place, spin())
    }));
    (camera(world, facing_origin(0.0, 0.0, 100.0), Msaa::Off), [640, 360])
}

pub fn yard(world: &mut World) -> (Entity, [u32; 2]) {
    // As many maps as Playhouse takes for this view, reaching as far.
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 3,
        first_cascade_far_bound: 4.0,
        maximum_distance: 70.0,
        ..Default::default()
    };
    let sun =
        DirectionalLight { illuminance: 2.0, shadow_maps_enabled: true, ..Default::default() };
    world.insert_resource(DirectionalLightShadowMap { size: 1024 });
    world.spawn((sun, cascades.build(), facing_origin(3.0, 5.0, 4.0)));
    for index in 0..16_u8 {
        let (column, row) = (f32::from(index % 4), f32::from(index / 4));
        let lamp = PointLight { intensity: 20.0 * 4.0 * PI, range: 8.0, ..Default::default() };
        world.spawn((lamp, Transform::from_xyz(column * 10.0 - 15.0, 2.0, row * 10.0 - 15.0)));
    }

    let floor = (mesh(world, Cuboid::new(90.0, 0.2, 90.0)), matte(world, Color::WHITE));
    world.spawn((Mesh3d(floor.0), MeshMaterial3d(floor.1), Transform::from_xyz(0.0, -0.6, 0.0)));
    let shapes =
        [mesh(world, Cuboid::from_length(1.0)), mesh(world, Sphere::new(0.5).mesh().uv(16, 16))];
    let colors = [0_u8, 1, 2, 3, 4, 5, 6]
        .map(|hue| matte(world, Color::hsl(f32::from(hue) * 360.0 / 7.0, 0.6, 0.5)));
    for index in 0..1600 {
        let (column, row) = (index % 40, index / 40);
        let mut thing = world.spawn((
            Mesh3d(shapes[(column + row) % 2].clone()),
            MeshMaterial3d(colors[index % 7].clone()),
            Transform::from_xyz(column as f32 * 2.0 - 39.0, 0.0, row as f32 * 2.0 - 39.0),
        ));
        if index % 10 == 0 {
            thing.insert(spin());
        }
    }
    (camera(world, facing_origin(0.0, 6.0, 24.0), Msaa::Sample4), [960, 540])
}
