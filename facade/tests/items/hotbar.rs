use playhouse::{interact::*, prelude::*};

use crate::room::*;

pub const PANTRY: &str = r##"{
  "items": {
    "can": { "size": [0.1, 0.14, 0.1], "shape": "can", "stack": 3, "weight": 0.4, "color": "#00ff00" },
    "anvil": { "size": [0.3, 0.2, 0.2], "weight": 50, "color": "#0000ff" },
    "urn": { "size": [0.2, 0.3, 0.2], "pickable": false },
    "note": { "size": [0.15, 0.01, 0.2], "text": "note.text", "color": "#ff0000" } },
  "strings": { "en": { "note.text": "Under the mat" }, "pt-BR": { "note.text": "Sob o tapete" } },
  "objects": [{ "id": "shelf", "pos": [1.4, 1.5, 0], "spec": { "type": "shelf", "containers": [
    { "id": "top", "pickups": true, "volume": { "center": [0, 0, 1], "half": [0.1, 0.1, 0.1] }, "contents": [{ "type": "note" }], "slots": [{ "pos": [0, 0, 0], "max": [0.25, 0.25, 0.25] }] }] } }]
}"##;

fn pantry() -> EngineBuilder {
    furnished(PANTRY).0
}

/// How many pixels are mostly of one of red, green and blue.
pub fn pixels_of(engine: &mut Engine, channel: usize) -> Result<usize> {
    let is_of = |pixel: &&[u8; 4]| {
        (0..3).all(|other| {
            other == channel || u16::from(pixel[channel]) > 2 * u16::from(pixel[other]) + 40
        })
    };
    Ok(engine.screenshot()?.pixels().rgba().iter().filter(is_of).count())
}

#[test]
fn an_item_goes_from_the_world_to_the_inventory_to_the_hand_and_back() -> Result {
    let mut engine = start(pantry())?;
    let cans = LooseItem::from(ItemStack::new("can").qty(2));
    let cans = engine.world_mut().spawn((cans, pos(0.0, 0.07, -0.6)))?.id();
    assert_eq!(engine.world().get::<Body>(cans)?.mass, 0.8);
    look_at(&mut engine, vec3(0.0, 0.07, -0.6))?;
    assert_eq!(prompt(&engine), "Take can");
    tap(&mut engine, Key::E, 1)?;
    assert!(count(&engine, "can") == 2 && !engine.world().is_alive(cans));

    tap(&mut engine, Key::F, 10)?;
    assert!(count(&engine, "can") == 1 && held(&engine).is_some());
    tap(&mut engine, Key::F, 1)?;
    assert_eq!((count(&engine, "can"), engine.world().count::<LooseItem>()), (2, 0));

    tap(&mut engine, Key::G, 60)?;
    let (dropped, _) = engine.world().single::<LooseItem>()?;
    assert!(count(&engine, "can") == 1 && held(&engine).is_none());
    assert!(place(&engine, dropped).y < 0.1 && engine.warnings().is_empty());
    Ok(())
}

#[test]
fn a_note_is_read_later_in_the_language_of_that_time() -> Result {
    let mut engine = start(pantry())?;
    let me = player(&engine);
    give(&mut engine, ItemStack::new("can"));
    look_at(&mut engine, vec3(1.4, 1.5, 0.0))?;
    tap(&mut engine, Key::E, 1)?;
    let reading = |engine: &Engine| {
        engine.world().get::<Hotbar>(me).unwrap().reading().map(|stack| stack.item.clone())
    };
    // What was taken last is chosen, so the next is the can.
    for expected in [None, Some("note")] {
        tap(&mut engine, Key::Tab, 1)?;
        tap(&mut engine, Key::R, 1)?;
        assert_eq!(reading(&engine).as_deref(), expected);
    }
    let paper = engine.screenshot()?.pixel(100, 75);
    assert_eq!(paper, Some(Color::hex(0xf1e7cf)));
    tap(&mut engine, Key::R, 1)?;
    assert_eq!(reading(&engine), None);

    engine.world_mut().interactables_mut().set_locale("pt-BR");
    assert_eq!(engine.world_mut().read_item(me, "note")?.as_deref(), Some("Sob o tapete"));
    assert_eq!(engine.world_mut().read_item(me, "can")?, None);
    assert_refused(engine.world_mut().read_item(me, "diary"), &["player", "no \"diary\""]);
    engine.world_mut().drop_item(me, "note")?;
    engine.advance(1)?;
    assert_eq!(reading(&engine), None);
    Ok(())
}

#[test]
fn the_item_in_hand_goes_into_an_empty_slot_with_its_data() -> Result {
    let mut engine = start(pantry())?;
    let (me, opened) = (player(&engine), ItemStack::new("can").datum("opened", true));
    engine.world_mut().interactables_mut().take_as("shelf:top", 0, "nobody")?;
    give(&mut engine, ItemStack::new("can"));
    give(&mut engine, opened.clone());
    look_at(&mut engine, vec3(1.4, 1.5, 0.0))?;
    assert_eq!(prompt(&engine), "");
    engine.world_mut().get_mut::<Hotbar>(me)?.select(1);
    tap(&mut engine, Key::F, 5)?;
    assert_eq!(prompt(&engine), "Put can here");
    tap(&mut engine, Key::E, 1)?;
    assert_eq!(engine.world().interactables().contents("shelf:top")?, [Some(opened)]);
    assert_eq!(engine.world().get::<Inventory>(me)?.stacks(), [ItemStack::new("can")]);
    assert!(held(&engine).is_none() && engine.world().count::<LooseItem>() == 0);
    Ok(())
}

