use playhouse::{interact::*, prelude::*};

use crate::room::*;

/// Ahead is a chest whose lid eats its key. To the right is a slot that sells a ticket for two coins.
const FAIR: &str = r#"{ "version": 2,
  "items": { "key": { "size": [0.1, 0.1, 0.1] }, "coin": { "size": [0.1, 0.1, 0.1], "stack": 9 },
             "ticket": { "size": [0.1, 0.01, 0.1], "text": "Admit one" } },
  "objects": [
    { "id": "chest", "pos": [0, 1.66, -1.5], "spec": { "type": "chest", "parts": [
      { "id": "lid", "motion": { "kind": "hinge" }, "label": "Open|Close", "lock": { "key": "key", "consume": true } },
      { "id": "flap", "pivot": [-1.5, 0, 1.5], "motion": { "kind": "hinge" }, "label": "Lift|Lower" }] } },
    { "id": "booth", "pos": [1.5, 1.66, 0], "spec": { "type": "booth", "interactions": [
      { "id": "slot", "pos": [0, 0, 0], "label": "Pay", "action": { "do": "emit", "signal": "paid" },
        "if": { "holds": "coin", "qty": 2, "message": "Two coins, please" } }] } }],
  "rules": [
    { "id": "charge", "on": { "signal": "paid" }, "then": [{ "take": "coin", "qty": 2 }, { "say": "Clink" }] },
    { "id": "print", "on": { "signal": "paid" }, "after": 0.5, "then": [{ "give": "ticket" }, { "set": "sold" }] },
    { "id": "spot", "on": { "picked": "coin" }, "then": [{ "emit": "found" }] },
    { "id": "learn", "on": { "read": "ticket" }, "then": [{ "set": "informed" }] }]
}"#;

fn fair() -> EngineBuilder {
    furnished(FAIR).0.setup(|world| {
        world.on(|world, it: &Signalled| {
            let by: String = it.by.into_iter().flat_map(|by| world.tags(by)).collect();
            note(world, format!("{} by {by}", it.name))
        });
        Ok(())
    })
}

fn pay(engine: &mut Engine) -> Result {
    give(engine, ItemStack::new("coin").qty(3));
    look_at(engine, vec3(1.5, EYE, 0.0))?;
    tap(engine, Key::E, 1)
}

#[test]
fn a_parts_lock_takes_its_key_from_the_inventory_or_the_hand_and_spares_the_other_parts() -> Result
{
    for in_hand in [false, true] {
        let mut engine = start(fair())?;
        tap(&mut engine, Key::E, 1)?;
        assert_eq!(prompt(&engine), "Open (Locked)");
        assert!(engine.world().can_open(player(&engine), "chest:flap")?);
        give(&mut engine, ItemStack::new("key"));
        if in_hand {
            tap(&mut engine, Key::F, 5)?;
        }
        tap(&mut engine, Key::E, 30)?;
        assert!(engine.world().interactables().is_open("chest:lid")?);
        assert_eq!((count(&engine, "key"), engine.world().count::<LooseItem>()), (0, 0));
    }
    Ok(())
}

#[test]
fn the_engines_lock_holds_beside_a_parts_own() -> Result {
    let mut engine = start(fair())?;
    let chest = engine.world().interactive("chest")?;
    engine.world_mut().insert(chest, Lock::default())?;
    give(&mut engine, ItemStack::new("key"));
    tap(&mut engine, Key::E, 1)?;
    assert_eq!((message(&engine), count(&engine, "key")), (Some("Locked"), 1));
    Ok(())
}

#[test]
fn conditions_and_rules_count_take_from_and_give_to_the_inventory() -> Result {
    let mut engine = start(fair())?;
    look_at(&mut engine, vec3(1.5, EYE, 0.0))?;
    tap(&mut engine, Key::E, 1)?;
    assert_eq!(
        (prompt(&engine).as_str(), message(&engine)),
        ("Pay (Not yet)", Some("Two coins, please"))
    );

    pay(&mut engine)?;
    assert_eq!((message(&engine), count(&engine, "coin")), (Some("Clink"), 1));
    assert_eq!(notes(&mut engine), ["paid by player"]);
    engine.advance(40)?;
    assert!(count(&engine, "ticket") == 1 && engine.world().interactables().flag("sold"));
    tap(&mut engine, Key::R, 2)?;
    assert!(engine.world().interactables().flag("informed"));
    Ok(())
}

