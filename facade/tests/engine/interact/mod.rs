mod corrections;
mod mistakes;
mod scenes;
mod several;
mod surfaces;

use std::f32::consts::{FRAC_PI_2, PI};

use playhouse::interactables::{self as sim, Refusal};
use playhouse::prelude::*;

use crate::assets::edit;
use crate::probe::*;

/// Each thing stands at z = -1.5 in a bay of its own, 10 m from the next.
const PACK: &str = r##"{
  "items": { "can": { "size": [0.3, 0.3, 0.3], "stack": 3, "color": "#00ff00" } },
  "materials": { "paint": { "color": "#ff0000", "unlit": true } },
  "specs": [
    { "type": "door",
      "parts": [{ "id": "leaf", "pivot": [-1, 0, 0], "motion": { "kind": "hinge" }, "label": "door", "aim": [0, 1.5, 0] }],
      "visuals": [{ "box": [-1, 0, -0.05, 1, 2.4, 0.05], "part": "leaf", "solid": true, "material": "paint" }] },
    { "type": "lamp",
      "devices": [{ "id": "bulb", "kind": "lamp", "circuit": "main", "plug": [0, 0, 0], "aim": [0, 1.5, 0] }],
      "lights": [{ "source": "bulb", "pos": [0, 1.5, 0.5], "intensity": 4, "range": 3 }],
      "visuals": [{ "box": [-1, 0, -0.6, 1, 3, -0.5] },
                  { "shape": "sphere", "size": [0.3, 0.3, 0.3], "pos": [-1.5, 1.5, 0], "color": "#000", "glow": { "source": "bulb", "color": "#00f" } }] },
    { "type": "shelf",
      "containers": [{ "id": "top", "pickups": true, "contents": [{ "type": "can" }], "slots": [{ "pos": [0, 1.35, 0], "max": [0.3, 0.3, 0.3] }] }],
      "interactions": [{ "id": "look", "pos": [0, 9, 0], "action": { "do": "open_container", "container": "top" } }],
      "lights": [{ "pos": [0, 1.5, 1], "intensity": 3, "range": 2 }] },
    { "type": "chair", "seats": [{ "id": "seat", "pos": [0, 0.5, 0], "exit": [1, 0, 0] }] },
    { "type": "curtain",
      "soft": [{ "id": "cloth", "kind": "curtain", "anchor": [0, 2, 0], "size": [1, 2, 0.1] }],
      "visuals": [{ "shape": "sheet", "box": [-0.5, 0, 0, 0.5, 2, 0.05], "folds": 3, "soft": "cloth", "material": "paint" }] },
    { "type": "fire",
      "fuels": [{ "id": "logs", "kind": "wood", "capacity": 1 }],
      "burners": [{ "id": "bed", "pos": [0, 1.3, 0], "fuel": "logs", "rate": 0.01 }],
      "emitters": [{ "id": "fire", "kind": "fire", "pos": [0, 1.3, 0], "source": "bed", "size": 0.6 }] },
    { "type": "mirror", "mirrors": [{ "id": "glass", "center": [0, 1.5, 0], "w": 1, "h": 1 }],
      "visuals": [{ "pos": [0, 1.5, 3], "material": "paint" }] },
    { "type": "floor", "visuals": [{ "box": [-9, -1, -9, 90, 0, 9], "solid": true, "color": "#000" }] }
  ],
  "objects": [
    { "id": "door", "pos": [0, 0, -1.5] }, { "id": "lamp", "pos": [10, 0, -1.5] }, { "id": "shelf", "pos": [20, 0, -1.5] },
    { "id": "chair", "pos": [30, 0, -1] }, { "id": "curtain", "pos": [40, 0, -1.5] }, { "id": "fire", "pos": [50, 0, -1.5] },
    { "id": "mirror", "pos": [60, 0, -1.5] }, { "id": "floor" }
  ]
}"##;

