//! Times the scene of the `gpu_cubes` benchmark on rend3: 10,000 spinning cubes under one light,
//! at 640x360 without multisampling.

#![allow(clippy::disallowed_methods, reason = "timing needs the wall clock")]

use std::time::Instant;

use playhouse_math::{ORIGIN, UP, axis_angle, pos, vec3};
use playhouse_rend3::Rend3Backend;
use playhouse_render::{Antialiasing, Camera, Color, Light, Mesh, RenderError, Renderer, Scene};

const FRAMES: usize = 15;

fn main() -> Result<(), RenderError> {
    let backend = Rend3Backend::new()?;
    let adapter = backend.renderer().adapter_info.name.clone();
    let builder = Renderer::builder().size(640, 360).antialiasing(Antialiasing::Off);
    let mut renderer = builder.custom_backend(backend).build()?;

    let mut scene = Scene::new();
    scene.environment.background = Color::BLACK;
    scene.set_camera(Camera::default(), &pos(0.0, 0.0, 100.0));
    scene.add(&Light::directional().intensity(3.0), pos(3.0, 5.0, 8.0).looking_at(ORIGIN));
    let cube = Mesh::cube(0.5).color(Color::rgb(0.9, 0.5, 0.2));
    let mut cubes = Vec::new();
    for index in 0..10_000_u16 {
        let place = pos(f32::from(index % 100) - 49.5, f32::from(index / 100) - 49.5, 0.0)
            .with_rotation(axis_angle(vec3(1.0, 2.0, 3.0), f32::from(index) * 0.1));
        cubes.push((scene.add(&cube, place), place));
    }

    let (spin, mut times) = (axis_angle(UP, 1.0 / 60.0), Vec::new());
    for _ in 0..FRAMES {
        let start = Instant::now();
        for (handle, place) in &mut cubes {
            place.rotate(spin);
            scene.set_matrix(*handle, &place.matrix())?;
        }
        renderer.draw(&mut scene)?;
        renderer.finish()?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{:.1?} a frame (median of {FRAMES}) on {adapter}", times[FRAMES / 2]);
    Ok(())
}
