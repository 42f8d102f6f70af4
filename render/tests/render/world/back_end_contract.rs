//! What a back end from another crate can count on.

use std::collections::BTreeMap;
use std::fmt::Debug;

use playhouse_math::{ORIGIN, Rng};
use playhouse_render::backend::{Backend, Frame, InstanceData, Table};
use playhouse_render::{Light, Mesh, RenderError, RenderFeature, Renderer};

use super::stage::{bars, quarters, random_mesh, random_place, studio};

/// Keeps a copy of the scene from the changes alone, and checks it against each frame.
#[derive(Default)]
struct Copyist {
    tables: [BTreeMap<u32, String>; 3],
    instances: Vec<InstanceData>,
    frames: u32,
}

fn follow<T: Debug>(copy: &mut BTreeMap<u32, String>, table: Table<'_, T>) {
    for (slot, value) in table.changes() {
        copy.remove(&slot);
        copy.extend(value.map(|value| (slot, format!("{value:?}"))));
    }
    assert_eq!(*copy, table.iter().map(|(slot, value)| (slot, format!("{value:?}"))).collect());
}

impl Backend for Copyist {
    fn name(&self) -> &str {
        "copyist"
    }

    fn unsupported(&self) -> &[RenderFeature] {
        &[RenderFeature::PointLights, RenderFeature::Fog]
    }

    fn draw(&mut self, frame: &Frame<'_>) -> Result<(), RenderError> {
        self.frames += 1;
        if self.frames.is_multiple_of(17) {
            self.instances.clear();
            return Err(RenderError::backend(self.name(), "the device\nwas lost"));
        }
        follow(&mut self.tables[0], frame.meshes);
        follow(&mut self.tables[1], frame.images);
        follow(&mut self.tables[2], frame.materials);
        self.instances.resize(frame.instances.len(), InstanceData::default());
        for slot in frame.changed_instances.iter().cloned().flatten() {
            self.instances[slot as usize] = frame.instances[slot as usize];
        }
        assert_eq!(self.instances, frame.instances);
        let draws = &frame.views[0].draws;
        for batch in &draws.batches {
            for instance in draws.instances(batch).iter().map(|&slot| self.instances[slot as usize])
            {
                assert!(instance.has(InstanceData::DRAWN));
                assert_eq!((instance.mesh, instance.material), (batch.mesh, batch.material));
            }
        }
        Ok(())
    }

    fn read_pixels(&mut self) -> Result<&[u8], RenderError> {
        Ok(&[])
    }
}

fn renderer() -> Renderer {
    Renderer::builder().custom_backend(Copyist::default()).build().unwrap()
}

#[test]
fn the_changes_alone_keep_a_copy_up_to_date_through_errors_and_changes_of_scene() {
    let (mut rng, maps, mut renderer) = (Rng::from_name("copy"), [quarters(4), bars()], renderer());
    let mut scenes = [(studio(), Vec::new()), (studio(), Vec::new())];
    for frame in 1..300_usize {
        let (scene, handles) = &mut scenes[frame / 40 % 2];
        let (mesh, place) = (random_mesh(&mut rng, &maps), random_place(&mut rng));
        match (rng.pick(handles).copied(), rng.range(0..5)) {
            (Some(handle), 0) => scene.update(handle, &mesh).unwrap(),
            (Some(handle), 1) => scene.set_matrix(handle, &place.matrix()).unwrap(),
            (Some(_), 2) => scene.remove(handles.remove(0)).unwrap(),
            _ => handles.push(scene.add(&mesh, place)),
        }
        let error = renderer.draw(scene).err().map(|error| error.to_string());
        assert_eq!(
            error.as_deref(),
            frame.is_multiple_of(17).then_some("the copyist back end failed: the device was lost")
        );
    }
}

#[test]
fn renderers_that_share_a_scene_each_hear_of_every_change_since_their_last_frame() {
    let (mut rng, mut scene, mut renderers) =
        (Rng::from_name("share"), studio(), [(); 3].map(|()| renderer()));
    let mut handles = Vec::new();
    for _ in 0..30 {
        handles.extend((0..13).map(|_| scene.add(&Mesh::default(), random_place(&mut rng))));
        let first = rng.range(0..handles.len());
        for &handle in handles[first..].iter().step_by(rng.range(1..9)).take(rng.range(0..150)) {
            scene.set_matrix(handle, &random_place(&mut rng).matrix()).unwrap();
        }
        // The copyist checks its copy, and fails only on purpose.
        if let Err(error) = renderers[rng.range(0..3_usize)].draw(&mut scene) {
            assert!(error.to_string().ends_with("was lost"), "{error}");
        }
    }
}

#[test]
fn a_missing_feature_is_noted_once_when_a_scene_uses_it() {
    let (mut scene, mut renderer) = (studio(), renderer());
    scene.add(&Mesh::default(), ORIGIN);
    renderer.draw(&mut scene).unwrap();
    assert!(renderer.missed_features().is_empty());
    scene.add(&Light::point(), ORIGIN);
    (0..2).for_each(|_| renderer.draw(&mut scene).unwrap());
    assert_eq!(renderer.missed_features(), [RenderFeature::PointLights]);
}
