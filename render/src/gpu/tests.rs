//! Devices that are small or fail, which the public API cannot bring about.

use std::io::Write;

use playhouse_math::{ORIGIN, pos};

use super::GpuBackend;
use crate::{Camera, Color, Image, Mesh, MeshData, Renderer, Scene, TextureCamera};

fn backend() -> Option<GpuBackend> {
    let skip = |error: &_| {
        let required = std::env::var_os("PLAYHOUSE_REQUIRE_GPU").is_some_and(|set| set == "1");
        assert!(!required, "PLAYHOUSE_REQUIRE_GPU is set, but {error}");
        writeln!(std::io::stderr(), "skipped a test of the gpu back end: {error}").unwrap();
    };
    GpuBackend::new().inspect_err(skip).ok()
}

fn renderer(backend: GpuBackend) -> Renderer {
    Renderer::builder().size(32, 32).custom_backend(backend).build().unwrap()
}

fn middle(renderer: &mut Renderer, scene: &mut Scene) -> Color {
    renderer.draw(scene).unwrap();
    renderer.screenshot().unwrap().pixel(16, 16).unwrap()
}

fn wall(image: &Image) -> Scene {
    let mut scene = Scene::new();
    scene.add(&Mesh::plane(9.0, 9.0).unlit().map(image), ORIGIN);
    scene
}

#[test]
fn textures_too_large_for_the_device_are_scaled_down() {
    let Some(mut backend) = backend() else { return };
    backend.gpu.limits.max_texture_dimension_2d = 64;
    let image = Image::filled(300, 100, Color::RED).unwrap();
    let (mut renderer, mut scene) = (renderer(backend), wall(&image));
    assert_eq!(middle(&mut renderer, &mut scene), Color::RED);

    scene.add(&Mesh::cube(1.0).unlit().color(Color::BLUE), pos(50.0, 0.0, 0.0));
    scene.add(&TextureCamera::new(Camera::default(), &image), pos(50.0, 0.0, 1.0));
    assert_eq!(middle(&mut renderer, &mut scene), Color::BLUE);
}

#[test]
fn a_picture_too_large_for_the_device_is_an_error_and_the_next_is_drawn() {
    let Some(mut backend) = backend() else { return };
    backend.gpu.limits.max_texture_dimension_2d = 64;
    let mut renderer = renderer(backend);
    let mut scene = wall(&Image::filled(1, 1, Color::RED).unwrap());
    middle(&mut renderer, &mut scene);
    renderer.resize(65, 10);
    let error = renderer.draw(&mut scene).unwrap_err().to_string();
    assert!(error.contains("65x10") && error.contains("allows 64"), "{error}");
    renderer.resize(32, 32);
    assert_eq!(middle(&mut renderer, &mut scene), Color::RED);
}

#[test]
fn a_mesh_too_large_for_the_device_is_left_out() {
    let Some(mut backend) = backend() else { return };
    backend.gpu.limits.max_buffer_size = 8192;
    let mut scene = wall(&Image::filled(1, 1, Color::RED).unwrap());
    let corners = [[-5.0, -5.0, 1.0], [5.0, -5.0, 1.0], [0.0, 5.0, 1.0]].repeat(1000);
    scene.add(&Mesh::custom(MeshData::new(corners)).unwrap(), ORIGIN);
    assert_eq!(middle(&mut renderer(backend), &mut scene), Color::RED);
}

#[test]
fn a_lost_device_costs_one_frame() {
    let Some(backend) = backend() else { return };
    let device = backend.gpu.device.clone();
    let mut renderer = renderer(backend);
    let mut scene = wall(&Image::filled(1, 1, Color::RED).unwrap());
    middle(&mut renderer, &mut scene);
    device.destroy();
    // A driver reports a loss at once, but this one is reported by the next poll.
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let error = renderer.draw(&mut scene).unwrap_err().to_string();
    assert!(error.contains("took the device away"), "{error}");
    assert_eq!(middle(&mut renderer, &mut scene), Color::RED);
}
