//! `prepare`: all the work on moving meshes that comes before any is drawn.
//!
//! On both sides an upload is a copy into a staging buffer, as it is in wgpu.

use std::hint::black_box;
use std::sync::{Arc, Mutex};

use playhouse_math::{Mat4, Rng, Transform, axis_angle, pos};
use playhouse_render::backend::{Backend, Frame, InstanceData};
use playhouse_render::{Camera, Color, Material, Mesh, RenderError, Renderer, Scene};

use crate::harness::{Outcome, Result, agree, race, time};

const MESHES: usize = 100_000;

/// Uploads what changed and the draw order, and draws nothing.
#[derive(Default)]
struct Uploader {
    instances: Arc<Mutex<Vec<InstanceData>>>,
    order: Vec<u32>,
}

impl Backend for Uploader {
    fn name(&self) -> &str {
        "uploader"
    }

    fn draw(&mut self, frame: &Frame<'_>) -> std::result::Result<(), RenderError> {
        let mut instances =
            self.instances.lock().map_err(|e| RenderError::backend("uploader", e))?;
        instances.resize(frame.instances.len(), InstanceData::default());
        for run in frame.changed_instances {
            let run = run.start as usize..run.end as usize;
            instances[run.clone()].copy_from_slice(&frame.instances[run]);
        }
        frame.views.iter().for_each(|view| self.order.clone_from(&view.draws.order));
        Ok(())
    }

    fn read_pixels(&mut self) -> std::result::Result<&[u8], RenderError> {
        Ok(&[])
    }
}

/// Our whole time, the part of it after the matrices are set, and the time of the matrices alone.
/// Eight kinds of mesh are mixed at random, and about two thirds of them are in view.
fn measure(count: usize, rounds: usize) -> Result<[f64; 3]> {
    let mut rng = Rng::from_name("prepare");
    let mut places: Vec<Transform> = (0..count)
        .map(|_| pos(rng.range(-150.0..150.0), rng.range(-60.0..60.0), rng.range(-50.0..50.0)))
        .collect();
    let (mut scene, backend) = (Scene::new(), Uploader::default());
    let uploaded = Arc::clone(&backend.instances);
    let mut renderer = Renderer::builder().custom_backend(backend).build()?;
    scene.set_camera(Camera::default(), &pos(0.0, 0.0, 110.0));
    let handles: Vec<_> = (places.iter())
        .map(|place| {
            let shape = if rng.chance(0.5) { Mesh::cube(1.0) } else { Mesh::sphere(1.0) };
            let material = Material::standard().roughness(rng.range(1..5) as f32 / 4.0);
            scene.add(
                &shape.material(material).color(Color::hsl(rng.range(0.0..360.0), 0.5, 0.5)),
                place,
            )
        })
        .collect();

    let spin = axis_angle(rng.direction(), 0.02);
    let turn = |places: &mut [Transform]| places.iter_mut().for_each(|place| place.rotate(spin));
    let (mut their_places, mut failure) = (places.clone(), Ok(()));
    let (mut matrices, mut staging) = (vec![Mat4::zeros(); count], vec![Mat4::zeros(); count]);
    let mut draws = Vec::new();
    let mut ours = || {
        turn(&mut places);
        let (mut moves, mut moved) = (handles.iter().zip(&places), Ok(()));
        let set = time(|| {
            moved =
                moves.try_for_each(|(&handle, place)| scene.set_matrix(handle, &place.matrix()));
        });
        let draw = time(|| {
            if let Err(error) = moved.and_then(|()| renderer.draw(&mut scene)) {
                failure = Err(error);
            }
        });
        draws.push(draw);
        set + draw
    };
    let mut bare = || {
        turn(&mut their_places);
        time(|| {
            matrices
                .iter_mut()
                .zip(&their_places)
                .for_each(|(matrix, place)| *matrix = place.matrix());
            staging.copy_from_slice(black_box(&matrices));
        })
    };
    let [ours, bare] = race(rounds, [&mut ours, &mut bare]);
    failure?;
    draws.sort_by(f64::total_cmp);

    let billboard = Default::default();
    let same = (uploaded.lock().map_err(|error| error.to_string())?.iter().zip(&staging))
        .filter(|(ours, theirs)| ours.world_matrix(&billboard) == **theirs)
        .count();
    agree("the number of equal matrices", same, count)?;
    renderer.draw(&mut scene)?;
    agree("the uploads of a frame at rest", renderer.stats().uploaded_instances, 0)?;
    Ok([ours, draws[draws.len() / 2], bare])
}

pub fn run() -> Result {
    let [ours, draw, bare] = measure(MESHES, 101)?;
    let [tenfold, ..] = measure(10 * MESHES, 5)?;
    let (whole, draw) = (ours / bare, draw / bare);
    let note = format!(
        "{whole:.2}x the {bare:.4} ms to compute and upload the matrices, \
         of which {draw:.2}x is to place, cull, sort and upload"
    );
    Ok(Outcome::new(ours).note(note).note("a frame at rest uploads nothing").growth(tenfold))
}
