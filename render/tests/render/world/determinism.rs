//! A picture depends on what is in the scene, and on nothing else.

use playhouse_math::{Euler, ORIGIN, Rng, Transform, pos};
use playhouse_render::{
    AnimationClip, Antialiasing, Camera, Color, CpuBackend, Fog, Image, Interpolation, Light, Mesh,
    Mirror, Model, ModelInstance, Node, Renderer, Scene, SceneHandle, SceneItem, ToneMapping,
};

use super::stage::{
    bars, quarters, random_light, random_mesh, random_place, renderer, shoot, shoot_with, studio,
};

fn jumble(seed: &str) -> Scene {
    let (mut scene, mut rng, maps) = (studio(), Rng::from_name(seed), [quarters(16), bars()]);
    scene.environment.fog = Some(Fog::exponential(Color::GRAY, 0.05));
    scene.environment.tone_mapping = *rng.pick(&[ToneMapping::Aces, ToneMapping::Neutral]).unwrap();
    scene.add(&Light::hemisphere(), ORIGIN);
    scene.add(&Mirror::new(6.0, 3.0), pos(0.0, 1.5, -4.0));
    scene.add(&swaying_worm(&mut rng), pos(0.0, 1.0, 4.0));
    for _ in 0..80 {
        scene.add(&random_mesh(&mut rng, &maps), random_place(&mut rng));
    }
    for (light, place) in (0..5).map(|_| random_light(&mut rng)) {
        scene.add(&light, place);
    }
    scene
}

#[test]
fn every_thread_count_and_instruction_set_draws_the_same_bytes() {
    for (seed, antialiasing) in [("a", Antialiasing::Off), ("b", Antialiasing::Msaa4)] {
        let mut scene = jumble(seed);
        let mut draw = |threads: usize, backend: CpuBackend| {
            let options =
                Renderer::builder().size(203, 117).antialiasing(antialiasing).shadow_size(256);
            let mut renderer = options.custom_backend(backend).build().unwrap();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| shoot_with(&mut renderer, &mut scene))
        };
        let first = draw(1, CpuBackend::new());
        assert!(draw(2, CpuBackend::new()) == first && draw(7, CpuBackend::new()) == first);
        assert!(draw(3, CpuBackend::portable()) == first);
    }
}

enum Thing {
    Mesh(Box<Mesh>),
    Light(Light),
    Tree(Box<Node>),
    Model(Box<ModelInstance>),
}

fn swaying_worm(rng: &mut Rng) -> ModelInstance {
    let sway =
        [(0.0, -0.8), (1.0, 0.8)].map(|(time, roll)| (time, Euler { roll, ..Euler::default() }));
    let worm = Model::builder()
        .node("base", pos(0.0, 0.0, 0.0))
        .child("base", "neck", pos(0.0, 0.5, 0.0))
        .skin(Mesh::capsule(0.2, 0.8), pos(0.0, 0.5, 0.0), ["base", "neck"])
        .clip(AnimationClip::new("sway").rotation("neck", Interpolation::Smooth, sway));
    let mut instance = ModelInstance::new(&worm.build().unwrap()).playing("sway").unwrap();
    instance.cast_shadow = true;
    instance.seek(rng.next_f32());
    instance
}

impl Thing {
    fn random(rng: &mut Rng, maps: &[Image]) -> Self {
        match rng.range(0..8) {
            0 => Self::Light(random_light(rng).0),
            3 => Self::Model(Box::new(swaying_worm(rng))),
            1 | 2 => {
                Self::Tree(Box::new((0..rng.range(0..4)).fold(Node::new("root"), |root, _| {
                    root.child(
                        Node::new("leaf")
                            .transform(random_place(rng))
                            .content(random_mesh(rng, maps)),
                    )
                })))
            }
            _ => Self::Mesh(Box::new(random_mesh(rng, maps))),
        }
    }

    fn item(&self) -> SceneItem<'_> {
        match self {
            Self::Mesh(mesh) => SceneItem::Mesh(mesh),
            Self::Light(light) => light.into(),
            Self::Model(model) => SceneItem::Model(model),
            Self::Tree(node) => SceneItem::Node(node),
        }
    }
}

#[test]
fn an_edited_scene_looks_exactly_like_one_built_afresh() {
    let (mut rng, maps) = (Rng::from_name("edits"), [quarters(16), bars()]);
    let (mut scene, mut renderers) = (studio(), [renderer(), renderer()]);
    let mut things: Vec<(SceneHandle, Thing, Transform)> = Vec::new();
    for step in 0..250 {
        for _ in 0..rng.range(1..4) {
            let (thing, place) = (Thing::random(&mut rng, &maps), random_place(&mut rng));
            let at = rng.range(0..things.len() + 1);
            match (things.get_mut(at), rng.range(0..12)) {
                (None, _) | (_, 0) => things.push((scene.add(thing.item(), place), thing, place)),
                (Some(_), 1 | 2) => scene.remove(things.swap_remove(at).0).unwrap(),
                (Some(entry), 3..6) => {
                    scene.update(entry.0, thing.item()).unwrap();
                    entry.1 = thing;
                }
                (Some(entry), 6..10) => {
                    scene.set_matrix(entry.0, &place.matrix()).unwrap();
                    entry.2 = place;
                }
                (_, 10) => scene.set_camera(
                    Camera::default(),
                    &pos(place.position.x, 4.0, 6.0).looking_at(ORIGIN),
                ),
                _ => maps[1].edit(|pixels| pixels.rotate_left(3)),
            }
        }
        for (handle, thing, _) in &mut things {
            if let (Thing::Model(model), true) = (thing, rng.chance(0.3)) {
                model.advance(0.1);
                scene.update(*handle, &**model).unwrap();
            }
        }
        let mut fresh = studio();
        fresh.set_camera(scene.camera().0, &scene.camera().1);
        things.iter().rev().for_each(|(_, thing, place)| _ = fresh.add(thing.item(), place));
        let (expected, renderer) =
            (shoot(&mut fresh), &mut renderers[usize::from(rng.chance(0.1))]);
        if rng.chance(0.05) {
            renderer.draw(&mut fresh).unwrap();
        }
        assert!(shoot_with(renderer, &mut scene) == expected, "at step {step}");
    }
}
