//! glTF files as scenes.

use serde_json::{Value, json};

use crate::interactive::{press_use, walk};
use crate::probe::*;

/// A file whose mesh 0 is a cube from the origin to (1, 1, 1), and whose clip lifts node 0.
fn gltf(nodes: &Value, is_animated: bool) -> MemoryFiles {
    let cube = Geometry::cuboid(1.0, 1.0, 1.0).to_mesh_data();
    let corners =
        cube.indices.iter().flat_map(|&it| cube.positions[it as usize].map(|it| it + 0.5));
    let numbers = corners.chain([0.0, 1.0]).chain([0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
    let bytes: Vec<_> = numbers.flat_map(f32::to_le_bytes).collect();
    let floats = |offset, count, kind| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind });
    let clip = json!({ "name": "Rise", "samplers": [{ "input": 1, "output": 2 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] });
    let all = nodes.as_array().unwrap();
    let is_child = |index: &usize| {
        all.iter().filter_map(|it| it["children"].as_array()).any(|it| it.contains(&json!(index)))
    };
    let file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": (0..all.len()).filter(|it| !is_child(it)).collect::<Vec<_>>(),
                     "extras": { "environment": "{ \"shadows\": true }" } }],
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.1 } }],
        "animations": Vec::from_iter(is_animated.then_some(clip)),
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "spot", "intensity": 7, "spot": { "outerConeAngle": 0.5 } }] } },
        "accessors": [floats(0, 36, "VEC3"), floats(432, 2, "SCALAR"), floats(440, 2, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "level.bin", "byteLength": bytes.len() }],
    });
    MemoryFiles::new().with("level.gltf", file.to_string()).with("level.bin", bytes)
}

fn open(files: &MemoryFiles) -> Result<Engine> {
    game(files).scene("gltf", "level.gltf").start_level("gltf").headless()
}

fn height_at(engine: &mut Engine, x: f32) -> Option<f32> {
    let down = Ray { origin: vec3(x, 10.0, 0.5), direction: DOWN };
    engine
        .world_mut()
        .raycast(down, 20.0, &CollisionFilter::new().solid_only())
        .map(|hit| hit.point.y.round())
}