/// A game of the pack, with a player at `x` whose eye is 1.5 m up and looks towards -Z.
fn bay(assets: &std::path::Path, x: f32) -> EngineBuilder {
    let level = move |world: &mut World| {
        world.environment_mut().background = Color::BLACK;
        world.spawn_pack("pack.json")?;
        let list = (Character::new(), Interactor::default(), Inventory::default(), "player");
        world
            .spawn((list, pos(x, 0.91, 0.0)))?
            .attach(Camera::default())?
            .offset(pos(0.0, 0.59, 0.0));
        Ok(())
    };
    game(level).asset_folder(assets).backend(BackendChoice::Cpu)
}

fn start(x: f32) -> Result<(Engine, tempfile::TempDir)> {
    let assets = tempfile::tempdir()?;
    std::fs::write(assets.path().join("pack.json"), PACK)?;
    let mut engine = bay(assets.path(), x).headless()?;
    engine.advance(1)?;
    Ok((engine, assets))
}

fn player(engine: &Engine) -> Entity {
    engine.world().tagged("player")[0]
}

fn me(engine: &Engine) -> &Interactor {
    engine.world().get(player(engine)).unwrap()
}

fn prompt(engine: &Engine) -> Option<&str> {
    me(engine).target().map(|target| target.label.as_str())
}

fn press_use(engine: &mut Engine, frames: u64) -> Result {
    engine.tap(Key::E);
    engine.advance(frames).map(drop)
}

fn walk(engine: &mut Engine, velocity: Vec3, frames: u64) -> Result<Vec3> {
    let player = player(engine);
    engine.world_mut().get_mut::<Character>(player)?.walk(velocity);
    engine.advance(frames)?;
    Ok(engine.world().transform(player)?.position)
}

/// The colour where a point of the world is drawn, a little off so as to miss the crosshair.
fn seen(engine: &mut Engine, point: Vec3) -> Result<[u8; 3]> {
    let at = engine.world().view().world_to_logical(point).position;
    let [r, g, b, _] = engine
        .screenshot()?
        .pixel(at.x as u32 + 2, at.y as u32 - 2)
        .context("off screen")?
        .to_rgba8();
    Ok([r, g, b])
}

#[test]
fn a_door_blocks_and_shows_until_it_is_opened() -> Result {
    let (mut engine, _assets) = start(0.0)?;
    engine.world_mut().on_tag("door", |door, event: &InteractEvent| match event {
        InteractEvent::Part { t, .. } => note(door.world_mut(), t),
        _ => Ok(()),
    });
    assert_eq!(prompt(&engine), Some("Open door"));
    assert_eq!(seen(&mut engine, vec3(0.0, 1.5, -1.5))?, [255, 0, 0]);
    assert!(walk(&mut engine, FORWARD * 3.0, 40)?.z > -1.2);
    press_use(&mut engine, 1)?;
    assert!(walk(&mut engine, FORWARD * 3.0, 60)?.z < -2.0);
    assert_eq!(notes(&mut engine), ["0", "1"]);
    assert_eq!(prompt(&engine), None);
    Ok(())
}

#[test]
fn a_lamp_lights_the_wall_and_glows_until_its_breaker_is_thrown() -> Result {
    let (mut engine, _assets) = start(10.0)?;
    let (wall, bulb) = (vec3(10.0, 1.7, -2.0), vec3(8.45, 1.45, -1.5));
    assert_eq!([seen(&mut engine, wall)?, seen(&mut engine, bulb)?], [[0; 3]; 2]);
    press_use(&mut engine, 1)?;
    assert!(seen(&mut engine, wall)?[0] > 150 && seen(&mut engine, bulb)?[2] > 200);
    // The picture follows at once, and the message with the next frame.
    engine.world_mut().interactables_mut().set_breaker("main", false);
    assert_eq!(seen(&mut engine, wall)?, [0; 3]);
    engine.advance(1)?;
    assert_eq!(me(&engine).message(), Some("No power"));
    engine.advance(160)?;
    assert_eq!(me(&engine).message(), None);
    Ok(())
}

