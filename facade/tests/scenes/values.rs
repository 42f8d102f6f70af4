//! The ways to write a value.

use playhouse::controls::{ChaseCamera, RespawnPoint};
use playhouse::gameplay::{Sight, StateMachine};
use playhouse::interact::LooseItem;

use crate::probe::*;

#[test]
fn short_forms_make_what_the_builders_make() -> Result {
    let engine = start(
        r##"{ "name": "a", "Mesh": { "sphere": 0.4, "color": "gold", "roughness": 0.2, "shadows": true },
              "Collider": { "solid": true }, "Health": { "max": 30, "current": 10 }, "Mana": 5 },
            { "name": "b", "Mesh": "cone", "Light": { "kind": "spot", "angle": 30, "color": "#ff0000" },
              "Collider": { "cuboid": [1, 2, 3], "trigger": true, "channel": "zone",
                            "responses": { "ghost": "ignore" } }, "MoveSpeed": 4 },
            { "name": "c", "Sight": ["thief", "cat"], "StateMachine": "idle", "RespawnPoint": -8,
              "Team": "red", "Light": "point", "Collider": "convex_hull", "Mesh.cube": 2 },
            { "name": "d", "LooseItem": "key" }"##,
    )?;
    let gold = Mesh::sphere(0.4).color(Color::GOLD).roughness(0.2).shadows();
    assert_eq!(get::<Mesh>(&engine, "a"), &gold);
    assert_eq!(get::<Collider>(&engine, "a"), &Collider::from_mesh().solid());
    assert_eq!(get::<Health>(&engine, "a"), &Health::new(30.0).with_current(10.0));
    assert_eq!(get::<Mana>(&engine, "a"), &Mana::new(5.0));
    assert_eq!(get::<Mesh>(&engine, "b"), &Mesh::cone(0.5, 1.0));
    let spot = Light::spot().angle(30f32.to_radians()).color(Color::RED);
    assert_eq!(get::<Light>(&engine, "b"), &spot);
    let zone = Collider::cuboid(1.0, 2.0, 3.0).trigger().on_channel("zone");
    assert_eq!(get::<Collider>(&engine, "b"), &zone.respond("ghost", CollisionResponse::Ignore));
    assert_eq!(get::<MoveSpeed>(&engine, "b").value(), 4.0);
    assert_eq!(get::<Sight>(&engine, "c"), &Sight::of("thief").or("cat"));
    assert_eq!(get::<StateMachine>(&engine, "c").state(), "idle");
    assert_eq!(get::<RespawnPoint>(&engine, "c").below, -8.0);
    assert_eq!(get::<Team>(&engine, "c"), &Team::new("red"));
    assert_eq!(get::<Light>(&engine, "c"), &Light::point());
    assert_eq!(get::<Collider>(&engine, "c"), &Collider::fitted(MeshFit::ConvexHull));
    assert_eq!(get::<Mesh>(&engine, "c"), &Mesh::cube(2.0));
    assert_eq!(get::<LooseItem>(&engine, "d"), &LooseItem::new("key"));
    Ok(())
}

