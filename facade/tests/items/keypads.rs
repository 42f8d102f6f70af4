use playhouse::{controls::*, input::*, interact::*, prelude::*};

use crate::room::*;

fn vault(code: &str) -> EngineBuilder {
    let pack = format!(
        r#"{{ "version": 2, "objects": [{{ "id": "safe", "pos": [0, 1.66, -1], "spec": {{ "type": "safe",
          "keypads": [{{ "id": "pad", "code": "{code}", "pos": [0, 0, 0], "sets": "cracked" }}] }} }}] }}"#
    );
    furnished(&pack).0.size(960, 540)
}

fn at_keypad(code: &str, opener: impl Into<Button>) -> Result<Engine> {
    let mut engine = start(vault(code))?;
    tap(&mut engine, opener, 1)?;
    assert!(is_open(&engine) && entry(&engine).is_empty());
    Ok(engine)
}

fn is_open(engine: &Engine) -> bool {
    engine.world().get::<Interactor>(player(engine)).unwrap().keypad().is_some()
}

fn entry(engine: &Engine) -> &str {
    engine.world().interactables().keypad_entry("safe:pad").unwrap()
}

fn is_cracked(engine: &Engine) -> bool {
    engine.world().interactables().flag("cracked")
}

fn taps<B: Into<Button>>(engine: &mut Engine, buttons: impl IntoIterator<Item = B>) -> Result {
    buttons.into_iter().try_for_each(|button| tap(engine, button, 1))
}

#[test]
fn escape_closes_the_keypad_before_it_pauses() -> Result {
    use playhouse::ui::{MenuExt, MenuPage, Menus};

    let mut engine = start(vault("190").plugin(Menus::standard().without(MenuPage::Title)))?;
    tap(&mut engine, Key::E, 1)?;
    assert!(is_open(&engine));
    for page in [None, Some(&MenuPage::Pause)] {
        tap(&mut engine, Key::Escape, 2)?;
        assert_eq!((engine.world().menu(), is_open(&engine)), (page, false));
    }
    Ok(())
}

#[test]
fn digits_are_typed_and_the_player_stands_still_until_it_is_over() -> Result {
    let mut engine = at_keypad("190", Key::E)?;
    hold(&mut engine, Key::W, 20)?;
    assert!(
        place(&engine, player(&engine)).z == 0.0 && !engine.world().input().is_cursor_captured()
    );
    taps(&mut engine, [Key::Digit1, Key::Digit1, Key::Digit1])?;
    assert_eq!((message(&engine), is_open(&engine)), (Some("Wrong code"), true));
    taps(&mut engine, [Key::Digit5, Key::Backspace, Key::Digit1, Key::Numpad9])?;
    assert_eq!(entry(&engine), "19");
    taps(&mut engine, [Key::Digit0])?;
    assert!(
        is_cracked(&engine) && !is_open(&engine) && engine.world().input().is_cursor_captured()
    );
    hold(&mut engine, Key::S, 20)?;
    assert!(place(&engine, player(&engine)).z > 0.5);
    Ok(())
}

#[test]
fn the_mouse_clicks_keys_and_a_click_beside_them_closes_it() -> Result {
    let mut engine = at_keypad("15", PointerButton::Primary)?;
    let mut click = |x, y| {
        engine.move_pointer(vec2(x, y));
        tap(&mut engine, PointerButton::Primary, 1)?;
        Ok::<_, Error>((entry(&engine).to_owned(), is_open(&engine), is_cracked(&engine)))
    };
    assert_eq!(click(422.0, 150.0)?, ("1".into(), true, false));
    assert_eq!(click(100.0, 150.0)?, (String::new(), false, false));
    click(100.0, 150.0)?;
    click(422.0, 150.0)?;
    assert_eq!(click(480.0, 208.0)?, (String::new(), false, true));
    Ok(())
}

#[test]
fn a_pad_moves_the_focus_and_closing_drops_nothing() -> Result {
    use PadButton::{DpadDown, DpadLeft, DpadRight, East, South, West};
    let mut engine = at_keypad("20", West)?;
    give(&mut engine, ItemStack::new("coin"));
    taps(&mut engine, [South, East])?;
    assert!(!is_open(&engine) && entry(&engine).is_empty() && count(&engine, "coin") == 1);
    taps(
        &mut engine,
        [West, DpadLeft, DpadRight, South, DpadDown, DpadDown, DpadDown, DpadDown, South],
    )?;
    engine.advance(5)?;
    assert!(is_cracked(&engine) && place(&engine, player(&engine)).y < 0.95);
    Ok(())
}

#[test]
fn letters_are_typed_in_either_case() -> Result {
    let mut engine = at_keypad("E7A", Key::E)?;
    engine.send(InputEvent::Text("e".into()));
    engine.tap(Key::Digit7);
    engine.send(InputEvent::Text("7?A".into()));
    engine.advance(1)?;
    assert!(is_cracked(&engine));
    Ok(())
}

#[test]
fn the_player_is_freed_when_the_keypad_or_the_interactor_goes() -> Result {
    let endings: [fn(&mut World, Entity) -> Result; 4] = [
        |world, _| world.destroy(world.interactive("safe")?),
        |world, me| world.teleport(me, vec3(9.0, 0.91, 0.0)),
        |world, me| world.set_component_enabled::<Interactor>(me, false),
        |world, me| world.remove::<Interactor>(me).map(drop),
    ];
    for ending in endings {
        let mut engine = at_keypad("12", Key::E)?;
        let me = player(&engine);
        ending(engine.world_mut(), me)?;
        engine.advance(1)?;
        assert!(engine.world().is_component_enabled::<FirstPerson>(me));
    }
    Ok(())
}

#[test]
fn any_entity_enters_a_whole_code() -> Result {
    let mut engine = start(vault("12"))?;
    let world = engine.world_mut();
    let guard = world.spawn("guard")?.id();
    assert!(
        !world.enter_code(guard, "safe:pad", "21")? && world.enter_code(guard, "safe:pad", "12")?
    );
    assert!(is_cracked(&engine) && message(&engine).is_none());
    Ok(())
}

#[test]
fn half_a_code_survives_a_save_a_rewind_and_a_replay() -> Result {
    let first = |engine: &mut Engine| taps(engine, [Key::E, Key::Digit1, Key::Right]);
    assert_repeats(
        || vault("12"),
        first,
        |engine| {
            taps(engine, [Key::Enter])?;
            assert!(is_cracked(engine));
            hold(engine, Key::S, 5)
        },
    )
}

#[test]
fn a_third_person_player_and_the_camera_stand_still_too() -> Result {
    let mut engine = start(vault("12"))?;
    let (first, world) = (player(&engine), engine.world_mut());
    world.destroy(first)?;
    let hero = (ThirdPerson::default(), Interactor::default().cone(1.0), pos(0.0, 0.91, 0.0));
    let hero = world.spawn((hero, "player"))?.id();
    engine.advance(5)?;
    let pose = |engine: &Engine| {
        (place(engine, hero).z, engine.world().single::<ChaseCamera>().unwrap().1.yaw)
    };
    let before = pose(&engine);
    for (key, stands) in [(Key::E, true), (Key::Escape, false)] {
        tap(&mut engine, key, 1)?;
        hold(&mut engine, Key::S, 10)?;
        hold(&mut engine, Key::Left, 10)?;
        let now = pose(&engine);
        assert_eq!((now.0 == before.0, now.1 == before.1), (stands, stands));
    }
    Ok(())
}