#[test]
fn an_item_goes_from_its_slot_to_the_inventory_and_back() -> Result {
    let (mut engine, _assets) = start(20.0)?;
    let can = vec3(20.0, 1.5, -1.5);
    assert!(prompt(&engine) == Some("Take can") && seen(&mut engine, can)?[1] > 150);
    press_use(&mut engine, 1)?;
    assert_eq!(seen(&mut engine, can)?, [0; 3]);
    let (player, world) = (player(&engine), engine.world_mut());
    assert_eq!(world.get::<Inventory>(player)?.count("can"), 1);
    assert_eq!(world.put_item(player, "can", "shelf:top")?, 0);
    assert_refused(world.put_item(player, "can", "shelf:top"), &["has no \"can\""]);
    assert!(seen(&mut engine, can)?[1] > 150);
    Ok(())
}

#[test]
fn a_lock_opens_to_its_key_and_a_wall_hides_the_prompt() -> Result {
    let (mut engine, _assets) = start(0.0)?;
    let door = engine.world().interactive("door")?;
    engine.world_mut().insert(door, Lock::with_key("can"))?;
    press_use(&mut engine, 1)?;
    assert_eq!(me(&engine).target().and_then(|target| target.refusal), Some(Refusal::Locked));
    assert_eq!(me(&engine).message(), Some("Locked"));
    let player = player(&engine);
    engine.world_mut().get_mut::<Inventory>(player)?.add(ItemStack::new("can"));
    engine.advance(1)?;
    assert!(me(&engine).target().is_some_and(Interaction::is_available));
    engine.world_mut().spawn((Collider::cuboid(2.0, 3.0, 0.05).solid(), pos(0.0, 1.5, -1.0)))?;
    engine.advance(1)?;
    assert_eq!(prompt(&engine), None);
    Ok(())
}

#[test]
fn sitting_moves_the_eye_and_standing_gives_the_legs_back() -> Result {
    let (mut engine, _assets) = start(30.0)?;
    engine.world_mut().interactables_mut().sit("chair:seat", "player")?;
    walk(&mut engine, FORWARD, 10)?;
    let eye = engine.world().view().transform;
    assert!(
        (eye.position - vec3(30.0, 1.12, -1.0)).norm() < 1e-4
            && (eye.forward() - BACK).norm() < 1e-4
    );
    assert!(me(&engine).is_seated() && prompt(&engine) == Some("Get up"));
    press_use(&mut engine, 1)?;
    let standing = walk(&mut engine, RIGHT, 30)?;
    assert!((standing - vec3(31.5, 0.91, -1.0)).norm() < 0.05, "{standing:?}");
    Ok(())
}

#[test]
fn a_curtain_sways_as_the_player_walks_through() -> Result {
    let (mut engine, _assets) = start(40.0)?;
    assert!(walk(&mut engine, FORWARD * 2.0, 48)?.z < -1.5);
    assert!(engine.world().interactables().sway("curtain:cloth")?.z < -0.1);
    walk(&mut engine, ORIGIN, 1)?;
    engine.world_mut().view_mut().target = ViewTarget::Free;
    engine.world_mut().view_mut().transform =
        pos(43.0, 1.0, -1.5).looking_at(vec3(40.0, 1.0, -1.5));
    let swung = engine.screenshot()?;
    engine.advance(400)?;
    assert_eq!(engine.world().interactables().sway("curtain:cloth")?, sim::Sway::default());
    assert_ne!(engine.screenshot()?.pixels().rgba(), swung.pixels().rgba());
    Ok(())
}

#[test]
fn a_fire_shows_while_it_burns_and_a_mirror_shows_what_is_behind() -> Result {
    let (mut engine, _assets) = start(50.0)?;
    let flames = vec3(50.0, 1.4, -1.5);
    assert_eq!(seen(&mut engine, flames)?, [0; 3]);
    press_use(&mut engine, 5)?;
    let [red, _, blue] = seen(&mut engine, flames)?;
    assert!(red > 150 && blue < red);
    press_use(&mut engine, 1)?;
    assert_eq!(seen(&mut engine, flames)?, [0; 3]);

    let (mut engine, _assets) = start(60.0)?;
    assert_eq!(seen(&mut engine, vec3(60.0, 1.5, -1.5))?, [255, 0, 0]);
    Ok(())
}