#[test]
fn what_is_too_heavy_unpickable_or_without_room_stays_where_it_is() -> Result {
    let mut engine = start(pantry())?;
    let me = player(&engine);
    give(&mut engine, ItemStack::new("anvil"));
    tap(&mut engine, Key::F, 1)?;
    assert_eq!((message(&engine), count(&engine, "anvil")), (Some("Too heavy"), 1));

    engine.world_mut().spawn((LooseItem::new("urn"), pos(0.0, EYE, -1.0)))?;
    tap(&mut engine, Key::E, 5)?;
    tap(&mut engine, Key::F, 1)?;
    assert_eq!((message(&engine), count(&engine, "urn")), (Some("Cannot be taken"), 0));
    assert_refused(engine.world_mut().hold_item(me, "anvil"), &["drop that first"]);
    let urn = held(&engine).unwrap();
    engine.world_mut().destroy(urn)?;

    for (x, z) in [(1.35, 0.0), (-1.35, 0.0), (0.0, -1.35)] {
        engine.world_mut().spawn((Collider::cuboid(2.0, 6.0, 2.0).solid(), pos(x, 0.0, z)))?;
    }
    assert_refused(engine.world_mut().drop_item(me, "anvil"), &["anvil", "no room"]);
    assert_eq!((count(&engine, "anvil"), engine.world().count::<LooseItem>()), (1, 0));
    Ok(())
}

#[test]
fn a_key_in_hand_opens_a_lock() -> Result {
    let mut engine = start(pantry())?;
    engine.world_mut().spawn((Usable::new("Feed"), Lock::with_key("can"), pos(0.0, EYE, -1.5)))?;
    give(&mut engine, ItemStack::new("can"));
    tap(&mut engine, Key::F, 5)?;
    assert_eq!((count(&engine, "can"), prompt(&engine).as_str()), (0, "Feed"));
    Ok(())
}

#[test]
fn icons_and_loose_items_are_drawn_and_follow_changes() -> Result {
    let mut engine = start(pantry())?;
    engine.world_mut().spawn(Light::ambient().intensity(3.0))?;
    assert_eq!(pixels_of(&mut engine, 1)?, 0);
    give(&mut engine, ItemStack::new("can"));
    let icon = pixels_of(&mut engine, 1)?;
    assert!((20..200).contains(&icon), "{icon}");

    tap(&mut engine, Key::F, 20)?;
    let (can, in_hand) = (held(&engine).unwrap(), pixels_of(&mut engine, 1)?);
    assert!(in_hand > 3 * icon, "{in_hand}");
    engine.world_mut().set_hidden(can, true)?;
    assert_eq!(pixels_of(&mut engine, 1)?, 0);
    engine.world_mut().set_hidden(can, false)?;
    assert_eq!(pixels_of(&mut engine, 1)?, in_hand);
    let saved = engine.save_to_bytes()?;
    tap(&mut engine, Key::G, 60)?;
    assert_eq!(pixels_of(&mut engine, 1)?, 0);
    engine.load_from_bytes(&saved)?;
    assert_eq!(pixels_of(&mut engine, 1)?, in_hand);
    Ok(())
}

#[test]
fn no_run_of_buttons_makes_or_loses_an_item() -> Result {
    let mut engine = start(pantry())?;
    give(&mut engine, ItemStack::new("can").qty(4));
    let (mut rng, mut most_loose) = (Rng::new(11), 0);
    let keys = [Key::E, Key::E, Key::F, Key::F, Key::G, Key::T, Key::Tab, Key::R];
    for _ in 0..250 {
        let loose = engine.world().query_ref::<Entity>().with::<LooseItem>().into_iter().next();
        let sights = [vec3(1.4, 1.5, 0.0), loose.map_or(FORWARD, |it| place(&engine, it))];
        look_at(&mut engine, sights[rng.range(0..sights.len())])?;
        engine.tap(keys[rng.range(0..keys.len())]);
        tap(&mut engine, keys[rng.range(0..keys.len())], 1)?;

        let world = engine.world();
        let stacks = world.query_ref::<&LooseItem>().into_iter().map(|it| &it.stack);
        let stacks = stacks.chain(world.single::<Inventory>()?.1.stacks());
        let stacks = stacks.chain(world.interactables().contents("shelf:top")?.iter().flatten());
        assert_eq!(stacks.map(|stack| stack.qty).sum::<u32>(), 5);
        most_loose = most_loose.max(world.count::<LooseItem>());
    }
    assert!(most_loose >= 3);
    Ok(())
}

#[test]
fn items_survive_a_save_a_rewind_and_a_replay() -> Result {
    let first = |engine: &mut Engine| {
        give(engine, ItemStack::new("note"));
        give(engine, ItemStack::new("can").qty(2));
        tap(engine, Key::F, 3)?;
        tap(engine, Key::R, 1)
    };
    assert_repeats(pantry, first, |engine| {
        [Key::R, Key::T, Key::G, Key::F].into_iter().try_for_each(|key| tap(engine, key, 15))?;
        assert_eq!(engine.world().count::<LooseItem>(), 3);
        Ok(())
    })
}
