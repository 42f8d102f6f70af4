use playhouse::interactables::Refusal;
use playhouse::{interact::*, prelude::*};

use crate::room::*;

const HALL: &str = r#"{
  "items": { "key": { "size": [0.1, 0.1, 0.1] } },
  "objects": [
    { "id": "door", "pos": [5, 0, 0], "spec": { "type": "door",
      "parts": [{ "id": "left", "motion": { "kind": "hinge" }, "label": "door", "group": "both" },
                { "id": "right", "motion": { "kind": "hinge" }, "group": "both" },
                { "id": "vane", "motion": { "kind": "knob" } }],
      "colliders": [{ "id": "post", "center": [0, 1, 0], "half": [0.1, 1, 0.1] },
                    { "id": "panel", "center": [-0.5, 1, 0], "half": [0.4, 1, 0.05], "part": "left" }],
      "visuals": [{ "box": [0, 0, 0, 1, 2, 0.1], "part": "right", "solid": true }] } },
    { "id": "hook", "pos": [9, 0, 0], "spec": { "type": "hook", "containers": [
      { "id": "nail", "pickups": true, "contents": [{ "type": "key" }], "slots": [{ "pos": [0, 1, 0], "max": [1, 1, 1] }] }] } }]
}"#;

#[test]
fn an_entity_uses_things_with_its_own_keys_and_the_player_hears_nothing() -> Result {
    let mut engine = start(furnished(HALL).0)?;
    let world = engine.world_mut();
    let guard = world.spawn(Inventory::default())?.id();
    world.insert(world.interactive("door")?, Lock::with_key("key"))?;
    assert!(!world.can_open(guard, "door:right")? && world.opener(guard, "door:vane")?.is_none());
    assert_eq!(world.use_interaction(guard, "door:part.left")?, Some(Refusal::Locked));

    assert_eq!(world.use_interaction(guard, "hook:take.nail.0")?, None);
    assert_eq!(world.get::<Inventory>(guard)?.count("key"), 1);
    let opener = world.opener(guard, "door:right")?.unwrap();
    assert!(opener.is_available() && !world.can_open(world.tagged("player")[0], "door:right")?);
    assert_eq!(world.use_interaction(guard, opener.handle)?, None);
    engine.advance(30)?;
    assert!(engine.world().interactables().is_open("door:right")?);
    assert_eq!((message(&engine), count(&engine, "key")), (None, 0));

    engine.world_mut().destroy(guard)?;
    assert!(engine.world_mut().use_interaction(guard, "door:part.left").is_err());
    Ok(())
}

#[test]
fn colliders_and_parts_find_each_other() -> Result {
    let mut engine = start(furnished(HALL).0)?;
    let world = engine.world_mut();
    let door = world.interactive("door")?;
    let handle = world.attach(door, (Collider::sphere(0.1), OnPart::new("left")))?.id();
    let [left, right] = ["door:left", "door:right"].map(|part| world.part_colliders(part).unwrap());
    assert!(left.len() == 2 && left.contains(&handle) && right.len() == 1);
    assert_eq!(world.part_of(right[0]), Some(world.interactables().find("door:right")?));
    assert_eq!(world.attachments(door).filter(|&it| world.part_of(it).is_none()).count(), 1);
    Ok(())
}