#[test]
#[cfg(feature = "audio")]
fn a_sound_is_its_path() -> Result {
    use playhouse::audio::LoopingSound;
    let engine =
        start(r#"{ "name": "a", "LoopingSound": { "sound": "synth:coin", "volume": 0.5 } }"#)?;
    assert_eq!(get::<LoopingSound>(&engine, "a"), &LoopingSound::new("synth:coin").volume(0.5));
    Ok(())
}

#[test]
fn every_component_of_the_engine_is_written_without_its_private_state() -> Result {
    let schema: serde_json::Value = serde_json::from_str(&start("")?.world().scene_schema()?)?;
    let keys = schema["definitions"]["object"]["properties"].as_object().unwrap().keys();
    let lacking = keys.filter(|key| key.starts_with(char::is_uppercase)).filter(|key| {
        let started = start(&format!("{{ {key:?}: {{}} }}"));
        started.is_err_and(|error| error.to_string().contains("lacks the field"))
    });
    // These say nothing without a value, or are made by weapons.
    let expected = [
        "Coin",
        "EffectZone",
        "Knockback",
        "LooseItem",
        "Projectile",
        "ScreenEffect",
        "TextureCamera",
        "Thrown",
        "Weapon",
    ];
    let lacking: Vec<_> = lacking.filter(|key| !expected.contains(&key.as_str())).collect();
    assert!(lacking.is_empty(), "{lacking:?} need serde defaults, or a form for scenes");
    Ok(())
}

#[test]
fn angles_are_in_degrees_unless_they_say() -> Result {
    let engine = start(
        r#"{ "name": "yaw", "rotation": 90, "Coin": { "worth": 1, "shine": "180deg" } },
           { "name": "all", "rotation": [10, 20, "0.5rad"], "scale": 2 },
           { "name": "eye", "position": [0, 0, 5], "look_at": [5, 0, 5], "scale": [1, 2, 3] },
           { "name": "chase", "ChaseCamera": { "distance": 8, "pitch": -30 } }"#,
    )?;
    assert_near(get::<Transform>(&engine, "yaw").forward(), LEFT);
    assert_eq!(get::<Coin>(&engine, "yaw").shine, std::f32::consts::PI);
    let Euler { pitch, yaw, roll } = get::<Transform>(&engine, "all").euler();
    assert_near(vec3(pitch.to_degrees(), yaw.to_degrees(), roll), vec3(10.0, 20.0, 0.5));
    assert_eq!(get::<Transform>(&engine, "all").scale, Vec3::repeat(2.0));
    assert_near(get::<Transform>(&engine, "eye").forward(), RIGHT);
    let camera = get::<ChaseCamera>(&engine, "chase");
    assert_near(
        vec3(camera.pitch.to_degrees(), camera.distance, camera.max_distance),
        vec3(-30.0, 8.0, 16.0),
    );
    Ok(())
}

#[test]
fn a_games_own_type_needs_only_serde() -> Result {
    let engine = start(
        r#"{ "name": "a", "Guard": { "mood": "on_edge", "calls": { "7": ["halt", 90] },
                                     "plan": { "say": "go", "then": [{ "say": "stop" }, "rest"] } } },
           { "name": "b", "Guard": { "mood": { "hunting": { "speed": 2, "loud": 1 } } } },
           { "name": "c", "Coin": 5.0, "Rare": true, "tags": "loot", "hidden": true }"#,
    )?;
    let guard = get::<Guard>(&engine, "a");
    assert_eq!((&guard.mood, &*guard.calls[&7].0), (&Mood::OnEdge, "halt"));
    assert_near(guard.calls[&7].1.unwrap() * FORWARD, LEFT);
    let said: Vec<_> = guard.plan.iter().flat_map(|it| &it.then).map(|it| &*it.say).collect();
    assert_eq!(said, ["stop", "rest"]);
    assert_eq!(get::<Guard>(&engine, "b").mood, Mood::Hunting { speed: 2.0, loud: true });
    assert_eq!(get::<Coin>(&engine, "loot"), &Coin { worth: 5, shine: 0.0 });
    assert!(
        engine.world().has::<Rare>(one(&engine, "c")) && engine.world().hidden(one(&engine, "c"))
    );
    Ok(())
}

#[test]
fn a_games_type_takes_its_name_from_the_engines() -> Result {
    #[derive(Component, Serialize, Deserialize)]
    #[component(save)]
    struct Health(u8);

    let files = files(r#"{ "name": "a", "Health": 3, "playhouse.Health": 9 }"#);
    let engine = game(&files).register::<Health>().headless()?;
    assert_eq!(get::<Health>(&engine, "a").0, 3);
    assert_eq!(get::<playhouse::stats::Health>(&engine, "a").max(), 9.0);
    Ok(())
}

#[test]
fn a_tween_moves_a_platform_to_and_fro() -> Result {
    let mut engine = start(
        r#"{ "name": "lift", "Tween": { "position": [0, 4, 0], "seconds": 1, "easing": "linear",
                                         "yoyo": true, "forever": true } }"#,
    )?;
    for height in [2.0, 4.0, 2.0, 0.0, 2.0] {
        engine.advance(30)?;
        assert_near(place(&engine, "lift"), UP * height);
    }
    Ok(())
}

