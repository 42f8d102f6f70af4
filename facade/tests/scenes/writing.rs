//! Writing objects out, and the schema.

use crate::probe::*;
use crate::state::fixture;

#[test]
fn a_subtree_is_written_as_a_person_would() -> Result {
    let mut engine = start("")?;
    let world = engine.world_mut();
    let turned = pos(1.0, 0.1, 0.0).with_rotation(Euler::new(0.0, 30f32.to_radians(), 0.0));
    let cart = world.spawn((turned, Mesh::sphere(0.3).color(Color::RED), "cart"))?.id();
    let lamp = world.attach(cart, Light::spot().angle(25f32.to_radians()))?.id();
    let outsider = world.spawn(())?.id();
    let guard = Guard {
        post: lamp.into(),
        route: [outsider, cart].into_iter().collect(),
        ..Guard::default()
    };
    world.spawn_child(cart, guard)?;
    let expected = r##"{
  "version": 1,
  "name": "cart",
  "position": [1, 0.1, 0],
  "rotation": [0, 30, 0],
  "Mesh": {
    "geometry": { "sphere": { "radius": 0.3, "segments": 24 } },
    "material": { "color": "#ff0000" }
  },
  "attachments": [{ "name": "object 2", "Light": { "kind": "spot", "angle": 25 } }],
  "children": [{ "Guard": { "post": "object 2", "route": ["cart"] } }]
}
"##;
    assert_eq!(world.scene_text(cart)?, expected);
    assert_has(&engine.warnings().concat(), "refers to an object outside the scene");
    Ok(())
}

#[test]
fn what_is_written_spawns_the_same_objects() -> Result {
    let files = fixture().with("empty.json", "{}");
    let empty = || game(&files).scene("empty", "empty.json").start_level("empty").headless();
    let mut engine = empty()?;
    let world = engine.world_mut();
    let root = world.spawn_scene("level.json", Transform::IDENTITY)?.id();
    let custom = Mesh::custom(Geometry::cone(1.0, 2.0).segments(3).to_mesh_data())?;
    let pose = pos(2.0, 1.0, -4.0).with_rotation(Euler::new(0.123_456, 1.0, 2.0));
    let chase = playhouse::controls::ChaseCamera::default().zoom_limits(1.0, 7.0);
    world.spawn_child(root, (custom, pose, Light::spot().angle(0.123_456_7), "odd"))?;
    world.spawn_child(root, chase)?;
    let text = world.scene_text(root)?;

    files.insert("written.json", &text);
    let mut copy = empty()?;
    *copy.world_mut().environment_mut() = *engine.world().environment();
    let root = copy.world_mut().spawn_scene("written.json", Transform::IDENTITY)?.id();
    assert_eq!(copy.world().scene_text(root)?, text);
    assert_eq!(copy.world().len(), engine.world().len());
    assert_eq!(get::<Transform>(&copy, "odd"), &pose);
    for engine in [&mut engine, &mut copy] {
        crate::interactive::press_use(engine)?;
        assert!(engine.world().interactables().is_open("gate:leaf")?);
    }
    assert!(*copy.screenshot()?.pixels() == *engine.screenshot()?.pixels());
    Ok(())
}

#[test]
fn the_schema_has_the_games_types_and_the_short_forms() -> Result {
    let schema: serde_json::Value = serde_json::from_str(&start("")?.world().scene_schema()?)?;
    let follow = |value: &serde_json::Value| {
        let name = value["$ref"].as_str().unwrap().trim_start_matches('#');
        schema.pointer(name).unwrap()["anyOf"][0].clone()
    };
    let fields = |key| {
        follow(&schema["definitions"]["object"]["properties"][key]["anyOf"][0])["properties"]
            .clone()
    };
    assert_eq!(fields("Coin")["worth"]["maximum"], u32::MAX);
    assert_eq!(fields("Guard")["post"]["description"], "The name of an object.");
    assert_eq!(follow(&fields("Guard")["mood"])["enum"][2], "on_edge");
    assert_eq!(fields("Mesh")["color"]["format"], "color");
    assert_eq!(fields("Light")["angle"]["description"], "In degrees.");
    assert!(fields("Mesh")["sphere"].is_object() && fields("door")["key"].is_object());
    Ok(())
}