#[test]
fn nodes_become_objects_with_their_lights_cameras_and_properties() -> Result {
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    let nodes = json!([
        { "name": "Shelf", "mesh": 0, "translation": [1, 2, 3], "children": [1, 2],
          "extras": { "tags": "wood, old", "Guard": "{ \"post\": \"Eye\" }", "addon_state": 3 } },
        { "name": "Spot", "extensions": light, "extras": { "Light.color": "red" } },
        { "name": "Eye", "camera": 0, "translation": [0, 1, 0], "extras": { "Coin": 4.0, "Rare": "" } },
        { "name": "Stand-in", "mesh": 0, "translation": [9, 0, 0], "extras": { "prefab": "coin.json", "Coin.shine": 0.5 } },
    ]);
    let engine = open(&gltf(&nodes, false).with("coin.json", r#"{ "Coin": 7, "scale": 2 }"#))?;
    assert_eq!(place(&engine, "Eye"), vec3(1.0, 3.0, 3.0));
    assert_eq!(get::<ModelInstance>(&engine, "old").bounds(), Aabb::new(ORIGIN, Vec3::repeat(1.0)));
    assert_eq!(get::<Guard>(&engine, "wood").post.get(), Some(one(&engine, "Eye")));
    let spot = get::<Light>(&engine, "Spot");
    assert_eq!((spot.angle, spot.intensity, spot.color), (0.5, 7.0, Color::RED));
    assert!((engine.world().view().camera.fov - 0.5f32.to_degrees()).abs() < 1e-3);
    assert_eq!((get::<Coin>(&engine, "Eye").worth, engine.world().count::<Rare>()), (4, 1));
    assert_eq!(get::<Coin>(&engine, "Stand-in"), &Coin { worth: 7, shine: 0.5 });
    assert_eq!(get::<Transform>(&engine, "Stand-in"), &pos(9.0, 0.0, 0.0).scaled(2.0));
    assert_eq!(
        (engine.world().count::<ModelInstance>(), engine.world().environment().shadows),
        (1, true)
    );
    assert_has(
        &engine.warnings().concat(),
        "node \"Shelf\": the property \"addon_state\" is passed over",
    );
    Ok(())
}

#[test]
fn suffixes_give_colliders() -> Result {
    let node = |name, x: i32, height| json!({ "name": name, "mesh": 0, "translation": [x, 0, 0], "scale": [1, height, 1] });
    let nodes = json!([
        node("Wall-col.001", 0, 2), node("Plain", 2, 1), node("Fence-colonly", 4, 3), node("Rock-convcol", 6, 4),
        node("Zone-trigger", 8, 1), node("Sketch-noimp", 10, 1), { "name": "Block-colonly", "translation": [13, 0, 0] },
    ]);
    let mut engine = open(&gltf(&nodes, false))?;
    engine.advance(1)?;
    let heights = [0.5, 2.5, 4.5, 6.5, 8.5, 10.5, 12.5].map(|x| height_at(&mut engine, x));
    assert_eq!(heights, [Some(2.0), None, Some(3.0), Some(4.0), None, None, Some(1.0)]);
    let is_drawn =
        ["Wall.001", "Fence", "Zone"].map(|name| get::<ModelInstance>(&engine, name).visible);
    assert_eq!(is_drawn, [true, false, false]);
    assert!(get::<Collider>(&engine, "Zone").trigger && engine.world().tagged("Sketch").is_empty());
    Ok(())
}

fn house(door_x: f32) -> Value {
    json!([
        { "name": "Floor-col", "mesh": 0, "translation": [-10, -1, -10], "scale": [20, 1, 20] },
        { "name": "Door-col", "mesh": 0, "translation": [door_x, 0, 0], "scale": [1, 2, 0.1], "children": [2], "extras": { "door": 90 } },
        { "name": "Knob", "translation": [0.9, 0.5, 0] },
        { "name": "Player", "translation": [0.5, 0.9, 1.5], "extras": { "FirstPerson": "", "Interactor": "" } },
    ])
}

#[test]
fn a_door_turns_about_its_node_and_a_new_export_keeps_the_player() -> Result {
    let files = gltf(&house(0.0), false);
    let mut engine = open(&files)?;
    walk(&mut engine, 60)?;
    assert!(place(&engine, "Player").z > 0.3);
    press_use(&mut engine)?;
    assert_near(place(&engine, "Knob"), vec3(0.0, 1.0, -0.9));
    let mut loaded = open(&files)?;
    loaded.load_from_bytes(&engine.save_to_bytes()?)?;
    for engine in [&mut engine, &mut loaded] {
        walk(engine, 60)?;
    }
    assert_eq!(loaded.state_hash()?, engine.state_hash()?);
    let stood = place(&engine, "Player");
    assert!(stood.z < -2.0 && (stood.y - 0.9).abs() < 0.1);

    use playhouse::files::FileSource;
    files.insert("level.gltf", FileSource::read(&gltf(&house(5.0), false), "level.gltf")?);
    engine.reload_assets()?;
    engine.advance(2)?;
    assert_near(place(&engine, "Player"), stood);
    assert_near(place(&engine, "Knob"), vec3(5.0, 1.0, -0.9));
    Ok(())
}

#[test]
fn an_animated_node_is_one_object_that_plays_its_clips() -> Result {
    let nodes = |clip| {
        json!([{ "name": "Lift", "children": [1], "extras": { "ModelInstance.play": clip } },
               { "name": "Cage", "mesh": 0, "extras": { "Coin": 1 } }])
    };
    let mut engine = open(&gltf(&nodes("Rise"), true))?;
    engine.advance(30)?;
    assert_near(get::<ModelInstance>(&engine, "Lift").bounds().min, UP * 2.0);
    assert_has(&engine.warnings().concat(), "\"Cage\" is a part of the animated \"Lift\"");
    let error = open(&gltf(&nodes("Fall"), true)).map(drop).unwrap_err().to_string();
    assert_has(&error, "level.gltf: node \"Lift\": ");
    assert_has(&error, "Rise");
    Ok(())
}

#[test]
fn a_json_scene_includes_a_gltf_file_or_one_node_of_it() -> Result {
    let files = gltf(&house(0.0), false).with(
        "level.json",
        level(
            r#"{ "prefab": "level.gltf", "overrides": { "Player": null, "Door": { "door": { "open": true } } } },
               { "prefab": "level.gltf#Door", "name": "Back", "position": [7, 0, 0] }"#,
        ),
    );
    let engine = game(&files).headless()?;
    let sim = engine.world().interactables();
    assert_eq!((sim.is_open("Door:leaf")?, sim.is_open("Back:leaf")?), (true, false));
    assert_eq!(engine.world().count::<FirstPerson>(), 0);
    Ok(())
}

#[test]
fn a_misspelt_node_is_refused() {
    let object = r#"{ "ModelInstance": { "model": "level.gltf", "only": { "node": "Dor" } } }"#;
    let message = refusal(&gltf(&house(0.0), false).with("level.json", level(object)));
    assert_has(&message, "level.json:2: children[0].ModelInstance: ");
    assert_has(&message, "Door-col");
}
