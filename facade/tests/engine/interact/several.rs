//! Games with more than one interactor.

use super::*;

fn guard(engine: &Engine) -> Entity {
    engine.world().tagged("guard")[0]
}

fn messages(engine: &Engine) -> Result<[Option<&str>; 2]> {
    Ok([me(engine).message(), engine.world().get::<Interactor>(guard(engine))?.message()])
}

#[test]
fn the_keys_drive_the_player_and_each_reads_its_own_messages() -> Result {
    let mut engine = game(scenes::guard_and_player).backend(BackendChoice::Cpu).headless()?;
    press_use(&mut engine, 90)?;
    assert!(engine.world().interactables().is_open("front:leaf")?);
    assert_eq!(messages(&engine)?, [None, None]);

    let (guard, before) = (guard(&engine), engine.screenshot()?);
    engine.world_mut().get_mut::<Interactor>(guard)?.use_target();
    engine.advance(1)?;
    assert_eq!(messages(&engine)?, [None, Some("Locked")]);
    assert_eq!(engine.screenshot()?.pixels().rgba(), before.pixels().rgba());
    Ok(())
}

/// Which of two doors a key opens, with an interactor before each and the view through the second.
fn opened(
    pair: [Interactor; 2],
    camera: bool,
    key: Key,
    then: fn(&mut World, Entity) -> Result,
) -> Result<[bool; 2]> {
    let keys = Bindings::new().action("second", [Key::F]);
    let mut engine = empty().bindings(keys).headless()?;
    let world = engine.world_mut();
    for ((id, x), interactor) in [("a", 0.0), ("b", 9.0)].into_iter().zip(pair) {
        world.spawn((scenes::door(id), pos(x, 0.0, 0.0)))?;
        let entity = world.spawn((interactor, pos(x, 1.0, 1.0)))?.id();
        if id == "b" {
            if camera {
                world.attach(entity, Camera::default())?;
            }
            then(world, entity)?;
        }
    }
    engine.tap(key);
    engine.advance(90)?;
    let sim = engine.world().interactables();
    Ok([sim.is_open("a:leaf")?, sim.is_open("b:leaf")?])
}

#[test]
fn the_player_is_whom_the_view_is_with_or_else_whoever_has_that_name() -> Result {
    let (new, nothing) = (Interactor::new, |_: &mut World, _| Ok(()));
    assert_eq!(opened([new("player"), new("player")], true, Key::E, nothing)?, [false, true]);
    assert_eq!(opened([new("guard"), new("player")], false, Key::E, nothing)?, [false, true]);
    assert_eq!(
        opened([new("hero"), Interactor::scripted("guard")], true, Key::E, nothing)?,
        [true, false]
    );
    let follow =
        |world: &mut World, it| world.spawn((Camera::default(), Follow::new(it))).map(drop);
    assert_eq!(opened([new("guard"), new("hero")], false, Key::E, follow)?, [false, true]);
    Ok(())
}

#[test]
fn disabling_one_switches_to_the_other_unless_the_view_stays() -> Result {
    let pair = || [Interactor::new("other"), Interactor::default()];
    let disable = |world: &mut World, it| world.set_component_enabled::<Interactor>(it, false);
    assert_eq!(opened(pair(), false, Key::E, disable)?, [true, false]);
    assert_eq!(opened(pair(), true, Key::E, disable)?, [false, false]);
    Ok(())
}

#[test]
fn a_second_player_has_an_action_of_its_own() -> Result {
    let (pair, nothing) = (
        || [Interactor::new("two").action("second"), Interactor::new("one")],
        |_: &mut World, _| Ok(()),
    );
    assert_eq!(opened(pair(), false, Key::E, nothing)?, [false, true]);
    assert_eq!(opened(pair(), true, Key::F, nothing)?, [true, false]);
    let own_key = [Interactor::new("guard"), Interactor::default().action("second")];
    assert_eq!(opened(own_key, true, Key::E, nothing)?, [false, false]);
    Ok(())
}

#[test]
fn a_key_opens_only_for_the_one_who_carries_it() -> Result {
    let mut engine = game(scenes::guard_and_player).headless()?;
    let (player, guard, world) = (player(&engine), guard(&engine), engine.world_mut());
    let mut bag = Inventory::default();
    bag.add(ItemStack::new("key"));
    world.insert(player, bag)?;
    world.insert(world.interactive("cell")?, Lock::with_key("key"))?;
    world.insert(guard, Interactor::scripted("player"))?;
    world.get_mut::<Interactor>(guard)?.use_target();
    engine.advance(1)?;
    assert_eq!(messages(&engine)?, [None, Some("Locked")]);
    Ok(())
}
