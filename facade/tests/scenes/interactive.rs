//! Doors, lamps and switches that a file alone describes.

use crate::probe::*;

pub const PLAYER: &str = r#"{ "name": "hero", "position": [0.5, 0.9, 1.5], "FirstPerson": {}, "Interactor": {}, "Inventory": {} }"#;

pub fn press_use(engine: &mut Engine) -> Result {
    engine.advance(2)?;
    engine.tap(Key::E);
    engine.advance(40)
}

pub fn walk(engine: &mut Engine, frames: u64) -> Result {
    engine.press(Key::W);
    engine.advance(frames)?;
    engine.release(Key::W);
    engine.advance(1)
}

/// A leaf 1 m wide whose hinge is at the origin. The scale is of the kind that artists leave on.
fn door(value: &str) -> String {
    format!(
        r#"{FLOOR}, {PLAYER}, {{ "name": "gate", "door": {value}, "scale": [1, 2, 0.1], "children": [
            {{ "position": [0.5, 0.5, 0], "Mesh": "cube" }}, {{ "name": "knob", "position": [0.9, 0.5, 0] }} ] }}"#
    )
}

#[test]
fn a_door_blocks_until_it_swings_about_its_origin() -> Result {
    let mut engine = start(&door("90"))?;
    walk(&mut engine, 60)?;
    assert!(place(&engine, "hero").z > 0.3);
    let target = get::<Interactor>(&engine, "hero").target();
    assert_eq!(target.map(|it| it.label.as_str()), Some("Open door"));
    press_use(&mut engine)?;
    assert_near(place(&engine, "knob"), vec3(0.0, 1.0, -0.9));
    walk(&mut engine, 60)?;
    assert!(place(&engine, "hero").z < -2.0);
    Ok(())
}

#[test]
fn a_door_can_slide_and_need_a_key() -> Result {
    let mut engine = start(&door(r#"{ "slide": [0, 2, 0], "key": "brass" }"#))?;
    press_use(&mut engine)?;
    assert!(!engine.world().interactables().is_open("gate:leaf")?);
    let hero = one(&engine, "hero");
    engine.world_mut().get_mut::<Inventory>(hero)?.add(ItemStack::new("brass"));
    press_use(&mut engine)?;
    assert_near(place(&engine, "knob"), vec3(0.9, 3.0, 0.0));
    Ok(())
}

#[test]
fn an_open_door_stays_open_through_an_edit_elsewhere() -> Result {
    let files = files(&door("90"));
    let mut engine = game(&files).headless()?;
    press_use(&mut engine)?;
    files.insert("level.json", level(&format!("{{ \"Coin\": 1 }}, {}", door("90"))));
    engine.reload_assets()?;
    assert!(engine.world().interactables().is_open("gate:leaf")?);

    files.insert("level.json", level(&door("45")));
    engine.reload_assets()?;
    engine.world_mut().interactables_mut().set_part("gate:leaf", 1.0)?;
    engine.advance(60)?;
    assert_near(place(&engine, "knob"), vec3(0.6364, 1.0, -0.6364));
    Ok(())
}

#[test]
fn each_copys_switch_works_its_own_lamp_which_lights_the_room() -> Result {
    let room = level(
        r#"{ "position": [0.5, 1.6, 0.3], "Mesh.cube": 0.1, "switch": "bulb" },
           { "name": "bulb", "position": [0, 2, -1], "lamp": false, "Light": { "kind": "point", "intensity": 9 } },
           { "position": [0, 1, -3], "Mesh": { "cuboid": [9, 9, 0.1] } }"#,
    );
    let files = files(&format!(
        r#"{FLOOR}, {PLAYER}, {{ "prefab": "room.json", "positions": [[0, 0, 50], [0, 0, 0]] }}"#
    ));
    let mut engine = game(&files.with("room.json", room)).headless()?;
    let brightness =
        |engine: &mut Engine| engine.screenshot().map(|it| it.pixel(20, 20).unwrap().r);
    engine.advance(1)?;
    assert!(brightness(&mut engine)? < 0.05);
    press_use(&mut engine)?;
    assert!(brightness(&mut engine)? > 0.3);
    let sim = engine.world().interactables();
    assert_eq!((sim.is_on("bulb:lamp")?, sim.is_on("bulb_2:lamp")?), (false, true));
    Ok(())
}

#[test]
fn a_packs_type_takes_its_pivots_from_the_objects_that_ride_on_it() -> Result {
    let pack = r#"{ "specs": [{ "type": "chest", "parts": [
        { "id": "lid", "motion": { "kind": "hinge", "axis": [-1, 0, 0] }, "label": "prompt.lid" } ] }] }"#;
    let scene = r#"{ "packs": "pack.json", "children": [{ "name": "chest", "interactive": "chest", "children": [
        { "position": [0, 1, -0.5], "OnPart": "lid", "children": [
            { "name": "plank", "position": [0, 0, 0.5], "Mesh": { "cuboid": [1, 0.1, 1] } } ] } ] }] }"#;
    let files = MemoryFiles::new().with("level.json", scene).with("pack.json", pack);
    let mut engine = game(&files).headless()?;
    engine.world_mut().interactables_mut().set_part("chest:lid", 1.0)?;
    engine.advance(40)?;
    assert_near(place(&engine, "plank"), vec3(0.0, 1.5, -0.5));
    Ok(())
}