#[test]
fn editing_the_pack_changes_the_world_and_a_broken_edit_does_not() -> Result {
    let (mut engine, assets) = start(0.0)?;
    let (file, leaf) = (assets.path().join("pack.json"), vec3(0.0, 1.5, -1.5));
    engine.world_mut().interactables_mut().set_device("lamp:bulb", true)?;
    engine.advance(1)?;
    // A loaded game watches its packs too.
    let saved = engine.save_to_bytes()?;
    let mut engine =
        game(|_| Ok(())).asset_folder(assets.path()).backend(BackendChoice::Cpu).headless()?;
    engine.load_from_bytes(&saved)?;
    assert_eq!(seen(&mut engine, leaf)?, [255, 0, 0]);

    let edited = PACK
        .replace("#ff0000", "#0000ff")
        .replace(r#"{ "id": "chair", "pos""#, r#"{ "id": "stool", "type": "chair", "pos""#);
    edit(&file, edited.replace("[10, 0, -1.5]", "[12, 0, -1.5]"))?;
    engine.reload_assets()?;
    let world = engine.world();
    assert!(
        world.tagged("chair").is_empty() && world.tagged("stool") == [world.interactive("stool")?]
    );
    assert!(
        world.transform(world.interactive("lamp")?)?.position.x == 12.0
            && world.interactables().is_on("lamp:bulb")?
    );
    assert_eq!(seen(&mut engine, leaf)?, [0, 0, 255]);

    let before = engine.state_hash()?;
    edit(&file, edited.replace("\"pivot\"", "\"pivto\""))?;
    engine.reload_assets()?;
    assert!(engine.world().assets().errors()[0].contains("did you mean \"pivot\""));
    edit(&file, edited.replace("\"unlit\": true", "\"texture\": \"gone.png\""))?;
    engine.reload_assets()?;
    let error = engine.world().assets().errors().remove(0);
    assert_refused(Err::<(), _>(error), &["pack.json", "\"paint\"", "gone.png"]);
    assert_eq!(engine.state_hash()?, before);
    engine.world_mut().spawn_pack("pack.json")?;

    edit(assets.path().join("gone.png"), crate::assets::png(Color::RED)?)?;
    engine.reload_assets()?;
    assert!(engine.world().assets().errors().is_empty());
    assert_ne!(engine.state_hash()?, before);
    Ok(())
}

#[test]
fn an_entity_and_its_object_follow_each_other() -> Result {
    let slide = sim::PartSpec::new("bolt", sim::Motion::slide(RIGHT, 2.0));
    let spec = ObjectSpec::new("latch")
        .part(slide)
        .collider(sim::ColliderSpec::new("body", ORIGIN, [0.5; 3]));
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    assert_refused(
        world.spawn((Interactive::new(spec.clone()), pos(0.0, 0.0, 0.0).scaled(2.0))),
        &["tilted or scaled"],
    );
    assert_refused(world.spawn(OnPart::new("bolt")), &["needs an `Interactive`"]);
    let mut latch = world.spawn(Interactive::new(spec.clone()))?;
    let (entity, rider) =
        (latch.id(), latch.attach((OnPart::new("bolt"), pos(0.0, 1.0, 0.0)))?.id());
    world.transform_mut(entity)?.rotate_y(FRAC_PI_2);
    world.interactables_mut().snap_part("latch_1:bolt", 1.0)?;
    engine.advance(1)?;
    assert!(
        (engine.world().interactables().object("latch_1")?.placement().yaw - FRAC_PI_2).abs()
            < 1e-5
    );
    assert!((engine.world().world_transform(rider)?.position - vec3(0.0, 1.0, -2.0)).norm() < 1e-5);

    engine.world_mut().transform_mut(entity)?.rotate_x(0.3);
    assert_refused(engine.advance(1), &["cannot move", "tilted"]);
    engine
        .world_mut()
        .interactables_mut()
        .move_object("latch_1", sim::Placement::at([5.0, 0.0, 0.0]).turned(PI))?;
    engine.world_mut().interactables_mut().add("other", &spec, ORIGIN)?;
    engine.advance(1)?;
    let world = engine.world_mut();
    assert_eq!(world.overlap_point(vec3(5.0, 0.0, 0.0), &CollisionFilter::new())[0].owner, entity);

    let other = world.interactive("other")?;
    world.destroy(other)?;
    world.interactables_mut().remove("latch_1")?;
    engine.advance(1)?;
    assert_eq!([entity, rider, other].map(|it| engine.world().is_alive(it)), [false; 3]);
    assert!(engine.world().interactables().is_empty());
    Ok(())
}

#[test]
fn a_part_moves_a_named_node_of_a_model() -> Result {
    let assets = tempfile::tempdir()?;
    crate::assets::write_model(assets.path(), 2.0)?;
    let file = assets.path().join("sail.gltf");
    let named = r#"{"mesh": 0, "name": "sail", "translation": [0, 1, 0], "scale": [2, 2, 2]}"#;
    edit(&file, std::fs::read_to_string(&file)?.replace(r#"{"mesh": 0}"#, named))?;
    let spec = |node| {
        let visual = sim::VisualSpec::new().model("sail.gltf").node(node, "slide");
        Interactive::new(
            ObjectSpec::new("thing")
                .part(sim::PartSpec::new("slide", sim::Motion::slide(RIGHT, 4.0)))
                .visual(visual),
        )
    };
    let mut engine = empty()
        .asset_folder(assets.path())
        .background(Color::BLUE)
        .backend(BackendChoice::Cpu)
        .headless()?;
    let world = engine.world_mut();
    assert_refused(world.spawn(spec("nothing")), &["nothing"]);
    world.spawn(Light::ambient())?;
    let thing = world.spawn(spec("sail").with_id("it"))?.id();
    let closed = engine.screenshot()?;
    engine.world_mut().interactables_mut().snap_part("it:slide", 1.0)?;
    assert_ne!(engine.screenshot()?.pixels().rgba(), closed.pixels().rgba());
    engine.world_mut().transform_mut(thing)?.translate(LEFT * 4.0);
    engine.advance(1)?;
    assert_eq!(engine.screenshot()?.pixels().rgba(), closed.pixels().rgba());
    Ok(())
}

#[test]
fn a_new_level_starts_afresh_in_the_same_language() -> Result {
    let (mut engine, _assets) = start(0.0)?;
    press_use(&mut engine, 30)?;
    engine.world_mut().interactables_mut().set_locale("pt-BR");
    engine.world_mut().open_level("main")?;
    engine.advance(2)?;
    assert_eq!(prompt(&engine), Some("Abrir door"));
    assert_eq!(seen(&mut engine, vec3(0.0, 1.5, -1.5))?, [255, 0, 0]);
    Ok(())
}

#[test]
fn a_game_saved_at_any_frame_goes_on_bit_for_bit() -> Result {
    let (mut unbroken, assets) = start(0.0)?;
    let play = |engine: &mut Engine| -> Result {
        let (frame, player) = (engine.world().time().frame(), player(engine));
        if frame % 15 == 14 {
            engine.world_mut().transform_mut(player)?.position =
                vec3((frame / 15 + 1) as f32 * 10.0, 0.91, -0.6);
        }
        match frame {
            48 => drop(engine.world_mut().interactables_mut().sit("chair:seat", "player")?),
            _ if frame % 15 == 7 => engine.tap(Key::E),
            _ => {}
        }
        walk(engine, if (60..75).contains(&frame) { FORWARD * 4.0 } else { ORIGIN }, 1).map(drop)
    };
    let mut resumed = bay(assets.path(), 5.0).headless()?;
    resumed.load_from_bytes(&unbroken.save_to_bytes()?)?;
    for frame in 0..90 {
        play(&mut unbroken)?;
        play(&mut resumed)?;
        let saved = resumed.save_to_bytes()?;
        assert!(saved == unbroken.save_to_bytes()?, "frame {frame}");
        if frame % 4 == 0 {
            resumed = game(|_| Ok(()))
                .asset_folder(assets.path())
                .backend(BackendChoice::Cpu)
                .headless()?;
            resumed.load_from_bytes(&saved)?;
        }
    }
    let world = resumed.world();
    assert!(
        world.interactables().is_open("door:leaf")? && world.interactables().is_on("lamp:bulb")?
    );
    assert_eq!(world.get::<Inventory>(player(&resumed))?.count("can"), 1);
    assert_eq!(resumed.screenshot()?.pixels().rgba(), unbroken.screenshot()?.pixels().rgba());
    Ok(())
}

#[test]
fn a_sitter_under_a_turned_parent_stays_on_its_seat() -> Result {
    let (mut engine, _assets) = start(30.0)?;
    let (player, world) = (player(&engine), engine.world_mut());
    let deck = world.spawn(pos(3.0, 0.0, 0.0).with_rotation(axis_angle(UP, PI)))?.id();
    world.set_parent_in_place(player, deck)?;
    world.interactables_mut().sit("chair:seat", "player")?;
    engine.advance(200)?;
    let eye = engine.world().view().transform;
    assert!((eye.position - vec3(30.0, 1.12, -1.0)).norm() < 1e-3 && eye.forward().z > 0.99);
    press_use(&mut engine, 2)?;
    let standing = engine.world().world_transform(player)?.position;
    assert!((standing - vec3(31.0, 0.91, -1.0)).norm() < 0.05, "{standing:?}");
    Ok(())
}

#[test]
fn an_interactor_that_ends_on_a_seat_leaves_it() -> Result {
    for destroyed in [false, true] {
        let (mut engine, _assets) = start(30.0)?;
        engine.world_mut().interactables_mut().sit("chair:seat", "player")?;
        engine.advance(2)?;
        let (player, world) = (player(&engine), engine.world_mut());
        if destroyed {
            world.destroy(player)?;
        } else {
            world.remove::<Interactor>(player)?;
            assert!(world.is_component_enabled::<Character>(player));
        }
        assert!(world.interactables().seat_of("player").is_none());
    }
    Ok(())
}

#[test]
fn a_message_fades_in_a_level_with_nothing_to_use() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().spawn((Interactor::default(), "player"))?.get_mut::<Interactor>()?.say("Hi");
    engine.advance(200)?;
    assert_eq!(me(&engine).message(), None);
    Ok(())
}

#[test]
fn a_fitted_door_stops_at_a_wall_but_not_at_a_person() -> Result {
    let bounds = [0.0, 0.0, -0.02, 1.0, 2.0, 0.02];
    let leaf = sim::PartSpec::new("leaf", sim::Motion::hinge(FRAC_PI_2)).bounds(bounds);
    let visual = sim::VisualSpec::new().bounds(bounds).part("leaf").solid(true);
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    world.spawn(
        Interactive::new(ObjectSpec::new("door").part(leaf).visual(visual)).with_id("door"),
    )?;
    world.spawn((Character::new(), pos(0.5, 0.9, -0.5)))?;
    assert_eq!(world.fit_part("door:leaf", 1.0)?, 1.0);
    // The leaf's tip is half a metre out after a third of its swing.
    world.spawn((Collider::cuboid(9.0, 3.0, 1.0).solid(), pos(0.0, 1.5, -1.0)))?;
    assert!((world.fit_part("door:leaf", 1.0)? - 0.32).abs() < 0.03);
    assert_refused(world.fit_part("door:leaf", f32::NAN), &["height"]);
    Ok(())
}