#[test]
fn the_environment_is_written_over_the_builders() -> Result {
    let scene = r#"{ "environment": { "background": "skyblue",
                       "fog": { "linear": { "color": "white", "near": 5, "far": 50 } } } }"#;
    let engine = game(&MemoryFiles::new().with("level.json", scene)).shadows(true).headless()?;
    let environment = engine.world().environment();
    assert_eq!(environment.background, Color::parse("skyblue")?);
    assert_eq!(
        (environment.fog, environment.shadows),
        (Some(Fog::linear(Color::WHITE, 5.0, 50.0)), true)
    );
    Ok(())
}

#[test]
fn a_controller_finds_the_camera_that_is_attached_in_the_file() -> Result {
    let mut engine =
        start(r#"{ "FirstPerson": {}, "attachments": [{ "Camera": { "fov": 80 } }] }"#)?;
    engine.advance(1)?;
    assert_eq!((engine.world().count::<Camera>(), engine.world().view().camera.fov), (1, 80.0));
    Ok(())
}

#[test]
fn looks_start_from_a_preset_and_follow_an_edit() -> Result {
    use playhouse::looks::*;
    let sky = r#""sky": { "gradient": ["blue", "white", "gray"], "rotation": 90 }"#;
    let scene = |more| format!(r#"{{ "looks": {{ "preset": "modern", {sky} {more} }} }}"#);
    let files = MemoryFiles::new().with("level.json", scene(""));
    let mut engine = game(&files).headless()?;
    let sky = Sky::gradient(Color::BLUE, Color::WHITE, Color::GRAY).rotation(90f32.to_radians());
    let mut expected = Looks::modern().sky(sky);
    assert_eq!(engine.world().looks(), &expected);

    engine.world_mut().looks_mut().anisotropy = 8;
    files.insert("level.json", scene(r#", "bloom": null"#));
    engine.reload_assets()?;
    (expected.anisotropy, expected.bloom) = (8, None);
    assert_eq!(engine.world().looks(), &expected);
    Ok(())
}

#[test]
fn particles_start_from_a_preset() -> Result {
    use playhouse::effects::*;
    for (name, preset) in [
        ("sparks", Particles::sparks()),
        ("explosion", Particles::explosion()),
        ("dust", Particles::dust()),
        ("debris", Particles::debris()),
        ("confetti", Particles::confetti()),
        ("sparkles", Particles::sparkles()),
        ("fire", Particles::fire()),
        ("smoke", Particles::smoke()),
        ("steam", Particles::steam()),
        ("splash", Particles::splash()),
        ("rain", Particles::rain()),
        ("snow", Particles::snow()),
    ] {
        let engine = start(&format!(r#"{{ "name": "it", "ParticleStream": "{name}" }}"#))?;
        assert_eq!(get::<ParticleStream>(&engine, "it").particles, preset, "{name}");
    }
    let stream = r#"{ "particles": { "preset": "fire", "brightness": 9 }, "rate": 60 }"#;
    let engine = start(&format!(r#"{{ "name": "it", "ParticleStream": {stream} }}"#))?;
    let wanted = ParticleStream::new(Particles::fire().brightness(9.0), 60.0);
    assert_eq!(get::<ParticleStream>(&engine, "it"), &wanted);
    assert_has(&refusal(&files(r#"{ "ParticleStream": "fier" }"#)), r#"did you mean "fire""#);
    Ok(())
}

#[test]
fn a_scene_is_spawned_at_a_point_as_at_a_transform() -> Result {
    let files = files("").with("post.json", r#"{ "name": "post" }"#);
    let mut engine = game(&files).headless()?;
    engine.world_mut().spawn_scene("post.json", vec3(1.0, 2.0, 3.0))?;
    assert_near(place(&engine, "post"), vec3(1.0, 2.0, 3.0));
    Ok(())
}