#[test]
fn a_rule_serves_the_entity_that_set_it_off_even_after_a_delay_and_a_load() -> Result {
    let mut engine = start(fair())?;
    let mut purse = Inventory::default();
    purse.add(ItemStack::new("coin").qty(2));
    let guard = engine.world_mut().spawn((purse, "guard"))?.id();
    assert_eq!(engine.world_mut().use_interaction(guard, "booth:slot")?, None);
    assert_eq!(notes(&mut engine), ["paid by guard"]);
    let saved = engine.save_to_bytes()?;
    engine.load_from_bytes(&saved)?;
    engine.advance(40)?;
    assert_eq!(engine.world().get::<Inventory>(guard)?.stacks(), [ItemStack::new("ticket")]);
    assert_eq!((message(&engine), count(&engine, "ticket")), (None, 0));
    Ok(())
}

#[test]
fn a_rule_that_feeds_itself_is_named_in_a_warning() -> Result {
    let pack = r#"{ "version": 2, "rules": [
      { "id": "start", "when": { "grid": true }, "then": [{ "emit": "echo" }] },
      { "id": "again", "on": { "signal": "echo" }, "then": [{ "emit": "echo" }] }] }"#;
    let mut engine = start(furnished(pack).0)?;
    for grid in [false, true] {
        engine.world_mut().interactables_mut().set_grid(grid);
        engine.advance(2)?;
    }
    let warnings = engine.warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("\"again\""), "{warnings:?}");
    Ok(())
}

#[test]
fn rules_survive_a_save_a_rewind_and_a_replay() -> Result {
    assert_repeats(fair, pay, |engine| {
        engine.advance(40)?;
        assert_eq!(count(engine, "ticket"), 1);
        Ok(())
    })
}

#[test]
fn a_loose_item_sets_off_its_rule_when_it_is_found_and_not_when_it_is_put_away() -> Result {
    let mut engine = start(fair())?;
    let (me, world) = (player(&engine), engine.world_mut());
    let coin = world.spawn((LooseItem::new("coin"), pos(3.0, 0.1, 3.0)))?.id();
    world.collect_item(me, coin)?;
    tap(&mut engine, Key::F, 5)?;
    tap(&mut engine, Key::F, 5)?;
    assert_eq!(notes(&mut engine), ["found by player", "PutAway"]);
    Ok(())
}

#[test]
fn taking_from_a_slot_by_a_call_keeps_to_conditions_and_locks() -> Result {
    use playhouse::interactables::Refusal;
    let rack = |id: &str, more: &str| {
        format!(
            r#"{{ "id": "{id}", "contents": [{{ "type": "coin" }}], "slots": [{{ "pos": [0, 0, 0], "max": [1, 1, 1] }}] {more} }}"#
        )
    };
    let pack = format!(
        r#"{{ "version": 2, "items": {{ "coin": {{ "size": [0.1, 0.1, 0.1], "stack": 9 }} }},
          "objects": [{{ "id": "till", "spec": {{ "type": "till", "containers": [{}, {}],
            "conditions": {{ "take.guarded.0": {{ "holds": "coin" }} }} }} }}] }}"#,
        rack("plain", ""),
        rack("guarded", r#", "pickups": true"#)
    );
    let mut engine = start(furnished(&pack).0)?;
    let (me, world) = (player(&engine), engine.world_mut());
    let till = world.interactive("till")?;
    assert_eq!(world.take_item(me, "till:guarded", 0)?, Some(Refusal::Unmet));
    world.insert(till, Lock::default())?;
    assert_eq!(world.take_item(me, "till:plain", 0)?, Some(Refusal::Locked));
    world.remove::<Lock>(till)?;
    for expected in [None, Some(Refusal::Empty)] {
        assert_eq!(world.take_item(me, "till:plain", 0)?, expected);
        assert_eq!(world.take_item(me, "till:guarded", 0)?, expected);
    }
    assert_refused(world.take_item(me, "till:plain", 1), &["slot", "count from 0"]);
    assert_eq!((world.item_icon("coin")?.width(), count(&engine, "coin")), (128, 2));
    Ok(())
}
