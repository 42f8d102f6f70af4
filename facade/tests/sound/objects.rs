//! The sounds of interactive objects.

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

/// A room 3 m ahead, behind a wall with a door in it.
const ROOM: &str = r#"{ "version": 2, "specs": [
  { "type": "wall", "visuals": [
    { "box": [-9, -9, -0.1, -0.5, 9, 0.1], "solid": true }, { "box": [0.5, -9, -0.1, 9, 9, 0.1], "solid": true },
    { "box": [-0.5, 2, -0.1, 0.5, 9, 0.1], "solid": true }] },
  { "type": "door", "parts": [{ "id": "leaf", "motion": { "kind": "hinge" }, "pivot": [-0.5, 0, 0], "aim": [0.4, 1, 0] }],
    "visuals": [{ "box": [-0.5, 0, -0.02, 0.5, 2, 0.02], "part": "leaf", "solid": true }] },
  { "type": "kitchen",
    "parts": [{ "id": "drawer", "motion": { "kind": "slide" } }],
    "devices": [{ "id": "fridge", "kind": "appliance", "electric": false, "aim": [0, 1, 0] }],
    "fuels": [{ "id": "gas", "kind": "gas", "capacity": 9 }, { "id": "logs", "kind": "wood", "capacity": 9 }],
    "burners": [{ "id": "ring", "pos": [0, 1, 0], "rate": 0, "fuel": "gas" }, { "id": "grate", "pos": [0, 1, 0], "rate": 0, "fuel": "logs" }],
    "tanks": [{ "id": "water", "capacity": 99 }],
    "fixtures": [{ "id": "tap", "kind": "tap", "outlet": [0, 1, 0], "tank": "water" }] },
  { "type": "radio",
    "parts": [{ "id": "lid", "motion": { "kind": "hinge" }, "sounds": { "open": "synth:jump", "loop": "synth:alarm" } }],
    "devices": [{ "id": "set", "kind": "screen", "electric": false, "aim": [0, 1, 0],
      "sounds": { "on": "synth:coin", "off": "gone.ogg", "loop": "tone.wav", "volume": 0.5, "range": 60 } }] }],
  "objects": [{ "id": "wall", "pos": [0, -1, -3] }, { "id": "door", "pos": [0, -1, -3] },
    { "id": "kitchen", "pos": [0, -1, -5] }, { "id": "radio", "pos": [3, -1, 0] }] }"#;

fn room(defaults: bool) -> Result<Engine> {
    let level = |world: &mut World| world.apply_pack(&Pack::from_json(ROOM)?);
    game(level).asset_folder(fixtures()).interactive_sounds(defaults).headless()
}

fn names(list: &SoundList) -> Vec<&str> {
    list.iter().map(|it| it.sound.name()).collect()
}

fn turn_everything(engine: &mut Engine, on: bool) -> Result {
    let sim = engine.world_mut().interactables_mut();
    sim.set_device("kitchen:fridge", on)?;
    sim.set_burner("kitchen:ring", on)?;
    sim.set_burner("kitchen:grate", on)?;
    sim.set_fixture("kitchen:tap", on)?;
    sim.toggle_part("kitchen:drawer")?;
    sim.toggle_part("door:leaf")?;
    engine.advance(40)
}

#[test]
fn one_switch_gives_everything_fitting_sounds_and_changes_no_state() -> Result {
    let (mut engine, mut silent) = (room(true)?, room(false)?);
    turn_everything(&mut engine, true)?;
    turn_everything(&mut silent, true)?;
    assert_eq!(
        names(&engine.sounds_playing()),
        ["synth:hum", "synth:hiss", "synth:fire", "synth:water"]
    );
    let played = engine.sounds_played();
    assert!(
        [Sfx::Switch, Sfx::Ignite, Sfx::Slide, Sfx::DoorOpen].iter().all(|&it| played.contains(it)),
        "{played:?}"
    );
    assert!(silent.sounds_played().is_empty() && silent.state_hash()? == engine.state_hash()?);

    let mut loaded = room(true)?;
    loaded.load_from_bytes(&silent.save_to_bytes()?)?;
    assert_eq!(loaded.sounds_playing().len(), 4);

    turn_everything(&mut engine, false)?;
    assert!(
        engine.sounds_playing().is_empty() && engine.sounds_played().count(Sfx::DoorClose) == 2
    );
    Ok(())
}

#[test]
fn closing_a_door_quietens_the_room_behind_it() -> Result {
    let mut engine = room(true)?;
    engine.world_mut().interactables_mut().set_fixture("kitchen:tap", true)?;
    let mut with_door = |open| -> Result<f32> {
        engine.world_mut().interactables_mut().set_part("door:leaf", open)?;
        engine.listen(70)?;
        Ok(engine.listen(30)?.loudness()[0])
    };
    let (open, closed) = (with_door(1.0)?, with_door(0.0)?);
    assert!(closed > 0.0 && closed < open / 5.0, "{open} {closed}");
    assert_near(with_door(1.0)? / open, 1.0, 0.2);
    Ok(())
}

#[test]
fn a_packs_own_sounds_play_from_their_members_in_place_of_defaults() -> Result {
    for defaults in [false, true] {
        let mut engine = room(defaults)?;
        engine.world_mut().interactables_mut().set_device("radio:set", true)?;
        engine.world_mut().interactables_mut().toggle_part("radio:lid")?;
        engine.listen(60)?;
        assert_eq!(
            names(&engine.sounds_played()),
            ["synth:alarm", "tone.wav", "synth:coin", "synth:jump"]
        );
        let playing = engine.sounds_playing();
        let loops: Vec<_> = playing.iter().map(|it| (it.position, it.volume)).collect();
        assert_eq!(loops, [(Some(vec3(3.0, 0.0, 0.0)), 0.5)]);
        let [left, right] = engine.listen(6)?.loudness();
        assert!(right > 0.15 && left < right / 4.0);

        engine.world_mut().interactables_mut().set_device("radio:set", false)?;
        assert_refused(engine.advance(1), &["gone.ogg"]);
        assert!(engine.sounds_playing().is_empty());
    }
    Ok(())
}
