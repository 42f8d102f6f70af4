//! Seeded damage to sound files gives a model or an error, and never a panic.

use playhouse_math::{Rng, UP};
use playhouse_render::{AimTarget, Model, ModelInstance, RootMotion};
use serde_json::{Value, json};

use super::drawing::draw;
use super::fixture::Gltf;

/// Uses everything that a model offers, and gives it posed by its last clip.
fn exercise(model: &Model) -> ModelInstance {
    let mut instance = ModelInstance::new(model);
    for clip in model.clips() {
        instance.cross_fade(&clip.name, 0.5).unwrap();
        instance.advance(0.3);
        assert!((0.0..=clip.duration.max(instance.time())).contains(&instance.time()));
    }
    for node in model.node_names() {
        assert!(instance.node_mut(&node).unwrap().is_finite());
        assert!(instance.morph_weights(&node).unwrap().iter().all(|weight| weight.is_finite()));
    }
    let bounds = instance.bounds();
    assert!(bounds.min.iter().chain(&bounds.max).all(|value| value.is_finite()));
    let triangles = instance.triangles();
    assert!(triangles.triangle_count() <= model.triangle_count());
    assert!(triangles.positions.iter().all(|&point| bounds.contains(point.into())));
    instance
}

/// Replaces, moves or removes one value somewhere in a document.
pub fn mutate(json: &mut Value, rng: &mut Rng) {
    let mut pointers = Vec::new();
    let mut pending = vec![(String::new(), &*json)];
    while let Some((pointer, value)) = pending.pop() {
        let fields = value.as_object().into_iter().flatten().map(|(key, v)| (key.clone(), v));
        let items = value.as_array().into_iter().flatten().enumerate();
        for (key, child) in fields.chain(items.map(|(index, item)| (index.to_string(), item))) {
            pointers.push(format!("{pointer}/{key}"));
            pending.push((format!("{pointer}/{key}"), child));
        }
    }
    let pointer = rng.pick(&pointers).unwrap();
    let odd = json!([
        -1,
        0.5,
        3e38,
        -3e38,
        1e-44,
        65536,
        4294967295_u32,
        5120,
        5123,
        5125,
        null,
        true,
        "VEC3",
        "VEC4",
        "SCALAR",
        "STEP",
        "CUBICSPLINE",
        "weights",
        "rotation",
        "",
        [],
        {}
    ]);
    let value = match rng.range(0..4) {
        0 => rng.pick(odd.as_array().unwrap()).unwrap().clone(),
        1 => json.pointer(rng.pick(&pointers).unwrap()).unwrap().clone(),
        2 => json!(rng.range(0..16)),
        _ => {
            let (parent, key) = pointer.rsplit_once('/').unwrap();
            match json.pointer_mut(parent).unwrap() {
                Value::Array(items) => drop(items.remove(key.parse().unwrap())),
                fields => drop(fields.as_object_mut().unwrap().remove(key)),
            }
            return;
        }
    };
    *json.pointer_mut(pointer).unwrap() = value;
}

/// Runs `load` for many seeds, which must lead to both models and errors.
pub fn survive(rounds: u64, load: impl Fn(&mut Rng) -> Result<Model, String>) {
    let mut loaded = 0;
    for seed in 0..rounds {
        match load(&mut Rng::new(seed)) {
            Ok(model) => {
                let posed = exercise(&model);
                if seed % 4 == 0 {
                    draw(&posed);
                } else if seed % 4 == 1 {
                    draw(&posed.as_authored().with_lights());
                }
                loaded += 1;
            }
            Err(error) => assert!(!error.contains('\n'), "seed {seed}: {error}"),
        }
    }
    assert!(loaded > rounds / 50 && loaded < rounds, "{loaded} of {rounds} loaded");
}

pub fn load(bytes: &[u8]) -> Result<Model, String> {
    Model::from_bytes(bytes).map_err(|error| error.to_string())
}

#[test]
fn damaged_documents_never_panic() {
    let mut sound = Gltf::arm();
    sound.json["nodes"][1]["scale"] = json!([1, 1, 1]);
    sound.json["nodes"][2]["rotation"] = json!([0, 0, 0, 1]);
    sound.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1]);
    sound.json["bufferViews"][0]["byteStride"] = json!(12);
    sound.primitive()["mode"] = json!(4);
    survive(3000, |rng| {
        let mut gltf = sound.clone();
        (0..rng.range(1..4)).for_each(|_| mutate(&mut gltf.json, rng));
        load(&gltf.glb())
    });
}

#[test]
fn damaged_bytes_never_panic() {
    let (glb, buffer) = (Gltf::arm().glb(), Gltf::arm().buffer.len());
    survive(4000, |rng| {
        let mut bytes = glb.clone();
        for _ in 0..rng.range(1..5) {
            let from = if rng.chance(0.8) { bytes.len() - buffer } else { 0 };
            let at = rng.range(from..bytes.len());
            let any = rng.next_u32() as u8;
            bytes[at] = *rng.pick(&[0, 0x7f, 0x7e, 0x80, 0xfe, 0xff, any]).unwrap();
        }
        load(&bytes)
    });
}

#[test]
fn damaged_saves_never_panic() {
    let mut instance = Gltf::arm().instance().playing("bend").unwrap();
    instance.advance(0.25);
    instance.cross_fade("widen", 1.0).unwrap();
    instance.pin_node("elbow").unwrap().rotate_x(1.0);
    instance.set_morph_weight("shape", "wide", 0.5).unwrap();
    instance.blend(&[("bend", 0.0), ("lift", 1.0)], 0.3, 1.0).unwrap();
    instance.play_layer("elbow", "bend", 1.0).unwrap();
    instance.add_event("bend", 0.05, "creak").unwrap();
    instance.take_root_motion(RootMotion::new("shoulder").turning()).unwrap();
    instance.aim("shoulder", AimTarget::at(UP)).unwrap();
    instance.plant_foot("elbow", -0.2, UP).unwrap();
    let instance = instance.as_authored().only_node("shape").unwrap();
    let sound = serde_json::to_value(&instance).unwrap();
    survive(1000, |rng| {
        let mut save = sound.clone();
        (0..rng.range(1..3)).for_each(|_| mutate(&mut save, rng));
        let mut instance: ModelInstance =
            serde_json::from_value(save).map_err(|e| e.to_string())?;
        instance.advance(0.1);
        assert!(
            instance.time().is_finite() && instance.bounds().size().iter().all(|x| !x.is_nan())
        );
        Ok(instance.model)
    });
}
